//! Fills a database with one of everything that Annals stores. Nothing in it may expire.

use std::thread;

use annals_tests::*;

use super::{
    Access, SigningIn, TENANT,
    histories::{self, History},
};
use crate::security::{second_factor::App, wait_for_encryption};

const NEW_SECRET: &str = "the-made-up-secret-of-a-released-database";
pub const EMAIL: &str = "harbourmaster@example.com";
/// The tenant in which a user's erasure is under way.
pub const INTERRUPTED: &str = "pilots";

const IMPORTED: &str = r#"
{"type":"document","id":"logbook/1969 ü","format":"text","seq":4000000000,"snapshot":"Fog."}
{"type":"entry","seq":4000000001,"clientId":"pen","userId":"ann","createdAt":"1969-12-31T23:59:59.250Z","patches":[{"at":4,"insert":" Calm."}]}
{"type":"entry","seq":4000000002,"clientId":"","createdAt":"2024-05-01T12:00:00Z","patches":[{"at":0,"delete":5}]}
{"type":"version","name":"Before the log","seq":7,"state":"Gale."}
"#;

pub struct Scene {
    /// It is stopped.
    pub node: Node,
    pub access: Access,
    pub erased_tenant: String,
    pub archive: String,
    /// By the retired key.
    pub receipt: String,
    pub checkpoint: String,
}

impl Scene {
    pub fn new() -> Self {
        let (database, histories) = (Database::fresh(), histories::all());
        let t = named(&database.node(), TENANT);
        let receipt = write_the_sealed_past(&t, &histories);
        database.sql("UPDATE annals.meters SET day = day - 1");

        let t = rotate_the_secret(t);
        let node = t.node().clone();
        node.operator().post(&format!("/v1/tenants/{}/encryption/rotate", t.id()), "").ok();
        wait_for_encryption(&t);
        histories.iter().for_each(|it| append(&t, it, |count| count - 4..count - 1));
        t.spill();
        t.post("/v1/erasures", json!({"kind": "user", "id": "cy", "reason": "case 4711"})).ok();
        histories.iter().for_each(|it| append(&t, it, |count| count - 1..count));
        serve_an_application(&t);
        govern(&t);
        let signing_in = Some(set_up_signing_in(&t));
        let erased_tenant = erase_a_tenant(&node);

        let checkpoint = t.get("/v1/docs/text/checkpoint").ok().text;
        let archive = t.get("/v1/export").ok().text;
        let keys = node.anonymous().get("/v1/signing-key").ok();
        let public_keys = [keys.json()].into_iter().chain(keys.array("retired"));
        let interrupted = interrupt_an_erasure(&node);
        // On any date, whoever opens the dump finds its jobs due and its sealing not.
        database.sql(
            "UPDATE annals.jobs SET due_at = '2000-01-01';
             UPDATE annals.unsealed SET due_at = '2999-01-01';
             DELETE FROM annals.sessions",
        );
        let api_keys = [(TENANT, &t), (INTERRUPTED, &interrupted)];
        let access = Access {
            secret: NEW_SECRET.into(),
            public_keys: public_keys.map(|key| key["publicKey"].as_str().unwrap().into()).collect(),
            api_keys: api_keys.map(|(name, t)| (name.to_owned(), t.key().to_owned())).into(),
            tenant_id: t.id().into(),
            email: EMAIL.into(),
            password: PASSWORD.into(),
            signing_in,
        };
        Self { node, access, erased_tenant, archive, receipt, checkpoint }
    }
}

pub fn named(node: &Node, name: &str) -> Tenant {
    let created = node.operator().post("/v1/tenants", json!({"name": name})).ok();
    Tenant::new(node.client(created.str("apiKey")), Some(created.str("tenantId")))
}

