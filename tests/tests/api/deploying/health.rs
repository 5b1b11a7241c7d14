//! `annals health`, the image's health check.

use annals_tests::*;
use tokio::net::TcpSocket;

use crate::commands::mock::{Mock, foreign_replies, reply};

fn health(url: &str, flags: &[&str]) -> Ran {
    let address = url.strip_prefix("http://").unwrap();
    annals(&[&["health"], flags].concat()).env("ANNALS_LISTEN", address).run()
}

/// Docker reserves the status 2.
#[track_caller]
fn assert_unhealthy(ran: Ran, words: &[&str]) {
    assert_eq!(ran.assert_failure(words).code, Some(1));
}

#[test]
fn a_node_without_its_database_is_live_but_not_ready() {
    let db = Database::fresh();
    let (node, name) = (db.node(), db.name());
    assert_eq!(health(&node.url(), &[]).ok().stderr, "");

    Node::shared().database().sql(&format!("DROP DATABASE {name} WITH (FORCE)"));
    assert_unhealthy(health(&node.url(), &[]), &["is not ready", "unavailable"]);
    health(&node.url(), &["--live"]).ok();
}

#[test]
fn a_port_where_nothing_listens_is_unhealthy() {
    let reserved = TcpSocket::new_v4().unwrap();
    reserved.bind("127.0.0.1:0".parse().unwrap()).unwrap();
    let url = format!("http://{}", reserved.local_addr().unwrap());
    assert_unhealthy(health(&url, &["--live"]), &[&url, "ANNALS_LISTEN", "is not live", "refused"]);
}

#[test]
fn another_program_on_the_port_is_unhealthy() {
    let near_miss = (200, reply(200, "application/json", r#"{"status":"starting"}"#));
    for (status, reply) in foreign_replies().into_iter().chain([near_miss]) {
        let words = ["is not from Annals", &status.to_string()];
        assert_unhealthy(health(&Mock::always(reply).url, &[]), &words);
    }
}
