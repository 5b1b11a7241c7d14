//! Long replays beside other work.

use annals_model::{At, content::Origin};
use futures_util::FutureExt;

use super::*;
use crate::documents::turns::PER_TENANT;

/// Long enough to be read in three pages.
async fn long_document() -> (Documents, Arc<Faulty>) {
    let (documents, storage) = start("text", policy(5000, 0)).await;
    append(&documents, typing(1..=9000)).await.unwrap();
    (documents, storage)
}

fn spawn_blame(documents: &Documents) -> tokio::task::JoinHandle<Result<String>> {
    let documents = documents.clone();
    tokio::spawn(async move {
        let spans = documents.blame(&id(), At::Head).await?.spans;
        Ok(spans.into_iter().filter_map(|span| span.text).collect())
    })
}

#[tokio::test]
async fn a_blame_of_many_pages_sees_one_moment() {
    let (documents, storage) = long_document().await;
    let mut held = storage.hold("entries");
    let blame = spawn_blame(&documents);
    held.arrival().await;
    append(&documents, typing(9001..=9002)).await.unwrap();
    drop(held);
    assert_eq!(blame.await.unwrap().unwrap(), typed(9000));
}

#[tokio::test]
async fn an_abandoned_replay_reads_no_further() {
    let (documents, storage) = long_document().await;
    let mut held = storage.hold("entries");
    let blame = spawn_blame(&documents);
    held.arrival().await;
    storage.calls();
    blame.abort();
    assert!(blame.await.unwrap_err().is_cancelled());
    drop(held);
    // All turns are free only once no replay is running.
    let mut turns = Vec::new();
    for _ in 0..PER_TENANT {
        turns.push(documents.sequencers.turns.take(documents.tenant).await.unwrap());
    }
    assert_eq!(storage.calls(), [""; 0]);
}

#[tokio::test]
async fn one_tenants_replays_hold_up_only_its_own() {
    let (documents, storage) = start("text", Policy::default()).await;
    append(&documents, typing(1..=3)).await.unwrap();
    let mut running = Vec::new();
    for _ in 0..PER_TENANT {
        let mut held = storage.hold("entries");
        let blame = spawn_blame(&documents);
        held.arrival().await;
        running.push((held, blame));
    }
    assert!(documents.sequencers.turns.take(documents.tenant).now_or_never().is_none());
    let waiting = spawn_blame(&documents);

    let other = Documents { tenant: TenantId(world::random_uuid()), ..documents.clone() };
    assert_eq!(spawn_blame(&other).await.unwrap().unwrap(), "123");
    append(&documents, typing(4..=4)).await.unwrap();
    assert_eq!(text(&documents, None).await.unwrap(), "1234");

    running.pop();
    assert_eq!(waiting.await.unwrap().unwrap(), "1234");
}

#[tokio::test]
async fn a_restore_undoes_what_is_appended_meanwhile() {
    for call in ["entries", "append"] {
        let (documents, storage) = start("text", Policy::default()).await;
        append(&documents, typing(1..=3)).await.unwrap();
        let mut held = storage.hold(call);
        let restorer = documents.clone();
        let restore =
            tokio::spawn(async move { restorer.restore(&id(), None, seq(2), None).await });
        held.arrival().await;
        append(&node(&storage, Policy::default()), vec![insert(4, 0, "x")]).await.unwrap();
        drop(held);
        assert_eq!(restore.await.unwrap().unwrap(), seq(5));
        assert_eq!(text(&documents, None).await.unwrap(), "12");
    }
}

#[tokio::test]
async fn content_carries_the_origins_of_a_blame_or_a_diff() {
    let (documents, _) = start("text", Policy::default()).await;
    let entries = vec![insert(1, 0, "ab"), edit(2, r#"[{"at":1,"delete":1,"insert":"c"}]"#)];
    append(&documents, entries).await.unwrap();
    let blamed = documents.blamed(&id(), At::Head).await.unwrap();
    let compared = documents.compared(&id(), [seq(1).into(), seq(2).into()]).await.unwrap();
    for (tracked, expected) in [(blamed, "a+1 c+2"), (compared, "a b-2 c+2")] {
        let pieces = tracked.content.pieces().map(|(text, credit)| match &credit.origin {
            Origin::Base => text.to_owned(),
            Origin::Inserted(edit) => format!("{text}+{}", edit.seq),
            Origin::Deleted(edit) => format!("{text}-{}", edit.seq),
        });
        assert_eq!(Vec::from_iter(pieces).join(" "), expected);
    }
}
