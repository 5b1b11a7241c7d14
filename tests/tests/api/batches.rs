//! Many tenants' appends share a request and a transaction, and each ends as it would alone.

use std::thread;

use annals_tests::*;

const DOCS: [&str; 2] = ["a", "b"];

/// Each document has one entry, so the node knows its head.
fn tenants<const N: usize>() -> [Tenant; N] {
    let node = Database::fresh().node();
    [(); N].map(|()| {
        let t = node.tenant();
        DOCS.iter().for_each(|doc| t.type_text(doc, "x"));
        t
    })
}

fn batch(key: &str, entry: &Value) -> Value {
    json!({"key": key, "appends": DOCS.map(|doc| json!({"docId": doc, "entries": [entry]}))})
}

/// The outcome of each batch, in the order of the reply: its place, then its heads or codes.
fn send(sender: &Client, batches: impl IntoIterator<Item = Value>) -> Vec<(u64, Value)> {
    let reply = sender.post("/v1/batches", json!({"batches": Vec::from_iter(batches)})).ok();
    assert_eq!(reply.header("content-type"), "application/x-ndjson");
    let head = |result: &Value| result.get("headSeq").unwrap_or(&result["error"]["code"]).clone();
    let outcome = |line: &str| {
        let line: Value = serde_json::from_str(line).unwrap();
        let heads = line["results"].as_array().map(|results| results.iter().map(head).collect());
        (line["batch"].as_u64().unwrap(), heads.unwrap_or(line["error"]["code"].clone()))
    };
    reply.text.lines().map(outcome).collect()
}

fn in_order(mut outcomes: Vec<(u64, Value)>) -> Value {
    outcomes.sort_by_key(|(place, _)| *place);
    outcomes.into_iter().map(|(_, outcome)| outcome).collect()
}

fn commits(t: &Tenant) -> Vec<String> {
    t.node().database().sql("SELECT DISTINCT xmin::text FROM annals.documents")
}

#[track_caller]
fn assert_sound(t: &Tenant) {
    for doc in DOCS {
        t.post(&format!("/v1/docs/{doc}/verify"), "").assert_has(json!({"ok": true}));
    }
    let stored = t.node().database().sql(&format!(
        "SELECT sum(head_seq), sum(stored_bytes) FROM annals.documents WHERE tenant_id = '{}'",
        t.id()
    ));
    let usage = t.get("/v1/usage").ok();
    assert_eq!(stored, [format!("{}|{}", usage["entries"], usage["storedBytes"])]);
}

#[test]
fn many_tenants_commit_together_and_each_gets_its_own() {
    let all: [_; 6] = tenants();
    let (db, mut seq, mut shared) = (all[0].node().database(), 1, 0);
    // Each round has new authors. Among the rounds are full tails, sealed logs and a new day.
    while seq < 40 || shared == 0 && !on_citus() {
        seq += 1;
        match seq % 10 {
            3 => all.iter().for_each(|t| drop(t.compact())),
            6 => drop(db.sql(&format!("UPDATE annals.meters SET day = day - {seq}"))),
            _ => {}
        }
        let typed = |(number, t): (usize, &Tenant)| {
            let patches = json!([{"at": 0, "insert": number.to_string().repeat(150)}]);
            let user = format!("{number}-{seq}");
            batch(
                t.key(),
                &json!({"seq": seq, "clientId": "c", "userId": user, "patches": patches}),
            )
        };
        let outcomes = in_order(send(&all[0], all.iter().enumerate().map(typed)));
        assert_eq!(outcomes, json!(vec![[seq, seq]; all.len()]));
        shared += usize::from(commits(&all[0]).len() == 1);
        assert!(seq < 200, "the tenants never shared a commit");
    }
    for (number, t) in all.iter().enumerate() {
        assert_eq!(t.state("b", None), number.to_string().repeat(150 * (seq - 1)) + "x");
        assert_eq!(t.entries("a").last().unwrap()["userId"], format!("{number}-{seq}"));
        assert_sound(t);
        assert_eq!(t.compact()["documents"], 2);
    }
}

