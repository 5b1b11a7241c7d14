//! A tenant's settings. Once a change has returned, it holds on every node.

use std::{collections::BTreeMap, num::NonZeroU64};

use annals_model::{
    FormatName, TenantId,
    chain::{Hash, Hasher},
    governance::{Action, Retention, Rule, Settings, SettingsChange},
};
use serde_json::{Value, json};
use sqlx::Row;

use super::{
    Event, PostgresStorage,
    keys::Grants,
    telemetry::spans::{self, Traced},
    transaction::{Mode, Tx},
};
use crate::{Error, Policy, Result};

/// The settings in the tenant's row, which come with each check of a key.
#[derive(sqlx::FromRow)]
pub(super) struct Chosen {
    snapshot_every: Option<i64>,
    default_format: Option<FormatName>,
    pub has_rules: bool,
}

impl Chosen {
    /// Its `keep_snapshots` stays the default, which the tenant's rules take the place of.
    pub fn policy(&self, defaults: Policy) -> Policy {
        let chosen = self.snapshot_every.and_then(|every| NonZeroU64::new(every as u64));
        Policy { snapshot_every: chosen.unwrap_or(defaults.snapshot_every), ..defaults }
    }

    pub fn default_format(&self) -> FormatName {
        self.default_format.clone().unwrap_or(FormatName::OPAQUE)
    }
}

impl PostgresStorage {
    pub async fn settings(&self) -> Result<Settings> {
        let mut tx = self.begin(Mode::Read).await?;
        let settings = tx.settings(self.database.defaults()).await?;
        tx.commit().await?;
        Ok(settings)
    }

    /// When this tenant's snapshots are taken.
    pub async fn policy(&self) -> Result<Policy> {
        let mut tx = self.begin(Mode::Read).await?;
        let chosen = tx.chosen().await?;
        tx.commit().await?;
        Ok(chosen.policy(self.database.defaults()))
    }

    /// As [`Tx::retention`], in one round trip. The rules may change right after.
    pub(super) async fn retention(&self, default: Option<NonZeroU64>) -> Result<Retention> {
        if self.presumed.is_some_and(|presumed| !presumed.has_rules) {
            return rules(None, default);
        }
        let read = self.call("SELECT annals.retention_rules($1, $2, $3)")?;
        let stored = self
            .make(read)
            .traced(spans::call("retention_rules"))
            .await?
            .map(|row| row.try_get(0))
            .transpose()?;
        rules(stored.flatten(), default)
    }

    /// Deletes nothing by itself. Once it returns, no deletion goes by the old rules.
    pub async fn change_settings(&self, change: SettingsChange) -> Result<Settings> {
        self.change_settings_from(None, change).await
    }

    /// Saves `rules` only while those in force have the fingerprint `seen`.
    pub async fn replace_retention(&self, seen: Hash, rules: Retention) -> Result<()> {
        let change = SettingsChange { retention: Some(rules), ..SettingsChange::default() };
        self.change_settings_from(Some(seen), change).await.map(drop)
    }

    async fn change_settings_from(
        &self,
        seen: Option<Hash>,
        change: SettingsChange,
    ) -> Result<Settings> {
        let SettingsChange { snapshot_every, default_format, retention } = change;
        if default_format.as_ref().is_some_and(|format| format.replayer().is_err()) {
            let known = Vec::from_iter(FormatName::built_in().map(|name| name.to_string()));
            return Err(Error::Invalid(format!("defaultFormat: choose from {}", known.join(", "))));
        }
        let mut tx = self.begin(Mode::Write).await?;
        // Also takes the lock that deletions share, whichever fields are given.
        sqlx::query(
            "UPDATE annals.tenants
             SET snapshot_every = coalesce($2, snapshot_every),
                 default_format = coalesce($3, default_format),
                 has_rules = has_rules OR $4
             WHERE tenant_id = $1",
        )
        .bind(self.tenant)
        .bind(snapshot_every.map(|every| every.get() as i64))
        .bind(&default_format)
        .bind(retention.is_some())
        .execute(tx.sql())
        .await?;
        let old = match tx.retention(self.database.defaults().keep_snapshots).await {
            // Saving rules is how unreadable ones are mended.
            Err(Error::Corrupt(_)) if retention.is_some() => Retention::of_snapshots(None),
            old => old?,
        };
        if seen.is_some_and(|seen| old.fingerprint() != seen) {
            return Err(Error::invalid(
                "the rules have changed since the preview, so nothing was saved; check it again",
            ));
        }
        if let Some(retention) = &retention {
            tx.save_retention(retention).await?;
        }
        let settings = tx.settings(self.database.defaults()).await?;
        let is_remembered = snapshot_every.is_some() || retention.is_some();
        let given = [
            snapshot_every.map(|every| ("snapshotEvery", json!(every))),
            default_format.map(|format| ("defaultFormat", json!(format))),
            retention.as_ref().map(|new| ("changedRules", changed_rules(&tx, &old, new))),
            retention.map(|new| ("retention", new.rules().iter().map(for_audit).collect())),
        ];
        if given.iter().any(Option::is_some) {
            let detail = |event: Event, (name, value)| event.detail(name, value);
            tx.audit(given.into_iter().flatten().fold(Event::new(Action::SettingsChange), detail))
                .await?;
        }
        tx.commit().await?;
        if is_remembered {
            Grants::outlast().await;
        }
        Ok(settings)
    }
}

