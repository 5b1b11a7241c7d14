//! Each way in which any command can fail gives one line with the next move.

use annals_tests::{Command, annals, tenant};
use tokio::net::TcpSocket;

use super::{
    assert_one_line,
    mock::{Mock, foreign_replies, reply},
};

fn each_command(url: &str, key: &str) -> impl Iterator<Item = Command> {
    let commands: [&[&str]; 5] =
        [&["ls"], &["show", "a"], &["log", "a"], &["export"], &["import", "-"]];
    commands.into_iter().map(move |args| {
        let archive = r#"{"type":"document","id":"a","snapshot":0}"#;
        annals(args).env("ANNALS_URL", url).env("ANNALS_API_KEY", key).stdin(archive)
    })
}

#[test]
fn no_server_is_running() {
    // Bound, so that nothing else takes the port, and not listening.
    let socket = TcpSocket::new_v4().unwrap();
    socket.bind("127.0.0.1:0".parse().unwrap()).unwrap();
    let url = format!("http://{}", socket.local_addr().unwrap());
    for command in each_command(&url, "key") {
        assert_one_line(command.run(), &["cannot connect", &url, "annals serve", "ANNALS_URL"]);
    }
    for command in each_command(&url.replace("http:", "https:"), "key") {
        assert_one_line(command.run(), &["cannot connect", "certificate", "ANNALS_URL"]);
    }
}

#[test]
fn the_key_is_missing_or_wrong() {
    let t = tenant();
    let url = t.url();
    for command in each_command(&url, "") {
        assert_one_line(command.env_remove("ANNALS_API_KEY").run(), &["no API key", "--api-key"]);
    }
    for (key, cause) in [("", "no API key"), ("wrong", "does not accept"), ("“a”", "characters")]
    {
        for command in each_command(&url, key) {
            assert_one_line(command.run(), &[cause, "ANNALS_API_KEY"]);
        }
    }
    assert_one_line(t.scoped(&["write"]).annals(&["ls"]).run(), &["forbidden", "read"]);
}

#[test]
fn flags_win_over_variables_and_a_key_may_end_its_line() {
    let (t, other) = (tenant(), Mock::always(reply(500, "text/plain", "")));
    t.type_text("a", "Hi");
    let show = annals(&["show", "a", "--url", &t.url(), "--api-key", &format!("{}\r", t.key())]);
    let ran = show.env("ANNALS_URL", &other.url).env("ANNALS_API_KEY", "wrong").run();
    assert_eq!(ran.ok().stdout, "Hi");
    assert!(!t.annals(&["show", "--help"]).run().ok().stdout.contains(t.key()));
}

#[test]
fn the_url_is_wrong() {
    let t = tenant();
    let address = t.url().replace("http://", "");
    for url in [address.clone(), format!("http://{address}/?a"), format!("http://a:pw@{address}")] {
        assert_one_line(t.annals(&["ls", "--url", &url]).run(), &["URL must", "ANNALS_URL"]);
    }
}

#[test]
fn a_proxys_reply_is_not_a_missing_document() {
    for (status, reply) in foreign_replies() {
        let proxy = Mock::always(reply);
        // Side by side, since a 502 is retried for a while.
        std::thread::scope(|scope| {
            for command in each_command(&proxy.url, "key") {
                let status = format!("HTTP {status}");
                scope.spawn(move || assert_one_line(command.run(), &[&status, "not from Annals"]));
            }
        });
    }
}

#[test]
fn a_redirect_is_reported_and_not_followed() {
    let target = Mock::always(reply(200, "application/json", r#"{"items":[],"next":null}"#));
    let proxy = Mock::always(format!("HTTP/1.1 307 Moved\r\nlocation: {}\r\n\r\n", target.url));
    for command in each_command(&proxy.url, "key") {
        assert_one_line(command.run(), &["redirects to", &target.url]);
    }
    assert_eq!(target.requests(), [""; 0]);
}

#[test]
fn a_servers_words_cannot_steer_the_terminal() {
    let problem = r#"{"status":400,"code":"invalid_request","detail":"a\nb\u001b[2J"}"#;
    let server = Mock::always(reply(400, "application/problem+json", problem));
    for command in each_command(&server.url, "key") {
        assert_one_line(command.run(), &[r"a\u000ab\u001b[2J"]);
    }
}

#[test]
fn the_document_is_missing() {
    let t = tenant();
    for command in ["show", "log", "export"] {
        assert_one_line(t.annals(&[command, "a/b"]).run(), &["no document `a/b`", "annals ls"]);
    }
}
