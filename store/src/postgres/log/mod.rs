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
mod proof;
mod prune;
mod reader;
mod row;
mod segments;
mod snapshot_seqs;
mod snapshots;
mod staging;
mod tally;
mod versions;

pub(super) use self::{
    actors::Actor,
    append::Heads,
    comments::thread as stored_thread,
    cut::Cut,
    reader::Reader,
    row::{DocKey, DocRow},
    snapshots::Pack,
    staging::Staged,
    versions::StoredVersion,
};
