//! What holds on every route: bytes, ids, lists and problem replies.

use annals_tests::*;

#[test]
fn payloads_come_back_byte_for_byte_less_white_space() {
    let sent = "{ \"z\" : \"\\u0000 \\ud800 \\/ \\u00e9é\",\r\n\t\"a\": [1e400, 18446744073709551616, -0, 1.0, 1E+2], \"z\": 2, \"createdAt\": 1 }";
    let kept = r#"{"z":"\u0000 \ud800 \/ \u00e9é","a":[1e400,18446744073709551616,-0,1.0,1E+2],"z":2,"createdAt":1}"#;
    for t in each_storage() {
        let append =
            |patch| format!(r#"{{"entries":[{{"seq":1,"clientId":"c","patches":[ {patch} ]}}]}}"#);
        t.put("/v1/docs/a", format!(r#"{{"snapshot":{sent}}}"#)).ok();
        t.post("/v1/docs/a/entries", append(sent)).ok();
        t.post("/v1/docs/a/entries", append(kept)).ok().assert_has(json!({"headSeq": 1}));
        t.put("/v1/docs/a/snapshots/1", format!(r#"{{"snapshot":[{sent}]}}"#)).ok();
        t.put("/v1/docs/a/comments/c", sent).ok();
        for (path, expected) in [
            ("/history", format!(r#""snapshot":{kept}"#)),
            ("/history", format!(r#""patches":[{kept}]"#)),
            ("/entries", format!(r#""patches":[{kept}]"#)),
            ("", format!(r#""snapshot":[{kept}]"#)),
            ("/state", format!(r#""state":[{kept}]"#)),
            ("/comments", format!(r#""items":[{kept}]"#)),
            ("/comments/c", kept.to_owned()),
        ] {
            let reply = t.get(&format!("/v1/docs/a{path}")).ok();
            assert!(reply.text.contains(&expected), "{reply:?}");
        }
    }
}

#[test]
fn ids_are_compared_byte_for_byte() {
    let longest = "😀".repeat(128);
    let ids = [
        "a/b", "a%2Fb", "a ", "a", "A", "a+", "é", "e\u{301}", "...", "a/../b", "?#'\";", &longest,
    ];
    for t in each_storage() {
        for id in ids {
            t.create(id, "text", json!(id)).assert_has(json!({"id": id}));
            t.append(id, [json!({"seq": 1, "clientId": id, "userId": id, "patches": []})]).ok();
            t.put(
                &format!("/v1/docs/{0}/comments/{0}", encode(id)),
                json!({"id": id, "createdAt": 1}),
            )
            .ok();
        }
        for id in ids {
            let entry = &t.entries(id)[0];
            assert_eq!([&t.state(id, None), &entry["clientId"], &entry["userId"]], [id; 3]);
        }
    }
}

#[test]
fn a_bad_id_is_refused() {
    for t in each_storage() {
        t.create("a", "text", json!(""));
        for bad in ["a%00", "a%0A", "%7F", "%FF", &"x".repeat(513)] {
            t.put(&format!("/v1/docs/{bad}"), json!({"snapshot": 0}))
                .assert_problem(400, "invalid_request");
            t.put(&format!("/v1/docs/a/comments/{bad}"), json!({"createdAt": 1}))
                .assert_problem(400, "invalid_request");
        }
        let nul = t.get("/v1/docs?prefix=%00");
        assert!(nul.status == 400 || nul["items"] == json!([]), "{nul:?}");
        assert_eq!(t.list("/v1/docs").len(), 1);
    }
}

/// URL parsers resolve dot segments, so these requests are written by hand.
#[test]
fn deleting_the_comment_dot_dot_spares_the_document() {
    use std::io::{Read, Write};

    let t = tenant();
    t.type_text("a", "kept");
    for path in ["a/comments/..", "a/comments/%2E%2E", "a/comments/.", ".."] {
        let mut socket =
            std::net::TcpStream::connect(t.url().trim_start_matches("http://")).unwrap();
        let headers =
            format!("Host: annals\r\nAuthorization: Bearer {}\r\nConnection: close", t.key());
        write!(socket, "DELETE /v1/docs/{path} HTTP/1.1\r\n{headers}\r\n\r\n").unwrap();
        let mut reply = String::new();
        socket.read_to_string(&mut reply).unwrap();
        assert!(reply.starts_with("HTTP/1.1 400") && reply.contains("invalid_request"), "{reply}");
    }
    assert_eq!(t.state("a", None), "kept");
}

#[test]
fn a_list_gives_100_unless_asked_for_up_to_1000() {
    let t = Node::memory().tenant();
    (0..101).for_each(|n| drop(t.create(&n.to_string(), "opaque", json!(0))));
    let first = t.get("/v1/docs").ok();
    assert!(first.array("items").len() == 100 && first["next"].is_string(), "{first:?}");
    assert_eq!(t.get("/v1/docs?limit=1000").array("items").len(), 101);
    for (query, field) in [
        ("limit=0", "limit"),
        ("limit=1001", "limit"),
        ("limit=x", "limit"),
        ("cursor=!", "cursor"),
    ] {
        t.get(&format!("/v1/docs?{query}"))
            .assert_problem(400, "invalid_request")
            .assert_detail(field);
    }
}

#[test]
fn every_refusal_is_a_problem_reply() {
    let t = tenant();
    t.get("/v1/nothing").assert_problem(404, "not_found");
    let wrong_method = t.post("/v1/docs/a", "{}").assert_status(405);
    assert_eq!(wrong_method.header("content-type"), "application/problem+json");
    for body in [&b""[..], b"{", b"7", b"{\"snapshot\":1} x", b"{\"snapshot\":\"\xff\"}"] {
        t.put("/v1/docs/a", body).assert_problem(400, "invalid_request");
    }
    t.put("/v1/docs/a/snapshots/x", json!({"snapshot": 1})).assert_problem(400, "invalid_request");
    t.post("/v1/docs/a/prune", json!({}))
        .assert_problem(400, "invalid_request")
        .assert_detail("keepSnapshots");
    t.post("/v1/docs/a/entries", json!({"entries": [entry(1, json!([]))], "uid": "x"}))
        .assert_problem(400, "invalid_request")
        .assert_detail("uid");
    assert!(t.list("/v1/docs").is_empty());
}

#[test]
fn the_log_holds_no_id_content_or_secret() {
    let node = Database::fresh().node_with(&[("RUST_LOG", "annals=debug,annals_store=debug,info")]);
    let t = node.tenant();
    t.create("private-doc", "text", json!("private-text"));
    let by = |patches| json!({"seq": 1, "clientId": "private-c", "userId": "private-u", "patches": patches});
    t.append("private-doc", [by(json!(["private-patch"]))]).assert_status(422);
    t.append("private-doc", [by(json!([]))]).ok();
    t.with_key("private-key").get("/v1/docs/private-doc").assert_status(401);
    let log = node.stop().ok().stderr;
    for secret in ["private-", t.key(), SECRET, OPERATOR_KEY] {
        assert!(!log.contains(secret), "{secret} is in {log}");
    }
}
