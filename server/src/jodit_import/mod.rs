//! `annals import --from-postgres`: brings documents in from an editor's `collab_*` tables.
//!
//! A run keeps no state, as both sides say where they are. It walks the source twice. The first
//! walk copies in bulk and passes over whatever is refused. The second compares every document,
//! takes up singly those that differ, and alone decides what is reported.

mod batch;
mod compare;
mod copy;
mod gaps;
mod mend;
mod report;
mod retry;
mod settle;
mod source;
mod stored;
mod walk;

use std::{slice, time::SystemTime};

use annals_client::Client;
use annals_model::{FormatName, InputError, Timestamp};
use anyhow::{anyhow, ensure};

pub use self::report::Unfinished;
use self::{
    batch::Batch,
    compare::compare,
    report::Report,
    source::{Outline, Source, SourceError, Steps},
    stored::{Export, Kept},
    walk::Walk,
};
use crate::terminal::progress::Stage;

#[derive(clap::Args)]
#[group(skip)]
#[command(next_help_heading = "With --from-postgres")]
pub struct Options {
    /// The schema of the tables, if the role's search path does not find them
    #[arg(long, conflicts_with = "file", value_name = "NAME")]
    schema: Option<String>,
    /// The format of the documents that are created [default: opaque]
    #[arg(long, conflicts_with = "file", value_parser = format)]
    format: Option<FormatName>,
    /// Import only this document; may be given several times
    #[arg(long, conflicts_with = "file", value_name = "DOC")]
    only: Vec<String>,
    /// Import a document with a gap after its last snapshot as far as the gap, without its later edits
    #[arg(long, conflicts_with = "file")]
    up_to_gaps: bool,
    /// Make threads and snapshots match the source even where Annals may have the newer ones
    #[arg(long, conflicts_with = "file")]
    overwrite: bool,
}

impl Options {
    fn covers(&self, doc: &Outline) -> bool {
        self.only.is_empty() || self.only.contains(&doc.id)
    }
}

fn format(name: &str) -> Result<FormatName, InputError> {
    let name: FormatName = name.parse()?;
    name.replayer().map(|_| name)
}

/// One run.
struct Move {
    source: Source,
    client: Client,
    options: Options,
    recreate: bool,
    report: Report,
    /// Whether any document has more entries in Annals, so that editors must be writing there.
    is_cut_over: bool,
    /// The latest time seen in the source, other than those in the future.
    last_write: Timestamp,
}

pub async fn run(
    url: &str,
    options: Options,
    recreate: bool,
    client: Client,
) -> anyhow::Result<()> {
    let client = client.retrying_for(retry::PATIENCE);
    let outcome = async {
        let source = Source::connect(url, options.schema.clone()).await?;
        for id in &options.only {
            let is_known = !source.outlines(slice::from_ref(id)).await?.is_empty();
            ensure!(is_known, "the source has no document `{id}`; correct --only");
        }
        let (report, is_cut_over, last_write) = (Report::default(), false, Timestamp::MIN);
        let mut run = Move { source, client, options, recreate, report, is_cut_over, last_write };
        run.copy_all().await?;
        run.compare_all().await?;
        run.report.finish()
    };
    outcome.await.map_err(|error| match error.downcast_ref() {
        Some(cause) => anyhow!("{cause}; {}", next_move(cause)),
        None => error,
    })
}

impl Move {
    async fn copy_all(&mut self) -> anyhow::Result<()> {
        self.report.stage = Stage::start("Copying", self.source.count().await?);
        let client = self.client.clone();
        let mut walk = Walk::new(&self.source, &client);
        while let Some(page) = walk.next().await? {
            let spans = page.iter().map(|(doc, kept)| (doc, self.span(doc, kept.as_ref())));
            let (mut steps, mut batch) = (Steps::new(&self.source, spans.collect()), Batch::new());
            for (index, (doc, kept)) in page.iter().enumerate() {
                self.observe(doc, kept.as_ref());
                self.copy(doc, kept.as_ref(), &mut steps, index, &mut batch).await?;
                self.report.stage.advance(1, 0);
            }
            self.send(&mut batch).await?;
        }
        self.report.stage.finish();
        Ok(())
    }

    async fn compare_all(&mut self) -> anyhow::Result<()> {
        self.report.stage = Stage::start("Comparing", self.source.count().await?);
        let client = self.client.clone();
        let is_whole = self.options.only.is_empty();
        let mut export =
            if is_whole { Export::open(&client, None).await? } else { Export::unopened() };
        let mut walk = Walk::new(&self.source, &client);
        while let Some(page) = walk.next().await? {
            let spans = page.iter().map(|(doc, kept)| {
                (doc, kept.as_ref().map(|kept| kept.earliest..=kept.head.min(doc.head)))
            });
            let mut steps = Steps::new(&self.source, spans.collect());
            for (index, (doc, kept)) in page.iter().enumerate() {
                self.observe(doc, kept.as_ref());
                if !self.options.covers(doc) {
                    self.report.stage.advance(1, 0);
                    continue;
                }
                let seen = compare(doc, &mut export, &mut steps, index, &mut self.report.stage);
                let seen = match seen.await {
                    // The server ends an export that waits long, as for a large document's repair.
                    Err(error) if error.is::<stored::Broken>() => self.compare_one(doc).await?,
                    seen => seen?,
                };
                self.settle(doc, seen).await?;
                self.report.stage.advance(1, 0);
            }
        }
        self.report.stage.finish();
        if is_whole {
            self.report.only_in_annals = walk.only_in_annals;
        }
        Ok(())
    }

    fn observe(&mut self, doc: &Outline, kept: Option<&Kept>) {
        self.is_cut_over |= kept.is_some_and(|kept| kept.head > doc.head);
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis() as i64;
        let times = doc.threads.values().flatten().map(mend::last_change).chain([doc.updated_at]);
        let past = times.filter(|time| time.millis() <= now);
        self.last_write = past.fold(self.last_write, Timestamp::max);
    }
}

fn next_move(error: &SourceError) -> String {
    match error {
        SourceError::Url => "give --from-postgres one such as postgres://user@host:5432/database, \
                             with special characters percent-encoded"
            .to_owned(),
        SourceError::Parameter(_) => "then run this command again".into(),
        SourceError::Connect(_) => {
            "check --from-postgres, and the password in it or in PGPASSWORD".into()
        }
        SourceError::NoTable { schemas, .. } if schemas.is_empty() => {
            "no schema has it, so check the database that --from-postgres names".into()
        }
        SourceError::NoTable { schemas, .. } => format!(
            "it is in `{}`, so name that with --schema, and grant the role USAGE on it",
            schemas.join("` and `")
        ),
        SourceError::Denied(_) => {
            "use a role that has SELECT on all four collab_* tables and sees every row".into()
        }
        SourceError::Read(_) => "once that is put right, run this command again to resume".into(),
    }
}
