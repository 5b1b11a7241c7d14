//! JSON request bodies, within the stated limits.

use std::{fmt, marker::PhantomData, time::Duration};

use annals_model::{InputError, Limit, input};
use annals_store::Error;
use axum::{
    extract::{FromRequest, OptionalFromRequest, Request},
    http::header,
};
use bytes::Bytes;
use http_body_util::{BodyExt, LengthLimitError, Limited};
use serde::{Deserialize, Deserializer, de};
use tower_http::timeout::TimeoutBody;

use crate::http::problem::{ApiResult, Problem};

/// A larger body would keep an async thread from its other requests.
const PARSED_IN_PLACE: usize = 64 << 10;
/// How long an upload may stall.
pub const STALL: Duration = Duration::from_secs(60);

/// A JSON object. `Content-Type` is ignored, so a plain `curl -d` works.
pub struct Body<T>(pub T);

impl<T: de::DeserializeOwned + Send + 'static, S: Sync> FromRequest<S> for Body<T> {
    type Rejection = Problem;

    async fn from_request(request: Request, _: &S) -> ApiResult<Self> {
        Self::parse(read(request).await?).await
    }
}

/// For a route whose fields are all optional: no body at all is `None`.
impl<T: de::DeserializeOwned + Send + 'static, S: Sync> OptionalFromRequest<S> for Body<T> {
    type Rejection = Problem;

    async fn from_request(request: Request, _: &S) -> ApiResult<Option<Self>> {
        let bytes = read(request).await?;
        if bytes.trim_ascii().is_empty() { Ok(None) } else { Self::parse(bytes).await.map(Some) }
    }
}

impl<T: de::DeserializeOwned + Send + 'static> Body<T> {
    async fn parse(bytes: Bytes) -> ApiResult<Self> {
        let parsed = if bytes.len() <= PARSED_IN_PLACE {
            parse(&bytes)
        } else {
            tokio::task::spawn_blocking(move || parse(&bytes)).await.map_err(Error::backend)?
        };
        Ok(Self(parsed?))
    }
}

async fn read(request: Request) -> ApiResult<Bytes> {
    let limit = Limit::RequestBytes;
    let length = request.headers().get(header::CONTENT_LENGTH);
    limit.check(length.and_then(|length| length.to_str().ok()?.parse().ok()).unwrap_or(0))?;
    let body = Limited::new(TimeoutBody::new(STALL, request.into_body()), limit.max() as usize);
    match body.collect().await {
        Ok(body) => Ok(body.to_bytes()),
        Err(error) if error.is::<LengthLimitError>() => Err(limit.into()),
        Err(_) => Err(Problem::invalid("the body stalled or was cut short; send it again")),
    }
}

fn parse<T: de::DeserializeOwned>(bytes: &[u8]) -> Result<T, InputError> {
    let json = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    // serde would also fill a struct from an array, by position.
    if !json.trim_ascii_start().starts_with(b"{") {
        return Err(InputError::invalid("the body must be a JSON object, in UTF-8"));
    }
    input::parse(json)
}

/// An array that is refused as soon as it passes [`Limit::EntriesPerRequest`].
pub struct Bounded<T>(pub Vec<T>);

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Bounded<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(BoundedVisitor(PhantomData))
    }
}

struct BoundedVisitor<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> de::Visitor<'de> for BoundedVisitor<T> {
    type Value = Bounded<T>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an array")
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, mut array: A) -> Result<Self::Value, A::Error> {
        let mut items = Vec::new();
        while let Some(item) = array.next_element()? {
            items.push(item);
            Limit::EntriesPerRequest.check(items.len()).map_err(de::Error::custom)?;
        }
        Ok(Bounded(items))
    }
}
