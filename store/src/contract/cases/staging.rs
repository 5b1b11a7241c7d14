//! `stage`: many steps that appear together.

use super::{documents::is_unknown, prelude::*};
use crate::storage::{Stage, Staging};

cases![
    a_staged_document_appears_only_on_commit: GivenTimes,
    a_dropped_staging_stores_nothing: GivenTimes,
    a_staging_extends_a_document_and_keeps_what_it_had: GivenTimes,
    a_staging_follows_the_rules_of_the_log: GivenTimes,
    a_staging_is_refused_if_its_document_changed: GivenTimes,
    a_staging_and_a_rival_write_never_both_win: GivenTimes,
];

async fn has_version(staging: &mut dyn Staging, at: u64, base: u64) -> Verdict {
    let expected = (snapshot(base), entries(base + 1, at));
    same(&format!("version {at}"), staging.version(seq(at)).await?, expected)
}

/// Stages `log` and a thread, and commits.
async fn import(s: &Probe, stage: Stage, log: Vec<Entry>) -> crate::Result<()> {
    let mut staging = s.stage(stage).await?;
    staging.append(log).await?;
    staging.add_comment(thread("t", 1)).await?;
    staging.commit().await
}

async fn a_staged_document_appears_only_on_commit(s: Probe) -> Verdict {
    let id = s.id("doc");
    let mut staging = supported!(s.stage(Stage::New(new_doc(&id, snapshot(0)))).await)?;
    staging.append(entries(1, 3)).await?;
    staging.add_snapshots(vec![rival_snapshot(2, 1)]).await?;
    staging.append(entries(4, 6)).await?;
    staging.add_snapshots(vec![snapshot(2), snapshot(5)]).await?;
    same("a new thread is added", staging.add_comment(thread("t", 1)).await?, true)?;
    same("its id is added again", staging.add_comment(thread("t", 2)).await?, false)?;
    for (at, base) in [(0, 0), (1, 0), (4, 2), (5, 5), (6, 5)] {
        has_version(&mut *staging, at, base).await?;
    }
    is_unknown(&s, &id).await?;

    staging.commit().await?;
    same("the log", s.slice(&id, Range::ALL).await?.entries, entries(1, 6))?;
    spans("history", &s.slice(&id, range(4, 6)).await?, 2, 6)?;
    same("threads", s.threads(&id).await?, vec![thread("t", 1)])?;
    s.append(&id, None, &[entry(7)]).await?;
    spans("load after one more append", &s.latest(&id).await?, 5, 7)
}

async fn a_dropped_staging_stores_nothing(s: Probe) -> Verdict {
    let (new, old) = (s.id("new"), s.doc("old", 0, &[]).await?);
    for stage in [Stage::New(new_doc(&new, snapshot(0))), Stage::Extend(s.doc_info(&old).await?)] {
        let mut staging = supported!(s.stage(stage).await)?;
        staging.append(vec![rival_entry(1, 1)]).await?;
        staging.add_snapshots(vec![rival_snapshot(1, 1)]).await?;
        staging.add_comment(thread("t", 1)).await?;
    }
    is_unknown(&s, &new).await?;
    s.create_doc(new_doc(&new, snapshot(0))).await?;
    for id in [new, old] {
        s.append(&id, None, &[entry(1)]).await?;
        spans("load", &s.latest(&id).await?, 0, 1)?;
        same("threads", s.threads(&id).await?, vec![])?;
    }
    Ok(())
}

