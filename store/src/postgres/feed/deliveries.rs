//! The deliveries of a webhook: queued, claimed by a node, and tried again with growing waits.

use std::time::Duration;

use annals_model::{
    DeliveryId, DocId, Json, Page, PageRequest, Timestamp, WebhookId,
    changes::{Delivery, DeliveryStatus, EventType},
};
use serde_json::{Map, Value, json};

use super::webhooks;
use crate::{
    Error, Result,
    postgres::{
        db::{Mode, TenantDb, Tx},
        log::documents::DocKey,
    },
    world,
};

/// How long a delivery waits for a node that has died. An attempt must end well within it.
pub const CLAIM: Duration = Duration::from_secs(20);

/// A `document.updated` waits for typing to pause this long, but no longer than the second in all.
const PAUSE: Duration = Duration::from_secs(3);
const LONGEST_TYPING: Duration = Duration::from_secs(50);

/// Before each attempt after the first. The last is repeated, until they add up to three days.
const WAIT_SECONDS: [u64; 8] = [5, 30, 120, 600, 1800, 3600, 7200, 14_400];
const ATTEMPTS: i32 = 26;

/// How long a delivery is listed, unless it is still pending.
const KEPT: Duration = Duration::from_secs(7 * 86_400);

/// Deliveries are listed newest first.
pub type DeliveryOrder = (Timestamp, DeliveryId);

pub(super) struct NewDelivery {
    pub webhook: WebhookId,
    pub doc: Option<DocKey>,
    pub event: EventType,
    pub at: Timestamp,
    /// A JSON object, without the document's id.
    pub data: String,
}

pub(super) async fn insert(tx: &mut Tx, new: &[NewDelivery]) -> Result<()> {
    if new.is_empty() {
        return Ok(());
    }
    // Citus takes only immutable functions in DO UPDATE, and a sum is one only in a given time zone.
    sqlx::query(
        "INSERT INTO annals.deliveries AS waiting
             (tenant_id, webhook_id, delivery_id, doc_key, at, type, data, is_open, created_at, due_at)
         SELECT tenant_id, new.*, new.type = 'document.updated', date_trunc('milliseconds', now()),
                now() + (new.type = 'document.updated')::integer * $8::interval
         FROM annals.tenants, unnest($2::uuid[], $3::uuid[], $4::bigint[], $5::timestamptz[], $6::text[], $7::text[])
             AS new (webhook_id, delivery_id, doc_key, at, type, data)
         WHERE tenant_id = $1
         ON CONFLICT (tenant_id, webhook_id, doc_key) WHERE is_open DO UPDATE
         SET at = excluded.at, data = excluded.data, due_at = least(
             excluded.due_at, (waiting.created_at AT TIME ZONE 'UTC' + $9::interval) AT TIME ZONE 'UTC'
         )",
    )
    .bind(tx.tenant)
    .bind(Vec::from_iter(new.iter().map(|it| it.webhook)))
    .bind(Vec::from_iter(new.iter().map(|_| world::random_uuid())))
    .bind(Vec::from_iter(new.iter().map(|it| it.doc.map(|doc| doc.0))))
    .bind(Vec::from_iter(new.iter().map(|it| it.at)))
    .bind(Vec::from_iter(new.iter().map(|it| it.event.to_string())))
    .bind(Vec::from_iter(new.iter().map(|it| it.data.as_str())))
    .bind(PAUSE)
    .bind(LONGEST_TYPING)
    .execute(tx.sql())
    .await?;
    Ok(())
}

/// The columns that make a [`Stored`], of a row named `delivery`.
macro_rules! columns {
    () => {
        "delivery_id, at, created_at, due_at, last_attempt_at, attempts, is_delivered, type, data,
         last_outcome, (
             SELECT id FROM annals.documents WHERE tenant_id = $1 AND doc_key = delivery.doc_key
         ) AS doc_id"
    };
}

