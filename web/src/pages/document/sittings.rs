//! A document's edits, grouped into sittings.

use annals_model::{
    DocInfo, Seq,
    activity::{Activity, PAUSE, Stretch},
    millis,
};
use leptos::prelude::*;

use super::{Tab, document_view, href};
use crate::{
    Frame, Href, Html,
    reading::AuthorColours,
    ui::{Empty, Pager, Table},
    words,
};

const NAMES: usize = 6;

/// The last sittings of `activity`, newest first. The cursor is the version that a page ends with.
/// `written` has the characters of each, if the format has text.
pub fn page(
    frame: &Frame,
    doc: &DocInfo,
    activity: &Activity,
    written: &[u64],
    colours: &AuthorColours,
) -> Html {
    super::page(frame, doc, Tab::Sittings, || {
        let Some(oldest) = activity.sittings.front() else {
            return view! { <Empty title="No edits">"Sittings appear once someone edits this document."</Empty> }
                .into_any();
        };
        let home = href(frame, &doc.id);
        let next =
            Some(oldest.from).filter(|from| *from > activity.from).as_ref().map(Seq::to_string);
        let rows = activity
            .sittings
            .iter()
            .enumerate()
            .rev()
            .map(|(index, it)| row(&home, it, written.get(index).copied(), colours))
            .collect_view();
        let about = format!(
            "A sitting ends when nobody edits for {} minutes. It wrote the characters that were new at its end.",
            PAUSE / millis::MINUTE
        );
        let headings = &["When", "Who", "#Edits", "#Characters written", "_Actions"];
        view! {
            <p class="muted">{about}</p>
            <Table label="Sittings" headings>{rows}</Table>
            <Pager base=home.join("sittings") next is_first={activity.to == doc.head_seq} />
        }
        .into_any()
    })
}

fn row(home: &Href, sitting: &Stretch, written: Option<u64>, colours: &AuthorColours) -> AnyView {
    let mut shares = Vec::from_iter(&sitting.shares);
    shares.sort_by_key(|(_, entries)| std::cmp::Reverse(*entries));
    let names = shares.iter().take(NAMES).map(|(user, entries)| {
        let share = if shares.len() > 1 { words::number(*entries) } else { String::new() };
        document_view::author(colours, user.as_ref(), share)
    });
    let others = (shares.len() > NAMES).then_some("and others");
    let written = written.map_or("–".to_owned(), words::number);
    let changes =
        home.join("compare").with("from", sitting.from).with("to", sitting.to).to_string();
    let (end, when) =
        (home.with("seq", sitting.to).to_string(), words::span(sitting.first_at, sitting.last_at));
    view! {
        <tr>
            <th scope="row" class="sitting">
                <a href=end>{when}</a>
                <small class="muted">{words::versions(sitting.from.plus(1), sitting.to)}</small>
            </th>
            <td><div class="row tight">{names.collect_view()}{others}</div></td>
            <td class="number">{words::number(sitting.entries())}</td>
            <td class="number">{written}</td>
            <td class="actions"><a class="button" href=changes>"See changes"</a></td>
        </tr>
    }
    .into_any()
}
