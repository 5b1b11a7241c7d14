//! Whether the audit log is as Annals wrote it.

use annals_model::governance::{AuditFault, AuditVerdict};
use leptos::prelude::*;

use crate::{
    Frame, Html,
    islands::copy::Copyable,
    ui::{Card, Field, Header, Notice, Section, Tone},
    words,
};

/// `earlier` is the seal of an earlier check, as it was typed.
pub fn verdict(frame: &Frame, earlier: String, verdict: Result<AuditVerdict, String>) -> Html {
    frame.page(Section::Audit, "Check for tampering", || {
        let finding = match verdict {
            Ok(verdict) => finding(verdict, !earlier.is_empty()),
            Err(refusal) => Tone::refusal(Some(refusal)),
        };
        let about = "Each record is sealed with all before it, so a change in the database shows here.";
        let (back, action) = (("Audit log", frame.at("audit")), frame.at("audit").join("verify").to_string());
        view! {
            <Header title="Check for tampering" about back />
            <div class="stack sheet">
                {finding}
                <Card title="Compare with an earlier check">
                    <form action=action class="stack">
                        <Field label="The seal that you kept" hint="It shows whether the whole log was swapped for an older copy.">
                            <input name="link" value=earlier required spellcheck="false" autocapitalize="none" />
                        </Field>
                        <div><button class="button">"Check again"</button></div>
                    </form>
                </Card>
            </div>
        }
        .into_any()
    })
}

fn finding(verdict: AuditVerdict, was_compared: bool) -> AnyView {
    let records = words::count(verdict.rows.unsigned_abs(), "record", "records");
    let Some(problem) = verdict.problem else {
        let since =
            if was_compared { " It still has everything that your earlier check saw." } else { "" };
        let text =
            format!(" Annals checked {records}, and none was changed, added or removed.{since}");
        return view! {
            <Notice tone=Tone::Success><strong>"The audit log is intact."</strong>{text}</Notice>
            <Card title="The seal of this check">
                <div>
                    <p class="muted">"Keep it outside Annals, and give it to your next check."</p>
                    <Copyable text=verdict.link.to_string() />
                </div>
            </Card>
        }
        .into_any();
    };
    let headline = match problem.kind {
        AuditFault::RolledBack => "The audit log does not match your seal.",
        _ => "The audit log has been tampered with.",
    };
    let text = format!(
        "{} Intact from the start: {records}. Tell the operator.",
        words::sentence(&problem.detail)
    );
    view! { <Notice tone=Tone::Danger><strong>{headline}</strong>" "{text}</Notice> }.into_any()
}
