//! Replay through the commands and the `annals-client` crate.

use annals_model::{At, Op};

use super::*;

#[test]
fn blame_prints_one_run_a_line_and_keeps_it_inert() {
    let t = tenant();
    conversation(&t);
    t.append("a", [edit(6, Some("e\u{202e}"), json!({"at": 0, "insert": "\u{9b}\t\n"}))]).ok();
    let blame = |args: &[&str]| t.annals(&[&["blame", "a"], args].concat()).run().ok().stdout;
    assert_eq!(blame(&["--seq", "1"]), "0-0\t(unknown)\t\"> \"\n1-1\tbo\t\"Hello\"\n");
    assert_eq!(blame(&[]).lines().next().unwrap(), "6-6\te\\u202e\t\"\\u009b\\t\\n\"");

    let printed = blame(&["--json", "--time", "9999-01-01T00:00:00Z"]);
    let spans: Vec<Value> = printed.lines().map(|line| line.parse().unwrap()).collect();
    assert_eq!(spans, t.get("/v1/docs/a/blame").array("spans"));
    assert!(t.annals(&["blame", "b"]).run().stderr.contains("there is no document `b`"));
}

#[test]
fn show_takes_a_time_and_can_print_a_snapshot() {
    let t = tenant();
    conversation(&t);
    let time = t.entries("a")[4]["createdAt"].as_str().unwrap().to_owned();
    assert_eq!(t.annals(&["show", "a", "--time", &time]).run().ok().stdout, "> Hi 😀orld!");
    assert_eq!(t.annals(&["show", "a", "--seq", "0", "--snapshot"]).run().ok().stdout, r#""> ""#);
    assert!(t.annals(&["show", "a", "--time", "0"]).run().stderr.contains("did not exist"));
}

#[test]
fn the_client_blames_compares_and_restores() {
    let t = tenant();
    conversation(&t);
    let client = annals_client::Client::new(&t.url(), t.key()).unwrap();
    let (doc, unknown, di) = ("a".parse().unwrap(), "b".parse().unwrap(), "di".parse().unwrap());
    block_on(async {
        assert_eq!(client.restore(&doc, None, 4.into(), Some(&di)).await.unwrap(), 6.into());
        let diff = client.diff(&doc, Some(5.into()), None).await.unwrap().unwrap();
        let inserted = diff.changes.iter().find(|change| change.op == Op::Insert).unwrap();
        assert_eq!(
            (inserted.text.as_deref(), inserted.user_id.as_ref()),
            (Some("ello"), Some(&di))
        );
        let authors = client.authors(&doc).await.unwrap().unwrap();
        assert_eq!((authors.len(), authors[4].user_id.as_ref()), (5, Some(&di)));

        assert_eq!(client.blame(&unknown, At::Head).await.unwrap(), None);
        assert_eq!(client.diff(&unknown, None, None).await.unwrap(), None);
        assert_eq!(client.authors(&unknown).await.unwrap(), None);
    });
}
