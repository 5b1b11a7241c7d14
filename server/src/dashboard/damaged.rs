//! The page of a document whose stored data cannot be read.

use std::sync::Arc;

use annals_model::DocId;
use annals_web::pages::document;
use axum::{
    extract::{FromRequestParts, Request, State},
    http::header,
    middleware::Next,
    response::Response,
};

use super::{
    extract::{Member, Path, Reader},
    reply::{PageResult, refused},
};
use crate::{
    api::problem::{Code, Problem},
    app::App,
};

/// Whichever of a document's pages finds the damage, it keeps its heading and leads to Verify.
pub async fn explain(
    State(app): State<Arc<App>>,
    request: Request,
    next: Next,
) -> PageResult<Response> {
    let accepts = request.headers().get(header::ACCEPT).and_then(|value| value.to_str().ok());
    let is_page = accepts.is_some_and(|accepts| accepts.contains("text/html"));
    if !is_page || !request.uri().path().contains("/docs/") {
        return Ok(next.run(request).await);
    }
    let (mut parts, body) = request.into_parts();
    let response = next.run(Request::from_parts(parts.clone(), body)).await;
    if response.extensions().get::<Code>() != Some(&Code::CorruptData) {
        return Ok(response);
    }
    let member = Member::<Reader>::from_request_parts(&mut parts, &app).await?;
    let Path(id) = Path::<DocId>::from_request_parts(&mut parts, &app).await?;
    refused(Problem::new(Code::CorruptData, "the document is damaged"), |_| {
        document::damaged(member.frame(), &id)
    })
}
