//! Reading part of a history: the ends of a range, and budgets.

use annals_model::Seq;

use super::prelude::*;

cases![
    history_is_exact_at_every_edge,
    entries_are_exact_at_every_edge,
    open_ends_mean_the_floor_and_the_head,
    a_backward_range_is_invalid,
    a_budget_limits_entries,
    a_budget_limits_bytes_but_always_makes_progress,
];

const HEAD: u64 = 9;
/// One inside a batch of appends, one at a batch's end, and two that are neighbours.
const SNAPSHOTS: [u64; 3] = [3, 4, 7];

/// Every range of the document, and those that end or start just past its head.
fn all_ranges() -> Vec<(u64, u64)> {
    (0..=HEAD + 1).flat_map(|from| (from..=HEAD + 1).map(move |to| (from, to))).collect()
}

async fn history_is_exact_at_every_edge(s: Probe) -> Verdict {
    let id = s.doc("doc", HEAD, &SNAPSHOTS).await?;
    for (from, to) in all_ranges() {
        let what = format!("history from {from} to {to}");
        let slice = s.slice(&id, range(from, to)).await?;
        let base = SNAPSHOTS.into_iter().rfind(|&at| at <= from).unwrap_or(0);
        spans(&what, &slice, base, to.min(HEAD))?;
        same(&format!("{what}: the head"), slice.doc.head_seq, seq(HEAD))?;
    }
    Ok(())
}

async fn entries_are_exact_at_every_edge(s: Probe) -> Verdict {
    let id = s.doc("doc", HEAD, &SNAPSHOTS).await?;
    for (after, to) in all_ranges() {
        let what = format!("entries after {after} to {to}");
        let page = found(s.entries(&id, range(after, to), Budget::REPLY).await)?;
        same_edits(&what, &page.entries, &entries(after + 1, to.min(HEAD)))?;
        same(&format!("{what}: head, more"), (page.doc.head_seq, page.more), (seq(HEAD), false))?;
    }
    Ok(())
}

async fn open_ends_mean_the_floor_and_the_head(s: Probe) -> Verdict {
    let id = s.doc("doc", HEAD, &SNAPSHOTS).await?;
    for (range, base, after, to) in [
        (Range::ALL, 0, 0, HEAD),
        (Range::since(seq(5)), 4, 5, HEAD),
        (Range { from: None, to: Some(seq(5)) }, 0, 0, 5),
        (Range::new(Seq::MAX, Seq::MAX), 7, HEAD, HEAD),
    ] {
        let what = format!("{range:?}");
        spans(&what, &s.slice(&id, range).await?, base, to)?;
        let page = found(s.entries(&id, range, Budget::UNLIMITED).await)?;
        same_edits(&what, &page.entries, &entries(after + 1, to))?;
    }
    Ok(())
}

async fn a_backward_range_is_invalid(s: Probe) -> Verdict {
    let id = s.doc("doc", 3, &[]).await?;
    for range in [range(2, 1), range(9, 8)] {
        refused!("history", s.history(&id, range, Budget::REPLY).await, Error::Invalid(_))?;
        refused!("entries", s.entries(&id, range, Budget::REPLY).await, Error::Invalid(_))?;
    }
    Ok(())
}

/// Each read whose range starts with entry 3 returns `fit` of its entries, or all if they are fewer.
async fn fits(s: &Probe, id: &DocId, budget: Budget, fit: u64) -> Verdict {
    let load = found(s.load(id, budget).await)?;
    let history = found(s.history(id, range(3, 6), budget).await)?;
    let page = found(s.entries(id, range(2, 6), budget).await)?;
    same("the snapshots", [load.snapshot, history.snapshot], [snapshot(2), snapshot(2)])?;
    for (call, doc, got, more, to) in [
        ("load", load.doc, load.entries, load.more, 7),
        ("history", history.doc, history.entries, history.more, 6),
        ("entries", page.doc, page.entries, page.more, 6),
    ] {
        let what = format!("{call} with {budget:?}");
        same_edits(&what, &got, &entries(3, to.min(2 + fit)))?;
        same(&format!("{what}: head, more"), (doc.head_seq, more), (seq(7), 2 + fit < to))?;
    }
    Ok(())
}

async fn a_budget_limits_entries(s: Probe) -> Verdict {
    let id = s.doc("doc", 7, &[2]).await?;
    for count in 0..=6 {
        fits(&s, &id, Budget::entries(count as usize), count).await?;
    }
    fits(&s, &id, Budget::UNLIMITED, 5).await?;
    let page = found(s.entries(&id, Range::since(seq(4)), Budget::entries(2)).await)?;
    same_edits("entries before the range cost nothing", &page.entries, &entries(5, 6))
}

async fn a_budget_limits_bytes_but_always_makes_progress(s: Probe) -> Verdict {
    let id = s.doc("doc", 7, &[2]).await?;
    let two = entry(3).size() + entry(4).size();
    for (bytes, fit) in [(1, 1), (two - 1, 2), (two, 2), (two + 1, 3)] {
        fits(&s, &id, Budget { bytes, ..Budget::REPLY }, fit).await?;
    }
    Ok(())
}