#[derive(sqlx::FromRow)]
struct Stored {
    delivery_id: DeliveryId,
    at: Timestamp,
    created_at: Timestamp,
    due_at: Option<Timestamp>,
    last_attempt_at: Option<Timestamp>,
    attempts: i32,
    is_delivered: bool,
    r#type: String,
    data: String,
    last_outcome: Option<String>,
    doc_id: Option<DocId>,
}

impl Stored {
    fn into_delivery(self) -> Result<Delivery> {
        let unreadable = || Error::Corrupt("a delivery is unreadable".into());
        let mut data: Map<String, Value> =
            serde_json::from_str(&self.data).map_err(|_| unreadable())?;
        data.extend(self.doc_id.map(|id| ("docId".to_owned(), json!(id))));
        Ok(Delivery {
            delivery_id: self.delivery_id,
            r#type: self.r#type.parse().map_err(|_| unreadable())?,
            timestamp: self.at,
            data: Json::of(&data)?,
            status: match self.due_at {
                Some(_) => DeliveryStatus::Pending,
                None if self.is_delivered => DeliveryStatus::Delivered,
                None => DeliveryStatus::Failed,
            },
            attempts: self.attempts.unsigned_abs(),
            last_attempt_at: self.last_attempt_at,
            last_outcome: self.last_outcome,
            next_attempt_at: self.due_at,
        })
    }
}

pub async fn list(
    db: &TenantDb,
    webhook: WebhookId,
    page: PageRequest<DeliveryOrder>,
) -> Result<Page<Delivery, DeliveryOrder>> {
    let (time, id) = page.after.unwrap_or((Timestamp::MAX, DeliveryId(uuid::Uuid::max())));
    let mut tx = db.begin(Mode::Read).await?;
    webhooks::find(&mut tx, webhook).await?;
    let stored = sqlx::query_as(concat!(
        "SELECT ",
        columns!(),
        " FROM annals.deliveries AS delivery
         WHERE tenant_id = $1 AND webhook_id = $2 AND (created_at, delivery_id) < ($3, $4)
         ORDER BY created_at DESC, delivery_id DESC
         LIMIT $5"
    ))
    .bind(db.tenant)
    .bind(webhook)
    .bind(time)
    .bind(id)
    .bind(page.limit as i64 + 1)
    .fetch_all(tx.sql())
    .await?;
    tx.commit().await?;
    let Page { items, next } =
        Page::cut(stored, page.limit, |it: &Stored| (it.created_at, it.delivery_id));
    Ok(Page { items: items.into_iter().map(Stored::into_delivery).collect::<Result<_>>()?, next })
}

/// Has it sent at once, with all its attempts anew.
pub async fn repeat(db: &TenantDb, webhook: WebhookId, id: DeliveryId) -> Result<()> {
    let mut tx = db.begin(Mode::Write).await?;
    let repeated = sqlx::query(
        "UPDATE annals.deliveries SET due_at = now(), attempts = 0, is_delivered = false
         WHERE tenant_id = $1 AND webhook_id = $2 AND delivery_id = $3",
    )
    .bind(db.tenant)
    .bind(webhook)
    .bind(id)
    .execute(tx.sql())
    .await?;
    if repeated.rows_affected() == 0 {
        return Err(Error::NotFound(
            "this webhook has no such delivery; it may be too old, or its document erased".into(),
        ));
    }
    tx.commit().await
}

