//! Retention: what prune keeps, and the floor that it leaves.

use super::prelude::*;

cases![
    prune_keeps_the_newest_snapshots_and_what_follows,
    prune_does_nothing_for_zero_or_too_few_snapshots,
    reading_below_the_floor_is_history_pruned,
    a_snapshot_below_the_floor_is_refused,
    the_log_goes_on_after_every_entry_is_pruned,
    prune_spares_comments_and_other_documents,
];

async fn prune_keeps_the_newest_snapshots_and_what_follows(s: Probe) -> Verdict {
    let id = s.doc("doc", 11, &[2, 9, 4, 10]).await?;
    for (keep, floor) in [(4, 2), (3, 4), (3, 4), (4, 4), (2, 9), (1, 10)] {
        same(
            &format!("the floor after keeping {keep}"),
            s.prune(&id, keep).await?,
            Some(seq(floor)),
        )?;
        let slice = s.slice(&id, Range::ALL).await?;
        spans("history", &slice, floor, 11)?;
        same(
            "floor and head",
            (slice.doc.earliest_seq, slice.doc.head_seq),
            (seq(floor), seq(11)),
        )?;
        spans("load", &s.latest(&id).await?, 10, 11)?;
    }
    Ok(())
}

async fn prune_does_nothing_for_zero_or_too_few_snapshots(s: Probe) -> Verdict {
    let id = s.doc("doc", 5, &[2, 4]).await?;
    for keep in [0, 3, 4, 1 << 32, u64::MAX] {
        same(&format!("the floor after keeping {keep}"), s.prune(&id, keep).await?, Some(seq(0)))?;
        spans("history", &s.slice(&id, Range::ALL).await?, 0, 5)?;
        spans("history from 3", &s.slice(&id, range(3, 5)).await?, 2, 5)?;
    }
    Ok(())
}

async fn reading_below_the_floor_is_history_pruned(s: Probe) -> Verdict {
    let id = s.doc("doc", 5, &[3]).await?;
    s.prune(&id, 1).await?;
    for range in [range(0, 1), range(2, 3), range(2, 9), Range { from: None, to: Some(seq(2)) }] {
        let history = s.history(&id, range, Budget::REPLY).await;
        refused!("history", history, Error::HistoryPruned { earliest } if earliest == seq(3))?;
        let entries = s.entries(&id, range, Budget::REPLY).await;
        refused!("entries", entries, Error::HistoryPruned { earliest } if earliest == seq(3))?;
    }
    spans("history at the floor", &s.slice(&id, range(3, 3)).await?, 3, 3)?;
    let page = found(s.entries(&id, Range::ALL, Budget::REPLY).await)?;
    same_edits("entries from the floor", &page.entries, &entries(4, 5))
}

async fn a_snapshot_below_the_floor_is_refused(s: Probe) -> Verdict {
    let id = s.doc("doc", 5, &[3]).await?;
    s.prune(&id, 1).await?;
    let saved = s.save_snapshot(&id, None, &snapshot(2), OnExisting::Replace).await;
    refused!("save_snapshot", saved, Error::HistoryPruned { earliest } if earliest == seq(3))?;
    s.save_snapshot(&id, None, &snapshot(3), OnExisting::Refuse).await?;
    spans("history", &s.slice(&id, Range::ALL).await?, 3, 5)
}

async fn the_log_goes_on_after_every_entry_is_pruned(s: Probe) -> Verdict {
    let id = s.doc("doc", 3, &[3]).await?;
    s.prune(&id, 1).await?;
    same("the head", s.doc_info(&id).await?.head_seq, seq(3))?;
    let restarted = s.append(&id, None, &[rival_entry(1, 1)]).await;
    refused!("an append at seq 1", restarted, Error::SeqConflict { head } if head == seq(3))?;
    s.append(&id, None, &entries(4, 5)).await?;
    spans("history", &s.slice(&id, Range::ALL).await?, 3, 5)
}

async fn prune_spares_comments_and_other_documents(s: Probe) -> Verdict {
    let (id, other) = (s.doc("a", 3, &[2]).await?, s.doc("a/b", 3, &[2]).await?);
    s.put_thread(&id, &thread("t", 1)).await?;
    s.prune(&id, 1).await?;
    same("threads", s.threads(&id).await?, vec![thread("t", 1)])?;
    spans("the other document", &s.slice(&other, Range::ALL).await?, 0, 3)
}
