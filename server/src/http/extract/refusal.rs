//! What a request that lacks a scope was an attempt at, for the audit log.

use annals_model::{DocId, UserId, governance::Action};
use annals_store::{PostgresStorage, Result, Scope};
use axum::{
    extract::{FromRequestParts, MatchedPath, RawPathParams},
    http::request::Parts,
};

use super::Segment;

/// The route is recorded as its pattern, which holds no id.
pub async fn audit(storage: &PostgresStorage, parts: &mut Parts, missing: Scope) -> Result<()> {
    let pattern = parts.extensions.get::<MatchedPath>().map_or("", MatchedPath::as_str);
    let route = format!("{} {pattern}", parts.method);
    let subjects = (segment::<DocId>(parts).await, segment::<UserId>(parts).await);
    storage.audit_missing_scope(missing, &route, action(&route), subjects).await
}

async fn segment<T: Segment>(parts: &mut Parts) -> Option<T> {
    let segments = RawPathParams::from_request_parts(parts, &()).await.ok()?;
    segments.iter().find(|(name, _)| *name == T::NAME)?.1.parse().ok()
}

/// `None` for everyday reads and writes. The kind of an erasure is in a body that is never read.
fn action(route: &str) -> Option<Action> {
    Some(match route {
        "DELETE /v1/docs/{id}" => Action::DocumentErase,
        "POST /v1/docs/{id}/prune" => Action::DocumentPrune,
        "POST /v1/docs/{id}/restore" => Action::DocumentRestore,
        "GET /v1/docs/{id}/export" => Action::DocumentExport,
        "DELETE /v1/docs/{id}/versions/{name}" => Action::VersionDelete,
        "DELETE /v1/docs/{id}/comments/{commentId}" => Action::CommentDelete,
        "GET /v1/export" => Action::TenantExport,
        "POST /v1/import" => Action::DocumentImport,
        "GET /v1/users/{userId}/export" => Action::UserExport,
        "POST /v1/erasures" => Action::Request,
        "POST /v1/holds" => Action::HoldPlace,
        "DELETE /v1/holds/{holdId}" => Action::HoldRelease,
        "PUT /v1/settings" => Action::SettingsChange,
        "POST /v1/retention/run" => Action::RetentionRun,
        "POST /v1/keys" => Action::KeyCreate,
        "DELETE /v1/keys/{keyId}" => Action::KeyRevoke,
        _ => return None,
    })
}
