//! A choice from a list.

use leptos::prelude::*;

/// `options` are values with their labels.
pub fn select<V: ToString, L: ToString>(
    name: &'static str,
    chosen: &str,
    options: impl IntoIterator<Item = (V, L)>,
) -> AnyView {
    let option = |(value, label): (V, L)| {
        let value = value.to_string();
        let is_chosen = value == chosen;
        view! { <option value=value selected=is_chosen>{label.to_string()}</option> }
    };
    view! { <select name=name>{options.into_iter().map(option).collect_view()}</select> }.into_any()
}
