//! Searching a tenant's documents. It reads their logs and keeps no index, so there is no second
//! copy to erase.

pub(super) mod document;

use annals_model::{
    DocId, PageRequest, cursor,
    governance::Action,
    search::{Finder, Found, Passage, SearchPage, SearchRequest, Skipped, in_thread},
};

use crate::{
    Error, Result,
    fair::memory,
    postgres::{
        audit::{self, AuditEvent},
        db::{Mode, TenantDb},
        log::{
            documents::{self, DocRow},
            present::{self, Present},
            reader::TxReader,
        },
    },
    room::work,
};

const DOCS_PER_READ: usize = 200;
/// What those can take, as stored and one of them expanded.
const READ_BYTES: usize = 32 << 20;
/// A page ends after the document that takes it past either. Work is counted in entries.
const MOST_FOUND: usize = 100;
const MOST_WORK: u64 = 500_000;
/// What a document counts as when it is read with others, and when it is read alone.
const DOC_WORK: [u64; 2] = [50, 1000];

/// One page, in the order of the documents' ids. The text is neither stored nor logged.
pub async fn search(db: &TenantDb, request: &SearchRequest) -> Result<SearchPage> {
    let passage: Passage = request.text.parse()?;
    let not_ours = || Error::invalid("cursor: must be the `next` of a page of this search");
    let given = request.cursor.as_deref().filter(|cursor| !cursor.is_empty());
    let after =
        given.map(|given| cursor::decode::<DocId>(given).ok_or_else(not_ours)).transpose()?;
    // No id holds a NUL, and PostgreSQL refuses to compare with one.
    let page = match request.prefix.contains('\0') {
        true => SearchPage::default(),
        false => page(db, request, &passage, after).await?,
    };
    let event = AuditEvent::new(Action::DocumentSearch).detail("history", request.history);
    audit::record_alone(
        db,
        event.detail("searched", page.searched).detail("found", page.items.len()),
    )
    .await?;
    Ok(page)
}

async fn page(
    db: &TenantDb,
    request: &SearchRequest,
    passage: &Passage,
    mut after: Option<DocId>,
) -> Result<SearchPage> {
    let (mut page, mut work) = (SearchPage::default(), 0);
    loop {
        let docs = memory::patiently(|| candidates(db, request, passage, after.as_ref())).await?;
        let is_last = docs.len() < DOCS_PER_READ;
        for (id, is_candidate) in docs {
            if page.items.len() >= MOST_FOUND || work >= MOST_WORK {
                return Ok(SearchPage { next: after.map(cursor::encode), ..page });
            }
            (page.searched, work) = (page.searched + 1, work + DOC_WORK[usize::from(is_candidate)]);
            if is_candidate {
                match memory::patiently(|| in_document(db, &id, passage, request.history)).await {
                    Ok((found, entries)) => {
                        page.items.extend(found);
                        work += entries;
                    }
                    Err(Error::TooLarge(limit)) => {
                        page.skipped
                            .push(Skipped { doc_id: id.clone(), reason: limit.to_string() });
                        work = MOST_WORK;
                    }
                    Err(Error::Corrupt(_)) => {
                        let reason =
                            "some of what is stored for it cannot be read; verify it".into();
                        page.skipped.push(Skipped { doc_id: id.clone(), reason });
                    }
                    Err(error) => return Err(error),
                }
            }
            after = Some(id);
        }
        if is_last {
            return Ok(page);
        }
    }
}

/// The next documents, each with whether it is worth reading alone.
async fn candidates(
    db: &TenantDb,
    request: &SearchRequest,
    passage: &Passage,
    after: Option<&DocId>,
) -> Result<Vec<(DocId, bool)>> {
    let mut tx = db.begin(Mode::Read).await?;
    if request.history {
        let page = PageRequest { after: after.cloned(), limit: DOCS_PER_READ };
        let docs = documents::list(&mut tx, &request.prefix, page).await?.items;
        return tx.commit().await.map(|()| docs.into_iter().map(|doc| (doc.id, true)).collect());
    }
    memory::need(READ_BYTES).await?;
    let docs = present::next(&mut tx, &request.prefix, after, DOCS_PER_READ).await?;
    tx.commit().await?;
    let passage = passage.clone();
    let judge = move |(row, present): (DocRow, Option<Present>)| {
        let lacks = present.and_then(|it| lacks(&row, &it, &passage));
        (row.doc.id, lacks != Some(true))
    };
    work::blocking(move || docs.into_iter().map(judge).collect()).await
}

/// `None` if it cannot tell.
fn lacks(row: &DocRow, present: &Present, passage: &Passage) -> Option<bool> {
    let (snapshot, entries) = present.decode(row)?;
    let mut finder = Finder::new(&row.doc.format, passage, &snapshot).ok()?;
    entries.iter().try_for_each(|entry| finder.apply(entry)).ok()?;
    let findings = finder.findings().ok()?;
    let has = document::may_be_present(&finder, &findings);
    Some(!has && present.threads.iter().all(|thread| in_thread(passage, thread).is_none()))
}

/// Also says how many entries it read.
async fn in_document(
    db: &TenantDb,
    id: &DocId,
    passage: &Passage,
    history: bool,
) -> Result<(Option<Found>, u64)> {
    let Some(mut reader) = TxReader::open(db, id).await? else { return Ok((None, 0)) };
    let (floor, head) = (reader.row.doc.earliest_seq, reader.row.doc.head_seq);
    let snapshots = reader.row.stored_bytes as u64 / 16;
    if !history && !document::may_have(&mut reader, passage).await? {
        return Ok((None, snapshots.min(MOST_WORK / 20)));
    }
    let searched = document::follow(&mut reader, passage, floor).await?;
    let (searched, mut places) = document::places(&mut reader, passage, searched).await?;
    work::compute(head.since(floor) as usize, move || drop(searched)).await?;
    places.retain(|place| history || place.present);
    Ok((Found::of(id.clone(), places), snapshots.max(head.since(floor))))
}
