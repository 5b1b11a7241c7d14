//! `annals import`: streams an archive to the server, or hands over to [`jodit_import`].

use std::{
    io,
    path::{Path, PathBuf},
    pin::Pin,
};

use annals_client::{Error, ImportOptions};
use annals_model::archive::Imported;
use anyhow::{Context, anyhow, ensure};
use async_compression::tokio::bufread::GzipDecoder;
use tokio::{
    fs::File,
    io::{AsyncBufReadExt, AsyncRead, BufReader},
};
use tokio_util::io::{InspectReader, ReaderStream};

use super::{destination::is_gzip, remote::Remote};
use crate::{
    jodit_import,
    terminal::{
        output::{self, count},
        progress,
    },
};

const CHUNK_BYTES: usize = 64 << 10;

type Reader = Pin<Box<dyn AsyncRead + Send>>;

#[derive(clap::Args)]
pub struct Args {
    /// The archive, in JSON Lines, gzipped if its name ends in .gz; `-` reads standard input
    #[arg(required_unless_present = "from_postgres")]
    file: Option<PathBuf>,
    /// Read the collab_* tables of this database instead. PGPASSWORD may hold the password
    #[arg(long, value_name = "URL", conflicts_with = "file")]
    from_postgres: Option<String>,
    /// Also import documents whose ids were erased
    #[arg(long)]
    recreate: bool,
    #[command(flatten)]
    jodit_import: jodit_import::Options,
    #[command(flatten)]
    remote: Remote,
}

impl Args {
    pub async fn run(self) -> anyhow::Result<()> {
        if let Some(url) = &self.from_postgres {
            return jodit_import::run(url, self.jodit_import, self.recreate, self.remote.client()?)
                .await;
        }
        let file = self.file.expect("one of the two is required");
        // The error for a missing file would quote the URL, and its password.
        ensure!(
            !file.starts_with("postgres:") && !file.starts_with("postgresql:"),
            "this is a database's URL, not a file; put --from-postgres before it"
        );
        let from_stdin = file == Path::new("-");
        let name = if from_stdin { Path::new("standard input") } else { &file }.display();
        let unreadable = |error| anyhow!("cannot read {name}: {error}; name an archive file");
        let (source, size) = match from_stdin {
            true => (Box::pin(tokio::io::stdin()) as Reader, None),
            false => open(&file).await.map_err(unreadable)?,
        };
        let client = self.remote.client()?;

        let bar = progress::bytes("Importing", size);
        // Weak, so that the bar is cleared on return even if the upload's task outlives it.
        let counter = bar.downgrade();
        let source = InspectReader::new(source, move |read| {
            counter.upgrade().inspect(|bar| bar.inc(read.len() as u64));
        });
        let mut source = BufReader::with_capacity(CHUNK_BYTES, source);
        let is_empty = source.fill_buf().await.map_err(unreadable)?.is_empty();
        ensure!(!is_empty, "{name} is empty; check the step that wrote it");
        let archive: Reader = if is_gzip(&file) {
            let mut decoder = GzipDecoder::new(source);
            decoder.multiple_members(true);
            Box::pin(decoder)
        } else {
            Box::pin(source)
        };

        let chunks = ReaderStream::with_capacity(archive, CHUNK_BYTES);
        let outcome = client.import(chunks, ImportOptions { recreate: self.recreate }).await;
        bar.finish_and_clear();
        let imported = outcome.map_err(|error| match error {
            Error::Source(cause) => anyhow!(
                "{name} is cut short or damaged: {cause}; import a whole copy, which skips what \
                 is already stored"
            ),
            other => other.into(),
        })?;
        if imported.changed_exports > 0 {
            output::note(&format!(
                "Note: {name} was changed after it was exported, so it no longer verifies. It \
                 was imported as it is now."
            ));
        }
        output::bytes(summary(&imported).as_bytes()).context("the import succeeded")
    }
}

/// The file, and its size unless it is a pipe or device.
async fn open(path: &Path) -> io::Result<(Reader, Option<u64>)> {
    let file = File::open(path).await?;
    let metadata = file.metadata().await?;
    Ok((Box::pin(file), metadata.is_file().then_some(metadata.len())))
}

fn summary(imported: &Imported) -> String {
    let documents = count(imported.documents, "document", "documents");
    let entries = count(imported.entries, "entry", "entries");
    let mut summary = format!("Imported {documents} and {entries}.\n");
    if imported.skipped > 0 || imported.skipped_documents > 0 {
        let documents = count(imported.skipped_documents, "document", "documents");
        let entries = count(imported.skipped, "entry", "entries");
        summary +=
            &format!("Skipped {documents} and {entries}: already stored, or removed since.\n");
    }
    if imported.erased > 0 {
        let erased = count(imported.erased, "document was", "documents were");
        summary += &format!("{erased} erased earlier; --recreate imports those too.\n");
    }
    summary
}
