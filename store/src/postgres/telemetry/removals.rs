//! What this node's transactions have removed, and why.

use std::collections::HashMap;

use annals_model::TenantId;

use crate::{
    counts::Counts,
    postgres::{Database, tenants::Growth},
};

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
pub struct Removed {
    pub entries: HashMap<(TenantId, Cause), u64>,
    pub documents: HashMap<(TenantId, Cause), u64>,
}

#[derive(Default)]
pub(in crate::postgres) struct Removals {
    entries: Counts<(TenantId, Cause)>,
    documents: Counts<(TenantId, Cause)>,
}

impl Removals {
    /// Comes after the commit.
    pub fn count(&self, tenant: TenantId, growth: Growth) {
        let Some(cause) = growth.cause else { return };
        self.entries.add((tenant, cause), growth.entries_dropped.try_into().unwrap_or(0));
        self.documents.add((tenant, cause), (-growth.documents).try_into().unwrap_or(0));
    }
}

impl Database {
    pub fn removed(&self) -> Removed {
        let Removals { entries, documents } = self.removals();
        Removed { entries: entries.totals(), documents: documents.totals() }
    }
}
