//! The steps that turn a document into another of its schema.
//!
//! They go from the end to the start, so each has the positions of the present document. Each leaves
//! content that the schema allows, or an open editor would refuse it.

use super::{
    Counts, Outcome, ProseMirror, at,
    expression::State,
    node::{Node, Reader},
    schema::Schema,
};
use crate::{
    Format, Limit, Patches,
    format::{
        Restoring,
        compare::{Comparer, Fingerprint},
        inline::{self, Edit, Span},
        restore::record::Record,
    },
    value::Value,
};

/// A step passes over the children of a node around it at most so many times.
const PASSES: usize = 12;

pub fn patches(present: &ProseMirror, wanted: &Value, restoring: &Restoring) -> Outcome<Patches> {
    let (schema, now) = (&present.schema, &present.root);
    let then = Reader::new(schema, &mut Counts::default()).node(wanted);
    let misfit = |error| at("the version does not fit the document's present schema", error);
    let then = then.map_err(misfit)?;
    let comparer = Comparer::for_size(present.size() + wanted.size());
    let mut script = Script { schema, restoring, comparer, steps: Vec::new(), around: 0, work: 0 };
    match then.check_children(schema) {
        Ok(()) => script.content(now, &then, 0),
        Err(_) if now.children.is_empty() && then.children.is_empty() => {}
        Err(error) => return Err(misfit(error)),
    }
    // Each step passes over the nodes around it, so very many are more work than an entry may be.
    if Limit::EntryWork.check(script.work).is_err() {
        script.steps.clear();
        script.all_content(now, &then, 0);
    }
    script.attributes(now, &then, None);
    // The record needs a step to go in.
    if script.steps.is_empty() {
        script.replace(0, 0, Vec::new());
    }
    Record::as_member_of_last(Record::of(restoring), &script.steps)
}

struct Script<'a> {
    schema: &'a Schema,
    restoring: &'a Restoring,
    comparer: Comparer,
    steps: Vec<Value>,
    /// How many children the nodes around the next step have at most, and the sum of that for all steps.
    around: usize,
    work: usize,
}

