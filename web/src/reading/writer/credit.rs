//! The element around content that one author wrote, moved or removed in one sitting.

use annals_model::{
    Seq, UserId,
    activity::PAUSE,
    content::{Credit, Edit, Origin},
};
use html_escape::encode_double_quoted_attribute as attribute;

use super::{AuthorColours, AuthorFilter, Colouring};
use crate::{reading::describe, words};

pub(super) struct Passage<'a> {
    /// Its first and last edits, unless it is older than the history at hand.
    written: Option<(&'a Edit, &'a Edit)>,
    /// The last edit by which someone else put it there.
    placed: Option<&'a Edit>,
    is_removal: bool,
    is_moved: bool,
    /// It has nothing but line feeds, and so no width.
    is_blank: bool,
}

impl<'a> Passage<'a> {
    /// `None` where `ink` gives it no colour.
    pub fn new(credit: &'a Credit, ink: Colouring<'_>, is_blank: bool) -> Option<Self> {
        let edit = match &credit.origin {
            Origin::Inserted(edit) | Origin::Deleted(edit) => Some(edit),
            Origin::Base => None,
        };
        let passage = Self {
            written: edit.map(|edit| (edit, edit)),
            placed: credit.placed.as_deref(),
            is_removal: matches!(credit.origin, Origin::Deleted(_)),
            is_moved: credit.moved,
            is_blank,
        };
        let latest = passage.latest()?;
        let is_by = |edit: Option<&Edit>, only: Option<&AuthorFilter>| {
            only.is_none_or(|only| edit.is_some_and(|edit| only.may_have_made(edit)))
        };
        let is_coloured = match ink {
            Colouring::Blame(only) => is_by(edit, only),
            Colouring::Recent { since, only } => {
                latest > since && (is_by(edit, only) || is_by(passage.placed, only))
            }
            Colouring::Changes => edit.is_some(),
        };
        is_coloured.then_some(passage)
    }

    /// Takes in the content that follows, if it belongs here.
    pub fn absorb(&mut self, next: &Self) -> bool {
        let written = self.written.zip(next.written).map(|((first, last), (from, to))| {
            (
                std::cmp::min_by_key(first, from, |it| it.seq),
                std::cmp::max_by_key(last, to, |it| it.seq),
            )
        });
        let kind = |it: &Self| {
            let writer = it.written.map(|(edit, _)| (&edit.user_id, &edit.agent, &edit.candidates));
            (writer, it.placed.map(|edit| &edit.user_id), it.is_removal, it.is_moved)
        };
        let belongs = kind(self) == kind(next)
            && written.is_none_or(|(first, last)| last.at <= first.at.plus_millis(PAUSE));
        if belongs {
            let placed = self.placed.into_iter().chain(next.placed).max_by_key(|edit| edit.seq);
            *self = Self { written, placed, is_blank: self.is_blank && next.is_blank, ..*self };
        }
        belongs
    }

    pub fn latest(&self) -> Option<Seq> {
        self.written.map(|(_, last)| last.seq).max(self.placed.map(|edit| edit.seq))
    }

    fn user(&self) -> Option<&'a UserId> {
        self.written?.0.user_id.as_ref()
    }

    pub fn tags(&self, colours: &AuthorColours, ink: Colouring<'_>) -> (String, &'static str) {
        let (name, verb, close) = match (ink, self.is_removal, self.is_moved) {
            (Colouring::Recent { .. }, ..) => return self.recent_tags(colours),
            (Colouring::Blame(_), ..) if self.is_blank => return (String::new(), ""),
            (Colouring::Blame(_), ..) => ("span", "", "</span>"),
            (Colouring::Changes, true, false) => ("del", "Removed by ", "</del>"),
            (Colouring::Changes, true, true) => ("del", "Moved from here by ", "</del>"),
            (Colouring::Changes, false, false) => ("ins", "Added by ", "</ins>"),
            (Colouring::Changes, false, true) => ("ins", "Moved here by ", "</ins>"),
        };
        let mut class = colours.hue(self.user());
        let is_agents = self.written.is_some_and(|(edit, _)| edit.agent.is_some());
        let flags = [(is_agents, " agent"), (self.is_moved, " moved"), (self.is_blank, " blank")];
        class.extend(flags.into_iter().filter_map(|(is_set, name)| is_set.then_some(name)));
        let tip = self.tip();
        let tip = attribute(&tip);
        (format!(r#"<{name} class="by {class}" tabindex="0" data-tip="{verb}{tip}">"#), close)
    }

    /// The class `by` always has the writer's colour. Whoever placed the text gets an element apart.
    fn recent_tags(&self, colours: &AuthorColours) -> (String, &'static str) {
        let span = |class, edit: &Edit| {
            let hue = colours.hue(edit.user_id.as_ref());
            format!(r#"<span class="{class} {hue}" data-seq="{}">"#, edit.seq)
        };
        let placed = self.placed.map(|edit| span("placed", edit));
        let written = self.written.map(|(_, last)| span("by fresh", last));
        let close =
            if placed.is_some() && written.is_some() { "</span></span>" } else { "</span>" };
        (placed.into_iter().chain(written).collect(), close)
    }

    fn tip(&self) -> String {
        let mut tip =
            self.written.map_or("Written before the kept history".into(), |(first, last)| {
                let (when, versions) =
                    (words::span(first.at, last.at), words::versions(first.seq, last.seq));
                format!("{}\n{when}\n{versions}", describe::author(first))
            });
        if let Some(edit) = self.placed {
            let (who, version) = (describe::author(edit), words::number(edit.seq.get()));
            tip += &format!("\nPlaced here by {who} in version {version}");
        }
        tip
    }
}
