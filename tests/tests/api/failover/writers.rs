//! Nothing that a writer keeps of a lost history passes into the stored one.

use std::{sync::Arc, thread};

use annals_client::{Client, HttpStorage};
use annals_model::{Json, Snapshot, Submission, format::text::Text};
use annals_store::{CollabStorage, Error, Opaque, Policy, Room, storage::OnExisting};
use annals_tests::*;
use tokio::sync::broadcast::error::TryRecvError;

use super::{Scene, assert_verifies, sql, typing, write};

/// The other history ends before the lost one, where it did, or after it.
const ENDS: [u64; 4] = [5, 7, 8, 29];

#[test]
fn a_node_takes_no_snapshot_from_the_state_that_it_had_cached() {
    for last in ENDS {
        let scene = Scene::new();
        write(&scene.a, 6..=8, "L");
        scene.fail_over(last);
        write(&scene.a, last + 1..=204, "n");
        let right = format!("kkkkk{}", "n".repeat(195));
        for t in [&scene.a, &scene.b] {
            t.get("/v1/docs/a").assert_has(json!({"snapshotSeq": 200, "snapshot": right}));
        }
        assert_verifies(&scene.a);
        tenant().post("/v1/import", scene.a.get("/v1/export?snapshots=all").ok().text).ok();
    }
}

#[test]
fn a_patch_is_judged_by_the_stored_history() {
    let scene = Scene::new();
    scene.a.append("a", [entry(6, json!([{"at": 0, "delete": 5}]))]).ok();
    scene.fail_over(6);
    scene.a.append("a", [insert(7, 6, "!")]).ok();

    let scene = Scene::new();
    scene.a.append("a", [insert(6, 5, "a long text")]).ok();
    scene.fail_over(6);
    scene.a.append("a", [insert(7, 16, "!")]).assert_problem(422, "invalid_patch");
    assert_eq!(scene.b.state("a", None), "kkkkkn");
}

#[test]
fn a_write_with_a_link_goes_only_to_the_history_that_has_it() {
    for format in ["text", "opaque"] {
        let scene = Scene::of(format);
        let (t, kept) = (&scene.a, scene.head_link());
        let append = |link: &str, seqs, letter| {
            t.post("/v1/docs/a/entries", json!({"link": link, "entries": typing(seqs, letter)}))
        };
        let lost = append(&kept, 6..=8, "L").ok().str("link").to_owned();
        assert_eq!(lost, scene.head_link());
        assert_eq!(append(&kept, 6..=8, "L").ok().str("link"), lost, "a retry");
        scene.fail_over(9);

        append(&lost, 9..=9, "n").assert_problem(409, "history_diverged");
        append(&lost, 10..=10, "n")
            .assert_problem(409, "history_diverged")
            .assert_has(json!({"headSeq": 9}));
        let item = json!({"docId": "a", "link": lost, "entries": typing(10..=10, "n")});
        let batch = t.post("/v1/batch", json!({"appends": [item]})).ok();
        assert_eq!(batch["results"][0]["error"]["code"], "history_diverged");
        t.put("/v1/docs/a/snapshots/8", json!({"link": lost, "snapshot": "kkkkknnn"}))
            .assert_problem(409, "history_diverged");
        t.put("/v1/docs/a/snapshots/5", json!({"link": kept, "snapshot": "kkkkk"})).ok();
        assert_eq!(t.head("a"), 9);

        let overlapping = append(&kept, 6..=10, "n").ok();
        assert_eq!(overlapping.str("link"), scene.head_link());
    }
}

#[test]
fn a_link_needs_seqs() {
    let scene = Scene::of("opaque");
    let body = json!({"link": scene.head_link(), "entries": [{"clientId": "c", "patches": []}]});
    scene
        .a
        .post("/v1/docs/a/entries", body)
        .assert_problem(400, "invalid_request")
        .assert_detail("link");
}

