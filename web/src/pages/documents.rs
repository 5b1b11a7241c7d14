//! The list of documents.

use annals_model::{FormatName, governance::DocSummary};
use leptos::prelude::*;
use serde::Deserialize;

use crate::{
    Frame, Href, Html, Listing,
    ui::{Empty, Header, Pager, Search, Section, Switch, Table, Time},
    words,
};

#[derive(Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Sort {
    #[default]
    Recent,
    Id,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Wanted {
    pub prefix: String,
    pub sort: Sort,
}

pub fn page(frame: &Frame, wanted: Wanted, docs: Listing<DocSummary>) -> Html {
    let Wanted { prefix, sort } = wanted;
    let href = |sort| -> Href {
        let list = frame.at("docs").with_some("prefix", Some(&prefix).filter(|it| !it.is_empty()));
        list.with_some("sort", (sort == Sort::Id).then_some("id"))
    };
    frame.page(Section::Documents, "Documents", || {
        let choices = [(Sort::Recent, "Last edited"), (Sort::Id, "By id")];
        let choices = choices.map(|(choice, label)| (label.to_owned(), href(choice), choice == sort));
        let kept = (sort == Sort::Id).then(|| view! { <input type="hidden" name="sort" value="id" /> });
        let list = match (docs.items.is_empty(), prefix.is_empty()) {
            (true, true) => none_yet(frame),
            (true, false) => view! {
                <Empty title="No document’s id starts with that">"Try fewer letters."</Empty>
            }
            .into_any(),
            (false, _) => table(frame, &docs.items),
        };
        view! {
            <Header title="Documents" about="Open one to see any version of it, and who wrote what." />
            <div class="row spread">
                <Search label="The start of an id" prefix=prefix.clone()>{kept}</Search>
                <Switch label="Order" choices=choices.into() />
            </div>
            {list}
            <Pager base=href(sort) next=docs.next is_first=docs.is_first />
        }
        .into_any()
    })
}

pub(super) fn none_yet(frame: &Frame) -> AnyView {
    let keys = frame.at("keys").to_string();
    view! {
        <Empty title="No documents yet">
            "They appear as soon as a sync server sends them with " <a href=keys>"a key"</a>
            ". To bring in a history that you have, run " <code>"annals import FILE"</code> "."
        </Empty>
    }
    .into_any()
}

/// What people would call a format.
pub(super) fn kind(format: &FormatName) -> AnyView {
    let other = if *format == FormatName::OPAQUE { "Snapshots" } else { format.as_str() };
    let label = format.capabilities().map_or(other, |it| it.label);
    view! { <span class="badge" title=format!("The format {format}")>{label.to_owned()}</span> }
        .into_any()
}

fn table(frame: &Frame, docs: &[DocSummary]) -> AnyView {
    let row = |DocSummary { doc, stored_bytes, open_threads }: &DocSummary| {
        let (href, at) = (frame.at("docs").join(&doc.id), doc.updated_at);
        let threads = (*open_threads > 0).then(|| view! {
            <a href=href.join("comments").to_string()>{format!("{} open", words::counted(*open_threads))}</a>
        });
        view! {
            <tr>
                <th scope="row"><a href=href.to_string()><bdi>{doc.id.to_string()}</bdi></a></th>
                <td><Time at /></td>
                <td>{kind(&doc.format)}</td>
                <td class="number">{words::number(doc.head_seq.get())}</td>
                <td class="number">{threads}</td>
                <td class="number">{words::bytes(*stored_bytes)}</td>
            </tr>
        }
        .into_any()
    };
    let rows = docs.iter().map(row).collect_view();
    let headings = &["Document", "Last edited", "Kind", "#Edits", "#Comments", "#Stored"];
    view! { <Table label="Documents" headings>{rows}</Table> }.into_any()
}
