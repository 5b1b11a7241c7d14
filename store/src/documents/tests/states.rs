//! Creating a document and reading its versions.

use annals_model::Entry;

use super::*;
use crate::{CollabStorage, storage::NewDoc};

#[tokio::test]
async fn creating_checks_the_format_and_never_overwrites() {
    let documents = node(&Faulty::new(), Policy::default());
    let create = |format: &str, state| documents.create(id(), format.parse().ok(), json(state));
    assert_fails!(create("rtf", "0").await, Error::Invalid(why) if why.contains("opaque, text"));
    assert_fails!(create("text", "0").await, Error::InvalidSnapshot(_));
    assert_fails!(documents.state(&id(), None).await, Error::DocNotFound);

    let first = documents.create(id(), None, json("1")).await.unwrap();
    let again = create("text", r#""2""#).await.unwrap();
    assert_eq!((first.is_new, again.is_new), (true, false));
    assert_eq!(again.doc.format, FormatName::OPAQUE);
    assert_eq!(documents.state(&id(), None).await.unwrap(), snapshot(0, "1"));
}

#[tokio::test]
async fn every_kept_version_can_be_read_and_no_other() {
    let (documents, _) = start("text", policy(3, 3)).await;
    append(&documents, typing(1..=11)).await.unwrap();
    for at in 3..=11 {
        assert_eq!(text(&documents, at).await.unwrap(), typed(at));
    }
    assert_eq!(documents.state(&id(), None).await.unwrap(), snapshot(11, r#""12345678901""#));
    assert_fails!(text(&documents, 12).await, Error::NotFound(_));
    assert_fails!(text(&documents, 2).await, Error::HistoryPruned { earliest } if earliest == seq(3));
}

#[tokio::test]
async fn an_opaque_document_has_a_state_only_at_its_snapshots() {
    let (documents, _) = start("opaque", Policy::default()).await;
    append(&documents, typing(1..=1)).await.unwrap();
    assert_eq!(text(&documents, 0).await.unwrap(), "");
    for at in [None, Some(1)] {
        assert_fails!(text(&documents, at).await, Error::NotReplayable(_));
    }
    assert_fails!(text(&documents, 2).await, Error::NotFound(_));
}

#[tokio::test]
async fn a_tail_longer_than_a_reply_is_replayed_whole() {
    let rarely = policy(1_000_000, 0);
    let (documents, storage) = start("text", rarely).await;
    append(&documents, typing(1..=10_000)).await.unwrap();
    append(&documents, typing(10_001..=10_005)).await.unwrap();
    assert!(documents.load(&id()).await.unwrap().more);
    assert_eq!(text(&documents, 10_003).await.unwrap(), typed(10_003));
    assert_eq!(append(&node(&storage, rarely), typing(10_006..=10_006)).await.unwrap(), 10_006);
}

#[tokio::test]
async fn a_corrupt_document_says_so_and_can_be_erased() {
    for (start, patches) in [("7", "[]"), (r#""""#, r#"[{"secret":1}]"#)] {
        let storage = Faulty::new();
        storage.create_doc(NewDoc::new(id(), "text".parse().unwrap(), json(start))).await.unwrap();
        let Submission { client_id, user_id, patches, .. } = edit(1, patches);
        let entry = Entry { seq: seq(1), client_id, user_id, created_at: world::now(), patches };
        storage.append(&id(), None, &[entry]).await.unwrap();

        let documents = node(&storage, Policy::default());
        assert_fails!(text(&documents, None).await, Error::Corrupt(why) if !why.contains("secret"));
        assert_fails!(append(&documents, typing(2..=2)).await, Error::Corrupt(_));
        documents.delete(&id()).await.unwrap();
        assert_fails!(documents.load(&id()).await, Error::DocNotFound);
    }
}

#[tokio::test]
async fn a_format_that_only_its_owner_knows_is_read_but_not_written() {
    let storage = Faulty::new();
    storage.create_doc(NewDoc::new(id(), "stock".parse().unwrap(), json("7"))).await.unwrap();
    let documents = node(&storage, Policy::default());
    assert_eq!(documents.state(&id(), None).await.unwrap(), snapshot(0, "7"));
    assert_fails!(append(&documents, typing(1..=1)).await, Error::NotReplayable(_));
}
