//! Appending: one gapless log, with its authors and times.

use annals_model::{ClientId, Seq};

use super::prelude::*;

cases![
    appends_keep_their_order_and_authors,
    an_empty_append_changes_nothing,
    append_refuses_a_gap,
    append_refuses_another_edit_at_a_taken_seq,
    a_refused_batch_stores_nothing,
    a_retry_is_never_stored_twice,
    an_erased_author_stays_erased: ErasedAuthors,
    times_are_kept_to_the_millisecond: GivenTimes,
    times_never_run_backwards: GivenTimes,
    a_document_can_start_above_seq_zero: LateStart,
    seqs_work_past_32_bits: LateStart,
];

async fn appends_keep_their_order_and_authors(s: Probe) -> Verdict {
    let id = s.doc("doc", 0, &[]).await?;
    // Past 9 and 99, where seqs that are sorted as text go wrong.
    for (first, last) in [(1, 1), (2, 2), (3, 11), (12, 120), (121, 121)] {
        s.append(&id, None, &entries(first, last)).await?;
        let slice = s.latest(&id).await?;
        spans("load", &slice, 0, last)?;
        same("the head", slice.doc.head_seq, seq(last))?;
        same("info", s.doc_info(&id).await?, slice.doc)?;
    }
    Ok(())
}

async fn an_empty_append_changes_nothing(s: Probe) -> Verdict {
    let id = s.doc("doc", 2, &[]).await?;
    let before = s.latest(&id).await?;
    s.append(&id, None, &[]).await?;
    same("load", s.latest(&id).await?, before)
}

/// Appending `batch` to a log of two entries conflicts, and leaves it as it was.
async fn conflicts(s: &Probe, name: &str, batch: &[Entry]) -> Verdict {
    let id = s.doc(name, 2, &[]).await?;
    let before = s.latest(&id).await?;
    let appended = s.append(&id, None, batch).await;
    refused!(name, appended, Error::SeqConflict { head } if head == seq(2))?;
    same("load after the refusal", s.latest(&id).await?, before)?;
    s.append(&id, None, &[entry(3)]).await?;
    spans("load after the next append", &s.latest(&id).await?, 0, 3)
}

async fn append_refuses_a_gap(s: Probe) -> Verdict {
    conflicts(&s, "one seq skipped", &[entry(4)]).await
}

async fn append_refuses_another_edit_at_a_taken_seq(s: Probe) -> Verdict {
    conflicts(&s, "at the head", &[rival_entry(2, 1)]).await?;
    conflicts(&s, "before the head", &[rival_entry(1, 1)]).await?;
    conflicts(&s, "at seq 0", &[entry(0)]).await?;
    conflicts(&s, "another author", &[Entry { user_id: Some(parse("cy")), ..entry(2) }]).await
}

async fn a_refused_batch_stores_nothing(s: Probe) -> Verdict {
    conflicts(&s, "a gap inside", &[rival_entry(3, 1), entry(5)]).await?;
    conflicts(&s, "a seq twice", &[rival_entry(3, 1), rival_entry(3, 2)]).await?;
    conflicts(&s, "a taken seq first", &[rival_entry(2, 1), rival_entry(3, 1)]).await
}

async fn a_retry_is_never_stored_twice(s: Probe) -> Verdict {
    let id = s.doc("doc", 3, &[]).await?;
    for last in [3, 5] {
        let head = match s.append(&id, None, &entries(2, last)).await {
            Ok(()) => last,
            other => refused!("a retry", other, Error::SeqConflict { head } if head == seq(3))
                .map(|()| 3)?,
        };
        spans("load after a retry", &s.latest(&id).await?, 0, head)?;
    }
    Ok(())
}

async fn an_erased_author_stays_erased(s: Probe) -> Verdict {
    let id = s.doc("doc", 0, &[]).await?;
    let log = [Entry { client_id: ClientId::erased(), user_id: None, ..entry(1) }, entry(2)];
    s.append(&id, None, &log).await?;
    same_edits("load", &s.latest(&id).await?.entries, &log)
}

async fn times_are_kept_to_the_millisecond(s: Probe) -> Verdict {
    let id = s.doc("doc", 0, &[]).await?;
    let times = async || s.doc_info(&id).await.map(|doc| (doc.created_at, doc.updated_at));
    same("a new document's times", times().await?, (time(0), time(0)))?;
    s.append(&id, None, &entries(1, 3)).await?;
    same("the entries", s.latest(&id).await?.entries, entries(1, 3))?;
    same("its times after an append", times().await?, (time(0), time(3)))?;
    s.save_snapshot(&id, None, &snapshot(3), OnExisting::Refuse).await?;
    s.put_thread(&id, &thread("t", 1)).await?;
    s.prune(&id, 1).await?;
    same("its times once every entry is pruned", times().await?, (time(0), time(3)))
}

async fn times_never_run_backwards(s: Probe) -> Verdict {
    let id = s.doc("doc", 2, &[]).await?;
    let at = |at, created_at| Entry { created_at, ..entry(at) };
    for (what, batch) in [
        ("before the head's time", vec![at(3, time(2).plus_millis(-1))]),
        ("within a batch", vec![entry(3), at(4, time(2))]),
    ] {
        refused!(what, s.append(&id, None, &batch).await, Error::Invalid(_))?;
    }
    s.append(&id, None, &[at(3, time(2))]).await?;
    same("the head after an entry at the same time", s.doc_info(&id).await?.head_seq, seq(3))
}

/// A document that starts at `floor` takes four entries, a snapshot and a prune.
async fn works_from(s: &Probe, floor: u64) -> Verdict {
    let id = s.id(&floor.to_string());
    let doc = s.create_doc(new_doc(&id, snapshot(floor))).await?.doc;
    same("floor and head", (doc.earliest_seq, doc.head_seq), (seq(floor), seq(floor)))?;
    let early = s.history(&id, range(floor - 1, floor), Budget::REPLY).await;
    refused!("before the start", early, Error::HistoryPruned { earliest } if earliest == seq(floor))?;
    let (middle, head) = (floor + 3, floor + 4);
    s.append(&id, None, &entries(floor + 1, head)).await?;
    s.save_snapshot(&id, None, &snapshot(middle), OnExisting::Refuse).await?;
    spans("history", &s.slice(&id, Range::ALL).await?, floor, head)?;
    let page = found(s.entries(&id, range(middle, head), Budget::REPLY).await)?;
    same_edits("entries", &page.entries, &[entry(head)])?;
    same("prune", s.prune(&id, 1).await?, Some(seq(middle)))?;
    spans("load", &s.latest(&id).await?, middle, head)
}

async fn a_document_can_start_above_seq_zero(s: Probe) -> Verdict {
    works_from(&s, 7).await
}

async fn seqs_work_past_32_bits(s: Probe) -> Verdict {
    for floor in [(1 << 31) - 2, (1 << 32) - 2, Seq::MAX.get() - 4] {
        works_from(&s, floor).await?;
    }
    Ok(())
}
