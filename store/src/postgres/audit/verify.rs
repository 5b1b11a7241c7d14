//! Checking the audit log's chain, from its first row to its head.

use annals_model::{
    chain::Hash,
    governance::{AuditFault, AuditProblem, AuditVerdict},
};
use sqlx::{FromRow, Row, postgres::PgRow};

use super::record::{self, AuditHead, AuditRecord};
use crate::{
    Result,
    postgres::db::{Mode, TenantDb, Tx},
};

const PAGE: i64 = 1000;

/// The intact start of a chain.
struct IntactPrefix {
    key: Hash,
    rows: i64,
    link: Hash,
    /// A link that has yet to be met.
    sought: Option<Hash>,
}

/// Reads the whole log as it is at one moment. `earlier` is the `link` of an earlier verdict,
/// which the log must still have.
pub async fn verify(db: &TenantDb, earlier: Option<Hash>) -> Result<AuditVerdict> {
    let mut tx = db.begin_long(Mode::Read).await?;
    let link = AuditHead::genesis(tx.tenant).link;
    let mut walk = IntactPrefix { key: record::link_key(&tx), rows: 0, link, sought: earlier };
    let problem = first_problem(&mut tx, &mut walk).await?;
    tx.commit().await?;
    Ok(AuditVerdict { ok: problem.is_none(), rows: walk.rows, link: walk.link, problem })
}

async fn first_problem(tx: &mut Tx, walk: &mut IntactPrefix) -> Result<Option<AuditProblem>> {
    let head = read_head(tx).await?;
    let broken_at = head.as_ref().and_then(|head| head.broken_at);
    let mut from = i64::MIN;
    loop {
        let rows = rows(tx, from).await?;
        if rows.is_empty() {
            return Ok(walk.end(head));
        }
        for row in rows {
            let next = walk.rows + 1;
            let problem = match row.try_get("number")? {
                _ if broken_at == Some(next) => Some(AuditFault::HeadAltered.at(next)),
                number => walk.step(number, &row).err(),
            };
            if problem.is_some() {
                return Ok(problem);
            }
        }
        from = walk.rows + 1;
    }
}

async fn read_head(tx: &mut Tx) -> Result<Option<AuditHead>> {
    let head = sqlx::query(
        "SELECT number, at, link, broken_at, mac FROM annals.audit_heads WHERE tenant_id = $1",
    );
    let head = head.bind(tx.tenant).fetch_optional(tx.sql()).await?;
    Ok(head.and_then(|row| record::authentic_head(tx, &row)))
}

/// A time that Annals could not have written comes as NULL, which makes its row unreadable.
async fn rows(tx: &mut Tx, from: i64) -> Result<Vec<PgRow>> {
    Ok(sqlx::query(
        "SELECT number, actor, action, refusal, doc_key, doc_hash, user_hash, user_clue,
                details, link,
                CASE WHEN at BETWEEN '0001-01-01Z' AND '9999-12-31Z'
                      AND at = date_trunc('milliseconds', at) THEN at END AS at
         FROM annals.audit
         WHERE tenant_id = $1 AND number >= $2
         ORDER BY number
         LIMIT $3",
    )
    .bind(tx.tenant)
    .bind(from)
    .bind(PAGE)
    .fetch_all(tx.sql())
    .await?)
}

impl IntactPrefix {
    fn step(&mut self, number: i64, row: &PgRow) -> Result<(), AuditProblem> {
        if number > self.rows + 1 {
            return Err(AuditFault::Missing.at(self.rows + 1));
        }
        let expected =
            AuditRecord::from_row(row).ok().map(|record| record.link(self.key, self.link));
        let link = row.try_get("link").ok().filter(|stored| Some(*stored) == expected);
        (self.rows, self.link) = (number, link.ok_or_else(|| AuditFault::Altered.at(number))?);
        self.sought.take_if(|sought| *sought == self.link);
        Ok(())
    }

    /// `head` is `None` if it is missing or forged.
    fn end(&self, head: Option<AuditHead>) -> Option<AuditProblem> {
        let fault = match head {
            Some(head) if head.number > self.rows => AuditFault::CutShort,
            Some(head) if head.link == self.link => self.sought.map(|_| AuditFault::RolledBack)?,
            _ => AuditFault::HeadAltered,
        };
        Some(fault.at(self.rows + 1))
    }
}
