//! What handlers take. [`Member`] or [`Visitor`] comes first in a signature, so that nothing is
//! parsed or read for a stranger.

mod input;
mod member;
mod visitor;

pub use self::{
    input::{Form, Paging, Path, Query},
    member::{Admin, Member, Reader},
    visitor::{Identity, Visitor},
};
