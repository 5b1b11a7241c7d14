//! Rotating `ANNALS_SECRET`.

use std::{
    fs,
    sync::atomic::{AtomicBool, Ordering},
    thread,
};

use annals_tests::*;

const NEW: &str = "the-secret-that-comes-after-the-first-one";
const ONLY_NEW: Settings = &[("ANNALS_SECRET", NEW)];
const BOTH: Settings = &[("ANNALS_SECRET", NEW), ("ANNALS_SECRET_PREVIOUS", SECRET)];

fn on(db: &Database, command: Command, settings: Settings) -> Command {
    let command = command.env("DATABASE_URL", db.url());
    settings.iter().fold(command, |command, (name, value)| command.env(name, value))
}

fn rotate(db: &Database, settings: Settings) -> Ran {
    on(db, annals(&["secret", "rotate"]), settings).run()
}

fn refusal(db: &Database, settings: Settings) -> Ran {
    Node::refusal(on(db, Node::command(&[]), settings))
}

/// The tables that have a MAC by this key, found without a list that could be incomplete.
fn tables_with_macs_by(db: &Database, key_id: &str) -> Vec<String> {
    let tables = db.sql(
        "SELECT table_name FROM information_schema.columns
         WHERE table_schema = 'annals' AND column_name = 'mac' ORDER BY 1",
    );
    let rows =
        |table| format!("SELECT FROM annals.{table} WHERE substr(mac, 1, 4) = '\\x{key_id}'");
    tables.into_iter().filter(|table| !db.sql(&rows(table.clone())).is_empty()).collect()
}

fn signing_key(node: &Node) -> Reply {
    node.anonymous().get("/v1/signing-key").ok()
}

/// More snapshots, versions and keys than one step renews.
fn furnish(t: &Tenant) -> Vec<Tenant> {
    t.type_text("essay", "");
    for seq in 1..=20 {
        t.append("essay", [insert(seq, 0, "a")]).ok();
        t.put(
            &format!("/v1/docs/essay/snapshots/{seq}"),
            json!({"snapshot": "a".repeat(seq as usize)}),
        )
        .ok();
        t.put(&format!("/v1/docs/essay/versions/v{seq}"), json!({"seq": seq})).ok();
    }
    (0..10).map(|_| t.scoped(&["read"])).collect()
}

#[test]
fn keys_and_documents_work_after_the_previous_secret_is_removed() {
    let db = Database::fresh();
    let old = db.node();
    let (t, before) = (old.tenant(), signing_key(&old));
    let readers = furnish(&t);
    old.stop();

    refusal(&db, ONLY_NEW).assert_failure(&["ANNALS_SECRET_PREVIOUS", "annals secret rotate"]);
    assert!(rotate(&db, BOTH).ok().stderr.contains("documents: 1"));
    assert!(rotate(&db, BOTH).ok().stderr.contains("nothing to rotate"));
    assert_eq!(tables_with_macs_by(&db, before.str("keyId")), [""; 0]);

    let new = db.node_with(ONLY_NEW);
    let after = signing_key(&new);
    assert_ne!(after["publicKey"], before["publicKey"]);
    assert_eq!(after["retired"][0]["publicKey"], before["publicKey"]);
    t.via(&new).append("essay", [insert(21, 0, "b")]).ok();
    for (seq, reader) in (11..).zip(&readers) {
        let (reader, text) = (reader.via(&new), "a".repeat(seq as usize));
        assert_eq!(reader.state("essay", seq), text);
        assert_eq!(reader.get(&format!("/v1/docs/essay/versions/v{seq}")).ok()["state"], text);
    }

    refusal(&db, &[("ANNALS_SECRET", SECRET)]).assert_failure(&["ANNALS_SECRET"]);
    rotate(&db, &[("ANNALS_SECRET", SECRET), ("ANNALS_SECRET_PREVIOUS", NEW)])
        .assert_failure(&["retired"]);
}

#[test]
fn the_audit_log_keeps_its_chain_and_its_names_and_a_forgery_stays_one() {
    let db = Database::fresh();
    let old = db.node();
    let (t, forged) = (old.tenant(), old.tenant());
    t.type_text("essay", "a");
    t.get("/v1/users/ann/export").ok();
    let before = t.get("/v1/audit/verify").ok();
    db.sql(&format!(
        "UPDATE annals.audit_heads SET number = 1 WHERE tenant_id = '{}'",
        forged.id()
    ));
    old.stop();
    rotate(&db, BOTH).ok();

    let new = db.node_with(ONLY_NEW);
    let after = t.via(&new).get(&format!("/v1/audit/verify?link={}", before.str("link")));
    after.assert_has(json!({"ok": true, "rows": 4}));
    assert_eq!(t.via(&new).list("/v1/audit?user=ann")[0]["userId"], "ann");
    forged.via(&new).get("/v1/audit/verify").assert_has(json!({"ok": false}));
}

