//! Searching for a passage, now or anywhere in history.

pub mod redact;

use annals_model::{
    DocId,
    search::{Found, Place, PlaceKind, Quotation, SearchPage, Skipped},
};
use leptos::prelude::*;
use serde::Deserialize;

use super::document;
use crate::{
    Frame, Html,
    ui::{Card, Empty, Field, Header, Notice, Section, Textarea, Tone},
    words,
};

/// The places that a document's result lists. Its dry run has the others.
const PLACES: usize = 5;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct SearchForm {
    pub text: String,
    pub prefix: String,
    pub history: bool,
    /// Where the page before ended, and how many documents it had come through.
    pub cursor: Option<String>,
    pub searched: u64,
}

pub struct Progress {
    pub page: SearchPage,
    /// How many there are to search, where that is known.
    pub documents: Option<u64>,
}

pub fn page(frame: &Frame, typed: SearchForm, outcome: Option<Result<Progress, String>>) -> Html {
    frame.page(Section::Search, "Search", || {
        let outcome = outcome.map(|outcome| match outcome {
            Ok(progress) => results(frame, &typed, progress),
            Err(why) => Tone::refusal(Some(why)),
        });
        let SearchForm { text, prefix, history, .. } = typed;
        view! {
            <Header title="Search" about="Find a passage, even one that was typed key by key and deleted long ago. What you search for is not stored." />
            <form method="post" action=frame.at("search").to_string() class="card stack" role="search" autocomplete="off" spellcheck="false">
                <Field label="Passage" hint="Capitals and line breaks make no difference."><Textarea name="text" text /></Field>
                <Field label="Only documents whose ids start with" hint="Optional."><input name="prefix" value=prefix autocapitalize="none" /></Field>
                <label class="choice"><input type="checkbox" name="history" value="true" checked=history /><span>"Search every kept version too"</span></label>
                <div><button class="button primary">"Search"</button></div>
            </form>
            {outcome}
        }
        .into_any()
    })
}

/// For the page that erases a person.
pub(super) fn for_a_name(frame: &Frame) -> AnyView {
    let action = frame.at("search").to_string();
    view! {
        <Card title="Is their name in the text?">
            <p class="muted">"This erasure leaves what anyone wrote about them. Search for their name, and redact it where it should go."</p>
            <form method="post" action=action class="filters" autocomplete="off" target="_blank">
                <input type="hidden" name="history" value="true" />
                <Field label="Their name or address"><input name="text" required /></Field>
                <button class="button">"Search in a new tab"</button>
            </form>
        </Card>
    }
    .into_any()
}

fn hidden(name: &'static str, value: impl ToString) -> AnyView {
    view! { <input type="hidden" name=name value=value.to_string() /> }.into_any()
}

fn results(frame: &Frame, typed: &SearchForm, Progress { page, documents }: Progress) -> AnyView {
    let SearchPage { items, next, searched, skipped } = page;
    let count = words::count(searched, "document", "documents");
    let progress = match next {
        None => view! { <p class="muted" role="status">{format!("The search is complete. It covered {count}.")}</p> }.into_any(),
        Some(cursor) => view! {
            <form method="post" action=frame.at("search").to_string() class="row" role="status">
                {[hidden("text", &typed.text), hidden("prefix", &typed.prefix), hidden("history", typed.history), hidden("cursor", cursor), hidden("searched", searched)]}
                {documents.map(|all| view! { <progress value=searched max=all.max(searched) aria-label="Documents searched"></progress> })}
                <span>{documents.map_or(format!("{count} searched so far."), |all| format!("{count} of {} searched so far.", words::number(all)))}</span>
                <button class="button primary">"Search the rest"</button>
            </form>
        }
        .into_any(),
    };
    let skipped = skipped.into_iter().map(|Skipped { doc_id, reason }| view! {
        <Notice tone=Tone::Warning><bdi>{doc_id.to_string()}</bdi> {format!(" was not searched: {reason}.")}</Notice>
    });
    let advice = if typed.history {
        "No kept version of these documents has it."
    } else {
        "These documents do not have it now. An earlier version may."
    };
    let none = items.is_empty().then(|| view! { <Empty title="Not found">{advice}</Empty> });
    view! { {progress} {skipped.collect_view()} {none} {items.into_iter().map(|it| found(frame, &typed.text, it)).collect_view()} }.into_any()
}

fn found(frame: &Frame, text: &str, Found { doc_id, present, mut places, .. }: Found) -> AnyView {
    let more =
        (places.len() > PLACES).then(|| view! { <p class="muted">"And in more places."</p> });
    places.truncate(PLACES);
    let (class, state) =
        if present { ("badge warning", "There now") } else { ("badge", "Only in history") };
    view! {
        <section class="card stack">
            <div class="row">
                <h2><a href=document::href(frame, &doc_id).to_string()><bdi>{doc_id.to_string()}</bdi></a></h2>
                <span class=class>{state}</span>
            </div>
            {listed(frame, &doc_id, places)}
            {more}
            <form method="post" action=frame.at("search").join("preview").to_string()>
                {hidden("id", &doc_id)}{hidden("text", text)}
                <button class="button">{if frame.is_admin() { "Redact…" } else { "Preview a redaction" }}</button>
            </form>
        </section>
    }
    .into_any()
}

/// Each leads to where the passage first stood.
fn listed(frame: &Frame, id: &DocId, places: Vec<Place>) -> AnyView {
    let home = document::href(frame, id);
    let item = |place: Place| {
        let (name, Quotation { before, text, after }) =
            (place.name.unwrap_or_default(), place.excerpt);
        let (first, last) =
            (place.first_seq.unwrap_or_default(), place.last_seq.unwrap_or_default());
        let versions = match place.present {
            true => format!("Since version {}", words::number(first.get())),
            false => words::versions(first, last),
        };
        let (label, href) = match place.kind {
            PlaceKind::Text => (versions, home.with("seq", first)),
            PlaceKind::Value => {
                (format!("{versions}, in an attribute or other value"), home.with("seq", first))
            }
            PlaceKind::Version => {
                (format!("The version named “{name}”"), home.join("versions").join(&name))
            }
            PlaceKind::Thread => ("A comment thread".to_owned(), home.join("comments").join(&name)),
        };
        let user =
            place.user_id.map(|user| view! { " · written by " <bdi>{user.to_string()}</bdi> });
        view! {
            <li>
                <p class="excerpt" dir="auto">{before}<mark>{text}</mark>{after}</p>
                <small class="muted"><a href=href.to_string()>{label}</a>{user}</small>
            </li>
        }
    };
    view! { <ul class="places">{places.into_iter().map(item).collect_view()}</ul> }.into_any()
}
