//! Who wrote in the tenant, and what one of them did.

use annals_model::{
    UserId,
    governance::{Contribution, Contributor, Hold, Person},
};
use leptos::prelude::*;

use super::{documents::kind, holds};
use crate::{
    Frame, Html, Listing,
    ui::{Avatar, Card, Empty, Header, Pager, Search, Section, Stat, Table, Time},
    words,
};

pub fn list(frame: &Frame, prefix: &str, people: Listing<Contributor>) -> Html {
    let row = |Contributor { user_id, documents }: &Contributor| {
        let (href, name) = (frame.at("people").join(user_id).to_string(), user_id.to_string());
        view! {
            <tr>
                <th scope="row"><a class="person" href=href><Avatar name /><bdi>{user_id.to_string()}</bdi></a></th>
                <td class="number">{words::number(*documents)}</td>
            </tr>
        }
        .into_any()
    };
    frame.page(Section::People, "People", || {
        let rows = people.items.iter().map(row).collect_view();
        let list = match (rows.is_empty(), prefix.is_empty()) {
            (true, true) => view! {
                <Empty title="Nobody has written yet">
                    "People appear here once they edit or comment. Anonymous and erased authors do not."
                </Empty>
            }
            .into_any(),
            (true, false) => view! {
                <Empty title="Nobody’s id starts with that">
                    "Someone who was erased is no longer listed."
                </Empty>
            }
            .into_any(),
            (false, _) => view! { <Table label="People" headings=&["Person", "#Documents"]>{rows}</Table> }.into_any(),
        };
        let base = frame.at("people").with_some("prefix", Some(prefix).filter(|it| !it.is_empty()));
        view! {
            <Header title="People" about="Everyone who edited or commented, by the id that their editor gave them." />
            <Search label="The start of an id" prefix=prefix.to_owned() />
            {list}
            <Pager base next=people.next is_first=people.is_first />
        }
        .into_any()
    })
}

pub fn one(frame: &Frame, person: &Person, holds: Vec<Hold>, docs: Listing<Contribution>) -> Html {
    let Person { user_id: user, counts, first_at, last_at } = person;
    frame.page(Section::People, user.as_str(), || {
        let about = match first_at.zip(*last_at) {
            Some((first, last)) => {
                format!("First edit on {}, last on {}.", words::date(first), words::date(last))
            }
            None => "Took part in comments, and made no edit that is still kept.".to_owned(),
        };
        let threads = frame.at("comments").with("show", "all").with("person", user).to_string();
        let rows = docs.items.iter().map(|doc| part(frame, user, doc)).collect_view();
        let headings = &["Document", "Kind", "First edit", "Last edit", "#Edits", "#Messages"];
        view! {
            <Header title=user.to_string() about back=("People", frame.at("people"))>
                <a class="button" href=threads>"Their comments"</a>
            </Header>
            {holds::notice(frame, "This person is under a legal hold, and cannot be erased.", holds)}
            <dl class="stats">
                <Stat label="Documents" value=words::number(counts.documents) />
                <Stat label="Edits" value=words::number(counts.entries) />
                <Stat label="Messages" value=words::number(counts.messages) />
            </dl>
            <Table label="Their documents" headings>{rows}</Table>
            <Pager base=frame.at("people").join(user) next=docs.next is_first=docs.is_first />
            {requests(frame, user)}
        }
        .into_any()
    })
}

fn part(frame: &Frame, user: &UserId, doc: &Contribution) -> AnyView {
    let page = frame.at("docs").join(&doc.id);
    let href = match doc.entries {
        0 => page.join("comments").with("show", "all"),
        _ => page.with("author", user),
    };
    view! {
        <tr>
            <th scope="row"><a href=href.to_string()><bdi>{doc.id.to_string()}</bdi></a></th>
            <td>{kind(&doc.format)}</td>
            <td>{doc.first_at.map(|at| view! { <Time at /> })}</td>
            <td>{doc.last_at.map(|at| view! { <Time at /> })}</td>
            <td class="number">{words::number(doc.entries)}</td>
            <td class="number">{words::number(doc.messages)}</td>
        </tr>
    }
    .into_any()
}

/// What the person, or a court, may ask for.
fn requests(frame: &Frame, user: &UserId) -> AnyView {
    let export = frame.at("people").join(user).join("export");
    let (page, json) = (export.to_string(), export.with("format", "json").to_string());
    let [hold, erase] = [frame.at("holds"), frame.at("erasures").join("new")]
        .map(|href| href.with("kind", "user").with("id", user).to_string());
    let govern = frame.is_admin().then(|| view! {
        <Card title="Hold or erase">
            <p class="muted">
                "A hold keeps every document that they took part in. Erasing removes their name and leaves the text; "
                "you see what it would do before anything happens."
            </p>
            <div class="row">
                <a class="button" href=hold>"Place a hold"</a>
                <a class="button" href=erase>"Erase this person"</a>
            </div>
        </Card>
    });
    view! {
        <div class="columns level">
            <Card title="Export their data">
                <p class="muted">
                    "Everything that they wrote, in one file. The page is to hand to them, and JSON is for programs. "
                    "The audit log records each export."
                </p>
                <div class="row">
                    <a class="button" href=page>"Download as a page"</a>
                    <a class="button" href=json>"Download as JSON"</a>
                </div>
            </Card>
            {govern}
        </div>
    }
    .into_any()
}
