//! Going through all of a tenant's documents: hourly, on request, or as a preview.

use std::time::{Duration, Instant};

use annals_model::{
    DocId,
    chain::Hash,
    governance::{Action, Retention, RetentionOutcome as Outcome, RetentionReport, RetentionRun},
};
use serde::{Deserialize, Serialize};
use sqlx::{FromRow, Row, postgres::PgRow};

use super::{enforce::Occasion, verdict::database_time};
use crate::{
    Error, Result,
    postgres::{
        Event, PostgresStorage,
        jobs::{Job, Next},
        log::DocRow,
        transaction::{Mode, Tx},
    },
};

const INTERVAL: Duration = Duration::from_secs(3600);
const DOCUMENTS_PER_STEP: usize = 200;
/// A step takes on no further document after this long, so that other tenants get their turn.
const STEP_TIME: Duration = Duration::from_secs(1);

/// How far a sweep has come. It is stored, so it names the document by its key.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(in crate::postgres) struct Sweep {
    after: i64,
}

/// Some documents that have something to lose, and where the sweep goes on.
struct Survey {
    verdicts: Vec<(Sweep, DocId, Outcome)>,
    rest: Option<Sweep>,
    /// The fingerprint of the rules that judged them.
    rules: Hash,
}

impl PostgresStorage {
    /// If it is cut short, what it has done stands, and the next run does the rest.
    pub async fn run_retention(&self, run: RetentionRun) -> Result<RetentionReport> {
        if run.retention.is_some() && !run.dry_run {
            return Err(Error::invalid(
                "retention: other rules can only be previewed; add `\"dryRun\": true`, or save \
                 them in the settings first",
            ));
        }
        self.sweep(run, None).await
    }

    /// Applies the saved rules, for as long as they are those with the fingerprint that was `seen`.
    pub async fn apply_retention(&self, seen: Hash) -> Result<RetentionReport> {
        self.sweep(RetentionRun::default(), Some(seen)).await
    }

    async fn sweep(&self, run: RetentionRun, seen: Option<Hash>) -> Result<RetentionReport> {
        let mut report = RetentionReport::default();
        let mut rest = Some(Sweep::default());
        while let Some(sweep) = rest {
            let survey = self.survey(sweep, run.retention.as_ref()).await?;
            if seen.is_some_and(|seen| seen != survey.rules) {
                return Err(Error::invalid(match report.documents {
                    0 => {
                        "the rules have changed since the preview, so nothing was done; check it again"
                    }
                    _ => {
                        "the rules have changed since the preview, so this stopped part of the way; check it again"
                    }
                }));
            }
            rest = match run.dry_run {
                true => survey.preview(&mut report),
                false => self.carry_out(survey, &mut report).await,
            };
        }
        if !run.dry_run {
            let event = (Event::new(Action::RetentionRun).detail("documents", report.documents))
                .detail("entries", report.entries)
                .detail("snapshots", report.snapshots)
                .detail("held", report.held)
                .detail("failed", report.failed);
            self.audit(event).await?;
        }
        Ok(report)
    }

    pub(in crate::postgres) async fn sweep_in_background(&self, sweep: Sweep) -> Result<Next> {
        let survey = self.survey(sweep, None).await?;
        Ok(match self.carry_out(survey, &mut RetentionReport::default()).await {
            Some(rest) => Next::After(Duration::ZERO, Job::Retention(rest)),
            None => Next::After(INTERVAL, Job::Retention(Sweep::default())),
        })
    }

    /// Judges the next documents without locking any.
    async fn survey(&self, sweep: Sweep, given: Option<&Retention>) -> Result<Survey> {
        let mut tx = self.begin(Mode::Read).await?;
        let retention = match given {
            Some(given) => given.clone(),
            None => tx.retention(self.database.defaults().keep_snapshots).await?,
        };
        let has_caps = retention.rules().iter().any(|rule| rule.has_cap());
        let rows = if has_caps { tx.documents_after(sweep).await? } else { Vec::new() };
        let now = database_time(&mut tx).await?;
        let mut survey =
            Survey { verdicts: Vec::new(), rest: None, rules: retention.fingerprint() };
        for stored in &rows {
            let here = Sweep { after: stored.try_get("doc_key")? };
            survey.rest = Some(here).filter(|_| rows.len() == DOCUMENTS_PER_STEP);
            // No request can name a document whose id does not parse, so no rule covers it.
            let Ok(id) = stored.try_get::<DocId, _>("id") else { continue };
            let Some(rule) = retention.rule_for(&id).filter(|rule| rule.has_cap()) else {
                continue;
            };
            let verdict = async {
                let row = DocRow::from_row(stored)?.authentic(tx.tenant, &tx.keyring)?;
                tx.verdict(&row, rule, now).await
            };
            let verdict = match verdict.await {
                Err(error @ Error::Corrupt(_)) => Some(self.failure(here, &error)),
                verdict => verdict?,
            };
            survey.verdicts.extend(verdict.map(|verdict| (here, id, verdict)));
        }
        tx.commit().await?;
        Ok(survey)
    }

    /// Returns where the sweep goes on. A document that fails spares the rest.
    async fn carry_out(&self, survey: Survey, report: &mut RetentionReport) -> Option<Sweep> {
        let (start, default) = (Instant::now(), self.database.defaults().keep_snapshots);
        for (here, id, verdict) in survey.verdicts {
            let outcome = match verdict {
                Outcome::Held | Outcome::Failed { .. } => Some(verdict),
                _ => match self.enforce(&id, Occasion::Sweep, default).await {
                    Ok(enforced) => enforced.outcome,
                    Err(error) => Some(self.failure(here, &error)),
                },
            };
            if let Some(outcome) = outcome {
                report.record(id, outcome);
            }
            if start.elapsed() > STEP_TIME {
                return Some(here);
            }
        }
        survey.rest
    }

    fn failure(&self, at: Sweep, error: &Error) -> Outcome {
        let (tenant, doc_key) = (self.tenant, at.after);
        tracing::warn!(%tenant, doc_key, error = %error.for_log(), "retention passed over a document");
        Outcome::Failed { reason: error.to_string() }
    }
}

impl Survey {
    fn preview(self, report: &mut RetentionReport) -> Option<Sweep> {
        self.verdicts.into_iter().for_each(|(_, id, verdict)| report.record(id, verdict));
        self.rest
    }
}

impl Tx {
    /// Every tenant has the job, since the server's default can give it a rule at any start.
    pub(in crate::postgres) async fn schedule_retention(&mut self) -> Result<()> {
        self.enqueue(&Job::Retention(Sweep::default()), INTERVAL).await
    }

    /// Undecoded, so that one damaged row does not stop the sweep.
    async fn documents_after(&mut self, sweep: Sweep) -> Result<Vec<PgRow>> {
        Ok(sqlx::query(
            "SELECT * FROM annals.documents
             WHERE tenant_id = $1 AND doc_key > $2
             ORDER BY doc_key
             LIMIT $3",
        )
        .bind(self.tenant)
        .bind(sweep.after)
        .bind(DOCUMENTS_PER_STEP as i64)
        .fetch_all(self.sql())
        .await?)
    }
}
