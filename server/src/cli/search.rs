//! `annals search`: the places that have a passage, one a line, printed as each page arrives.

use std::{fmt::Write, io};

use annals_model::search::{Found, PlaceKind, Quotation, SearchRequest};
use anyhow::{Context, ensure};

use super::remote::Remote;
use crate::terminal::{output, progress};

#[derive(clap::Args)]
pub struct Args {
    /// The passage. `-` reads standard input, which keeps a secret out of the shell's history
    text: String,
    /// Also search every kept version
    #[arg(long)]
    history: bool,
    /// Search only the documents whose ids start with this
    #[arg(long, default_value = "", hide_default_value = true)]
    prefix: String,
    /// Print each document as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    remote: Remote,
}

impl Args {
    pub async fn run(self) -> anyhow::Result<()> {
        let Self { mut text, history, prefix, json, remote } = self;
        if text == "-" {
            text = io::read_to_string(io::stdin())
                .context("cannot read the passage from standard input")?;
        }
        let (client, mut request) =
            (remote.client()?, SearchRequest { text, prefix, history, cursor: None });
        let (bar, mut found, mut skipped) = (progress::items("Searching", "documents"), 0, 0);
        loop {
            let (page, mut lines) = (client.search(&request).await?, String::new());
            for doc in &page.items {
                lines += &if json { serde_json::to_string(doc)? + "\n" } else { rows(doc)? };
            }
            for it in &page.skipped {
                let line = format!("`{}` was not searched: {}.", it.doc_id, it.reason);
                bar.suspend(|| output::note(&output::printable(&line)));
            }
            if !lines.is_empty() {
                bar.suspend(|| output::content(&lines))?;
            }
            bar.inc(page.searched);
            (found, skipped, request.cursor) =
                (found + page.items.len(), skipped + page.skipped.len(), page.next);
            if request.cursor.is_none() {
                break;
            }
        }
        drop(bar);
        ensure!(skipped == 0, "{skipped} of the documents could not be searched; see above");
        if found == 0 {
            output::note(if history {
                "No kept version has it."
            } else {
                "No document has it now. Add --history to search the past too."
            });
        }
        Ok(())
    }
}

/// The id, where it stood, its first and last versions, who made the first, and its surroundings.
fn rows(doc: &Found) -> anyhow::Result<String> {
    let mut rows = String::new();
    for place in &doc.places {
        let (name, Quotation { before, text, after }) =
            (place.name.as_deref().unwrap_or_default(), &place.excerpt);
        let kind = match place.kind {
            PlaceKind::Text => "text".to_owned(),
            PlaceKind::Value => "value".to_owned(),
            PlaceKind::Version => format!("version {name}"),
            PlaceKind::Thread => format!("thread {name}"),
        };
        let versions = match place.first_seq.zip(place.last_seq) {
            Some((first, _)) if place.present => format!("{first}-now"),
            Some((first, last)) => format!("{first}-{last}"),
            None => "now".to_owned(),
        };
        let user = place.user_id.as_ref().map_or("-", |user| user.as_str());
        let excerpt = format!("{before}[{text}]{after}").replace(char::is_whitespace, " ");
        let columns =
            [doc.doc_id.as_str(), &kind, &versions, user, &excerpt].map(output::printable);
        writeln!(rows, "{}", columns.join("\t"))?;
    }
    Ok(rows)
}
