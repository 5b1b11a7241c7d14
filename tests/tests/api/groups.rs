//! Appends that share a transaction still succeed or fail each by itself.

use std::thread;

use annals_model::{Budget, DocId, Entry, FormatName, Json};
use annals_store::{
    CollabStorage, Error,
    postgres::{PostgresStorage, log::proof},
    storage::NewDoc,
};
use annals_tests::*;
use futures_util::future::join_all;

const DOCS: [&str; 3] = ["a", "b", "c"];

/// Each document has one entry, so the node knows its head.
fn scene<'a>(docs: impl IntoIterator<Item = &'a str>) -> Tenant {
    furnished(tenant(), docs)
}

fn furnished<'a>(t: Tenant, docs: impl IntoIterator<Item = &'a str>) -> Tenant {
    for doc in docs {
        t.create(doc, "opaque", json!(0));
        t.fill(doc, 1..=1);
    }
    t
}

/// Appends one entry to each document. An outcome is the head, or the code of the error.
fn batch<'a>(t: &Tenant, appends: impl IntoIterator<Item = (&'a str, u64, &'a str)>) -> Value {
    let append = |(doc, seq, text)| json!({"docId": doc, "entries": [entry(seq, json!([text]))]});
    let appends = Vec::from_iter(appends.into_iter().map(append));
    let reply = t.post("/v1/batch", json!({"appends": appends})).ok();
    let outcome =
        |result: &Value| result.get("headSeq").unwrap_or(&result["error"]["code"]).clone();
    reply.array("results").iter().map(outcome).collect()
}

#[test]
fn a_batch_of_many_documents_is_one_transaction() {
    let docs = Vec::from_iter((0..130).map(|n| n.to_string()));
    // On a node of its own, where it gives way to nobody.
    let t = furnished(Database::fresh().node().tenant(), docs.iter().map(String::as_str));
    assert_eq!(batch(&t, docs.iter().map(|doc| (&**doc, 2, "x"))), json!(vec![2; docs.len()]));
    let commits = "SELECT count(DISTINCT xmin::text), min(head_seq) FROM annals.documents";
    let commits = t.node().database().sql(&format!("{commits} WHERE tenant_id = '{}'", t.id()));
    assert_eq!(commits, ["1|2"]);
}

#[test]
fn a_locked_document_holds_up_no_other() {
    let t = scene(DOCS);
    let blocker = t.lock_documents("id = 'b'");
    thread::scope(|scope| {
        let sending = scope.spawn(|| batch(&t, DOCS.map(|doc| (doc, 2, "x"))));
        wait_until("the others are stored", || DOCS.map(|doc| t.head(doc)) == [2, 1, 2]);
        t.fill("a", 3..=3);
        drop(blocker);
        assert_eq!(sending.join().unwrap(), json!([2, 2, 2]));
    });
    assert_eq!(DOCS.map(|doc| t.head(doc)), [3, 2, 2]);
}

#[test]
fn a_stale_document_spares_the_others() {
    let t = scene(DOCS);
    let there = t.via(&t.node().database().node());
    there.fill("b", 2..=2);
    assert_eq!(batch(&t, DOCS.map(|doc| (doc, 2, "x"))), json!([2, "seq_conflict", 2]));
    assert_eq!(t.entries("b")[1]["patches"], json!([2]));

    // Its head stays where it is, and what this node knows of it no longer holds.
    there.put("/v1/docs/c/snapshots/1", json!({"snapshot": 1})).ok();
    there.post("/v1/docs/c/prune", json!({"keepSnapshots": 1})).ok();
    assert_eq!(batch(&t, DOCS.map(|doc| (doc, 3, "y"))), json!([3, 3, 3]));
    for doc in DOCS {
        t.post(&format!("/v1/docs/{doc}/verify"), "").assert_has(json!({"ok": true}));
    }
}

#[test]
fn a_document_past_the_quota_spares_the_others() {
    let t = scene(DOCS);
    let used = t.get("/v1/usage").ok()["storedBytes"].as_u64().unwrap();
    t.change(json!({"quota": {"storedBytes": used + 500}})).ok();
    let large = "x".repeat(600);
    let outcomes = batch(&t, [("a", 2, "x"), ("b", 2, &*large), ("c", 2, "x")]);
    assert_eq!(outcomes, json!([2, "quota_exceeded", 2]));
    assert_eq!(DOCS.map(|doc| t.head(doc)), [2, 1, 2]);
}

#[test]
fn rivals_for_one_seq_in_one_group_have_one_winner() {
    let db = Database::fresh();
    // With one thread, all rivals have joined the group before it leaves.
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
    runtime.block_on(async {
        let storage = PostgresStorage::new(db.url(), SECRET.parse().unwrap()).unwrap();
        storage.init().await.unwrap();
        let id: DocId = "a".parse().unwrap();
        let new = NewDoc::new(id.clone(), FormatName::OPAQUE, Json::parse("0").unwrap());
        let at = storage.create_doc(new).await.unwrap().doc.created_at;
        let mut winners = Vec::new();
        for seq in 1..=4 {
            let rivals = Vec::from_iter((0..8).map(|rival| {
                let client = format!("{seq}-{rival}");
                let entry =
                    json!({"seq": seq, "clientId": client, "createdAt": at, "patches": [rival]});
                [serde_json::from_str::<Entry>(&entry.to_string()).unwrap()]
            }));
            let ends = join_all(rivals.iter().map(|it| storage.append(&id, None, it))).await;
            for (end, [entry]) in ends.into_iter().zip(rivals) {
                match end {
                    Ok(()) => winners.push(entry),
                    Err(error) => assert!(matches!(error, Error::SeqConflict { .. }), "{error}"),
                }
            }
            assert_eq!(winners.len(), seq);
        }
        assert_eq!(storage.load(&id, Budget::REPLY).await.unwrap().unwrap().entries, winners);
        assert!(proof::verify(storage.db(), &id, None).await.unwrap().ok);
        storage.close().await.unwrap();
    });
    assert_eq!(db.sql("SELECT count(*) FROM annals.actors"), ["4"]);
}
