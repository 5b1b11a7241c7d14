//! `annals backup` and `annals restore`, on a release's database, which has rows in every table.

use super::*;

fn on(database: &Database, args: &[&str]) -> Command {
    annals(args).env("DATABASE_URL", database.url())
}

fn back_up(database: &Database, file: &Path) -> Ran {
    annals(&["backup", "-o"]).arg(file).env("DATABASE_URL", database.superuser_url()).run()
}

/// The documents, and all that an export leaves out.
fn contents(access: &Access, node: &Node) -> Vec<String> {
    let t = access.client(node, TENANT);
    assert_intact(&t);
    let export = t.get(WHOLE_EXPORT).ok();
    let mut all = Vec::from_iter(less_its_end(&export.text).into_iter().map(str::to_owned));
    all.extend(["/v1/holds", "/v1/erasures", "/v1/settings"].map(|path| t.get(path).ok().text));
    all.extend(t.list("/v1/keys").iter().map(|key| key["keyId"].to_string()));
    all.extend(t.list("/v1/audit?action=hold.place").iter().map(Value::to_string));
    all.extend(node.operator().list("/v1/tenants").iter().map(|it| it["name"].to_string()));
    let form = [("email", access.email.as_str()), ("password", access.password.as_str())];
    let keys = format!("/t/{}/keys", access.tenant_id);
    Person::stranger(node).enter("/sign-in", &form).get(&keys).assert_status(200);
    all
}

#[test]
fn everything_moves_to_the_embedded_database_and_back_while_servers_run() {
    let release = Release::first();
    let (access, folder) = (release.access(), scratch());
    let first = Database::loaded(&release.path("database.sql"));
    let node = first.node_with(&[("ANNALS_SECRET", &access.secret)]);
    wait_for_encryption(&access.client(&node, TENANT));
    let before = contents(&access, &node);
    let (file, data) = (folder.join("annals.dump"), folder.join("data"));
    assert!(back_up(&first, &file).ok().stderr.contains("only with ANNALS_SECRET"));

    // These are for some other database.
    let embedded = |args: &[&str]| {
        annals(args).env("ANNALS_DATA", &data).env("PGHOSTADDR", "127.0.0.1").env("PGPORT", "1")
    };
    let restore = || embedded(&["restore"]).arg(&file).run();
    restore().assert_failure(&["copy that to", "data/secret"]);
    fs::write(data.join("secret"), &access.secret).unwrap();
    restore().ok();
    let node = Node::start(Node::command(&[]).env("ANNALS_DATA", &data));
    assert_eq!(contents(&access, &node), before);
    restore().assert_failure(&["already exists", "nothing was restored"]);

    access.client(&node, TENANT).put("/v1/docs/later", json!({"snapshot": "new"})).ok();
    let (before, file) = (contents(&access, &node), folder.join("annals.dump.gz"));
    assert!(embedded(&["backup", "-o"]).arg(&file).run().ok().stderr.contains("data/secret"));
    let last = Database::empty().given_to_role("NOSUPERUSER");
    on(&last, &["restore"]).arg(&file).run().ok();
    assert_eq!(contents(&access, &last.node_with(&[("ANNALS_SECRET", &access.secret)])), before);

    node.stop().ok();
    embedded(&["backup", "-o"]).arg(&file).run().ok();
}

#[test]
fn a_backup_or_restore_that_fails_leaves_all_as_it_was() {
    let release = Release::first();
    let (access, file) = (release.access(), scratch().join("annals.dump"));
    let old = Database::loaded(&release.path("database.sql"));
    let migrations = |db: &Database| db.sql("SELECT count(*)::text FROM annals.migrations");
    let before = migrations(&old);
    back_up(&old, &file).ok();
    assert_eq!(migrations(&old), before, "a backup comes before an upgrade");

    let whole = fs::read(&file).unwrap();
    let backup = || on(&old, &["backup", "-o"]).arg(&file);
    backup().run().assert_failure(&["pg_dump: error", "BYPASSRLS"]);
    backup().env("ANNALS_PG_BIN", scratch()).run().assert_failure(&["cannot run pg_dump"]);
    assert_eq!(fs::read(&file).unwrap(), whole);

    let new = Database::empty().given_to_role("NOSUPERUSER");
    let restore = |bytes: &[u8]| on(&new, &["restore", "-"]).stdin(bytes);
    let archive = release.read("archive.jsonl");
    for bytes in
        [&[][..], &whole[..whole.len() / 2], &whole[..whole.len() - 20], archive.as_bytes()]
    {
        restore(bytes).run().assert_failure(&["nothing was restored", "a whole backup"]);
        assert_eq!(new.tables(), [""; 0]);
    }
    restore(&whole).run().ok();
    assert_eq!(migrations(&new), before, "the old version can run on it");
    assert_intact(&access.client(&new.node_with(&[("ANNALS_SECRET", &access.secret)]), TENANT));
}
