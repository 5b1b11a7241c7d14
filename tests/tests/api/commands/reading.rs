//! `show`, `log` and `ls`.

use std::io::{BufRead, BufReader};

use annals_tests::{Tenant, Value, annals, each_storage, insert, json, tenant};

use super::{
    assert_one_line,
    mock::{Mock, reply},
};

#[track_caller]
fn printed(t: &Tenant, args: &[&str]) -> String {
    let ran = t.annals(args).run().ok();
    assert_eq!(ran.stderr, "");
    ran.stdout
}

fn column(table: &str, index: usize) -> Vec<&str> {
    table.lines().map(|line| line.split('\t').nth(index).unwrap()).collect()
}

#[test]
fn show_prints_the_content_alone() {
    for t in each_storage() {
        t.type_text("text", "A😀\r\n\0\"B");
        assert_eq!(printed(&t, &["show", "text"]), "A😀\r\n\0\"B");
        assert_eq!(printed(&t, &["show", "text", "--seq", "2"]), "A😀");
        assert_eq!(printed(&t, &["show", "text", "--seq", "0"]), "");
        assert_one_line(t.annals(&["show", "text", "--seq", "8"]).run(), &["(not_found)"]);

        t.create("string", "opaque", json!("a\nb"));
        assert_eq!(printed(&t, &["show", "string"]), r#""a\nb""#);
        t.put("/v1/docs/object", r#"{"snapshot":{"z":1e400,"a":"\ud800"}}"#).ok();
        assert_eq!(printed(&t, &["show", "object"]), r#"{"z":1e400,"a":"\ud800"}"#);
    }
}

#[test]
fn show_passes_the_time_under_a_path_prefix() {
    let server = Mock::always(reply(200, "application/json", r#"{"seq":3,"state":[1]}"#));
    let show = annals(&["show", "a/b c", "--time", "2024-05-01T14:00:00+02:00"]);
    let show = show.env("ANNALS_URL", format!("{}/annals/", server.url));
    assert_eq!(show.env("ANNALS_API_KEY", "key").run().ok().stdout, "[1]");
    assert_eq!(
        server.requests(),
        ["GET /annals/v1/docs/a%2Fb%20c/state?time=2024-05-01T12%3A00%3A00.000Z"]
    );
}

#[test]
fn log_follows_every_page_and_keeps_to_its_range() {
    let t = tenant();
    t.create("long", "opaque", json!(null));
    t.fill("long", 1..=10_050);
    let seqs = |args: &[&str]| -> Vec<u64> {
        let log = printed(&t, &[&["log", "long"], args].concat());
        column(&log, 0).iter().map(|seq| seq.parse().unwrap()).collect()
    };
    assert_eq!(seqs(&[]), Vec::from_iter(1..=10_050));
    assert_eq!(seqs(&["--after", "5", "--to", "10020"]), Vec::from_iter(6..=10_020));
    assert_eq!(seqs(&["--after", "10050"]), [0; 0]);

    t.put("/v1/docs/long/snapshots/10040", json!({"snapshot": 1})).ok();
    t.post("/v1/docs/long/prune", json!({"keepSnapshots": 1})).ok();
    assert_eq!(seqs(&[]), Vec::from_iter(10_041..=10_050));
    assert_one_line(t.annals(&["log", "long", "--after", "5"]).run(), &["history_pruned", "10040"]);
}

#[test]
fn log_shows_authors_and_keeps_their_text_inert() {
    let t = tenant();
    t.create("a", "text", json!(""));
    let mut named = insert(1, 0, "\u{1b}[2J\u{9b}\n");
    named["userId"] = json!("ann\u{202e}");
    t.append("a", [named, json!({"seq": 2, "clientId": "c", "patches": []})]).ok();
    let entries = t.entries("a");

    let log = printed(&t, &["log", "a"]);
    assert_eq!(column(&log, 1)[0], entries[0]["createdAt"]);
    assert_eq!(column(&log, 2), [r"ann\u202e", "(anonymous)"]);
    assert_eq!(column(&log, 3), [r#"[{"at":0,"insert":"\u001b[2J\u009b\n"}]"#, "[]"]);

    let log = printed(&t, &["log", "a", "--json"]);
    let lines: Vec<Value> = log.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(lines, entries);
}

#[test]
fn ls_lists_by_prefix() {
    for t in each_storage() {
        assert_eq!(printed(&t, &["ls"]), "");
        t.type_text("a&b/1", "Hi");
        t.create("a&b/2", "opaque", json!(0));
        t.create("a", "opaque", json!(0));
        assert_eq!(column(&printed(&t, &["ls"]), 3), ["a", "a&b/1", "a&b/2"]);
        let table = printed(&t, &["ls", "a&b"]);
        assert_eq!([column(&table, 1), column(&table, 2)], [["text", "opaque"], ["2", "0"]]);
        let listed: Value = serde_json::from_str(&printed(&t, &["ls", "a&b/1", "--json"])).unwrap();
        assert_eq!((&listed["id"], &listed["headSeq"]), (&json!("a&b/1"), &json!(2)));
    }
}

#[test]
fn a_closed_pipe_is_quiet() {
    let t = tenant();
    t.create("a", "text", json!(""));
    let lines = "line\n".repeat(100_000);
    t.append("a", [insert(1, 0, "a"), insert(2, 0, &lines)]).ok();
    for command in ["show", "log", "export"] {
        let mut child = t.annals(&[command, "a"]).piped();
        BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let ended = child.wait_with_output().unwrap();
        assert_eq!((ended.status.code(), ended.stderr), (Some(0), vec![]), "{command}");
    }
}
