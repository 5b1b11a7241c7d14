//! The people who wrote in a tenant, and one person's export.

use annals_model::{
    DocId, UserId,
    governance::{Subject, person_export::ExportFormat},
};
use annals_store::postgres::governance::{holds::holds_on, people};
use annals_web::pages::people as pages;
use serde::Deserialize;

use super::{
    Routes,
    extract::{Member, Paging, Path, Query, Reader},
    reply::{PageResult, page},
};
use crate::api::people::dossier;

pub fn routes() -> Routes {
    Routes::default()
        .get("/t/{tenantId}/people", list)
        .get("/t/{tenantId}/people/{userId}", show)
        .get("/t/{tenantId}/people/{userId}/export", export)
}

#[derive(Deserialize)]
struct Wanted {
    #[serde(default)]
    prefix: String,
}

async fn list(
    member: Member<Reader>,
    Query(Wanted { prefix }): Query<Wanted>,
    paging: Paging<UserId>,
) -> PageResult {
    let found = people::search(member.db(), &prefix, paging.request()).await?;
    page(pages::list(member.frame(), &prefix, paging.listing(found, |person| person)))
}

async fn show(
    member: Member<Reader>,
    Path(user): Path<UserId>,
    paging: Paging<DocId>,
) -> PageResult {
    let (person, docs) = people::get(member.db(), &user, paging.request()).await?;
    let holds = holds_on(member.db(), Subject::User(&user)).await?;
    page(pages::one(member.frame(), &person, holds, paging.listing(docs, |doc| doc)))
}

#[derive(Deserialize)]
struct Shape {
    format: Option<ExportFormat>,
}

async fn export(
    member: Member<Reader>,
    Path(user): Path<UserId>,
    Query(Shape { format }): Query<Shape>,
) -> PageResult {
    let format = format.unwrap_or(ExportFormat::Html);
    Ok(dossier(member.db(), member.documents().await?, user, format).await?)
}
