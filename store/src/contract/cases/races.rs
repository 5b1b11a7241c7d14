//! Calls that run at the same time. Passing makes a fault unlikely; failing proves one.

use tokio::task::yield_now;
use tokio_util::sync::CancellationToken;

use super::{documents::is_unknown, prelude::*};
use crate::Result;

cases![
    racing_creates_make_one_document,
    racing_appends_of_one_seq_have_one_winner,
    racing_snapshots_of_one_seq_have_one_winner,
    racing_conditional_saves_have_one_winner,
    reads_beside_appends_see_whole_batches,
    reads_beside_prune_and_appends_see_no_gap,
    an_append_beside_delete_leaves_nothing,
];

const RACERS: u64 = 6;
const ROUNDS: u64 = 8;

/// The number of the only racer that succeeded. All others must have lost in the expected way.
#[track_caller]
fn winner(results: Vec<Result<()>>, is_loss: impl Fn(&Error) -> bool) -> Verdict<u64> {
    let mut winners = Vec::new();
    for (number, result) in (0..).zip(results) {
        match result {
            Ok(()) => winners.push(number),
            Err(error) if is_loss(&error) => {}
            Err(error) => return Err(error.into()),
        }
    }
    same("how many succeeded", winners.len(), 1)?;
    Ok(winners[0])
}

async fn racing_creates_make_one_document(s: Probe) -> Verdict {
    for round in 0..ROUNDS {
        let id = s.id(&round.to_string());
        let create =
            |s: Probe, id, n| async move { s.create_doc(new_doc(&id, rival_snapshot(0, n))).await };
        let replies = s.race(&id, RACERS, create).await?;
        let stored = s.latest(&id).await?;
        let mut made = Vec::new();
        for (number, reply) in (0..).zip(replies) {
            let reply = reply?;
            same("the document that a racer was given", &reply.doc, &stored.doc)?;
            made.extend(reply.is_new.then(|| rival_snapshot(0, number)));
        }
        same("the snapshots of those told `is_new`", made, vec![stored.snapshot])?;
    }
    Ok(())
}

async fn racing_appends_of_one_seq_have_one_winner(s: Probe) -> Verdict {
    let id = s.doc("doc", 0, &[]).await?;
    let mut log = Vec::new();
    for round in 0..ROUNDS {
        // Batches differ in length, so that what a loser left behind would stick out.
        let head = log.len() as u64;
        let batch = move |n| {
            Vec::from_iter((0..=(n + round) % 3).map(|index| rival_entry(head + 1 + index, n)))
        };
        let append = |s: Probe, id, n| async move { s.append(&id, None, &batch(n)).await };
        let results = s.race(&id, RACERS, append).await?;
        log.extend(batch(winner(results, |error| matches!(error, Error::SeqConflict { .. }))?));
        same_edits("the winners' entries", &s.latest(&id).await?.entries, &log)?;
    }
    Ok(())
}

async fn racing_snapshots_of_one_seq_have_one_winner(s: Probe) -> Verdict {
    let id = s.doc("doc", ROUNDS, &[]).await?;
    for at in 1..=ROUNDS {
        let save = |s: Probe, id, n| async move {
            s.save_snapshot(&id, None, &rival_snapshot(at, n), OnExisting::Refuse).await
        };
        let results = s.race(&id, RACERS, save).await?;
        let won = winner(results, |error| matches!(error, Error::SnapshotExists))?;
        same("the winner's snapshot", s.latest(&id).await?.snapshot, rival_snapshot(at, won))?;
    }
    Ok(())
}

async fn racing_conditional_saves_have_one_winner(s: Probe) -> Verdict {
    let id = s.doc("doc", 0, &[]).await?;
    let mut stored = thread("t", 0);
    s.put_thread(&id, &stored).await?;
    for round in 1..=ROUNDS {
        let (etag, edit) = (stored.etag(), move |n| thread("t", round * RACERS + n));
        let save = |s: Probe, id, n| async move {
            s.save_comment(&id, &edit(n), &IfMatch::OneOf(vec![etag])).await
        };
        let results = s.race(&id, RACERS, save).await?;
        stored = edit(winner(results, |error| matches!(error, Error::VersionMismatch))?);
        same("the winner's thread", s.threads(&id).await?, vec![stored.clone()])?;
    }
    Ok(())
}

