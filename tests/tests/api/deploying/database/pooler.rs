//! Behind a real PgBouncer.

use std::{env, fs, path::PathBuf, process};

use annals_tests::*;
use nix::sys::signal::Signal;

use super::{servers::*, *};

fn pgbouncer(server: &Server, settings: &str) -> Server {
    let home = || PathBuf::from(env::var_os("HOME").unwrap_or_default()).join(".cache");
    let cache = env::var_os("XDG_CACHE_HOME").map_or_else(home, PathBuf::from);
    let path = env::var_os("PATH").unwrap_or_default();
    let program = (env::split_paths(&path).chain(["/usr/sbin".into(), cache.join("annals")]))
        .map(|folder| folder.join("pgbouncer"))
        .find(|program| program.exists())
        .expect("the tests need PgBouncer; run scripts/setup");
    // The user that it runs as may have no way into the cache.
    let folder = scratch();
    run(process::Command::new("cp").args([&program, &folder]));
    // Later versions track prepared statements unless they are told not to.
    let version = process::Command::new(&program).arg("--version").output().unwrap().stdout;
    let can_track = version[..] >= b"PgBouncer 1.21"[..];
    let configuration = format!(
        "[databases]
         postgres = host={} user=postgres
         [pgbouncer]
         unix_socket_dir = {}
         listen_port = 6432
         auth_type = any
         ignore_startup_parameters = extra_float_digits
         {}
         {settings}",
        server.folder.display(),
        folder.display(),
        if can_track { "max_prepared_statements = 0" } else { "" },
    );
    fs::write(folder.join("pgbouncer.ini"), configuration).unwrap();
    let mut command = process::Command::new(folder.join("pgbouncer"));
    command.arg("pgbouncer.ini");
    Server::start(command, folder, 6432, Signal::SIGKILL)
}

#[test]
fn a_pooler_that_loses_prepared_statements_is_refused_however_it_lends_connections() {
    let server = Postgres::new().start();
    migrate(&server.url()).run().ok();
    let words = ["pooler", "prepared statements", "session mode", "max_prepared_statements"];
    for (connections, settings) in [
        (1, "default_pool_size = 1"),
        (5, "server_round_robin = 0"),
        (2, "server_round_robin = 1\ndefault_pool_size = 2"),
        (3, "server_round_robin = 1\ndefault_pool_size = 3"),
        (1, "server_reset_query_always = 1"),
    ] {
        let pooler = pgbouncer(&server, &format!("pool_mode = transaction\n{settings}"));
        let url = pooler.url();
        wait_until("the pooler has its connections", || {
            let lent = race(connections, |_| pooler.sql("SELECT pg_backend_pid(), pg_sleep(0.05)"));
            std::collections::HashSet::<_>::from_iter(lent).len() == connections
        });
        // The first meets clean connections, and the second what the first has left.
        Node::refusal(serve(&url)).assert_failure(&words);
        migrate(&url).run().assert_failure(&words);
    }
}

#[test]
fn session_mode_works() {
    let server = Postgres::new().start();
    let pooler = pgbouncer(&server, "pool_mode = session\ndefault_pool_size = 25");
    let t = tenant_on(&Node::start(serve(&pooler.url())));
    race(8, |writer| {
        let doc = writer.to_string();
        t.create(&doc, "text", json!(""));
        (1..=10).for_each(|seq| _ = t.append(&doc, [insert(seq, 0, "x")]).ok());
        assert_eq!(t.state(&doc, None), "x".repeat(10));
    });
}

#[test]
fn an_editors_tables_are_read_through_any_pooler() {
    let server = Postgres::new().start();
    server.sql(crate::moving::tables::SCHEMA);
    server.sql(
        r#"INSERT INTO collab_documents VALUES ('a');
           INSERT INTO collab_snapshots VALUES ('a', 0, '""');
           INSERT INTO collab_entries VALUES ('a', 1, 'tab', null, '[1]')"#,
    );
    let pooler = pgbouncer(&server, "pool_mode = transaction\nserver_reset_query_always = 1");
    let t = Node::memory().tenant();
    t.annals(&["import", "--from-postgres", &pooler.url()]).run().ok();
    assert_eq!(t.head("a"), 1);
}
