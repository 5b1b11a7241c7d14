//! A document as people read it, drawn by the same code on the server and in the browser.

mod cast;
#[cfg(feature = "ssr")]
mod sketch;
#[cfg(test)]
mod tests;
mod window;
mod writer;

use annals_model::{Seq, outline::Edit};
use serde::{Deserialize, Serialize};

#[cfg(feature = "ssr")]
pub use self::sketch::sketch;
pub use self::{
    cast::Cast,
    window::Window,
    writer::{Block, Ink, write},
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
    /// The edit that made this version.
    pub edit: Option<Edit>,
    /// Present where the format cannot be replayed.
    pub saved: Option<Saved>,
}

/// The snapshot that stands in for a version, and its neighbours.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Saved {
    pub seq: Seq,
    pub previous: Option<Seq>,
    pub next: Option<Seq>,
}

/// The HTML of the parts of the page that new edits outdate.
#[derive(Debug, Serialize, Deserialize)]
pub struct Surroundings {
    pub chart: String,
    pub legend: String,
}
