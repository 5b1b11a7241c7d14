//! A node whose clock is wrong, or jumps.

use annals_model::{Timestamp, millis::DAY};
use annals_tests::*;

use super::{servers::Postgres, *};

const YEAR_SECONDS: f64 = 365.0 * 86_400.0;

fn time(value: &Value) -> Timestamp {
    value.as_str().expect("a time").parse().unwrap()
}

fn assert_near(value: &Value, expected: Timestamp) {
    let off = time(value).millis() - expected.millis();
    assert!(off.abs() < DAY / 24, "{value} should be about {expected}");
}

fn now() -> Timestamp {
    Timestamp::from_millis(std::time::UNIX_EPOCH.elapsed().unwrap().as_millis() as i64).unwrap()
}

#[test]
fn what_a_node_stores_has_the_databases_time_and_the_node_says_that_it_disagrees() {
    let (db, clock) = (Database::fresh(), Clock::new("-365d"));
    let node = Node::start(clock.drives(serve(db.url())));
    let t = tenant_on(&node);
    t.create("a", "text", json!(""));
    for (seq, offset) in (1..).zip(["-365d", "+0", "+365d", "-365d", "+0"]) {
        clock.set(offset);
        t.append("a", [insert(seq, 0, "x")]).ok();
        assert_near(&t.entries("a").last().unwrap()["createdAt"], now());
        let version = t.put(&format!("/v1/docs/a/versions/v{seq}"), json!({"seq": seq})).ok();
        assert_near(&version["createdAt"], now());
        t.type_text(offset, "x");
        assert_near(&t.list("/v1/docs")[0]["createdAt"], now());
        let erasure = json!({"kind": "document", "id": offset});
        assert_near(&t.post("/v1/erasures", erasure).ok()["erasedAt"], now());
        assert_near(&t.get("/v1/audit").ok().array("items")[0]["at"], now());
        let years = (metric(&node, "annals_clock_offset_seconds") / YEAR_SECONDS).round();
        assert_eq!(years, offset.trim_end_matches('d').parse::<f64>().unwrap() / 365.0);
    }
    let said = |words| node.log().matches(words).count();
    assert_eq!((said("clock disagrees with the database's"), said("clock agrees")), (2, 2));
}

#[test]
fn a_jump_deletes_nothing_young_and_spares_nothing_old() {
    let (db, clock) = (Database::fresh(), Clock::new("+0"));
    let t = tenant_on(&Node::start(clock.drives(serve(db.url()).env("SNAPSHOT_EVERY", "2"))));
    let rules = json!([
        {"prefix": "", "eraseIdleAfterDays": 30},
        {"prefix": "aged", "maxAgeDays": 30},
        {"prefix": "kept", "keepSnapshots": 1, "keepAtLeastDays": 30},
    ]);
    t.put("/v1/settings", json!({"retention": rules})).ok();
    ["idle", "aged", "kept"].into_iter().for_each(|doc| t.type_text(doc, "abcde"));

    clock.set("+365d");
    t.post("/v1/retention/run", json!({})).ok().assert_has(json!({"documents": 0}));
    t.append("kept", [insert(6, 0, "x")]).ok();
    t.post("/v1/docs/kept/prune", json!({"keepSnapshots": 1})).ok();
    assert_eq!(["idle", "aged", "kept"].map(|doc| t.entries(doc).len()), [5, 5, 6]);

    clock.set("-365d");
    let created_at = now().plus_millis(-60 * DAY);
    let old = json!({"type": "document", "id": "old", "snapshot": 0, "createdAt": created_at});
    t.post("/v1/import", old.to_string()).ok();
    t.post("/v1/retention/run", json!({})).ok().assert_has(json!({"documents": 1, "erased": 1}));
}

#[test]
fn a_key_expires_by_the_databases_clock() {
    let (db, clock) = (Database::fresh(), Clock::new("+0"));
    let t = tenant_on(&Node::start(clock.drives(serve(db.url()))));
    let key_for = |millis| {
        let key = json!({"name": "k", "scopes": ["read"], "expiresAt": now().plus_millis(millis)});
        t.post("/v1/keys", key)
    };
    let reader = t.with_key(key_for(DAY).ok().str("apiKey"));
    clock.set("+365d");
    reader.get("/v1/docs").ok();
    clock.set("-365d");
    key_for(-DAY).assert_status(400);
}

