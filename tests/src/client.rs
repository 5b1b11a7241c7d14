//! Raw HTTP, so that tests see exactly what any caller would.

use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use reqwest::header::{AUTHORIZATION, CONTENT_TYPE, HeaderMap, HeaderName, HeaderValue};

use crate::{Node, OPERATOR_KEY, Reply, Value, block_on, wait::PATIENCE};

/// Percent-encodes an id for a path or a query.
pub fn encode(id: &str) -> String {
    utf8_percent_encode(id, NON_ALPHANUMERIC).to_string()
}

/// A request's body: a JSON value, or text or bytes that are sent as they are.
pub struct Body(Vec<u8>);

macro_rules! body_from {
    ($($source:ty => $bytes:expr),*) => {$(
        impl From<$source> for Body {
            fn from(source: $source) -> Self {
                Self($bytes(source).into())
            }
        }
    )*};
}

body_from!(
    Value => |json: Value| json.to_string(),
    &Value => Value::to_string,
    &str => str::as_bytes,
    &String => String::as_bytes,
    String => String::into_bytes,
    &[u8] => Vec::from,
    Vec<u8> => Vec::from
);

/// Sends requests to one server, with fixed headers.
#[derive(Clone)]
pub struct Client {
    target: Target,
    headers: HeaderMap,
    http: reqwest::Client,
    /// The tenant to seal after each write.
    pub(crate) seals: Option<String>,
}

#[derive(Clone)]
enum Target {
    Node(Node),
    Url(String),
}

impl Client {
    pub(crate) fn of(node: &Node) -> Self {
        Self::new(Target::Node(node.clone()))
    }

    /// For a server that the test runs in its own process.
    pub fn at(url: &str) -> Self {
        Self::new(Target::Url(url.to_owned()))
    }

    fn new(target: Target) -> Self {
        let builder = reqwest::Client::builder().no_proxy().timeout(*PATIENCE).tls_certs_only([]);
        let builder = builder.redirect(reqwest::redirect::Policy::none());
        let http = block_on(async { builder.build() }).expect("an HTTP client");
        Self { target, headers: HeaderMap::new(), http, seals: None }
    }

    pub fn url(&self) -> String {
        match &self.target {
            Target::Node(node) => node.url(),
            Target::Url(url) => url.clone(),
        }
    }

    pub fn node(&self) -> &Node {
        let Target::Node(node) = &self.target else { panic!("this client has only a URL") };
        node
    }

    pub fn key(&self) -> &str {
        self.headers[AUTHORIZATION].to_str().expect("text").trim_start_matches("Bearer ")
    }

    pub fn with_key(&self, key: &str) -> Self {
        self.with_header("authorization", &format!("Bearer {key}"))
    }

    pub fn with_header(&self, name: &str, value: &str) -> Self {
        let (mut client, name) = (self.clone(), name.parse::<HeaderName>().expect("a header name"));
        client.headers.insert(name, value.parse().expect("a header value"));
        client
    }

    pub fn get(&self, path: &str) -> Reply {
        self.send("GET", path, "")
    }

    pub fn put(&self, path: &str, body: impl Into<Body>) -> Reply {
        self.send("PUT", path, body)
    }

    pub fn post(&self, path: &str, body: impl Into<Body>) -> Reply {
        self.send("POST", path, body)
    }

    pub fn delete(&self, path: &str) -> Reply {
        self.send("DELETE", path, "")
    }

    pub fn send(&self, method: &str, path: &str, body: impl Into<Body>) -> Reply {
        self.try_send(method, path, body).expect("the server answers")
    }

    /// For a server that may die meanwhile. A body is labelled JSON unless a header says otherwise.
    pub fn try_send(
        &self,
        method: &str,
        path: &str,
        body: impl Into<Body>,
    ) -> reqwest::Result<Reply> {
        let (Body(body), mut headers) = (body.into(), self.headers.clone());
        if !body.is_empty() {
            headers.entry(CONTENT_TYPE).or_insert(HeaderValue::from_static("application/json"));
        }
        let request = self.http.request(method.parse().expect("a method"), self.url() + path);
        let reply = block_on(async {
            let response = request.headers(headers).body(body).send().await?;
            Reply::read(format!("{method} {path}"), response).await
        })?;
        if let (500, Target::Node(node)) = (reply.status, &self.target) {
            eprintln!("The log after {reply:?}:\n{}", node.log());
        }
        if let Some(tenant) = self.seals.as_ref().filter(|_| method != "GET" && reply.status < 300)
        {
            let operator = Self { seals: None, ..self.with_key(OPERATOR_KEY) };
            operator.try_send("POST", &format!("/v1/tenants/{tenant}/compact"), "")?.ok();
        }
        Ok(reply)
    }

    /// Every item of a list, following `next` to the last page.
    pub fn list(&self, path: &str) -> Vec<Value> {
        let joiner = if path.contains('?') { '&' } else { '?' };
        let (mut items, mut page) = (Vec::new(), self.get(path).ok());
        loop {
            items.extend_from_slice(page.array("items"));
            let Some(next) = page["next"].as_str() else { return items };
            page = self.get(&format!("{path}{joiner}cursor={}", encode(next))).ok();
        }
    }
}
