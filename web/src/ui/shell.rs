//! The HTML document around every page.

use leptos::{
    config::LeptosOptions,
    nonce::{provide_nonce, use_nonce},
    prelude::*,
};

use super::Icon;
use crate::assets;

/// A whole page.
pub struct Html {
    pub text: String,
    /// The content security policy that it must be sent with.
    pub policy: String,
}

/// Every page loads the wasm, so that it is cached before the page that needs it.
pub(super) fn document(title: &str, body: impl FnOnce() -> AnyView) -> Html {
    Owner::new_root(None).with(|| {
        provide_nonce();
        let nonce = use_nonce().expect("a nonce was just provided");
        let options = LeptosOptions::builder().output_name("islands").site_pkg_dir(assets::folder()).build();
        let page = view! {
            <!DOCTYPE html>
            <html lang="en">
                <head>
                    <meta charset="utf-8" />
                    <meta name="viewport" content="width=device-width, initial-scale=1" />
                    <title>{format!("{title} · Annals")}</title>
                    <link rel="icon" href=assets::path("icon.svg") />
                    <link rel="stylesheet" href=assets::path("style.css") />
                    {assets::HAS_ISLANDS.then(|| view! { <HydrationScripts options islands=true /> })}
                </head>
                <body>{body()}</body>
            </html>
        };
        let policy = format!(
            "default-src 'none'; script-src 'nonce-{nonce}' 'strict-dynamic' 'wasm-unsafe-eval'; \
             style-src 'self'; img-src 'self'; connect-src 'self'; form-action 'self'; \
             base-uri 'none'; frame-ancestors 'none'"
        );
        Html { text: page.to_html(), policy }
    })
}

/// A page outside any tenant, with one card in the middle.
pub fn lobby(title: &str, body: impl FnOnce() -> AnyView) -> Html {
    document(title, || {
        view! {
            <main class="lobby">
                <a class="brand" href="/">{Icon::Annals.draw()}"Annals"</a>
                <div class="card stack">
                    <h1>{title.to_owned()}</h1>
                    {body()}
                </div>
            </main>
        }
        .into_any()
    })
}
