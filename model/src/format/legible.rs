//! What a built-in format can do beyond replay: be drawn, blamed, compared and restored.

use super::{Format, Replica, Restoring};
use crate::{
    Change, Entry, InputError, Json, Patches, Plan, Property, Seq, Span, Thread, Written,
    content::Content,
};

/// A format whose content people can read.
pub trait Legible: Format {
    /// Whether its blame and diff give text, rather than paths.
    const HAS_TEXT: bool = true;

    /// Where editors keep comment threads in the document itself: reads those of a snapshot.
    const THREADS: Option<ThreadReader> = None;

    /// The state, with every origin [`Base`](crate::content::Origin::Base).
    fn content(&self) -> Content;

    /// A snapshot's content as plain JSON, where the snapshot does not show it.
    fn readable(_snapshot: &Json) -> Result<Option<Json>, InputError> {
        Ok(None)
    }

    /// Starts to follow the content of `snapshot` through the entries after it.
    fn track(snapshot: &Json, purpose: Purpose) -> Result<Box<dyn Tracker>, InputError>;

    /// One entry that turns the `present` snapshot into the `wanted` one, and records that it did.
    /// It leaves alone what both have. Both must be snapshots that [`Format::open`] accepts.
    fn restore(present: &Json, wanted: &Json, restoring: &Restoring)
    -> Result<Patches, InputError>;
}

/// The methods of [`Legible`], for a format chosen at run time. A replica must be of that format.
#[derive(Clone, Copy)]
pub struct Lens {
    pub has_text: bool,
    pub content: fn(&Replica) -> Content,
    pub readable: fn(&Json) -> Result<Option<Json>, InputError>,
    pub threads: Option<ThreadReader>,
    pub track: fn(&Json, Purpose) -> Tracking,
    pub restore: fn(&Json, &Json, &Restoring) -> Result<Patches, InputError>,
}

pub type ThreadReader = fn(&Json) -> Result<Vec<Thread>, InputError>;
type Tracking = Result<Box<dyn Tracker>, InputError>;

impl Lens {
    pub(super) const fn of<F: Legible>() -> Self {
        fn state<F: Format>(replica: &Replica) -> &F {
            replica.downcast().expect("a lens is used on replicas of its own format")
        }
        Self {
            has_text: F::HAS_TEXT,
            content: |replica| Legible::content(state::<F>(replica)),
            readable: F::readable,
            threads: F::THREADS,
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
