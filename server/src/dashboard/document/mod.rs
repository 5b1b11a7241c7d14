//! One document's pages, and what their scrubber fetches.

mod compare;
mod ends;
mod feed;
mod history;
mod moment;
mod proofs;
mod restore;
mod revert;
mod versions;

use std::sync::Arc;

use annals_model::{Author, DocId, DocInfo, PageRequest, VersionInfo};
use annals_store::{CollabStorage, Error};
use annals_web::reading::AuthorColours;
use axum::{extract::FromRequestParts, http::request::Parts};

use super::{
    Routes,
    extract::{Member, Needs, Path},
    reply::{Failure, PageResult},
};
use crate::{
    api::problem::{Code, Problem},
    app::App,
};

pub fn routes() -> Routes {
    Routes::default()
        .get("/t/{tenantId}/docs/{id}", history::show)
        .post("/t/{tenantId}/docs/{id}/restore", history::restore)
        .get("/t/{tenantId}/docs/{id}/scene", history::scene)
        .get("/t/{tenantId}/docs/{id}/surroundings", history::surroundings)
        .get("/t/{tenantId}/docs/{id}/window", feed::window)
        .get("/t/{tenantId}/docs/{id}/events", feed::events)
        .get("/t/{tenantId}/docs/{id}/compare", compare::show)
        .get("/t/{tenantId}/docs/{id}/sittings", compare::sittings)
        .get("/t/{tenantId}/docs/{id}/versions", versions::list)
        .post("/t/{tenantId}/docs/{id}/versions", versions::name)
        .get("/t/{tenantId}/docs/{id}/versions/{name}", versions::show)
        .post("/t/{tenantId}/docs/{id}/versions/{name}/restore", versions::restore)
        .post("/t/{tenantId}/docs/{id}/versions/{name}/delete", versions::delete)
        .get("/t/{tenantId}/docs/{id}/revert", revert::preview)
        .post("/t/{tenantId}/docs/{id}/revert", revert::carry_out)
        .get("/t/{tenantId}/docs/{id}/verify", proofs::verify)
        .post("/t/{tenantId}/docs/{id}/verify", proofs::verify_against)
        .post("/t/{tenantId}/docs/{id}/rebuild", proofs::rebuild)
        .get("/t/{tenantId}/docs/{id}/checkpoint", proofs::checkpoint)
        .get("/t/{tenantId}/docs/{id}/export", proofs::export)
}

/// A [`Member`], and the document that the path names.
pub struct Opened<R> {
    pub member: Member<R>,
    pub doc: DocInfo,
}

impl<R: Needs + Send + Sync> FromRequestParts<Arc<App>> for Opened<R> {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<App>) -> PageResult<Self> {
        let member = Member::from_request_parts(parts, app).await?;
        let Path(id) = Path::<DocId>::from_request_parts(parts, app).await?;
        Ok(Self { doc: Self::find(&member, &id).await?, member })
    }
}

impl<R> Opened<R> {
    async fn find(member: &Member<R>, id: &DocId) -> PageResult<DocInfo> {
        if let Some(doc) = member.storage().info(id).await? {
            return Ok(doc);
        }
        let detail = match member.storage().erased_among(std::slice::from_ref(id)).await?.is_empty()
        {
            true => "no document has this id; look for it under Documents",
            false => "this document has been erased; its receipt is under Erasures",
        };
        Err(Problem::new(Code::DocNotFound, detail).into())
    }

    async fn authors(&self) -> PageResult<(Vec<Author>, AuthorColours)> {
        let page =
            self.member.storage().authors(&self.doc.id, PageRequest::first(AuthorColours::MOST));
        let authors = page.await?.ok_or(Error::DocNotFound)?.items;
        let colours = AuthorColours::of(authors.iter().map(|author| &author.user_id));
        Ok((authors, colours))
    }

    /// The first of them, to mark and to suggest.
    async fn named(&self) -> PageResult<Vec<VersionInfo>> {
        let page = self.member.storage().list_versions(&self.doc.id, PageRequest::first(100));
        Ok(page.await?.ok_or(Error::DocNotFound)?.items)
    }
}

/// Drawing takes as long as the document is large, so it stays off the async threads.
async fn drawn<T: Send + 'static>(draw: impl FnOnce() -> T + Send + 'static) -> Result<T, Error> {
    annals_store::fair::blocking(draw).await
}
