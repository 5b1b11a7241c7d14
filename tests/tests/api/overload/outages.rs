//! A database that falls silent, and the embedded one's log.

use std::{fs, future::pending};

use reqwest::Url;
use sqlx::postgres::PgConnectOptions;
use tokio::{
    io::copy_bidirectional,
    net::{self, TcpListener, UnixStream},
    sync::watch,
};

use super::*;

/// A way to `db` on loopback. Once the switch is off, its connections stay open and carry nothing
/// ever again, as when a machine loses power.
fn relay(db: &Database) -> (String, watch::Sender<bool>) {
    let target: PgConnectOptions = db.url().parse().unwrap();
    let listener = block_on(TcpListener::bind("127.0.0.1:0")).unwrap();
    let direct = Url::parse(db.url()).unwrap();
    let mut url = direct.clone();
    url.set_host(Some("127.0.0.1")).unwrap();
    url.set_port(Some(listener.local_addr().unwrap().port())).unwrap();
    let kept = direct.query_pairs().filter(|(name, _)| name != "host" && name != "port");
    url.query_pairs_mut().clear().extend_pairs(kept);

    let (switch, is_on) = watch::channel(true);
    let accept = async move {
        while let Ok((caller, _)) = listener.accept().await {
            tokio::spawn(carry(caller, target.clone(), is_on.clone()));
        }
    };
    block_on(async { drop(tokio::spawn(accept)) });
    (url.into(), switch)
}

async fn carry(mut caller: net::TcpStream, to: PgConnectOptions, mut is_on: watch::Receiver<bool>) {
    caller.set_nodelay(true).unwrap();
    let copy = async {
        match to.get_socket() {
            Some(folder) => {
                let file = folder.join(format!(".s.PGSQL.{}", to.get_port()));
                copy_bidirectional(&mut caller, &mut UnixStream::connect(file).await?).await
            }
            None => {
                let mut server = net::TcpStream::connect((to.get_host(), to.get_port())).await?;
                copy_bidirectional(&mut caller, &mut server).await
            }
        }
    };
    let is_cut = tokio::select! {
        biased;
        _ = is_on.wait_for(|is_on| !is_on) => true,
        _ = copy => false,
    };
    if is_cut {
        pending::<()>().await;
    }
}

#[test]
fn a_silent_database_shows_in_readiness_and_keeps_the_node_neither_from_recovering_nor_stopping() {
    let db = Database::fresh();
    let (url, switch) = relay(&db);
    let node = db.node_with(&[("DATABASE_URL", &url)]);
    let t = node.tenant();
    t.type_text("a", "hi");

    switch.send_replace(false);
    t.get("/healthz").assert_status(200);
    t.get("/readyz").assert_problem(503, "unavailable");

    switch.send_replace(true);
    wait_until("the node is ready", || t.get("/readyz").status == 200);
    wait_until("an append is taken", || t.append("a", [insert(3, 2, "!")]).status != 503);
    assert_eq!(t.state("a", None), "hi!");

    switch.send_replace(false);
    // This leaves a query waiting for its answer.
    t.get("/readyz").assert_problem(503, "unavailable");
    node.stop().ok();
}

#[test]
fn the_embedded_databases_log_keeps_only_its_end() {
    let data = scratch().join("data");
    let _node = Node::start(Node::command(&[]).env("ANNALS_DATA", &data));
    let (log, older) = (data.join("postgres.log"), data.join("postgres.log.1"));
    for round in ["first", "second"] {
        let lines = "LOG: something\n".repeat(MIB * 4 / 15 + 1) + round;
        let mut file = fs::OpenOptions::new().append(true).open(&log).unwrap();
        file.write_all(lines.as_bytes()).unwrap();
        wait_until("the log is emptied", || fs::metadata(&log).unwrap().len() < MIB as u64);
        let kept = fs::read_to_string(&older).unwrap();
        assert!(kept.contains(round) && kept.len() < 5 * MIB);
    }
}