const BATCH: u64 = 3;
const LAST: u64 = 20 * BATCH;

/// Appends up to [`LAST`], with a snapshot one short of each batch's end.
async fn write(s: Probe, id: DocId) -> Result<()> {
    for end in (BATCH..=LAST).step_by(BATCH as usize) {
        s.append(&id, None, &entries(end + 1 - BATCH, end)).await?;
        yield_now().await;
        s.save_snapshot(&id, None, &snapshot(end - 1), OnExisting::Refuse).await?;
        yield_now().await;
    }
    Ok(())
}

/// One step beside [`write`]: racers 0 to 2 each make one kind of read, and the others prune.
async fn observe(s: &Probe, id: &DocId, racer: u64) -> Verdict {
    let (doc, from, got) = match racer {
        0 => {
            let slice = s.latest(id).await?;
            same("load's snapshot", &slice.snapshot, &snapshot(slice.snapshot.seq.get()))?;
            (slice.doc, slice.snapshot.seq, slice.entries)
        }
        1 => {
            let slice = s.slice(id, Range::ALL).await?;
            same("history's snapshot", slice.snapshot, snapshot(slice.doc.earliest_seq.get()))?;
            (slice.doc.clone(), slice.doc.earliest_seq, slice.entries)
        }
        2 => {
            let page = found(s.entries(id, Range::ALL, Budget::REPLY).await)?;
            (page.doc.clone(), page.doc.earliest_seq, page.entries)
        }
        _ => return found(s.prune(id, racer - 2).await).map(drop),
    };
    same("the head is inside a batch", doc.head_seq.get() % BATCH != 0, false)?;
    same(
        "floor, snapshot, head are in order",
        [doc.earliest_seq, from, doc.head_seq].is_sorted(),
        true,
    )?;
    same_edits("a read up to its own head", &got, &entries(from.get() + 1, doc.head_seq.get()))
}

async fn observe_a_writer(s: &Probe, observers: u64) -> Verdict<DocId> {
    let id = s.doc("doc", 0, &[]).await?;
    let is_written = CancellationToken::new();
    let act = |s, id, racer| {
        let is_written = is_written.clone();
        async move {
            if racer == observers {
                let _on_any_exit = is_written.drop_guard();
                return Ok(write(s, id).await?);
            }
            while !is_written.is_cancelled() {
                observe(&s, &id, racer).await?;
                yield_now().await;
            }
            Ok(())
        }
    };
    s.race(&id, observers + 1, act).await?.into_iter().collect::<Verdict>()?;
    Ok(id)
}

async fn reads_beside_appends_see_whole_batches(s: Probe) -> Verdict {
    let id = observe_a_writer(&s, 3).await?;
    spans("history afterwards", &s.slice(&id, Range::ALL).await?, 0, LAST)
}

async fn reads_beside_prune_and_appends_see_no_gap(s: Probe) -> Verdict {
    let id = observe_a_writer(&s, 5).await?;
    s.prune(&id, 1).await?;
    spans("history afterwards", &s.slice(&id, Range::ALL).await?, LAST - 1, LAST)
}

async fn an_append_beside_delete_leaves_nothing(s: Probe) -> Verdict {
    for round in 0..ROUNDS {
        let id = s.doc("doc", 0, &[]).await?;
        spans("a new document with the id", &s.latest(&id).await?, 0, 0)?;
        let act = |s: Probe, id, n| async move {
            match (n + round) % 2 {
                0 => s.delete_doc(&id).await,
                _ => match s.append(&id, None, &entries(1, 2)).await {
                    Err(Error::DocNotFound) => Ok(()),
                    other => other,
                },
            }
        };
        s.race(&id, 2, act).await?.into_iter().collect::<Result<()>>()?;
        is_unknown(&s, &id).await?;
    }
    Ok(())
}
