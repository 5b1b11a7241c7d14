//! Labelled values, and ids whose every character matters.

use leptos::prelude::*;

use crate::{Href, words};

/// A row of large numbers.
pub fn figures(figures: impl IntoIterator<Item = (&'static str, u64)>) -> AnyView {
    let figure =
        |(label, number)| view! { <div><dt>{label}</dt><dd>{words::number(number)}</dd></div> };
    view! { <dl class="stats">{figures.into_iter().map(figure).collect_view()}</dl> }.into_any()
}

pub fn facts(facts: impl IntoIterator<Item = (&'static str, AnyView)>) -> AnyView {
    let fact = |(label, value)| view! { <dt>{label}</dt><dd>{value}</dd> };
    view! { <dl class="facts">{facts.into_iter().map(fact).collect_view()}</dl> }.into_any()
}

/// An id or a prefix, set off so that a space at its end shows.
pub fn exact(id: &str) -> AnyView {
    view! { <bdi class="exact">{id.to_owned()}</bdi> }.into_any()
}

/// A link to what has the id `id` in the list at `list`.
pub fn link_to(list: Href, id: &str) -> AnyView {
    view! { <a href=list.join(id).to_string()><bdi>{id.to_owned()}</bdi></a> }.into_any()
}
