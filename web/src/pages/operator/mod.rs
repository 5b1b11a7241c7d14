//! The operator's pages. They show what tenants use, and nothing that they hold.

mod erasure;
mod quota;
mod tenant;

use annals_model::{
    TenantId,
    governance::{Tenant, Usage},
};
use leptos::prelude::*;
use serde::Deserialize;

pub use self::{
    erasure::{ErasureForm, dry_run, erased, partly_erased},
    quota::QuotaForm,
    tenant::{Outcome, SuspensionForm, tenant},
};
use super::gauge::{Gauge, Level, gauges};
use crate::{
    Href, Html, Listing, Signed,
    ui::{Card, Empty, Field, Header, Pager, PostForm, Table, Time, Tone},
    words,
};

/// Names a tenant, or the start of a name to search for.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct NameForm {
    pub name: String,
}

/// The operator's page of one tenant.
pub fn href(tenant: TenantId) -> Href {
    Href::to("operator").join("tenants").join(tenant)
}

fn back() -> (&'static str, Href) {
    ("All tenants", Href::to("operator"))
}

/// `refused` is why a tenant was not created, and the name that was typed.
pub fn tenants(
    signed: &Signed,
    prefix: &str,
    tenants: Listing<(Tenant, Usage)>,
    refused: Option<(String, String)>,
) -> Html {
    signed.page("Tenants", || {
        let (refusal, typed) = refused.unzip();
        let has_any = !(prefix.is_empty() && tenants.items.is_empty());
        let base = Href::to("operator").with_some("name", Some(prefix).filter(|it| !it.is_empty()));
        view! {
            <Header title="Tenants" about="Each is one customer, with its own documents, keys and audit log." />
            {Tone::refusal(refusal)}
            {has_any.then(|| search(prefix.to_owned()))}
            {list(signed, prefix, tenants.items)}
            <Pager base next=tenants.next is_first=tenants.is_first />
            {create(typed.unwrap_or_default())}
        }
        .into_any()
    })
}

fn search(prefix: String) -> AnyView {
    view! {
        <form action="/operator" class="filters" role="search">
            <Field label="Name starts with"><input type="search" name="name" value=prefix autocapitalize="none" /></Field>
            <button class="button">"Search"</button>
        </form>
    }
    .into_any()
}

fn list(signed: &Signed, prefix: &str, tenants: Vec<(Tenant, Usage)>) -> AnyView {
    if tenants.is_empty() {
        let (title, advice) = match prefix {
            "" => ("No tenants", "Create the first one below."),
            _ => ("No name starts that way", "Try fewer letters."),
        };
        return view! { <Empty title>{advice}</Empty> }.into_any();
    }
    let rows = tenants.into_iter().map(|(tenant, usage)| row(signed, tenant, usage)).collect_view();
    let headings = &["Name", "Status", "#Documents", "#Edits", "#Stored", "Created"];
    view! { <Table label="Tenants" headings>{rows}</Table> }.into_any()
}

fn row(signed: &Signed, tenant: Tenant, usage: Usage) -> AnyView {
    let is_joined = signed.memberships.iter().any(|it| it.tenant_id == tenant.tenant_id);
    let joined = is_joined.then(|| view! { <span class="badge">"Joined"</span> });
    let [documents, stored] = gauges(&usage).map(Gauge::brief);
    view! {
        <tr>
            <th scope="row"><a href=href(tenant.tenant_id).to_string()><bdi>{tenant.name.to_string()}</bdi></a></th>
            <td><div class="row tight">{status(&tenant, &usage)}{joined}</div></td>
            <td class="number">{documents}</td>
            <td class="number">{words::number(usage.entries)}</td>
            <td class="number">{stored}</td>
            <td><Time at=tenant.created_at /></td>
        </tr>
    }
    .into_any()
}

fn status(tenant: &Tenant, usage: &Usage) -> AnyView {
    let (class, label) = match tenant {
        Tenant { erasing: true, .. } => ("badge danger", "Being erased"),
        Tenant { suspended: true, .. } => ("badge warning", "Suspended"),
        _ => match gauges(usage).iter().map(Gauge::level).max() {
            Some(Level::Full) => ("badge danger", "At its quota"),
            Some(Level::NearlyFull) => ("badge warning", "Near its quota"),
            _ => ("badge success", "Active"),
        },
    };
    view! { <span class=class>{label}</span> }.into_any()
}

fn create(typed: String) -> AnyView {
    view! {
        <Card title="Create a tenant">
            <PostForm action="/operator/tenants" class="filters">
                <Field label="Name"><input name="name" value=typed autocomplete="off" required /></Field>
                <button class="button primary">"Create tenant"</button>
            </PostForm>
        </Card>
    }
    .into_any()
}
