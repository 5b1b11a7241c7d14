//! The cases, by subject. A case's name states its rule.

/// Declares a module's cases. `name: Need` marks one that has a [`Need`](super::Need).
macro_rules! cases {
    ($($name:ident $(: $need:ident)?),+ $(,)?) => {
        pub(super) const CASES: &[$crate::contract::Case] = &[$($crate::contract::Case {
            name: stringify!($name),
            needs: cases!(@need $($need)?),
            body: |probe| Box::pin($name(probe)),
        }),+];
    };
    (@need) => { None };
    (@need $need:ident) => { Some($crate::contract::Need::$need) };
}

mod authors;
mod comments;
mod documents;
mod listing;
mod log;
mod payloads;
mod prune;
mod races;
mod ranges;
mod reader;
mod snapshots;
mod staging;
mod versions;

pub(super) const ALL: [&[super::Case]; 13] = [
    documents::CASES,
    log::CASES,
    snapshots::CASES,
    ranges::CASES,
    prune::CASES,
    authors::CASES,
    comments::CASES,
    payloads::CASES,
    listing::CASES,
    reader::CASES,
    staging::CASES,
    versions::CASES,
    races::CASES,
];

/// What every case is written with.
mod prelude {
    pub(super) use annals_model::{Budget, DocId, Entry, PageRequest, Snapshot};

    pub(super) use crate::{
        Error,
        contract::{probe::Probe, sample::*, verdict::*},
        storage::{IfMatch, NewDoc, OnExisting, Range},
    };
}
