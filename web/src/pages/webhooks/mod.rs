//! Webhooks: listing, creating and deleting them.

pub mod deliveries;

use annals_model::changes::{EventType, Webhook};
use leptos::prelude::*;
use serde::Deserialize;

use crate::{
    Frame, Html,
    islands::copy::Copyable,
    ui::{Card, Confirm, Empty, Field, Header, Notice, PostForm, Section, Table, Time, Tone},
};

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct WebhookForm {
    pub url: String,
    pub event: Vec<EventType>,
}

#[derive(Default)]
pub struct Outcome {
    /// The secret of the webhook that was just made.
    pub issued: Option<String>,
    /// Why the form was refused, and what it held.
    pub refused: Option<(String, WebhookForm)>,
}

pub fn page(frame: &Frame, webhooks: Vec<Webhook>, outcome: Outcome) -> Html {
    frame.page(Section::Webhooks, "Webhooks", || {
        let issued = outcome.issued.map(|text| view! {
            <Notice tone=Tone::Success>
                <p>"Copy the secret now. The receiver checks each delivery’s signature with it, and it is not shown again."</p>
                <Copyable text />
            </Notice>
        });
        let (refusal, typed) = outcome.refused.unzip();
        view! {
            <Header title="Webhooks" about="Annals tells your servers what has changed. A delivery has ids, and never content." />
            {issued}
            {Tone::refusal(refusal)}
            {list(frame, webhooks)}
            {frame.is_admin().then(|| form(frame, typed.unwrap_or_default()))}
        }
        .into_any()
    })
}

/// A URL's path may be all that guards its receiver, so only admins see it.
fn address(frame: &Frame, webhook: &Webhook) -> String {
    let url = &webhook.url;
    let after_scheme = url.find("://").map_or(0, |at| at + 3);
    match url[after_scheme..].find(['/', '?', '#', '\\']).filter(|_| !frame.is_admin()) {
        Some(at) => format!("{}/…", &url[..after_scheme + at]),
        None => url.clone(),
    }
}

fn events(webhook: &Webhook) -> AnyView {
    let badge = |event: &EventType| view! { <span class="badge">{event.to_string()}</span> };
    view! { <div class="row tight">{webhook.events.iter().map(badge).collect_view()}</div> }
        .into_any()
}

fn list(frame: &Frame, webhooks: Vec<Webhook>) -> AnyView {
    if webhooks.is_empty() {
        return view! { <Empty title="No webhooks">"Nothing is sent until an admin adds one."</Empty> }.into_any();
    }
    let row = |webhook: Webhook| {
        let (id, address) = (webhook.webhook_id, address(frame, &webhook));
        let home = frame.at("webhooks").join(id);
        let (action, question) = (home.join("delete"), format!("Delete the webhook to {address}?"));
        let delete = frame.is_admin().then(|| {
            view! {
                <Confirm id=id.to_string() label="Delete" question action danger=true>
                    <p>"Its deliveries go too, also those that are still waiting."</p>
                </Confirm>
            }
        });
        view! {
            <tr>
                <th scope="row"><a href=home.to_string()><bdi>{address}</bdi></a></th>
                <td>{events(&webhook)}</td>
                <td><Time at=webhook.created_at /></td>
                <td class="actions">{delete}</td>
            </tr>
        }
        .into_any()
    };
    let rows = webhooks.into_iter().map(row).collect_view();
    view! { <Table label="Webhooks" headings=&["URL", "Events", "Created", "_Actions"]>{rows}</Table> }.into_any()
}

fn meaning(event: EventType) -> &'static str {
    match event {
        EventType::DocumentCreated => "A document is created or imported",
        EventType::DocumentUpdated => "Typing pauses, and each minute while it goes on",
        EventType::DocumentRestored => "A version is restored",
        EventType::DocumentErased => "A document is erased",
        EventType::VersionNamed => "A version gets a name",
        EventType::CommentSaved => "A thread is created or changed",
        EventType::CommentDeleted => "A thread is deleted",
        EventType::ErasureCompleted => "An erasure has its receipt",
        EventType::AuditRecorded => "The audit log has a new row",
        _ => "",
    }
}

fn form(frame: &Frame, typed: WebhookForm) -> AnyView {
    let choices = EventType::ALL.map(|event| view! {
        <label class="choice">
            <input type="checkbox" name="event" value=event.to_string() checked=typed.event.contains(&event) />
            <span><code>{event.to_string()}</code> " " <span class="muted">{meaning(event)}</span></span>
        </label>
    });
    let action = frame.at("webhooks").to_string();
    view! {
        <Card title="Add a webhook">
            <PostForm action=action class="stack">
                <Field label="URL" hint="It must have a public address. Redirects are not followed.">
                    <input type="url" name="url" value=typed.url required />
                </Field>
                <fieldset><legend>"Events"</legend>{choices}</fieldset>
                <div><button class="button primary">"Add webhook"</button></div>
            </PostForm>
        </Card>
    }
    .into_any()
}
