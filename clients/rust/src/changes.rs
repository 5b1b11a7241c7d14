//! A tenant's feed of changes, and its webhooks.

use annals_model::{
    DeliveryId, Page, WebhookId,
    changes::{Delivery, DocChange, IssuedWebhook, NewWebhook, Webhook},
};
use futures_util::TryStreamExt;
use reqwest::Method;

use crate::{Client, Result, client::pages, reply, retry::Repeat};

impl Client {
    /// A page of the feed, oldest first. It always has a `next`: keep it, and ask again later.
    pub async fn changes(&self, cursor: Option<&str>) -> Result<Page<DocChange, String>> {
        self.fetch(self.call(Method::GET, &["changes"]).query(&[("cursor", cursor)])).await
    }

    pub async fn create_webhook(&self, webhook: &NewWebhook) -> Result<IssuedWebhook> {
        let request = self.call(Method::POST, &["webhooks"]).json(webhook);
        self.run(Repeat::Harmful, request, reply::json).await
    }

    pub async fn list_webhooks(&self) -> Result<Vec<Webhook>> {
        pages(self, || self.call(Method::GET, &["webhooks"])).try_concat().await
    }

    pub async fn delete_webhook(&self, webhook: WebhookId) -> Result<()> {
        let request = self.call(Method::DELETE, &["webhooks", &webhook.to_string()]);
        self.run(Repeat::Harmful, request, reply::no_content).await
    }

    /// A page of them, newest first.
    pub async fn deliveries(
        &self,
        webhook: WebhookId,
        cursor: Option<&str>,
    ) -> Result<Page<Delivery, String>> {
        let request = self.call(Method::GET, &["webhooks", &webhook.to_string(), "deliveries"]);
        self.fetch(request.query(&[("cursor", cursor)])).await
    }

    pub async fn repeat_delivery(&self, webhook: WebhookId, delivery: DeliveryId) -> Result<()> {
        let (webhook, delivery) = (webhook.to_string(), delivery.to_string());
        let route = ["webhooks", &webhook, "deliveries", &delivery, "repeat"];
        self.run(Repeat::Harmless, self.call(Method::POST, &route), reply::no_content).await
    }
}
