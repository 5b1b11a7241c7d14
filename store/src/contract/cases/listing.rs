//! The optional `list_docs`.

use super::prelude::*;

cases![
    documents_are_listed_in_byte_order_by_pages,
    a_listing_prefix_is_literal,
    a_listing_shows_documents_as_they_are_now,
];

/// Creates a document for each of the similar names, and returns their ids in order.
async fn similar_docs(s: &Probe) -> Verdict<Vec<DocId>> {
    let mut ids = Vec::new();
    for name in SIMILAR_NAMES {
        ids.push(s.doc(name, 0, &[]).await?);
    }
    ids.sort();
    Ok(ids)
}

async fn documents_are_listed_in_byte_order_by_pages(s: Probe) -> Verdict {
    supported!(s.list_docs(&s.prefix, PageRequest::first(1)).await)?;
    let ids = similar_docs(&s).await?;
    for limit in [3, ids.len()] {
        let mut after = None;
        for expected in ids.chunks(limit) {
            let page = s.list_docs(&s.prefix, PageRequest { after, limit }).await?;
            let listed = Vec::from_iter(page.items.into_iter().map(|doc| doc.id));
            same(&format!("a page of {limit}"), &*listed, expected)?;
            same("`next` is absent", page.next.is_none(), expected.last() == ids.last())?;
            after = page.next;
        }
    }
    Ok(())
}

async fn a_listing_prefix_is_literal(s: Probe) -> Verdict {
    supported!(s.list_docs(&s.prefix, PageRequest::first(1)).await)?;
    let ids = similar_docs(&s).await?;
    for name in ["a", "A", "a%", "a_", "a/", "a'\"\\", "e", "😀", "none"] {
        let prefix = format!("{}{name}", s.prefix);
        let page = s.list_docs(&prefix, PageRequest::after(None)).await?;
        let listed = Vec::from_iter(page.items.iter().map(|doc| &doc.id));
        let expected = ids.iter().filter(|id| id.as_str().starts_with(&prefix)).collect();
        same(&format!("the prefix {name:?}"), listed, expected)?;
    }
    Ok(())
}

async fn a_listing_shows_documents_as_they_are_now(s: Probe) -> Verdict {
    let (kept, erased) = (s.doc("kept", 3, &[2]).await?, s.doc("erased", 1, &[]).await?);
    s.prune(&kept, 1).await?;
    s.delete_doc(&erased).await?;
    let page = supported!(s.list_docs(&s.prefix, PageRequest::after(None)).await)?;
    same("list_docs", page.items, vec![s.doc_info(&kept).await?])
}