#[test]
fn a_rotation_waits_for_a_damaged_data_key_whose_backup_is_under_the_old_secret() {
    let db = Database::fresh();
    let t = db.node().tenant();
    t.type_text("a", "kept");
    let backup = db.sql("SELECT wrapped::text FROM annals.data_keys").concat();
    db.sql("UPDATE annals.data_keys SET wrapped = wrapped || 'x'");
    rotate(&db, BOTH).assert_failure(&[t.id(), "annals.data_keys"]);
    db.sql(&format!("UPDATE annals.data_keys SET wrapped = '{backup}'"));
    rotate(&db, BOTH).ok();
    assert_eq!(t.via(&db.node_with(ONLY_NEW)).state("a", None), "kept");
}

#[test]
fn chains_checkpoints_and_receipts_from_before_still_hold() {
    let db = Database::fresh();
    let t = db.node().tenant();
    let old_key = signing_key(t.node());
    furnish(&t);
    t.type_text("gone", "x");
    let receipts = [("user", "ann"), ("document", "gone")]
        .map(|(kind, id)| (id, t.post("/v1/erasures", json!({"kind": kind, "id": id})).ok()));
    let checkpoint = t.get("/v1/docs/essay/checkpoint").ok();
    t.member("admin");
    t.invite("bo@example.com", "auditor");
    assert_eq!(
        tables_with_macs_by(&db, old_key.str("keyId")).join(" "),
        "accounts actors audit_heads documents invitations keys members snapshots versions"
    );

    rotate(&db, BOTH).ok();
    assert_eq!(tables_with_macs_by(&db, old_key.str("keyId")), [""; 0]);
    let t = t.via(&db.node_with(ONLY_NEW));
    let sound = json!({"ok": true});
    t.post("/v1/docs/essay/verify", json!({"checkpoint": checkpoint.json()}))
        .assert_has(sound.clone());
    t.get("/v1/audit/verify").assert_has(sound);
    assert_eq!(t.list("/v1/audit?action=secret.rotate").len(), 1);
    t.get("/v1/docs/gone").assert_problem(404, "doc_not_found").assert_has(json!({"erased": true}));
    let retired = signing_key(t.node())["retired"][0]["publicKey"].as_str().unwrap().to_owned();
    for (id, receipt) in receipts {
        assert_eq!(t.list(&format!("/v1/erasures?id={id}")), [receipt.json().clone()]);
        annals(&["verify", "-", "--public-key", &retired]).stdin(&receipt.text).run().ok();
    }
}

#[test]
fn nodes_serve_throughout_and_one_that_was_forgotten_spoils_nothing() {
    let db = Database::fresh();
    let (forgotten, prepared) = (db.node(), db.node_with(BOTH));
    let (t, old_key) = (prepared.tenant(), signing_key(&prepared));
    assert_eq!(old_key.json(), signing_key(&forgotten).json());
    let late = t.via(&forgotten);
    t.type_text("long", "");

    let is_rotated = AtomicBool::new(false);
    let (kept, kept_late) = thread::scope(|scope| {
        let steady = scope.spawn(|| {
            let mut seq = 0;
            while !is_rotated.load(Ordering::Relaxed) {
                seq += 1;
                t.append("long", [insert(seq, 0, "a")]).ok();
                t.type_text(&format!("doc{seq}"), "a");
            }
            seq
        });
        let cut_off = scope.spawn(|| {
            let create = |n| late.put(&format!("/v1/docs/late{n}"), json!({"snapshot": n}));
            (0..).find(|&n: &u64| create(n).status != 201).unwrap()
        });
        wait_until("both nodes write", || {
            t.get("/v1/docs/late1").status == 200 && t.head("long") > 1
        });
        let rotated = rotate(&db, BOTH);
        is_rotated.store(true, Ordering::Relaxed);
        rotated.ok();
        (steady.join().unwrap(), cut_off.join().unwrap())
    });

    late.get("/v1/docs/long").assert_problem(503, "unavailable");
    forgotten.anonymous().get("/readyz").assert_status(503);
    assert!(forgotten.log().contains("ANNALS_SECRET"), "{}", forgotten.log());
    t.append("long", [insert(kept + 1, 0, "a")]).ok();
    assert_eq!(tables_with_macs_by(&db, old_key.str("keyId")), [""; 0]);
    let t = t.via(&db.node_with(ONLY_NEW));
    assert_eq!(t.state("long", None), "a".repeat(kept as usize + 1));
    assert_eq!(t.state(&format!("doc{kept}"), None), "a");
    assert_eq!(t.state(&format!("late{}", kept_late - 1), 0), kept_late - 1);
}

