//! Starting the server: its settings, and the embedded database.

use std::path::Path;

use annals_tests::*;

fn embedded(data: &Path) -> Command {
    Node::command(&[]).env("ANNALS_DATA", data)
}

fn flag(name: &str) -> String {
    format!("--{}", name.trim_start_matches("ANNALS_").to_lowercase().replace('_', "-"))
}

/// `annals serve` with `settings` as flags, and no variables.
fn with_flags(settings: Settings) -> Node {
    let serve = annals(&["serve", "--listen", "127.0.0.1:0"]).env_remove("ANNALS_LISTEN");
    Node::start(
        settings.iter().fold(serve, |serve, (name, value)| serve.arg(flag(name)).arg(value)),
    )
}

#[test]
fn every_setting_is_a_flag_too() {
    let db = Database::fresh();
    let node = with_flags(&[
        ("DATABASE_URL", db.url()),
        ("ANNALS_SECRET", SECRET),
        ("SNAPSHOT_EVERY", "7"),
        ("RETENTION_SNAPSHOTS", "3"),
        ("ANNALS_PUBLIC_URL", "https://annals.example.com"),
        ("ANNALS_OPERATOR_KEY", OPERATOR_KEY),
    ]);
    assert!(!node.url().ends_with(":7420"));
    let acme = node.operator().post("/v1/tenants", json!({"name": "acme"})).ok();
    let t = node.client(acme.str("apiKey"));
    t.get("/v1/settings")
        .assert_has(json!({"snapshotEvery": 7, "retention": [{"prefix": "", "keepSnapshots": 3}]}));
    let invitation = json!({"email": "ann@example.com", "role": "admin"});
    let path = format!("/v1/tenants/{}/invitations", acme.str("tenantId"));
    let link = node.operator().post(&path, invitation).ok();
    assert!(link.str("url").starts_with("https://annals.example.com/"), "{link:?}");
    // It needs the same database and the same secret.
    db.node().client(t.key()).get("/v1/docs").ok();

    let memory = with_flags(&[("STORAGE", "memory"), ("ANNALS_API_KEY", "chosen")]);
    memory.client("chosen").get("/v1/usage").assert_problem(501, "needs_postgres");
}

/// A command's link shows the address without a test taking the port.
#[test]
fn the_address_defaults_to_port_7420_on_loopback() {
    let db = Database::fresh();
    db.node().tenant();
    let invite = annals(&["admin", "invite", "ann@example.com", "--secret", SECRET]);
    let ran = invite.env("DATABASE_URL", db.url()).env_remove("ANNALS_LISTEN").run().ok();
    assert!(ran.stdout.contains("http://127.0.0.1:7420/invitations/"), "{ran:?}");
}

#[test]
fn a_bad_setting_stops_start_up_with_its_name_and_what_is_allowed() {
    for (name, bad, allowed) in [
        ("STORAGE", "redis", "embedded"),
        ("STORAGE", "postgres", "DATABASE_URL"),
        ("SNAPSHOT_EVERY", "0", "1"),
        ("SNAPSHOT_EVERY", "often", "number"),
        ("RETENTION_SNAPSHOTS", "-1", "number"),
        ("ANNALS_LISTEN", "7420", "127.0.0.1:7420"),
        ("ANNALS_PUBLIC_URL", "nowhere", "http"),
        ("ANNALS_PUBLIC_URL", "https://example.com/annals", "no user, path or query"),
        ("ANNALS_SECRET", "short", "32"),
        ("ANNALS_SECRET_PREVIOUS", SECRET, "the new secret in ANNALS_SECRET"),
        ("ANNALS_OPERATOR_KEY", "two words", "no spaces"),
        ("ANNALS_API_KEY", "clé", "ASCII"),
        ("ANNALS_DATA", "/dev/null/data", "folder"),
        ("ANNALS_CACHE_MIB", "0", "1 or more"),
        ("ANNALS_MAX_REQUESTS", "0", "from 1"),
        ("ANNALS_BODY_MIB", "1GB", "number"),
        ("ANNALS_CLIENT_TIMEOUT", "-1", "number"),
    ] {
        let data = scratch().join("data");
        Node::refusal(embedded(&data).env(name, bad)).assert_failure(&[name, allowed]);
        Node::refusal(embedded(&data).arg(flag(name)).arg(bad)).assert_failure(&[name, allowed]);
        assert!(!data.exists(), "{name}={bad} left a data folder");
    }
}

