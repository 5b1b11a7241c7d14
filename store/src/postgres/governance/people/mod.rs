//! Who wrote in a tenant, and what.

mod directory;
mod export;

pub use self::{
    directory::{get, list, search},
    export::export,
};
