//! Giving one tenant's rows MACs by the current key. A row that fails its old MAC keeps it.

use annals_model::{
    DocId, PageRequest,
    chain::Hash,
    governance::{Action, Principal},
};
use sqlx::{AssertSqlSafe, FromRow, Row, postgres::PgRow};

use super::{Mac, Rotation};
use crate::{
    CollabStorage, Result,
    postgres::{
        Event, PostgresStorage,
        keys::StoredKey,
        log::{Actor, DocRow, Pack, StoredVersion},
        transaction::{Mode, Tx},
    },
};

/// How many rows of a table one transaction renews. Each can be as large as a snapshot.
const STEP: usize = 8;

/// A table with a `mac` column, and what that covers.
struct Table<'a, R> {
    name: &'static str,
    /// The column and type that tell apart a document's rows, or the tenant's if there is no `doc`.
    key: (&'static str, &'static str),
    doc: Option<&'a DocRow>,
    facts: &'a (dyn Fn(&Tx, &R) -> Hash + Sync),
}

/// How far the renewal of a table has come.
#[derive(Default)]
struct Progress {
    after: Option<String>,
    forged: u64,
    is_done: bool,
}

impl PostgresStorage {
    pub(super) async fn renew_macs(
        self,
        rotation: &mut Rotation,
        on_progress: &mut (impl FnMut(&Rotation) + Send),
    ) -> Result<()> {
        let storage = self.acting_as(Principal::System);
        let mut after = None;
        loop {
            let page = storage.list_docs("", PageRequest { after, limit: 1000 }).await?;
            for doc in page.items {
                rotation.forged_rows += storage.renew_document(&doc.id).await?;
                rotation.documents += 1;
                on_progress(rotation);
            }
            let Some(next) = page.next else { break };
            after = Some(next);
        }

        let facts = |tx: &Tx, key: &StoredKey| key.facts(tx.tenant);
        let table = Table { name: "keys", key: ("key_id", "uuid"), doc: None, facts: &facts };
        let mut keys = Progress::default();
        while !keys.is_done {
            let mut tx = storage.begin(Mode::Write).await?;
            tx.renew(&table, &mut keys).await?;
            // This row also renews the audit log's head. A tenant may have been erased meanwhile.
            if keys.is_done && tx.find_tenant().await?.is_some() {
                let key_id = tx.keyring.signing_keys().key_id;
                tx.audit(Event::new(Action::SecretRotate).detail("keyId", key_id)).await?;
            }
            tx.commit().await?;
        }
        rotation.forged_rows += keys.forged;
        rotation.tenants += 1;
        Ok(())
    }

    /// Returns how many of its rows are forged.
    async fn renew_document(&self, id: &DocId) -> Result<u64> {
        let mut tables: [Progress; 4] = Default::default();
        while !tables.iter().all(|table| table.is_done) {
            let mut tx = self.begin(Mode::Write).await?;
            let Some(row) = tx.lock_unchecked_doc(id).await? else { break };
            let ([heads, packs, versions, actors], doc) = (&mut tables, Some(&row));

            let facts = |tx: &Tx, head: &DocRow| head.facts(tx.tenant);
            tx.renew(
                &Table { name: "documents", key: ("doc_key", "bigint"), doc, facts: &facts },
                heads,
            )
            .await?;
            let facts = |tx: &Tx, pack: &Pack| pack.facts(tx.tenant, &row);
            tx.renew(
                &Table { name: "snapshots", key: ("first_seq", "bigint"), doc, facts: &facts },
                packs,
            )
            .await?;
            let facts = |tx: &Tx, version: &StoredVersion| version.facts(tx.tenant, &row);
            tx.renew(
                &Table { name: "versions", key: ("name", "text"), doc, facts: &facts },
                versions,
            )
            .await?;
            let facts = |tx: &Tx, erased: &Actor| erased.erased_facts(tx, row.doc.uid);
            tx.renew(
                &Table { name: "actors", key: ("actor", "integer"), doc, facts: &facts },
                actors,
            )
            .await?;
            tx.commit().await?;
        }
        Ok(tables.iter().map(|table| table.forged).sum())
    }
}

impl Tx {
    async fn renew<R>(&mut self, table: &Table<'_, R>, progress: &mut Progress) -> Result<()>
    where
        R: for<'r> FromRow<'r, PgRow>,
    {
        if progress.is_done {
            return Ok(());
        }
        let Table { name, key: (key, kind), doc, facts } = table;
        let of_doc = if doc.is_some() { "doc_key = $2" } else { "$2::bigint IS NULL" };
        let rows = format!("tenant_id = $1 AND {of_doc}");
        let doc_key = doc.map(|row| row.key);
        let stale = sqlx::query(AssertSqlSafe(format!(
            "SELECT *, {key}::text AS place FROM annals.{name}
             WHERE {rows} AND substr(mac, 1, length($3)) <> $3
               AND ($4::text IS NULL OR {key} > $4::{kind})
             ORDER BY {key}
             LIMIT {STEP}"
        )))
        .bind(self.tenant)
        .bind(doc_key)
        .bind(self.keyring.0.current.id().to_vec())
        .bind(&progress.after)
        .fetch_all(self.sql())
        .await?;
        progress.is_done = stale.len() < STEP;

        for row in stale {
            progress.after = row.try_get("place")?;
            let old: Mac = row.try_get("mac")?;
            let facts = R::from_row(&row).ok().map(|row| facts(self, &row));
            let Some(facts) = facts.filter(|facts| self.keyring.verifies(*facts, &old)) else {
                progress.forged += 1;
                continue;
            };
            let update = format!(
                "UPDATE annals.{name} SET mac = $4 WHERE {rows} AND {key} = $3::text::{kind}"
            );
            sqlx::query(AssertSqlSafe(update))
                .bind(self.tenant)
                .bind(doc_key)
                .bind(&progress.after)
                .bind(self.keyring.mac(facts))
                .execute(self.sql())
                .await?;
        }
        Ok(())
    }
}
