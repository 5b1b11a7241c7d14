//! How a document lies in its tables: its row, segments, snapshots, actors, comments and
//! named versions.
//!
//! A method that takes `&mut DocRow` changes the document. The caller must have locked the row,
//! and saves it before the commit.

mod actors;
mod append;
mod authors;
mod blank;
mod codec;
mod comments;
mod cut;
mod extension;
mod glance;
pub(super) mod links;
mod packs;
mod proof;
mod prune;
mod reader;
mod row;
mod sealing;
mod segments;
mod snapshot_seqs;
mod snapshots;
mod staging;
mod tail;
mod tally;
mod versions;
mod weighed;

pub(super) use self::{
    actors::Actor,
    append::{Groups, Heads},
    comments::{examine, thread as stored_thread},
    cut::Cut,
    packs::Pack,
    proof::rebuild,
    reader::Reader,
    row::{DocKey, DocRow},
    snapshots::Put,
    staging::Staged,
    versions::StoredVersion,
};
pub use self::{codec::blob_contents, sealing::Compacted};
