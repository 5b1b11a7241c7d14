//! The client itself, and how it addresses routes.

use std::{fmt, time::Duration};

use annals_model::{DocId, Page, PageRequest};
use futures_util::{Stream, stream};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use reqwest::{Method, RequestBuilder};
use serde::de::DeserializeOwned;
use url::Url;

use crate::{Error, Result, retry::Retries, transport::Transport};

/// Everything but RFC 3986's unreserved characters.
const SEGMENT: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');

/// One tenant's access to one server. Clones share their connections.
#[derive(Clone)]
pub struct Client {
    /// With no trailing slash.
    base: String,
    pub(crate) transport: Transport,
    pub(crate) retries: Retries,
}

impl Client {
    /// How long [`Client::new`] lets the server be silent.
    pub const DEFAULT_TIMEOUT: Duration = Duration::from_secs(120);

    /// `url` may have a path, where a proxy serves Annals under one. Nothing is sent yet.
    pub fn new(url: &str, api_key: &str) -> Result<Self> {
        Self::with_timeout(url, api_key, Self::DEFAULT_TIMEOUT)
    }

    /// `timeout` bounds the wait for a reply to start and for each further piece of it, so a long
    /// export is not cut off. It does not apply to an import.
    pub fn with_timeout(url: &str, api_key: &str, timeout: Duration) -> Result<Self> {
        let url = base_url(url)?;
        let transport = Transport::new(&url, Some(api_key), timeout)?;
        let base = url.as_str().trim_end_matches('/').to_owned();
        Ok(Self { base, transport, retries: Retries::default() })
    }

    pub fn url(&self) -> &str {
        &self.base
    }

    /// The URL of `/v1/` and then `segments`. The model's ids are never `.` or `..`.
    pub(crate) fn route(&self, segments: &[&str]) -> String {
        let mut url = format!("{}/v1", self.base);
        for segment in segments {
            url.push('/');
            url.extend(utf8_percent_encode(segment, SEGMENT));
        }
        url
    }

    pub(crate) fn call(&self, method: Method, segments: &[&str]) -> RequestBuilder {
        self.transport.calls.request(method, self.route(segments))
    }

    pub(crate) fn call_doc(&self, method: Method, doc: &DocId, rest: &[&str]) -> RequestBuilder {
        self.call(method, &[&["docs", doc.as_str()], rest].concat())
    }
}

impl fmt::Debug for Client {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Client").field("url", &self.base).finish_non_exhaustive()
    }
}

/// Each page of the list that `request` asks for, fetched when it is wanted.
pub(crate) fn pages<T: DeserializeOwned>(
    client: &Client,
    request: impl Fn() -> RequestBuilder,
) -> impl Stream<Item = Result<Vec<T>>> {
    let limit = [("limit", PageRequest::<String>::MAX_LIMIT)];
    stream::try_unfold(Some(None), move |cursor: Option<Option<String>>| {
        let request = cursor.map(|cursor| request().query(&limit).query(&[("cursor", cursor)]));
        async move {
            let Some(request) = request else { return Ok(None) };
            let page: Page<T, String> = client.fetch(request).await?;
            Ok(Some((page.items, page.next.map(Some))))
        }
    })
}

pub(crate) fn base_url(text: &str) -> Result<Url> {
    let invalid = |reason: &str| Error::InvalidUrl(reason.to_owned());
    let url = Url::parse(text)
        .ok()
        .filter(|url| matches!(url.scheme(), "http" | "https"))
        .ok_or_else(|| invalid("must look like http://HOST:PORT or https://HOST"))?;
    if !url.username().is_empty() || url.password().is_some() {
        return Err(invalid("must not hold a user or password, as the API key alone is sent"));
    }
    if url.query().is_some() || url.fragment().is_some() {
        return Err(invalid("must not have a `?` or `#` part"));
    }
    Ok(url)
}