impl Script<'_> {
    fn push(&mut self, step: Value) {
        self.work += PASSES * self.around;
        self.steps.push(step);
    }

    fn values(&self, parent: &Node) -> Vec<Value> {
        parent.children.iter().map(|child| child.to_value(self.schema)).collect()
    }

    fn replace(&mut self, from: usize, to: usize, content: Vec<Value>) {
        let slice = (!content.is_empty())
            .then(|| ("slice", Value::object([("content", content.into_iter().collect())])));
        let range = [("stepType", "replace".into()), ("from", from.into()), ("to", to.into())];
        self.push(Value::object(range.into_iter().chain(slice)));
    }

    /// The document itself has no position.
    fn attributes(&mut self, now: &Node, then: &Node, position: Option<usize>) {
        let gone =
            now.attributes.members().filter(|(name, _)| then.attributes.member(name).is_none());
        let changed = then
            .attributes
            .members()
            .filter(|(name, value)| now.attributes.member(name) != Some(value));
        for (name, value) in
            gone.map(|(name, _)| (name, None)).chain(changed.map(|(name, it)| (name, Some(it))))
        {
            let kind = ("stepType", if position.is_some() { "attr" } else { "docAttr" }.into());
            let rest = [
                position.map(|it| ("pos", it.into())),
                Some(("attr", Value::String(name))),
                value.map(|it| ("value", it)),
            ];
            self.push(Value::object([kind].into_iter().chain(rest.into_iter().flatten())));
        }
    }

    /// The content of `now` starts at `start`. The schema must allow that of `then`.
    fn content(&mut self, now: &Node, then: &Node, start: usize) {
        let (kind, children) =
            (&self.schema.nodes[now.kind], now.children.len() + then.children.len());
        self.around += children;
        match kind.has_inline_content {
            false => self.blocks(now, then, start),
            true if kind.content.is_free() && now.check_children(self.schema).is_ok() => {
                self.line(now, then, start)
            }
            true => self.all_content(now, then, start),
        }
        self.around -= children;
    }

    /// One step, from the first child that differs to the last.
    fn all_content(&mut self, now: &Node, then: &Node, start: usize) {
        let [is, was] = [now, then].map(|it| self.values(it));
        let head = is.iter().zip(&was).take_while(|(is, was)| is == was).count();
        let from_end = is[head..].iter().rev().zip(was[head..].iter().rev());
        let tail = from_end.take_while(|(is, was)| is == was).count();
        let at =
            |index: usize| start + now.children[..index].iter().map(|it| it.size).sum::<usize>();
        if is != was {
            self.replace(at(head), at(is.len() - tail), was[head..was.len() - tail].to_vec());
        }
    }

    /// For each child, the state of its parent's content expression after it.
    fn states(&self, parent: &Node) -> Vec<State> {
        let kind = &self.schema.nodes[parent.kind];
        let after = |state: &mut State, child: &Node| {
            let has_its_marks = child.marks.iter().all(|mark| kind.marks[mark.kind]);
            *state = if has_its_marks { kind.content.after(*state, child.kind) } else { 0 };
            Some(*state)
        };
        parent.children.iter().scan(kind.content.start, after).collect()
    }

    fn blocks(&mut self, now: &Node, then: &Node, start: usize) {
        let ([is, was], schema) = ([now, then].map(|it| self.values(it)), self.schema);
        let prints = |nodes: &[Value]| Vec::from_iter(nodes.iter().map(Fingerprint::of));
        // After a child that stays, the children of `then` must be able to follow those of `now`.
        let [now_states, then_states] = [now, then].map(|it| self.states(it));
        let is_valid =
            Vec::from_iter(then.children.iter().map(|it| it.check_children(schema).is_ok()));
        let fits = |i: usize, j: usize| {
            let (one, other) = (&now.children[i], &then.children[j]);
            (one.kind, &one.marks, now_states[i]) == (other.kind, &other.marks, then_states[j])
                && (is_valid[j] || is[i] == was[j])
        };
        let pairs = self.comparer.pairs(&prints(&is), &prints(&was), fits);
        let (mut end, mut done) = (start + now.content_size(), (is.len(), was.len()));
        for pair in pairs.into_iter().filter(|(i, j)| fits(*i, *j)).rev().map(Some).chain([None]) {
            let (i, j) = pair.map_or((0, 0), |(i, j)| (i + 1, j + 1));
            let from = end - now.children[i..done.0].iter().map(|it| it.size).sum::<usize>();
            if from < end || j < done.1 {
                self.replace(from, end, was[j..done.1].to_vec());
            }
            let Some((i, j)) = pair else { break };
            (end, done) = (from - now.children[i].size, (i, j));
            if is[i] != was[j] {
                self.content(&now.children[i], &then.children[j], end + 1);
                self.attributes(&now.children[i], &then.children[j], Some(end));
            }
        }
    }

    fn line(&mut self, now: &Node, then: &Node, start: usize) {
        let span = |node: &Node| {
            let json = node.to_value(self.schema);
            let marks = json.member("marks").cloned().unwrap_or(Value::Null);
            let content = json.member("text").cloned();
            let bare = || Value::object(json.members().filter(|(key, _)| &**key != "marks"));
            Span { content: content.unwrap_or_else(bare), marks, width: node.size }
        };
        let [is, was] = [now, then].map(|it| Vec::from_iter(it.children.iter().map(span)));
        let (mut hunks, mut at) = (Vec::<(usize, usize, Vec<Value>)>::new(), start);
        for edit in inline::between(&is, &was, &mut self.comparer, self.restoring) {
            let (deleted, inserted) = match edit {
                Edit::Keep(span, marks) if span.marks == marks => {
                    at += span.width;
                    continue;
                }
                Edit::Keep(span, marks) => (span.width, Some(Span { marks, ..span })),
                Edit::Delete(width) => (width, None),
                Edit::Insert(span) => (0, Some(span)),
            };
            let mut hunk = hunks.pop_if(|(_, to, _)| *to == at).unwrap_or((at, at, Vec::new()));
            at += deleted;
            hunk.1 = at;
            hunk.2.extend(inserted.map(inline_node));
            hunks.push(hunk);
        }
        hunks.into_iter().rev().for_each(|(from, to, content)| self.replace(from, to, content));
    }
}

fn inline_node(Span { content, marks, .. }: Span) -> Value {
    let node = match content {
        Value::String(_) => Value::object([("type", "text".into()), ("text", content)]),
        object => object,
    };
    if marks == Value::Null { node } else { node.with("marks", marks) }
}
