//! A loopback server that takes webhooks.

use std::sync::{
    Arc, LazyLock, Mutex,
    atomic::{AtomicU16, Ordering::SeqCst},
};

use axum::{
    Router,
    http::{HeaderMap, StatusCode, header},
};
use serde_json::{Value, json};
use tokio::{net::TcpListener, task::JoinHandle};

use crate::{Client, block_on, wait_for};

/// It answers 204 until it is told otherwise.
pub struct Receiver {
    pub url: String,
    shared: Arc<Shared>,
    task: JoinHandle<()>,
}

struct Shared {
    status: AtomicU16,
    location: Mutex<String>,
    requests: Mutex<Vec<Value>>,
}

impl Receiver {
    /// In place of a status: no answer at all.
    pub const SILENCE: u16 = 0;

    pub fn start() -> Self {
        let (location, requests) = Default::default();
        let shared = Arc::new(Shared { status: 204.into(), location, requests });
        let own = shared.clone();
        let take = async move |headers: HeaderMap, body: String| {
            let status = own.status.load(SeqCst);
            let mut request: Value = serde_json::from_str(&body).unwrap_or_default();
            request["id"] = json!(headers.get("webhook-id").and_then(|id| id.to_str().ok()));
            own.requests.lock().unwrap().push(request);
            let Ok(status) = StatusCode::from_u16(status) else {
                return std::future::pending().await;
            };
            (status, [(header::LOCATION, own.location.lock().unwrap().clone())])
        };
        let listener = block_on(TcpListener::bind("127.0.0.1:0")).expect("a loopback port");
        let url = format!("http://{}/hook", listener.local_addr().expect("an address"));
        let serve = async { axum::serve(listener, Router::new().fallback(take)).await.unwrap() };
        Self { url, shared, task: block_on(async { Some(tokio::spawn(serve)) }).expect("a task") }
    }

    /// For a test that needs a webhook and never looks at what it sends.
    pub fn shared() -> &'static Self {
        static SHARED: LazyLock<Receiver> = LazyLock::new(Receiver::start);
        &SHARED
    }

    /// Creates a webhook to it, and gives that one's id.
    #[track_caller]
    pub fn subscribe(&self, tenant: &Client, events: &[&str]) -> String {
        let created = tenant.post("/v1/webhooks", json!({"url": self.url, "events": events}));
        created.assert_status(201).str("webhookId").to_owned()
    }

    pub fn answer(&self, status: u16) {
        self.shared.status.store(status, SeqCst);
    }

    pub fn redirect_to(&self, other: &Self) {
        self.shared.location.lock().unwrap().clone_from(&other.url);
        self.answer(307);
    }

    /// Each body so far, with its header `webhook-id` as the member `id`.
    pub fn requests(&self) -> Vec<Value> {
        self.shared.requests.lock().unwrap().clone()
    }

    #[track_caller]
    pub fn wait_for(&self, what: &str, is_it: impl Fn(&Value) -> bool) -> Value {
        wait_for(what, || self.requests().into_iter().find(&is_it))
    }
}

impl Drop for Receiver {
    fn drop(&mut self) {
        self.task.abort();
    }
}

impl Client {
    /// A webhook to the shared receiver, and its one delivery: that of the document `hooked`.
    pub fn webhook_with_delivery(&self) -> (String, String) {
        let webhook = Receiver::shared().subscribe(self, &["document.created"]);
        self.put("/v1/docs/hooked", json!({"snapshot": 0})).assert_status(201);
        // Reading the feed queues what is due, with no wait for the next round.
        self.get("/v1/changes").ok();
        let deliveries = self.list(&format!("/v1/webhooks/{webhook}/deliveries"));
        (webhook, deliveries[0]["deliveryId"].as_str().expect("an id").to_owned())
    }
}
