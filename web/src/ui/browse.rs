//! Parts of the pages on which people look for something.

use leptos::prelude::*;

use crate::Href;

/// Links to views of one list. A choice is its label, its address, and whether it is this view.
#[component]
pub fn Switch(label: &'static str, choices: Vec<(String, Href, bool)>) -> impl IntoView {
    let link = |(label, href, is_current): (String, Href, bool)| {
        view! { <a href=href.to_string() aria-current=is_current.then_some("true")>{label}</a> }
    };
    view! { <nav class="switch" aria-label=label>{choices.into_iter().map(link).collect_view()}</nav> }
        .into_any()
}

/// Asks the same page for the ids that start with `prefix`. Its children are hidden fields.
#[component]
pub fn Search(
    label: &'static str,
    prefix: String,
    #[prop(optional)] children: Option<Children>,
) -> impl IntoView {
    view! {
        <form method="get" role="search" class="search">
            <input type="search" name="prefix" value=prefix aria-label=label placeholder=label spellcheck="false"
                autocapitalize="none" />
            {children.map(|fields| fields())}
            <button class="button">"Search"</button>
        </form>
    }
    .into_any()
}

/// The first letter of a name that stands beside it.
#[component]
pub fn Avatar(name: String) -> impl IntoView {
    let letter = name.chars().find(|c| c.is_alphanumeric()).unwrap_or('?');
    view! { <span class="avatar" aria-hidden="true">{letter.to_uppercase().to_string()}</span> }
        .into_any()
}

/// One figure in a `dl` of the class `stats`.
#[component]
pub fn Stat(
    label: &'static str,
    value: String,
    #[prop(optional_no_strip)] note: Option<String>,
) -> impl IntoView {
    view! {
        <div class="card">
            <dt>{label}</dt>
            <dd>{value}</dd>
            {note.map(|note| view! { <dd class="note">{note}</dd> })}
        </div>
    }
    .into_any()
}
