//! A server's answer, and assertions on it.

use std::{fmt, io, ops::Index, sync::OnceLock};

use flate2::read::GzDecoder;
use reqwest::header::HeaderMap;

use crate::{Events, Value};

/// Index it for a field of its JSON. Assertions hand it back, so they chain.
pub struct Reply {
    pub status: u16,
    pub headers: HeaderMap,
    /// The body as it came, less its gzip, unless it is a stream of events.
    pub text: String,
    request: String,
    events: Option<Events>,
    json: OnceLock<Value>,
}

impl Reply {
    pub(crate) async fn read(request: String, reply: reqwest::Response) -> reqwest::Result<Self> {
        let (status, headers) = (reply.status().as_u16(), reply.headers().clone());
        let is_stream = headers.get("content-type").is_some_and(|it| it == "text/event-stream");
        let is_gzip = headers.get("content-encoding").is_some_and(|it| it == "gzip");
        let (text, events) = match is_stream {
            true => (String::new(), Some(Events::of(reply))),
            false if is_gzip => {
                let packed = reply.bytes().await?;
                (io::read_to_string(GzDecoder::new(&packed[..])).expect("UTF-8 in gzip"), None)
            }
            false => (String::from_utf8(reply.bytes().await?.into()).expect("UTF-8"), None),
        };
        // Leptos leaves empty comments between the parts of a page. They are no part of its text.
        let is_page =
            headers.get("content-type").is_some_and(|it| it.as_bytes().starts_with(b"text/html"));
        let text = if is_page { text.replace("<!>", "") } else { text };
        Ok(Self { status, headers, text, request, events, json: OnceLock::new() })
    }

    /// The body of a stream, which is read as it is asked for.
    #[track_caller]
    pub fn events(mut self) -> Events {
        let Some(events) = self.events.take() else { panic!("no stream of events: {self:?}") };
        events
    }

    pub fn json(&self) -> &Value {
        self.json.get_or_init(|| {
            serde_json::from_str(&self.text).unwrap_or_else(|error| panic!("{error}: {self:?}"))
        })
    }

    #[track_caller]
    pub fn str(&self, field: &str) -> &str {
        let Some(text) = self[field].as_str() else { panic!("no string `{field}`: {self:?}") };
        text
    }

    #[track_caller]
    pub fn array(&self, field: &str) -> &[Value] {
        let Some(items) = self[field].as_array() else { panic!("no array `{field}`: {self:?}") };
        items
    }

    /// The seq of each of its `entries`.
    #[track_caller]
    pub fn seqs(&self) -> Vec<u64> {
        self.array("entries").iter().map(|entry| entry["seq"].as_u64().expect("a seq")).collect()
    }

    #[track_caller]
    pub fn header(&self, name: &str) -> &str {
        let Some(value) = self.headers.get(name) else { panic!("no header {name}: {self:?}") };
        value.to_str().expect("a header in ASCII")
    }

    /// Any 2xx.
    #[track_caller]
    pub fn ok(self) -> Self {
        assert!((200..300).contains(&self.status), "expected success: {self:?}");
        self
    }

    #[track_caller]
    pub fn assert_status(self, status: u16) -> Self {
        assert!(self.status == status, "expected {status}: {self:?}");
        self
    }

    /// Each field of `expected` is in the reply with exactly that value. Others may be there too.
    #[track_caller]
    pub fn assert_has(self, expected: Value) -> Self {
        for (field, value) in expected.as_object().expect("an object of fields") {
            assert!(self.json().get(field) == Some(value), "expected {field}: {value} in {self:?}");
        }
        self
    }

    /// An RFC 9457 problem with this status and code, and a `detail`.
    #[track_caller]
    pub fn assert_problem(self, status: u16, code: &str) -> Self {
        let reply = self.assert_status(status);
        assert_eq!(reply.header("content-type"), "application/problem+json", "{reply:?}");
        assert!(!reply.str("detail").is_empty(), "an empty detail: {reply:?}");
        reply.assert_has(crate::json!({"status": status, "code": code}))
    }

    /// The problem's `detail` says `words`.
    #[track_caller]
    pub fn assert_detail(self, words: &str) -> Self {
        assert!(self.str("detail").contains(words), "expected {words:?} in {self:?}");
        self
    }
}

impl Index<&str> for Reply {
    type Output = Value;

    fn index(&self, field: &str) -> &Value {
        &self.json()[field]
    }
}

impl fmt::Debug for Reply {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:.200} answered {} {:.2000}", self.request, self.status, self.text)
    }
}
