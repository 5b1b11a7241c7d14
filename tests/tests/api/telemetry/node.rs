//! The metrics of the pool, the queues, the caches and the jobs.

use std::{io::Write, net::TcpStream, thread};

use super::*;

#[test]
fn the_metrics_answer_while_the_database_does_not() {
    let db = Database::fresh();
    let t = db.node().tenant();
    t.type_text("a", "hi");
    let figures = || {
        let scrape = Scrape::of(t.node());
        ["annals_db_up", "annals_entries", "annals_jobs_due", "annals_entries_appended_total"]
            .map(|name| scrape.sum(name, &[]))
    };
    let healthy = [1.0, 2.0, 0.0, 2.0].map(Some);
    assert_eq!(figures(), healthy);
    set_reachable(&db, false);
    assert_eq!(figures(), [Some(0.0), None, None, Some(2.0)]);
    set_reachable(&db, true);
    wait_until("the database's figures are back", || figures() == healthy);
}

#[test]
fn appends_that_wait_show_in_the_pool_and_the_queue() {
    let db = Database::fresh();
    let t = db.node().tenant();
    let docs = ["a", "b", "c", "d", "e"];
    docs.into_iter().for_each(|doc| t.type_text(doc, "x"));
    let queued = || Scrape::of(t.node()).sum("annals_append_queue_length", &[]);

    thread::scope(|scope| {
        let (_gate, t) = (Gate::close(&db, &["documents"]), &t);
        let append = |doc| move || t.append(doc, [insert(2, 0, "y")]).ok();
        docs[..3].iter().for_each(|doc| _ = stall(scope, &db, append(*doc)));
        docs[3..].iter().for_each(|doc| _ = scope.spawn(append(*doc)));
        wait_until("two appends are queued", || queued() == Some(2.0));
        let scrape = Scrape::of(t.node());
        assert!(scrape.sum("annals_db_connections", &[("state", "busy")]) >= Some(3.0));
        let [open, max] = ["annals_db_connections", "annals_db_connections_max"];
        assert!(scrape.sum(open, &[]) <= scrape.sum(max, &[]));
    });

    assert_eq!(queued(), Some(0.0));
    wait_until("no connection is busy", || {
        Scrape::of(t.node()).sum("annals_db_connections", &[("state", "busy")]) == Some(0.0)
    });
    let scrape = Scrape::of(t.node());
    for cache in ["heads", "states"] {
        assert!(scrape.sum("annals_cache_bytes", &[("cache", cache)]) >= Some(5.0 * 512.0));
    }
}

#[test]
fn overdue_and_failing_work_shows() {
    let db = Database::fresh();
    let t = db.node().tenant();
    ["a", "b"].into_iter().for_each(|doc| t.type_text(doc, "x"));
    keep_two_snapshots(&t);
    let backlog = |kind| {
        let scrape = Scrape::of(t.node());
        let figure = |name| scrape.sum(name, &[("kind", kind)]).unwrap();
        (figure("annals_jobs_due"), (figure("annals_job_lag_seconds") / 3600.0).round())
    };
    let failing = || Scrape::of(t.node()).sum("annals_jobs_failing", &[]);
    assert_eq!((backlog("job"), backlog("sealing"), failing()), ((0., 0.), (0., 0.), Some(0.)));

    // The triggers keep the node from claiming any of it.
    let steps = [
        "SET citus.enable_unsafe_triggers = on; SET citus.multi_shard_modify_mode = 'sequential'",
        "CREATE FUNCTION skip() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RETURN NULL; END'",
        "BEGIN; LOCK annals.jobs, annals.unsealed IN EXCLUSIVE MODE",
        "UPDATE annals.jobs SET due_at = now() - interval '2 hours', failures = 3",
        "UPDATE annals.unsealed SET due_at = now() - interval '1 hour'",
        "CREATE TRIGGER skip BEFORE UPDATE ON annals.jobs FOR EACH ROW EXECUTE FUNCTION skip()",
        "CREATE TRIGGER skip BEFORE UPDATE ON annals.unsealed FOR EACH ROW EXECUTE FUNCTION skip()",
        "COMMIT",
    ];
    db.try_steps(&steps).unwrap();
    assert_eq!((backlog("job"), backlog("sealing"), failing()), ((1., 2.), (2., 1.), Some(1.)));
}

#[test]
fn a_request_whose_client_leaves_is_counted() {
    let db = Database::fresh();
    let t = db.node().tenant();
    let _gate = Gate::blind(&db, &["documents"]);
    let mut client = TcpStream::connect(t.url().trim_start_matches("http://")).unwrap();
    let key = t.key();
    write!(client, "GET /v1/docs HTTP/1.1\r\nHost: a\r\nAuthorization: Bearer {key}\r\n\r\n")
        .unwrap();
    wait_until("the request waits", || db.lock_waits() > 0);
    drop(client);
    let counted = || Some(Scrape::of(t.node()).requests(t.id())).filter(|it| !it.is_empty());
    assert_eq!(wait_for("it is counted", counted), ["GET /v1/docs 499 x1"]);
}

#[test]
fn the_operator_reads_the_meters_of_all_tenants_and_no_content() {
    let t = tenant();
    t.type_text("a", "hi");
    let seen = |table: &str| {
        let steps = [
            "BEGIN; SET LOCAL ROLE annals_app; SET LOCAL citus.propagate_set_commands = local",
            "SET LOCAL annals.tenant = '00000000-0000-0000-0000-000000000000';
             SET LOCAL annals.operator = 'on'; SET LOCAL annals.scheduler = 'on'",
            &format!("SELECT count(*) > 0 FROM annals.{table}"),
        ];
        t.node().database().try_steps(&steps).unwrap()
    };
    assert_eq!(seen("meters"), ["t"]);
    for table in ["documents", "snapshots", "actors", "keys", "audit"] {
        assert_eq!(seen(table), ["f"], "{table}");
    }
}
