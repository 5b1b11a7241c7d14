//! Sending a request, and telling an answer of Annals from anything else.

use std::time::Duration;

use annals_model::input;
use reqwest::{
    RequestBuilder, Response, StatusCode,
    header::{AsHeaderName, CONTENT_TYPE, LOCATION, RETRY_AFTER},
};
use serde::de::DeserializeOwned;

use crate::{Error, Problem, Result};

/// The reply, if it is a success.
pub(crate) async fn send(request: RequestBuilder) -> Result<Response> {
    let response = request.send().await.map_err(Error::transport)?;
    if response.status().is_success() { Ok(response) } else { Err(refusal(response).await) }
}

pub(crate) async fn json<T: DeserializeOwned>(request: RequestBuilder) -> Result<T> {
    body(send(request).await?).await
}

/// The body, and whether the call created what it describes.
pub(crate) async fn created<T: DeserializeOwned>(request: RequestBuilder) -> Result<(T, bool)> {
    let response = send(request).await?;
    let is_new = response.status() == StatusCode::CREATED;
    Ok((body(response).await?, is_new))
}

pub(crate) async fn body<T: DeserializeOwned>(response: Response) -> Result<T> {
    let status = response.status();
    let bytes = response.bytes().await.map_err(Error::transport)?;
    input::parse(&bytes).map_err(|error| unexpected(status, format!("its body is wrong ({error})")))
}

/// Insists on 204: the 200 of a proxy's sign-in page must not pass for a stored write.
pub(crate) async fn no_content(request: RequestBuilder) -> Result<()> {
    match send(request).await?.status() {
        StatusCode::NO_CONTENT => Ok(()),
        status => Err(unexpected(status, "this call answers 204")),
    }
}

pub(crate) fn unexpected(status: StatusCode, reason: impl Into<String>) -> Error {
    Error::Unexpected { status: status.as_u16(), reason: reason.into(), retry_after: None }
}

pub(crate) fn has_type(response: &Response, media_type: &str) -> bool {
    header(response, CONTENT_TYPE).is_some_and(|value| value.starts_with(media_type))
}

pub(crate) fn header(response: &Response, name: impl AsHeaderName) -> Option<&str> {
    response.headers().get(name)?.to_str().ok()
}

async fn refusal(response: Response) -> Error {
    let status = response.status();
    if status.is_redirection() {
        let target = header(&response, LOCATION).unwrap_or("another address");
        return unexpected(status, format!("it redirects to {target}, which is not followed"));
    }
    let seconds = header(&response, RETRY_AFTER).and_then(|seconds| seconds.parse().ok());
    let retry_after = seconds.map(Duration::from_secs);
    let reason = "it has no error code".to_owned();
    let foreign = Error::Unexpected { status: status.as_u16(), reason, retry_after };
    if !has_type(&response, "application/problem+json") {
        return foreign;
    }
    match response.bytes().await {
        Ok(bytes) => Problem::parse(&bytes, retry_after)
            .filter(|problem| problem.status == status.as_u16())
            .map_or(foreign, |problem| Error::Refused(problem.into())),
        Err(error) => Error::transport(error),
    }
}
