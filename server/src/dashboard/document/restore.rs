//! Restoring a version, from the History page or from the named versions.

use annals_model::{At, Restore, Seq, Uid, VersionRef};
use annals_store::Error;
use annals_web::{pages::document, words};
use axum::response::Response;
use serde::Deserialize;

use super::{Opened, moment};
use crate::{
    api::problem::{Code, Problem},
    dashboard::{extract::Admin, reply::PageResult, wording},
};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct RestoreForm {
    /// A named version has its name in the path instead.
    pub seq: Option<Seq>,
    /// The head that the page showed, so that a form that is sent twice restores once.
    if_head: Seq,
    uid: Option<Uid>,
    user: Option<String>,
}

impl Opened<Admin> {
    /// The way to the restored document, or a refusal for the form's own page to show.
    pub(super) async fn restore(
        &self,
        version: VersionRef,
        typed: RestoreForm,
    ) -> PageResult<Result<Response, Problem>> {
        let (Self { member, doc }, number) = (self, |seq: Seq| words::number(seq.get()));
        let (subject, at) = match version {
            VersionRef::Seq(seq) => (format!("Version {}", number(seq)), At::Seq(seq)),
            VersionRef::Named(_) => ("The named version".to_owned(), At::Head),
        };
        let documents = member.documents().await?;
        let restored = async {
            let user = typed.user.as_deref().map(str::trim).filter(|user| !user.is_empty());
            let mut request = Restore::of(version);
            request.user_id = user.map(|user| wording::name("User", user)).transpose()?;
            (request.uid, request.if_head) = (typed.uid, Some(typed.if_head));
            documents.restore_with(&doc.id, &request).await
        };
        Ok(match restored.await {
            Ok(head) => {
                let done = format!("{subject} is restored, as version {}.", number(head));
                Ok(member.done(&done, &document::href(member.frame(), &doc.id)).await?)
            }
            Err(Error::SeqConflict { .. }) => {
                let detail = format!(
                    "nothing was restored, because the document has been edited since version {}; \
                     restore again to undo those edits too",
                    number(typed.if_head)
                );
                Err(Problem::new(Code::SeqConflict, detail))
            }
            Err(error) => Err(moment::explained(error, doc, at)),
        })
    }
}
