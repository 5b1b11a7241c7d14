//! One tenant, as its operator manages it.

use annals_model::governance::{Invitation, Role, Tenant, Usage};
use leptos::prelude::*;
use serde::Deserialize;

use super::{QuotaForm, back, href, quota, status};
use crate::{
    Href, Html, Signed,
    islands::copy::Copyable,
    pages::{
        gauge::{Gauge, gauges},
        members::{InvitationForm, Issued, invitations},
    },
    ui::{Card, Confirm, Field, Header, Notice, PostForm, Stat, Tone, facts, select},
    words,
};

#[derive(Deserialize)]
pub struct SuspensionForm {
    pub suspended: bool,
}

/// What the last action gave, or why it was refused and what its form held.
#[derive(Default)]
pub struct Outcome {
    /// The first key of a tenant that was just created.
    pub api_key: Option<String>,
    pub issued: Option<Issued>,
    pub refusal: Option<String>,
    pub name: Option<String>,
    pub quota: Option<QuotaForm>,
    pub invitation: Option<InvitationForm>,
}

pub fn tenant(
    signed: &Signed,
    tenant: Tenant,
    usage: Usage,
    pending: Vec<Invitation>,
    outcome: Outcome,
) -> Html {
    // Whom the operator invites is as a rule the one who will invite the rest.
    let invitation =
        outcome.invitation.unwrap_or(InvitationForm { email: String::new(), role: Role::Admin });
    let (here, name) = (href(tenant.tenant_id), tenant.name.to_string());
    signed.page(&name, || {
        let key = outcome.api_key.map(|text| view! {
            <Notice tone=Tone::Success>
                <p>"The tenant is created. Copy its first key now: it has every scope, and cannot be shown again once you leave this page."</p>
                <Copyable text />
            </Notice>
        });
        let limits = quota::form(here.join("quota"), outcome.quota.unwrap_or_else(|| QuotaForm::of(tenant.quota)));
        let about = particulars(&tenant, &usage, outcome.name.unwrap_or_else(|| name.clone()));
        let cards = (about, limits, content(signed, &tenant), suspension(&tenant));
        view! {
            <Header title=name.clone() back=back() />
            {key}
            {outcome.issued.map(invitations::link)}
            {Tone::refusal(outcome.refusal)}
            {figures(&usage)}
            <div class="halves">{cards}</div>
            {invitations::form(&here.join("invitations"), invitation)}
            {invitations::list(Some(here.join("invitations")), pending)}
        }
        .into_any()
    })
}

fn figures(usage: &Usage) -> AnyView {
    let [documents, stored] = gauges(usage).map(Gauge::figure);
    let figure = |label, number| view! { <Stat label value=words::number(number) /> };
    let recent = figure("Edits in 30 days", usage.days.iter().map(|day| day.entries).sum());
    view! { <dl class="stats">{documents}{stored}{figure("Edits kept", usage.entries)}{recent}</dl> }.into_any()
}

fn particulars(tenant: &Tenant, usage: &Usage, name: String) -> AnyView {
    let facts = facts([
        ("Status", status(tenant, usage)),
        ("Id", view! { <code>{tenant.tenant_id.to_string()}</code> }.into_any()),
        ("Created", words::minute(tenant.created_at).into_any()),
    ]);
    let action = href(tenant.tenant_id).join("name").to_string();
    view! {
        <Card title="Details">
            {facts}
            <PostForm action=action class="filters">
                <Field label="Name"><input name="name" value=name autocomplete="off" required /></Field>
                <button class="button">"Rename"</button>
            </PostForm>
        </Card>
    }
    .into_any()
}

fn content(signed: &Signed, tenant: &Tenant) -> AnyView {
    let (id, here) = (tenant.tenant_id, href(tenant.tenant_id));
    let body = match signed.memberships.iter().find(|it| it.tenant_id == id) {
        Some(joined) => view! {
            <p class="muted">{format!("You have joined as an {}, until you leave or your session ends.", joined.role)}</p>
            <PostForm action=here.join("leave").to_string() class="row">
                <a class="button primary" href=Href::tenant(id).to_string()>"Open the tenant"</a>
                <button class="button">"Leave"</button>
            </PostForm>
        }
        .into_any(),
        None => view! {
            <p class="muted">"You see none of it until you join. Its audit log will show that you did, and what you read."</p>
            <PostForm action=here.join("join").to_string() class="filters">
                <Field label="Join as">{select("role", "auditor", Role::ALL.map(|role| (role, role.label())))}</Field>
                <button class="button">"Join"</button>
            </PostForm>
        }
        .into_any(),
    };
    view! { <Card title="Content">{body}</Card> }.into_any()
}

fn suspension(tenant: &Tenant) -> AnyView {
    let here = href(tenant.tenant_id);
    let (label, effect) = match tenant.suspended {
        true => ("Resume", "Its editors can save again at once."),
        false => ("Suspend", "Its editors can no longer save, from now until you resume it."),
    };
    let question = format!("{label} “{}”?", tenant.name);
    let (action, suspends) = (here.join("suspension"), !tenant.suspended);
    let switch = (!tenant.erasing).then(|| {
        view! {
            <Confirm id="suspension" label question action danger=suspends>
                <input type="hidden" name="suspended" value=suspends.to_string() />
                <p>{effect}</p>
            </Confirm>
        }
    });
    let about = match tenant.erasing {
        true => {
            "Its erasure has begun, and goes on by itself unless a legal hold stops it. The receipt will be here."
        }
        false => {
            "A suspended tenant can read, export and erase, but not write. Only a suspended tenant can be erased."
        }
    };
    let onward = if tenant.erasing { "See how far it has come" } else { "Erase…" };
    let erase = view! { <a class="button" href=here.join("erase").to_string()>{onward}</a> };
    view! {
        <Card title="Suspend or erase"><p class="muted">{about}</p><div class="row">{switch}{erase}</div></Card>
    }
    .into_any()
}
