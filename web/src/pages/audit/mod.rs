//! The audit log, told in words.

mod details;
mod filters;
mod rules;
mod verdict;

use annals_model::{
    chain::Hash,
    governance::{Action, Actor, AuditRow, Principal, SubjectHash},
};
use leptos::prelude::*;

pub use self::{filters::Filters, verdict::verdict};
use crate::{
    Frame, Href, Html, Listing,
    ui::{Empty, Header, Pager, Section, Table, Tone, link_to},
    words,
};

/// The names that the log itself does not keep.
pub struct Known {
    /// Also those whom the filter offers.
    pub actors: Vec<Actor>,
    /// Of the retention rules in force, by the hashes that the log has for them.
    pub prefixes: Vec<(Hash, String)>,
}

/// With a refusal there are no rows to show.
pub fn page(
    frame: &Frame,
    filters: Filters,
    known: Known,
    rows: Result<Listing<AuditRow>, String>,
) -> Html {
    frame.page(Section::Audit, "Audit log", || {
        let here = frame.at("audit");
        let (csv, verify) =
            (filters.address(here.join("csv")).to_string(), here.join("verify").to_string());
        let base = filters.address(here.clone());
        let is_filtered = base != here;
        let rows = match rows {
            Err(refusal) => Tone::refusal(Some(refusal)),
            Ok(Listing { items, next, is_first }) => {
                view! { {list(frame, &known, items)}<Pager base next is_first /> }.into_any()
            }
        };
        let about = "Who read the past, changed access or policy, destroyed data, or was refused.";
        view! {
            <Header title="Audit log" about>
                <a class="button" href=csv>"Download as CSV"</a>
                <a class="button primary" href=verify>"Check for tampering"</a>
            </Header>
            {filters.form(&here, &known.actors, is_filtered)}
            {rows}
        }
        .into_any()
    })
}

fn list(frame: &Frame, known: &Known, rows: Vec<AuditRow>) -> AnyView {
    if rows.is_empty() {
        return view! { <Empty title="Nothing matches">"Ids must be whole and exact. Try fewer filters."</Empty> }.into_any();
    }
    let rows = rows.into_iter().map(|it| row(frame, known, it)).collect_view();
    view! { <div class="records"><Table label="Records" headings=&["What", "Who", "Concerning", "When"]>{rows}</Table></div> }
        .into_any()
}

/// What to call an actor, whose name lasts only as long as its key or account.
fn actor_label(actor: Principal, name: Option<&str>) -> String {
    match (actor, name) {
        (Principal::Key(_), Some(name)) => format!("Key “{name}”"),
        (Principal::Member(_), Some(email)) => email.to_owned(),
        (Principal::Key(id), None) => format!("Revoked key {}", words::short(id)),
        (Principal::Member(id), None) => format!("Erased account {}", words::short(id)),
        (Principal::Operator, _) => "The operator".to_owned(),
        (Principal::System, _) => "Annals itself".to_owned(),
    }
}

fn label(action: Action, row: &AuditRow) -> &'static str {
    let details: serde_json::Value = serde_json::from_str(row.details.as_str()).unwrap_or_default();
    match (action, details["change"].as_str()) {
        (Action::CommentReplace, Some("reply")) => "Reply to a comment thread",
        (Action::CommentReplace, Some("edit")) => "Edit a comment",
        (Action::CommentReplace, Some("resolve")) => "Resolve a comment thread",
        (Action::CommentReplace, Some("reopen")) => "Reopen a comment thread",
        _ => action.label(),
    }
}

/// A forged row can have any actor and any action, and is shown as it is.
fn row(frame: &Frame, known: &Known, row: AuditRow) -> AnyView {
    let what =
        row.action.parse().map_or(row.action.clone(), |action| label(action, &row).to_owned());
    let refusal = row.refusal.as_deref().map(|code| {
        let why = match code {
            "legal_hold" => "Refused: under a hold".to_owned(),
            "forbidden" => "Refused: not allowed".to_owned(),
            other => format!("Refused: {}", other.replace('_', " ")),
        };
        view! { " " <span class="badge danger">{why}</span> }
    });
    let who = row
        .actor
        .parse()
        .map_or(row.actor.clone(), |actor| actor_label(actor, row.actor_name.as_deref()));
    let doc = subject(
        "Document",
        frame.at("docs"),
        row.doc_id.as_ref().map(|id| id.as_str()),
        row.doc_hash,
    );
    let user = subject(
        "Person",
        frame.at("people"),
        row.user_id.as_ref().map(|id| id.as_str()),
        row.user_hash,
    );
    let (details, at) = (details::told(frame, known, &row), row.at);
    view! {
        <tr>
            <th scope="row">{what}{refusal}<small>{details}</small></th>
            <td><bdi>{who}</bdi></td>
            <td>{doc}{user}</td>
            <td>
                <time datetime=at.to_string()>{words::second(at)}</time>
                <small>{format!("Record {}", words::number(row.number.unsigned_abs()))}</small>
            </td>
        </tr>
    }
    .into_any()
}

/// Without its id, it is told by the start of the fingerprint that its receipts bear.
fn subject(noun: &'static str, list: Href, id: Option<&str>, hash: Option<SubjectHash>) -> AnyView {
    match (id, hash) {
        (Some(id), _) => view! { <div>{link_to(list, id)}<small>{noun}</small></div> }.into_any(),
        (None, Some(hash)) => {
            let note = format!("{noun}, erased or unknown");
            view! { <div><code>{words::short(hash)}</code><small>{note}</small></div> }.into_any()
        }
        (None, None) => ().into_any(),
    }
}
