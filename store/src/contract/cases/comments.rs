//! Comment threads: order, paging, upserts and conditions.

use annals_model::Thread;

use super::prelude::*;

cases![
    threads_are_ordered_by_time_then_id,
    thread_pages_neither_skip_nor_repeat,
    saving_a_thread_again_replaces_it,
    a_conditional_save_needs_its_condition,
    deleting_a_thread_removes_only_that_one,
    thread_ids_are_compared_byte_for_byte,
];

/// Saves threads in another order than the one in which it returns them, which is the right one.
async fn discussed(s: &Probe) -> Verdict<(DocId, Vec<Thread>)> {
    let id = s.doc("doc", 0, &[]).await?;
    let threads = [
        ("z", "9"),
        ("y", "10"),
        ("B", "1000"),
        ("a", r#""1970-01-01T01:00:01+01:00""#),
        ("b", "1000"),
        ("x", r#""1970-01-01T00:00:01.001Z""#),
        ("c", "1700000000000"),
    ]
    .map(|(id, created_at)| thread_of(id, created_at, "null"));
    for index in [4, 6, 0, 3, 5, 1, 2] {
        s.put_thread(&id, &threads[index]).await?;
    }
    Ok((id, threads.into()))
}

async fn threads_are_ordered_by_time_then_id(s: Probe) -> Verdict {
    let (id, threads) = discussed(&s).await?;
    same("list_comments", s.threads(&id).await?, threads)
}

async fn thread_pages_neither_skip_nor_repeat(s: Probe) -> Verdict {
    let (id, threads) = discussed(&s).await?;
    for limit in [1, 3, 7] {
        let mut after = None;
        for expected in threads.chunks(limit) {
            let page = s.list_comments(&id, PageRequest { after, limit }).await?;
            same(&format!("a page of {limit}"), &*page.items, expected)?;
            same("`next` is absent", page.next.is_none(), expected.last() == threads.last())?;
            after = page.next;
        }
    }
    let after = s.list_comments(&id, PageRequest::first(3)).await?.next;
    s.delete_comment(&id, threads[2].id()).await?;
    let rest = s.list_comments(&id, PageRequest::after(after)).await?;
    same("the page after a thread that is gone", &*rest.items, &threads[3..])
}

async fn saving_a_thread_again_replaces_it(s: Probe) -> Verdict {
    let id = s.doc("doc", 0, &[]).await?;
    let (edited, moved) = (thread("a", 2), thread_of("a", "2000", "null"));
    for thread in [&thread("a", 1), &thread("b", 1), &edited] {
        s.put_thread(&id, thread).await?;
    }
    same("comment", s.comment(&id, edited.id()).await?.as_ref(), Some(&edited))?;
    same("after an edit", s.threads(&id).await?, vec![edited, thread("b", 1)])?;
    s.put_thread(&id, &moved).await?;
    same("after a change of `createdAt`", s.threads(&id).await?, vec![thread("b", 1), moved])
}

async fn a_conditional_save_needs_its_condition(s: Probe) -> Verdict {
    let id = s.doc("doc", 0, &[]).await?;
    let one_of = |revisions: &[u64]| {
        IfMatch::OneOf(revisions.iter().map(|&revision| thread("t", revision).etag()).collect())
    };
    let mut stored = None;
    let steps = [
        (IfMatch::Exists, false),
        (one_of(&[0, 1]), false),
        (IfMatch::Always, true),
        (one_of(&[0, 3]), false),
        (one_of(&[0, 2]), true),
        (one_of(&[2]), false),
        (IfMatch::Exists, true),
    ];
    for (revision, (condition, is_met)) in (0..).zip(steps) {
        let saved = s.save_comment(&id, &thread("t", revision), &condition).await;
        if is_met {
            saved?;
            stored = Some(thread("t", revision));
        } else {
            refused!(format!("saving revision {revision}"), saved, Error::VersionMismatch)?;
        }
        same("the stored thread", &s.comment(&id, &parse("t")).await?, &stored)?;
    }
    Ok(())
}

async fn deleting_a_thread_removes_only_that_one(s: Probe) -> Verdict {
    let (id, other) = (s.doc("doc", 0, &[]).await?, s.doc("other", 0, &[]).await?);
    s.put_thread(&id, &thread("t", 1)).await?;
    s.put_thread(&id, &thread("t2", 1)).await?;
    s.put_thread(&other, &thread("t", 2)).await?;
    for _twice in 0..2 {
        s.delete_comment(&id, &parse("t")).await?;
        same("comment", s.comment(&id, &parse("t")).await?, None)?;
        same("the rest", s.threads(&id).await?, vec![thread("t2", 1)])?;
    }
    same("its namesake in another document", s.threads(&other).await?, vec![thread("t", 2)])
}

async fn thread_ids_are_compared_byte_for_byte(s: Probe) -> Verdict {
    let id = s.doc("doc", 0, &[]).await?;
    let mut threads: Vec<_> = (0..).zip(SIMILAR_NAMES).map(|(n, name)| thread(name, n)).collect();
    for thread in &threads {
        s.put_thread(&id, thread).await?;
    }
    for thread in &threads {
        same("comment", s.comment(&id, thread.id()).await?.as_ref(), Some(thread))?;
    }
    threads.sort_by(|a, b| a.id().cmp(b.id()));
    same("list_comments", s.threads(&id).await?, threads)
}