#[test]
fn a_forged_row_is_not_blessed_and_an_old_mac_no_longer_passes() {
    let db = Database::fresh();
    let t = db.node().tenant();
    furnish(&t);
    t.type_text("rolled back", "a");
    db.sql(
        "UPDATE annals.versions SET seq = 0 WHERE name = 'v1';
         CREATE TABLE public.before AS SELECT * FROM annals.documents WHERE id = 'rolled back'",
    );
    rotate(&db, BOTH).assert_failure(&["Rotated", "outside Annals: 1;"]);
    db.sql("UPDATE annals.documents d SET mac = b.mac FROM public.before b WHERE b.id = d.id");

    let t = t.via(&db.node_with(BOTH));
    t.get("/v1/docs/essay/versions/v1").assert_problem(500, "corrupt_data");
    t.get("/v1/docs/essay/versions/v9").ok();
    t.append("rolled back", [insert(2, 0, "b")]).assert_problem(500, "corrupt_data");
}

#[test]
fn an_interrupted_rotation_needs_both_secrets_until_it_is_run_again() {
    let db = Database::fresh();
    let t = db.node().tenant();
    furnish(&t);
    db.sql("ALTER TABLE annals.versions ADD CONSTRAINT fault CHECK (seq <> 15) NOT VALID");
    rotate(&db, BOTH).assert_failure(&["fault"]);
    db.sql("ALTER TABLE annals.versions DROP CONSTRAINT fault");

    refusal(&db, ONLY_NEW).assert_failure(&["unfinished", "ANNALS_SECRET_PREVIOUS"]);
    t.via(&db.node_with(BOTH)).get("/v1/docs/essay/versions/v15").ok();
    rotate(&db, BOTH).ok();
    t.via(&db.node_with(ONLY_NEW)).get("/v1/docs/essay/versions/v15").ok();
}

#[test]
fn the_embedded_database_generates_its_next_secret() {
    let data = scratch().join("data");
    let rotate = || annals(&["secret", "rotate"]).env("ANNALS_DATA", &data).run();
    rotate().assert_failure(&["no database", "ANNALS_DATA"]);
    let node = Node::start(Node::command(&[]).env("ANNALS_DATA", &data));
    let (t, secret) = (node.tenant(), || fs::read_to_string(data.join("secret")).unwrap());
    t.type_text("essay", "kept");
    let first = secret();
    assert_ne!(rotate().code, Some(0), "a server is running");
    assert_eq!(secret(), first);

    node.stop();
    rotate().ok();
    assert!(secret().lines().count() == 1 && secret() != first);
    node.restart();
    assert_eq!(t.state("essay", None), "kept");
    assert_eq!(signing_key(&node).array("retired").len(), 1);
}

#[test]
fn settings_that_cannot_rotate_are_named() {
    let db = Database::fresh();
    for (settings, words) in [
        (ONLY_NEW, "set ANNALS_SECRET_PREVIOUS"),
        (&[("ANNALS_SECRET_PREVIOUS", SECRET)], "needs the new secret"),
        (&[("ANNALS_SECRET", NEW), ("ANNALS_SECRET_PREVIOUS", NEW)], "equals"),
        (&[("ANNALS_SECRET", NEW), ("ANNALS_SECRET_PREVIOUS", "short")], "PREVIOUS must be 32"),
    ] {
        rotate(&db, settings).assert_failure(&[words]);
    }
    Node::memory().anonymous().get("/v1/signing-key").assert_problem(501, "needs_postgres");
}

#[test]
fn a_rotation_by_variables_replaces_the_data_folders_own_secret() {
    let data = scratch().join("data");
    Node::start(Node::command(&[]).env("ANNALS_DATA", &data)).stop().ok();
    let stored = || std::fs::read_to_string(data.join("secret")).unwrap().trim().to_owned();
    let rotate = annals(&["secret", "rotate"]).env("ANNALS_DATA", &data);
    rotate.env("ANNALS_SECRET", SECRET).env("ANNALS_SECRET_PREVIOUS", stored()).run().ok();
    assert_eq!(stored(), SECRET);
}
