//! The `annals-client` crate.

use std::{str::FromStr, time::Duration};

use annals_client::{Append, At, Client, Error};
use annals_model::{DocId, Json, Patches, Seq, Snapshot, Submission, Thread, Uid};
use annals_tests::{Tenant, block_on, each_storage, json, tenant};
use futures_util::TryStreamExt;

use super::mock::{Mock, foreign_replies, reply, unfinished_export};

fn client(t: &Tenant) -> Client {
    Client::new(&t.url(), t.key()).unwrap()
}

fn id<T: FromStr<Err: std::fmt::Debug>>(id: &str) -> T {
    id.parse().unwrap()
}

fn raw(json: &str) -> Json {
    Json::parse(json).unwrap()
}

fn edit(seq: u32, patches: &str) -> Submission {
    let patches = Patches::parse(patches).unwrap();
    Submission { seq: Some(seq.into()), client_id: id("c"), user_id: Some(id("ann")), patches }
}

#[test]
fn a_document_from_creation_to_deletion() {
    for t in each_storage() {
        let (c, doc) = (client(&t), id("a"));
        block_on(async {
            assert_eq!(c.load(&doc).await.unwrap(), None);
            assert_eq!(c.history(&doc, None, None).await.unwrap(), None);
            assert_eq!(c.state(&doc, At::Head).await.unwrap(), None);
            assert_eq!(c.prune(&doc, 1).await.unwrap(), Seq::ZERO);
            let created = c.create_doc(&doc, None, &raw("0")).await.unwrap();
            assert!(created.is_new && !c.create_doc(&doc, None, &raw("1")).await.unwrap().is_new);

            let edits = [edit(1, "[]"), edit(2, r#"[{"z":1e400,"a":"\ud800"}]"#)];
            assert_eq!(c.append(&doc, Some(created.uid), &edits).await.unwrap(), 2.into());
            let conflict = c.append(&doc, None, &[edit(9, "[]")]).await.unwrap_err();
            assert_eq!(conflict.code(), Some("seq_conflict"));
            assert_eq!(conflict.problem().unwrap().head_seq(), Some(2.into()));
            let stale = c.append(&doc, Some(Uid(Default::default())), &edits).await;
            assert_eq!(stale.unwrap_err().code(), Some("doc_not_found"));

            let snapshot = Snapshot { seq: 1.into(), state: raw("1.0") };
            c.save_snapshot(&doc, Some(created.uid), &snapshot).await.unwrap();
            assert_eq!(c.prune(&doc, 1).await.unwrap(), 1.into());
            let loaded = c.load(&doc).await.unwrap().unwrap();
            assert_eq!((loaded.snapshot_seq, loaded.snapshot), (snapshot.seq, snapshot.state));
            let tail: Vec<Submission> = loaded.entries.into_iter().map(Into::into).collect();
            assert_eq!(tail, edits[1..]);
            let pruned = c.history(&doc, Some(Seq::ZERO), None).await.unwrap_err();
            assert_eq!(pruned.problem().unwrap().earliest_seq(), Some(1.into()));

            let batch = ["gone", "a"];
            let batch = batch.map(|doc| Append {
                doc_id: id(doc),
                uid: None,
                entries: vec![edit(3, "[]")],
            });
            let results = c.append_batch(&batch).await.unwrap();
            assert_eq!(results[0].as_ref().unwrap_err().code(), Some("doc_not_found"));
            assert_eq!(results[1].as_ref().unwrap(), &Seq::from(3));

            c.delete_doc(&doc).await.unwrap();
            assert_eq!(c.load(&doc).await.unwrap(), None);
        });
    }
}

#[test]
fn every_id_is_one_path_segment() {
    let t = tenant();
    let c = client(&t);
    for name in ["a/b", "a%2Fb", "a\\b", "a ", "a", "A", "a?b#c", "%2e%2E", "...", "../a", "é😀+"]
    {
        let created = block_on(c.create_doc(&id(name), None, &raw("0"))).unwrap();
        assert_eq!((created.id.as_str(), created.is_new), (name, true));
    }
}

#[test]
fn reads_follow_more_and_next() {
    let t = annals_tests::Node::memory().tenant();
    t.create("a", "opaque", json!(0));
    t.fill("a", 1..=10_010);
    let (c, doc) = (client(&t), id("a"));
    block_on(async {
        let all = c.load(&doc).await.unwrap().unwrap().entries;
        assert!(all.iter().map(|entry| entry.seq.get()).eq(1..=10_010));
        let part = c.history(&doc, None, Some(10_005.into())).await.unwrap().unwrap();
        assert_eq!(part.entries, all[..10_005]);

        let mut threads = Vec::new();
        for n in 0..1001 {
            let thread = raw(&format!(r#"{{"createdAt":{n}}}"#));
            let saved = Thread::new(id(&n.to_string()), thread.clone()).unwrap();
            c.save_comment(&doc, &saved, None).await.unwrap();
            c.create_doc(&id(&format!("n/{n:04}")), None, &thread).await.unwrap();
            threads.push(thread);
        }
        assert_eq!(c.list_comments(&doc).await.unwrap(), threads);
        let docs = c.list_docs("n/").try_concat().await.unwrap();
        assert!(
            docs.iter().map(|doc| doc.id.to_string()).eq((0..1001).map(|n| format!("n/{n:04}")))
        );
    });
}

#[test]
fn a_thread_is_replaced_only_over_what_was_read() {
    let t = tenant();
    t.create("a", "opaque", json!(0));
    let (c, doc) = (client(&t), id("a"));
    let thread = |n| Thread::new(id("t/1"), raw(&format!(r#"{{"createdAt":{n}}}"#))).unwrap();
    block_on(async {
        c.save_comment(&doc, &thread(1), None).await.unwrap();
        let etag = c.comment(&doc, &id("t/1")).await.unwrap().etag();
        c.save_comment(&doc, &thread(2), Some(etag)).await.unwrap();
        let late = c.save_comment(&doc, &thread(3), Some(etag)).await;
        assert_eq!(late.unwrap_err().code(), Some("version_mismatch"));
        c.delete_comment(&doc, &id("t/1")).await.unwrap();
        assert_eq!(c.list_comments(&doc).await.unwrap(), []);
    });
}

#[test]
fn only_doc_not_found_is_none() {
    let doc: DocId = id("a");
    let problem = |status: u16, code: &str| {
        let body = json!({"status": status, "code": code, "detail": "no"}).to_string();
        reply(status, "application/problem+json", &body)
    };
    let own = [problem(404, "not_found"), problem(500, "internal")];
    for reply in foreign_replies().map(|(_, reply)| reply).into_iter().chain(own) {
        let c = Client::new(&Mock::always(reply).url, "key").unwrap().retrying_for(Duration::ZERO);
        block_on(async {
            c.load(&doc).await.unwrap_err();
            c.history(&doc, None, None).await.unwrap_err();
            c.state(&doc, At::Head).await.unwrap_err();
            c.delete_doc(&doc).await.unwrap_err();
            c.delete_comment(&doc, &id("t")).await.unwrap_err();
        });
    }
}

#[test]
fn pages_of_two_documents_with_one_id_are_never_joined() {
    let page = |uid: u8, seq: u8, more: bool| {
        let entry = json!({"seq": seq, "clientId": "c", "createdAt": 0, "patches": []});
        let body = json!({
            "uid": format!("{uid:032}"), "format": "opaque", "snapshotSeq": 0, "snapshot": 0,
            "entries": [entry], "headSeq": 2, "earliestSeq": 0, "more": more,
        });
        reply(200, "application/json", &body.to_string())
    };
    let server = Mock::in_turn([page(1, 1, true), page(2, 2, false)]);
    let loaded = block_on(Client::new(&server.url, "key").unwrap().load(&id("a")));
    assert!(matches!(loaded, Err(Error::Replaced)), "{loaded:?}");
}

#[test]
fn a_silent_server_is_given_up_on() {
    for start in [String::new(), unfinished_export()] {
        let server = Mock::stalling(start);
        let c = Client::with_timeout(&server.url, "key", Duration::from_millis(200)).unwrap();
        let c = c.retrying_for(Duration::ZERO);
        let export = block_on(async { c.export(None).await?.try_collect::<Vec<_>>().await });
        assert!(matches!(&export, Err(Error::Connection(e)) if e.is_timeout()), "{export:?}");
    }
}
