//! A version as text, Markdown, HTML or its editor's own JSON.

use annals_model::{
    At, DocId, DocInfo, Seq, Snapshot, VersionRef,
    content::Content,
    render::{self, ContentRequest, ContentType, Editor, EditorJson},
    snapshots::sketch,
    value::Value,
};

use super::{Documents, attribution::snapshot, state::locate, tracked_replay::state_at};
use crate::{Error, Result, fair::memory::cost, room::work, storage::check_uid};

impl Documents {
    /// The content, and the seq of its version. Without replay that is the last snapshot, unless a seq
    /// was asked for.
    pub async fn content(&self, id: &DocId, request: &ContentRequest) -> Result<(Seq, String)> {
        let (doc, Snapshot { seq, state }) = self.version_for(id, request).await?;
        let capabilities = doc.format.capabilities();
        if request.root.is_some() && capabilities.is_none_or(|it| !it.has_roots) {
            return Err(Error::Invalid(format!(
                "root: a `{}` document has none; leave it out",
                doc.format
            )));
        }
        let diff = match (request.since, request.r#as) {
            (None, _) => None,
            (Some(_), ContentType::Text | ContentType::Markdown) => {
                return Err(Error::invalid("since: only `html` and `json` can mark changes"));
            }
            (Some(_), ContentType::Json) if capabilities.is_some_and(|it| !it.has_text) => {
                return Err(Error::Invalid(format!(
                    "since: `{}` has no text to mark; ask for a diff",
                    doc.format
                )));
            }
            (Some(since), _) => {
                let to = request.version.clone().map_or(VersionRef::Seq(seq), VersionRef::Named);
                Some(self.compared(id, [since.into(), to]).await?.content)
            }
        };
        cost::make_room_to_draw(&doc.format, &state).await?;
        self.witness_read(&doc, seq).await?;
        let (r#as, root) = (request.r#as, request.root.clone());
        let render = move || -> Result<String> {
            let of_root = |content: Content| -> Result<Content> {
                Ok(match capabilities.zip(root.as_deref()) {
                    Some((it, root)) => render::root_of(content, &(it.roots)(&state)?, root),
                    None => content,
                })
            };
            if r#as == ContentType::Json {
                let json = match capabilities {
                    Some(capabilities) => (capabilities.editor_json)(&state, root.as_deref())?,
                    None if diff.is_none() => return Ok(state.as_str().into()),
                    None => EditorJson { value: Value::read(&state)?, editor: Editor::Unknown },
                };
                return Ok(match diff {
                    Some(diff) => json.with_changes(&of_root(diff)?).to_string(),
                    None => json.value.to_string(),
                });
            }
            let content = of_root(diff.unwrap_or_else(|| sketch(&doc.format, &state)))?;
            Ok(match r#as {
                ContentType::Markdown => render::markdown(&content)?,
                ContentType::Html => render::html(&content)?,
                _ => content.plain_text(),
            })
        };
        Ok((seq, work::blocking(render).await??))
    }

    async fn version_for(
        &self,
        id: &DocId,
        request: &ContentRequest,
    ) -> Result<(DocInfo, Snapshot)> {
        let at = match (request.seq, request.time, &request.version) {
            (None, None, None) => At::Head,
            (Some(seq), None, None) => At::Seq(seq),
            (None, Some(time), None) => At::Time(time),
            (None, None, Some(name)) => {
                let before = self.storage.info(id).await?.ok_or(Error::DocNotFound)?;
                let version = self.stored_version(id, name).await?;
                let doc = self.storage.info(id).await?.ok_or(Error::DocNotFound)?;
                check_uid(&doc, Some(before.uid))?;
                return Ok((doc, Snapshot { seq: version.seq, state: version.state }));
            }
            _ => return Err(Error::invalid("give one of `seq`, `time` and `version`")),
        };
        let mut reader = self.reader(id).await?;
        let (doc, seq) = (reader.doc().clone(), locate(&mut *reader, at).await?);
        let snapshot = match doc.format.replayer().ok().flatten() {
            Some(replayer) => Snapshot { seq, state: state_at(&mut *reader, replayer, seq).await? },
            None => snapshot(&mut *reader, seq, request.seq.is_none()).await?,
        };
        Ok((doc, snapshot))
    }
}
