//! Looking for a user's id where their erasure does not reach: in the text and the unknown fields
//! of stored threads, and in the threads that an editor keeps in a document.

use std::collections::BTreeMap;

use annals_model::{
    CommentId, DocId, FormatName, Json, Thread, Uid, UserId,
    governance::{CommentFate, Remainder},
};

use super::{threads::redact, user::unless_corrupt};
use crate::{
    Result,
    documents::threads_in,
    fair::memory,
    postgres::{
        db::{Mode, TenantDb},
        log::{comments::examine, documents::DocKey, reader::TxReader},
    },
};

/// The documents that a receipt lists.
const MOST_LISTED: usize = 100;

/// The threads that one statement searches.
const SEARCHED: i64 = 2000;

#[derive(Default)]
pub(super) struct Remains(BTreeMap<DocKey, Remainder>);

impl Remains {
    /// It reads every thread of the tenant, and the state of each document that may hold threads itself.
    pub async fn of(db: &TenantDb, user: &UserId, fate: CommentFate) -> Result<Self> {
        let mut remains = Self::default();
        remains.search_threads(db, user, fate).await?;
        remains.search_documents(db, user).await?;
        Ok(remains)
    }

    pub fn count(&self) -> u64 {
        self.0.values().map(|it| it.threads + it.threads_in_document).sum()
    }

    /// With the ids of the documents.
    pub fn listed(self) -> Vec<Remainder> {
        self.0.into_values().take(MOST_LISTED).collect()
    }

    fn at(&mut self, doc: DocKey, id: DocId, uid: Uid) -> &mut Remainder {
        self.0.entry(doc).or_insert(Remainder {
            uid,
            doc_id: Some(id),
            threads: 0,
            threads_in_document: 0,
        })
    }

    async fn search_threads(
        &mut self,
        db: &TenantDb,
        user: &UserId,
        fate: CommentFate,
    ) -> Result<()> {
        // As JSON spells it. One that has an escape anywhere may spell it otherwise.
        let spelt = Json::of(user)?;
        let spelt = spelt.as_str().trim_matches('"').as_bytes();
        let mut after: (DocKey, Option<CommentId>) = Default::default();
        loop {
            let mut tx = db.begin(Mode::Read).await?;
            let page: Vec<(DocKey, CommentId, bool)> = sqlx::query_as(
                "SELECT doc_key, id, position($4 IN thread) > 0 OR position($5 IN thread) > 0
                 FROM annals.comments
                 WHERE tenant_id = $1 AND (doc_key, id) > ($2, coalesce($3, ''))
                 ORDER BY doc_key, id
                 LIMIT $6",
            )
            .bind(tx.tenant)
            .bind(after.0)
            .bind(after.1)
            .bind(spelt)
            .bind(&b"\\u"[..])
            .bind(SEARCHED)
            .fetch_all(tx.sql())
            .await?;
            for (doc, id, _) in page.iter().filter(|(.., may_have_it)| *may_have_it) {
                let (doc_id, uid, json): (DocId, Uid, Vec<u8>) = sqlx::query_as(
                    "SELECT doc.id, uid, thread
                     FROM annals.comments AS c JOIN annals.documents AS doc USING (tenant_id, doc_key)
                     WHERE tenant_id = $1 AND doc_key = $2 AND c.id = $3",
                )
                .bind(tx.tenant)
                .bind(doc)
                .bind(id)
                .fetch_one(tx.sql())
                .await?;
                let json =
                    String::from_utf8(json).ok().and_then(|text| Json::from_string(text).ok());
                let Some(Ok(thread)) = json.map(|json| Thread::new(id.clone(), json)) else {
                    continue;
                };
                // What the erasure does reach is gone by now, or is counted as held.
                let user = user.clone();
                let is_left = move |thread: &Thread| {
                    redact(thread, fate, |person, _| *person == user)
                        .is_some_and(|rest| rest.has_trace_of(&user))
                };
                if examine(&thread, is_left).await? {
                    self.at(*doc, doc_id, uid).threads += 1;
                }
            }
            tx.commit().await?;
            let Some((doc, id, _)) = page.into_iter().nth(SEARCHED as usize - 1) else {
                return Ok(());
            };
            after = (doc, Some(id));
        }
    }

    async fn search_documents(&mut self, db: &TenantDb, user: &UserId) -> Result<()> {
        let has_threads =
            |name: &FormatName| name.capabilities().is_some_and(|it| it.threads.is_some());
        let formats =
            Vec::from_iter(FormatName::built_in().filter(has_threads).map(|name| name.to_string()));
        let mut after = DocKey::default();
        loop {
            let mut tx = db.begin(Mode::Read).await?;
            let page: Vec<(DocKey, DocId, Uid)> = sqlx::query_as(
                "SELECT doc_key, id, uid FROM annals.documents
                 WHERE tenant_id = $1 AND doc_key > $2 AND format = ANY($3)
                 ORDER BY doc_key
                 LIMIT 200",
            )
            .bind(tx.tenant)
            .bind(after)
            .bind(&formats)
            .fetch_all(tx.sql())
            .await?;
            tx.commit().await?;
            let Some((last, ..)) = page.last() else { return Ok(()) };
            after = *last;
            for (doc, id, uid) in page {
                let read = memory::patiently(|| async {
                    let Some(mut reader) = TxReader::open(db, &id).await? else {
                        return Ok(Vec::new());
                    };
                    threads_in(&mut reader).await
                });
                for thread in unless_corrupt(read.await)?.unwrap_or_default() {
                    let user = user.clone();
                    if examine(&thread, move |thread| thread.has_trace_of(&user)).await? {
                        self.at(doc, id.clone(), uid).threads_in_document += 1;
                    }
                }
            }
        }
    }
}

/// The documents that a receipt's remains are in, as far as they still exist.
pub async fn name_remains(db: &TenantDb, remains: &mut [Remainder]) -> Result<()> {
    let mut tx = db.begin(Mode::Read).await?;
    for remainder in remains {
        let query =
            sqlx::query_scalar("SELECT id FROM annals.documents WHERE tenant_id = $1 AND uid = $2");
        remainder.doc_id =
            query.bind(tx.tenant).bind(remainder.uid).fetch_optional(tx.sql()).await?;
    }
    tx.commit().await
}
