//! The calls that an application's history is built with.

use annals_client::{
    model::{
        EntryFilter, Revert,
        changes::{EventType, NewWebhook},
        render::{ContentRequest, ContentType},
    },
    store::{NewToken, Scope},
};
use annals_tests::*;

use crate::application::essay;

#[test]
fn a_client_with_a_token_reads_the_timeline_and_content_and_reverts() {
    let t = tenant();
    essay(&t);
    block_on(async {
        let (doc, server) = ("essay".parse()?, annals_client::Client::new(&t.url(), t.key())?);
        let token =
            server.create_token(&NewToken::for_prefix("ess", [Scope::Read, Scope::Write])).await?;
        let client = annals_client::Client::new(&t.url(), &token.token)?;
        assert_eq!(client.timeline(&doc, None).await?.unwrap().items[0].authors.len(), 3);

        let of = EntryFilter { agent: Some("summariser".parse()?), ..Default::default() };
        assert_eq!(
            client.revert(&doc, Revert { of, ..Default::default() }).await?.head_seq,
            4.into()
        );
        let json = ContentRequest { r#as: ContentType::Json, ..Default::default() };
        assert_eq!(client.content(&doc, &json).await?, Some((4.into(), r#""One. <b>""#.into())));
        assert_eq!(client.content(&"essence".parse()?, &json).await?, None);
        let named =
            server.save_version_as(&doc, None, &"v".parse()?, 1.into(), &"cy".parse()?).await?;
        assert_eq!(named.user_id, Some("cy".parse()?));
        Ok::<_, Box<dyn std::error::Error>>(())
    })
    .unwrap();
}

#[test]
fn it_follows_the_feed_and_manages_webhooks() {
    let (t, receiver) = (tenant(), Receiver::start());
    let client = annals_client::Client::new(&t.url(), t.key()).unwrap();
    let new = NewWebhook { url: receiver.url.clone(), events: vec![EventType::DocumentCreated] };
    let webhook = block_on(client.create_webhook(&new)).unwrap().webhook;
    t.create("a", "text", json!(""));
    block_on(async {
        let (page, id) = (client.changes(None).await?, webhook.webhook_id);
        assert_eq!(page.items[0].r#type, EventType::DocumentCreated);
        assert!(client.changes(page.next.as_deref()).await?.items.is_empty());
        client.repeat_delivery(id, client.deliveries(id, None).await?.items[0].delivery_id).await?;
        assert_eq!(client.list_webhooks().await?, [webhook]);
        client.delete_webhook(id).await?;
        client.list_webhooks().await.map(|left| assert!(left.is_empty()))
    })
    .unwrap();
}
