//! The dashboard of Annals.
//!
//! A page is a function from data to HTML. It reaches no storage, so it can show only what the
//! server has read for the signed-in member. Every page works by links and forms; islands add what
//! needs the browser.
//!
//! This crate is internal to Annals. All of it may change in any release.

#![recursion_limit = "256"]

#[cfg(feature = "ssr")]
pub mod assets;
mod href;
mod islands;
#[cfg(feature = "ssr")]
pub mod pages;
pub mod reading;
#[cfg(feature = "ssr")]
mod ui;
pub mod words;

pub use href::Href;
#[cfg(feature = "ssr")]
pub use ui::{Flash, Frame, Html, Listing, Signed};

/// Called by the script that loads the wasm, before it wakes each island.
#[cfg(feature = "hydrate")]
#[wasm_bindgen::prelude::wasm_bindgen]
pub fn hydrate() {
    leptos::mount::hydrate_islands();
}
