//! `annals show`: one version's content, with nothing added.

use annals_model::{
    DocId, Seq,
    render::{ContentRequest, ContentType},
};

use super::{failure, moment::Moment, remote::Remote};
use crate::terminal::output;

#[derive(clap::Args)]
pub struct Args {
    /// The document's id
    doc: DocId,
    #[command(flatten)]
    moment: Moment,
    /// Print the state as JSON in the shape of a snapshot, whatever the format
    #[arg(long)]
    snapshot: bool,
    /// Print the content as text, markdown, html, or the json that its editor loads
    #[arg(long = "as", value_name = "TYPE", conflicts_with = "snapshot")]
    form: Option<ContentType>,
    /// In html and json, mark what changed after this entry, and by whom
    #[arg(long, value_name = "N", requires = "form", allow_negative_numbers = true)]
    since: Option<Seq>,
    /// Only this root of a Yjs document
    #[arg(long, value_name = "NAME", requires = "form")]
    root: Option<String>,
    #[command(flatten)]
    remote: Remote,
}

impl Args {
    pub async fn run(self) -> anyhow::Result<()> {
        let client = self.remote.client()?;
        let missing = || failure::no_document(&self.doc);
        if let Some(form) = self.form {
            let (Moment { seq, time }, since, root) = (self.moment, self.since, self.root);
            let request = ContentRequest { r#as: form, seq, time, since, root, version: None };
            let (_, content) = client.content(&self.doc, &request).await?.ok_or_else(missing)?;
            return output::content(&content);
        }
        let version = client.state(&self.doc, self.moment.at()).await?.ok_or_else(missing)?;
        if self.snapshot {
            return output::content(version.state.as_str());
        }
        if let Some(readable) = version.json {
            return output::content(readable.as_str());
        }
        // A string is the content itself only on `text`, and a state does not name its format.
        if let Ok(text) = version.state.to::<String>() {
            let seq = Some(version.seq);
            let doc = client.history(&self.doc, seq, seq).await?.ok_or_else(missing)?;
            if doc.format.capabilities().is_some_and(|it| it.is_plain_text) {
                return output::content(&text);
            }
        }
        output::content(version.state.as_str())
    }
}
