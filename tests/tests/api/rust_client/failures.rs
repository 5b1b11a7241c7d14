//! Each refusal arrives as the trait's own error, and no failure as a missing document.

use std::time::Duration;

use annals_client::HttpStorage;
use annals_model::{Budget, CommentId, DocId, FormatName, Limit, PageRequest, Snapshot};
use annals_store::{
    CollabStorage, Error,
    storage::{NewDoc, OnExisting, Range, Stage},
};
use annals_tests::{block_on, json, tenant};

use super::{client, entry, id, problem, raw, storage};
use crate::commands::mock::{Mock, foreign_replies, reply};

macro_rules! assert_fails {
    ($call:expr, $($error:tt)+) => {{
        let error = block_on($call).map(drop).unwrap_err();
        assert!(matches!(&error, $($error)+), "{error:?}");
    }};
}

fn new_doc(name: &str, format: &str) -> NewDoc {
    NewDoc::new(id(name), id(format), raw("0"))
}

#[test]
fn refusals_of_content_are_typed() {
    let t = tenant();
    t.type_text("a", "Hi");
    let (s, a) = (storage(&t), id("a"));
    assert_fails!(
        s.append(&a, None, &[entry(3, r#"[{"at":9,"insert":"!"}]"#)]),
        Error::InvalidPatch { seq, reason } if seq.get() == 3 && !reason.contains("was stored")
    );
    let many = Vec::from_iter((3..10_004).map(|seq| entry(seq, "[]")));
    assert_fails!(s.append(&a, None, &many), Error::TooLarge(Limit::EntriesPerRequest));
    let wrong = Snapshot { seq: 1.into(), state: raw(r#""Ho""#) };
    let saved = s.save_snapshot(&a, None, &wrong, OnExisting::Refuse);
    assert_fails!(saved, Error::InvalidSnapshot(_));
    assert_fails!(s.create_doc(new_doc("b", "mine")), Error::Invalid(why) if why.contains("`mine`"));
    assert_eq!(t.head("a"), 2);
}

#[test]
fn refusals_of_governance_are_typed() {
    let t = tenant();
    t.create("a", "opaque", json!(0));
    let (s, a) = (storage(&t), id("a"));
    let (writer, other) =
        (storage(&t.scoped(&["write"])), Snapshot { seq: 0.into(), state: raw("1") });
    block_on(writer.init()).unwrap();
    assert_fails!(
        writer.save_snapshot(&a, None, &other, OnExisting::Replace),
        Error::SnapshotExists
    );
    assert_fails!(writer.info(&a), Error::Backend(cause) if cause.to_string().contains("forbidden"));
    let stranger = HttpStorage::new(client(&t.url(), "wrong"));
    assert_fails!(stranger.init(), Error::Backend(it) if it.to_string().contains("unauthenticated"));

    t.hold("document", "a");
    assert_fails!(s.delete_doc(&a), Error::LegalHold);
    t.change(json!({"quota": {"documents": 1}})).ok();
    assert_fails!(s.create_doc(new_doc("b", "opaque")), Error::QuotaExceeded("documents"));
    t.change(json!({"suspended": true})).ok();
    assert_fails!(s.append(&a, None, &[entry(1, "[]")]), Error::TenantSuspended);
}

#[test]
fn a_refusal_is_typed_by_its_fields_whatever_its_words() {
    let refusing = |code: &str, field: &str, value: &str| {
        let body = json!({"status": 403, "code": code, "detail": "other words", field: value});
        Mock::always(reply(403, "application/problem+json", &body.to_string()))
    };
    let save = async |mock: Mock| {
        let (s, snapshot) =
            (HttpStorage::new(client(&mock.url, "key")), new_doc("a", "opaque").snapshot);
        s.save_snapshot(&id("a"), None, &snapshot, OnExisting::Replace).await
    };
    assert_fails!(save(refusing("forbidden", "scope", "prune")), Error::SnapshotExists);
    assert_fails!(save(refusing("forbidden", "scope", "write")), Error::Backend(_));
    let full = refusing("quota_exceeded", "quota", "storedBytes");
    assert_fails!(save(full), Error::QuotaExceeded("storedBytes"));
}

#[test]
fn what_http_cannot_carry_is_refused_and_stores_nothing() {
    let t = tenant();
    let s = storage(&t);
    let late = Snapshot { seq: 5.into(), state: raw("0") };
    let new = NewDoc::new(id("a"), FormatName::OPAQUE, raw("0"));
    assert_fails!(s.create_doc(NewDoc { snapshot: late, ..new.clone() }), Error::Unsupported(_));
    assert_fails!(s.stage(Stage::New(new)), Error::Unsupported(_));
    t.get("/v1/docs/a").assert_problem(404, "doc_not_found");
}

#[test]
fn no_comment_id_reaches_its_document() {
    for dots in [".", ".."] {
        assert!(dots.parse::<CommentId>().unwrap_err().to_string().contains("`..`"));
        assert!(raw(&format!("\"{dots}\"")).to::<CommentId>().is_err());
    }
    let t = tenant();
    t.create("a", "opaque", json!(0));
    for near in ["%2e%2e", ".%2E", "../", "..\\", "./..", ".. ", "..?", "..#"] {
        block_on(storage(&t).delete_comment(&id("a"), &id(near))).unwrap();
        t.get("/v1/docs/a").ok();
    }
}

#[test]
fn only_doc_not_found_is_none() {
    let own = [(500, problem(500, "internal")), (503, problem(503, "unavailable"))];
    for (status, reply) in foreign_replies().into_iter().chain(own) {
        let s = client(&Mock::always(reply).url, "key").retrying_for(Duration::ZERO);
        let (s, a): (_, DocId) = (HttpStorage::new(s), id("a"));
        let errors = block_on(async {
            [
                s.init().await.unwrap_err(),
                s.load(&a, Budget::REPLY).await.unwrap_err(),
                s.history(&a, Range::ALL, Budget::REPLY).await.unwrap_err(),
                s.info(&a).await.unwrap_err(),
                s.prune(&a, 1).await.unwrap_err(),
                s.comment(&a, &id("t")).await.unwrap_err(),
                s.list_comments(&a, PageRequest::first(1)).await.unwrap_err(),
                s.named_version(&a, &id("v")).await.unwrap_err(),
                s.list_versions(&a, PageRequest::first(1)).await.unwrap_err(),
                s.authors(&a, PageRequest::first(1)).await.unwrap_err(),
                s.append(&a, None, &[entry(1, "[]")]).await.unwrap_err(),
            ]
        });
        for error in errors {
            let is_right = match status {
                502 | 503 => matches!(error, Error::Unavailable(_)),
                _ => matches!(error, Error::Backend(_)),
            };
            assert!(is_right, "{status}: {error:?}");
        }
    }
}
