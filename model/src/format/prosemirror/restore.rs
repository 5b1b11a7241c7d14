//! The steps that turn a document into another of its schema.
//!
//! They go from the end to the start, so each has the positions of the present document.

use super::{
    Counts, Outcome, ProseMirror, at,
    node::{Node, Reader},
    schema::Schema,
};
use crate::{
    Format, Patches,
    format::{
        Restoring,
        compare::{Comparer, Fingerprint},
        inline::{self, Edit, Span},
        restore::record::Record,
    },
    value::Value,
};

pub fn patches(present: &ProseMirror, wanted: &Value, restoring: &Restoring) -> Outcome<Patches> {
    let (schema, now) = (&present.schema, &present.root);
    let then = Reader::new(schema, &mut Counts::default()).node(wanted);
    let then =
        then.map_err(|error| at("the version does not fit the document's present schema", error))?;
    let comparer = Comparer::for_size(present.size() + wanted.size());
    let mut script = Script { schema, restoring, comparer, steps: Vec::new() };
    script.content(now, &then, 0);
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
}

impl Script<'_> {
    fn replace(&mut self, from: usize, to: usize, content: Vec<Value>) {
        let slice = (!content.is_empty())
            .then(|| ("slice", Value::object([("content", content.into_iter().collect())])));
        let range = [("stepType", "replace".into()), ("from", from.into()), ("to", to.into())];
        self.steps.push(Value::object(range.into_iter().chain(slice)));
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
            self.steps.push(Value::object([kind].into_iter().chain(rest.into_iter().flatten())));
        }
    }

    /// The content of `now` starts at `start`.
    fn content(&mut self, now: &Node, then: &Node, start: usize) {
        if self.schema.nodes[now.kind].has_inline_content {
            return self.line(now, then, start);
        }
        let [is, was] = [now, then]
            .map(|it| Vec::from_iter(it.children.iter().map(|it| it.to_value(self.schema))));
        let prints = |nodes: &[Value]| Vec::from_iter(nodes.iter().map(Fingerprint::of));
        let fits = |i: usize, j: usize| {
            (now.children[i].kind, &now.children[i].marks)
                == (then.children[j].kind, &then.children[j].marks)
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
