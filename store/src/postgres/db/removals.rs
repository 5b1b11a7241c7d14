//! What this node's transactions have removed, and why.

use std::collections::HashMap;

use annals_model::TenantId;

use super::{Database, meters::Growth};
use crate::counts::Counts;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Cause {
    /// A caller's count of snapshots.
    Prune,
    /// A rule, or the server's default.
    Retention,
    /// Of a document, its history or a tenant.
    Erasure,
}

impl Cause {
    pub fn name(self) -> &'static str {
        match self {
            Self::Prune => "prune",
            Self::Retention => "retention",
            Self::Erasure => "erasure",
        }
    }
}

/// Totals since the node started.
#[derive(Clone, Debug)]
pub struct RemovalTotals {
    pub entries: HashMap<(TenantId, Cause), u64>,
    pub documents: HashMap<(TenantId, Cause), u64>,
}

#[derive(Default)]
pub(crate) struct RemovalCounts {
    entries: Counts<(TenantId, Cause)>,
    documents: Counts<(TenantId, Cause)>,
}

impl RemovalCounts {
    /// Comes after the commit.
    pub fn count(&self, tenant: TenantId, growth: Growth) {
        let Some(cause) = growth.cause else { return };
        self.entries.add((tenant, cause), growth.entries_dropped.try_into().unwrap_or(0));
        self.documents.add((tenant, cause), (-growth.documents).try_into().unwrap_or(0));
    }
}

pub fn totals(database: &Database) -> RemovalTotals {
    let RemovalCounts { entries, documents } = database.removals();
    RemovalTotals { entries: entries.totals(), documents: documents.totals() }
}
