//! `reader`: many steps, one moment.

use super::prelude::*;
use crate::storage::DocReader;

cases![
    a_reader_walks_the_whole_document,
    a_reader_ignores_later_appends,
    a_reader_beside_prune_sees_its_moment_or_fails,
    a_reader_never_sees_a_later_document_with_its_id,
];

async fn snapshots_after(reader: &mut dyn DocReader, after: u64) -> crate::Result<Vec<Snapshot>> {
    let (mut all, mut after) = (Vec::new(), seq(after));
    loop {
        let few = reader.snapshots_after(after).await?;
        let last = few.last().map(|snapshot| snapshot.seq).filter(|&last| last > after);
        all.extend(few);
        let Some(last) = last else { return Ok(all) };
        after = last;
    }
}

async fn a_reader_walks_the_whole_document(s: Probe) -> Verdict {
    let unknown = supported!(s.reader(&s.id("unknown")).await)?.is_none();
    same("an unknown document has no reader", unknown, true)?;
    let id = s.doc("doc", 9, &[1, 3, 4, 8]).await?;
    s.prune(&id, 4).await?;
    s.put_thread(&id, &thread("a", 1)).await?;
    s.put_thread(&id, &thread("b", 1)).await?;
    let doc = s.doc_info(&id).await?;

    let mut reader = found(s.reader(&id).await)?;
    same("doc", reader.doc(), &doc)?;
    for (at, base) in [(1, 1), (2, 1), (3, 3), (7, 4), (9, 8)] {
        same("snapshot_at", reader.snapshot_at(seq(at)).await?, snapshot(base))?;
    }
    for (after, expected) in [(1, &[3, 4, 8][..]), (5, &[8]), (8, &[]), (9, &[])] {
        let expected = expected.iter().copied().map(snapshot).collect();
        same("snapshots_after", snapshots_after(&mut *reader, after).await?, expected)?;
    }
    for (after, to, count, last) in [(1, 9, 99, 9), (2, 5, 99, 5), (5, 9, 2, 7), (9, 9, 99, 9)] {
        let got = reader.entries(seq(after), seq(to), Budget::entries(count)).await?;
        same_edits("entries", &got, &entries(after + 1, last))?;
    }
    let first = reader.comments(PageRequest::first(1)).await?;
    let rest = reader.comments(PageRequest::after(first.next)).await?;
    same("comments", [first.items, rest.items], [vec![thread("a", 1)], vec![thread("b", 1)]])
}

async fn a_reader_ignores_later_appends(s: Probe) -> Verdict {
    let id = s.doc("doc", 3, &[2]).await?;
    let mut reader = found(supported!(s.reader(&id).await))?;
    let grow = |s: Probe, id| async move {
        s.append(&id, None, &entries(4, 5)).await?;
        s.save_snapshot(&id, None, &snapshot(5), OnExisting::Refuse).await
    };
    let grown = s.meanwhile(&id, grow).await;
    same("the head", reader.doc().head_seq, seq(3))?;
    same("snapshots_after", snapshots_after(&mut *reader, 0).await?, vec![snapshot(2)])?;
    same_edits("entries", &reader.entries(seq(0), seq(3), Budget::REPLY).await?, &entries(1, 3))?;
    drop(reader);
    Ok(grown.await??)
}

/// Each step of a reader on `doc(_, 5, [2, 4])` with the thread `t` gives that data, or fails.
async fn is_unchanged_or_fails(mut reader: Box<dyn DocReader + '_>) -> Verdict {
    if let Ok(got) = reader.snapshot_at(seq(3)).await {
        same("snapshot_at", got, snapshot(2))?;
    }
    if let Ok(got) = snapshots_after(&mut *reader, 0).await {
        same("snapshots_after", got, vec![snapshot(2), snapshot(4)])?;
    }
    if let Ok(got) = reader.entries(seq(0), seq(5), Budget::REPLY).await {
        same_edits("entries", &got, &entries(1, 5))?;
    }
    if let Ok(got) = reader.comments(PageRequest::after(None)).await {
        same("comments", got.items, vec![thread("t", 1)])?;
    }
    Ok(())
}

async fn a_reader_beside_prune_sees_its_moment_or_fails(s: Probe) -> Verdict {
    let id = s.doc("doc", 5, &[2, 4]).await?;
    s.put_thread(&id, &thread("t", 1)).await?;
    let reader = found(supported!(s.reader(&id).await))?;
    let pruned = s.meanwhile(&id, |s, id| async move { s.prune(&id, 1).await }).await;
    is_unchanged_or_fails(reader).await?;
    same("the floor", pruned.await??, Some(seq(4)))
}

async fn a_reader_never_sees_a_later_document_with_its_id(s: Probe) -> Verdict {
    let id = s.doc("doc", 5, &[2, 4]).await?;
    s.put_thread(&id, &thread("t", 1)).await?;
    let reader = found(supported!(s.reader(&id).await))?;
    let replace = |s: Probe, id| async move {
        s.delete_doc(&id).await?;
        s.create_doc(new_doc(&id, rival_snapshot(0, 1))).await?;
        s.append(&id, None, &Vec::from_iter((1..=5).map(|at| rival_entry(at, 1)))).await
    };
    let replaced = s.meanwhile(&id, replace).await;
    is_unchanged_or_fails(reader).await?;
    Ok(replaced.await??)
}
