//! Blame and diff from stored states alone, where no log can be replayed: on `opaque`, and for a
//! named version whose history was pruned.
//!
//! Each state is compared word by word with the one before it. What is new in it is due to whoever
//! made the entries in between.

mod align;
mod read;
mod sequence;
mod step;
#[cfg(test)]
mod tests;

pub use self::{
    read::{read, sketch},
    sequence::Sequence,
    step::Step,
};
