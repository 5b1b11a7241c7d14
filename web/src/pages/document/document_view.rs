//! A document's blocks on a page, and its authors' names in their colours.

use annals_model::{UserId, content::Edit};
use leptos::prelude::*;

use crate::{
    reading::{AuthorColours, Block, describe},
    words,
};

/// With fewer blocks, laying them all out takes less than watching which are in sight.
const MANY: usize = 2000;

pub(super) fn class(blocks: &[Block]) -> String {
    format!("card paper{}", if blocks.len() > MANY { " long" } else { "" })
}

/// The children of an element of that class.
pub(super) fn html(blocks: &[Block]) -> String {
    blocks.iter().map(|it| format!(r#"<div data-key="{}">{}</div>"#, it.key, it.html)).collect()
}

/// At its full height.
pub(super) fn sheet(blocks: &[Block]) -> AnyView {
    view! { <div class=class(blocks) inner_html=html(blocks)></div> }.into_any()
}

/// `amount` says what they did.
pub(super) fn author(colours: &AuthorColours, user: Option<&UserId>, amount: String) -> AnyView {
    chip(colours.hue(user), words::author(user).to_owned(), amount)
}

/// As [`author`], for whoever made an edit or may have.
pub(super) fn editor(colours: &AuthorColours, edit: &Edit, amount: String) -> AnyView {
    chip(colours.hue(edit.user_id.as_ref()), describe::author(edit), amount)
}

pub(super) fn chip(hue: String, name: String, amount: String) -> AnyView {
    let (class, title) = (format!("who {hue}"), name.clone());
    view! { <span class=class><span class="dot"></span><bdi title=title>{name}</bdi><small>{amount}</small></span> }
        .into_any()
}