#[test]
fn one_tenants_refusal_spares_the_others() {
    let [sender, revoked, suspended, full, hasty, reader, stale, last] = tenants();
    let key = revoked.post("/v1/keys", json!({"name": "k", "scopes": ["write"]})).ok();
    let elsewhere = sender.node().database().node();
    suspended.change(json!({"suspended": true})).ok();
    full.change(json!({"quota": {"storedBytes": 1}})).ok();
    hasty.change(json!({"quota": {"requestsPerSecond": 1}})).ok();
    let reader_key = reader.scoped(&["read"]);
    DOCS.iter().for_each(|doc| drop(stale.via(&elsewhere).append(doc, [insert(2, 0, "y")]).ok()));

    let entry = insert(2, 1, "!");
    let keys = [
        sender.key(),
        key.str("apiKey"),
        suspended.key(),
        full.key(),
        reader_key.key(),
        stale.key(),
        "made-up",
        last.key(),
    ];
    // The node now remembers every key, and so only the group's own check finds the revocation.
    send(&sender, keys.map(|key| json!({"key": key, "appends": []})));
    revoked.via(&elsewhere).delete(&format!("/v1/keys/{}", key.str("keyId"))).ok();
    let both = |code| json!([code, code]);
    let expected = json!([
        [2, 2],
        "unauthenticated",
        both("tenant_suspended"),
        both("quota_exceeded"),
        "forbidden",
        both("seq_conflict"),
        "unauthenticated",
        [2, 2],
    ]);
    assert_eq!(in_order(send(&sender, keys.map(|key| batch(key, &entry)))), expected);
    for (t, text) in
        [(&sender, "x!"), (&revoked, "x"), (&suspended, "x"), (&full, "x"), (&last, "x!")]
    {
        assert_eq!(t.state("b", None), text);
    }
    [&sender, &revoked, &full, &last].into_iter().for_each(assert_sound);
    assert!(reader.list("/v1/audit").iter().any(|row| row.to_string().contains("/v1/batches")));

    // Each batch counts as a request of its own tenant.
    let empty = json!({"key": hasty.key(), "appends": []});
    let reply = sender.post("/v1/batches", json!({"batches": [empty, empty, empty]})).ok();
    assert!(reply.text.contains(r#""rate_limited""#), "{reply:?}");
    assert!(reply.text.contains(r#""retryAfterSeconds":1"#), "{reply:?}");
}

#[test]
fn a_lock_in_one_tenant_holds_up_no_other() {
    let [locked, free] = tenants();
    let blocker = locked.lock_documents("id = 'a'");
    thread::scope(|scope| {
        let batches = [&locked, &free].map(|t| batch(t.key(), &insert(2, 1, "!")));
        let sending = scope.spawn(|| send(&locked, batches));
        wait_until("the other tenant's are stored", || DOCS.map(|doc| free.head(doc)) == [2, 2]);
        free.append("a", [insert(3, 2, "?")]).ok();
        assert_eq!(DOCS.map(|doc| locked.head(doc)), [1, 2]);
        drop(blocker);
        assert_eq!(sending.join().unwrap(), [(1, json!([2, 2])), (0, json!([2, 2]))]);
    });
    [&locked, &free].into_iter().for_each(assert_sound);
}

#[test]
fn a_request_has_few_batches_and_as_many_entries_as_one() {
    let t = tenant();
    t.create("a", "opaque", json!(0));
    let post = |batches: Vec<Value>| t.post("/v1/batches", json!({"batches": batches}));
    for count in [0, 257] {
        let reply = post(vec![json!({"appends": []}); count]);
        reply.assert_problem(400, "invalid_request").assert_detail("batches");
    }
    let entries = vec![json!({"clientId": "c", "patches": []}); 5001];
    post(vec![json!({"appends": [{"docId": "a", "entries": entries}]}); 2])
        .assert_problem(413, "too_large");
    assert_eq!(t.head("a"), 0);
}

#[test]
fn a_call_for_many_tenants_sees_no_other() {
    let [a, b, c] = tenants();
    let served = format!("SET LOCAL annals.tenants = '{{{},{}}}'", a.id(), b.id());
    let db = a.node().database();
    for table in db.tables().into_iter().filter(|_| !on_citus()) {
        let owners = format!("SELECT DISTINCT tenant_id FROM {table}");
        let Ok(seen) = db.try_steps(&["BEGIN; SET LOCAL ROLE annals_app", &served, &owners]) else {
            continue;
        };
        let is_served = ["tenants", "keys", "documents", "meters"].contains(&&table[7..]);
        assert_eq!(seen.len(), if is_served { 2 } else { 0 }, "{table}");
        assert!(!seen.contains(&c.id().to_owned()), "{table}");
    }
}
