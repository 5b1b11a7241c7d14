//! Questions put to a history, with the same answers on every storage.

mod attribution;
mod cache;
mod cases;
mod clients;
mod editors;
mod repeats;
mod restore;
mod revert;
mod snapshots;
mod times;

use std::sync::Arc;

use annals::Config;
use annals_tests::*;

use crate::example::adapter::MapStorage;

/// Runs `test` on memory, on PostgreSQL, and on an adapter with only the required methods.
fn everywhere(test: impl Fn(&Tenant)) {
    each_storage().for_each(|t| test(&t));
    eprintln!("On a custom adapter:");
    let config = Config {
        storage: Some(Arc::new(MapStorage::default())),
        listen: "127.0.0.1:0".parse().unwrap(),
        api_key: Some("key".into()),
        ..Config::default()
    };
    let server = block_on(annals::start(config)).unwrap();
    test(&Tenant::new(Client::at(&format!("http://{}", server.address())).with_key("key"), None));
    block_on(server.stop()).unwrap();
}

fn edit(seq: u64, user: Option<&str>, patch: Value) -> Value {
    json!({"seq": seq, "clientId": format!("c{seq}"), "userId": user, "patches": [patch]})
}

/// The document `a`: "> ", "> Hello", "> Hello world", "> Hello 😀orld", "> Hello 😀orld!" and
/// "> Hi 😀orld!".
fn conversation(t: &Tenant) {
    t.create("a", "text", json!("> "));
    let entries = [
        edit(1, Some("bo"), json!({"at": 2, "insert": "Hello"})),
        edit(2, Some("ann"), json!({"at": 7, "insert": " world"})),
        edit(3, Some("ann"), json!({"at": 8, "delete": 1, "insert": "😀"})),
        edit(4, None, json!({"at": 14, "insert": "!"})),
        edit(5, Some("cy"), json!({"at": 3, "delete": 4, "insert": "i"})),
    ];
    t.append("a", entries).ok();
}

/// Makes `seq` the earliest version of `a`.
fn prune_to(t: &Tenant, seq: u64) {
    t.put(&format!("/v1/docs/a/snapshots/{seq}"), json!({"snapshot": t.state("a", seq)})).ok();
    t.post("/v1/docs/a/prune", json!({"keepSnapshots": 1})).assert_has(json!({"earliestSeq": seq}));
}

fn span(text: &str, user: Option<&str>, first: u64, last: u64) -> Value {
    json!({"text": text, "userId": user, "firstSeq": first, "lastSeq": last})
}
