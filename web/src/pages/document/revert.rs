//! Undoing one user's or one agent's edits, after a look at what that would change.

use std::collections::BTreeSet;

use annals_model::{Author, Change, DocInfo, Json, Op, Reverted, Uid};
use leptos::prelude::*;
use serde::Deserialize;

use super::{Tab, href};
use crate::{
    Frame, Html,
    reading::describe,
    ui::{Confirm, Empty, Field, Table, Tone},
    words,
};

/// The characters that stay in sight on each side of a change.
const CONTEXT: usize = 160;
const MOST_CHANGES: usize = 2000;
const LONGEST_CHANGE: usize = 5000;

/// Any of them may be empty.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Typed {
    pub user: String,
    pub agent: String,
    pub client: String,
    pub first: String,
    pub last: String,
    /// The user under whom the new edit is recorded.
    pub by: String,
    pub uid: Option<Uid>,
}

/// `preview` is a dry run or why there is none, once something was asked for.
pub fn page(
    frame: &Frame,
    doc: &DocInfo,
    authors: &[Author],
    typed: &Typed,
    preview: Option<Result<Reverted, String>>,
) -> Html {
    super::page(frame, doc, Tab::Revert, || {
        if !matches!(doc.format.replayer(), Ok(Some(_))) {
            return view! { <Empty title="This format cannot be reverted">"Annals cannot replay it, so it cannot tell what an edit did."</Empty> }
                .into_any();
        }
        let outcome = preview.map(|preview| match preview {
            Ok(reverted) => outcome(frame, doc, typed, reverted),
            Err(why) => Tone::refusal(Some(why)),
        });
        view! {
            <p class="muted">"Undo the edits that match, and keep what everyone else has done since. You see the result first."</p>
            {form(frame, doc, authors, typed)}
            {outcome}
        }
        .into_any()
    })
}

fn form(frame: &Frame, doc: &DocInfo, authors: &[Author], typed: &Typed) -> AnyView {
    let field = |label: &'static str, name: &'static str, typed: &str, empty: &'static str| {
        let (typed, list) = (typed.to_owned(), matches!(name, "user" | "agent").then_some(name));
        view! { <Field label><input name=name value=typed placeholder=empty list=list /></Field> }
    };
    let options = |id: &'static str, name: fn(&Author) -> Option<String>| {
        let names = BTreeSet::from_iter(authors.iter().filter_map(name));
        view! { <datalist id=id>{names.into_iter().map(|name| view! { <option value=name></option> }).collect_view()}</datalist> }
    };
    view! {
        <form method="get" action=href(frame, &doc.id).join("revert").to_string() class="filters">
            {field("User", "user", &typed.user, "Anyone")}
            {field("Agent", "agent", &typed.agent, "Any, or none")}
            {field("Client or run", "client", &typed.client, "Any")}
            {field("First version", "first", &typed.first, "The earliest")}
            {field("Last version", "last", &typed.last, "The latest")}
            {options("user", |author| author.user_id.as_ref().map(ToString::to_string))}
            {options("agent", |author| author.agent.as_ref().map(ToString::to_string))}
            <button class="button primary">"Preview"</button>
        </form>
    }
    .into_any()
}

fn outcome(frame: &Frame, doc: &DocInfo, typed: &Typed, reverted: Reverted) -> AnyView {
    if reverted.is_empty() {
        return view! { <Empty title="Nothing to undo">"No edit matches, or nothing is left of those that do."</Empty> }
            .into_any();
    }
    let Reverted { head_seq, changes, .. } = reverted;
    let amount = |op| {
        let texts = changes.iter().filter(|it| it.op == op).filter_map(|it| it.text.as_ref());
        texts.map(|text| text.chars().count() as u64).sum::<u64>()
    };
    let summary = match (amount(Op::Delete), amount(Op::Insert)) {
        (0, 0) => "It changes only formatting, objects or values.".to_owned(),
        (removed, added) => format!(
            "It removes {} and brings back {}.",
            words::count(removed, "character", "characters"),
            words::number(added)
        ),
    };
    // Edits that arrive after the preview are not among those undone.
    let last = if typed.last.trim().is_empty() { head_seq.to_string() } else { typed.last.clone() };
    let Typed { user, agent, client, first, .. } = typed;
    let fields = [
        ("user", user),
        ("agent", agent),
        ("client", client),
        ("first", first),
        ("last", &last),
        ("uid", &doc.uid.to_string()),
    ]
    .map(|(name, value)| view! { <input type="hidden" name=name value=value.clone() /> });
    let action = href(frame, &doc.id).join("revert");
    let button = frame.is_admin().then(|| view! {
        <Confirm id="revert" label="Revert" question="Undo these edits?" action>
            <p>"One new edit undoes them, also in editors that are open. No history is lost."</p>
            {fields}
            <Field label="Record it under this user" hint="Optional. The audit log names you either way.">
                <input name="by" />
            </Field>
        </Confirm>
    });
    let cut = (changes.len() > MOST_CHANGES)
        .then(|| view! { <p class="notice warning">"There are more changes than this page can show."</p> });
    let shown = &changes[..changes.len().min(MOST_CHANGES)];
    let has_paths = shown.iter().any(|it| it.path.is_some());
    let preview = (!shown.is_empty()).then(|| if has_paths { values(shown) } else { text(shown) });
    view! { <div class="row"><p>{summary}</p>{button}</div> {preview} {cut} }.into_any()
}

fn text(changes: &[Change]) -> AnyView {
    let piece = |change: &Change| {
        let text = change.text.as_deref().unwrap_or_default();
        let (short, is_blank) =
            (describe::shortened(text, LONGEST_CHANGE), text.bytes().all(|it| it == b'\n'));
        match change.op {
            Op::Insert => {
                view! { <ins class="by hue-0" class:blank=is_blank>{short}</ins> }.into_any()
            }
            Op::Delete => {
                view! { <del class="by hue-1" class:blank=is_blank>{short}</del> }.into_any()
            }
            _ => ends(text).into_any(),
        }
    };
    view! { <div class="card paper"><div>{changes.iter().map(piece).collect_view()}</div></div> }
        .into_any()
}

fn ends(text: &str) -> String {
    match (text.char_indices().nth(CONTEXT), text.char_indices().nth_back(CONTEXT)) {
        (Some((end, _)), Some((start, _))) if end + CONTEXT < start => {
            format!("{} […] {}", &text[..end], &text[start..])
        }
        _ => text.to_owned(),
    }
}

fn values(changes: &[Change]) -> AnyView {
    let cell = |value: &Option<Json>| {
        let text = value.as_ref().map_or("–".to_owned(), |it| describe::string(it.as_str()));
        view! { <td><code>{text}</code></td> }
    };
    let row = |it: &Change| view! { <tr><th scope="row"><code>{it.path.clone()}</code></th>{cell(&it.before)}{cell(&it.after)}</tr> };
    let rows = changes.iter().map(row).collect_view();
    view! { <Table label="Changes" headings=&["Path", "Now", "After the revert"]>{rows}</Table> }
        .into_any()
}
