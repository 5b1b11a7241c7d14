//! The last release's own build fills a database and is killed, and this build takes over.

use std::env;

use super::{make::reads, scene::*, *};

/// Encrypting changes these: `storedBytes` grows, and the audit log gains a row.
const CHANGED: [&str; 3] = ["/usage", "/audit", "/audit/verify"];

fn old(args: &[&str]) -> Command {
    let binary = env::var_os("ANNALS_TEST_OLD_BINARY").expect("run `scripts/soak upgrade`");
    annals_at(binary.as_ref(), args)
}

fn upgrade(settings: Settings) {
    let serve = old(&["serve"]).env("ANNALS_OPERATOR_KEY", OPERATOR_KEY);
    let node = Node::start(settings.iter().fold(serve, |serve, (name, it)| serve.env(name, it)));
    let t = named(&node, TENANT);
    let histories = histories::of_the_first_formats();
    let receipt = write_the_sealed_past(&t, &histories);
    t.post("/v1/erasures", json!({"kind": "user", "id": "cy"})).ok();
    histories.iter().for_each(|it| append(&t, it, |count| count - 4..count));
    govern(&t);
    let (checkpoint, archive) = (t.get("/v1/docs/text/checkpoint").ok(), t.get("/v1/export").ok());
    let access = Access {
        secret: String::new(),
        public_keys: vec![t.get("/v1/signing-key").str("publicKey").into()],
        api_keys: [(TENANT.into(), t.key().into())].into(),
        tenant_id: t.id().into(),
        email: EMAIL.into(),
        password: PASSWORD.into(),
        signing_in: None,
    };
    let paths = reads(&t).into_iter().filter(|path| !CHANGED.contains(&path.as_str()));
    let record = |path| Recorded::new(&access, &node, TENANT, &format!("GET /v1{path}"));
    let (replies, audit) = (Vec::from_iter(paths.map(record)), t.list("/v1/audit"));
    node.kill();

    let t = t.via(&Node::start(Node::command(settings)));
    wait_for_encryption(&t);
    replies.iter().for_each(|reply| reply.assert_repeated(&access, t.node()));
    let lines =
        |rows: &[Value]| Vec::from_iter(rows.iter().rev().take(audit.len()).map(Value::to_string));
    let [then, now] = [lines(&audit), lines(&t.list("/v1/audit"))].map(|rows| rows.join("\n"));
    assert_same_lines(&Vec::from_iter(then.lines()), &Vec::from_iter(now.lines()));
    assert_same_lines(&less_its_end(&archive.text), &less_its_end(&t.get(WHOLE_EXPORT).ok().text));
    for signed in [&receipt, &checkpoint.text, &archive.text] {
        access.verify("-".as_ref()).stdin(signed).run().ok();
    }
    t.delete("/v1/docs/contracts%2Fberth").assert_problem(409, "legal_hold");
    let form = [("email", EMAIL), ("password", PASSWORD)];
    Person::stranger(t.node()).enter("/sign-in", &form).get(&t.page("/keys")).assert_status(200);

    go_on_writing(&t);
    t.compact();
    assert_intact(&t);
    let verdict = t.post("/v1/docs/text/verify", json!({"checkpoint": checkpoint.json()})).ok();
    assert_eq!(verdict["checked"]["checkpoint"], "matches", "{verdict:?}");
    println!("{} replies and {} audit rows are as before.", replies.len(), audit.len());
}

#[test]
#[ignore = "needs the old build"]
fn a_data_folder_opens_whole() {
    upgrade(&[("ANNALS_DATA", scratch().join("data").to_str().unwrap())]);
}

#[test]
#[ignore = "needs the old build"]
fn a_database_opens_whole() {
    let database = Database::empty().given_to_role("NOSUPERUSER");
    if on_citus() {
        old(&["migrate"]).env("DATABASE_URL", database.join_citus().url()).run().ok();
        old(&["migrate", "--distribute"]).env("DATABASE_URL", database.superuser_url()).run().ok();
    }
    upgrade(&[("DATABASE_URL", database.url()), ("ANNALS_SECRET", SECRET)]);
}
