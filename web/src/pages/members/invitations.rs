//! Inviting someone, as an admin or the operator does, and the invitations that are open.

use annals_model::governance::{Email, INVITATION_DAYS, Invitation, Role};
use leptos::prelude::*;
use serde::Deserialize;

use super::{meaning, role_badge};
use crate::{
    Href,
    islands::copy::Copyable,
    ui::{Card, Confirm, Field, Notice, PostForm, Table, Time, Tone},
};

#[derive(Deserialize)]
#[serde(default)]
pub struct InvitationForm {
    pub email: String,
    pub role: Role,
}

impl Default for InvitationForm {
    fn default() -> Self {
        Self { email: String::new(), role: Role::Auditor }
    }
}

/// An invitation that was just made.
pub struct Issued {
    pub email: Email,
    pub url: String,
}

pub(in crate::pages) fn link(Issued { email, url }: Issued) -> AnyView {
    let advice = format!(". It works once, for {INVITATION_DAYS} days, and cannot be shown again.");
    view! {
        <Notice tone=Tone::Success>
            <p>"Send this link to " <strong><bdi>{email.to_string()}</bdi></strong>{advice}</p>
            <Copyable text=url />
        </Notice>
    }
    .into_any()
}

pub(in crate::pages) fn form(action: &Href, typed: InvitationForm) -> AnyView {
    let roles = Role::ALL.map(|role| {
        view! {
            <label class="option">
                <input type="radio" name="role" value=role.as_str() checked={role == typed.role} />
                <span>{role.label()}<small>{meaning(role)}</small></span>
            </label>
        }
    });
    let action = action.to_string();
    view! {
        <Card title="Invite someone">
            <PostForm action=action class="stack">
                <div class="fields">
                    <Field label="Email" hint="Annals sends no mail. You get a link to pass on.">
                        <input type="email" name="email" value=typed.email autocomplete="off" required />
                    </Field>
                    <fieldset><legend>"Role"</legend>{roles}</fieldset>
                </div>
                <div><button class="button primary">"Create invitation"</button></div>
            </PostForm>
        </Card>
    }
    .into_any()
}

/// Each can be withdrawn under `managed`, by whoever is given that.
pub(in crate::pages) fn list(managed: Option<Href>, pending: Vec<Invitation>) -> AnyView {
    if pending.is_empty() {
        return ().into_any();
    }
    let rows =
        pending.into_iter().map(|invitation| row(managed.as_ref(), invitation)).collect_view();
    view! {
        <h2>"Open invitations"</h2>
        <div class="records">
            <Table label="Open invitations" headings=&["Email", "Role", "Expires", "_Actions"]>{rows}</Table>
        </div>
    }
    .into_any()
}

fn row(managed: Option<&Href>, invitation: Invitation) -> AnyView {
    let id = invitation.invitation_id;
    let whom =
        invitation.email.map_or("Whoever has the link".to_owned(), |email| email.to_string());
    let withdraw = managed.map(|at| at.join(id).join("withdraw")).map(|action| view! {
        <Confirm id=id.to_string() label="Withdraw" question="Withdraw this invitation?" action danger=true>
            <p>"Its link stops working. You can invite the same person again."</p>
        </Confirm>
    });
    let expired =
        invitation.is_expired.then(|| view! { " " <span class="badge danger">"expired"</span> });
    view! {
        <tr>
            <th scope="row"><bdi>{whom}</bdi></th>
            <td>{role_badge(invitation.role)}</td>
            <td><Time at=invitation.expires_at />{expired}</td>
            <td class="actions">{withdraw}</td>
        </tr>
    }
    .into_any()
}
