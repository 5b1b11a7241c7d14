//! Following a document: server-sent events, the Rust client's stream, and an open room.

use std::sync::Arc;

use annals_client::Event as Followed;
use annals_model::format::text::Text;
use annals_store::{
    CollabStorage, MemoryStorage, Policy, Room, postgres::db::Database as Store, world::now,
};
use annals_tests::*;
use futures_util::StreamExt;
use sqlx::postgres::PgListener;
use tokio::sync::broadcast::error::RecvError;

fn follow(t: &Client, query: &str) -> Events {
    t.get(&format!("/v1/docs/a/events{query}")).events()
}

/// Entries, threads and erasure, written through `writer` and read through `reader`.
pub fn check_life(reader: &Tenant, writer: &Tenant) {
    let uid = writer.create("a", "opaque", json!(0))["uid"].clone();
    writer.fill("a", 1..=2);
    writer.put("/v1/docs/a/comments/old", json!({"createdAt": 1})).ok();
    let mut events = follow(reader, "?after=1");
    assert_eq!(events.next().unwrap().entry(), writer.entries("a")[1]);

    let patches = r#"[{"z":1e400,"a":"\ud800\u0000\n\ndata: x"}]"#;
    let body = format!(r#"{{"entries":[{{"clientId":"c","patches":{patches}}}]}}"#);
    writer.post("/v1/docs/a/entries", body).ok();
    let event = events.next().unwrap();
    assert!(event.id == Some(3) && event.data.contains(patches), "{event:?}");

    let mut next = || events.next().map(|event| (event.json(), event.name, event.id));
    let comment = |id, thread| Some((json!({"id": id, "thread": thread}), "comment".into(), None));
    for text in ["first", "other"] {
        let thread = json!({"createdAt": 2, "text": text});
        writer.put("/v1/docs/a/comments/new", &thread).ok();
        assert_eq!(next(), comment("new", thread));
    }
    writer.delete("/v1/docs/a/comments/old").ok();
    assert_eq!(next(), comment("old", Value::Null));

    writer.delete("/v1/docs/a").ok();
    writer.type_text("a", "a successor");
    assert_eq!([next(), next()], [Some((json!({"uid": uid}), "erased".into(), None)), None]);
    let same = format!("/v1/docs/a/events?after=3&uid={}", uid.as_str().unwrap());
    reader.get(&same).assert_problem(404, "doc_not_found");
}

#[test]
fn a_stream_tells_a_documents_life() {
    each_storage().for_each(|t| check_life(&t, &t));
    let t = tenant();
    check_life(&t.via(&t.node().database().node()), &t);
}

#[test]
fn a_stream_starts_where_it_is_told_or_says_why_not() {
    for t in each_storage() {
        t.get("/v1/docs/a/events").assert_problem(404, "doc_not_found");
        t.create("a", "opaque", json!(0));
        t.fill("a", 1..=1200);
        assert_eq!(follow(&t, "").seqs(1200), Vec::from_iter(1..=1200));
        assert_eq!(follow(&t.with_header("last-event-id", "7"), "?after=2").seqs(1), [8]);
        assert_eq!(follow(&t.with_header("last-event-id", ""), "?after=2").seqs(1), [3]);
        let garbled = t.with_header("last-event-id", "seven").get("/v1/docs/a/events");
        garbled.assert_problem(400, "invalid_request").assert_detail("Last-Event-ID");
        let ahead = t.get("/v1/docs/a/events?after=1201").assert_problem(409, "seq_conflict");
        ahead.assert_has(json!({"headSeq": 1200}));

        t.put("/v1/docs/a/snapshots/5", json!({"snapshot": 5})).ok();
        t.post("/v1/docs/a/prune", json!({"keepSnapshots": 1})).ok();
        t.get("/v1/docs/a/events?after=4").assert_problem(410, "history_pruned");
        assert_eq!(follow(&t, "").seqs(1), [6]);
    }
}

#[test]
fn a_reader_cut_off_and_resumed_gets_each_entry_once_while_writers_use_another_node() {
    let writer = tenant();
    let reader = writer.via(&writer.node().database().node());
    writer.create("a", "opaque", json!(0));
    let mut outcomes = race(4, |role| {
        let mut seen = Vec::new();
        if role > 0 {
            let entry = json!({"clientId": "c", "patches": [role]});
            (0..40).for_each(|_| drop(writer.append("a", [entry.clone()]).ok()));
            return seen;
        }
        for cut in 1..=15 {
            let resumed = reader.with_header("last-event-id", &seen.len().to_string());
            seen.extend(follow(&resumed, "?after=0").take(cut).map(|event| event.entry()));
        }
        seen
    });
    assert_eq!(outcomes.remove(0), writer.entries("a"));
}

#[test]
fn a_stream_ends_with_its_key_and_shows_nothing_written_since() {
    let t = tenant();
    t.type_text("a", "a");
    let key = t.post("/v1/keys", json!({"name": "k", "scopes": ["read"]})).ok();
    t.create("idle", "opaque", json!(0));
    let holder = t.with_key(key.str("apiKey"));
    let (mut busy, mut idle) = (follow(&holder, ""), holder.get("/v1/docs/idle/events").events());
    assert_eq!(busy.seqs(1), [1]);
    t.delete(&format!("/v1/keys/{}", key.str("keyId"))).ok();
    t.append("a", [insert(2, 1, "b")]).ok();
    assert_eq!((busy.next(), idle.next()), (None, None));

    let (expiring, end) = wait_for("a stream opens before its key expires", || {
        let end = now().plus_millis(1500);
        let body = json!({"name": "k", "scopes": ["read"], "expiresAt": end.millis()});
        let key = Some(t.post("/v1/keys", body)).filter(|key| key.status == 201)?;
        let reply = t.with_key(key.str("apiKey")).get("/v1/docs/idle/events");
        (reply.status == 200).then(|| (reply.events(), end))
    });
    assert!(expiring.count() == 0 && now() >= end);
}

#[test]
fn a_stopping_server_ends_its_streams_instead_of_waiting_for_them() {
    let t = Node::memory().tenant();
    t.type_text("a", "a");
    let mut events = follow(&t, "?after=1");
    assert!(!t.node().stop().stderr.contains("still in flight"));
    assert_eq!(events.next(), None);
}

#[test]
fn hints_name_no_document_and_a_stream_does_without_them() {
    let db = Database::fresh();
    let t = db.node().tenant();
    let mut listener = block_on(PgListener::connect(db.url())).unwrap();
    block_on(listener.listen("annals_changes")).unwrap();
    t.type_text("a", "a");
    let hint = block_on(async move { listener.recv().await }).unwrap();
    assert_eq!(Vec::from_iter(hint.payload().split(' ').map(str::len)), [16, 6]);

    let mut events = follow(&t, "?after=1");
    t.append("a", [insert(2, 1, "b")]).ok();
    assert_eq!(events.seqs(1), [2]);
    // Nothing announces this.
    db.sql("DELETE FROM annals.documents");
    assert_eq!(events.next().unwrap().name, "erased");
}

#[test]
fn a_hint_from_another_node_wakes_a_watch_before_its_poll() {
    let t = tenant();
    t.create("a", "opaque", json!(0));
    let store = block_on(Store::connect(t.node().database().url(), &SECRET.parse().unwrap()));
    let storage =
        annals_store::PostgresStorage::from(store.unwrap().tenant(t.id().parse().unwrap()));
    let mut watch = block_on(async { storage.watch(&"a".parse().unwrap()) });
    // Each attempt starts the poll's timer anew and gives up at once, so only a hint can end it.
    wait_until("a hint arrives", || {
        t.append("a", [json!({"clientId": "c", "patches": []})]).ok();
        block_on(async { futures_util::FutureExt::now_or_never(watch.changed()) }).is_some()
    });
}

#[test]
fn the_rust_client_resumes_by_itself_and_ends_with_the_reason() {
    let t = tenant();
    let uid = t.create("a", "opaque", json!(0)).str("uid").parse().unwrap();
    t.fill("a", 1..=2);
    let key = t.post("/v1/keys", json!({"name": "k", "scopes": ["read"]})).ok();
    let open = |key: &str, patience| {
        let patience = std::time::Duration::from_secs(patience);
        let client = annals_client::Client::with_timeout(&t.url(), key, patience).unwrap();
        let events = block_on(client.events(&"a".parse().unwrap(), uid, 1.into()));
        let mut events = Box::pin(events.ok()?);
        Some(std::iter::from_fn(move || block_on(events.next())))
    };
    let seq = |event| match event {
        Some(Ok(Followed::Entry(entry))) => entry.seq.get(),
        other => panic!("expected an entry, got {other:?}"),
    };
    let mut revoked = open(key.str("apiKey"), 240).unwrap();
    assert_eq!(seq(revoked.next()), 2);
    t.delete(&format!("/v1/keys/{}", key.str("keyId"))).ok();
    assert_eq!(revoked.next().unwrap().unwrap_err().code(), Some("unauthenticated"));

    // A second of silence breaks this one's connection.
    let mut events = wait_for("it connects in time", || open(t.key(), 1));
    let is_resumed = |event: &annals_client::Result<_>| matches!(event, Ok(Followed::Resumed));
    assert_eq!(seq(events.find(|event| !is_resumed(event))), 2);
    assert!(is_resumed(&events.next().unwrap()));
    t.fill("a", 3..=3);
    let mut events = events.filter(|event| !is_resumed(event));
    assert_eq!(seq(events.next()), 3);
    t.delete("/v1/docs/a").ok();
    assert_eq!(Vec::from_iter(events.map(Result::unwrap)), [Followed::Erased]);
}

/// A room on `storage` follows what `t` does to the same data.
pub fn check_room(storage: Arc<dyn CollabStorage>, t: &Tenant) {
    t.type_text("room", "hi");
    let room = block_on(Room::<Text>::open(storage, "room".parse().unwrap(), Policy::default()));
    let room = room.unwrap();
    let mut entries = room.subscribe();
    t.append("room", [insert(3, 2, "!")]).ok();
    assert_eq!(block_on(entries.recv()).unwrap().seq.get(), 3);
    t.post("/v1/docs/room/restore", json!({"seq": 1})).ok();
    assert_eq!(block_on(entries.recv()).unwrap().seq.get(), 4);
    let state = block_on(room.read(|_, text| annals_model::Format::snapshot(text)));
    assert_eq!(state.unwrap().unwrap().as_str(), r#""h""#);
    t.delete("/v1/docs/room").ok();
    assert_eq!(block_on(entries.recv()), Err(RecvError::Closed));
}

#[test]
fn an_open_room_catches_up_unasked() {
    let t = tenant();
    let store = block_on(Store::connect(t.node().database().url(), &SECRET.parse().unwrap()));
    check_room(
        Arc::new(annals_store::PostgresStorage::from(
            store.unwrap().tenant(t.id().parse().unwrap()),
        )),
        &t,
    );

    let storage = Arc::new(MemoryStorage::new());
    let config = annals::Config {
        storage: Some(storage.clone()),
        api_key: Some("key".into()),
        listen: "127.0.0.1:0".parse().unwrap(),
        ..Default::default()
    };
    let server = block_on(annals::start(config)).unwrap();
    let client = Client::at(&format!("http://{}", server.address())).with_key("key");
    check_room(storage, &Tenant::new(client, None));
}

#[test]
fn a_stream_finds_by_polling_what_no_hint_announced() {
    let db = Database::fresh();
    let node = db.node();
    let (t, other) = (node.tenant(), node.tenant());
    let [mut events, mut others] = [&t, &other].map(|t| {
        t.type_text("a", "a");
        follow(t, "?after=1")
    });
    // Nothing announces a change that is made in SQL.
    db.sql(&format!("DELETE FROM annals.keys WHERE tenant_id = '{}'", other.id()));
    assert_eq!(others.next(), None);
    t.append("a", [insert(2, 1, "b")]).ok();
    assert_eq!(events.seqs(1), [2]);
    db.sql("DELETE FROM annals.documents");
    assert_eq!(events.next().unwrap().name, "erased");
}

#[test]
fn one_reply_carries_the_streams_of_many_keys_and_each_ends_by_itself() {
    let (ann, bo) = (tenant(), tenant());
    ann.type_text("a", "x");
    bo.type_text("a", "yz");
    let token = ann.post("/v1/tokens", json!({"docId": "a", "scopes": ["read"]})).ok();
    let streams = json!([
        {"docId": "a"},
        {"docId": "a", "key": bo.key(), "after": 1},
        {"docId": "b"},
        {"docId": "a", "key": "unknown"},
        {"docId": "a", "key": bo.scoped(&["write"]).key()},
        {"docId": "a", "key": token["token"]},
        {"docId": "a", "after": 1, "link": "0".repeat(64)},
    ]);
    let mut events = ann.post("/v1/events", json!({"streams": streams})).events();
    let mut next = |count| {
        let said = |event: Event| {
            let data = event.json();
            let detail = data["error"]["code"].as_str().or(data["patches"][0]["insert"].as_str());
            (event.id.unwrap(), format!("{} {}", event.name, detail.unwrap_or_default()))
        };
        let mut all = Vec::from_iter(events.by_ref().take(count).map(said));
        all.sort_by_key(|(stream, _)| *stream);
        Vec::from_iter(all.iter().map(|(stream, said)| format!("{stream} {}", said.trim())))
    };
    let refused = [
        "2 end doc_not_found",
        "3 end unauthenticated",
        "4 end forbidden",
        "5 end forbidden",
        "6 end history_diverged",
    ];
    assert_eq!(next(9), [&["0 open", "0 entry x", "1 open", "1 entry z"][..], &refused].concat());
    ann.delete("/v1/docs/a").ok();
    assert_eq!(next(2), ["0 erased", "0 end"]);
    bo.append("a", [insert(3, 0, "!")]).ok();
    assert_eq!(next(1), ["1 entry !"]);
    let end = ann.post("/v1/events", json!({"streams": [{"docId": "a"}]})).events().next();
    assert_eq!(end.unwrap().json()["error"]["erased"], true);
    for count in [0, 1001] {
        let streams = vec![json!({"docId": "a"}); count];
        ann.post("/v1/events", json!({"streams": streams})).assert_problem(400, "invalid_request");
    }
}
