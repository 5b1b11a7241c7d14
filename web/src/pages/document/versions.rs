//! A document's named versions.

use annals_model::{DocInfo, Uid, VersionInfo, content::Content};
use leptos::prelude::*;
use serde::Deserialize;

use super::{Tab, document_view, href, restore};
use crate::{
    Frame, Html, Listing,
    reading::{AuthorColours, Colouring, write},
    ui::{Card, Confirm, Empty, Field, Pager, PostForm, Table, Time, Tone},
    words,
};

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct NameForm {
    pub name: String,
    pub seq: String,
    pub uid: Option<Uid>,
}

/// `refused` is why the form was refused, and what it held.
pub fn page(
    frame: &Frame,
    doc: &DocInfo,
    named: Listing<VersionInfo>,
    refused: Option<(String, NameForm)>,
) -> Html {
    super::page(frame, doc, Tab::Versions, || {
        let (refusal, typed) = refused.unzip();
        let typed =
            typed.unwrap_or(NameForm { seq: doc.head_seq.to_string(), ..NameForm::default() });
        view! {
            {Tone::refusal(refusal)}
            {list(frame, doc, named.items)}
            <Pager base=href(frame, &doc.id).join("versions") next=named.next is_first=named.is_first />
            {frame.is_admin().then(|| form(frame, doc, typed))}
        }
        .into_any()
    })
}

fn list(frame: &Frame, doc: &DocInfo, named: Vec<VersionInfo>) -> AnyView {
    if named.is_empty() {
        return view! {
            <Empty title="No named versions">
                "An admin can name any version. It then stays readable, even when old history is dropped."
            </Empty>
        }
        .into_any();
    }
    let rows =
        named.into_iter().enumerate().map(|(index, it)| row(frame, doc, index, it)).collect_view();
    let headings = &["Name", "#Version", "Named on", "_Actions"];
    view! { <Table label="Named versions" headings>{rows}</Table> }.into_any()
}

fn row(frame: &Frame, doc: &DocInfo, index: usize, version: VersionInfo) -> AnyView {
    let own = href(frame, &doc.id).join("versions").join(&version.name);
    let (id, question) = (format!("delete-{index}"), format!("Delete “{}”?", version.name));
    let loss = match version.seq < doc.earliest_seq {
        true => "The history around it is gone, so its content is lost for good.",
        false => "Only the name goes. The version stays for as long as its history is kept.",
    };
    let delete = frame.is_admin().then(|| view! {
        <Confirm id label="Delete" question action=own.join("delete") danger=true><p>{loss}</p></Confirm>
    });
    view! {
        <tr>
            <th scope="row"><a href=own.to_string()><bdi>{version.name.to_string()}</bdi></a></th>
            <td class="number">{words::number(version.seq.get())}</td>
            <td><Time at=version.created_at /></td>
            <td class="actions">{links(frame, doc, &version)} " " {restoring(frame, doc, index, &version)} " " {delete}</td>
        </tr>
    }
    .into_any()
}

fn links(frame: &Frame, doc: &DocInfo, version: &VersionInfo) -> AnyView {
    if version.seq < doc.earliest_seq {
        return view! { <span class="badge">"Its history is not kept"</span> }.into_any();
    }
    let home = href(frame, &doc.id);
    let (open, since) =
        (home.with("seq", version.seq), home.join("compare").with("from", version.seq));
    view! {
        <a class="button" href=open.to_string()>"On the timeline"</a> " "
        <a class="button" href=since.to_string()>"Changes since"</a>
    }
    .into_any()
}

fn restoring(frame: &Frame, doc: &DocInfo, index: usize, version: &VersionInfo) -> Option<AnyView> {
    frame.is_admin().then(|| {
        let action = href(frame, &doc.id).join("versions").join(&version.name).join("restore");
        let what = view! { "“" <bdi>{version.name.to_string()}</bdi> "”" }.into_any();
        restore::button(format!("restore-{index}"), action, doc, what)
    })?
}

fn form(frame: &Frame, doc: &DocInfo, typed: NameForm) -> AnyView {
    let (action, uid) = (href(frame, &doc.id).join("versions").to_string(), doc.uid.to_string());
    view! {
        <Card title="Name a version">
            <PostForm action=action class="filters">
                <input type="hidden" name="uid" value=uid />
                <Field label="Name"><input name="name" value=typed.name required /></Field>
                <Field label="Version"><input type="number" name="seq" min="0" value=typed.seq required /></Field>
                <button class="button primary">"Name it"</button>
            </PostForm>
        </Card>
    }
    .into_any()
}

/// From the state that the version keeps, so its history need not be there.
pub fn one(frame: &Frame, doc: &DocInfo, version: &VersionInfo, content: &Content) -> Html {
    super::page(frame, doc, Tab::Versions, || {
        let number = words::versions(version.seq, version.seq);
        let about = format!("{number}, named on {}", words::date(version.created_at));
        view! {
            <div class="page-header">
                <div><h2><bdi>{version.name.to_string()}</bdi></h2><p class="muted">{about}</p></div>
                <div class="row">{links(frame, doc, version)}{restoring(frame, doc, 0, version)}</div>
            </div>
            {document_view::sheet(&write(content, &AuthorColours::default(), Colouring::Blame(None)))}
        }
        .into_any()
    })
}
