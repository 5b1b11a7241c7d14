//! A diff on the page: how much each author changed, and the text with their changes in it.

use std::collections::BTreeMap;

use annals_model::{
    AgentId, UserId,
    content::{Content, Edit, Origin},
};
use leptos::prelude::*;

use super::{document_view, properties};
use crate::{
    reading::{AuthorColours, Block, Colouring, write},
    words,
};

/// The unchanged blocks that stay open on each side of a change.
const CONTEXT: usize = 2;

/// One author's part: characters, and changes of properties.
#[derive(Default)]
struct AuthorCounts {
    added: u64,
    removed: u64,
    moved: u64,
    properties: u64,
}

pub(super) fn show(content: &Content, colours: &AuthorColours) -> AnyView {
    let (shares, blocks) = (shares(content), write(content, colours, Colouring::Changes));
    let is_same = content.properties.is_empty() && blocks.iter().all(|it| it.latest.is_none());
    let unchanged = (is_same && shares.is_empty())
        .then(|| view! { <p class="muted">"Nothing changed between these versions."</p> });
    let moved = shares.values().any(|(_, share)| share.moved > 0).then(|| {
        view! { <p class="muted">"Moved text has a double line: through its old place, and under its new one."</p> }
    });
    let author = |(edit, share): (&Edit, AuthorCounts)| {
        document_view::editor(colours, edit, share.in_words())
    };
    view! {
        <div class="row">{unchanged}{shares.into_values().take(AuthorColours::MOST).map(author).collect_view()}</div>
        {moved}
        {properties::table(&content.properties, colours)}
        <div class=document_view::class(&blocks) inner_html=folded(&blocks)></div>
    }
    .into_any()
}

/// An author, or those who may have been.
type Who<'a> = (Option<&'a UserId>, Option<&'a AgentId>, Option<&'a [UserId]>);

/// Each with one of that author's edits.
fn shares(content: &Content) -> BTreeMap<Who<'_>, (&Edit, AuthorCounts)> {
    fn of<'a, 'b>(
        shares: &'b mut BTreeMap<Who<'a>, (&'a Edit, AuthorCounts)>,
        edit: &'a Edit,
    ) -> &'b mut AuthorCounts {
        let who = (edit.user_id.as_ref(), edit.agent.as_ref(), edit.candidates.as_deref());
        &mut shares.entry(who).or_insert((edit, AuthorCounts::default())).1
    }
    let mut shares = BTreeMap::new();
    for (text, credit) in content.pieces() {
        let length = text.chars().count() as u64;
        match (&credit.origin, credit.moved) {
            (Origin::Inserted(edit), true) => of(&mut shares, edit).moved += length,
            (Origin::Inserted(edit), false) => of(&mut shares, edit).added += length,
            (Origin::Deleted(edit), false) => of(&mut shares, edit).removed += length,
            (Origin::Deleted(_), true) | (Origin::Base, _) => {}
        }
    }
    for edit in content.properties.iter().filter_map(|change| change.edit.as_ref()) {
        of(&mut shares, edit).properties += 1;
    }
    shares
}

impl AuthorCounts {
    /// `added 6 characters, removed 5, 1 other change`
    fn in_words(&self) -> String {
        let mut parts = Vec::new();
        for (verb, count) in
            [("added", self.added), ("removed", self.removed), ("moved", self.moved)]
        {
            match count {
                0 => {}
                _ if parts.is_empty() => {
                    parts
                        .push(format!("{verb} {}", words::count(count, "character", "characters")));
                }
                _ => parts.push(format!("{verb} {}", words::number(count))),
            }
        }
        if self.properties > 0 {
            parts.push(words::count(self.properties, "other change", "other changes"));
        }
        parts.join(", ")
    }
}

/// With each long run of unchanged blocks behind a summary.
fn folded(blocks: &[Block]) -> String {
    let fold = |run: &[Block]| {
        if run[0].latest.is_some() || run.len() <= 3 * CONTEXT {
            return document_view::html(run);
        }
        let (before, rest) = run.split_at(CONTEXT);
        let (hidden, after) = rest.split_at(rest.len() - CONTEXT);
        let count = words::number(hidden.len() as u64);
        let [before, hidden, after] = [before, hidden, after].map(document_view::html);
        format!(
            "{before}<details><summary>{count} unchanged lines</summary>{hidden}</details>{after}"
        )
    };
    blocks.chunk_by(|a, b| a.latest.is_some() == b.latest.is_some()).map(fold).collect()
}
