//! The `yjs` format: snapshots and patches are Yjs v1 updates, in base64.
//!
//! `wire` decodes an update, `causal_buffer` holds it until what it depends on has arrived, and
//! `engine` merges it with yrs. For reading, blame and restore, `history` collects the updates and
//! `layout` puts their blocks in order. The `bindings` turn a `view` of one version into content,
//! and the `tracker` follows that from entry to entry.

#[cfg(test)]
mod author_tests;
mod bindings;
mod causal_buffer;
mod editor_json;
mod engine;
mod history;
mod id_ranges;
mod layout;
mod readable;
mod restore;
mod revert;
#[cfg(test)]
mod tests;
mod threads;
mod touched;
mod tracer;
mod tracker;
mod tree;
mod undo;
mod view;
mod wire;

use std::borrow::Cow;

use base64::{
    Engine as _, alphabet,
    engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig},
};
use serde::{Deserialize, Serialize};

use self::{
    causal_buffer::CausalBuffer,
    engine::Engine,
    history::History,
    id_ranges::IdRangeMap,
    wire::{Content, Dialect, IdRange, Update},
};
use super::{
    Attributable, Format, Purpose, Restoring, Tracker,
    attributable::{JsonReader, ThreadReader},
    memory::{self, Rate, Rates},
};
use crate::{
    InputError, Json, Limit, Patches, content, format::revert::Reverter, render::EditorJson,
    search::Tracer,
};

const BASE64: GeneralPurpose = GeneralPurpose::new(
    &alphabet::STANDARD,
    GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent),
);

/// A Yjs document. Its snapshot has no deleted content, and keeps the updates that still wait for
/// another. States that have had the same updates have the same snapshot.
pub struct Yjs {
    engine: Engine,
    buffer: CausalBuffer,
    /// Deletions of blocks that the buffer has not delivered yet.
    early_deletes: IdRangeMap<()>,
    updates: usize,
    /// The snapshot when it was last measured.
    measured: Extent,
    /// What has arrived since.
    arrived: Extent,
    /// The units deleted since.
    deleted: usize,
}

#[derive(Clone, Copy, Default)]
struct Extent {
    bytes: usize,
    nodes: usize,
}

/// A Yjs v1 update, in base64.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct YjsPatch(pub String);

impl YjsPatch {
    /// The runs of text that it inserts, read without the document. None if it is no update.
    pub fn texts(&self) -> Vec<String> {
        let blocks = self.decode().map(|(update, _)| update.blocks).unwrap_or_default();
        let texts = blocks.into_iter().filter_map(|block| match block.content {
            Content::Text(units) => Some(String::from_utf16_lossy(&units)),
            _ => None,
        });
        texts.collect()
    }

    /// How many nodes an update in base64 has, and how many of them begin a list. It builds none.
    #[doc(hidden)]
    pub fn count_nodes(update: &str) -> (usize, usize) {
        BASE64.decode(update).map_or((0, 0), |bytes| Update::count_nodes(&bytes))
    }

    fn of(update: &Update) -> Self {
        Self(BASE64.encode(update.encode(Dialect::Yjs)))
    }

    fn of_snapshot(snapshot: &Json) -> Result<Self, InputError> {
        let text: String = snapshot.to().map_err(|_| {
            InputError::invalid(r#"a yjs snapshot must be a Yjs update in base64, or "" for empty"#)
        })?;
        Ok(if text.is_empty() { Self::of(&Update::default()) } else { Self(text) })
    }

    fn decode(&self) -> Result<(Update, Extent), InputError> {
        let bytes = BASE64.decode(&self.0).map_err(|error| {
            InputError::Invalid(format!("a Yjs update must be in standard base64: {error}"))
        })?;
        let (update, nodes) = Update::decode(&bytes, Dialect::Yjs)?;
        Ok((update, Extent { bytes: self.0.len(), nodes }))
    }
}

impl Yjs {
    fn merge(&mut self, patch: &YjsPatch) -> Result<(), InputError> {
        let (update, extent) = patch.decode()?;
        self.updates += 1;
        let admitted = self.buffer.admit(update.blocks, self.updates);
        if let Some(fault) = admitted.fault {
            return Err(fault);
        }
        let mut ready = Update { blocks: admitted.blocks, deletes: update.deletes };
        for block in &ready.blocks {
            while let Some((due, ())) = self.early_deletes.pop_before(block.id.at(block.end())) {
                ready.deletes.push(due);
            }
        }
        ready.normalize();
        ready.deletes.retain_mut(|id_range| {
            let next = self.buffer.next(id_range.start.client);
            if next.clock < id_range.end {
                self.early_deletes
                    .fill(IdRange { start: next.max(id_range.start), ..*id_range }, ());
                id_range.end = next.clock;
            }
            id_range.start < next
        });
        let blocks = ready.blocks.len();
        let deleted = self.engine.apply(ready)?;
        self.arrived.bytes += extent.bytes;
        self.arrived.nodes += extent.nodes + blocks + deleted.len();
        for IdRange { start, end } in deleted {
            self.deleted = self.deleted.saturating_add((end - start.clock) as usize);
        }
        Ok(())
    }

