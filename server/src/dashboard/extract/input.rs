//! Paths, queries and forms, with refusals drawn as pages. An empty field counts as left out.

use std::sync::Arc;

use annals_model::{Limit, Page, PageRequest, cursor};
use annals_web::Listing;
use axum::{
    extract::{DefaultBodyLimit, FromRequest, FromRequestParts, Request},
    http::request::Parts,
};
use serde::{Serialize, de::DeserializeOwned};

use crate::{
    api::{
        extract::{self, Segment, upload},
        problem::{Code, Problem},
    },
    app::App,
    dashboard::reply::{Failure, PageResult},
};

const ROWS: usize = 50;
/// The largest form holds a whole thread, and a browser writes most bytes as three.
pub const FORM_BYTES: usize = 4 * Limit::ThreadBytes.max() as usize;

pub struct Path<T>(pub T);

impl<T: Segment, S: Send + Sync> FromRequestParts<S> for Path<T> {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> PageResult<Self> {
        Ok(Self(extract::Path::from_request_parts(parts, state).await?.0))
    }
}

pub struct Query<T>(pub T);

impl<T: DeserializeOwned, S: Send + Sync> FromRequestParts<S> for Query<T> {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> PageResult<Self> {
        let query = axum_extra::extract::Query::from_request_parts(parts, state).await;
        Ok(Self(query.map_err(|rejection| Problem::invalid(rejection.body_text()))?.0))
    }
}

/// Give `T` text fields where a person can mistype, and parse them in the handler, so that a
/// refusal can show the form again.
pub struct Form<T>(pub T);

impl<T: DeserializeOwned> FromRequest<Arc<App>> for Form<T> {
    type Rejection = Failure;

    async fn from_request(request: Request, app: &Arc<App>) -> PageResult<Self> {
        let (parts, body) = request.into_parts();
        let bytes = upload::whole(&parts.headers, body, app).await?;
        if bytes.len() > FORM_BYTES {
            let detail = format!(
                "a form may be at most {} MiB; go back and shorten the text",
                FORM_BYTES >> 20
            );
            return Err(Problem::new(Code::TooLarge, detail).into());
        }
        let mut request = Request::from_parts(parts, bytes.into());
        DefaultBodyLimit::disable().apply(&mut request);
        let form = axum_extra::extract::Form::from_request(request, app).await;
        Ok(Self(form.map_err(|rejection| Problem::invalid(rejection.body_text()))?.0))
    }
}

/// The page that `cursor` asks for, of a list ordered by `K`.
pub struct Paging<K>(Option<K>);

impl<K: Clone + Serialize> Paging<K> {
    pub fn first() -> Self {
        Self(None)
    }

    pub fn request(&self) -> PageRequest<K> {
        PageRequest { after: self.0.clone(), limit: ROWS }
    }

    pub fn listing<T, Row>(&self, page: Page<T, K>, row: impl FnMut(T) -> Row) -> Listing<Row> {
        Listing {
            items: page.items.into_iter().map(row).collect(),
            next: page.next.map(cursor::encode),
            is_first: self.0.is_none(),
        }
    }
}

impl<K: DeserializeOwned, S: Send + Sync> FromRequestParts<S> for Paging<K> {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> PageResult<Self> {
        Ok(Self(extract::Paging::from_request_parts(parts, state).await?.0.after))
    }
}
