//! The agents that edited a document, and how much of a version each wrote.

use std::collections::BTreeMap;

use annals_model::{
    AgentId, Author, Seq,
    content::{Content, Origin},
};
use leptos::prelude::*;

use super::{document_view, history::Survey};
use crate::{Href, reading::AuthorFilter, words};

/// Counts of characters.
#[derive(Default)]
pub struct AgentShares {
    all: u64,
    written: BTreeMap<AgentId, u64>,
}

impl AgentShares {
    pub fn of(content: &Content) -> Self {
        let mut shares = Self::default();
        for (text, credit) in content.pieces() {
            let length = text.chars().count() as u64;
            shares.all += length;
            if let Origin::Inserted(edit) = &credit.origin
                && let Some(agent) = &edit.agent
            {
                *shares.written.entry(agent.clone()).or_default() += length;
            }
        }
        shares
    }

    fn in_words(&self, agent: &AgentId) -> String {
        let written = self.written.get(agent).copied().unwrap_or_default();
        let share = match written * 100 / self.all.max(1) {
            0 if written > 0 => "under 1".to_owned(),
            percent => percent.to_string(),
        };
        format!("{share}%, {}", words::count(written, "character", "characters"))
    }
}

/// Each agent once, with the first user whom it acted for and its edits for all.
fn listed(survey: &Survey) -> BTreeMap<&AgentId, (&Author, u64)> {
    let mut agents = BTreeMap::new();
    for author in &survey.authors {
        if let Some(agent) = &author.agent {
            agents.entry(agent).or_insert((author, 0)).1 += author.entries;
        }
    }
    agents
}

/// Buttons for the legend.
pub(super) fn choices(survey: &Survey) -> AnyView {
    let choice = |(agent, (first, entries)): (&AgentId, (&Author, u64))| {
        let hue = survey.colours.hue(first.user_id.as_ref()) + " agent";
        let name = words::author_or_agent(None, Some(agent));
        let name = document_view::chip(hue, name, words::count(entries, "edit", "edits"));
        let pressed = (survey.only == Some(AuthorFilter::Agent(agent.clone()))).to_string();
        view! { <button name="agent" value=agent.to_string() aria-pressed=pressed>{name}</button> }
    };
    listed(survey).into_iter().map(choice).collect_view().into_any()
}

/// `shares` are those of the version `seq`.
pub(super) fn card(home: &Href, survey: &Survey, shares: AgentShares, seq: Seq) -> AnyView {
    let (agents, has_text) = (listed(survey), shares.all > 0);
    if agents.is_empty() {
        return ().into_any();
    }
    let can_revert = matches!(survey.doc.format.replayer(), Ok(Some(_)));
    let row = |agent: &AgentId| {
        let revert = home.join("revert").with("agent", agent).to_string();
        view! {
            <p>
                <strong><bdi>{agent.to_string()}</bdi></strong> " " {has_text.then(|| shares.in_words(agent))}
                {can_revert.then(|| view! { " " <a href=revert>"Revert…"</a> })}
            </p>
        }
    };
    let about = format!(
        "What agents wrote of version {}. Their text has a dashed line, in their user’s colour.",
        words::number(seq.get())
    );
    let rows = agents.into_keys().map(row).collect_view();
    view! { <section class="card stack"><h2>"Agents"</h2><p class="muted">{about}</p>{rows}</section> }
        .into_any()
}
