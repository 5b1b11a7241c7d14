//! Annals as a library: `PostgresStorage` on its own, and `start` with an adapter.

use std::sync::{Arc, Mutex};

use annals::{Config, StorageSettings};
use annals_model::{
    Budget, CommentId, DocId, Entry, Page, PageRequest, Seq, Slice, Snapshot, Thread, ThreadKey,
    Uid,
};
use annals_store::{
    CollabStorage, Error, MemoryStorage, Result, async_trait, contract,
    postgres::PostgresStorage,
    storage::{Created, IfMatch, NewDoc, OnExisting, Range},
};
use annals_tests::*;

#[test]
fn postgres_storage_keeps_the_contract() {
    let db = Database::fresh();
    block_on(async {
        let storage = Arc::new(PostgresStorage::new(db.url(), SECRET.parse().unwrap()).unwrap());
        storage.init().await.unwrap();
        contract::run(storage.clone()).await;
        storage.close().await.unwrap();
    });
}

/// Only the required methods.
#[derive(Default)]
struct Minimal {
    inner: MemoryStorage,
    is_down: bool,
    finished: Mutex<Vec<&'static str>>,
}

impl Minimal {
    async fn finish(&self, call: &'static str) -> Result<()> {
        tokio::task::yield_now().await;
        self.finished.lock().unwrap().push(call);
        if self.is_down { Err(Error::unavailable("it is down")) } else { Ok(()) }
    }
}

#[async_trait]
impl CollabStorage for Minimal {
    async fn init(&self) -> Result<()> {
        self.finish("init").await
    }

    async fn close(&self) -> Result<()> {
        self.finish("close").await
    }

    async fn load(&self, id: &DocId, budget: Budget) -> Result<Option<Slice>> {
        self.inner.load(id, budget).await
    }

    async fn create_doc(&self, doc: NewDoc) -> Result<Created> {
        self.inner.create_doc(doc).await
    }

    async fn append(&self, id: &DocId, uid: Option<Uid>, entries: &[Entry]) -> Result<()> {
        self.inner.append(id, uid, entries).await
    }

    async fn save_snapshot(
        &self,
        id: &DocId,
        uid: Option<Uid>,
        snapshot: &Snapshot,
        existing: OnExisting,
    ) -> Result<()> {
        self.inner.save_snapshot(id, uid, snapshot, existing).await
    }

    async fn history(&self, id: &DocId, range: Range, budget: Budget) -> Result<Option<Slice>> {
        self.inner.history(id, range, budget).await
    }

    async fn prune(&self, id: &DocId, keep_snapshots: u64) -> Result<Option<Seq>> {
        self.inner.prune(id, keep_snapshots).await
    }

    async fn list_comments(
        &self,
        id: &DocId,
        page: PageRequest<ThreadKey>,
    ) -> Result<Page<Thread, ThreadKey>> {
        self.inner.list_comments(id, page).await
    }

    async fn save_comment(&self, id: &DocId, thread: &Thread, condition: &IfMatch) -> Result<()> {
        self.inner.save_comment(id, thread, condition).await
    }

    async fn delete_comment(&self, id: &DocId, comment: &CommentId) -> Result<()> {
        self.inner.delete_comment(id, comment).await
    }

    async fn delete_doc(&self, id: &DocId) -> Result<()> {
        self.inner.delete_doc(id).await
    }
}

/// Its `STORAGE` could not start, for want of a `DATABASE_URL`.
fn config(adapter: &Arc<Minimal>) -> Config {
    Config {
        storage: Some(adapter.clone()),
        storage_settings: StorageSettings {
            storage: Some("postgres".into()),
            ..Default::default()
        },
        listen: "127.0.0.1:0".parse().unwrap(),
        api_key: Some("key".into()),
        ..Config::default()
    }
}

#[test]
fn a_public_url_that_the_dashboard_cannot_live_at_is_refused() {
    for url in ["https://example.com/annals", "mailto:ann@example.com"] {
        let config = Config { public_url: url.parse().ok(), ..config(&Arc::default()) };
        assert!(matches!(block_on(annals::start(config)), Err(annals::StartError::PublicUrl)));
    }
}

#[test]
fn an_adapter_wins_over_storage_and_is_opened_and_closed() {
    let adapter = Arc::new(Minimal::default());
    let server = block_on(annals::start(config(&adapter))).unwrap();
    assert_eq!(*adapter.finished.lock().unwrap(), ["init"]);

    let t = Tenant::new(Client::at(&format!("http://{}", server.address())).with_key("key"), None);
    t.type_text("a", "hello");
    assert_eq!((t.state("a", 4), t.entries("a").len()), (json!("hell"), 5));
    t.get("/v1/docs").assert_problem(501, "needs_postgres");
    for (method, name) in [("GET", ""), ("GET", "/v"), ("PUT", "/v"), ("DELETE", "/v")] {
        t.send(method, &format!("/v1/docs/a/versions{name}"), json!({"seq": 1}))
            .assert_problem(501, "needs_postgres");
    }
    t.get("/v1/docs/a/export").ok();
    let versioned = r#"{"type":"document","id":"b","format":"text","snapshot":""}
        {"type":"version","name":"v","seq":0}"#;
    t.post("/v1/import", versioned).assert_problem(501, "needs_postgres").assert_detail("line 2");
    t.get("/v1/docs/b").assert_problem(404, "doc_not_found");
    t.get("/readyz").ok();
    let stored = block_on(adapter.inner.info(&"a".parse().unwrap())).unwrap().unwrap();
    assert_eq!(stored.head_seq.get(), 5);

    t.delete("/v1/docs/a").ok();
    crate::events::check_life(&t, &t);
    crate::events::check_room(adapter.clone(), &t);

    block_on(server.stop()).unwrap();
    assert_eq!(*adapter.finished.lock().unwrap(), ["init", "close"]);
}

#[test]
fn an_adapter_that_cannot_init_fails_the_start() {
    let adapter = Arc::new(Minimal { is_down: true, ..Minimal::default() });
    let error = block_on(annals::start(config(&adapter))).map(drop).unwrap_err();
    assert!(format!("{error:?}").contains("it is down"), "{error:?}");
}
