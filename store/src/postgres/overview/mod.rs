//! What people browse, across a tenant's documents.

mod attention;
mod documents;
pub(super) mod spellings;
mod threads;

pub use self::{
    documents::{DocOrder, DocSort},
    threads::{ThreadOrder, ThreadScope},
};
