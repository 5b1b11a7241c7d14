//! Whether a document was changed outside Annals.

use annals_model::{
    DocId, DocInfo,
    governance::{Checked, Comparison, Finding, FindingKind, Verification},
};
use leptos::prelude::*;

use super::{Tab, href};
use crate::{
    Frame, Html,
    ui::{Card, Confirm, Field, Notice, PostForm, Textarea, Tone},
    words,
};

/// In place of the outcome, it may show why the `checkpoint` that was pasted cannot be read, or
/// why a rebuild was refused. `doc` is `None` where the damage is in that.
pub fn page(
    frame: &Frame,
    (id, doc): (&DocId, Option<&DocInfo>),
    checkpoint: String,
    outcome: Result<Verification, String>,
) -> Html {
    super::page_of(frame, id, doc, Some(Tab::Verify), || {
        let outcome = match outcome {
            Ok(Verification { problem: Some(finding), .. }) => {
                let remedy =
                    doc.filter(|doc| can_rebuild(doc, &finding)).map(|doc| rebuild(frame, doc));
                view! { {fault(finding)} {remedy} }.into_any()
            }
            Ok(Verification { checked, .. }) => checked.map(sound).into_any(),
            Err(why) => Tone::refusal(Some(why)),
        };
        let home = href(frame, id);
        let (action, download) =
            (home.join("verify").to_string(), home.join("checkpoint").to_string());
        view! {
            {outcome}
            <Card title="Check against a checkpoint">
                <p class="muted">
                    "A database that was put back to an earlier day would still pass. Only a checkpoint shows "
                    "that: download this small signed file, keep it outside Annals, and paste it here later."
                </p>
                <PostForm action=action class="stack">
                    <Field label="An earlier checkpoint">
                        <Textarea name="checkpoint" text=checkpoint />
                    </Field>
                    <div class="row">
                        <button class="button primary">"Verify against it"</button>
                        <a class="button" href=download>"Download a checkpoint"</a>
                    </div>
                </PostForm>
            </Card>
        }
        .into_any()
    })
}

fn sound(checked: Checked) -> AnyView {
    let counted = format!(
        "Annals has just checked {}, {} and {}. None of them was changed outside it.",
        words::count(checked.entries, "edit", "edits"),
        words::count(checked.snapshots, "snapshot", "snapshots"),
        words::count(checked.versions, "named version", "named versions"),
    );
    let compared = checked.checkpoint.map(|comparison| match comparison {
        Comparison::Matches => (Tone::Success, "It continues the history that the checkpoint saw."),
        Comparison::Redacted => (
            Tone::Warning,
            "A passage has been redacted since the checkpoint, so the two cannot be compared. Its receipt is under Erasures. Delete the checkpoint, and take a new one.",
        ),
        Comparison::Pruned => (
            Tone::Warning,
            "The checkpoint is older than the history that is kept, so it shows nothing. Use a later one.",
        ),
    });
    view! {
        <Notice tone=Tone::Success><h2>"This history is intact"</h2><p>{counted}</p></Notice>
        {compared.map(|(tone, text)| view! { <Notice tone>{text}</Notice> })}
    }
    .into_any()
}

fn can_rebuild(doc: &DocInfo, finding: &Finding) -> bool {
    matches!(finding.kind, FindingKind::SnapshotChanged | FindingKind::VersionChanged)
        && matches!(doc.format.replayer(), Ok(Some(_)))
}

fn rebuild(frame: &Frame, doc: &DocInfo) -> AnyView {
    let action = href(frame, &doc.id).join("rebuild");
    let button = match frame.is_admin() {
        true => view! {
            <Confirm id="rebuild" label="Rebuild" question="Rebuild from the edits?" action danger=true>
                <p>"Wrong snapshots and named versions are replaced, and the audit log records each. Export the document first if you need them as evidence."</p>
            </Confirm>
        }
        .into_any(),
        false => view! { <p>"An admin can do that here."</p> }.into_any(),
    };
    view! {
        <Card title="Rebuild from the edits">
            <p class="muted">
                "The edits themselves are intact, so Annals can work out again what each version said."
            </p>
            <div class="row">{button}</div>
        </Card>
    }
    .into_any()
}

fn fault(finding: Finding) -> AnyView {
    let seqs =
        finding.first_seq.zip(finding.last_seq).map(|(first, last)| words::versions(first, last));
    let place = seqs.or(finding.version.map(|name| format!("The version named “{name}”")));
    view! {
        <Notice tone=Tone::Danger>
            <h2>"This history does not verify"</h2>
            <p>{words::sentence(&finding.detail)}</p>
            {place.map(|place| view! { <p>"Where: " {place}</p> })}
        </Notice>
    }
    .into_any()
}
