//! `annals-client` as a `CollabStorage`, and how it retries.

mod application;
mod contract;
mod failures;
mod reads;
mod relay;
mod retries;
mod room;

use std::{fmt::Debug, str::FromStr, sync::Arc};

use annals_client::{Client, HttpStorage};
use annals_model::{Entry, Json, Patches, Submission};
use annals_store::world;
use annals_tests::{Tenant, Value, json};

use crate::commands::mock::reply;

fn client(url: &str, key: &str) -> Client {
    Client::new(url, key).unwrap()
}

fn storage(t: &Tenant) -> Arc<HttpStorage> {
    Arc::new(HttpStorage::new(client(&t.url(), t.key())))
}

fn id<T: FromStr<Err: Debug>>(id: &str) -> T {
    id.parse().unwrap()
}

fn raw(json: &str) -> Json {
    Json::parse(json).unwrap()
}

fn edit(seq: Option<u32>, patches: &str) -> Submission {
    let patches = Patches::parse(patches).unwrap();
    Submission { seq: seq.map(Into::into), client_id: id("c"), user_id: Some(id("ann")), patches }
}

fn entry(seq: u32, patches: &str) -> Entry {
    let Submission { client_id, user_id, patches, .. } = edit(None, patches);
    Entry { seq: seq.into(), client_id, user_id, created_at: world::now(), patches }
}

/// A mock's refusal, in the shape that Annals gives it.
fn problem(status: u16, code: &str) -> String {
    let body = json!({"status": status, "code": code, "detail": "no", "earliestSeq": 1});
    reply(status, "application/problem+json", &body.to_string())
}

fn answer(body: Value) -> String {
    reply(200, "application/json", &body.to_string())
}
