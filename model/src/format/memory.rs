//! The bytes of memory that a format takes for each byte, node and patch of its content.
//!
//! Each format's rates are measured, with the allocator's rounding, on the shapes that cost most.
//! The tests in `capped::estimates` fail when one is too low.

use std::{borrow::Cow, ops::Add};

use serde::Deserialize;
use serde_json::value::RawValue;

use crate::Limit;

pub struct Rates {
    /// The peak while a snapshot or a patch is read into a state, with that state.
    pub opening: Rate,
    /// The peak while a state is written out, without that state.
    pub writing: Rate,
    /// What a tracker keeps.
    pub tracker: Rate,
    /// The peak while a tracker answers and the reply is made, without the tracker.
    pub answer: Rate,
    /// What a diff's answer takes on top of that, for its changes of formatting, objects and values.
    pub changes: Rate,
    /// The peak while a restore is worked out, for each of its two states.
    pub restoring: Rate,
    /// Whether a tracker keeps what has been deleted.
    pub keeps_history: bool,
    /// Whether a short patch can double the state.
    pub has_copies: bool,
    /// These count a snapshot or one patch without building it, and leave `bytes` at 0.
    pub count_snapshot: fn(&str) -> Extent,
    pub count_patch: fn(&str) -> Extent,
}

impl Rates {
    /// For any JSON.
    pub const JSON: Self = Self {
        opening: Rate { byte: 3, node: 130, patch: 40, ..Rate::NONE },
        writing: Rate { byte: 3, ..Rate::NONE },
        tracker: Rate { byte: 2, node: 130, patch: 140, ..Rate::NONE },
        answer: Rate { byte: 4, node: 470, patch: 380, ..Rate::NONE },
        changes: Rate::NONE,
        restoring: Rate { byte: 5, node: 200, ..Rate::NONE },
        keeps_history: false,
        has_copies: false,
        count_snapshot: Extent::of_json,
        count_patch: Extent::of_operation,
    };
}

#[derive(Clone, Copy)]
pub struct Rate {
    pub byte: usize,
    pub node: usize,
    /// For each place in a vector of all the nodes, which grows by doubling.
    pub slot: usize,
    pub list: usize,
    pub patch: usize,
}

impl Rate {
    pub const NONE: Self = Self { byte: 0, node: 0, slot: 0, list: 0, patch: 0 };

    pub fn of(self, Extent { bytes, nodes, lists, patches, .. }: Extent) -> usize {
        self.byte * bytes
            + self.node * nodes
            + self.slot * nodes.next_power_of_two()
            + self.list * lists
            + self.patch * patches
    }

    /// For content that becomes one state, which stops growing at the limit.
    pub fn of_state(self, extent: Extent) -> usize {
        let nodes = extent.nodes.min(Limit::StateNodes.max() as usize);
        self.of(Extent { nodes, lists: extent.lists.min(nodes), ..extent })
    }
}

/// What the memory of some content follows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Extent {
    pub bytes: usize,
    /// The values in JSON, or the blocks and values in a Yjs update.
    pub nodes: usize,
    /// Those of the blocks that are a shared type, or the first of a list. In a Delta, the lines.
    pub lists: usize,
    pub patches: usize,
    /// Patches that may double the state, however short they are.
    pub copies: usize,
}

impl Extent {
    fn of_json(json: &str) -> Self {
        Self { nodes: values(json), ..Self::default() }
    }

    /// For a patch of which any value may become part of the state.
    pub(super) fn of_patch(json: &str) -> Self {
        Self { patches: 1, ..Self::of_json(json) }
    }

    /// A short patch that has only text adds no node, although its JSON has some values.
    pub(super) fn unless_typed(self, has_only_text: impl FnOnce() -> bool) -> Self {
        if self.nodes < 12 && has_only_text() { Self { nodes: 0, ..self } } else { self }
    }

    fn of_operation(json: &str) -> Self {
        let (nodes, copies) = match serde_json::from_str(json) {
            Ok(Operation { op, value, properties }) => {
                let added = value.into_iter().chain(properties).map(|it| values(it.get()));
                (added.sum(), usize::from(op == "copy"))
            }
            Err(_) => (values(json), 1),
        };
        Self { nodes, patches: 1, copies, ..Self::default() }
    }
}

/// What a patch of `json-patch`, `slate` or `text` may add to a state.
#[derive(Deserialize)]
struct Operation<'a> {
    #[serde(default, borrow)]
    op: Cow<'a, str>,
    #[serde(borrow, alias = "node", alias = "newProperties")]
    value: Option<&'a RawValue>,
    #[serde(borrow)]
    properties: Option<&'a RawValue>,
}

impl Add for Extent {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            bytes: self.bytes + other.bytes,
            nodes: self.nodes + other.nodes,
            lists: self.lists + other.lists,
            patches: self.patches + other.patches,
            copies: self.copies + other.copies,
        }
    }
}

/// Each value but the first follows a comma or a bracket. An empty container counts twice.
fn values(json: &str) -> usize {
    let (mut rest, mut count) = (json, 1);
    loop {
        let (outside, inside) = rest.split_once('"').unwrap_or((rest, ""));
        count += outside.bytes().filter(|byte| matches!(byte, b',' | b'[' | b'{')).count();
        rest = inside;
        loop {
            let Some((text, after)) = rest.split_once('"') else { return count };
            rest = after;
            if text.bytes().rev().take_while(|byte| *byte == b'\\').count() % 2 == 0 {
                break;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_is_outside_strings_is_counted() {
        assert_eq!(values(r#""a,[{""#), 1);
        assert_eq!(values(r#"[1,{"a,\"[":"\\","b":[2,3]}]"#), 7);
    }
}
