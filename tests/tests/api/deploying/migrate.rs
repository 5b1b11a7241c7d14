//! `annals migrate`, and how nodes meet a schema that is current or newer.

use annals_tests::*;
use sqlx::{Connection, PgConnection, migrate::Migrate};

fn migrate(db: &Database) -> Ran {
    annals(&["migrate"]).env("DATABASE_URL", db.url()).run()
}

#[test]
fn it_needs_no_secret_and_leaves_a_node_nothing_to_apply() {
    for db in [Database::empty(), Database::empty().given_to_role("")] {
        let first = migrate(&db).ok();
        let history = || db.sql("SELECT version, installed_on FROM annals.migrations ORDER BY 1");
        let (before, version) = (history(), db.sql("SELECT max(version) FROM annals.migrations"));
        assert_eq!(first.stderr, format!("Migrated the schema to version {}.\n", version[0]));

        let t = db.node().tenant();
        t.type_text("a", "hi");
        let again = migrate(&db).ok();
        assert_eq!(again.stderr, format!("The schema is at version {} already.\n", version[0]));
        assert_eq!(history(), before);
        assert_eq!(t.state("a", None), "hi");
    }
}

/// Behind PgBouncer, a node that took the lock would leave it on a connection that lives on.
#[test]
fn a_node_takes_no_lock_on_a_current_schema() {
    let db = Database::fresh();
    migrate(&db).ok();
    let mut holder = block_on(PgConnection::connect(db.url())).unwrap();
    block_on(holder.lock()).unwrap();
    db.node().anonymous().get("/readyz").assert_status(200);
    block_on(holder.close()).unwrap();
}

#[test]
fn a_schema_from_a_later_version_is_refused() {
    let db = Database::fresh();
    migrate(&db).ok();
    db.sql(
        "INSERT INTO annals.migrations (version, description, success, checksum, execution_time)
         VALUES (9999, 'later', true, '', 0)",
    );
    let words = ["migration 9999", "a later Annals"];
    migrate(&db).assert_failure(&words);
    let serve = Node::command(&[("DATABASE_URL", db.url()), ("ANNALS_SECRET", SECRET)]);
    Node::refusal(serve).assert_failure(&words);
}

/// In an upgrade, the migration comes before the old nodes go.
#[test]
fn a_running_node_outlasts_a_new_column() {
    let db = Database::fresh();
    let t = db.node().tenant();
    t.type_text("a", "hi");
    let name = || t.put("/v1/docs/a/versions/first", json!({"seq": 1}));
    (0..5).for_each(|_| drop(name().ok()));
    db.sql("ALTER TABLE annals.documents ADD later integer");
    let mut replies = std::iter::repeat_with(name).take(50);
    replies.find(|reply| reply.status != 503).unwrap().ok();
    assert_eq!(t.state("a", None), "hi");
}

#[test]
fn a_missing_or_bad_url_is_named_and_not_repeated() {
    annals(&["migrate"]).run().assert_failure(&["set DATABASE_URL"]);
    for url in ["", " ", "ann:hunter2@/annals"] {
        let ran = annals(&["migrate"]).env("DATABASE_URL", url).run();
        assert!(!ran.assert_failure(&["DATABASE_URL"]).stderr.contains("hunter2"));
    }
}

#[test]
fn distributing_without_citus_says_so_and_changes_nothing() {
    let db = Database::empty();
    db.distribute().assert_failure(&["lacks Citus", "CREATE EXTENSION citus"]);
    assert!(db.tables().is_empty());
}

#[test]
fn a_stricter_default_isolation_level_is_refused_with_the_remedy() {
    let db = Database::empty().given_to_role("");
    let role = db.name();
    db.sql(&format!("ALTER DATABASE {role} SET default_transaction_isolation = serializable"));
    migrate(&db).assert_failure(&["isolation level", "ALTER ROLE"]);
    db.sql(&format!("ALTER ROLE {role} SET default_transaction_isolation = 'read committed'"));
    migrate(&db).ok();
}

#[test]
fn a_users_tag_is_the_start_of_the_sha256_of_their_id() {
    let node = Node::shared();
    for user in ["ann", r"DOMAIN\zoë\101😀"] {
        let tag = format!("SELECT encode(int8send(annals.user_tag('{user}')), 'hex')");
        assert_eq!(node.database().sql(&tag), [&sha256(user)[..16]]);
    }
}