/// One request for each entry, so that their times differ.
pub fn append(t: &Tenant, history: &History, part: fn(usize) -> std::ops::Range<usize>) {
    let path = format!("/v1/docs/{}/entries", history.format);
    for entry in &history.entries[part(history.entries.len())] {
        t.post(&path, format!(r#"{{"entries":[{entry}]}}"#)).ok();
    }
}

fn thread_by(users: [&str; 2], text: &str) -> Value {
    let message = |user| json!({"userId": user, "createdAt": 1_714_564_800_000_u64, "text": text});
    json!({"createdAt": "2024-05-01T12:00:00Z", "comments": users.map(message)})
}

/// Returns a receipt.
pub fn write_the_sealed_past(t: &Tenant, histories: &[History]) -> String {
    t.put("/v1/settings", json!({"snapshotEvery": 3})).ok();
    for history in histories {
        let format = history.format;
        t.create(format, format, history.start.clone());
        append(t, history, |count| 0..count - 4);
        if format == "opaque" {
            t.put("/v1/docs/opaque/snapshots/5", r#"{"snapshot":{"z":1e400,"a":"\ud800"}}"#).ok();
        }
        t.put(&format!("/v1/docs/{format}/versions/Draft"), json!({"seq": 5})).ok();
    }
    t.put("/v1/docs/slate/comments/t1", thread_by(["cy", "ann"], "Too curt?")).ok();
    t.post("/v1/import", IMPORTED.trim_start()).ok();
    for doc in ["pruned", "forgotten", "erased"] {
        t.type_text(doc, "Slack tide");
    }
    t.put("/v1/docs/pruned/versions/Dropped", json!({"seq": 2})).ok();
    t.post("/v1/docs/pruned/prune", json!({"keepSnapshots": 2})).ok();
    t.post("/v1/erasures", json!({"kind": "history", "id": "forgotten"})).ok();
    t.compact();
    t.post("/v1/erasures", json!({"kind": "document", "id": "erased", "reason": "§ 17 \"b\""}))
        .ok()
        .text
}

fn rotate_the_secret(t: Tenant) -> Tenant {
    let database = t.node().database();
    t.node().stop();
    let rotate = annals(&["secret", "rotate"]).env("DATABASE_URL", database.url());
    rotate.env("ANNALS_SECRET", NEW_SECRET).env("ANNALS_SECRET_PREVIOUS", SECRET).run().ok();
    t.via(&database.node_with(&[("ANNALS_SECRET", NEW_SECRET)]))
}

pub fn govern(t: &Tenant) {
    t.type_text("contracts/berth", "Agreed");
    t.put("/v1/docs/contracts%2Fberth/comments/t1", thread_by(["ann", "bo"], "Ten days")).ok();
    t.hold("prefix", "contracts/");
    t.put("/v1/docs/contracts%2Fberth/comments/t1", thread_by(["ann", "ann"], "Nine days")).ok();
    t.delete("/v1/docs/contracts%2Fberth").assert_problem(409, "legal_hold");

    let retention = json!([
        {"prefix": "", "keepSnapshots": 100},
        {"prefix": "scratch/", "maxAgeDays": 30, "eraseIdleAfterDays": 90, "keepAtLeastDays": 7},
    ]);
    t.put("/v1/settings", json!({"defaultFormat": "text", "retention": retention})).ok();
    t.change(json!({"quota": {"storedBytes": 1_000_000_000, "documents": 500}})).ok();
    let key = json!({"name": "Reader", "scopes": ["read"], "expiresAt": "2999-01-01T00:00:00Z"});
    t.post("/v1/keys", key).ok();
    t.get("/v1/users/ann/export").ok();
    let mut member = Person::stranger(t.node());
    member.email = EMAIL.into();
    member.join(t, "admin");
}

/// An agent, a redaction, a cached blame, a key with a prefix, and a webhook with nothing left to send.
fn serve_an_application(t: &Tenant) {
    t.type_text("runbook", "Say hunter2");
    let by_agent = json!({"seq": 12, "clientId": "bot", "userId": "bo", "agent": "proofreader",
                          "meta": {"run": 7}, "patches": [{"at": 11, "insert": " twice."}]});
    t.append("runbook", [by_agent]).ok();
    t.put("/v1/docs/runbook/versions/Checked", json!({"seq": 12, "userId": "bo"})).ok();
    t.post("/v1/erasures", json!({"kind": "passage", "id": "runbook", "text": "hunter2"})).ok();
    t.post("/v1/docs/runbook/revert", json!({"of": {"agent": "proofreader"}, "userId": "ann"}))
        .ok();

    t.create("soundings", "opaque", json!(""));
    t.fill("soundings", 1..=40);
    for seq in 1..=40 {
        let snapshot = "fathom ".repeat(seq / 8);
        t.put(&format!("/v1/docs/soundings/snapshots/{seq}"), json!({"snapshot": snapshot})).ok();
    }
    t.get("/v1/docs/soundings/blame").ok();

    t.post("/v1/keys", json!({"name": "Lawyer", "scopes": ["read"], "prefix": "contracts/"})).ok();
    t.webhook_with_delivery();
    let due = "SELECT FROM annals.deliveries WHERE due_at IS NOT NULL";
    wait_until("it is delivered", || t.node().database().sql(due).is_empty());
}

fn set_up_signing_in(t: &Tenant) -> SigningIn {
    let mut member = Person::stranger(t.node());
    member.email = "pilot@example.com".into();
    let (app, codes) = App::set_up(&member.join(t, "auditor"));
    let provider = Provider::start("127.0.0.1");
    provider.serve(t);
    SigningIn {
        email: member.email,
        authenticator: app.secret,
        recovery_code: codes[0].clone(),
        issuer: provider.issuer.clone(),
    }
}

fn erase_a_tenant(node: &Node) -> String {
    let t = named(node, "gone");
    t.type_text("farewell", "Bye");
    t.change(json!({"suspended": true})).ok();
    node.operator().delete(&format!("/v1/tenants/{}", t.id())).ok();
    t.id().to_owned()
}

/// Kills the node while the erasure waits for a locked document.
fn interrupt_an_erasure(node: &Node) -> Tenant {
    let (t, database) = (named(node, INTERRUPTED), node.database());
    t.type_text("roster", "On call");
    let blocker = t.lock_documents("id = 'roster'");
    thread::scope(|scope| {
        scope.spawn(|| t.try_send("POST", "/v1/erasures", json!({"kind": "user", "id": "ann"})));
        let begun = "SELECT FROM annals.erased_users WHERE progress IS NOT NULL";
        wait_until("the erasure has begun", || !database.sql(begun).is_empty());
        node.kill();
    });
    drop(blocker);
    t
}