#[test]
fn postgres_needs_a_secret_and_a_database_that_answers() {
    let db = Database::fresh();
    Node::refusal(Node::command(&[("DATABASE_URL", db.url())])).assert_failure(&["ANNALS_SECRET"]);
    let missing = format!("{}&dbname=missing&password=hunter2&sslpassword=hunter2", db.url());
    for url in [missing.as_str(), "not a URL hunter2"] {
        let serve = Node::command(&[("DATABASE_URL", url), ("ANNALS_SECRET", SECRET)]);
        let refusal = Node::refusal(serve).assert_failure(&["DATABASE_URL"]);
        assert!(!refusal.stderr.contains("hunter2"), "{refusal:?}");
    }
}

#[test]
fn a_taken_port_is_named() {
    let first = Node::memory();
    let address = first.url().replace("http://", "");
    Node::refusal(Node::command(&[("STORAGE", "memory"), ("ANNALS_LISTEN", &address)]))
        .assert_failure(&["ANNALS_LISTEN", &address]);
}

#[test]
fn a_flag_wins_over_its_variable() {
    let serve = Node::command(&[("STORAGE", "postgres"), ("SNAPSHOT_EVERY", "100")]);
    let t = Node::start(serve.arg("--storage=memory").arg("--snapshot-every=2")).tenant();
    t.type_text("a", "abc");
    t.get("/v1/docs/a").assert_has(json!({"snapshotSeq": 2}));
}

#[test]
fn a_named_storage_wins_over_database_url() {
    let (db, data) = (Database::empty(), scratch().join("data"));
    for (storage, status) in [("memory", 501), ("embedded", 200)] {
        let serve = embedded(&data).env("DATABASE_URL", db.url()).env("STORAGE", storage);
        let t = Node::start(serve).tenant();
        t.get("/v1/usage").assert_status(status);
        t.node().stop().ok();
    }
    assert!(db.sql("SELECT 1 FROM pg_namespace WHERE nspname = 'annals'").is_empty());
}

#[test]
fn memory_takes_the_given_key_and_forgets_on_restart() {
    let key = "a-key-that-the-operator-has-chosen";
    let node = Node::memory_with(&[("ANNALS_API_KEY", key)]);
    node.client(key).put("/v1/docs/a", json!({"snapshot": 0})).assert_status(201);
    assert!(!node.stop().ok().stdout.contains(key));
    node.restart();
    node.client(key).get("/v1/docs/a").assert_problem(404, "doc_not_found");
}

#[test]
fn with_no_settings_the_first_start_prints_a_key_and_the_data_lasts() {
    let folder = scratch();
    let node = Node::start(annals(&["serve"]).current_dir(&folder));
    assert!(node.stdout().contains("annals import"), "{}", node.stdout());
    let t = node.tenant();
    t.type_text("a", "durable");

    Node::refusal(embedded(&folder.join("annals-data")))
        .assert_failure(&["annals-data", "ANNALS_DATA"]);
    t.append("a", [insert(8, 7, "!")]).ok();

    node.restart();
    assert_eq!((t.state("a", None), node.printed_key()), (json!("durable!"), None));

    node.stop().ok();
    assert_eq!(annals::embedded::running_url(&folder.join("annals-data")), None);
    node.restart();
    assert_eq!(t.state("a", 3), "dur");
}
