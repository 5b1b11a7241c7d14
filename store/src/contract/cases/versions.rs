//! The optional methods for named versions.

use annals_model::NamedVersion;

use super::prelude::*;
use crate::storage::{Named, Origin, Stage};

cases![
    a_name_is_given_moved_and_deleted: GivenTimes,
    a_versions_state_comes_back_byte_for_byte: GivenTimes,
    versions_are_listed_in_byte_order_by_pages,
    a_named_version_outlives_a_prune,
    a_version_must_be_of_the_kept_history,
    versions_go_with_their_document,
    a_reader_gives_no_version_past_its_head: GivenTimes,
    a_staging_takes_versions_below_the_floor_only_for_a_new_document: LateStart,
    racing_a_version_against_a_prune_never_brings_history_back,
];

fn version(name: &str, at: u64) -> NamedVersion {
    NamedVersion {
        name: parse(name),
        seq: seq(at),
        created_at: time(at),
        user_id: None,
        state: snapshot(at).state,
    }
}

async fn save(s: &Probe, id: &DocId, version: NamedVersion) -> crate::Result<Named> {
    let doc = s.info(id).await?.ok_or(Error::DocNotFound)?;
    s.save_version(id, doc.uid, version, Origin::History).await
}

/// The document has exactly these sample versions.
async fn has(s: &Probe, id: &DocId, expected: &[(&str, u64)]) -> Verdict {
    let listed = found(s.list_versions(id, PageRequest::after(None)).await)?.items;
    let names = Vec::from_iter(listed.iter().map(|it| (it.name.as_str(), it.seq.get())));
    same("list_versions", &*names, expected)?;
    for &(name, at) in expected {
        let read = s.named_version(id, &parse(name)).await?;
        same(name, read.map(|it| Snapshot { seq: it.seq, state: it.state }), Some(snapshot(at)))?;
    }
    Ok(())
}

async fn a_name_is_given_moved_and_deleted(s: Probe) -> Verdict {
    let (id, other) = (s.doc("doc", 3, &[1, 3]).await?, s.doc("other", 0, &[]).await?);
    let named = |at, is_new| Named { version: version("v", at).info(), is_new };
    same("a new name", supported!(save(&s, &id, version("v", 3)).await)?, named(3, true))?;
    save(&s, &id, version("w", 3)).await?;
    save(&s, &other, version("v", 0)).await?;
    let again = NamedVersion { created_at: time(9), ..version("v", 3) };
    same("the same seq again", save(&s, &id, again).await?, named(3, false))?;
    same("a move", save(&s, &id, version("v", 1)).await?, named(1, false))?;
    has(&s, &id, &[("v", 1), ("w", 3)]).await?;
    for _ in 0..2 {
        s.delete_version(&id, &parse("v")).await?;
        same("a deleted name", s.named_version(&id, &parse("v")).await?, None)?;
    }
    has(&s, &id, &[("w", 3)]).await?;
    has(&s, &other, &[("v", 0)]).await
}

