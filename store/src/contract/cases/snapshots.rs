//! Saving snapshots, and which one `load` starts from.

use super::prelude::*;

cases![
    load_gives_the_latest_snapshot_and_its_tail,
    the_latest_snapshot_goes_by_seq_not_by_arrival,
    a_snapshot_is_replaced_when_asked,
    a_different_snapshot_is_refused_unless_asked,
    an_identical_snapshot_changes_nothing,
    a_snapshot_past_the_head_is_refused,
];

async fn load_gives_the_latest_snapshot_and_its_tail(s: Probe) -> Verdict {
    let id = s.doc("doc", 12, &[]).await?;
    for at in [2, 9, 10, 12] {
        s.save_snapshot(&id, None, &snapshot(at), OnExisting::Refuse).await?;
        let slice = s.latest(&id).await?;
        spans("load", &slice, at, 12)?;
        same("floor and head", (slice.doc.earliest_seq, slice.doc.head_seq), (seq(0), seq(12)))?;
    }
    spans("the log under the snapshots", &s.slice(&id, Range::ALL).await?, 0, 12)
}

async fn the_latest_snapshot_goes_by_seq_not_by_arrival(s: Probe) -> Verdict {
    let id = s.doc("doc", 5, &[4, 2]).await?;
    spans("load", &s.latest(&id).await?, 4, 5)?;
    spans("history", &s.slice(&id, range(3, 5)).await?, 2, 5)
}

async fn a_snapshot_is_replaced_when_asked(s: Probe) -> Verdict {
    let id = s.doc("doc", 5, &[2, 4]).await?;
    for at in [0, 2, 4] {
        s.save_snapshot(&id, None, &rival_snapshot(at, at), OnExisting::Replace).await?;
        let slice = s.slice(&id, range(at, 5)).await?;
        same("history", slice.snapshot, rival_snapshot(at, at))?;
        same_edits("the entries after it", &slice.entries, &entries(at + 1, 5))?;
    }
    same("load", s.latest(&id).await?.snapshot, rival_snapshot(4, 4))?;
    same("the floor with two snapshots kept", s.prune(&id, 2).await?, Some(seq(2)))
}

async fn a_different_snapshot_is_refused_unless_asked(s: Probe) -> Verdict {
    let id = s.doc("doc", 3, &[2]).await?;
    for at in [0, 2] {
        let saved = s.save_snapshot(&id, None, &rival_snapshot(at, 1), OnExisting::Refuse).await;
        refused!("save_snapshot", saved, Error::SnapshotExists)?;
        spans("history", &s.slice(&id, range(at, 3)).await?, at, 3)?;
    }
    Ok(())
}

async fn an_identical_snapshot_changes_nothing(s: Probe) -> Verdict {
    let id = s.doc("doc", 3, &[2]).await?;
    let before = s.latest(&id).await?;
    for existing in [OnExisting::Refuse, OnExisting::Replace] {
        s.save_snapshot(&id, None, &snapshot(2), existing).await?;
    }
    same("load", s.latest(&id).await?, before)?;
    same("the floor with two snapshots kept", s.prune(&id, 2).await?, Some(seq(0)))
}

async fn a_snapshot_past_the_head_is_refused(s: Probe) -> Verdict {
    let id = s.doc("doc", 2, &[]).await?;
    let saved = s.save_snapshot(&id, None, &snapshot(3), OnExisting::Replace).await;
    refused!("save_snapshot", saved, Error::SeqConflict { head } if head == seq(2))?;
    s.append(&id, None, &[entry(3)]).await?;
    spans("load once the log is there", &s.latest(&id).await?, 0, 3)
}