/// One attempt at a delivery.
pub struct Attempt {
    pub url: String,
    pub headers: [(&'static str, String); 3],
    pub body: String,
    id: DeliveryId,
    number: i32,
}

/// Takes up to `most` of those that are due. No other node sends them for the time of a [`CLAIM`].
pub async fn claim(db: &TenantDb, webhook: WebhookId, most: i64) -> Result<Vec<Attempt>> {
    let mut tx = db.begin(Mode::Write).await?;
    let url = webhooks::find(&mut tx, webhook).await?.url;
    let claimed: Vec<Stored> = sqlx::query_as(concat!(
        "UPDATE annals.deliveries AS delivery
         SET due_at = now() + $4::interval, last_attempt_at = now(), attempts = attempts + 1, is_open = false
         WHERE tenant_id = $1 AND delivery_id = ANY(ARRAY(
             SELECT delivery_id FROM annals.deliveries
             WHERE tenant_id = $1 AND webhook_id = $2 AND due_at <= now()
             ORDER BY due_at
             LIMIT $3
             FOR UPDATE SKIP LOCKED
         ))
         RETURNING ",
        columns!()
    ))
    .bind(db.tenant)
    .bind(webhook)
    .bind(most)
    .bind(CLAIM)
    .fetch_all(tx.sql())
    .await?;
    let (secret, seconds) = (webhooks::secret(&tx, webhook, &url), world::now().millis() / 1000);
    tx.commit().await?;
    let attempt = |stored: Stored| {
        let (id, number) = (stored.delivery_id, stored.attempts);
        let Delivery { r#type, timestamp, data, .. } = stored.into_delivery()?;
        let body =
            format!(r#"{{"type":"{type}","timestamp":"{timestamp}","data":{}}}"#, data.as_str());
        let signature = webhooks::signature(&secret, &id.to_string(), seconds, &body);
        let headers = [
            ("webhook-id", id.to_string()),
            ("webhook-timestamp", seconds.to_string()),
            ("webhook-signature", signature),
        ];
        Ok(Attempt { url: url.clone(), headers, body, id, number })
    };
    claimed.into_iter().map(attempt).collect()
}

/// Each outcome is a few words for people, as `Ok` where the receiver took the delivery.
pub async fn finish(
    db: &TenantDb,
    webhook: WebhookId,
    attempts: &[(Attempt, Result<String, String>)],
) -> Result<()> {
    // One row in each transaction, so that none can hold a lock that an erasure waits for while it
    // waits for one of the erasure's.
    for (attempt, outcome) in attempts {
        let wait = outcome.is_err().then(|| wait_after(attempt.number)).flatten();
        let mut tx = db.begin(Mode::Write).await?;
        sqlx::query(
            "UPDATE annals.deliveries SET due_at = now() + $4::interval, is_delivered = $5, last_outcome = $6
             WHERE tenant_id = $1 AND delivery_id = $2 AND attempts = $3",
        )
        .bind(db.tenant)
        .bind(attempt.id)
        .bind(attempt.number)
        .bind(wait)
        .bind(outcome.is_ok())
        .bind(outcome.as_ref().unwrap_or_else(|failure| failure))
        .execute(tx.sql())
        .await?;
        sqlx::query(
            "DELETE FROM annals.deliveries WHERE tenant_id = $1 AND delivery_id = ANY(ARRAY(
                 SELECT delivery_id FROM annals.deliveries
                 WHERE tenant_id = $1 AND webhook_id = $2 AND created_at < now() - $3::interval AND due_at IS NULL
                 LIMIT 100
                 FOR UPDATE SKIP LOCKED
             ))",
        )
        .bind(db.tenant)
        .bind(webhook)
        .bind(KEPT)
        .execute(tx.sql())
        .await?;
        tx.commit().await?;
    }
    Ok(())
}

/// `None` after the last attempt.
fn wait_after(attempts: i32) -> Option<Duration> {
    let index = (attempts.max(1) as usize - 1).min(WAIT_SECONDS.len() - 1);
    (attempts < ATTEMPTS).then(|| Duration::from_secs(WAIT_SECONDS[index]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn waits_grow_and_last_three_days() {
        let waits = Vec::from_iter((1..).map_while(wait_after));
        assert!(waits.is_sorted() && waits[0] == Duration::from_secs(5));
        assert_eq!(waits.iter().sum::<Duration>().as_secs() / 86_400, 3);
    }
}
