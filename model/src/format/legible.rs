//! What a built-in format can do beyond replay: be drawn, blamed, compared and restored.

use super::{Format, Replica, Restoring};
use crate::{Change, Entry, InputError, Json, Patches, Seq, Span, outline::Outline};

/// A format whose content people can read.
pub trait Legible: Format {
    /// The state, with every origin [`Base`](crate::outline::Origin::Base).
    fn outline(&self) -> Outline;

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
    pub outline: fn(&Replica) -> Outline,
    pub readable: fn(&Json) -> Result<Option<Json>, InputError>,
    pub track: fn(&Json, Purpose) -> Tracking,
    pub restore: fn(&Json, &Json, &Restoring) -> Result<Patches, InputError>,
}

type Tracking = Result<Box<dyn Tracker>, InputError>;

impl Lens {
    pub(super) const fn of<F: Legible>() -> Self {
        fn state<F: Format>(replica: &Replica) -> &F {
            replica.downcast().expect("a lens is used on replicas of its own format")
        }
        Self {
            outline: |replica| state::<F>(replica).outline(),
            readable: F::readable,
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
    /// What changed since the snapshot. The snapshot's content stays in place
    /// when it is deleted; when it is moved, the mover has deleted it here and inserted it there.
    Diff,
}

/// A replay that remembers where content came from. It reads the log and never compares texts.
pub trait Tracker: Send {
    /// Applies the next stored entry. After an error the tracker must be dropped.
    fn apply(&mut self, entry: &Entry) -> Result<(), InputError>;

    /// The content, with its origins.
    fn outline(&self) -> Outline;

    /// For [`Purpose::Blame`]. `base` is the seq of the snapshot.
    fn blame(&self, base: Seq) -> Result<Vec<Span>, InputError> {
        Ok(self.outline().spans(base))
    }

    /// For [`Purpose::Diff`].
    fn diff(&self) -> Result<Vec<Change>, InputError> {
        Ok(self.outline().changes())
    }
}
