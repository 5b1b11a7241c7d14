//! The tokens in keys and one-time links.
//!
//! Each reads `<id>_<random>`. The id of a tenant or an account routes the lookup, and only a hash
//! is stored.

use std::str::FromStr;

use uuid::Uuid;

use crate::world;

pub(super) fn mint(owner: Uuid) -> String {
    format!("{}_{}", owner.simple(), hex::encode(world::random::<24>()))
}

/// The id that a token claims. Only the lookup of its hash shows that it is real.
pub(super) fn owner<Id: FromStr>(token: &str) -> Option<Id> {
    token.split_once('_')?.0.parse().ok()
}