async fn a_versions_state_comes_back_byte_for_byte(s: Probe) -> Verdict {
    let id = s.doc("doc", 0, &[]).await?;
    for (name, state) in [("null", "null"), ("odd", r#"{"z":1e400,"a":"\u0000\ud800","n":1.0}"#)] {
        let saved = NamedVersion { state: json(state), ..version(name, 0) };
        supported!(save(&s, &id, saved.clone()).await)?;
        same(name, s.named_version(&id, &saved.name).await?, Some(saved))?;
    }
    Ok(())
}

async fn versions_are_listed_in_byte_order_by_pages(s: Probe) -> Verdict {
    let (id, mut names) = (s.doc("doc", 0, &[]).await?, SIMILAR_NAMES);
    for name in names {
        supported!(save(&s, &id, version(name, 0)).await)?;
    }
    names.sort();
    for limit in [3, names.len()] {
        let mut after = None;
        for expected in names.chunks(limit) {
            let page = found(s.list_versions(&id, PageRequest { after, limit }).await)?;
            let listed = Vec::from_iter(page.items.iter().map(|it| it.name.as_str()));
            same(&format!("a page of {limit}"), &*listed, expected)?;
            same("`next` is absent", page.next.is_none(), expected.last() == names.last())?;
            after = page.next;
        }
    }
    Ok(())
}

async fn a_named_version_outlives_a_prune(s: Probe) -> Verdict {
    let id = s.doc("doc", 4, &[2, 4]).await?;
    supported!(save(&s, &id, version("v", 2)).await)?;
    same("the floor", s.prune(&id, 1).await?, Some(seq(4)))?;
    has(&s, &id, &[("v", 2)]).await
}

async fn a_version_must_be_of_the_kept_history(s: Probe) -> Verdict {
    let id = s.doc("doc", 4, &[2, 3]).await?;
    s.prune(&id, 1).await?;
    supported!(save(&s, &id, version("v", 3)).await)?;
    for name in ["v", "w"] {
        let (early, late) = (version(name, 2), version(name, 5));
        refused!("below the floor", save(&s, &id, early).await, Error::HistoryPruned { .. })?;
        let late = save(&s, &id, late).await;
        refused!("past the head", late, Error::SeqConflict { .. } | Error::NotFound(_))?;
    }
    has(&s, &id, &[("v", 3)]).await
}

async fn versions_go_with_their_document(s: Probe) -> Verdict {
    let id = s.doc("doc", 0, &[]).await?;
    let uid = s.doc_info(&id).await?.uid;
    let late = || s.save_version(&id, uid, version("v", 0), Origin::History);
    supported!(late().await)?;
    s.delete_doc(&id).await?;
    same("named_version", s.named_version(&id, &parse("v")).await?, None)?;
    same("list_versions", s.list_versions(&id, PageRequest::first(1)).await?, None)?;
    refused!("on an erased document", late().await, Error::DocNotFound)?;
    s.delete_version(&id, &parse("w")).await?;
    s.doc("doc", 0, &[]).await?;
    refused!("on its successor", late().await, Error::DocNotFound)?;
    has(&s, &id, &[]).await
}

async fn a_reader_gives_no_version_past_its_head(s: Probe) -> Verdict {
    let id = s.doc("doc", 1, &[1]).await?;
    supported!(save(&s, &id, version("c", 0)).await)?;
    save(&s, &id, version("a", 1)).await?;
    let mut reader = found(s.reader(&id).await)?;
    let write = |s: Probe, id| async move {
        s.append(&id, None, &[entry(2)]).await?;
        save(&s, &id, version("b", 2)).await
    };
    let writer = s.meanwhile(&id, write).await;
    let mut after = None;
    for expected in [Some(version("a", 1)), Some(version("c", 0)), None] {
        same("version_after", &reader.version_after(after).await?, &expected)?;
        after = expected.map(|version| version.name);
    }
    drop(reader);
    Ok(writer.await?.map(drop)?)
}

async fn a_staging_takes_versions_below_the_floor_only_for_a_new_document(s: Probe) -> Verdict {
    let id = s.id("doc");
    supported!(s.list_versions(&id, PageRequest::first(1)).await)?;
    let mut staging = supported!(s.stage(Stage::New(new_doc(&id, snapshot(0)))).await)?;
    let ahead = staging.add_version(version("v", 1)).await;
    refused!("past the head", ahead, Error::SeqConflict { .. })?;
    drop(staging);

    let mut staging = s.stage(Stage::New(new_doc(&id, snapshot(5)))).await?;
    staging.append(entries(6, 7)).await?;
    same("a new name is added", staging.add_version(version("a", 2)).await?, true)?;
    same("it is added again", staging.add_version(version("a", 6)).await?, false)?;
    staging.commit().await?;

    let mut staging = s.stage(Stage::Extend(s.doc_info(&id).await?)).await?;
    same("a stored name is added", staging.add_version(version("a", 7)).await?, false)?;
    staging.add_version(version("b", 4)).await?;
    staging.add_version(version("c", 5)).await?;
    staging.commit().await?;
    has(&s, &id, &[("a", 2), ("c", 5)]).await
}

/// An erasure of history prunes and deletes the versions. None of that history may be left.
async fn racing_a_version_against_a_prune_never_brings_history_back(s: Probe) -> Verdict {
    for round in 0..6 {
        let id = s.doc(&format!("doc{round}"), 2, &[1, 2]).await?;
        supported!(s.list_versions(&id, PageRequest::first(1)).await)?;
        let racer = |s: Probe, id, number| async move {
            if number != round % 3 {
                return match save(&s, &id, version("v", 1)).await {
                    Err(Error::HistoryPruned { .. }) => Ok(()),
                    saved => saved.map(drop),
                };
            }
            s.prune(&id, 1).await?;
            s.delete_version(&id, &parse("v")).await
        };
        for outcome in s.race(&id, 3, racer).await? {
            outcome?;
        }
        has(&s, &id, &[]).await?;
    }
    Ok(())
}
