//! What changed between two versions.

use annals_model::{
    DocInfo, Seq, UserId, VersionInfo,
    outline::{Origin, Outline},
};
use leptos::prelude::*;

use super::{Tab, href, paper};
use crate::{
    Frame, Html,
    reading::{Block, Cast, Ink, write},
    ui::{Field, Tone},
    words,
};

/// The unchanged blocks that stay open on each side of a change.
const CONTEXT: usize = 2;

pub struct Comparison {
    pub doc: DocInfo,
    pub from: Seq,
    pub to: Seq,
    pub named: Vec<VersionInfo>,
    pub cast: Cast,
}

pub enum Difference {
    Tracked(Outline),
    /// Without replay: the snapshot that stands in for each version.
    Snapshots([(Seq, Outline); 2]),
}

/// In place of the difference, it may show why there is none.
pub fn page(frame: &Frame, compared: &Comparison, found: Result<Difference, String>) -> Html {
    super::page(frame, &compared.doc, Tab::Compare, || {
        let body = match found {
            Ok(Difference::Tracked(outline)) => tracked(&outline, &compared.cast),
            Ok(Difference::Snapshots(both)) => side_by_side(both),
            Err(why) => Tone::refusal(Some(why)),
        };
        (form(frame, compared), body).into_any()
    })
}

fn form(frame: &Frame, compared: &Comparison) -> AnyView {
    let home = href(frame, &compared.doc.id);
    let field = |label: &'static str, name: &'static str, seq: Seq| {
        view! { <Field label><input type="number" name=name value=seq.get() min="0" list="named" required /></Field> }
    };
    let open = |seq: Seq| {
        let label = format!("Open version {}", words::number(seq.get()));
        view! { <a class="button" href=home.with("seq", seq).to_string()>{label}</a> }
    };
    let option =
        |it: &VersionInfo| view! { <option value=it.seq.get()>{it.name.to_string()}</option> };
    view! {
        <form method="get" action=home.join("compare").to_string() class="filters between">
            {field("From version", "from", compared.from)}
            {field("To version", "to", compared.to)}
            <datalist id="named">{compared.named.iter().map(option).collect_view()}</datalist>
            <button class="button primary">"Compare"</button>
            <div class="row">{open(compared.from)}{open(compared.to)}</div>
        </form>
    }
    .into_any()
}

fn tracked(outline: &Outline, cast: &Cast) -> AnyView {
    let amounts = amounts(outline);
    let unchanged =
        amounts.is_empty().then(|| view! { <p class="muted">"No text was added or removed."</p> });
    let author = |(user, [added, removed]): (Option<&UserId>, [u64; 2])| {
        let added = words::count(added, "character", "characters");
        paper::author(cast, user, format!("added {added}, removed {}", words::number(removed)))
    };
    let blocks = write(outline, cast, Ink::Changes);
    view! {
        <div class="row">{unchanged}{amounts.into_iter().map(author).collect_view()}</div>
        <div class=paper::class(&blocks) inner_html=folded(&blocks)></div>
    }
    .into_any()
}

/// The characters that each author added, and removed.
fn amounts(outline: &Outline) -> Vec<(Option<&UserId>, [u64; 2])> {
    let mut amounts = std::collections::BTreeMap::<_, [u64; 2]>::new();
    for (text, origin) in outline.pieces() {
        if let Origin::Inserted(edit) | Origin::Deleted(edit) = origin {
            let side = usize::from(matches!(origin, Origin::Deleted(_)));
            amounts.entry(edit.user_id.as_ref()).or_default()[side] += text.chars().count() as u64;
        }
    }
    amounts.into_iter().take(Cast::MOST).collect()
}

/// With each long run of unchanged blocks behind a summary.
fn folded(blocks: &[Block]) -> String {
    let fold = |run: &[Block]| {
        if run[0].latest.is_some() || run.len() <= 3 * CONTEXT {
            return paper::html(run);
        }
        let (before, rest) = run.split_at(CONTEXT);
        let (hidden, after) = rest.split_at(rest.len() - CONTEXT);
        let count = words::number(hidden.len() as u64);
        let [before, hidden, after] = [before, hidden, after].map(paper::html);
        format!(
            "{before}<details><summary>{count} unchanged lines</summary>{hidden}</details>{after}"
        )
    };
    blocks.chunk_by(|a, b| a.latest.is_some() == b.latest.is_some()).map(fold).collect()
}

fn side_by_side(both: [(Seq, Outline); 2]) -> AnyView {
    let column = |(seq, outline): (Seq, Outline)| {
        let title = format!("Snapshot of version {}", words::number(seq.get()));
        let sheet = paper::sheet(&write(&outline, &Cast::default(), Ink::Changes));
        view! { <section class="stack"><h2>{title}</h2>{sheet}</section> }
    };
    view! {
        <p class="muted">"Annals cannot replay this format, so it shows the last snapshot up to each version."</p>
        <div class="columns">{both.map(column)}</div>
    }
    .into_any()
}
