//! Named versions.

use annals_model::{DocId, NamedVersion, Seq, Uid, VersionInfo, VersionName};
use futures_util::TryStreamExt;
use reqwest::Method;
use serde::Serialize;

use crate::{Client, Result, client::pages, error::found, reply};

#[derive(Serialize)]
struct Naming {
    seq: Seq,
    #[serde(skip_serializing_if = "Option::is_none")]
    uid: Option<Uid>,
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
        let request = self.call_doc(Method::PUT, doc, &["versions", name.as_str()]);
        reply::json(request.json(&Naming { seq, uid })).await
    }

    /// `None` if there is no such document. If it lacks the name, the error's code is `not_found`.
    pub async fn named_version(
        &self,
        doc: &DocId,
        name: &VersionName,
    ) -> Result<Option<NamedVersion>> {
        found(reply::json(self.call_doc(Method::GET, doc, &["versions", name.as_str()])).await)
    }

    /// Every named version, by name. `None` if there is no such document.
    pub async fn list_versions(&self, doc: &DocId) -> Result<Option<Vec<VersionInfo>>> {
        found(pages(|| self.call_doc(Method::GET, doc, &["versions"])).try_concat().await)
    }

    pub async fn delete_version(&self, doc: &DocId, name: &VersionName) -> Result<()> {
        reply::no_content(self.call_doc(Method::DELETE, doc, &["versions", name.as_str()])).await
    }
}
