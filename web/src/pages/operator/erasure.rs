//! Erasing a tenant: the dry run with its typed confirmation, and the receipt.

use annals_model::governance::{ErasureCounts, Receipt, Tenant};
use leptos::prelude::*;
use serde::Deserialize;

use super::{back, href};
use crate::{
    Html, Signed,
    ui::{Card, Field, Header, Notice, PostForm, Tone, exact, facts, figures},
    words,
};

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct ErasureForm {
    /// The tenant's name, typed again.
    pub confirm: String,
}

fn totals(counts: ErasureCounts) -> AnyView {
    figures([
        ("Documents", counts.documents),
        ("Edits", counts.entries),
        ("Named versions", counts.versions),
        ("Comment threads", counts.comments),
    ])
}

/// `counts` is `None` where a legal hold keeps the tenant.
pub fn dry_run(
    signed: &Signed,
    tenant: &Tenant,
    counts: Option<ErasureCounts>,
    refused: Option<(String, ErasureForm)>,
) -> Html {
    signed.page("Erase a tenant", || {
        let (refusal, typed) = refused.unzip();
        let obstacle = |text: &'static str| view! { <Notice tone=Tone::Warning>{text}</Notice> }.into_any();
        let last_step = match (&counts, tenant.suspended) {
            (None, _) => obstacle("A legal hold keeps this tenant from being erased. Its admins can release it."),
            (_, false) => obstacle("Suspend the tenant first, and give its people time to export what they want to keep."),
            _ => confirmation(tenant, typed.unwrap_or_default().confirm),
        };
        let (name, totals) = (exact(tenant.name.as_str()), counts.map(totals));
        let back = ("The tenant", href(tenant.tenant_id));
        view! {
            <Header title="Erase a tenant" about="This is a dry run. Nothing has been erased yet." back />
            {Tone::refusal(refusal)}
            <div class="stack sheet">
                <Card title="What would go">
                    <p>{name}</p>
                    {totals}
                    <p>
                        "Its keys, settings, audit log and earlier receipts go too, as do the accounts that belong "
                        "to no other tenant. One signed receipt stays."
                    </p>
                </Card>
                {last_step}
            </div>
        }
        .into_any()
    })
}

/// In place of the dry run, once the erasure has begun.
pub fn partly_erased(
    signed: &Signed,
    tenant: &Tenant,
    erased: ErasureCounts,
    is_held: bool,
) -> Html {
    signed.page("Erasure under way", || {
        let state = match is_held {
            true => "A legal hold has stopped the erasure partway. What is left stays until its admins release the hold, and then goes by itself.",
            false => "The erasure has begun, and goes on by itself. The receipt will be on the tenant's page.",
        };
        let (name, back) = (exact(tenant.name.as_str()), ("The tenant", href(tenant.tenant_id)));
        view! {
            <Header title="Erasure under way" about="What has been erased cannot be brought back." back />
            <div class="stack sheet">
                <Notice tone=Tone::Warning>{state}</Notice>
                <Card title="Erased so far"><p>{name}</p>{totals(erased)}</Card>
            </div>
        }
        .into_any()
    })
}

fn confirmation(tenant: &Tenant, typed: String) -> AnyView {
    let here = href(tenant.tenant_id);
    view! {
        <PostForm action=here.join("erase").to_string() class="card grave stack">
            <h2>"This cannot be undone"</h2>
            <Field label="Type the tenant's name to confirm">
                <input name="confirm" value=typed required autocomplete="off" spellcheck="false" autocapitalize="none" />
            </Field>
            <div class="row">
                <button class="button danger">"Erase the tenant for good"</button>
                <a class="button" href=here.to_string()>"Cancel"</a>
            </div>
        </PostForm>
    }
    .into_any()
}

/// What the tenant's page shows from then on.
pub fn erased(signed: &Signed, receipt: Receipt) -> Html {
    signed.page("An erased tenant", || {
        let code = |text: String| view! { <code>{text}</code> }.into_any();
        let facts = facts([
            ("When", words::second(receipt.erased_at).into_any()),
            ("Tenant", code(receipt.tenant_id.to_string())),
            ("Reference", code(receipt.receipt_id.to_string())),
        ]);
        let download = href(receipt.tenant_id).join("receipt").to_string();
        let about = "Only this receipt is left. No list has it, so download it or keep this page's address.";
        view! {
            <Header title="An erased tenant" about back=back()>
                <a class="button primary" href=download>"Download the receipt"</a>
            </Header>
            <Card title="What was erased">{totals(receipt.counts)}{facts}</Card>
        }
        .into_any()
    })
}
