//! A ProseMirror document's log, for a search. A position there is an offset here.

use std::{collections::HashSet, ops::Range};

use serde_json::json;

use crate::{
    InputError, Patches,
    search::{EDGE, Marked, Node, OBJECT, Piece, Sequence, TextLog, Tracer, malformed},
};

#[derive(Default)]
pub struct StepTracer {
    sequence: Sequence,
    /// The types that have no content.
    leaves: HashSet<String>,
}

impl StepTracer {
    fn learn(&mut self, schema: &Node, log: &mut TextLog) {
        let specs = schema.get("nodes").map_or(&[][..], Node::members).iter();
        let leaves = specs.filter(|(_, spec)| {
            spec.string("content").is_none_or(|it| it.text().trim().is_empty())
        });
        self.leaves = leaves.map(|(name, _)| name.text()).collect();
        log.skip(schema);
    }

    /// Adds a unit for each position in the content of `parent`.
    fn add(&self, parent: &Node, log: &mut TextLog) -> Result<Range<u32>, InputError> {
        let start = log.end();
        for node in parent.items_of("content") {
            match (node.string("type").ok_or_else(malformed)?.text().as_str(), node.string("text"))
            {
                ("text", Some(text)) => log.text(text),
                ("hardBreak" | "hard_break", _) if self.is_leaf(node) => log.sign(EDGE),
                _ if self.is_leaf(node) => log.sign(OBJECT),
                _ => {
                    log.sign(EDGE);
                    self.add(node, log)?;
                    log.sign(EDGE)
                }
            };
        }
        Ok(start..log.end())
    }

    fn is_leaf(&self, node: &Node) -> bool {
        node.string("type").is_some_and(|name| self.leaves.contains(&name.text()))
    }

    fn slice(&self, step: &Node, log: &mut TextLog) -> Result<Range<u32>, InputError> {
        let Some(slice) = step.get("slice") else { return Ok(0..0) };
        let open = |name| slice.whole(name).unwrap_or(0) as u32;
        let units = self.add(slice, log)?;
        Ok(units.start + open("openStart")..units.end.saturating_sub(open("openEnd")))
    }

    fn replace(
        &mut self,
        [from, to]: [usize; 2],
        units: Range<u32>,
        tick: u32,
    ) -> Result<(), InputError> {
        self.sequence.delete(from, to.saturating_sub(from), tick)?;
        self.sequence.insert(from, units, tick)
    }
}

impl Tracer for StepTracer {
    fn open(&mut self, snapshot: &Node, log: &mut TextLog) -> Result<(), InputError> {
        self.learn(snapshot.get("schema").ok_or_else(malformed)?, log);
        let units = self.add(snapshot.get("doc").ok_or_else(malformed)?, log)?;
        self.sequence.insert(0, units, log.tick)
    }

    fn apply(&mut self, step: &Node, log: &mut TextLog) -> Result<(), InputError> {
        if let Some(schema @ Node::Object(_)) = step.get("schema") {
            self.learn(schema, log);
        }
        let kind = step.string("stepType").ok_or_else(malformed)?;
        if kind.is("replace") {
            let units = self.slice(step, log)?;
            self.replace([step.whole("from")?, step.whole("to")?], units, log.tick)?;
        } else if kind.is("replaceAround") {
            let units = self.slice(step, log)?;
            let gap = units.start.saturating_add(step.whole("insert")? as u32).min(units.end);
            self.replace([step.whole("gapTo")?, step.whole("to")?], gap..units.end, log.tick)?;
            self.replace(
                [step.whole("from")?, step.whole("gapFrom")?],
                units.start..gap,
                log.tick,
            )?;
        }
        Ok(())
    }

    fn pieces(&mut self, _: &mut TextLog) -> Vec<Piece> {
        self.sequence.pieces().cloned().collect()
    }

    fn deletion(
        &self,
        _: &TextLog,
        marked: &Marked,
        _: u64,
    ) -> Result<Option<Patches>, InputError> {
        let delete = |(at, run): (usize, Vec<u32>)| json!({"stepType": "replace", "from": at, "to": at + run.len()});
        Patches::of_some(&Vec::from_iter(self.sequence.marked(marked).into_iter().map(delete)))
    }
}
