//! Importing and exporting archives. Both stream, so only each line has a size limit.

use std::{pin::Pin, sync::Arc};

use annals_model::{DocId, HoldId, archive::Imported, governance::Action};
use annals_store::{
    Documents, Scope,
    archive::{self, ImportOptions, Selection, Snapshots},
    postgres::audit::{self, AuditEvent},
};
use async_compression::tokio::bufread::GzipDecoder;
use axum::{
    Json,
    extract::{Request, State},
    http::header,
    response::{IntoResponse, Response},
};
use futures_util::StreamExt;
use serde::Deserialize;
use tokio::io::{AsyncBufRead, BufReader};
use tokio_util::io::StreamReader;
use utoipa::IntoParams;
use utoipa_axum::routes;

use super::{
    Routes,
    extract::{Access, Admin, Path, Query, Read, upload::pieces},
    problem::{ApiResult, Problem},
};
use crate::app::App;

pub const MEDIA_TYPE: &str = "application/x-ndjson";

pub fn routes() -> Routes {
    Routes::default()
        .routes(routes!(import))
        .routes(routes!(export_all))
        .routes(routes!(export_one))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Options {
    /// Also import documents whose ids were erased.
    recreate: Option<bool>,
}

/// Import an archive
///
/// Stores what the archive has and the tenant lacks. Each document is stored whole or not at all,
/// and a problem names its `line`.
#[utoipa::path(
    post, path = "/v1/import", operation_id = "importArchive", tag = "archive",
    security(("key" = ["admin"])), params(Options),
    request_body(
        content = String, content_type = MEDIA_TYPE,
        description = "JSON Lines, plain or with `Content-Encoding: gzip`.",
    ),
    responses(
        (status = 200, description = "Everything is stored.", body = Imported),
        (status = 409, description = "`already_exists`: the id has another history."),
        (status = 422, description = "`invalid_patch` or `invalid_snapshot`"),
    ),
)]
async fn import(
    access: Access<Admin>,
    Query(Options { recreate }): Query<Options>,
    State(app): State<Arc<App>>,
    request: Request,
) -> ApiResult<Json<Imported>> {
    let options = ImportOptions { recreate: recreate.unwrap_or_default() };
    Ok(Json(archive::import(&access.documents(), upload(request, &app)?, options).await?))
}

/// The request's body, decoded. It fails if the client stalls, since an import holds a transaction.
fn upload(request: Request, app: &App) -> ApiResult<Pin<Box<dyn AsyncBufRead + Send>>> {
    let (parts, body) = request.into_parts();
    let media_type = parts.headers.get(header::CONTENT_TYPE);
    if media_type.is_some_and(|name| name.as_bytes().starts_with(b"multipart/")) {
        return Err(Problem::invalid("this is a form; send the file as the body, with `curl -T`"));
    }
    let body = StreamReader::new(pieces(body, app).boxed());
    let encoding = parts.headers.get(header::CONTENT_ENCODING);
    match encoding.map(|name| name.as_bytes().to_ascii_lowercase()).as_deref() {
        None | Some(b"identity") => Ok(Box::pin(body)),
        Some(b"gzip" | b"x-gzip") => {
            let mut decoder = GzipDecoder::new(body);
            decoder.multiple_members(true);
            Ok(Box::pin(BufReader::new(decoder)))
        }
        Some(_) => Err(Problem::invalid("Content-Encoding: send the archive plain or as `gzip`")),
    }
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Filter {
    /// Only what this legal hold covers, with the threads that holds have kept. Needs `admin` too.
    hold: Option<HoldId>,
    /// With `all`, also the snapshots that replaying the entries gives.
    #[param(inline)]
    snapshots: Option<Snapshots>,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Contents {
    /// With `all`, also the snapshots that replaying the entries gives.
    #[param(inline)]
    snapshots: Option<Snapshots>,
}

/// Export all documents
#[utoipa::path(
    get, path = "/v1/export", operation_id = "exportAll", tag = "archive",
    security(("key" = ["read"])), params(Filter),
    responses(
        (status = 200, description = "An archive.", body = String, content_type = MEDIA_TYPE),
        (status = 404, description = "`not_found`: no such hold."),
        (status = 501, description = "`needs_postgres`: the storage cannot list documents."),
    ),
)]
async fn export_all(
    access: Access<Read>,
    Query(Filter { hold, snapshots }): Query<Filter>,
) -> ApiResult<Response> {
    if let Some(hold) = hold.filter(|_| !access.allows(Scope::Admin)) {
        let attempt = AuditEvent::new(Action::HoldExport).detail("holdId", hold);
        audit::record_alone(access.db()?, attempt.refused("forbidden")).await?;
        let detail = "exporting a hold needs the `admin` scope as well; use a key that has both";
        return Err(Problem::lacking(Scope::Admin, detail));
    }
    download(&access.documents(), hold.map_or(Selection::All, Selection::Held), snapshots).await
}

/// Export a document
#[utoipa::path(
    get, path = "/v1/docs/{id}/export", operation_id = "exportDoc", tag = "archive",
    security(("key" = ["read"])), params(Contents),
    responses(
        (status = 200, description = "An archive.", body = String, content_type = MEDIA_TYPE),
        (status = 404, description = "`doc_not_found`"),
    ),
)]
async fn export_one(
    access: Access<Read>,
    Path(id): Path<DocId>,
    Query(Contents { snapshots }): Query<Contents>,
) -> ApiResult<Response> {
    download(&access.documents(), Selection::One(id), snapshots).await
}

async fn download(
    documents: &Documents,
    selection: Selection,
    snapshots: Option<Snapshots>,
) -> ApiResult<Response> {
    let pieces =
        archive::export_with(documents.clone(), selection, snapshots.unwrap_or_default()).await?;
    Ok(([(header::CONTENT_TYPE, MEDIA_TYPE)], super::download::body(pieces)).into_response())
}
