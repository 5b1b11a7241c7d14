//! Comment threads: beside their document, across the tenant, and one by itself.

mod thread;

use annals_model::{CommentId, DocId, DocInfo, Thread, UserId, governance::DocThread};
use leptos::prelude::*;
use serde::Deserialize;

use self::thread::Card as ThreadCard;
use super::document::{self, Tab};
use crate::{
    Frame, Href, Html, Listing,
    ui::{Card, Empty, Field, Header, Pager, Section, Switch, Textarea, Tone},
};

#[derive(Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Show {
    #[default]
    Open,
    Resolved,
    All,
}

impl Show {
    pub fn resolved(self) -> Option<bool> {
        (self != Self::All).then_some(self == Self::Resolved)
    }

    fn name(self) -> &'static str {
        match self {
            Self::Open => "open",
            Self::Resolved => "resolved",
            Self::All => "all",
        }
    }
}

/// The pages that show threads.
#[derive(Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ReturnTo {
    Tenant,
    /// The document's tab of comments.
    Tab,
    /// Beside the document's text.
    Beside,
    #[default]
    Alone,
}

/// Which threads someone is looking at. A thread's forms carry it, so that they lead back there.
#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct Viewpoint {
    pub from: ReturnTo,
    pub show: Show,
    pub person: Option<UserId>,
    pub cursor: Option<String>,
}

impl Viewpoint {
    fn filters(&self, href: &Href) -> Href {
        let show = (self.show != Show::Open).then_some(self.show.name());
        href.with_some("show", show).with_some("person", self.person.as_ref())
    }

    fn onto(&self, href: &Href) -> Href {
        let from = match self.from {
            ReturnTo::Tenant => "tenant",
            ReturnTo::Tab => "tab",
            ReturnTo::Beside => "beside",
            ReturnTo::Alone => return href.clone(),
        };
        self.filters(&href.with("from", from)).with_some("cursor", self.cursor.as_ref())
    }

    /// Where to go after changing a thread of `doc`. `thread` is `None` once it is deleted.
    pub fn back(&self, frame: &Frame, doc: &DocId, thread: Option<&CommentId>) -> Href {
        let page = frame.at("docs").join(doc);
        let list = match (self.from, thread) {
            (ReturnTo::Beside, _) => return page,
            (ReturnTo::Alone, Some(id)) => return page.join("comments").join(id),
            (ReturnTo::Alone | ReturnTo::Tab, _) => page.join("comments"),
            (ReturnTo::Tenant, _) => frame.at("comments"),
        };
        self.filters(&list).with_some("cursor", self.cursor.as_ref())
    }
}

/// What each of a thread's forms posts.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct ThreadForm {
    pub etag: String,
    pub text: String,
    /// Which message to edit.
    pub message: Option<usize>,
    /// What finds that message again if the thread has changed.
    pub key: Option<String>,
}

/// The form that is open on a thread's own page.
#[derive(Default)]
pub struct Draft {
    /// The message that is being edited, or `None` for a reply.
    pub message: Option<usize>,
    /// What was typed before a refusal.
    pub text: Option<String>,
    pub refusal: Option<String>,
}

/// Every thread of the tenant, or those of one person.
pub fn page(frame: &Frame, view: &Viewpoint, found: Listing<DocThread>) -> Html {
    frame.page(Section::Comments, "Comments", || {
        let person = view.person.as_ref().map(|user| {
            let (theirs, everyone) = (frame.at("people").join(user), frame.at("comments"));
            view! {
                <p>
                    "Only threads with " <a href=theirs.to_string()><bdi>{user.to_string()}</bdi></a> ". "
                    <a href=everyone.to_string()>"Show everyone’s"</a>
                </p>
            }
        });
        view! {
            <Header title="Comments" about="The threads of every document, newest first." />
            {person}
            {list(frame, frame.at("comments"), view, found, None)}
        }
        .into_any()
    })
}

/// A document's tab.
pub fn of_document(
    frame: &Frame,
    doc: &DocInfo,
    view: &Viewpoint,
    found: Listing<DocThread>,
    embedded: Vec<Thread>,
) -> Html {
    let base = document::href(frame, &doc.id).join("comments");
    document::page(frame, doc, Tab::Comments, || {
        let embedded =
            in_document(frame, &doc.id, view, embedded, usize::MAX).filter(|_| found.is_first);
        list(frame, base, view, found, embedded)
    })
}

