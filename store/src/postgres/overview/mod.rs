//! What people browse, across a tenant's documents.

mod attention;
mod documents;
mod threads;

pub use self::{
    documents::{DocOrder, DocSort},
    threads::{ThreadOrder, ThreadScope},
};
