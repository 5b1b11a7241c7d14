//! Keeps the page's address and its forms at the version that is shown.

use std::time::Duration;

use annals_model::Seq;
use leptos::{
    prelude::*,
    wasm_bindgen::{JsCast, JsValue, closure::Closure},
};

use super::{Controls, Setup, document_view::each};
use crate::words;

/// Browsers limit how often a page may change its address.
const REST: Duration = Duration::from_millis(350);

pub(super) fn keep(setup: Setup, controls: Controls) {
    Effect::new(move || name_in_forms(controls.position.read().seq));
    let pinned = Memo::new(move |_| {
        let seq = controls.position.read().seq;
        let is_stuck = controls.has_failed.get() && seq != controls.head.get();
        (is_stuck || !controls.is_following.get()).then_some(seq)
    });
    // The first run leaves the address as the reader wrote it.
    Effect::new(move |before: Option<Option<TimeoutHandle>>| {
        let seq = pinned.get();
        each(".legend [name=seq]", |it| {
            _ = it.toggle_attribute_with_force("disabled", seq.is_none())
        });
        if let Some(timer) = before? {
            timer.clear();
        }
        let address = setup.at(seq).to_string();
        let replace = move || {
            let history = window().history();
            _ = history
                .and_then(|it| it.replace_state_with_url(&JsValue::NULL, "", Some(&address)));
        };
        set_timeout_with_handle(replace, REST).ok()
    });
    // A dialog acts on the version that it was opened on.
    let hold = Closure::<dyn Fn()>::new(move || controls.hold()).into_js_value();
    each(":is(dialog, [popover]):has([data-version])", |dialog| {
        _ = dialog.add_event_listener_with_callback("beforetoggle", hold.unchecked_ref());
    });
}

fn name_in_forms(seq: Seq) {
    each("input[data-version]", |input| _ = input.set_attribute("value", &seq.to_string()));
    each("span[data-version]", |span| span.set_text_content(Some(&words::number(seq.get()))));
}