    /// The whole state as one update.
    fn state(&self) -> Result<Update, InputError> {
        let mut state = self.engine.state()?;
        state.deletes.extend(self.early_deletes.iter().map(|(id_range, ())| id_range));
        let cuts = self.early_deletes.iter().flat_map(|(id_range, ())| id_range.edges()).collect();
        for mut part in self.buffer.held().flat_map(|block| block.clone().cut(&cuts)) {
            if self.early_deletes.get(part.id).is_some() {
                part.forget_content();
            }
            state.blocks.push(part);
        }
        let gone = state.blocks.iter().filter(|block| matches!(block.content, Content::Deleted(_)));
        state.deletes.extend(gone.map(|block| block.id_range()));
        state.normalize();
        Ok(state)
    }

    /// Whether the state may be past a limit, or far from its last measure. Measuring takes as long
    /// as the state is large, so it waits until about as much has changed.
    fn needs_measuring(&self) -> bool {
        // A block or a deletion splits at most two blocks, and each new part needs a header.
        const PARTS: usize = 3;
        const HEADER: usize = 64;
        // A deleted unit may be a character, or a whole element with its header.
        const UNIT: usize = 16;
        let (measured, arrived) = (self.measured, self.arrived);
        let nodes = PARTS * arrived.nodes;
        self.deleted.saturating_mul(UNIT).saturating_add(arrived.bytes) > measured.bytes + 512
            || Limit::StateNodes.check(measured.nodes + nodes).is_err()
            || Limit::StateBytes.check(self.size() + HEADER * nodes).is_err()
    }

    /// Reads the snapshot as `open` would, so that what is accepted can be opened again.
    fn measure(&mut self) -> Result<(), InputError> {
        let snapshot = YjsPatch::of(&self.state()?);
        Limit::StateBytes.check(snapshot.0.len() + 2)?;
        (self.measured, self.arrived, self.deleted) = (snapshot.decode()?.1, Extent::default(), 0);
        Ok(())
    }
}

impl Format for Yjs {
    const NAME: &'static str = "yjs";
    const COMMUTES: bool = true;
    type Patch = YjsPatch;

    fn open(snapshot: &Json) -> Result<Self, InputError> {
        let mut document = Self {
            engine: Engine::new(),
            buffer: CausalBuffer::default(),
            early_deletes: IdRangeMap::default(),
            updates: 0,
            measured: Extent::default(),
            arrived: Extent::default(),
            deleted: 0,
        };
        document.merge(&YjsPatch::of_snapshot(snapshot)?)?;
        document.measure()?;
        Ok(document)
    }

    fn apply(&mut self, patch: YjsPatch) -> Result<(), InputError> {
        self.merge(&patch)?;
        if self.needs_measuring() { self.measure() } else { Ok(()) }
    }

    fn snapshot(&self) -> Result<Json, InputError> {
        match self.state()? {
            state if state.blocks.is_empty() && state.deletes.is_empty() => Json::of(""),
            state => Json::of(&YjsPatch::of(&state)),
        }
    }

    fn size(&self) -> usize {
        self.measured.bytes + self.arrived.bytes + 2
    }

