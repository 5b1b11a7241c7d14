//! Blame and diff where there are only snapshots to compare.

use super::*;

/// The changes of a diff, as `op user: text`.
fn changes(t: &Tenant, query: &str) -> Vec<String> {
    let diff = t.get(&format!("/v1/docs/a/diff?{query}")).ok();
    let line = |it: &Value| {
        let [op, user, text] =
            ["op", "userId", "text"].map(|name| it[name].as_str().unwrap_or("-"));
        format!("{op} {user}: {text}")
    };
    diff.array("changes").iter().map(line).collect()
}

#[test]
fn an_opaque_document_is_blamed_between_its_snapshots() {
    let tree = |text: &str| json!({"tag": "p", "children": [{"text": text}]});
    everywhere(|t| {
        t.create("a", "opaque", tree(""));
        let users = ["ann", "ann", "bo", "bo", "cy"];
        t.append("a", (1..).zip(users).map(|(seq, user)| edit(seq, Some(user), json!(seq)))).ok();
        for (seq, text) in [(2, "The red boat"), (3, "The blue boat"), (5, "The blue boat sails")] {
            t.put(&format!("/v1/docs/a/snapshots/{seq}"), json!({"snapshot": tree(text)})).ok();
        }
        let blame = t.get("/v1/docs/a/blame").ok();
        let spans = blame.array("spans").iter();
        let spans =
            json!(Vec::from_iter(spans.map(|it| [&it["text"], &it["userId"], &it["candidates"]])));
        let expected = json!([
            ["The ", "ann", null],
            ["blue", "bo", null],
            [" boat", "ann", null],
            [" sails", null, ["bo", "cy"]],
        ]);
        assert_eq!(spans, expected);
        assert_eq!(
            changes(t, "from=2&to=3"),
            ["keep -: The ", "delete bo: red", "insert bo: blue", "keep -:  boat"]
        );
    });
}

#[test]
fn named_versions_are_compared_by_their_content_once_the_log_is_pruned() {
    for t in each_storage() {
        conversation(&t);
        for (name, seq) in [("first", 1), ("second", 2)] {
            t.put(&format!("/v1/docs/a/versions/{name}"), json!({"seq": seq})).ok();
        }
        let query = "fromVersion=first&toVersion=second";
        assert_eq!(changes(&t, query), ["keep -: > Hello", "insert ann:  world"]);
        prune_to(&t, 4);
        assert_eq!(changes(&t, query), ["keep -: > Hello", "insert -:  world"]);
        t.get("/v1/docs/a/diff?fromVersion=third").assert_status(404);
    }
}
