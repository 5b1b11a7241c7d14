//! Naming a version while the history that it was read from goes away.

use annals_model::VersionName;

use super::*;

/// Names seq 1, and runs `meanwhile` after the state was read and before it is saved.
async fn refusal(meanwhile: impl AsyncFnOnce(&Documents)) -> Error {
    let (documents, storage) = start("text", policy(2, 0)).await;
    append(&documents, typing(1..=2)).await.unwrap();
    documents.save_snapshot(&id(), None, snapshot(2, r#""12""#), OnExisting::Refuse).await.unwrap();
    let (doc, name): (_, VersionName) = (id(), "v".parse().unwrap());
    let mut held = storage.hold("save_version");
    let rival = async {
        held.arrival().await;
        meanwhile(&documents).await;
        drop(held);
    };
    let (named, ()) = tokio::join!(documents.name_version(&doc, None, name.clone(), seq(1)), rival);
    assert_eq!(documents.storage().named_version(&doc, &name).await.unwrap(), None);
    named.unwrap_err()
}

#[tokio::test]
async fn a_state_whose_history_went_meanwhile_is_not_saved() {
    let error = refusal(async |documents| {
        documents.prune(&id(), 1).await.unwrap();
    });
    assert!(matches!(error.await, Error::HistoryPruned { earliest } if earliest == seq(2)));
}

#[tokio::test]
async fn a_state_whose_document_went_meanwhile_is_not_saved_to_its_successor() {
    let error = refusal(async |documents| {
        documents.delete(&id()).await.unwrap();
        create(documents, "text", "").await;
        append(documents, vec![insert(1, 0, "x")]).await.unwrap();
    });
    assert!(matches!(error.await, Error::DocNotFound));
}
