//! Refuses a URL that says something other than what a handler would read from it.

use std::{collections::HashMap, sync::Arc};

use axum::{
    extract::{MatchedPath, Request, State},
    http::Method,
};
use percent_encoding::percent_decode_str;
use url::form_urlencoded;
use utoipa::openapi::{OpenApi, path::ParameterIn};

use super::{
    openapi,
    problem::{ApiResult, Problem},
};

/// The query parameters of each route under `/v1`, as its handler documents them.
///
/// Any other is refused: `DELETE …?dryRun=true` must not delete, nor `?sqe=5` answer the head.
pub struct KnownParameters(HashMap<(Method, String), Vec<String>>);

impl KnownParameters {
    pub fn of(document: &OpenApi) -> Self {
        let mut paths = document.paths.clone();
        let routes = openapi::operations(&mut paths).filter(|(_, path, _)| path.starts_with("/v1"));
        let known = routes.map(|(method, path, operation)| {
            let names = openapi::parameters(operation, ParameterIn::Query).map(str::to_owned);
            ((method, path.to_owned()), names.collect())
        });
        Self(known.collect())
    }

    fn check(&self, method: &Method, route: &str, query: &str) -> ApiResult<()> {
        let method = if method == Method::HEAD { Method::GET } else { method.clone() };
        let Some(known) = self.0.get(&(method, route.to_owned())) else { return Ok(()) };
        let mut names = form_urlencoded::parse(query.as_bytes()).map(|(name, _)| name);
        let Some(unknown) = names.find(|name| !known.iter().any(|known| known == name)) else {
            return Ok(());
        };
        let known = if known.is_empty() { "none".to_owned() } else { known.join(", ") };
        Err(Problem::invalid(format!(
            "unknown query parameter `{unknown}`; this route takes {known}"
        )))
    }
}

pub async fn check(
    State(known): State<Arc<KnownParameters>>,
    route: MatchedPath,
    request: Request,
) -> ApiResult<Request> {
    check_encoding("path", request.uri().path())?;
    if let Some(query) = request.uri().query() {
        check_encoding("query", query)?;
        known.check(request.method(), route.as_str(), query)?;
    }
    Ok(request)
}

/// Decoders let a stray `%` through, which would give the id `100%` a second spelling.
fn check_encoding(part: &str, text: &str) -> ApiResult<()> {
    let starts_with_byte = |escape: &str| {
        escape.get(..2).is_some_and(|hex| hex.bytes().all(|digit| digit.is_ascii_hexdigit()))
    };
    if text.split('%').skip(1).all(starts_with_byte)
        && percent_decode_str(text).decode_utf8().is_ok()
    {
        return Ok(());
    }
    Err(Problem::invalid(format!(
        "the {part} must be percent-encoded UTF-8; a `%` within an id is written `%25`"
    )))
}
