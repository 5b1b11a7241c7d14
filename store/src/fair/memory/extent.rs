//! How large a snapshot or some patches are, counted without building them.

use std::{borrow::Cow, ops::Add};

use annals_model::{
    Format, FormatName, Json, Limit, Patches,
    format::yjs::{Yjs, YjsPatch},
};
use serde::Deserialize;
use serde_json::value::RawValue;

use crate::{Result, room::work};

/// Counting up to here takes a fraction of a millisecond.
const COUNTED_IN_PLACE: usize = 96 << 10;

/// What the memory of some content follows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Extent {
    pub bytes: usize,
    /// The values in JSON, or the blocks and values in a Yjs update.
    pub nodes: usize,
    /// Those of the blocks that are a shared type, or the first of a list.
    pub lists: usize,
    pub patches: usize,
    /// Patches that may double the state, however short they are.
    pub copies: usize,
}

impl Extent {
    pub async fn of_state(format: &FormatName, state: &Json) -> Result<Self> {
        let count = if format.as_str() == Yjs::NAME { Self::of_update } else { Self::of_json };
        let (bytes, state) = (state.size(), state.clone());
        let Self { nodes, lists, .. } = run(bytes, move || count(state.as_str())).await?;
        // Whatever reads a state stops at the limit.
        let nodes = nodes.min(Limit::StateNodes.max() as usize);
        Ok(Self { bytes, nodes, lists, ..Self::default() })
    }

    pub async fn of_patches(format: &FormatName, log: Vec<Patches>) -> Result<Self> {
        let count = if format.as_str() == Yjs::NAME { Self::of_update } else { Self::of_operation };
        let bytes = log.iter().map(|patches| patches.as_str().len()).sum();
        run(bytes, move || {
            log.iter()
                .flat_map(Patches::each)
                .map(count)
                .fold(Self { bytes, ..Self::default() }, Add::add)
        })
        .await
    }

    fn of_json(json: &str) -> Self {
        Self { nodes: values(json), ..Self::default() }
    }

    /// Anything but a JSON string with an update is refused before it takes memory.
    fn of_update(json: &str) -> Self {
        #[derive(Deserialize)]
        struct Update<'a>(#[serde(borrow)] Cow<'a, str>);
        let counted = serde_json::from_str(json).map(|Update(text)| YjsPatch::count_nodes(&text));
        let (nodes, lists) = counted.unwrap_or_default();
        Self { nodes, lists, patches: 1, ..Self::default() }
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

async fn run<T: Send + 'static>(
    bytes: usize,
    count: impl FnOnce() -> T + Send + 'static,
) -> Result<T> {
    if bytes > COUNTED_IN_PLACE { Box::pin(work::blocking(count)).await } else { Ok(count()) }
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