    fn weight(&self) -> usize {
        const NODE: usize = 256;
        2 * self.size() + NODE * (self.measured.nodes + self.arrived.nodes + self.buffer.records())
    }

    fn compact(&mut self) {
        self.engine.compact();
    }

    fn compact_weight(&self) -> Option<usize> {
        const RECORD: usize = 80;
        let held = self.buffer.held().next().is_some() || self.early_deletes.count() > 0;
        let bytes = self.engine.compact_bytes()? + RECORD * self.buffer.records();
        Some(if held { self.weight() } else { bytes })
    }
}

impl Attributable for Yjs {
    const LABEL: &str = "Yjs";
    const HAS_ROOTS: bool = true;
    const MEMORY: Rates = Rates {
        opening: Rate { byte: 7, node: 280, slot: 120, list: 330, patch: 0 },
        writing: Rate { byte: 5, node: 110, slot: 120, ..Rate::NONE },
        tracker: Rate { byte: 2, node: 190, list: 175, patch: 60, ..Rate::NONE },
        answer: Rate { byte: 4, node: 290, list: 340, patch: 100, ..Rate::NONE },
        changes: Rate { byte: 4, node: 500, list: 300, ..Rate::NONE },
        restoring: Rate { byte: 6, node: 460, list: 300, ..Rate::NONE },
        keeps_history: true,
        has_copies: false,
        count_snapshot: count_update,
        count_patch: count_update,
    };
    const READABLE: Option<JsonReader> = Some(readable_json);

    const THREADS: Option<ThreadReader> = Some(threads::read);

    fn content(&self) -> content::Content {
        let state = self.engine.state().expect("yrs writes back what it was given");
        tracker::content(&History::new(state, Purpose::Blame))
    }

    fn inserted(patch: &str) -> usize {
        Self::hidden_texts(patch).iter().map(|text| text.chars().count()).sum()
    }

    fn hidden_texts(patch: &str) -> Vec<String> {
        serde_json::from_str::<YjsPatch>(patch).map_or(Vec::new(), |patch| patch.texts())
    }

    fn editor_json(snapshot: &Json, root: Option<&str>) -> Result<EditorJson, InputError> {
        Ok(editor_json::of(&History::open(snapshot, Purpose::Blame)?, root))
    }

    fn roots(snapshot: &Json) -> Result<Vec<String>, InputError> {
        Ok(editor_json::roots(&History::open(snapshot, Purpose::Blame)?))
    }

    fn reverter(snapshot: &Json) -> Result<Box<dyn Reverter>, InputError> {
        // A diff's history keeps the surrogate pairs that entries split.
        let tracker =
            tracker::YjsTracker::new(History::open(snapshot, Purpose::Diff)?, Purpose::Blame);
        Ok(Box::new(revert::YjsReverter { tracker, undone: Vec::new() }))
    }

    fn tracer() -> Box<dyn Tracer> {
        Box::<tracer::YjsTracer>::default()
    }

    fn track(snapshot: &Json, purpose: Purpose) -> Result<Box<dyn Tracker>, InputError> {
        Ok(Box::new(tracker::YjsTracker::new(History::open(snapshot, purpose)?, purpose)))
    }

    fn restore(
        present: &Json,
        wanted: &Json,
        restoring: &Restoring,
    ) -> Result<Patches, InputError> {
        restore::patches(present, wanted, restoring)
    }
}

fn readable_json(snapshot: &Json) -> Result<Option<Json>, InputError> {
    match readable::json(&History::open(snapshot, Purpose::Blame)?.layout()) {
        // The snapshot is within the limits, and must stay readable without its JSON.
        Err(InputError::TooLarge(_)) => Ok(None),
        json => json.map(Some),
    }
}

/// Anything but a JSON string with an update is refused before it takes memory.
fn count_update(json: &str) -> memory::Extent {
    #[derive(Deserialize)]
    struct Update<'a>(#[serde(borrow)] Cow<'a, str>);
    let counted = serde_json::from_str(json).map(|Update(text)| YjsPatch::count_nodes(&text));
    let (nodes, lists) = counted.unwrap_or_default();
    memory::Extent { nodes, lists, patches: 1, ..Default::default() }
}