/// The node has replayed the snapshot, and waits to store it while the history is replaced.
#[test]
fn a_snapshot_that_is_under_way_is_not_stored_in_the_other_history() {
    let (database, snapshot) = (Database::fresh(), json!({"snapshot": "kkkkkLLL"}));
    let node = database.node();
    let scene = Scene::between(node.tenant(), &node, "text");
    let (t, failover) = (&scene.a, scene.failover(8));
    write(t, 6..=8, "L");
    let gate = Gate::after(&database, &failover.replace("MINE", "true"));
    thread::scope(|scope| {
        let save = stall(scope, &database, || t.put("/v1/docs/a/snapshots/8", snapshot));
        gate.commit();
        save.join().unwrap().assert_problem(409, "history_diverged");
    });
    assert_eq!(t.state("a", 8), "kkkkknnn");
}

fn storages(t: &Tenant) -> [Arc<dyn CollabStorage>; 2] {
    let database = t.node().database();
    let direct = block_on(annals_store::postgres::db::Database::connect(
        database.url(),
        &SECRET.parse().unwrap(),
    ));
    let remote = HttpStorage::new(Client::new(&t.url(), t.key()).unwrap());
    [
        Arc::new(annals_store::PostgresStorage::from(
            direct.unwrap().tenant(t.id().parse().unwrap()),
        )),
        Arc::new(remote),
    ]
}

fn submissions(entries: Vec<Value>) -> Vec<Submission> {
    serde_json::from_str(&Value::from(entries).to_string()).unwrap()
}

#[test]
fn a_room_ends_its_subscriptions_and_reads_the_stored_history() {
    for (last, kind) in ENDS.into_iter().flat_map(|last| [(last, 0), (last, 1)]) {
        let scene = Scene::new();
        let (failover, storage) = (scene.failover(last), storages(&scene.a)[kind].clone());
        let room = Room::<Text>::open(storage, "a".parse().unwrap(), Policy::default());
        let room = block_on(room).unwrap();
        block_on(room.submit(submissions(typing(6..=8, "L")))).unwrap();
        let mut feed = room.subscribe();
        sql(&scene.a, &failover);

        wait_until("the room notices", || match feed.try_recv() {
            Ok(entry) => panic!("entry {} does not follow the lost ones", entry.seq),
            Err(error) => error == TryRecvError::Closed,
        });
        let content = block_on(room.read(|_, text| text.content())).unwrap();
        assert_eq!(content, scene.b.state("a", None));
        let mut feed = room.subscribe();
        block_on(room.submit(submissions(typing(last + 1..=last + 1, "!")))).unwrap();
        assert_eq!(feed.try_recv().unwrap().seq.get(), last + 1);
    }
}

/// On a runtime that does not run in between, the room cannot have noticed by itself.
#[test]
fn a_room_refuses_what_was_made_for_the_lost_history() {
    for kind in [0, 1] {
        let scene = Scene::of("opaque");
        let (failover, storage) = (scene.failover(8), storages(&scene.a)[kind].clone());
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
        let room = Room::<Opaque>::open(storage, "a".parse().unwrap(), Policy::default());
        let room = runtime.block_on(room).unwrap();
        runtime.block_on(room.submit(submissions(typing(6..=8, "L")))).unwrap();
        sql(&scene.a, &failover);

        let snapshot = Snapshot { seq: 7.into(), state: Json::of("kkkkkLL").unwrap() };
        let (saved, submitted) = runtime.block_on(async {
            tokio::join!(
                room.save_snapshot(snapshot, OnExisting::Refuse),
                room.submit(submissions(typing(9..=9, "L")))
            )
        });
        assert!(matches!(saved, Err(Error::HistoryDiverged { .. })), "{saved:?}");
        assert!(matches!(submitted, Err(Error::SeqConflict { .. })), "{submitted:?}");
        scene.b.get("/v1/docs/a").assert_has(json!({"snapshotSeq": 0, "headSeq": 8}));
    }
}
