//! The changes that are not of text: marks, types of blocks, attributes, objects and values.

use annals_model::{content::PropertyChange, value::Value};
use leptos::prelude::*;

use super::document_view;
use crate::{
    reading::{AuthorColours, describe},
    ui::Table,
    words,
};

const MOST_ROWS: usize = 1000;
/// With more rows than this, the table starts closed, so that the text stays in sight.
const MOST_OPEN: usize = 12;
const LONGEST_PASSAGE: usize = 120;

pub(super) fn table(changes: &[PropertyChange], colours: &AuthorColours) -> AnyView {
    if changes.is_empty() {
        return ().into_any();
    }
    let count = words::count(changes.len() as u64, "change", "changes");
    let rows = changes.iter().take(MOST_ROWS).map(|change| row(change, colours)).collect_view();
    let rest = (changes.len() > MOST_ROWS).then(|| {
        let shown = words::number(MOST_ROWS as u64);
        view! { <p class="muted">{format!("These are the first {shown}. Compare closer versions to see the rest.")}</p> }
    });
    let headings = &["Where", "What", "Before", "After", "Who"];
    view! {
        <details class="properties" open={changes.len() <= MOST_OPEN}>
            <summary>{format!("{count} of formatting, objects or values")}</summary>
            <Table label="Changes of formatting, objects and values" headings>{rows}</Table>
            {rest}
        </details>
    }
    .into_any()
}

fn row(change: &PropertyChange, colours: &AuthorColours) -> AnyView {
    let who = match &change.edit {
        Some(edit) => document_view::editor(
            colours,
            edit,
            format!("version {}", words::number(edit.seq.get())),
        ),
        None => absent("Not known"),
    };
    view! {
        <tr>
            <td class="passage"><bdi>{describe::shortened(&change.text, LONGEST_PASSAGE)}</bdi></td>
            <th scope="row"><bdi>{describe::string(&change.name)}</bdi></th>
            <td>{value(&change.before)}</td>
            <td>{value(&change.after)}</td>
            <td>{who}</td>
        </tr>
    }
    .into_any()
}

fn value(value: &Value) -> AnyView {
    match value {
        Value::Null => absent("None"),
        Value::String(text) if text.is_empty() => absent("Empty"),
        Value::Bool(flag) => (if *flag { "Yes" } else { "No" }).into_any(),
        value => view! { <bdi>{describe::value(value)}</bdi> }.into_any(),
    }
}

fn absent(word: &'static str) -> AnyView {
    view! { <i class="muted">{word}</i> }.into_any()
}
