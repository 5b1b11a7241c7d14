//! Replies that a release gave, and what a later one may change in them.

use std::collections::BTreeMap;

use annals_tests::*;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::Access;

/// They come back byte for byte, so they may not even gain a field.
const PAYLOADS: [&str; 5] = ["patches", "snapshot", "state", "thread", "message"];
/// They tell when the request was made, or are words for people.
const PASSING: [&str; 5] = ["lastUsedAt", "exportedAt", "days", "title", "detail"];

/// A request, a part of its recorded reply, and what is right instead.
const CORRECTIONS: [(&str, &str, &str); 1] = [(
    // A line feed that both versions have is kept.
    "GET /v1/docs/yjs/diff?from=10&to=20",
    r#"{"op":"insert","text":"\n213","userId":"bo"},{"op":"delete","text":"\néccbc","userId":null}"#,
    r#"{"op":"keep","text":"\n","userId":null},{"op":"delete","text":"éccbc","userId":null},{"op":"insert","text":"213","userId":"bo"}"#,
)];

#[derive(Serialize, Deserialize)]
pub struct Recorded {
    /// A tenant's name, or `operator`.
    caller: String,
    /// The method and the path.
    pub request: String,
    /// It holds only once a job that the dump left unfinished is done.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub awaited: bool,
    pub status: u16,
    pub reply: Box<RawValue>,
}

impl Recorded {
    pub fn new(access: &Access, node: &Node, caller: &str, request: &str) -> Self {
        let (method, path) = request.split_once(' ').unwrap();
        let reply = access.client(node, caller).send(method, path, "");
        assert!([200, 404, 410].contains(&reply.status), "{reply:?}");
        Self {
            caller: caller.into(),
            request: request.into(),
            awaited: false,
            status: reply.status,
            reply: RawValue::from_string(reply.text.replace('\n', "")).unwrap(),
        }
    }

    fn corrected(&self) -> String {
        let corrections = CORRECTIONS.iter().filter(|(request, ..)| *request == self.request);
        corrections
            .fold(self.reply.get().to_owned(), |reply, (_, then, now)| reply.replace(then, now))
    }

    pub fn assert_repeated(&self, access: &Access, node: &Node) {
        let changes = || {
            let now = Self::new(access, node, &self.caller, &self.request);
            assert_eq!(now.status, self.status, "{}: {}", self.request, now.reply);
            changes("", &self.corrected(), now.reply.get())
        };
        if self.awaited {
            wait_until("the dump's job is done", || changes().is_empty());
        }
        assert_eq!(changes(), [""; 0], "{}", self.request);
    }
}

#[track_caller]
pub fn assert_same_lines(then: &[&str], now: &[&str]) {
    for (then, now) in then.iter().zip(now) {
        assert_eq!(changes("", then, now), [""; 0], "{then}");
    }
    assert_eq!(then.len(), now.len());
}

/// Where the JSON `now` differs from `then`, other than by a new field. It goes by the text, since
/// payloads hold what a [`Value`] cannot.
fn changes(place: &str, then: &str, now: &str) -> Vec<String> {
    let field = place.rsplit('.').next().unwrap_or_default();
    if then == now || PASSING.contains(&field) {
        return Vec::new();
    }
    let fields = |json| serde_json::from_str::<BTreeMap<String, &RawValue>>(json);
    let items = |json| serde_json::from_str::<Vec<&RawValue>>(json);
    if !PAYLOADS.contains(&field) {
        if let (Ok(then), Ok(now)) = (fields(then), fields(now)) {
            let within = |(name, then): (&String, &&RawValue)| {
                let now = now.get(name).map_or("nothing", |now| now.get());
                changes(&format!("{place}.{name}"), then.get(), now)
            };
            return then.iter().flat_map(within).collect();
        }
        if let (Ok(then), Ok(now)) = (items(then), items(now))
            && then.len() == now.len()
        {
            let within =
                |at: usize| changes(&format!("{place}[{at}]"), then[at].get(), now[at].get());
            return (0..then.len()).flat_map(within).collect();
        }
    }
    vec![format!("{place} was {then} and is {now}")]
}

#[test]
fn a_reply_may_gain_a_field_and_nothing_else() {
    let then = r#"{"items":[{"seq":1,"patches":[{"b":1e400,"a":"\ud800"}]}]}"#;
    let count = |from, to| changes("", then, &then.replace(from, to)).len();
    assert_eq!(count(r#""seq":1"#, r#""new":0,"seq":1"#), 0);
    assert_eq!(count(r#""seq":1"#, r#""seq":2"#), 1);
    assert_eq!(count(r#""seq":1,"#, ""), 1);
    assert_eq!(count(r#""items":["#, r#""items":[{},"#), 1);
    assert_eq!(count(r#"{"b""#, r#"{"new":0,"b""#), 1);
}
