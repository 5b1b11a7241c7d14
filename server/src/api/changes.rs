//! A tenant's feed of changes, and the webhooks that follow it.

use std::sync::Arc;

use annals_model::{
    DeliveryId, Page, Timestamp, WebhookId,
    changes::{Delivery, DocChange, IssuedWebhook, NewWebhook, Webhook},
};
use annals_store::postgres::feed::{
    self,
    deliveries::{self, DeliveryOrder},
    webhooks,
};
use axum::{Json, extract::State, http::StatusCode};
use utoipa_axum::routes;

use super::{
    Routes,
    extract::{Access, Admin, Body, List, Paging, PagingQuery, Path, Read},
    problem::ApiResult,
};
use crate::app::App;

pub fn routes() -> Routes {
    Routes::default()
        .routes(routes!(changes))
        .routes(routes!(create, list))
        .routes(routes!(delete))
        .routes(routes!(list_deliveries))
        .routes(routes!(repeat))
}

/// List changes to documents, oldest first
///
/// `next` is never null: keep it, and ask again later. A document's `document.updated` stands once,
/// with its latest head.
#[utoipa::path(
    get, path = "/v1/changes", operation_id = "listChanges", tag = "changes",
    security(("key" = ["read"])), params(PagingQuery),
    responses((status = 200, description = "A page of the feed.", body = List<DocChange>)),
)]
async fn changes(
    access: Access<Read>,
    Paging(page): Paging<i64>,
) -> ApiResult<Json<List<DocChange>>> {
    Ok(List::reply(feed::changes(access.db()?, page).await?))
}

/// Create a webhook
#[utoipa::path(
    post, path = "/v1/webhooks", operation_id = "createWebhook", tag = "changes",
    security(("key" = ["admin"])), request_body = NewWebhook,
    responses((status = 201, description = "The webhook, and its secret this once.", body = IssuedWebhook)),
)]
async fn create(
    access: Access<Admin>,
    State(app): State<Arc<App>>,
    Body(new): Body<NewWebhook>,
) -> ApiResult<(StatusCode, Json<IssuedWebhook>)> {
    let db = access.db()?;
    app.destinations.check(&new.url).await?;
    let issued = webhooks::create(db, new).await?;
    Ok((StatusCode::CREATED, Json(issued)))
}

/// List webhooks, oldest first
#[utoipa::path(
    get, path = "/v1/webhooks", operation_id = "listWebhooks", tag = "changes",
    security(("key" = ["admin"])), params(PagingQuery),
    responses((status = 200, description = "A page, without secrets.", body = List<Webhook>)),
)]
async fn list(
    access: Access<Admin>,
    Paging(page): Paging<(Timestamp, WebhookId)>,
) -> ApiResult<Json<List<Webhook>>> {
    let order = |webhook: &Webhook| (webhook.created_at, webhook.webhook_id);
    let all = webhooks::list(access.db()?).await?;
    let rest = all.into_iter().filter(|webhook| Some(order(webhook)) > page.after);
    Ok(List::reply(Page::cut(rest, page.limit, order)))
}

/// Delete a webhook and its deliveries
#[utoipa::path(
    delete, path = "/v1/webhooks/{webhookId}", operation_id = "deleteWebhook", tag = "changes",
    security(("key" = ["admin"])),
    responses(
        (status = 204, description = "No further attempt starts."),
        (status = 404, description = "`not_found`"),
    ),
)]
async fn delete(access: Access<Admin>, Path(webhook): Path<WebhookId>) -> ApiResult<StatusCode> {
    webhooks::delete(access.db()?, webhook).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// List a webhook's deliveries, newest first
#[utoipa::path(
    get, path = "/v1/webhooks/{webhookId}/deliveries", operation_id = "listDeliveries",
    tag = "changes", security(("key" = ["admin"])), params(PagingQuery),
    responses(
        (status = 200, description = "A page of the last seven days.", body = List<Delivery>),
        (status = 404, description = "`not_found`"),
    ),
)]
async fn list_deliveries(
    access: Access<Admin>,
    Path(webhook): Path<WebhookId>,
    Paging(page): Paging<DeliveryOrder>,
) -> ApiResult<Json<List<Delivery>>> {
    Ok(List::reply(deliveries::list(access.db()?, webhook, page).await?))
}

/// Send a delivery again
#[utoipa::path(
    post, path = "/v1/webhooks/{webhookId}/deliveries/{deliveryId}/repeat",
    operation_id = "repeatDelivery", tag = "changes", security(("key" = ["admin"])),
    responses(
        (status = 204, description = "It is due now, with all its attempts anew."),
        (status = 404, description = "`not_found`"),
    ),
)]
async fn repeat(
    access: Access<Admin>,
    Path(webhook): Path<WebhookId>,
    Path(delivery): Path<DeliveryId>,
) -> ApiResult<StatusCode> {
    deliveries::repeat(access.db()?, webhook, delivery).await?;
    Ok(StatusCode::NO_CONTENT)
}
