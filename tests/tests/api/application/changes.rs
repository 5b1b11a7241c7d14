//! A tenant's feed of changes.

use std::{collections::HashMap, thread};

use annals_tests::*;

struct Follower<'a> {
    t: &'a Tenant,
    cursor: String,
}

impl<'a> Follower<'a> {
    fn new(t: &'a Tenant) -> Self {
        Self { t, cursor: String::new() }
    }

    fn read(&mut self) -> Vec<Value> {
        let mut all = Vec::new();
        loop {
            let page = self.t.get(&format!("/v1/changes?limit=3&cursor={}", self.cursor)).ok();
            self.cursor = encode(page.str("next"));
            if page.array("items").is_empty() {
                return all;
            }
            all.extend_from_slice(page.array("items"));
        }
    }

    /// Each as `type docId headSeq`.
    fn news(&mut self) -> Vec<String> {
        let line = |it: &Value| format!("{} {} {}", it["type"], it["docId"], it["headSeq"]);
        self.read().iter().map(|it| line(it).replace('"', "")).collect()
    }
}

#[test]
fn each_kind_of_change_comes_once_and_an_erasure_takes_the_id_out() {
    let (t, other) = (tenant(), tenant());
    let mut feed = Follower::new(&t);
    assert!(feed.news().is_empty());
    other.type_text("theirs", "x");
    t.type_text("a", "abc");
    assert_eq!(feed.news(), ["document.created a 0", "document.updated a 3"]);
    t.compact();
    assert!(feed.news().is_empty());

    t.append("a", [insert(4, 0, "x")]).ok();
    t.compact();
    assert_eq!(feed.news(), ["document.updated a 4"]);
    t.put("/v1/docs/a/versions/v", json!({"seq": 1})).ok();
    t.put("/v1/docs/a/comments/c", json!({"createdAt": 1})).ok();
    t.delete("/v1/docs/a/comments/c").ok();
    assert_eq!(feed.news(), ["version.named a 4", "comment.saved a 4", "comment.deleted a 4"]);
    t.post("/v1/docs/a/restore", json!({"seq": 1})).ok();
    let mut news = feed.news();
    news.sort();
    assert_eq!(news, ["document.restored a 5", "document.updated a 5"]);

    let (uid, receipt) = (t.get("/v1/docs/a")["uid"].clone(), t.delete("/v1/docs/a").ok());
    let all = Follower::new(&t).read();
    assert_eq!(feed.read(), all);
    let [erased] = &all[..] else { panic!("{all:?}") };
    assert_eq!((&erased["type"], erased.get("docId")), (&json!("document.erased"), None));
    assert_eq!((&erased["uid"], &erased["subject"]), (&uid, &receipt["subject"]));
}

#[test]
fn a_change_that_commits_late_is_not_skipped() {
    // Citus allows no trigger on a distributed table.
    if on_citus() {
        return;
    }
    let t = Database::fresh().node().tenant();
    let (db, mut feed) = (t.node().database(), Follower::new(&t));
    t.type_text("slow", "a");
    feed.read();
    // The thread's change is written, and its transaction then waits at the commit.
    db.sql(
        "CREATE FUNCTION public.wait() RETURNS trigger LANGUAGE plpgsql AS
         'BEGIN PERFORM pg_advisory_xact_lock(7, 7); RETURN NULL; END';
         CREATE CONSTRAINT TRIGGER late AFTER INSERT ON annals.changes INITIALLY DEFERRED
         FOR EACH ROW WHEN (NEW.type = 'comment.saved') EXECUTE FUNCTION public.wait()",
    );
    thread::scope(|scope| {
        let gate = Gate::after(db, "SELECT pg_advisory_xact_lock(7, 7)");
        let late = stall(scope, db, || t.put("/v1/docs/slow/comments/c", json!({"createdAt": 1})));
        t.create("quick", "text", json!(""));
        assert_eq!(feed.news(), ["document.created quick 0"]);
        drop(gate);
        late.join().unwrap().ok();
    });
    assert_eq!(feed.news(), ["comment.saved slow 1"]);
}

#[test]
fn a_follower_ends_with_every_head_while_two_nodes_write_and_seal() {
    let db = Database::fresh();
    let t = db.node().tenant();
    let (nodes, mut heads) = ([t.clone(), t.via(&db.node())], HashMap::new());
    let mut feed = Follower::new(&t);
    let mut follow = || {
        heads.extend(
            feed.read().into_iter().map(|it| (it["docId"].to_string(), it["headSeq"].clone())),
        )
    };
    thread::scope(|scope| {
        let writers = scope.spawn(|| {
            race(6, |n| {
                let (t, doc) = (&nodes[n % 2], format!("doc-{n}"));
                t.create(&doc, "text", json!(""));
                for seq in 1..=20 {
                    t.append(&doc, [insert(seq, 0, "x")]).ok();
                    if seq % 10 == n as u64 {
                        t.compact();
                    }
                }
            })
        });
        while !writers.is_finished() {
            follow();
        }
    });
    follow();
    assert_eq!(Vec::from_iter(heads.into_values()), vec![json!(20); 6]);
}

#[test]
fn content_that_changes_without_an_entry_is_in_the_feed() {
    let t = tenant();
    let mut feed = Follower::new(&t);
    t.create("a", "opaque", json!("pw hunter2"));
    t.fill("a", 1..=2);
    t.put("/v1/docs/a/comments/c", json!({"createdAt": 1, "userId": "zed", "text": "Hi"})).ok();
    t.put("/v1/docs/a/versions/v", json!({"seq": 0})).ok();
    feed.read();
    for seq in [2, 1] {
        t.put(&format!("/v1/docs/a/snapshots/{seq}"), json!({"snapshot": "hunter2"})).ok();
        assert_eq!(feed.news(), ["document.updated a 2"]);
    }
    t.post("/v1/erasures", json!({"kind": "passage", "id": "a", "text": "hunter2"})).ok();
    assert_eq!(feed.news(), ["document.updated a 2"]);
    t.post("/v1/erasures", json!({"kind": "user", "id": "zed"})).ok();
    assert_eq!(feed.news(), ["comment.saved a 2"]);

    let export = t.get("/v1/export").ok().text;
    t.delete("/v1/docs/a/comments/c").ok();
    t.delete("/v1/docs/a/versions/v").ok();
    feed.read();
    t.post("/v1/import", export).ok();
    assert_eq!(feed.news(), ["comment.saved a 2", "version.named a 2"]);
}
