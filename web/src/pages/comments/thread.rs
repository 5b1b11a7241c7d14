//! One thread: its messages, and what an admin can do with it.

use annals_model::{DocId, Json, Message, Thread};
use leptos::prelude::*;

use super::{Draft, ReturnTo, Viewpoint};
use crate::{
    Frame, Href,
    ui::{Avatar, Confirm, Field, PostForm, Textarea, Time},
    words,
};

/// In a list, a thread shows this many messages, and this many bytes of each.
const LISTED_MESSAGES: usize = 6;
const LISTED_BYTES: usize = 1200;

pub(super) struct Card<'a> {
    frame: &'a Frame,
    doc: &'a DocId,
    thread: &'a Thread,
    messages: Vec<Message>,
    etag: String,
    is_deleted: bool,
    view: &'a Viewpoint,
    /// Only on the thread's own page, which leaves nothing out.
    draft: Option<&'a Draft>,
    /// It has no page of its own, and cannot be changed here.
    is_in_document: bool,
}

impl<'a> Card<'a> {
    pub fn new(
        frame: &'a Frame,
        doc: &'a DocId,
        thread: &'a Thread,
        view: &'a Viewpoint,
        draft: Option<&'a Draft>,
    ) -> Self {
        let (messages, etag) = (thread.messages(), thread.etag().to_string());
        Self {
            frame,
            doc,
            thread,
            messages,
            etag,
            is_deleted: thread.deleted_at().is_some(),
            view,
            draft,
            is_in_document: false,
        }
    }

    pub fn in_document(self) -> Self {
        Self { is_in_document: true, ..self }
    }

    fn is_whole(&self) -> bool {
        self.draft.is_some() || self.is_in_document
    }

    fn may_edit(&self, message: &Message) -> bool {
        let is_deleted = message.deleted_at.is_some() || self.is_deleted;
        self.frame.is_admin() && !self.is_in_document && message.text.is_some() && !is_deleted
    }

    pub fn has_place_for_draft(&self) -> bool {
        match self.draft.and_then(|draft| draft.message) {
            Some(index) => self.messages.get(index).is_some_and(|it| self.may_edit(it)),
            None => self.thread.takes_replies(),
        }
    }

    fn href(&self) -> Href {
        self.view
            .onto(&self.frame.at("docs").join(self.doc).join("comments").join(self.thread.id()))
    }

    pub fn draw(&self) -> AnyView {
        let shown = if self.is_whole() { usize::MAX } else { LISTED_MESSAGES };
        let messages = self.messages.iter().take(shown).enumerate();
        let messages = messages.map(|(index, message)| self.message(index, message)).collect_view();
        let more = self.messages.len().checked_sub(shown).filter(|more| *more > 0).map(|more| {
            let label = words::count(more as u64, "more message", "more messages");
            view! { <a href=self.href().to_string()>{label}</a> }
        });
        let unknown = self.messages.is_empty().then(|| view! {
            <p class="muted">"Annals finds no messages in this thread, so here it is as the editor stored it."</p>
            {self.json(self.thread.json())}
        });
        let stored = (self.draft.is_some() && unknown.is_none()).then(|| view! {
            <details class="stored"><summary>"As the editor stored it"</summary>{self.json(self.thread.json())}</details>
        });
        view! {
            <article class="card thread">
                {self.heading()} {messages} {more} {unknown} {stored}
                {(self.frame.is_admin() && !self.is_in_document).then(|| self.actions())}
            </article>
        }
        .into_any()
    }

    fn heading(&self) -> AnyView {
        let is_elsewhere = self.draft.is_some() || self.view.from == ReturnTo::Tenant;
        let doc = is_elsewhere.then(|| {
            let href = self.frame.at("docs").join(self.doc).to_string();
            view! { <a class="about" href=href><bdi>{self.doc.to_string()}</bdi></a> }
        });
        let (class, state) = match self.thread.is_resolved() {
            _ if self.is_deleted => ("badge", "Deleted"),
            true => ("badge success", "Resolved"),
            false => ("badge warning", "Open"),
        };
        let begun = self.thread.key().created_at;
        let begun = match self.is_in_document {
            true => (begun.millis() > 0)
                .then(|| view! { <span class="begun">{words::date(begun)}</span> })
                .into_any(),
            false => {
                view! { <a class="begun" href=self.href().to_string()>{words::date(begun)}</a> }
                    .into_any()
            }
        };
        view! {
            <header>
                {doc}
                <span class=class>{state}</span>
                {begun}
            </header>
        }
        .into_any()
    }

