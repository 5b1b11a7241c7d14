//! The button that restores a version.

use annals_model::DocInfo;
use leptos::prelude::*;

use crate::{
    Href,
    ui::{Confirm, Field},
};

/// `what` names the version, and may hold a field. `None` where the format cannot be restored.
pub(super) fn button(id: String, action: Href, doc: &DocInfo, what: AnyView) -> Option<AnyView> {
    doc.format.replayer().ok()??;
    let (uid, head) = (doc.uid.to_string(), doc.head_seq.get());
    let button = view! {
        <Confirm id label="Restore" question="Restore this version?" action>
            <p>"One new edit brings back the content of " {what} ". No history is lost."</p>
            <input type="hidden" name="uid" value=uid />
            <input type="hidden" name="ifHead" value=head />
            <Field label="Record it under this user" hint="Optional. The audit log names you either way.">
                <input name="user" />
            </Field>
        </Confirm>
    };
    Some(button.into_any())
}
