//! Sets of marks, and the steps that change those of a range.

use std::sync::Arc;

use super::{
    Counts, Outcome,
    node::{Node, append, split},
    schema::Schema,
};
use crate::{Limit, format::BYTES_PER_VISIT, value::Value};

/// What changing one node counts for, against passing over one.
const CHANGE_WORK: usize = 16;

#[derive(Clone, PartialEq, Eq)]
pub struct Mark {
    pub kind: usize,
    pub attributes: Value,
}

/// In the schema's order.
pub type Marks = Arc<[Mark]>;

impl Mark {
    pub fn read(schema: &Schema, json: &Value) -> Outcome<Self> {
        let kind = schema.mark_kind(json)?;
        Ok(Self { kind, attributes: schema.marks[kind].attributes.complete(json.member("attrs"))? })
    }

    pub fn to_value(&self, schema: &Schema) -> Value {
        let kind = &schema.marks[self.kind];
        let attributes = (kind.attributes.count() > 0).then(|| ("attrs", self.attributes.clone()));
        Value::object([("type", Value::String(kind.name.clone()))].into_iter().chain(attributes))
    }
}

/// Adding or removing one mark.
pub struct MarkChange {
    pub mark: Mark,
    pub is_added: bool,
}

impl MarkChange {
    /// An added mark replaces those that it excludes, unless one of the others excludes it.
    pub fn applied_to(&self, marks: &Marks, schema: &Schema) -> Marks {
        let mark = &self.mark;
        if !self.is_added {
            return marks.iter().filter(|other| *other != mark).cloned().collect();
        }
        let excludes = |one: &Mark, other: &Mark| schema.marks[one.kind].excludes[other.kind];
        if marks
            .iter()
            .any(|other| other == mark || !excludes(mark, other) && excludes(other, mark))
        {
            return marks.clone();
        }
        let mut kept = Vec::from_iter(marks.iter().filter(|other| !excludes(mark, other)).cloned());
        kept.insert(kept.partition_point(|other| other.kind <= mark.kind), mark.clone());
        kept.into()
    }

    /// What applying it to a node counts for.
    pub fn work(&self, node: &Node) -> usize {
        let size = |mark: &Mark| mark.attributes.size().min(self.mark.attributes.size());
        CHANGE_WORK
            + node.marks.iter().map(|it| CHANGE_WORK + size(it) / BYTES_PER_VISIT).sum::<usize>()
    }

    /// Changes the inline nodes that start between two positions of the parent's content.
    pub fn apply(
        &self,
        parent: &mut Node,
        from: usize,
        to: usize,
        schema: &Schema,
        counts: &mut Counts,
    ) -> Outcome {
        let is_allowed = !self.is_added || schema.nodes[parent.kind].marks[self.mark.kind];
        let first_work = counts.work;
        let (first, mut start) = parent.child_at(from, counts);
        let mut rest = parent.children.split_off(first).into_iter();
        while start < to
            && let Some(mut child) = rest.next()
        {
            let (kind, end) = (&schema.nodes[child.kind], start + child.size);
            let takes_mark = is_allowed && kind.is_inline && (kind.is_atom || !self.is_added);
            counts.work += self.work(&child);
            Limit::EntryWork.check(counts.work - first_work)?;
            let (mut middle, mut after) = (Vec::new(), Vec::new());
            if kind.is_text {
                let mut before = vec![child];
                after = split(&mut before, to.min(end) - start, schema, counts)?;
                middle = split(&mut before, from.saturating_sub(start), schema, counts)?;
                append(&mut parent.children, before);
            } else {
                if !kind.is_leaf {
                    self.apply(
                        &mut child,
                        from.saturating_sub(start + 1),
                        to - start - 1,
                        schema,
                        counts,
                    )?;
                }
                middle.push(child);
            }
            for node in middle.iter_mut().filter(|_| takes_mark && (kind.is_text || start >= from))
            {
                node.marks = self.applied_to(&node.marks, schema);
                node.measure(schema, counts)?;
            }
            append(&mut parent.children, middle);
            append(&mut parent.children, after);
            start = end;
        }
        append(&mut parent.children, rest.collect());
        parent.measure(schema, counts)
    }
}