    fn message(&self, index: usize, message: &Message) -> AnyView {
        let name = message.author_name.as_deref().filter(|name| !name.trim().is_empty());
        let name = name.unwrap_or(words::author(message.author.as_ref()));
        let name = name[..name.floor_char_boundary(512)].to_owned();
        let avatar = name.clone();
        let author = match &message.author {
            Some(user) => {
                let href = self.frame.at("people").join(user).to_string();
                view! { <a class="author" href=href title=user.to_string()><bdi>{name}</bdi></a> }
                    .into_any()
            }
            None => view! { <bdi class="author muted">{name}</bdi> }.into_any(),
        };
        let changed = message
            .deleted_at
            .map(|at| (at, "deleted"))
            .or(message.edited_at.map(|at| (at, "edited")));
        let edited =
            changed.map(|(at, how)| view! { <small title=words::minute(at)>{how}</small> });
        let may_edit = self.may_edit(message);
        let draft = self.draft.filter(|draft| may_edit && draft.message == Some(index));
        let edit = (may_edit && draft.is_none()).then(|| {
            view! { <a class="edit" href=self.href().with("edit", index).with("key", message.key()).to_string()>"Edit"</a> }
        });
        let body = match (&message.text, draft) {
            _ if message.deleted_at.is_some() => {
                view! { <p class="muted">"This message was deleted."</p> }.into_any()
            }
            (Some(_), Some(Draft { text: None, .. })) => ().into_any(),
            (Some(text), _) => {
                let (text, rest) = self.clip(text);
                view! { <p class="said" dir="auto">{text}</p> {rest} }.into_any()
            }
            (None, _) => self.json(&message.json),
        };
        let form = draft
            .map(|draft| self.edit(index, message, draft.text.clone().or(message.text.clone())));
        view! {
            <div class="message">
                <Avatar name=avatar />
                <div>
                    <div class="byline">
                        {author} {message.created_at.map(|at| view! { <small><Time at /></small> })} {edited} {edit}
                    </div>
                    {body} {form}
                </div>
            </div>
        }
        .into_any()
    }

    /// What is shown of `text`, and a link to the rest if there is any.
    fn clip(&self, text: &str) -> (String, AnyView) {
        if self.is_whole() || text.len() <= LISTED_BYTES {
            return (text.to_owned(), ().into_any());
        }
        let link = view! { <a href=self.href().to_string()>"Read all of it"</a> };
        (format!("{}…", &text[..text.floor_char_boundary(LISTED_BYTES)]), link.into_any())
    }

    fn json(&self, json: &Json) -> AnyView {
        let (text, rest) = self.clip(json.as_str());
        view! { <code class="raw">{text}</code> {rest} }.into_any()
    }

    fn seen(&self) -> AnyView {
        view! { <input type="hidden" name="etag" value=self.etag.clone() /> }.into_any()
    }

    fn edit(&self, index: usize, message: &Message, text: Option<String>) -> AnyView {
        let (action, seen, key) =
            (self.href().join("edit").to_string(), self.seen(), message.key());
        let hint = match message.is_rich() {
            true => {
                "It keeps its author, and is marked as edited. A line that you change loses its formatting and mentions."
            }
            false => "It keeps its author, and is marked as edited.",
        };
        let cancel = self.view.back(self.frame, self.doc, Some(self.thread.id())).to_string();
        view! {
            <PostForm action class="compose">
                {seen}
                <input type="hidden" name="key" value=key />
                <input type="hidden" name="message" value=index />
                <Field label="Edit the message" hint>
                    <Textarea name="text" text=text.unwrap_or_default() autofocus=true />
                </Field>
                <div class="row">
                    <button class="button primary small">"Save"</button>
                    <a class="button small" href=cancel>"Cancel"</a>
                </div>
            </PostForm>
        }
        .into_any()
    }

    fn actions(&self) -> AnyView {
        let draft = self.draft.filter(|draft| draft.message.is_none());
        let text = draft.and_then(|draft| draft.text.clone()).unwrap_or_default();
        let reply = self.thread.takes_replies().then(|| {
            let (action, seen) = (self.href().join("reply").to_string(), self.seen());
            view! {
                <details open=draft.is_some()>
                    <summary class="button small">"Reply"</summary>
                    <PostForm action class="compose">
                        {seen}
                        <Field label="Your reply"><Textarea name="text" text /></Field>
                        <div><button class="button primary small">"Send reply"</button></div>
                    </PostForm>
                </details>
            }
        });
        let resolve = (!self.is_deleted).then(|| {
            let (verb, label) = if self.thread.is_resolved() { ("reopen", "Reopen") } else { ("resolve", "Resolve") };
            let (action, seen) = (self.href().join(verb).to_string(), self.seen());
            view! { <PostForm action>{seen} <button class="button small">{label}</button></PostForm> }
        });
        let (delete, seen) = (self.href().join("delete"), self.seen());
        let id = format!("delete-{delete}");
        view! {
            <footer>
                {reply}
                {resolve}
                <Confirm id label="Delete" question="Delete this thread?" action=delete danger=true>
                    {seen}
                    <p>"All its messages go, in the editor too. Only a legal hold keeps a copy."</p>
                </Confirm>
            </footer>
        }
        .into_any()
    }
}
