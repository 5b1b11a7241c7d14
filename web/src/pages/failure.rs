//! What is shown in place of a page that cannot be.

use leptos::prelude::*;

use crate::{Html, ui::lobby, words};

pub fn page(title: &str, detail: &str) -> Html {
    lobby(title, || {
        view! {
            <p role="alert">{words::sentence(detail)}</p>
            <a class="button" href="/">"Go to the dashboard"</a>
        }
        .into_any()
    })
}
