//! Lists: `limit` and `cursor` in, `{items, next}` out.

use annals_model::{Page, PageRequest, cursor};
use axum::{Json, extract::FromRequestParts, http::request::Parts};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use utoipa::{IntoParams, ToSchema};

use super::Query;
use crate::api::problem::{ApiResult, Problem};

/// What a list's handler names in its `params`.
#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct PagingQuery {
    /// The most items to return.
    #[param(value_type = Option<u16>, minimum = 1, maximum = 1000, default = 100)]
    limit: Option<String>,
    /// The `next` of the page before.
    cursor: Option<String>,
}

/// The page that the caller asks for, of a list ordered by `K`.
pub struct Paging<K>(pub PageRequest<K>);

impl<K: DeserializeOwned, S: Sync> FromRequestParts<S> for Paging<K> {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> ApiResult<Self> {
        let Query(PagingQuery { limit, cursor }) = Query::from_request_parts(parts, state).await?;
        let max = PageRequest::<K>::MAX_LIMIT;
        let limit = limit.map_or(Ok(PageRequest::<K>::DEFAULT_LIMIT), |limit| limit.parse());
        let limit = limit.ok().filter(|limit| (1..=max).contains(limit)).ok_or_else(|| {
            Problem::invalid(format!("limit: must be a whole number from 1 to {max}"))
        })?;
        let after = cursor.filter(|cursor| !cursor.is_empty()).map(decode).transpose()?;
        Ok(Self(PageRequest { after, limit }))
    }
}

/// One page of a list.
#[derive(Serialize, ToSchema)]
pub struct List<T> {
    items: Vec<T>,
    /// The `cursor` for the following page; null on the last.
    #[schema(required)]
    next: Option<String>,
}

impl<T> List<T> {
    pub fn reply<K: Serialize>(page: Page<T, K>) -> Json<Self> {
        Json(Self { items: page.items, next: page.next.map(cursor::encode) })
    }
}

fn decode<K: DeserializeOwned>(text: String) -> ApiResult<K> {
    cursor::decode(&text)
        .ok_or_else(|| Problem::invalid("cursor: must be the `next` of a page of this list"))
}
