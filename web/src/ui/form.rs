//! Parts of forms. They work without scripts.

use leptos::{nonce::Nonce, prelude::*};

use crate::{Frame, Href};

/// Use this for every form that changes something. By its nonce, the server has it act only once.
#[component]
pub fn PostForm(
    /// The page's own address, if left out.
    #[prop(optional, into)]
    action: Option<String>,
    #[prop(optional)] class: &'static str,
    children: Children,
) -> impl IntoView {
    view! {
        <form method="post" action=action class=class>
            <input type="hidden" name="nonce" value=Nonce::new().to_string() />
            {children()}
        </form>
    }
    .into_any()
}

/// Says which tenant a confirmation is about, on a tenant's page.
pub fn tenant_named() -> AnyView {
    let name = use_context::<Frame>().map(|frame| frame.here.name.to_string());
    name.map(
        |name| view! { <p class="muted">"In the tenant " <strong><bdi>{name}</bdi></strong></p> },
    )
    .into_any()
}

/// A button, and the modal dialog that it opens. A browser that does not know `command` yet shows
/// the dialog as a popover.
#[component]
pub fn Dialog(
    /// Unique on the page.
    #[prop(into)]
    id: String,
    label: &'static str,
    #[prop(into)] title: String,
    children: Children,
) -> impl IntoView {
    view! {
        {dialog_button(&id, "show-modal", "show", label)}
        <dialog id=id popover="auto" class="card dialog" aria-label=title>{children()}</dialog>
    }
    .into_any()
}

/// It closes the [`Dialog`] with this id.
pub fn close_button(id: &str) -> AnyView {
    dialog_button(id, "close", "hide", "Cancel")
}

fn dialog_button(
    id: &str,
    command: &'static str,
    popover: &'static str,
    label: &'static str,
) -> AnyView {
    (view! { <button type="button" class="button" popovertarget=id.to_owned() popovertargetaction=popover>{label}</button> })
        .attr("commandfor", id.to_owned())
        .attr("command", command)
        .into_any()
}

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
    let (class, title) =
        (if danger { "button danger" } else { "button primary" }, question.clone());
    let cancel = close_button(&id);
    view! {
        <Dialog id label title>
            <PostForm action=action.to_string() class="stack">
                <div><h2>{question}</h2>{tenant_named()}</div>
                {children()}
                <div class="row end">{cancel}<button class=class>{label}</button></div>
            </PostForm>
        </Dialog>
    }
    .into_any()
}
