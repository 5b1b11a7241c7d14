//! Which colour each author of a document has.

use annals_model::UserId;
use serde::{Deserialize, Serialize};

use crate::words::HUES;

/// A document's authors in the order of their first edits, so that the first few all differ.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Cast(Vec<UserId>);

impl Cast {
    /// How many a page lists. The others still have a colour.
    pub const MOST: usize = 100;

    pub fn of<'a>(users: impl IntoIterator<Item = &'a Option<UserId>>) -> Self {
        let mut cast = Self::default();
        users.into_iter().flatten().for_each(|user| cast.admit(user));
        cast
    }

    pub fn admit(&mut self, user: &UserId) {
        if self.0.len() < Self::MOST && !self.0.contains(user) {
            self.0.push(user.clone());
        }
    }

    /// The class that gives `--ink` and `--wash`.
    pub fn hue(&self, user: Option<&UserId>) -> String {
        let Some(user) = user else { return "hue-none".to_owned() };
        let by_name = || user.as_str().bytes().map(usize::from).sum();
        format!("hue-{}", self.0.iter().position(|it| it == user).unwrap_or_else(by_name) % HUES)
    }
}
