//! JSON request bodies, within the stated limits.

use std::{fmt, marker::PhantomData, sync::Arc};

use annals_model::{InputError, Limit, input};
use annals_store::fair::{self, memory};
use axum::extract::{FromRequest, OptionalFromRequest, Request};
use bytes::Bytes;
use serde::{Deserialize, Deserializer, de};

use super::upload;
use crate::{
    api::problem::{ApiResult, Problem},
    app::App,
};

/// A larger body would keep an async thread from its other requests.
const PARSED_IN_PLACE: usize = 64 << 10;

/// A JSON object. `Content-Type` is ignored, so a plain `curl -d` works.
pub struct Body<T>(pub T);

impl<T: de::DeserializeOwned + Send + 'static> FromRequest<Arc<App>> for Body<T> {
    type Rejection = Problem;

    async fn from_request(request: Request, app: &Arc<App>) -> ApiResult<Self> {
        let (parts, body) = request.into_parts();
        Self::parse(upload::whole(&parts.headers, body, app).await?).await
    }
}

/// For a route whose fields are all optional: no body at all is `None`.
impl<T: de::DeserializeOwned + Send + 'static> OptionalFromRequest<Arc<App>> for Body<T> {
    type Rejection = Problem;

    async fn from_request(request: Request, app: &Arc<App>) -> ApiResult<Option<Self>> {
        let (parts, body) = request.into_parts();
        let bytes = upload::whole(&parts.headers, body, app).await?;
        if bytes.trim_ascii().is_empty() { Ok(None) } else { Self::parse(bytes).await.map(Some) }
    }
}

impl<T: de::DeserializeOwned + Send + 'static> Body<T> {
    async fn parse(bytes: Bytes) -> ApiResult<Self> {
        let parsed = if bytes.len() <= PARSED_IN_PLACE {
            parse(&bytes)
        } else {
            // The parsed copy, and the parser's own. Then the copy counts in place of the body.
            memory::need(2 * bytes.len()).await?;
            let parsed = Box::pin(fair::blocking(move || parse(&bytes))).await?;
            memory::trim();
            parsed
        };
        Ok(Self(parsed?))
    }
}

fn parse<T: de::DeserializeOwned>(bytes: &[u8]) -> Result<T, InputError> {
    let json = input::unmarked(bytes);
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