fn rules(stored: Option<String>, default: Option<NonZeroU64>) -> Result<Retention> {
    match stored {
        Some(rules) => serde_json::from_str(&rules)
            .map_err(|_| Error::Corrupt("the retention rules are unreadable".into())),
        None => Ok(Retention::of_snapshots(default.map(NonZeroU64::get))),
    }
}

/// A prefix can be a document's whole id, which the audit log must not keep.
fn for_audit(rule: &Rule) -> Value {
    let mut rule_json = json!(rule);
    if let Value::Object(fields) = &mut rule_json {
        fields.remove("prefix");
        fields.insert("prefixBytes".into(), rule.prefix.len().into());
    }
    rule_json
}

/// What the audit log calls the rule for `prefix`. A page can tell which rule that is while it exists.
pub fn rule_hash(storage: &PostgresStorage, prefix: &str) -> Result<Hash> {
    storage.database.keyed_hash(rule_facts(storage.tenant, prefix))
}

fn rule_facts(tenant: TenantId, prefix: &str) -> Hash {
    Hasher::new("annals.rule.1").fixed(tenant.0.as_bytes()).text(prefix).finish()
}

fn changed_rules(tx: &Tx, old: &Retention, new: &Retention) -> Value {
    let mut rules = BTreeMap::<&str, [Option<&Rule>; 2]>::new();
    for (side, retention) in [old, new].into_iter().enumerate() {
        for rule in retention.rules() {
            rules.entry(rule.prefix.as_str()).or_default()[side] = Some(rule);
        }
    }
    let changed = rules.into_iter().filter(|(_, [before, after])| before != after);
    let logged = |(prefix, [before, after]): (&str, [Option<&Rule>; 2])| {
        let hash = tx.keyring.keyed_hash(rule_facts(tx.tenant, prefix));
        json!({"prefixHash": hash, "before": before.map(for_audit), "after": after.map(for_audit)})
    };
    changed.map(logged).collect()
}

impl Tx {
    async fn chosen(&mut self) -> Result<Chosen> {
        let query = "SELECT snapshot_every, default_format, has_rules FROM annals.tenants WHERE tenant_id = $1";
        Ok(sqlx::query_as(query).bind(self.tenant).fetch_one(self.sql()).await?)
    }

    async fn settings(&mut self, defaults: Policy) -> Result<Settings> {
        self.require_tenant().await?;
        let chosen = self.chosen().await?;
        Ok(Settings {
            snapshot_every: chosen.policy(defaults).snapshot_every,
            default_format: chosen.default_format(),
            retention: self.retention(defaults.keep_snapshots).await?,
        })
    }

    /// The tenant's rules or, if it never set any, one that keeps `default` snapshots. They stand
    /// until the commit after [`Tx::lock_tenant_for_deletion`].
    pub(super) async fn retention(&mut self, default: Option<NonZeroU64>) -> Result<Retention> {
        let stored: Option<String> =
            sqlx::query_scalar("SELECT rules FROM annals.retention WHERE tenant_id = $1")
                .bind(self.tenant)
                .fetch_optional(self.sql())
                .await?;
        rules(stored, default)
    }

    async fn save_retention(&mut self, retention: &Retention) -> Result<()> {
        sqlx::query(
            "INSERT INTO annals.retention (tenant_id, rules) VALUES ($1, $2)
             ON CONFLICT (tenant_id) DO UPDATE SET rules = excluded.rules",
        )
        .bind(self.tenant)
        .bind(json!(retention).to_string())
        .execute(self.sql())
        .await?;
        Ok(())
    }
}
