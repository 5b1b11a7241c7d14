//! Erasures and their receipts.

use annals_model::{
    DocId,
    governance::{
        ErasureKind, ErasureOutcome, ErasureRequest, ErasureTarget, Receipt, ReceiptOrder,
    },
    signature::Signed,
};
use annals_store::{Error, postgres::governance::erasure};
use axum::{
    Json,
    extract::{RawPathParams, Request, rejection::RawPathParamsRejection},
    middleware::Next,
    response::{IntoResponse, Response},
};
use serde::Deserialize;
use utoipa::IntoParams;
use utoipa_axum::routes;

use super::{
    Routes,
    extract::{Access, Body, Erase, Lease, List, Paging, PagingQuery, Query, Segment},
    problem::{ApiResult, Code, Problem},
};
use crate::tenant::TenantHandle;

pub fn routes() -> Routes {
    Routes::default().routes(routes!(erase, list))
}

/// Erase a document, its history, a user or a passage
#[utoipa::path(
    post, path = "/v1/erasures", operation_id = "erase", tag = "governance",
    security(("key" = ["erase"])), request_body = ErasureRequest,
    responses(
        (status = 200, description = "The receipt, or a dry run's counts.", body = ErasureOutcome),
        (status = 404, description = "`doc_not_found`, or `not_found` for a user or a passage."),
        (status = 409, description = "`legal_hold`; `already_exists` beside a different erasure of the user."),
    ),
)]
async fn erase(
    access: Access<Erase>,
    Body(request): Body<ErasureRequest>,
) -> ApiResult<Json<ErasureOutcome>> {
    Ok(Json(carry_out(access.tenant(), &request).await?))
}

pub async fn carry_out(
    tenant: &TenantHandle,
    request: &ErasureRequest,
) -> ApiResult<ErasureOutcome> {
    let outcome = tenant.erase(request).await;
    if let (
        Err(Error::DocNotFound),
        ErasureTarget::Document(id) | ErasureTarget::History(id) | ErasureTarget::Passage(id, _),
    ) = (&outcome, request.target()?)
        && !tenant.documents().storage().erased_among(&[id]).await?.is_empty()
    {
        return Err(Problem::erased());
    }
    Ok(outcome?)
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Filter {
    #[param(inline)]
    kind: Option<ErasureKind>,
    /// Only the receipts for the document or the user that had this id.
    #[param(value_type = Option<String>)]
    id: Option<DocId>,
}

/// List receipts, newest first
#[utoipa::path(
    get, path = "/v1/erasures", operation_id = "listErasures", tag = "governance",
    security(("key" = ["erase"])), params(Filter, PagingQuery),
    responses((status = 200, description = "A page of receipts.", body = List<Signed<Receipt>>)),
)]
async fn list(
    access: Access<Erase>,
    Query(Filter { kind, id }): Query<Filter>,
    Paging(page): Paging<ReceiptOrder>,
) -> ApiResult<Json<List<Signed<Receipt>>>> {
    let id = id.as_ref().map(DocId::as_str);
    Ok(List::reply(erasure::receipts(access.db()?, kind, id, page).await?))
}

/// Adds `erased: true` to the `doc_not_found` of any route whose path has an erased id.
pub async fn explain_absence(
    lease: ApiResult<Lease>,
    path: Result<RawPathParams, RawPathParamsRejection>,
    request: Request,
    next: Next,
) -> ApiResult<Response> {
    let response = next.run(request).await;
    if let (Some(Code::DocNotFound), Ok(lease), Ok(path)) =
        (response.extensions().get::<Code>().copied(), lease, path)
        && let Some((_, id)) = path.iter().find(|(name, _)| *name == DocId::NAME)
        && lease.finds_erased(id.parse()?).await?
    {
        return Ok(Problem::erased().into_response());
    }
    Ok(response)
}