/// The newest of the threads that the editor keeps in the document, if `view` shows any.
fn in_document(
    frame: &Frame,
    doc: &DocId,
    view: &Viewpoint,
    mut threads: Vec<Thread>,
    most: usize,
) -> Option<AnyView> {
    threads.retain(|thread| {
        view.show.resolved().is_none_or(|resolved| thread.is_closed() == resolved)
    });
    let card = |thread| ThreadCard::new(frame, doc, thread, view, None).in_document().draw();
    let cards = Vec::from_iter(threads.iter().rev().take(most).map(card));
    let about = "The editor keeps these threads inside the document, so only it can change them.";
    (!cards.is_empty()).then(|| view! { <p class="muted">{about}</p> {cards} }.into_any())
}

/// The first of a document's open threads, for a column beside its text.
pub fn threads(
    frame: &Frame,
    doc: &DocId,
    open: Listing<DocThread>,
    embedded: Vec<Thread>,
) -> AnyView {
    let view = Viewpoint { from: ReturnTo::Beside, ..Viewpoint::default() };
    let embedded = in_document(frame, doc, &view, embedded, 20);
    let tab = frame.at("docs").join(doc).join("comments");
    let (label, href) = match open.next {
        Some(cursor) => ("More open comments", tab.with("cursor", cursor)),
        None => ("All comments", tab.with("show", "all")),
    };
    view! {
        <section class="threads beside" aria-label="Open comments">
            <div class="row spread"><h2>"Open comments"</h2><a href=href.to_string()>{label}</a></div>
            {(open.items.is_empty() && embedded.is_none()).then(|| view! { <p class="muted">"Nothing is open."</p> })}
            {cards(frame, &view, &open.items)}
            {embedded}
        </section>
    }
    .into_any()
}

/// One thread with all its messages. It is `None` if it was deleted while a form was open.
pub fn alone(
    frame: &Frame,
    doc: &DocId,
    thread: Option<&Thread>,
    view: &Viewpoint,
    draft: Draft,
) -> Html {
    frame.page(Section::Comments, "A comment thread", || {
        let card = thread.map(|thread| ThreadCard::new(frame, doc, thread, view, Some(&draft)));
        let is_shown = card.as_ref().is_some_and(ThreadCard::has_place_for_draft);
        let stray = draft.text.clone().filter(|_| !is_shown).map(|text| {
            view! {
                <Card title="What you wrote">
                    <Field label="It was not saved. Copy it if you still need it.">
                        <Textarea name="text" text />
                    </Field>
                </Card>
            }
        });
        view! {
            <Header title="A comment thread" back=("Comments", view.back(frame, doc, None)) />
            {Tone::refusal(draft.refusal.clone())}
            <div class="threads">{card.as_ref().map(ThreadCard::draw)}{stray}</div>
        }
        .into_any()
    })
}

fn cards(frame: &Frame, view: &Viewpoint, threads: &[DocThread]) -> Vec<AnyView> {
    let card = |it: &DocThread| ThreadCard::new(frame, &it.doc, &it.thread, view, None).draw();
    threads.iter().map(card).collect()
}

fn list(
    frame: &Frame,
    base: Href,
    view: &Viewpoint,
    found: Listing<DocThread>,
    embedded: Option<AnyView>,
) -> AnyView {
    let choices = [(Show::Open, "Open"), (Show::Resolved, "Resolved"), (Show::All, "All")];
    let choices = choices.map(|(show, label)| {
        (label.to_owned(), Viewpoint { show, ..view.clone() }.filters(&base), show == view.show)
    });
    let empty = (found.items.is_empty() && embedded.is_none()).then(|| {
        let title = match view.show {
            Show::Open => "No open comments",
            Show::Resolved => "No resolved comments",
            Show::All => "No comments",
        };
        view! { <Empty title>"Threads appear here when people comment in their editor."</Empty> }
    });
    view! {
        <div class="threads">
            <Switch label="Which threads" choices=choices.into() />
            {empty}
            {cards(frame, view, &found.items)}
            {embedded}
            <Pager base=view.filters(&base) next=found.next is_first=found.is_first />
        </div>
    }
    .into_any()
}
