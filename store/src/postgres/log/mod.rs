//! How a document lies in its tables: its row, segments, snapshots, actors, comments and
//! named versions.
//!
//! A function that takes `&mut DocRow` changes the document. The caller must have locked the row,
//! and saves it before the commit.

pub(crate) mod actors;
pub(crate) mod anonymize;
pub(crate) mod append;
pub(crate) mod authors;
pub(crate) mod changes;
pub(crate) mod cipher;
pub mod codec;
pub(crate) mod comments;
pub(crate) mod create;
pub(crate) mod cut;
mod doc_row;
pub(crate) mod documents;
pub mod inspect;
mod large_rows;
pub(crate) mod links;
pub(crate) mod packs;
pub(crate) mod pending;
pub(crate) mod present;
pub mod proof;
mod prune;
pub(crate) mod reader;
pub(crate) mod reencrypt;
pub(crate) mod replay_cache;
pub(crate) mod rewrite;
pub mod sealing;
pub(crate) mod segments;
pub(crate) mod slice;
pub(crate) mod snapshot_seqs;
pub(crate) mod snapshots;
mod tail;
pub(crate) mod tally;
mod timeline;
pub(crate) mod versions;

/// Stands for the check that no legal hold forbids a deletion. Each function of this layer that
/// destroys something takes one, and only `governance::holds` makes them.
#[derive(Clone, Copy)]
pub(crate) struct Unheld(());

impl Unheld {
    pub const CHECKED: Self = Self(());
}
