//! What pages are made of.

mod browse;
mod facts;
mod form;
mod frame;
mod icon;
mod parts;
mod select;
mod shell;

pub(crate) use self::{
    browse::{Avatar, Search, Stat, Switch},
    facts::{exact, facts, figures, link_to},
    form::{Confirm, Dialog, Field, PostForm, Textarea, close_button, tenant_named},
    frame::Section,
    icon::Icon,
    parts::{Card, Empty, Header, Notice, Pager, Table, Time, Tone},
    select::select,
    shell::lobby,
};
pub use self::{
    frame::{Flash, Frame, Signed},
    parts::Listing,
    shell::Html,
};
