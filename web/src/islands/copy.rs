//! A value to carry elsewhere, such as a key or a link.

use leptos::prelude::*;

/// Shows `text`, with a button that copies it where the browser allows that.
#[island]
pub fn Copyable(text: String) -> impl IntoView {
    let (can_copy, is_copied) = (RwSignal::new(false), RwSignal::new(false));
    Effect::new(move || can_copy.set(window().is_secure_context()));
    let copied = text.clone();
    let copy = move |_| {
        _ = window().navigator().clipboard().write_text(&copied);
        is_copied.set(true);
    };
    view! {
        <span class="copyable">
            <code>{text}</code>
            <button type="button" class="button small" hidden=move || !can_copy.get() on:click=copy>
                {move || if is_copied.get() { "Copied" } else { "Copy" }}
            </button>
        </span>
    }
}
