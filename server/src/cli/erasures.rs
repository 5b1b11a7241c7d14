//! `annals erasures`: keeps the receipts outside the database, and applies them after a restore.

use std::{path::PathBuf, pin::pin};

use annals_model::{
    governance::Receipt,
    signature::Signed,
    verify::{self, Failure, Verified},
};
use annals_store::{
    Error,
    postgres::{
        access::tenants::{self, Replayed},
        db::{Database, data_keys::customer},
    },
};
use anyhow::{bail, ensure};
use bytes::Bytes;
use futures_util::StreamExt;

use super::{database::with_database, destination::Destination, input::Input};
use crate::{
    config::{AllowArgs, StorageArgs},
    outbound::{Destinations, Transit},
    terminal::{output, progress},
};

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Write the receipts of all tenants, one on each line
    Export {
        #[command(flatten)]
        destination: Destination,
        #[command(flatten)]
        storage: StorageArgs,
    },
    /// Erase again what a restored backup has brought back
    Replay {
        /// Receipts, gzipped if the name ends in .gz; `-` reads standard input
        #[arg(value_name = "FILE", required = true)]
        files: Vec<PathBuf>,
        #[command(flatten)]
        allow: AllowArgs,
        #[command(flatten)]
        storage: StorageArgs,
    },
}

impl Args {
    pub async fn run(self) -> anyhow::Result<()> {
        match self.action {
            Action::Export { destination, storage } => {
                with_database(storage, async |database| export(database, destination).await).await
            }
            Action::Replay { files, allow, storage } => {
                let transit = Transit::new(&Destinations::allowing(&allow.read()?));
                let replay = async |database: &Database| {
                    customer::use_key_service(database, transit);
                    replay(database, &files).await
                };
                with_database(storage, replay).await
            }
        }
    }
}

async fn export(database: &Database, destination: Destination) -> anyhow::Result<()> {
    let lines = tenants::all_receipts(database).map(|receipt| {
        let json = serde_json::to_string(&receipt?)?;
        Ok(Bytes::from(json + "\n"))
    });
    destination.write(pin!(lines)).await
}

async fn replay(database: &Database, files: &[PathBuf]) -> anyhow::Result<()> {
    let receipts = read(database, files).await?;
    let bar = progress::items("Replaying", "receipts");
    let (mut erased, mut absent, mut left) = (0, 0, 0);
    for receipt in bar.wrap_iter(receipts.iter()) {
        let cause = match tenants::replay_receipt(database, receipt).await {
            Ok(Replayed::Erased) => {
                erased += 1;
                continue;
            }
            Ok(Replayed::Absent) => {
                absent += 1;
                continue;
            }
            Ok(Replayed::Held) => Error::LegalHold.to_string(),
            Ok(Replayed::OlderContent(id)) => format!(
                "the backup lacks the version of `{id}` that this erasure kept, so the document may \
                 still have what was deleted after the backup; delete that again and erase its \
                 history, or erase the document"
            ),
            // It would meet every other receipt too.
            Err(outage @ Error::Unavailable(_)) => return Err(outage.into()),
            Err(error) => format!("{:#}", anyhow::Error::from(error)),
        };
        left += 1;
        let Receipt { receipt_id, kind, tenant_id, .. } = &receipt.statement;
        let kind = kind.as_str();
        let line = format!("The {kind} receipt {receipt_id} of tenant {tenant_id}: {cause}.");
        bar.suspend(|| output::note(&output::printable(&line)));
    }
    drop(bar);
    let total = receipts.len();
    let summary = format!("Receipts: {total}. Erased again: {erased}. Already gone: {absent}.\n");
    let printed = output::bytes(summary.as_bytes());
    ensure!(left == 0, "{left} of {total} receipts are not fully applied; see above, then repeat");
    printed
}

/// Verifies all of them, so that a bad file changes nothing.
async fn read(database: &Database, files: &[PathBuf]) -> anyhow::Result<Vec<Signed<Receipt>>> {
    let keys = tenants::receipt_keys(database).await?;
    let mut receipts = Vec::new();
    for path in files {
        let mut input = Input::open(path)?;
        let statements = match verify::statements(&input.rest(u64::MAX)?, &keys) {
            // The export of a database that has erased nothing.
            Err(Failure::Empty) => {
                output::note(&format!("There is no receipt in {}.", input.name));
                continue;
            }
            Err(Failure::UnknownKey { id, .. }) => bail!(
                "{} has a receipt by the key {id}, which this database does not know. If the \
                 secret was rotated after the backup, set ANNALS_SECRET to the new one and \
                 ANNALS_SECRET_PREVIOUS to the backup's. If it was rotated more than once, first \
                 repeat each earlier rotation in its order, with `annals secret rotate`",
                input.name
            ),
            verified => verified.map_err(|failure| input.failed(failure))?,
        };
        for statement in statements {
            let Verified::Receipt(receipt) = statement else {
                bail!("{} has a checkpoint; name a file of receipts", input.name)
            };
            receipts.push(receipt);
        }
    }
    // One redaction can put together the passage of the next.
    receipts.sort_by_key(|receipt| receipt.statement.erased_at);
    Ok(receipts)
}
