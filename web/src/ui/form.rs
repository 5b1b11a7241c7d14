//! Parts of forms. They work without scripts.

use leptos::prelude::*;

use crate::Href;

/// A label around one control.
#[component]
pub fn Field(
    #[prop(into)] label: String,
    #[prop(optional, into)] hint: Option<String>,
    children: Children,
) -> impl IntoView {
    view! {
        <label class="field">
            <span>{label}</span>
            {children()}
            {hint.map(|hint| view! { <small>{hint}</small> })}
        </label>
    }
    .into_any()
}

/// Use this for every `<textarea>`: Leptos does not escape the children of that element.
#[component]
pub fn Textarea(
    name: &'static str,
    text: String,
    #[prop(optional)] autofocus: bool,
) -> impl IntoView {
    let escaped = html_escape::encode_text(&text).into_owned();
    view! { <textarea name=name rows="4" dir="auto" required autofocus=autofocus inner_html=escaped></textarea> }
        .into_any()
}

/// A button that asks before it posts to `action`. Its children say what will happen, and may
/// hold fields.
#[component]
pub fn Confirm(
    /// Unique on the page.
    #[prop(into)]
    id: String,
    label: &'static str,
    #[prop(into)] question: String,
    action: Href,
    /// It destroys something, or cuts someone off.
    #[prop(optional)]
    danger: bool,
    children: Children,
) -> impl IntoView {
    let (class, name) = (if danger { "button danger" } else { "button primary" }, question.clone());
    let [opens, closes] = [id.clone(), id.clone()];
    view! {
        <button type="button" class="button" popovertarget=opens>{label}</button>
        <div id=id popover="auto" class="card dialog" role="dialog" aria-label=name>
            <form method="post" action=action.to_string() class="stack">
                <h2>{question}</h2>
                {children()}
                <div class="row end">
                    <button type="button" class="button" popovertarget=closes popovertargetaction="hide">"Cancel"</button>
                    <button class=class>{label}</button>
                </div>
            </form>
        </div>
    }
    .into_any()
}
