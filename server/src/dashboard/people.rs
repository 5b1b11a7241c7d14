//! The people who wrote in a tenant, and one person's export.

use annals_model::{
    DocId, UserId,
    governance::{Subject, dossier::DossierFormat},
};
use annals_store::postgres::holds_on;
use annals_web::pages::people;
use serde::Deserialize;

use super::{
    Routes,
    extract::{Member, Paging, Path, Query, Reader},
    reply::{PageResult, page},
};
use crate::http::people::dossier;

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
    let found = member.storage().search_people(&prefix, paging.request()).await?;
    page(people::list(member.frame(), &prefix, paging.listing(found, |person| person)))
}

async fn show(
    member: Member<Reader>,
    Path(user): Path<UserId>,
    paging: Paging<DocId>,
) -> PageResult {
    let (person, docs) = member.storage().person(&user, paging.request()).await?;
    let holds = holds_on(member.storage(), Subject::User(&user)).await?;
    page(people::one(member.frame(), &person, holds, paging.listing(docs, |doc| doc)))
}

#[derive(Deserialize)]
struct Shape {
    format: Option<DossierFormat>,
}

async fn export(
    member: Member<Reader>,
    Path(user): Path<UserId>,
    Query(Shape { format }): Query<Shape>,
) -> PageResult {
    let format = format.unwrap_or(DossierFormat::Html);
    Ok(dossier(member.storage(), member.documents().await?, user, format).await?)
}
