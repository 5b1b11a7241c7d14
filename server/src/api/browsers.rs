//! Lets pages of any origin call the routes that take a token, and read replies only with one.

use std::{collections::HashSet, sync::Arc};

use axum::{
    Router,
    extract::{MatchedPath, Request, State},
    http::{HeaderValue, Method, StatusCode, header},
    middleware::{self, Next},
    response::Response,
    routing::options,
};
use utoipa::openapi::OpenApi;

use super::{extract::has_token, openapi};
use crate::app::App;

/// Marks a request to a route that a token may open.
#[derive(Clone)]
pub struct TakesTokens;

type TokenRoutes = Arc<HashSet<(Method, String)>>;

/// A route takes tokens if its `security` in `document` says so.
pub fn admit(router: Router<Arc<App>>, document: &OpenApi) -> Router<Arc<App>> {
    let mut paths = document.paths.clone();
    let routes: HashSet<_> = openapi::operations(&mut paths)
        .filter(|(_, _, operation)| openapi::takes_tokens(operation))
        .map(|(method, path, _)| (method, path.to_owned()))
        .collect();
    let paths: HashSet<_> = routes.iter().map(|(_, path)| path.clone()).collect();
    let preflight = [
        (header::ACCESS_CONTROL_ALLOW_ORIGIN, "*"),
        (header::ACCESS_CONTROL_ALLOW_METHODS, "GET, PUT, POST, DELETE"),
        (header::ACCESS_CONTROL_ALLOW_HEADERS, "Authorization, Content-Type, Last-Event-ID"),
        (header::ACCESS_CONTROL_MAX_AGE, "7200"),
    ];
    let router = router.route_layer(middleware::from_fn_with_state(Arc::new(routes), mark));
    paths.iter().fold(router, |router, path| {
        router.route(path, options((StatusCode::NO_CONTENT, preflight.clone())))
    })
}

async fn mark(State(routes): State<TokenRoutes>, mut request: Request, next: Next) -> Response {
    if !has_token(request.headers()) {
        return next.run(request).await;
    }
    let method = if request.method() == Method::HEAD { &Method::GET } else { request.method() };
    let path = request.extensions().get::<MatchedPath>().map_or("", MatchedPath::as_str);
    if routes.contains(&(method.clone(), path.to_owned())) {
        request.extensions_mut().insert(TakesTokens);
    }
    let mut response = next.run(request).await;
    let headers = [
        (header::ACCESS_CONTROL_ALLOW_ORIGIN, "*"),
        (header::ACCESS_CONTROL_EXPOSE_HEADERS, "Annals-Link, Annals-Seq, Retry-After"),
        // The browser may be a shared one, and erasure cannot reach its cache.
        (header::CACHE_CONTROL, "no-store"),
    ];
    response.headers_mut().extend(headers.map(|(name, it)| (name, HeaderValue::from_static(it))));
    response
}
