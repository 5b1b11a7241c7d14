//! Which colour each author of a document has, and whose text is coloured.

use annals_model::{AgentId, UserId, content::Edit};
use serde::{Deserialize, Serialize};

/// The style sheet has the classes `hue-0` to `hue-7`, and `shade-1` to `shade-12` to vary them.
const HUES: usize = 8;
const SHADES: usize = 13;

/// A document's authors in the order of their first edits, so that the first few differ most.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct AuthorColours(Vec<UserId>);

impl AuthorColours {
    /// How many a page lists, each with a colour of their own. The others share those colours.
    pub const MOST: usize = 100;

    pub fn of<'a>(users: impl IntoIterator<Item = &'a Option<UserId>>) -> Self {
        let mut colours = Self::default();
        users.into_iter().flatten().for_each(|user| colours.admit(user));
        colours
    }

    pub fn admit(&mut self, user: &UserId) {
        if self.0.len() < Self::MOST && !self.0.contains(user) {
            self.0.push(user.clone());
        }
    }

    /// The classes that give `--ink` and `--wash`.
    pub fn hue(&self, user: Option<&UserId>) -> String {
        let Some(user) = user else { return "hue-none".to_owned() };
        let by_name = || user.as_str().bytes().map(usize::from).sum();
        let index = self.0.iter().position(|it| it == user).unwrap_or_else(by_name);
        match (index % HUES, index / HUES % SHADES) {
            (hue, 0) => format!("hue-{hue}"),
            (hue, shade) => format!("hue-{hue} shade-{shade}"),
        }
    }
}

/// The one user or agent whose text is coloured. A user's includes that of their agents.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum AuthorFilter {
    User(UserId),
    Agent(AgentId),
}

impl AuthorFilter {
    /// Its name and value in a page's address.
    pub fn parameter(&self) -> (&'static str, String) {
        match self {
            Self::User(user) => ("author", user.to_string()),
            Self::Agent(agent) => ("agent", agent.to_string()),
        }
    }

    pub fn user(&self) -> Option<&UserId> {
        match self {
            Self::User(user) => Some(user),
            Self::Agent(_) => None,
        }
    }

    pub fn may_have_made(&self, edit: &Edit) -> bool {
        match self {
            Self::User(user) => {
                edit.user_id.as_ref() == Some(user)
                    || edit.candidates.as_ref().is_some_and(|users| users.contains(user))
            }
            Self::Agent(agent) => edit.agent.as_ref() == Some(agent),
        }
    }
}
