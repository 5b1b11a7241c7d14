//! The people who wrote in a tenant, and one person's export.

use annals_model::{
    DocId, UserId, cursor,
    governance::{Contribution, Contributor, Person, person_export::ExportFormat},
};
use annals_store::{
    Documents,
    postgres::{db::TenantDb, governance::people},
};
use axum::{
    Json,
    http::{HeaderMap, header},
    response::Response,
};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

use super::{
    Routes,
    download::attachment,
    extract::{Access, List, Paging, PagingQuery, Path, Query, Read},
    problem::ApiResult,
};

pub fn routes() -> Routes {
    Routes::default().routes(routes!(list)).routes(routes!(read)).routes(routes!(export))
}

/// List who wrote or commented, by id
#[utoipa::path(
    get, path = "/v1/users", operation_id = "listUsers", tag = "people",
    security(("key" = ["read"])), params(PagingQuery),
    responses((status = 200, description = "A page of people.", body = List<Contributor>)),
)]
async fn list(
    access: Access<Read>,
    Paging(page): Paging<UserId>,
) -> ApiResult<Json<List<Contributor>>> {
    Ok(List::reply(people::list(access.db()?, "", page).await?))
}

#[derive(Serialize, ToSchema)]
struct Profile {
    #[serde(flatten)]
    #[schema(inline)]
    person: Person,
    /// One page, by id.
    documents: Vec<Contribution>,
    /// The `cursor` for the following documents; null on the last page.
    #[schema(required)]
    next: Option<String>,
}

/// Read one person's counts and documents
#[utoipa::path(
    get, path = "/v1/users/{userId}", operation_id = "getUser", tag = "people",
    security(("key" = ["read"])), params(PagingQuery),
    responses(
        (status = 200, description = "The person.", body = Profile),
        (status = 404, description = "`not_found`: nothing that is kept is theirs."),
    ),
)]
async fn read(
    access: Access<Read>,
    Path(user): Path<UserId>,
    Paging(page): Paging<DocId>,
) -> ApiResult<Json<Profile>> {
    let (person, page) = people::get(access.db()?, &user, page).await?;
    Ok(Json(Profile { person, documents: page.items, next: page.next.map(cursor::encode) }))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Shape {
    /// The default is `html` if `Accept` starts with `text/html`, and otherwise `json`.
    #[param(inline)]
    format: Option<ExportFormat>,
}

/// Export everything that one person wrote
///
/// As a page to hand to the person, or as JSON.
#[utoipa::path(
    get, path = "/v1/users/{userId}/export", operation_id = "exportUser", tag = "people",
    security(("key" = ["read"])), params(Shape),
    responses(
        (
            status = 200, description = "Their text, messages and entries, by document.",
            content((Object = "application/json"), (String = "text/html")),
        ),
        (status = 404, description = "`not_found`: nothing that is kept is theirs."),
    ),
)]
async fn export(
    access: Access<Read>,
    Path(user): Path<UserId>,
    Query(Shape { format }): Query<Shape>,
    headers: HeaderMap,
) -> ApiResult<Response> {
    let format = format.unwrap_or(match headers.get(header::ACCEPT) {
        Some(types) if types.as_bytes().starts_with(b"text/html") => ExportFormat::Html,
        _ => ExportFormat::Json,
    });
    dossier(access.db()?, access.documents().clone(), user, format).await
}

/// A person's export, as a file to save.
pub async fn dossier(
    storage: &TenantDb,
    documents: Documents,
    user: UserId,
    format: ExportFormat,
) -> ApiResult<Response> {
    let pieces = people::export(storage, documents, user, format).await?;
    Ok(match format {
        ExportFormat::Json => attachment("your-data.json", "application/json", pieces),
        ExportFormat::Html => attachment("your-data.html", "text/html; charset=utf-8", pieces),
    })
}
