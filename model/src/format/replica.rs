//! A format chosen at run time, and a state of it.

use std::{any::Any, borrow::Cow};

use super::{Attributable, Capabilities, Format, FormatName};
use crate::{InputError, Json, Limit, Patches, input};

/// A [`Format`] as a value.
#[derive(Clone, Copy)]
pub struct Replayer {
    name: &'static str,
    commutes: bool,
    open: fn(&Json) -> Result<Replica, InputError>,
    capabilities: Option<Capabilities>,
}

impl Replayer {
    pub const fn of<F: Format>() -> Self {
        Self {
            name: F::NAME,
            commutes: F::COMMUTES,
            open: |snapshot| Ok(Replica(Box::new(F::open(snapshot)?))),
            capabilities: None,
        }
    }

    #[doc(hidden)]
    pub const fn attributable<F: Attributable>() -> Self {
        Self { capabilities: Some(Capabilities::of::<F>()), ..Self::of::<F>() }
    }

    /// `None` unless the format is [`Attributable`], as all built-in ones are.
    #[doc(hidden)]
    pub fn capabilities(&self) -> Option<Capabilities> {
        self.capabilities
    }

    pub fn name(&self) -> FormatName {
        FormatName(Cow::Borrowed(self.name))
    }

    /// See [`Format::COMMUTES`].
    pub fn commutes(&self) -> bool {
        self.commutes
    }

    pub fn open(&self, snapshot: &Json) -> Result<Replica, InputError> {
        (self.open)(snapshot)
    }
}

/// One document's state, in whatever format it has. Its methods are those of [`Format`].
pub struct Replica(Box<dyn AnyFormat>);

impl Replica {
    /// Applies one entry. After an error the replica is half changed and must be dropped.
    pub fn apply(&mut self, patches: &Patches) -> Result<(), InputError> {
        let work = self.0.work();
        for (index, patch) in patches.each().enumerate() {
            self.0.apply(patch).map_err(|error| match error {
                InputError::Invalid(why) => InputError::Invalid(format!("patches[{index}]: {why}")),
                too_large => too_large,
            })?;
            Limit::EntryWork.check(self.0.work().wrapping_sub(work))?;
        }
        Ok(())
    }

    pub fn snapshot(&self) -> Result<Json, InputError> {
        self.0.snapshot()
    }

    pub fn size(&self) -> usize {
        self.0.size()
    }

    pub fn weight(&self) -> usize {
        self.0.weight()
    }

    #[doc(hidden)]
    pub fn compact(&mut self) {
        self.0.compact();
    }

    #[doc(hidden)]
    pub fn compact_weight(&self) -> Option<usize> {
        self.0.compact_weight()
    }

    /// Whether `snapshot` has this state's content. An error if it is no snapshot of this format.
    pub fn matches(&self, snapshot: &Json) -> Result<bool, InputError> {
        self.0.matches(snapshot)
    }

    /// The state as its own type, if that is `F`.
    pub fn downcast<F: Format>(&self) -> Option<&F> {
        (self.0.as_ref() as &dyn Any).downcast_ref()
    }
}

trait AnyFormat: Any + Send {
    fn apply(&mut self, patch: &str) -> Result<(), InputError>;
    fn snapshot(&self) -> Result<Json, InputError>;
    fn size(&self) -> usize;
    fn weight(&self) -> usize;
    fn work(&self) -> usize;
    fn compact(&mut self);
    fn compact_weight(&self) -> Option<usize>;
    fn matches(&self, snapshot: &Json) -> Result<bool, InputError>;
}

impl<F: Format> AnyFormat for F {
    fn apply(&mut self, patch: &str) -> Result<(), InputError> {
        Format::apply(self, input::parse(patch.as_bytes())?)
    }

    fn snapshot(&self) -> Result<Json, InputError> {
        Format::snapshot(self)
    }

    fn size(&self) -> usize {
        Format::size(self)
    }

    fn weight(&self) -> usize {
        Format::weight(self)
    }

    fn work(&self) -> usize {
        Format::work(self)
    }

    fn compact(&mut self) {
        Format::compact(self);
    }

    fn compact_weight(&self) -> Option<usize> {
        Format::compact_weight(self)
    }

    fn matches(&self, snapshot: &Json) -> Result<bool, InputError> {
        Ok(self.same_content(&F::open(snapshot)?))
    }
}
