//! Creating and erasing documents, and telling them apart.

use annals_model::FormatName;

use super::prelude::*;

cases![
    an_unknown_document_reads_as_none,
    an_unknown_document_refuses_writes,
    pruning_or_deleting_an_unknown_document_does_nothing,
    a_new_document_loads_as_created,
    a_custom_format_is_kept: CustomFormats,
    creating_again_changes_nothing,
    document_ids_are_compared_byte_for_byte,
    delete_erases_all_of_a_document,
    delete_spares_other_documents,
    a_recreated_id_has_a_new_uid,
    a_write_for_another_uid_is_refused,
];

pub(super) async fn is_unknown(s: &Probe, id: &DocId) -> Verdict {
    same("load", s.load(id, Budget::REPLY).await?, None)?;
    same("history", s.history(id, Range::ALL, Budget::REPLY).await?, None)?;
    same("entries", s.entries(id, Range::ALL, Budget::REPLY).await?, None)?;
    same("info", s.info(id).await?, None)?;
    same("list_comments", s.threads(id).await?, vec![])?;
    same("comment", s.comment(id, &parse("t")).await?, None)
}

async fn an_unknown_document_reads_as_none(s: Probe) -> Verdict {
    is_unknown(&s, &s.id("unknown")).await
}

async fn an_unknown_document_refuses_writes(s: Probe) -> Verdict {
    let id = s.id("unknown");
    refused!("append", s.append(&id, None, &[entry(1)]).await, Error::DocNotFound)?;
    let saved = s.save_snapshot(&id, None, &snapshot(0), OnExisting::Replace).await;
    refused!("save_snapshot", saved, Error::DocNotFound)?;
    refused!("save_comment", s.put_thread(&id, &thread("t", 1)).await, Error::DocNotFound)?;
    is_unknown(&s, &id).await
}

async fn pruning_or_deleting_an_unknown_document_does_nothing(s: Probe) -> Verdict {
    let id = s.id("unknown");
    same("prune", s.prune(&id, 1).await?, None)?;
    s.delete_comment(&id, &parse("t")).await?;
    s.delete_doc(&id).await?;
    is_unknown(&s, &id).await
}

