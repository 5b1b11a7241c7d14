//! `authors`: who made the entries that are kept.

use annals_model::Author;

use super::prelude::*;

cases![authors_follow_appends_and_prunes: GivenTimes, author_pages_neither_skip_nor_repeat];

/// The author of every third sample entry from `first` to `last`.
fn author(first: u64, last: u64) -> Author {
    Author {
        user_id: entry(first).user_id,
        agent: None,
        entries: (last - first) / 3 + 1,
        first_seq: seq(first),
        last_seq: seq(last),
        first_at: time(first),
        last_at: time(last),
    }
}

async fn authors_follow_appends_and_prunes(s: Probe) -> Verdict {
    let all = || PageRequest::after(None);
    same("an unknown document", supported!(s.authors(&s.id("unknown"), all()).await)?, None)?;
    let id = s.doc("doc", 0, &[]).await?;
    same("before any entry", found(s.authors(&id, all()).await)?.items, vec![])?;

    s.append(&id, None, &entries(1, 7)).await?;
    let expected = vec![author(1, 7), author(2, 5), author(3, 6)];
    same("after an append", found(s.authors(&id, all()).await)?.items, expected)?;

    s.append(&id, None, &entries(8, 12)).await?;
    for (floor, expected) in [
        (5, vec![author(6, 12), author(7, 10), author(8, 11)]),
        (10, vec![author(11, 11), author(12, 12)]),
    ] {
        s.save_snapshot(&id, None, &snapshot(floor), OnExisting::Refuse).await?;
        s.prune(&id, 1).await?;
        same("after a prune", found(s.authors(&id, all()).await)?.items, expected)?;
    }
    Ok(())
}

async fn author_pages_neither_skip_nor_repeat(s: Probe) -> Verdict {
    let id = s.doc("doc", 7, &[]).await?;
    let first = found(supported!(s.authors(&id, PageRequest::first(2)).await))?;
    let rest = found(s.authors(&id, PageRequest { after: first.next, limit: 1 }).await)?;
    same("`next` of the last page", rest.next, None)?;
    let users = |page: Vec<Author>| Vec::from_iter(page.into_iter().map(|author| author.user_id));
    let expected = [vec![entry(1).user_id, entry(2).user_id], vec![None]];
    same("the pages", [users(first.items), users(rest.items)], expected)
}
