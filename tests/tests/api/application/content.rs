//! A version's content over HTTP and from the command line. `replay/` has the real editors.

use annals_tests::*;

use super::essay;

#[test]
fn each_type_has_its_media_type_and_keeps_text_as_text() {
    for t in each_storage() {
        essay(&t);
        let get = |query: &str| t.get(&format!("/v1/docs/essay/content?{query}")).ok();
        let (text, html) = (get(""), get("as=html"));
        assert_eq!((text.text.as_str(), text.header("annals-seq")), ("One. Two<b>, three.", "3"));
        assert_eq!(html.header("content-type"), "text/html; charset=utf-8");
        assert!(html.header("content-security-policy").contains("sandbox"));
        html.assert_shows(&["Two&lt;b&gt;"]).assert_hides(&["<b>"]);
        get("as=markdown").assert_hides(&["Two<b>"]);
        assert_eq!(*get("as=json&seq=1").json(), json!("One. "));
        get("as=html&since=1").assert_shows(&[
            "<ins",
            r#"data-user="bo""#,
            r#"data-agent="summariser""#,
        ]);

        t.put("/v1/docs/essay/versions/first", json!({"seq": 1})).ok();
        assert_eq!(get("version=first").text, "One. ");
    }
}

#[test]
fn a_bad_request_names_its_fault() {
    let t = tenant();
    essay(&t);
    for (query, fault) in [
        ("as=pdf", "markdown"),
        ("seq=1&version=v", "one of"),
        ("since=1", "since"),
        ("root=a", "root"),
    ] {
        let refused = t.get(&format!("/v1/docs/essay/content?{query}"));
        refused.assert_problem(400, "invalid_request").assert_detail(fault);
    }
    t.get("/v1/docs/essay/content?seq=4").assert_problem(404, "not_found");
}

#[test]
fn the_command_prints_what_the_route_answers() {
    let t = tenant();
    essay(&t);
    for (flags, query) in [
        (&["--as", "markdown"][..], "as=markdown"),
        (&["--as", "html", "--seq", "2", "--since", "1"], "as=html&seq=2&since=1"),
    ] {
        let printed = t.annals(&[&["show", "essay"], flags].concat()).run().ok().stdout;
        assert_eq!(printed, t.get(&format!("/v1/docs/essay/content?{query}")).ok().text);
    }
}
