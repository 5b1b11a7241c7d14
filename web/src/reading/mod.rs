//! A document as people read it, drawn by the same code on the server and in the browser.

mod authors;
pub(crate) mod describe;
#[cfg(test)]
mod tests;
mod window;
mod writer;

use annals_model::{Seq, Timestamp, UserId};
use serde::{Deserialize, Serialize};

pub use self::{
    authors::{AuthorColours, AuthorFilter},
    window::Window,
    writer::{Block, Colouring, FIRST_PASSAGE, write},
};

/// A version, as the server draws it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Scene {
    pub position: Position,
    pub blocks: Vec<Block>,
}

/// Where in its history a document is shown.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Position {
    pub seq: Seq,
    /// Who made this version, and when. The earliest one has neither.
    pub made: Option<(Option<UserId>, Timestamp)>,
    /// Present where the format cannot be replayed.
    pub saved: Option<Saved>,
}

/// The snapshot that stands in for a version, and its neighbours.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Saved {
    pub seq: Seq,
    pub previous: Option<Seq>,
    pub next: Option<Seq>,
    /// Whether comparing the snapshots told who wrote it.
    pub has_authors: bool,
}

/// The HTML of the parts of the page that new edits outdate.
#[derive(Debug, Serialize, Deserialize)]
pub struct Surroundings {
    pub chart: String,
    pub legend: String,
}
