//! The pages of webhooks and their deliveries.

use std::sync::Arc;

use annals_model::{DeliveryId, WebhookId, changes::NewWebhook};
use annals_store::{
    Error,
    postgres::feed::{
        deliveries::{self, DeliveryOrder},
        webhooks,
    },
};
use annals_web::pages::webhooks::{self as pages, Outcome, WebhookForm};
use axum::extract::State;

use super::{
    Routes,
    extract::{Admin, Form, Member, Paging, Path, Reader},
    repeats::Once,
    reply::{PageResult, page, refused},
};
use crate::app::App;

pub fn routes() -> Routes {
    Routes::default()
        .get("/t/{tenantId}/webhooks", list)
        .post("/t/{tenantId}/webhooks", create)
        .get("/t/{tenantId}/webhooks/{webhookId}", show)
        .post("/t/{tenantId}/webhooks/{webhookId}/delete", delete)
        .post("/t/{tenantId}/webhooks/{webhookId}/deliveries/{deliveryId}/repeat", repeat)
}

async fn list(member: Member<Reader>) -> PageResult {
    page(pages::page(member.frame(), webhooks::list(member.db()).await?, Outcome::default()))
}

/// Answers with the page itself: a redirect would have to store the secret.
async fn create(
    member: Member<Admin>,
    State(app): State<Arc<App>>,
    once: Once,
    Form(typed): Form<WebhookForm>,
) -> PageResult {
    let (db, frame) = (member.db(), member.frame());
    let create = async {
        let new = NewWebhook { url: typed.url.trim().to_owned(), events: typed.event.clone() };
        if new.events.is_empty() {
            return Err(Error::invalid("tick at least one event"));
        }
        app.destinations.check(&new.url).await?;
        Ok(webhooks::create(db, new).await?.webhook.webhook_id)
    };
    match once.run(create).await {
        Ok(id) => {
            let issued = Some(webhooks::issued(db, id).await?.secret);
            page(pages::page(frame, webhooks::list(db).await?, Outcome { issued, refused: None }))
        }
        Err(error) => {
            let all = webhooks::list(db).await?;
            refused(error, |why| {
                pages::page(frame, all, Outcome { issued: None, refused: Some((why, typed)) })
            })
        }
    }
}

async fn show(
    member: Member<Reader>,
    Path(id): Path<WebhookId>,
    paging: Paging<DeliveryOrder>,
) -> PageResult {
    let webhook = webhooks::issued(member.db(), id).await?.webhook;
    let deliveries = deliveries::list(member.db(), id, paging.request()).await?;
    page(pages::deliveries::page(member.frame(), &webhook, paging.listing(deliveries, |it| it)))
}

async fn delete(member: Member<Admin>, Path(id): Path<WebhookId>) -> PageResult {
    webhooks::delete(member.db(), id).await?;
    member.done("The webhook is deleted.", &member.frame().at("webhooks")).await
}

async fn repeat(
    member: Member<Admin>,
    Path(webhook): Path<WebhookId>,
    Path(delivery): Path<DeliveryId>,
) -> PageResult {
    deliveries::repeat(member.db(), webhook, delivery).await?;
    member
        .done("The delivery is being sent again.", &member.frame().at("webhooks").join(webhook))
        .await
}
