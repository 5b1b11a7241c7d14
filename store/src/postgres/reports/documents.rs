//! Documents by id or by recency, with their sizes and open threads.

use annals_model::{
    DocId, DocInfo, Page, PageRequest, Timestamp,
    governance::{DocSummary, MAX_COUNTED},
};

use crate::{
    Result,
    postgres::{
        db::{Mode, TenantDb, Tx, prefix_search},
        log::documents::{self, DocRow, select_docs},
    },
};

#[derive(Clone, Copy)]
pub enum DocSort {
    Id,
    /// The last edited comes first.
    Recency,
}

/// A place in a list of either sort.
pub type DocOrder = (Timestamp, DocId);

/// Those whose ids start with `typed`, whatever their capitals. By recency, a page also reads
/// the documents last edited in the same ten minutes as its own or, in a search, all that match.
pub async fn browse(
    db: &TenantDb,
    typed: &str,
    sort: DocSort,
    page: PageRequest<DocOrder>,
) -> Result<Page<DocSummary, DocOrder>> {
    let sql = prefix_search::spellings!(
        "(SELECT min(id) FROM annals.documents WHERE tenant_id = $4 AND id >= longer)"
    );
    let (limit, mut tx) = (page.limit, db.begin(Mode::Read).await?);
    let mut docs = Vec::new();
    for prefix in prefix_search::query(sql, typed).bind(tx.tenant).fetch_all(tx.sql()).await? {
        docs.extend(match sort {
            DocSort::Id => {
                let after = page.after.clone().map(|(_, id)| id);
                documents::list(&mut tx, &prefix, PageRequest { after, limit: limit + 1 })
                    .await?
                    .items
            }
            DocSort::Recency => {
                recent_docs(&mut tx, &prefix, page.after.clone(), limit + 1).await?
            }
        });
    }
    docs.sort_by(|a, b| match sort {
        DocSort::Id => a.id.cmp(&b.id),
        DocSort::Recency => (b.updated_at, &b.id).cmp(&(a.updated_at, &a.id)),
    });
    docs.truncate(limit + 1);
    let summaries = summaries(&mut tx, docs).await?;
    tx.commit().await?;
    Ok(Page::cut(summaries, limit, |it| (it.doc.updated_at, it.doc.id.clone())))
}

async fn recent_docs(
    tx: &mut Tx,
    prefix: &str,
    after: Option<DocOrder>,
    limit: usize,
) -> Result<Vec<DocInfo>> {
    let query = match prefix {
        "" => {
            select_docs!("WHERE tenant_id = $1 AND updated_slot <= (SELECT coalesce($2, 'infinity'::timestamptz))
               AND (updated_at, id) < (coalesce($2, 'infinity'), $3)
             ORDER BY updated_slot DESC, updated_at DESC, id DESC
             LIMIT $4")
        }
        // Without the slot, so that a rare prefix is not sought through the whole tenant.
        _ => {
            select_docs!(
                "WHERE tenant_id = $1 AND id BETWEEN $5 AND $6
               AND (updated_at, id) < (coalesce($2, 'infinity'), $3)
             ORDER BY updated_at DESC, id DESC
             LIMIT $4"
            )
        }
    };
    let (time, id) = after.unzip();
    // An id has at most 512 bytes, so none with the prefix comes after this.
    let last = prefix.to_owned() + &char::MAX.to_string().repeat(128);
    let rows: Vec<DocRow> = sqlx::query_as(query)
        .bind(tx.tenant)
        .bind(time)
        .bind(id)
        .bind(limit as i64)
        .bind(prefix)
        .bind(last)
        .fetch_all(tx.sql())
        .await?;
    Ok(rows.into_iter().map(|row| row.doc).collect())
}

async fn summaries(tx: &mut Tx, docs: Vec<DocInfo>) -> Result<Vec<DocSummary>> {
    let figures: Vec<(i64, i64)> = sqlx::query_as(
        "SELECT stored_bytes, (
             SELECT count(*) FROM (
                 SELECT FROM annals.comments
                 WHERE tenant_id = $1 AND doc_key = doc.doc_key AND NOT is_resolved
                 LIMIT $3
             ) AS open
         )
         FROM annals.documents AS doc
         WHERE tenant_id = $1 AND id = ANY($2)
         ORDER BY array_position($2, id)",
    )
    .bind(tx.tenant)
    .bind(Vec::from_iter(docs.iter().map(|doc| doc.id.as_str())))
    .bind(MAX_COUNTED as i64)
    .fetch_all(tx.sql())
    .await?;
    let summary = |(doc, (bytes, threads)): (_, (i64, i64))| DocSummary {
        doc,
        stored_bytes: bytes.max(0) as u64,
        open_threads: threads as u64,
    };
    Ok(docs.into_iter().zip(figures).map(summary).collect())
}
