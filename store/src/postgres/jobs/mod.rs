//! Work that outlasts a request. A job is a row, which any node takes one bounded step further.
//!
//! A new kind is a variant of [`Job`] and an arm in each of its methods.

mod queue;
mod runner;

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{
    PostgresStorage,
    erasure::{Unfinished, reindex},
    log::DocKey,
    retention::Sweep,
};
use crate::Result;

/// What is to be done for a tenant, and how far it has come.
///
/// It is stored as JSON, so it may hold an id that a client chose only if it ends before the
/// erasure of that id does.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub(super) enum Job {
    Retention(Sweep),
    UserErasure(Unfinished),
    Offboarding,
    ThreadIndex {
        #[serde(default)]
        after: DocKey,
    },
}

/// What follows a step.
pub(super) enum Next {
    Done,
    /// Another step, after this wait and after whatever else is due by then.
    After(Duration, Job),
}

impl Job {
    /// A tenant has at most one job of each name. Names are logged.
    fn name(&self) -> String {
        match self {
            Self::Retention(_) => "retention".into(),
            Self::UserErasure(erasure) => format!("erasure:{}", erasure.receipt_id),
            Self::Offboarding => "offboarding".into(),
            Self::ThreadIndex { .. } => "threadIndex".into(),
        }
    }

    /// A step can be cut short at any point, be repeated, and run on two nodes at once.
    async fn step(self, storage: &PostgresStorage) -> Result<Next> {
        match self {
            Self::Retention(sweep) => storage.sweep_in_background(sweep).await,
            Self::UserErasure(erasure) => storage.resume_erasure(erasure).await,
            Self::Offboarding => storage.offboard_in_background().await,
            Self::ThreadIndex { after } => reindex::job_step(storage, after).await,
        }
    }
}
