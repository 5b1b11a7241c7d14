//! What a customer's own application builds on: tokens, the timeline, content, agents and webhooks.

mod agents;
mod changes;
mod content;
mod timeline;
mod tokens;
mod webhooks;

use annals_tests::*;

/// An entry of `user`, or of an agent for them, that inserts into a `text` document.
pub fn typed(seq: u64, user: &str, agent: Option<&str>, at: u64, text: &str) -> Value {
    let patches = [json!({"at": at, "insert": text})];
    json!({"seq": seq, "clientId": agent.unwrap_or(user), "userId": user, "agent": agent, "patches": patches})
}

/// Ann writes, an agent adds a sentence for her, and Bo types inside that sentence.
pub fn essay(t: &Tenant) {
    t.create("essay", "text", json!(""));
    let entries = [
        typed(1, "ann", None, 0, "One. "),
        typed(2, "ann", Some("summariser"), 5, "Two, three."),
        typed(3, "bo", None, 8, "<b>"),
    ];
    t.append("essay", entries).ok();
}
