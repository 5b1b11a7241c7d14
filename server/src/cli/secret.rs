//! `annals secret rotate`: moves a database to a new secret.

use annals_store::postgres::access::rotation::Rotation;
use anyhow::bail;

use crate::{
    config::StorageArgs,
    storage::StorageChoice,
    terminal::{output, progress},
};

#[derive(clap::Subcommand)]
pub enum Args {
    /// Move the database from ANNALS_SECRET_PREVIOUS to ANNALS_SECRET
    ///
    /// Give every node both secrets first, and take the previous one away afterwards. If the
    /// embedded database generated its secret, stop the server and set neither.
    Rotate(StorageArgs),
}

impl Args {
    pub async fn run(self) -> anyhow::Result<()> {
        let Self::Rotate(settings) = self;
        let bar = progress::items("Renewing", "documents");
        let storage = StorageChoice::from_settings(settings.into())?;
        let rotation = storage.rotate_secret(|done| bar.set_position(done.documents)).await?;
        drop(bar);
        let Some(Rotation { tenants, documents, forged_rows }) = rotation else {
            output::note("The database is on this secret already; there is nothing to rotate.");
            return Ok(());
        };
        output::note(&format!(
            "Rotated the secret (tenants: {tenants}, documents: {documents}). \
             Nodes no longer need ANNALS_SECRET_PREVIOUS; older backups do."
        ));
        if forged_rows > 0 {
            bail!(
                "rows that were changed outside Annals: {forged_rows}; they were not renewed, and \
                 verifying the documents locates them"
            );
        }
        Ok(())
    }
}
