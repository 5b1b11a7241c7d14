//! Values in the path and the query, with refusals that name the parameter.

use std::{error::Error as _, fmt::Display, str::FromStr};

use annals_model::{
    CommentId, DeliveryId, DocId, HoldId, InputError, InvitationId, KeyId, MemberId, ReceiptId,
    Seq, TenantId, Timestamp, UserId, VersionName, WebhookId,
};
use annals_store::Error;
use axum::{
    extract::{FromRequestParts, RawPathParams},
    http::request::Parts,
};
use serde::de::DeserializeOwned;

use crate::api::problem::{ApiResult, Problem};

/// A type that routes carry, always under the same name.
pub trait Segment: FromStr<Err: Display> {
    const NAME: &str;
}

macro_rules! segments {
    ($($model:ty => $name:literal),+ $(,)?) => {$(
        impl Segment for $model {
            const NAME: &str = $name;
        }
    )+};
}

segments! {
    DocId => "id",
    CommentId => "commentId",
    Seq => "seq",
    VersionName => "name",
    HoldId => "holdId",
    ReceiptId => "receiptId",
    UserId => "userId",
    KeyId => "keyId",
    TenantId => "tenantId",
    MemberId => "memberId",
    InvitationId => "invitationId",
    WebhookId => "webhookId",
    DeliveryId => "deliveryId",
}

/// One segment of the path. A handler takes one of these for each that it needs.
pub struct Path<T>(pub T);

impl<T: Segment, S: Send + Sync> FromRequestParts<S> for Path<T> {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> ApiResult<Self> {
        let segments = RawPathParams::from_request_parts(parts, state)
            .await
            .map_err(|rejection| Problem::invalid(rejection.body_text()))?;
        let (_, text) = (segments.iter().find(|(name, _)| *name == T::NAME))
            .ok_or_else(|| Error::backend(format!("the route has no {{{}}}", T::NAME)))?;
        let parsed = text.parse::<T>();
        Ok(Self(parsed.map_err(|error| InputError::at(T::NAME, &error.to_string()))?))
    }
}

/// Some of the query's parameters. List `T` in the handler's `params`, or they are refused.
pub struct Query<T>(pub T);

impl<T: DeserializeOwned, S: Sync> FromRequestParts<S> for Query<T> {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> ApiResult<Self> {
        type Tracked = serde_path_to_error::Error<serde::de::value::Error>;

        let query = axum::extract::Query::try_from_uri(&parts.uri).map_err(|rejection| {
            let mut causes = std::iter::successors(rejection.source(), |&cause| cause.source());
            match causes.find_map(|cause| cause.downcast_ref::<Tracked>()) {
                Some(cause) => {
                    InputError::at(&cause.path().to_string(), &cause.inner().to_string())
                }
                None => InputError::Invalid(rejection.body_text()),
            }
        })?;
        Ok(Self(query.0))
    }
}

/// The `+` of an offset arrives as a space unless it was percent-encoded.
pub fn query_time(name: &str, text: &str) -> Result<Timestamp, InputError> {
    let time = text.parse().or_else(|error| match text.rsplit_once(' ') {
        Some((local, offset)) => format!("{local}+{offset}").parse(),
        None => Err(error),
    });
    time.map_err(|error: InputError| InputError::at(name, &error.to_string()))
}
