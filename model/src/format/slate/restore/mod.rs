//! The operations that turn a document into an earlier one.
//!
//! A first pass, from the end, removes what is new. A second fills in what is missing. So the
//! document is never larger than at the start or at the end.

mod script;

use self::script::{Script, at};
use super::operation::is_settable;
use crate::{
    InputError, Limit, Patches,
    format::{
        Restoring,
        compare::{Comparer, Fingerprint, Hunk},
        restore::{record::Record, width},
    },
    value::{Array, Object, Value},
};

/// Both are arrays of nodes.
pub fn patches(
    present: &Value,
    wanted: &Value,
    restoring: &Restoring,
) -> Result<Patches, InputError> {
    let not_slate = || InputError::invalid("a slate snapshot must be an array of nodes");
    let (now, then) = present.as_array().zip(wanted.as_array()).ok_or_else(not_slate)?;
    let mut planner = Planner { restoring, comparer: Comparer::for_size(now.size() + then.size()) };
    let kept = planner.children((now, &Fingerprint::of(present)), (then, &Fingerprint::of(wanted)));
    let write = |kept: &[Kept], terse| {
        let mut script = Script::new(terse);
        strip_children(&mut script, now, then, kept, &[]);
        fill_children(&mut script, now, then, kept, &[]);
        script.finish(Record::of(restoring), then.is_empty())
    };
    // Where the changes are too many for one entry, the last resort is to replace everything.
    let or_else = |outcome, kept| match outcome {
        Err(InputError::TooLarge(_)) => write(kept, true),
        outcome => outcome,
    };
    or_else(or_else(write(&kept, false), &kept), &[])
}

/// A node that stays, by its index among its siblings in each version, and what changes in it.
struct Kept {
    now: usize,
    then: usize,
    /// `None` if nothing does.
    inside: Option<Inside>,
}

enum Inside {
    Text(Vec<Hunk>),
    Children(Vec<Kept>),
}

struct Planner<'a> {
    restoring: &'a Restoring,
    comparer: Comparer,
}

type Siblings<'a> = (&'a Array, &'a Fingerprint);

impl Planner<'_> {
    fn children(&mut self, (now, now_print): Siblings, (then, then_print): Siblings) -> Vec<Kept> {
        let fits = |i, j| can_become(child(now, i), child(then, j));
        let pairs = self.comparer.pairs(&now_print.children, &then_print.children, fits);
        let kept = pairs.into_iter().filter(|(i, j)| fits(*i, *j)).map(|(i, j)| {
            let (now, now_print) = (child(now, i), &now_print.children[i]);
            let (then, then_print) = (child(then, j), &then_print.children[j]);
            let is_same = now_print.hash == then_print.hash && now == then;
            let inside = (!is_same).then(|| match text(now).zip(text(then)) {
                Some((now, then)) => {
                    Inside::Text(self.restoring.hunks(&mut self.comparer, now, then))
                }
                None => {
                    Inside::Children(self.children(inner(now, now_print), inner(then, then_print)))
                }
            });
            Kept { now: i, then: j, inside }
        });
        kept.collect()
    }
}

fn strip_children(script: &mut Script, now: &Array, then: &Array, kept: &[Kept], path: &[usize]) {
    let mut kept = kept.iter().rev().peekable();
    for index in (0..now.len()).rev() {
        let node = child(now, index);
        let Some(kept) = kept.next_if(|kept| kept.now == index) else {
            script.remove_node(&at(path, index), node);
            continue;
        };
        let Some(inside) = &kept.inside else { continue };
        let (was, path) = (child(then, kept.then), at(path, index));
        match inside {
            Inside::Children(kept) => {
                strip_children(script, children(node), children(was), kept, &path)
            }
            Inside::Text(hunks) => {
                let text = text(node).unwrap_or_default();
                let (mut done, mut end) = (text.len(), width(text));
                for Hunk { old, .. } in hunks.iter().rev().filter(|hunk| !hunk.old.is_empty()) {
                    let removed = &text[old.clone()];
                    end -= width(&text[old.end..done]);
                    let span = end - width(removed)..end;
                    (done, end) = (old.start, span.start);
                    script.remove_text(&path, span, removed, old.end < text.len());
                }
            }
        }
        script.set(&path, &shell(node), &shell(was));
    }
}

fn fill_children(script: &mut Script, now: &Array, then: &Array, kept: &[Kept], path: &[usize]) {
    let mut kept = kept.iter().peekable();
    for (index, node) in then.iter().enumerate() {
        let Some(kept) = kept.next_if(|kept| kept.then == index) else {
            insert(script, &at(path, index), node);
            continue;
        };
        let Some(inside) = &kept.inside else { continue };
        let (is, path) = (child(now, kept.now), at(path, index));
        match inside {
            Inside::Children(kept) => {
                fill_children(script, children(is), children(node), kept, &path)
            }
            Inside::Text(hunks) => {
                let (text, mut done, mut offset) = (text(node).unwrap_or_default(), 0, 0);
                for Hunk { new, .. } in hunks {
                    offset += width(&text[done..new.start]);
                    script.insert_text(&path, offset, &text[new.clone()]);
                    done = new.start;
                }
            }
        }
    }
}

/// An element that is too deep for an entry is inserted empty and then filled.
fn insert(script: &mut Script, path: &[usize], node: &Value) {
    if fits_an_entry(node) || text(node).is_some() {
        return script.insert_node(path, node.clone());
    }
    script.insert_node(path, shell(node).into());
    for (index, node) in children(node).iter().enumerate() {
        insert(script, &at(path, index), node);
    }
}

/// An entry's array and the operation are two levels more than the node has.
fn fits_an_entry(node: &Value) -> bool {
    node.nests_within(Limit::Depth.max() as usize - 2)
}

fn child(nodes: &Array, index: usize) -> &Value {
    nodes.get(index).expect("the index came from this array")
}

fn member<'a>(node: &'a Value, key: &str) -> Option<&'a Value> {
    node.as_object()?.get(key)
}

/// `None` for an element.
fn text(node: &Value) -> Option<&str> {
    member(node, "text")?.as_str()
}

fn children(element: &Value) -> &Array {
    member(element, "children").and_then(Value::as_array).expect("a snapshot was checked")
}

fn inner<'a>(element: &'a Value, print: &'a Fingerprint) -> Siblings<'a> {
    let mut members = element.as_object().into_iter().flat_map(Object::iter).zip(&print.children);
    let (_, print) = members.find(|((key, _), _)| &***key == "children").expect("as `children`");
    (children(element), print)
}

/// The node with its text or its children emptied.
fn shell(node: &Value) -> Object {
    let mut shell = node.as_object().cloned().unwrap_or_default();
    match text(node) {
        Some(_) => shell.insert("text".into(), "".into()),
        None => shell.insert("children".into(), Array::default().into()),
    };
    shell
}

/// Whether `set_node` can do it. Only an inserted node can have a null or a reserved property.
fn can_become(now: &Value, then: &Value) -> bool {
    let content = if text(now).is_some() { "text" } else { "children" };
    let all = |node: &Value, other: &Value, is_allowed: fn(&Value) -> bool| {
        node.as_object().into_iter().flat_map(Object::iter).all(|(key, value)| {
            **key == *content
                || member(other, key) == Some(value)
                || is_settable(key) && is_allowed(value)
        })
    };
    text(now).is_some() == text(then).is_some()
        && all(now, then, |_| true)
        && all(then, now, |value| *value != Value::Null)
}
