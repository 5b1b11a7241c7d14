//! What pages are made of.

mod facts;
mod form;
mod frame;
mod icon;
mod parts;
mod select;
mod shell;

pub(crate) use self::{
    facts::{exact, facts, figures},
    form::{Confirm, Field},
    frame::Section,
    icon::Icon,
    parts::{Card, Empty, Header, Notice, Pager, Table, Time, Tone},
    select::select,
    shell::lobby,
};
pub use self::{
    frame::{Frame, Signed},
    parts::Listing,
    shell::Html,
};