async fn a_new_document_loads_as_created(s: Probe) -> Verdict {
    for (format, state) in [("opaque", r#"{"a":[]}"#), ("text", r#""Hi""#)] {
        let new = NewDoc::new(s.id(format), parse(format), json(state));
        let created = s.create_doc(new.clone()).await?;
        let doc = &created.doc;
        same("is_new", created.is_new, true)?;
        same("id and format", (&doc.id, &doc.format), (&new.id, &new.format))?;
        same("floor and head", (doc.earliest_seq, doc.head_seq), (seq(0), seq(0)))?;
        let slice = s.latest(&new.id).await?;
        same("load", (slice.snapshot, slice.entries, slice.more), (new.snapshot, vec![], false))?;
        same("load's document", &slice.doc, doc)?;
        same("info", &s.doc_info(&new.id).await?, doc)?;
    }
    Ok(())
}

async fn a_custom_format_is_kept(s: Probe) -> Verdict {
    let (id, format) = (s.id("doc"), parse::<FormatName>("my-editor.2"));
    s.create_doc(NewDoc::new(id.clone(), format.clone(), json("null"))).await?;
    same("format", s.latest(&id).await?.doc.format, format)
}

async fn creating_again_changes_nothing(s: Probe) -> Verdict {
    for head in [0, 2] {
        let id = s.doc(&head.to_string(), head, &[]).await?;
        let before = s.latest(&id).await?;
        let again = s.create_doc(NewDoc::new(id.clone(), parse("text"), json(r#""b""#))).await?;
        same("the second create_doc", (again.is_new, &again.doc), (false, &before.doc))?;
        same("load afterwards", s.latest(&id).await?, before)?;
    }
    Ok(())
}

async fn document_ids_are_compared_byte_for_byte(s: Probe) -> Verdict {
    let long = "x".repeat(511 - s.prefix.len());
    let longest = [format!("{long}1"), format!("{long}2")];
    let names = SIMILAR_NAMES.into_iter().chain([&*longest[0], &*longest[1]]);
    let docs: Vec<_> =
        (0..).zip(names).map(|(n, name)| new_doc(&s.id(name), rival_snapshot(0, n))).collect();
    for doc in &docs {
        same(&format!("is {:?} new", doc.id), s.create_doc(doc.clone()).await?.is_new, true)?;
    }
    for doc in docs {
        let slice = s.latest(&doc.id).await?;
        same("load", (slice.doc.id, slice.snapshot), (doc.id, doc.snapshot))?;
    }
    Ok(())
}

async fn delete_erases_all_of_a_document(s: Probe) -> Verdict {
    let id = s.doc("doc", 5, &[2, 4]).await?;
    s.put_thread(&id, &thread("t", 1)).await?;
    s.prune(&id, 2).await?;
    s.delete_doc(&id).await?;
    is_unknown(&s, &id).await?;
    refused!("a late append", s.append(&id, None, &[entry(6)]).await, Error::DocNotFound)?;

    // Whatever was left behind shows in a document that takes the id and grows past it.
    s.create_doc(new_doc(&id, rival_snapshot(0, 1))).await?;
    let log = Vec::from_iter((1..=6).map(|at| rival_entry(at, 1)));
    s.append(&id, None, &log).await?;
    let slice = s.latest(&id).await?;
    same("the new document's snapshot", slice.snapshot, rival_snapshot(0, 1))?;
    same_edits("the new document's log", &slice.entries, &log)?;
    same("the new document's floor", slice.doc.earliest_seq, seq(0))?;
    same("the new document's threads", s.threads(&id).await?, vec![])
}

async fn delete_spares_other_documents(s: Probe) -> Verdict {
    let (doomed, spared) = (s.doc("a", 3, &[2]).await?, s.doc("a/b", 3, &[2]).await?);
    s.put_thread(&spared, &thread("t", 1)).await?;
    s.delete_doc(&doomed).await?;
    spans("history", &s.slice(&spared, Range::ALL).await?, 0, 3)?;
    spans("load", &s.latest(&spared).await?, 2, 3)?;
    same("threads", s.threads(&spared).await?, vec![thread("t", 1)])
}

async fn a_recreated_id_has_a_new_uid(s: Probe) -> Verdict {
    let id = s.doc("doc", 0, &[]).await?;
    let old = s.doc_info(&id).await?.uid;
    s.delete_doc(&id).await?;
    let created = s.create_doc(new_doc(&id, snapshot(0))).await?;
    same("is_new", created.is_new, true)?;
    same("the uid is the old one", created.doc.uid == old, false)
}

async fn a_write_for_another_uid_is_refused(s: Probe) -> Verdict {
    let id = s.doc("doc", 1, &[]).await?;
    let old = Some(s.doc_info(&id).await?.uid);
    s.delete_doc(&id).await?;
    s.doc("doc", 1, &[]).await?;
    for (what, entry) in [("the next entry", entry(2)), ("an entry past a gap", entry(9))] {
        refused!(what, s.append(&id, old, &[entry]).await, Error::DocNotFound)?;
    }
    let saved = s.save_snapshot(&id, old, &snapshot(1), OnExisting::Replace).await;
    refused!("save_snapshot", saved, Error::DocNotFound)?;
    let slice = s.latest(&id).await?;
    spans("load after the refusals", &slice, 0, 1)?;

    s.append(&id, Some(slice.doc.uid), &[entry(2)]).await?;
    s.save_snapshot(&id, Some(slice.doc.uid), &snapshot(1), OnExisting::Replace).await?;
    spans("load after writes with the right uid", &s.latest(&id).await?, 1, 2)
}
