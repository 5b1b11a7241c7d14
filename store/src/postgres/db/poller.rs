//! One poll a second for all the documents that API keys follow on this node.
//!
//! It makes up for lost notifications, and finds the keys that were revoked or have expired. So a
//! follower of a document that nobody writes to costs no statement of its own.

use std::{
    sync::{Arc, Mutex, PoisonError, Weak},
    time::Duration,
};

use annals_model::{DocId, KeyId, TenantId, governance::Principal};
use sqlx::Row;
use tokio::time::sleep;

use super::{Database, TenantDb, calls, notifications};
use crate::{
    Result,
    storage::{Alarm, Watch},
};

const INTERVAL: Duration = Duration::from_secs(1);

/// The followers that the polling task has yet to take over. `None` while there is no such task.
#[derive(Default)]
struct Newcomers(Mutex<Option<Vec<Followed>>>);

struct Followed {
    tenant: TenantId,
    key: KeyId,
    id: DocId,
    alarm: Weak<Alarm>,
    /// What the last poll said of it.
    revision: Option<Vec<u8>>,
}

/// Any other follower polls by itself: a member's session is not checked here, and on Citus no one
/// call can read several tenants.
pub(crate) fn watch(db: &TenantDb, id: &DocId) -> Watch {
    let (database, tenant) = (&db.database, db.tenant);
    let mut watch = database.notifications().watch(notifications::topic(tenant, id));
    if let Principal::Key(key) = db.principal
        && database.prepared().is_ok_and(|it| !it.session.has_citus)
    {
        let alarm = Arc::downgrade(&watch.leave_polling_to_alarm());
        let newcomers = &database.state::<Newcomers>().0;
        let mut newcomers = newcomers.lock().unwrap_or_else(PoisonError::into_inner);
        let newcomers = newcomers.get_or_insert_with(|| {
            tokio::spawn(run(database.clone()));
            Vec::new()
        });
        newcomers.push(Followed { tenant, key, id: id.clone(), alarm, revision: None });
    }
    watch
}

/// It ends with the last follower.
async fn run(database: Database) {
    let mut all = Vec::new();
    loop {
        sleep(INTERVAL).await;
        {
            let newcomers = &database.state::<Newcomers>().0;
            let mut newcomers = newcomers.lock().unwrap_or_else(PoisonError::into_inner);
            all.extend(newcomers.replace(Vec::new()).into_iter().flatten());
            all.retain(|followed| followed.alarm.strong_count() > 0);
            if all.is_empty() {
                *newcomers = None;
                return;
            }
        }
        match poll(&database, &all).await {
            Ok(revisions) => all.iter_mut().zip(revisions).for_each(|(it, now)| it.compare(now)),
            Err(error) => {
                tracing::debug!(error = %error.for_log(), "followers wait until the database answers");
            }
        }
    }
}

impl Followed {
    fn compare(&mut self, revision: Option<Vec<u8>>) {
        let Some(alarm) = self.alarm.upgrade() else { return };
        // After a hint the follower may know of more than the last poll did, which a failover can undo.
        if alarm.take_hinted() || revision.is_none() || revision != self.revision {
            alarm.ring();
        }
        self.revision = revision;
    }
}

async fn poll(database: &Database, all: &[Followed]) -> Result<Vec<Option<Vec<u8>>>> {
    let call = sqlx::query("SELECT annals.poll($1, $2, $3, $4)")
        .bind(database.prepared()?.session.role)
        .bind(Vec::from_iter(all.iter().map(|followed| followed.tenant)))
        .bind(Vec::from_iter(all.iter().map(|followed| followed.key)))
        .bind(Vec::from_iter(all.iter().map(|followed| followed.id.as_str())));
    let row = calls::run_unlimited(database, call).await?;
    Ok(row.map(|row| row.try_get(0)).transpose()?.unwrap_or_default())
}
