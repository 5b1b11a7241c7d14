//! A database that answers but takes no writes, and the way back from that.

use std::{fs, os::unix::fs::symlink};

use annals_tests::*;

use super::{servers::*, *};
use crate::faults::relay::{Relay, Target};

fn readiness(node: &Node) -> u16 {
    node.anonymous().get("/readyz").status
}

/// Gives the node several connections, in its pool and kept for calls.
fn keep_busy(t: &Tenant) {
    race(6, |_| {
        let doc = unique();
        t.type_text(&doc, "hi");
        assert_eq!(t.state(&doc, None), "hi");
    });
}

/// Each of the 20 connections may fail one more append. None may fail a second.
#[track_caller]
fn assert_recovers(t: &Tenant) {
    wait_until("the node is ready", || readiness(t.node()) == 200);
    let mut replies = std::iter::repeat_with(|| t.append("a", [insert(3, 2, "!")])).take(21);
    replies.find(|reply| reply.status != 503).expect("an append is taken").ok();
    assert_eq!(t.state("a", None), "hi!");
}

#[test]
fn a_node_waits_out_a_standby_at_its_databases_address() {
    let primary = Postgres::new().start();
    let standby = Postgres::standby_of(&primary).start();
    // Like a new record in DNS, a new target for this link ends no connection.
    let link = scratch().join("socket");
    let lead_to = |server: &Server| {
        _ = fs::remove_file(&link);
        symlink(server.socket(), &link).unwrap();
    };
    lead_to(&primary);
    let relay = Relay::to(Target::Postgres(link.clone()));
    let url = format!("postgres://postgres@{}/postgres", relay.address);
    let node = Node::start(serve(&url));
    let t = tenant_on(&node);
    t.type_text("a", "hi");
    keep_busy(&t);
    let _follower = t.get("/v1/docs/a/events").ok().events();
    let written = primary.sql("SELECT pg_current_wal_lsn()").concat();
    let is_caught_up = format!("SELECT pg_last_wal_replay_lsn() >= '{written}'");
    wait_until("the standby has caught up", || standby.sql(&is_caught_up) == ["t"]);

    lead_to(&standby);
    relay.mend(Target::Postgres(link.clone()));
    assert_eq!(race(4, |_| readiness(&node)), [503; 4]);
    assert_eq!(readiness(&node), 503);
    Node::refusal(serve(&url)).assert_failure(&["leads to a standby"]);

    lead_to(&primary);
    assert_recovers(&t);
    keep_busy(&t);
    let of_the_node = "SELECT pid FROM pg_stat_activity WHERE application_name = 'annals'";
    wait_until("no connection is left on the standby", || standby.sql(of_the_node).is_empty());
    wait_until("the node listens on the primary", || {
        primary.sql("SELECT pid FROM pg_stat_activity WHERE query LIKE 'LISTEN%'").len() == 1
    });
}

/// Some providers do this to a database that is nearly full. A session keeps the setting.
#[test]
fn a_read_only_database_serves_reads_and_its_sessions_are_replaced() {
    let server = Postgres::new().start();
    let node = Node::start(serve(&server.url()));
    let t = tenant_on(&node);
    t.type_text("a", "hi");
    assert_eq!(readiness(&node), 200);

    server.sql("ALTER DATABASE postgres SET default_transaction_read_only = on");
    server.sql(
        "SELECT pg_terminate_backend(pid, 60000) FROM pg_stat_activity
         WHERE application_name = 'annals'",
    );
    wait_until("reads are served", || race(6, |_| t.get("/v1/docs/a").status) == [200; 6]);
    t.append("a", [insert(3, 2, "!")]).assert_problem(503, "unavailable");
    assert_eq!(readiness(&node), 503);

    server.sql("BEGIN READ WRITE; ALTER DATABASE postgres RESET ALL; COMMIT");
    let reset_at = server.sql("SELECT now()").concat();
    wait_until("the read-only sessions are past their time", || {
        server.sql(&format!("SELECT now() > '{reset_at}'::timestamptz + '1 s'")) == ["t"]
    });
    assert_recovers(&t);
}

#[cfg(target_os = "linux")]
#[test]
fn no_node_is_ready_while_the_disk_is_full() {
    use std::process::Command;

    let folder = scratch();
    let (source, library, is_full) =
        (folder.join("full_disk.c"), folder.join("full_disk.so"), folder.join("full"));
    fs::write(&source, include_str!("full_disk.c")).unwrap();
    run(Command::new("cc").args(["-shared", "-fPIC", "-o"]).args([&library, &source]));
    let mut postgres = Postgres::new();
    postgres.command.env("LD_PRELOAD", &library).env("FULL_DISK", &is_full);
    let server = postgres.start();
    let [node, idle] = [(); 2].map(|()| Node::start(serve(&server.url())));
    let t = tenant_on(&node);
    t.type_text("a", "hi");
    t.create("large", "opaque", json!(null));
    assert_eq!([readiness(&node), readiness(&idle)], [200; 2]);

    fs::write(&is_full, "").unwrap();
    let noise = String::from_iter((0..10_000).map(|_| unique()));
    t.append("large", [entry(1, json!([noise]))]).assert_problem(503, "unavailable");
    assert_eq!([readiness(&node), readiness(&idle)], [503; 2]);
    assert_eq!(["annals_db_up", "annals_db_writable"].map(|name| metric(&idle, name)), [1., 0.]);
    assert!(idle.log().contains("No space left on device"), "{}", idle.log());

    fs::remove_file(&is_full).unwrap();
    assert_recovers(&t);
    assert_eq!((readiness(&idle), metric(&idle, "annals_db_writable")), (200, 1.));
}

/// A provider's quota on the tables leaves room for other files.
#[test]
fn an_append_that_finds_no_room_makes_its_node_unready_for_a_while() {
    let server = Postgres::new().with(&["temp_file_limit=0"]).start();
    let t = tenant_on(&Node::start(serve(&server.url())));
    t.type_text("a", "hi");
    assert_eq!(readiness(t.node()), 200);
    server.sql(
        "CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE disk_full; END';
         CREATE TRIGGER quota BEFORE UPDATE ON annals.documents EXECUTE FUNCTION refuse()",
    );
    wait_until("a refused append shows", || {
        t.append("a", [insert(3, 2, "!")]).assert_problem(503, "unavailable");
        readiness(t.node()) == 503
    });
    server.sql("DROP TRIGGER quota ON annals.documents");
    assert_recovers(&t);
}

#[test]
fn a_node_is_not_ready_while_commits_wait_for_a_standby_that_is_gone() {
    let server = Postgres::new().start();
    let t = tenant_on(&Node::start(serve(&server.url())));
    t.type_text("a", "hi");
    server.set("synchronous_standby_names", "gone");
    let waiting = || server.sql("SELECT pid FROM pg_stat_activity WHERE wait_event = 'SyncRep'");
    // The checkpointer is the last to learn of the setting.
    wait_until("the node is not ready", || readiness(t.node()) == 503 && !waiting().is_empty());
    assert_eq!(readiness(t.node()), 503);
    assert_eq!(waiting().len(), 1, "probes must not use up the server's connections");
    server.set("synchronous_standby_names", "");
    assert_recovers(&t);
}
