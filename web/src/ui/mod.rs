//! What pages are made of.

mod form;
mod frame;
mod icon;
mod parts;
mod shell;

pub(crate) use self::{
    form::{Confirm, Field},
    frame::Section,
    icon::Icon,
    parts::{Card, Empty, Header, Notice, Pager, Table, Time, Tone},
    shell::lobby,
};
pub use self::{
    frame::{Frame, Signed},
    parts::Listing,
    shell::Html,
};
