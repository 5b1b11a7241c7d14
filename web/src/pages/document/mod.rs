//! One document: a heading and tabs, and the page under each.

pub mod agents;
mod chart;
pub mod compare;
mod document_view;
pub mod history;
mod restore;
pub mod revert;
pub mod sittings;
pub mod verify;
pub mod versions;

use annals_model::{DocId, DocInfo};
use leptos::prelude::*;

use crate::{
    Frame, Href, Html,
    ui::{Header, Notice, Section, Tone},
    words,
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Tab {
    History,
    Compare,
    Sittings,
    Versions,
    Revert,
    Comments,
    Verify,
}

const TABS: [(Tab, &str, Option<&str>); 7] = [
    (Tab::History, "History", None),
    (Tab::Compare, "Compare", Some("compare")),
    (Tab::Sittings, "Sittings", Some("sittings")),
    (Tab::Versions, "Versions", Some("versions")),
    (Tab::Revert, "Revert", Some("revert")),
    (Tab::Comments, "Comments", Some("comments")),
    (Tab::Verify, "Verify", Some("verify")),
];

/// The document's history, which its other pages lie under.
pub fn href(frame: &Frame, id: &DocId) -> Href {
    frame.at("docs").join(id)
}

/// A whole page: the document's heading and tabs, then `body`.
pub(crate) fn page(frame: &Frame, doc: &DocInfo, tab: Tab, body: impl FnOnce() -> AnyView) -> Html {
    page_of(frame, &doc.id, Some(doc), Some(tab), body)
}

/// `doc` is `None` where it cannot be read.
fn page_of(
    frame: &Frame,
    id: &DocId,
    doc: Option<&DocInfo>,
    tab: Option<Tab>,
    body: impl FnOnce() -> AnyView,
) -> Html {
    frame
        .page(Section::Documents, id.as_str(), || (heading(frame, id, doc, tab), body()).into_any())
}

/// In place of a page that found damage in what is stored.
pub fn damaged(frame: &Frame, id: &DocId) -> Html {
    let verify = href(frame, id).join("verify").to_string();
    page_of(frame, id, None, None, || {
        view! {
            <Notice tone=Tone::Danger>
                <h2>"This document is damaged"</h2>
                <p>"Some of what is stored for it cannot be read. Verify finds where the damage is, and whether Annals can rebuild it from the edits. Tell the operator, who may have a backup."</p>
                <p><a class="button primary" href=verify>"Verify this document"</a></p>
            </Notice>
        }
        .into_any()
    })
}

fn heading(frame: &Frame, id: &DocId, doc: Option<&DocInfo>, current: Option<Tab>) -> AnyView {
    let home = href(frame, id);
    let tabs = TABS.map(|(tab, label, segment)| {
        let href = segment.map_or(home.clone(), |segment| home.join(segment)).to_string();
        view! { <a href=href aria-current=(Some(tab) == current).then_some("page")>{label}</a> }
    });
    let about_it = |page: Href| page.with("kind", "document").with("id", id).to_string();
    let governing = frame.is_admin().then(|| {
        let (hold, erase) = (about_it(frame.at("holds")), about_it(frame.at("erasures").join("new")));
        view! { <a class="button" href=hold>"Place a hold"</a> <a class="button" href=erase>"Erase…"</a> }
    });
    let (title, export) = (id.to_string(), home.join("export").to_string());
    let audit = frame.at("audit").with("doc", id).to_string();
    let back = ("Documents", frame.at("docs"));
    let about = doc.map_or(String::new(), |doc| {
        format!("Created {} · {} format", words::date(doc.created_at), doc.format)
    });
    view! {
        <Header title about back>
            <a class="button" href=audit>"Audit trail"</a>
            <a class="button" href=export>"Export"</a>
            {governing}
        </Header>
        <nav class="tabs" aria-label="This document">{tabs}</nav>
    }
    .into_any()
}
