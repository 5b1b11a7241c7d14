//! What a built-in format can do beyond replay: be drawn, blamed, compared and restored.

use super::{Format, Replica, Restoring, memory::Rates};
use crate::{
    Change, Entry, InputError, Json, Patches, Plan, Property, Seq, Span, Thread, Written,
    content::Content,
    format::revert::Reverter,
    render::{Editor, EditorJson},
    search::Tracer,
    value::Value,
};

/// A format whose content people can read.
pub trait Attributable: Format {
    /// What the dashboard calls it.
    const LABEL: &'static str;

    /// How much memory its content takes.
    const MEMORY: Rates;

    /// Whether a client's snapshot can carry deleted content, as a CRDT's can. Cutting the history then
    /// replaces the snapshot at the cut with a replayed one, which must carry none.
    const KEEPS_DELETED: bool = Self::COMMUTES;

    /// Whether a snapshot is the text itself.
    const IS_PLAIN_TEXT: bool = false;

    /// Whether it has named roots, which can be restored one at a time.
    const HAS_ROOTS: bool = false;

    /// Whether its blame and diff give text, rather than paths.
    const HAS_TEXT: bool = true;

    /// Where editors keep comment threads in the document itself: reads those of a snapshot.
    const THREADS: Option<ThreadReader> = None;

    /// Where a snapshot does not show its content: gives that as plain JSON.
    const READABLE: Option<JsonReader> = None;

    /// How many characters a stored patch inserts.
    fn inserted(_patch: &str) -> usize {
        0
    }

    /// The texts that a stored patch inserts, where its JSON does not show them.
    fn hidden_texts(_patch: &str) -> Vec<String> {
        Vec::new()
    }

    /// The state, with every origin [`Base`](crate::content::Origin::Base).
    fn content(&self) -> Content;

    /// What the editor of a snapshot, or of one of its roots, loads.
    fn editor_json(snapshot: &Json, _root: Option<&str>) -> Result<EditorJson, InputError> {
        Ok(EditorJson { value: Value::read(snapshot)?, editor: Editor::Unknown })
    }

    /// The names of the roots that have content, where it [has roots](Self::HAS_ROOTS).
    fn roots(_snapshot: &Json) -> Result<Vec<String>, InputError> {
        Ok(Vec::new())
    }

    /// Starts to follow `snapshot` through the entries after it, in order to undo some of them.
    fn reverter(snapshot: &Json) -> Result<Box<dyn Reverter>, InputError>;

    /// Lays out the text of a log, for a search.
    fn tracer() -> Box<dyn Tracer>;

    /// Starts to follow the content of `snapshot` through the entries after it.
    fn track(snapshot: &Json, purpose: Purpose) -> Result<Box<dyn Tracker>, InputError>;

    /// One entry that turns the `present` snapshot into the `wanted` one, and records that it did.
    /// It leaves alone what both have. Both must be snapshots that [`Format::open`] accepts.
    fn restore(present: &Json, wanted: &Json, restoring: &Restoring)
    -> Result<Patches, InputError>;
}

/// The items of [`Attributable`], for a format chosen at run time. A replica must be of that format.
#[derive(Clone, Copy)]
pub struct Capabilities {
    pub label: &'static str,
    pub memory: &'static Rates,
    pub keeps_deleted: bool,
    pub is_plain_text: bool,
    pub has_roots: bool,
    pub has_text: bool,
    pub inserted: fn(&str) -> usize,
    pub hidden_texts: fn(&str) -> Vec<String>,
    pub content: fn(&Replica) -> Content,
    pub readable: Option<JsonReader>,
    pub threads: Option<ThreadReader>,
    pub editor_json: fn(&Json, Option<&str>) -> Result<EditorJson, InputError>,
    pub roots: fn(&Json) -> Result<Vec<String>, InputError>,
    pub reverter: fn(&Json) -> Reverting,
    /// `None` in the browser, which never searches and would only load more code.
    pub tracer: Option<fn() -> Box<dyn Tracer>>,
    pub track: fn(&Json, Purpose) -> Tracking,
    pub restore: fn(&Json, &Json, &Restoring) -> Result<Patches, InputError>,
}

pub type JsonReader = fn(&Json) -> Result<Option<Json>, InputError>;
pub type ThreadReader = fn(&Json) -> Result<Vec<Thread>, InputError>;
type Reverting = Result<Box<dyn Reverter>, InputError>;
type Tracking = Result<Box<dyn Tracker>, InputError>;

impl Capabilities {
    pub(super) const fn of<F: Attributable>() -> Self {
        fn state<F: Format>(replica: &Replica) -> &F {
            replica.downcast().expect("the replica is of this format")
        }
        Self {
            label: F::LABEL,
            memory: &F::MEMORY,
            keeps_deleted: F::KEEPS_DELETED,
            is_plain_text: F::IS_PLAIN_TEXT,
            has_roots: F::HAS_ROOTS,
            has_text: F::HAS_TEXT,
            inserted: F::inserted,
            hidden_texts: F::hidden_texts,
            content: |replica| Attributable::content(state::<F>(replica)),
            readable: F::READABLE,
            threads: F::THREADS,
            editor_json: F::editor_json,
            roots: F::roots,
            reverter: F::reverter,
            tracer: if cfg!(target_family = "wasm") { None } else { Some(F::tracer) },
            track: F::track,
            restore: F::restore,
        }
    }
}

/// What a [`Tracker`] will be asked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// Who wrote what is there now. Moved content keeps its author, and deleted content is dropped.
    Blame,
    /// What changed since the snapshot. The snapshot's content stays in place when it is deleted.
    /// When it is moved, the mover has deleted it here and inserted it there.
    Diff,
}

/// A replay that remembers where content came from.
pub trait Tracker: Send {
    /// Comes before the first entry, if at all. `base` is the seq of the snapshot.
    fn plan(&mut self, _plan: Plan, _base: Seq) {}

    /// Applies the next stored entry. After an error the tracker must be dropped.
    fn apply(&mut self, entry: &Entry) -> Result<(), InputError>;

    /// Whether it met a restore that its plan did not foresee. It then knows fewer writers than a
    /// tracker with a full plan would.
    fn has_missed_a_version(&self) -> bool {
        false
    }

    /// The content, with its origins.
    fn content(&self) -> Result<Content, InputError>;

    /// For [`Purpose::Blame`]. `base` is the seq of the snapshot.
    fn blame(&self, base: Seq) -> Result<Vec<Span>, InputError> {
        Ok(self.content()?.spans(base)?)
    }

    /// For [`Purpose::Blame`]: one for each of the plan's sittings, if the format has text.
    fn written(&self) -> Vec<Written> {
        Vec::new()
    }

    /// For [`Purpose::Diff`].
    fn diff(&self) -> Result<(Vec<Change>, Vec<Property>), InputError> {
        let content = self.content()?;
        Ok((content.changes()?, content.changed_properties()?))
    }
}
