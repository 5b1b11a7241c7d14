//! Moving a database to a new secret, while nodes that hold both go on serving.
//!
//! First the keyring changes, between transactions that write, so that all later ones use the new
//! key. Then every MAC is renewed. Only then does the old key stop being accepted.

use std::time::Duration;

use annals_model::{TenantId, governance::RetiredKey};
use sqlx::{Connection, PgConnection};

use super::{Keyring, vault::Stored};
use crate::{Error, Result, postgres::Database, world};

/// While it waits for writers, new ones queue behind it. So it waits briefly, and often.
const ATTEMPTS: usize = 300;
const PAUSE: Duration = Duration::from_secs(1);

/// What a rotation did.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Rotation {
    pub tenants: u64,
    pub documents: u64,
    /// Rows that failed their MAC under the old secret. They are left to fail under the new one.
    pub forged_rows: u64,
}

impl Database {
    /// Moves the database from the previous secret to the current one. `None` if it is there already.
    ///
    /// After a failure or a crash, calling it again finishes the work.
    pub async fn rotate_secret(
        &self,
        mut on_progress: impl FnMut(&Rotation) + Send,
    ) -> Result<Option<Rotation>> {
        let mut keyring = self.current_keyring().await?;
        if keyring.0.stored.previous_key.is_none() {
            let Some(next) = &keyring.0.other else { return Ok(None) };
            let (leaving, mut vault) = (&keyring.0.current, keyring.0.vault.clone());
            vault.retired.push(RetiredKey {
                key_id: leaving.public.id(),
                public_key: leaving.public,
                retired_at: world::now(),
            });
            self.replace_keyring(&keyring, vault.lock(next, Some(leaving))).await?;
            keyring = self.current_keyring().await?;
        }

        let mut rotation = Rotation::default();
        let mut after = None;
        while let Some(tenant) = self.tenant_after(after).await? {
            self.storage(tenant).renew_macs(&mut rotation, &mut on_progress).await?;
            after = Some(tenant);
        }

        self.replace_keyring(&keyring, keyring.0.vault.lock(&keyring.0.current, None)).await?;
        Ok(Some(rotation))
    }

    /// By id: in the order of names, a tenant that is renamed meanwhile could be passed over.
    async fn tenant_after(&self, after: Option<TenantId>) -> Result<Option<TenantId>> {
        let mut tx = self.begin_as_operator().await?;
        let next = sqlx::query_scalar(
            "SELECT tenant_id FROM annals.tenants
             WHERE $1::uuid IS NULL OR tenant_id > $1
             ORDER BY tenant_id
             LIMIT 1",
        )
        .bind(after)
        .fetch_optional(&mut *tx)
        .await?;
        tx.commit().await?;
        Ok(next)
    }

    /// Does nothing if another rotation has made the step meanwhile.
    async fn replace_keyring(&self, old: &Keyring, new: Stored) -> Result<()> {
        for _ in 0..ATTEMPTS {
            let replaced = replace(&mut *self.pool().acquire().await?, &old.0.stored, &new).await;
            match replaced {
                Err(Error::Unavailable(_)) => tokio::time::sleep(PAUSE).await,
                replaced => return replaced,
            }
        }
        Err(Error::invalid("a long write, such as an import, is running; try again after it"))
    }
}

async fn replace(connection: &mut PgConnection, old: &Stored, new: &Stored) -> Result<()> {
    let mut tx = connection.begin().await?;
    sqlx::query("SELECT annals.replace_keyring($1, $2, $3, $4)")
        .bind(&old.vault)
        .bind(&new.public_key)
        .bind(&new.previous_key)
        .bind(&new.vault)
        .execute(&mut *tx)
        .await?;
    Ok(tx.commit().await?)
}
