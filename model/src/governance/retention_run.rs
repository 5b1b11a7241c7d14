//! Applying retention on request, and the report of what it did or would do.

use serde::{Deserialize, Serialize};

use super::Retention;
use crate::{DocId, Seq};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct RetentionRun {
    /// Reports what would go, and changes nothing.
    #[serde(default)]
    pub dry_run: bool,
    /// Rules to preview in place of the tenant's. Needs `dryRun`.
    pub retention: Option<Retention>,
}

/// A preview and the run that follows it give the same report.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct RetentionReport {
    /// Documents that were cut or erased.
    pub documents: u64,
    pub entries: u64,
    pub snapshots: u64,
    /// Those of `documents` that were erased as idle.
    pub erased: u64,
    /// Documents that only a hold has spared.
    pub held: u64,
    pub failed: u64,
    /// The first 1,000 of all these documents, in the order in which they were stored.
    pub outcomes: Vec<DocOutcome>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct DocOutcome {
    pub id: DocId,
    #[serde(flatten)]
    pub outcome: RetentionOutcome,
}

/// What became of a document that had something to lose.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(tag = "outcome", rename_all = "camelCase")]
pub enum RetentionOutcome {
    #[serde(rename_all = "camelCase")]
    Cut {
        earliest_seq: Seq,
        entries: u64,
        snapshots: u64,
    },
    Erased {
        entries: u64,
        snapshots: u64,
    },
    Held,
    Failed {
        reason: String,
    },
}

impl RetentionReport {
    const MAX_OUTCOMES: usize = 1000;

    pub fn record(&mut self, id: DocId, outcome: RetentionOutcome) {
        use RetentionOutcome::*;
        match outcome {
            Cut { entries, snapshots, .. } | Erased { entries, snapshots } => {
                self.documents += 1;
                self.erased += u64::from(matches!(outcome, Erased { .. }));
                self.entries += entries;
                self.snapshots += snapshots;
            }
            Held => self.held += 1,
            Failed { .. } => self.failed += 1,
        }
        if self.outcomes.len() < Self::MAX_OUTCOMES {
            self.outcomes.push(DocOutcome { id, outcome });
        }
    }
}
