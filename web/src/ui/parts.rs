//! Headings, cards, tables and notices.

use annals_model::Timestamp;
use leptos::prelude::*;

use crate::{Href, words};

/// One page of a list.
pub struct Listing<T> {
    pub items: Vec<T>,
    /// The cursor of the following page.
    pub next: Option<String>,
    pub is_first: bool,
}

/// A page's title, with its actions as children.
#[component]
pub fn Header(
    #[prop(into)] title: String,
    #[prop(optional, into)] about: Option<String>,
    /// The list that the page belongs to.
    #[prop(optional)]
    back: Option<(&'static str, Href)>,
    #[prop(optional)] children: Option<Children>,
) -> impl IntoView {
    let is_long = title.chars().count() > 80;
    view! {
        <div class="page-header">
            <div>
                {back.map(|(label, href)| view! { <a class="back" href=href.to_string()>{label}</a> })}
                <h1 class:long=is_long><bdi>{title}</bdi></h1>
                {about.map(|about| view! { <p class="muted">{about}</p> })}
            </div>
            {children.map(|actions| view! { <div class="row">{actions()}</div> })}
        </div>
    }
    .into_any()
}

#[component]
pub fn Card(#[prop(into)] title: String, children: Children) -> impl IntoView {
    view! { <section class="card stack"><h2>{title}</h2>{children()}</section> }.into_any()
}

/// Its children are rows. A heading that starts with `#` is over numbers, in cells of class
/// `number`; one that starts with `_` is only read aloud.
#[component]
pub fn Table(
    label: &'static str,
    headings: &'static [&'static str],
    children: Children,
) -> impl IntoView {
    let heading = |heading: &&'static str| {
        let (is_numeric, is_unseen) = (heading.starts_with('#'), heading.starts_with('_'));
        let text = heading.trim_start_matches(['#', '_']);
        view! { <th scope="col" class:number=is_numeric><span class:unseen=is_unseen>{text}</span></th> }
    };
    view! {
        <div class="table" role="region" aria-label=label tabindex="0">
            <table>
                <thead><tr>{headings.iter().map(heading).collect_view()}</tr></thead>
                <tbody>{children()}</tbody>
            </table>
        </div>
    }
    .into_any()
}

/// In place of a list with nothing in it. Its children say how something would get there.
#[component]
pub fn Empty(#[prop(into)] title: String, children: Children) -> impl IntoView {
    view! { <div class="empty"><strong>{title}</strong><p>{children()}</p></div> }.into_any()
}

/// Links through a list. `base` has the list's filters, and no cursor.
#[component]
pub fn Pager(base: Href, next: Option<String>, is_first: bool) -> impl IntoView {
    let link = |label, href: Href| view! { <a class="button" href=href.to_string()>{label}</a> };
    let pager = (next.is_some() || !is_first).then(|| {
        view! {
            <div class="row end">
                {(!is_first).then(|| link("First page", base.clone()))}
                {next.map(|cursor| link("Next page", base.with("cursor", cursor)))}
            </div>
        }
    });
    pager.into_any()
}

#[derive(Clone, Copy)]
pub enum Tone {
    Success,
    Warning,
    Danger,
}

#[component]
pub fn Notice(tone: Tone, children: Children) -> impl IntoView {
    let (class, role) = match tone {
        Tone::Success => ("notice success", "status"),
        Tone::Warning => ("notice warning", "status"),
        Tone::Danger => ("notice danger", "alert"),
    };
    view! { <div class=class role=role>{children()}</div> }.into_any()
}

impl Tone {
    /// Why a form was refused, if it was.
    pub fn refusal(message: Option<String>) -> AnyView {
        let notice =
            |text: String| view! { <Notice tone=Tone::Danger>{words::sentence(&text)}</Notice> };
        message.map(notice).into_any()
    }
}

/// To the minute, and exact on hover.
#[component]
pub fn Time(at: Timestamp) -> impl IntoView {
    view! { <time datetime=at.to_string() title=at.to_string()>{words::minute(at)}</time> }
        .into_any()
}
