//! `annals migrate`: applies the migrations ahead of the nodes, and exits.

use annals_store::postgres::db::schema::{
    self, Migrated,
    citus::{self, Distributed},
};
use anyhow::Context;

use crate::terminal::output;

#[derive(clap::Args)]
pub struct Args {
    /// The database, as the user that the nodes connect as, and not through PgBouncer
    #[arg(long, env = "DATABASE_URL", value_name = "URL", hide_env_values = true)]
    database_url: Option<String>,
    /// Also spread the tenants over the workers of Citus. It takes a superuser on the coordinator
    #[arg(long)]
    distribute: bool,
}

impl Args {
    pub async fn run(self) -> anyhow::Result<()> {
        let url = self.database_url.filter(|url| !url.is_empty()).context(
            "set DATABASE_URL (or --database-url) to the database to migrate; the embedded one is \
             migrated when `annals serve` starts",
        )?;
        if !self.distribute {
            report(schema::migrate(&url).await?);
            return Ok(());
        }
        let Distributed { migrated, was_distributed, shards, workers, .. } =
            citus::distribute(&url).await?;
        report(migrated);
        let spread = format!("(shards: {shards}, workers: {workers})");
        output::note(&match was_distributed {
            true => format!("The tenants are distributed already {spread}."),
            false => format!("Distributed the tenants {spread}."),
        });
        Ok(())
    }
}

fn report(Migrated { version, was_current, .. }: Migrated) {
    output::note(&match was_current {
        true => format!("The schema is at version {version} already."),
        false => format!("Migrated the schema to version {version}."),
    });
}
