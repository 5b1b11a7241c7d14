//! What changed between two versions.

mod changes;
mod properties;

use annals_model::{DocInfo, Seq, Timestamp, VersionInfo, VersionName, content::Content};
use leptos::prelude::*;
use serde::Deserialize;

use super::{Tab, document_view, href};
use crate::{
    Frame, Href, Html,
    reading::{AuthorColours, Colouring, write},
    ui::{Field, Time, Tone},
    words,
};

pub struct Comparison {
    pub doc: DocInfo,
    pub typed: Typed,
    pub named: Vec<VersionInfo>,
    pub colours: AuthorColours,
}

/// Each is a version's number, its name or a date. Either may be empty.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Typed {
    pub from: String,
    pub to: String,
}

/// One of the two versions.
#[derive(Clone)]
pub struct End {
    pub seq: Seq,
    /// When it was made, unless the history that told is gone.
    pub at: Option<Timestamp>,
    pub name: Option<VersionName>,
}

pub enum Difference {
    Replayed(Content),
    /// Without replay: from the last snapshot up to one version, to that of the other.
    OfSnapshots([Seq; 2], Content),
    /// Of two versions between which the log is gone.
    OfContents(Content),
    /// Snapshots that hold no text to compare.
    SideBySide([(Seq, Content); 2]),
}

/// In place of the difference, it may show why there is none.
pub fn page(
    frame: &Frame,
    compared: &Comparison,
    found: Result<([End; 2], Difference), String>,
) -> Html {
    super::page(frame, &compared.doc, Tab::Compare, || {
        let home = href(frame, &compared.doc.id);
        let form = form(&home, compared);
        let ([from, to], difference) = match found {
            Ok(found) => found,
            Err(why) => return (form, Tone::refusal(Some(why))).into_any(),
        };
        let method = method(&difference).map(|method| view! { <p class="muted">{method}</p> });
        let body = match difference {
            Difference::Replayed(content)
            | Difference::OfSnapshots(_, content)
            | Difference::OfContents(content) => changes::show(&content, &compared.colours),
            Difference::SideBySide(both) => side_by_side(both),
        };
        let [from, to] = [from, to].map(|it| end(&home, &compared.doc, it));
        view! {
            {form}
            <dl class="facts"><dt>"From"</dt><dd>{from}</dd><dt>"To"</dt><dd>{to}</dd></dl>
            {method}
            {body}
        }
        .into_any()
    })
}

/// How it was found, unless from the edits themselves.
fn method(difference: &Difference) -> Option<String> {
    Some(match difference {
        Difference::Replayed(_) => return None,
        Difference::OfSnapshots(seqs, _) => {
            let [from, to] = seqs.map(|seq| words::number(seq.get()));
            format!(
                "Annals cannot replay this format, so it compared the saved snapshots from version \
                 {from} to version {to}, word by word. Where several people edited between two \
                 snapshots, it names them all."
            )
        }
        Difference::OfContents(_) => {
            "The history between these versions is no longer kept, so Annals \
             compared their contents word by word. It cannot tell who made each change."
                .into()
        }
        Difference::SideBySide(_) => {
            "Annals cannot replay this format, so it shows the last snapshot up to each version."
                .into()
        }
    })
}

fn form(home: &Href, compared: &Comparison) -> AnyView {
    let field = |label: &'static str, name: &'static str, typed: &str, empty: &'static str| {
        let typed = typed.to_owned();
        view! { <Field label><input name=name value=typed placeholder=empty list="named" aria-describedby="ends" /></Field> }
    };
    let option = |it: &VersionInfo| {
        // A name that reads as a number would be taken for one.
        let is_number = it.name.as_str().chars().all(|it| it.is_ascii_digit() || it == ',');
        let value = if is_number { it.seq.to_string() } else { it.name.to_string() };
        view! { <option value=value>{format!("{}: {}", words::versions(it.seq, it.seq), it.name)}</option> }
    };
    view! {
        <form method="get" action=home.join("compare").to_string() class="filters between">
            {field("From", "from", &compared.typed.from, "Before the last sitting")}
            {field("To", "to", &compared.typed.to, "The latest version")}
            <datalist id="named">{compared.named.iter().map(option).collect_view()}</datalist>
            <button class="button primary">"Compare"</button>
            <small id="ends" class="muted">
                "Give a version’s number, its name, or a date in UTC such as 2024-05-01 or 2024-05-01 14:30."
            </small>
        </form>
    }
    .into_any()
}

fn end(home: &Href, doc: &DocInfo, End { seq, at, name }: End) -> AnyView {
    let target = match &name {
        Some(name) if seq < doc.earliest_seq => home.join("versions").join(name),
        _ => home.with("seq", seq),
    };
    view! {
        <a href=target.to_string()>{words::versions(seq, seq)}</a>
        {name.map(|name| view! { " · “" <bdi>{name.to_string()}</bdi> "”" })}
        {at.map(|at| view! { " · " <Time at /> })}
    }
    .into_any()
}

fn side_by_side(both: [(Seq, Content); 2]) -> AnyView {
    let column = |(seq, content): (Seq, Content)| {
        let title = format!("Snapshot of version {}", words::number(seq.get()));
        let sheet =
            document_view::sheet(&write(&content, &AuthorColours::default(), Colouring::Changes));
        view! { <section class="stack"><h2>{title}</h2>{sheet}</section> }
    };
    view! { <div class="columns">{both.map(column)}</div> }.into_any()
}