async fn a_staging_extends_a_document_and_keeps_what_it_had(s: Probe) -> Verdict {
    let id = s.doc("doc", 3, &[3]).await?;
    s.put_thread(&id, &thread("a", 1)).await?;
    let before = s.latest(&id).await?;
    let mut staging = supported!(s.stage(Stage::Extend(before.doc.clone())).await)?;
    staging.append(entries(4, 6)).await?;
    staging.add_snapshots(vec![snapshot(1), rival_snapshot(3, 1), snapshot(5)]).await?;
    same("a stored id is added", staging.add_comment(thread("a", 2)).await?, false)?;
    same("a new thread is added", staging.add_comment(thread("b", 1)).await?, true)?;
    for (at, base) in [(0, 0), (2, 1), (3, 3), (4, 3), (6, 5)] {
        has_version(&mut *staging, at, base).await?;
    }
    same("load before the commit", &s.latest(&id).await?, &before)?;

    staging.commit().await?;
    for (from, base) in [(0, 0), (2, 1), (4, 3), (6, 5)] {
        spans("history", &s.slice(&id, range(from, 6)).await?, base, 6)?;
    }
    same("the uid", s.doc_info(&id).await?.uid, before.doc.uid)?;
    same("threads", s.threads(&id).await?, vec![thread("a", 1), thread("b", 1)])
}

async fn a_staging_follows_the_rules_of_the_log(s: Probe) -> Verdict {
    let id = s.id("doc");
    let new = || Stage::New(new_doc(&id, snapshot(0)));
    let gap = supported!(import(&s, new(), vec![entry(1), entry(3)]).await);
    refused!("a gap", gap, Error::SeqConflict { .. })?;
    let late = Entry { created_at: time(0), ..entry(2) };
    refused!(
        "time running backwards",
        import(&s, new(), vec![entry(1), late]).await,
        Error::Invalid(_)
    )?;
    let ahead = async {
        let mut staging = s.stage(new()).await?;
        staging.add_snapshots(vec![snapshot(1)]).await?;
        staging.commit().await
    };
    refused!("a snapshot past the head", ahead.await, Error::SeqConflict { .. })?;
    is_unknown(&s, &id).await
}

async fn a_staging_is_refused_if_its_document_changed(s: Probe) -> Verdict {
    let id = s.doc("doc", 1, &[]).await?;
    let taken = supported!(import(&s, Stage::New(new_doc(&id, snapshot(0))), vec![]).await);
    refused!("a taken id", taken, Error::AlreadyExists(_))?;

    let stale = Stage::Extend(s.doc_info(&id).await?);
    s.append(&id, None, &[entry(2)]).await?;
    for log in [vec![], vec![rival_entry(2, 1)]] {
        refused!("a moved head", import(&s, stale.clone(), log).await, Error::SeqConflict { .. })?;
    }
    spans("load", &s.latest(&id).await?, 0, 2)?;
    same("threads", s.threads(&id).await?, vec![])?;

    s.delete_doc(&id).await?;
    refused!("an erased one", import(&s, stale.clone(), vec![entry(2)]).await, Error::DocNotFound)?;
    s.doc("doc", 1, &[]).await?;
    refused!("a re-created one", import(&s, stale, vec![entry(2)]).await, Error::DocNotFound)?;
    spans("load of the re-created one", &s.latest(&id).await?, 0, 1)
}

async fn a_staging_and_a_rival_write_never_both_win(s: Probe) -> Verdict {
    let (new, old) = (s.id("new"), s.doc("old", 0, &[]).await?);
    let stages = [Stage::New(new_doc(&new, snapshot(0))), Stage::Extend(s.doc_info(&old).await?)];
    for (id, stage) in [new, old].into_iter().zip(stages) {
        let mut staging = supported!(s.stage(stage).await)?;
        staging.append(entries(1, 2)).await?;
        staging.add_comment(thread("t", 1)).await?;
        let write = |s: Probe, id| async move {
            s.create_doc(new_doc(&id, snapshot(0))).await?;
            s.append(&id, None, &[rival_entry(1, 1)]).await
        };
        let rival = s.meanwhile(&id, write).await;
        let (committed, rival) = (staging.commit().await, rival.await?);
        let (log, threads) = if committed.is_ok() {
            refused!("the rival", rival, Error::SeqConflict { .. } | Error::Unavailable(_))?;
            (entries(1, 2), vec![thread("t", 1)])
        } else {
            refused!("commit", committed, Error::SeqConflict { .. } | Error::AlreadyExists(_))?;
            rival?;
            (vec![rival_entry(1, 1)], vec![])
        };
        same("the winner's log", s.latest(&id).await?.entries, log)?;
        same("the winner's threads", s.threads(&id).await?, threads)?;
    }
    Ok(())
}
