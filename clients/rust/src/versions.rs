//! Named versions.

use annals_model::{DocId, NamedVersion, Seq, Uid, UserId, VersionInfo, VersionName};
use annals_store::storage::Named;
use futures_util::TryStreamExt;
use reqwest::Method;
use serde::Serialize;

use crate::{Client, Result, client::pages, error::found, reply, retry::Repeat};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Naming<'a> {
    seq: Seq,
    #[serde(skip_serializing_if = "Option::is_none")]
    uid: Option<Uid>,
    #[serde(skip_serializing_if = "Option::is_none")]
    user_id: Option<&'a UserId>,
}

impl Client {
    /// Keeps the state at `seq` under `name`, which moves there if it is in use.
    pub async fn save_version(
        &self,
        doc: &DocId,
        uid: Option<Uid>,
        name: &VersionName,
        seq: Seq,
    ) -> Result<VersionInfo> {
        Ok(self.put_version(doc, uid, name, seq, None).await?.version)
    }

    /// As [`Client::save_version`], and records who gave the name.
    pub async fn save_version_as(
        &self,
        doc: &DocId,
        uid: Option<Uid>,
        name: &VersionName,
        seq: Seq,
        user_id: &UserId,
    ) -> Result<VersionInfo> {
        Ok(self.put_version(doc, uid, name, seq, Some(user_id)).await?.version)
    }

    pub(crate) async fn put_version(
        &self,
        doc: &DocId,
        uid: Option<Uid>,
        name: &VersionName,
        seq: Seq,
        user_id: Option<&UserId>,
    ) -> Result<Named> {
        let request = self.call_doc(Method::PUT, doc, &["versions", name.as_str()]);
        let request = request.json(&Naming { seq, uid, user_id });
        let (version, is_new) = self.run(Repeat::Harmless, request, reply::created).await?;
        Ok(Named { version, is_new })
    }

    /// `None` if there is no such document. If it lacks the name, the error's code is `not_found`.
    pub async fn named_version(
        &self,
        doc: &DocId,
        name: &VersionName,
    ) -> Result<Option<NamedVersion>> {
        found(self.fetch(self.call_doc(Method::GET, doc, &["versions", name.as_str()])).await)
    }

    /// Every named version, by name. `None` if there is no such document.
    pub async fn list_versions(&self, doc: &DocId) -> Result<Option<Vec<VersionInfo>>> {
        found(pages(self, || self.call_doc(Method::GET, doc, &["versions"])).try_concat().await)
    }

    pub async fn delete_version(&self, doc: &DocId, name: &VersionName) -> Result<()> {
        let request = self.call_doc(Method::DELETE, doc, &["versions", name.as_str()]);
        self.run(Repeat::Harmless, request, reply::no_content).await
    }
}