/// To the node, this is a virtual machine that was paused for a month: the database's clock has
/// moved on, and neither of its own has.
#[test]
fn a_node_follows_the_database_when_none_of_its_own_clocks_shows_a_gap() {
    let (clock, mut postgres) = (Clock::new("+0"), Postgres::new());
    postgres.command.envs(clock.settings());
    let server = postgres.start();
    let node = Node::start(serve(&server.url()));
    let t = tenant_on(&node);
    t.type_text("a", "hi");
    clock.set("+30d");
    // No request is made meanwhile.
    wait_until("the node notices", || node.log().contains("clock disagrees"));
    t.append("a", [insert(3, 2, "!")]).ok();
    assert_near(&t.entries("a")[2]["createdAt"], now().plus_millis(30 * DAY));
}

#[test]
fn links_and_sessions_end_with_age() {
    let (clock, mut postgres) = (Clock::new("+0"), Postgres::new());
    postgres.command.envs(clock.settings());
    let server = postgres.start();
    let node = Node::start(serve(&server.url()));
    let t = tenant_on(&node);
    let (ann, invitation) = (t.member("admin"), t.invite("bo@example.com", "admin"));
    let recover = annals(&["admin", "recover", &ann.email]).env("ANNALS_SECRET", SECRET);
    let printed = recover.env("DATABASE_URL", server.url()).run().ok().stdout;
    let recovery = &printed.trim_end()[printed.find("/recover").expect("a link")..];
    let stranger = Person::stranger(&node);
    let statuses = || {
        [stranger.get(recovery), stranger.get(&invitation), ann.get("/account")].map(|it| it.status)
    };
    assert_eq!(statuses(), [200; 3]);
    clock.set("+13h");
    wait_until("the session alone has ended", || statuses() == [200, 200, 303]);
    clock.set("+25h");
    wait_until("the recovery link has ended too", || statuses() == [404, 200, 303]);
    clock.set("+60d");
    wait_until("all have ended", || statuses() == [404, 404, 303]);
}

#[test]
fn a_webhook_hears_of_all_that_follows_it_though_the_clock_goes_back() {
    let (clock, mut postgres) = (Clock::new("+0"), Postgres::new());
    postgres.command.envs(clock.settings());
    let server = postgres.start();
    let (t, receiver) = (tenant_on(&Node::start(serve(&server.url()))), Receiver::start());
    receiver.subscribe(&t, &["document.created"]);
    clock.set("-1h");
    let created = wait_for("the node follows the clock", || {
        let created = t.create(&unique(), "text", json!(""));
        (time(&created["createdAt"]) < now().plus_millis(-60_000)).then_some(created)
    });
    receiver.wait_for("its creation comes", |it| it["data"]["uid"] == created["uid"]);
}

#[test]
fn a_checkpoint_names_the_next_redaction_though_the_clock_goes_back() {
    let (clock, mut postgres) = (Clock::new("+0"), Postgres::new());
    postgres.command.envs(clock.settings());
    let server = postgres.start();
    let t = tenant_on(&Node::start(serve(&server.url())));
    t.type_text("a", "one two six");
    let mut pairs = Vec::new();
    for (hours, text) in [(1, "one"), (2, "six")] {
        let checkpoint = t.get("/v1/docs/a/checkpoint").ok();
        clock.set(&format!("-{hours}h"));
        wait_until("the node follows the clock", || {
            let issued_at = time(&t.get("/v1/docs/a/checkpoint").ok()["issuedAt"]);
            issued_at < time(&checkpoint["issuedAt"]).plus_millis(-60_000)
        });
        let erasure = json!({"kind": "passage", "id": "a", "text": text});
        pairs.push((checkpoint, t.post("/v1/erasures", erasure).ok()));
    }
    for (checkpoint, receipt) in pairs {
        let verified = t.post("/v1/docs/a/verify", json!({"checkpoint": checkpoint.json()})).ok();
        assert_eq!(verified["checked"]["receiptId"], receipt["receiptId"], "{}", verified.text);
    }
}

#[test]
fn memory_has_only_the_machines_clock() {
    let clock = Clock::new("+365d");
    let t = Node::start(clock.drives(Node::command(&[("STORAGE", "memory")]))).tenant();
    t.type_text("a", "x");
    assert_near(&t.entries("a")[0]["createdAt"], now().plus_millis(365 * DAY));
}
