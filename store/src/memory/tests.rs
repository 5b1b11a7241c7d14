//! What `MemoryStorage` promises beyond the contract.

use annals_model::{FormatName, Json, Patches};

use super::*;

fn snapshot(seq: u32, state: &str) -> Snapshot {
    Snapshot { seq: seq.into(), state: Json::of(state).unwrap() }
}

fn thread(id: &str, created_at: u32) -> Thread {
    let json = Json::parse(&format!(r#"{{"createdAt":{created_at}}}"#)).unwrap();
    Thread::new(id.parse().unwrap(), json).unwrap()
}

/// A document with two entries and a snapshot at its head.
async fn written(storage: &MemoryStorage) -> DocInfo {
    let id: DocId = "doc".parse().unwrap();
    let new = NewDoc::new(id.clone(), FormatName::OPAQUE, snapshot(0, "first").state);
    let created_at = storage.create_doc(new).await.unwrap().doc.created_at;
    let entries = [1, 2].map(|seq: u32| Entry {
        seq: seq.into(),
        client_id: "c".parse().unwrap(),
        user_id: None,
        created_at,
        patches: Patches::of(&[seq]).unwrap(),
    });
    storage.append(&id, None, &entries).await.unwrap();
    storage.save_snapshot(&id, None, &snapshot(2, "head"), OnExisting::Refuse).await.unwrap();
    storage.info(&id).await.unwrap().unwrap()
}

#[tokio::test]
async fn a_reader_keeps_its_snapshots_and_threads() {
    let storage = MemoryStorage::new();
    let id = written(&storage).await.id;
    storage.save_comment(&id, &thread("a", 1), &IfMatch::Always).await.unwrap();
    let mut reader = storage.reader(&id).await.unwrap().unwrap();

    storage.save_snapshot(&id, None, &snapshot(2, "new"), OnExisting::Replace).await.unwrap();
    storage.save_comment(&id, &thread("a", 2), &IfMatch::Always).await.unwrap();
    storage.save_comment(&id, &thread("b", 2), &IfMatch::Always).await.unwrap();
    storage.prune(&id, 1).await.unwrap();

    assert_eq!(reader.snapshot_at(1.into()).await.unwrap(), snapshot(0, "first"));
    assert_eq!(reader.snapshots_after(Seq::ZERO).await.unwrap(), [snapshot(2, "head")]);
    assert_eq!(reader.comments(PageRequest::first(9)).await.unwrap().items, [thread("a", 1)]);
    let pruned = reader.entries(Seq::ZERO, 2.into(), Budget::REPLY).await;
    assert!(matches!(pruned, Err(Error::HistoryPruned { .. })), "{pruned:?}");
}

#[tokio::test]
async fn a_commit_yields_to_a_prune_and_a_thread_that_came_meanwhile() {
    let storage = MemoryStorage::new();
    let doc = written(&storage).await;
    let mut staging = storage.stage(Stage::Extend(doc.clone())).await.unwrap();
    staging.add_snapshots(vec![snapshot(1, "staged")]).await.unwrap();
    assert!(staging.add_comment(thread("a", 1)).await.unwrap());
    assert!(staging.add_comment(thread("b", 3)).await.unwrap());

    storage.prune(&doc.id, 1).await.unwrap();
    storage.save_comment(&doc.id, &thread("a", 2), &IfMatch::Always).await.unwrap();
    staging.commit().await.unwrap();

    assert_eq!(storage.prune(&doc.id, 2).await.unwrap(), Some(2.into()));
    let threads = storage.list_comments(&doc.id, PageRequest::first(9)).await.unwrap();
    assert_eq!(threads.items, [thread("a", 2), thread("b", 3)]);
}
