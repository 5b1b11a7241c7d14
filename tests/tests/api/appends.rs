//! Appending to a log: no gaps, all or nothing, safe to retry.

use annals_tests::*;

fn numbered(seqs: impl IntoIterator<Item = u64>) -> Vec<Value> {
    seqs.into_iter().map(|seq| insert(seq, seq - 1, &seq.to_string())).collect()
}

#[test]
fn entries_come_back_with_their_authors_and_the_servers_clock() {
    for t in each_storage() {
        t.create("a", "opaque", json!(null));
        let sent = [
            json!({"seq": 1, "clientId": "c1", "userId": "zoë", "patches": [1, "two"]}),
            json!({"seq": 2, "clientId": "c2", "patches": []}),
            json!({"seq": 3, "clientId": "c1", "userId": "bob", "patches": [{}]}),
        ];
        let before = annals_store::world::now().to_string();
        let appended = t.append("a", sent.clone()).assert_status(200);
        assert_eq!(appended["headSeq"], 3);
        assert_eq!(appended["link"], t.get("/v1/docs/a/entries").ok()["link"]);
        let after = annals_store::world::now().to_string();

        let mut stored = t.entries("a");
        for entry in &mut stored {
            let time = entry.as_object_mut().unwrap().remove("createdAt").unwrap();
            let time = time.as_str().unwrap();
            assert!(
                time.len() == "2024-01-01T00:00:00.000Z".len() && time.ends_with('Z'),
                "{time}"
            );
            assert!((before.as_str()..=after.as_str()).contains(&time), "{time}");
        }
        assert_eq!(stored, sent);
    }
}

#[test]
fn time_does_not_run_backwards_after_an_entry_from_a_faster_clock() {
    for t in each_storage() {
        let ahead = annals_store::world::now().plus_millis(30_000).to_string();
        let mut first = entry(1, json!([]));
        (first["type"], first["createdAt"]) = (json!("entry"), json!(ahead));
        let document = json!({"type": "document", "id": "a", "snapshot": 0});
        t.post("/v1/import", format!("{document}\n{first}\n")).ok();
        t.fill("a", 2..=2);
        assert!(t.entries("a")[1]["createdAt"].as_str().unwrap() >= ahead.as_str());
    }
}

#[test]
fn a_gap_is_a_conflict_and_nothing_is_stored() {
    for t in each_storage() {
        t.type_text("a", "1");
        for seqs in [vec![3], vec![2, 4], vec![3, 2], vec![2, 2], vec![0], vec![1 << 40]] {
            t.append("a", seqs.into_iter().map(|seq| insert(seq, 0, "x")))
                .assert_problem(409, "seq_conflict")
                .assert_has(json!({"headSeq": 1}));
        }
        assert_eq!(t.state("a", None), "1");
    }
}

#[test]
fn a_retry_is_stored_once() {
    for t in each_storage() {
        t.create("a", "text", json!(""));
        t.append("a", numbered(1..=3)).ok();
        let first = t.entries("a");
        for (retry, head) in [(1..=3, 3), (2..=2, 3), (2..=5, 5), (1..=6, 6)] {
            t.append("a", numbered(retry)).assert_status(200).assert_has(json!({"headSeq": head}));
        }
        assert_eq!(t.state("a", None), "123456");
        assert_eq!(t.entries("a")[..3], first);
    }
}

#[test]
fn an_altered_retry_is_a_conflict() {
    for t in each_storage() {
        t.type_text("a", "12");
        for (field, other) in [
            ("patches", json!([{"at": 1, "insert": "x"}])),
            ("userId", json!("bob")),
            ("userId", json!(null)),
            ("clientId", json!("another")),
        ] {
            let mut retry = numbered(1..=3);
            retry[1][field] = other;
            t.append("a", retry)
                .assert_problem(409, "seq_conflict")
                .assert_has(json!({"headSeq": 2}));
        }
        assert_eq!(t.head("a"), 2);
    }
}

#[test]
fn the_server_numbers_entries_on_opaque_but_not_on_text() {
    for t in each_storage() {
        let unnumbered = |n| json!({"clientId": "c", "patches": [{"at": 0, "insert": n}]});
        t.create("a", "opaque", json!(null));
        race(8, |n| t.append("a", [unnumbered(n.to_string()), unnumbered(n.to_string())]).ok());
        let log = t.entries("a");
        assert_eq!(t.get("/v1/docs/a").seqs(), Vec::from_iter(1..=16));
        assert!(log.chunks(2).all(|pair| pair[0]["patches"] == pair[1]["patches"]), "{log:?}");

        t.create("b", "text", json!(""));
        t.append("b", [unnumbered("x".into())])
            .assert_problem(400, "invalid_request")
            .assert_detail("seq");
    }
}

#[test]
fn of_racing_appends_of_one_seq_one_wins() {
    for t in each_storage() {
        t.create("a", "text", json!(""));
        let replies = race(6, |n| t.append("a", [insert(1, 0, &n.to_string())]));
        let winner = replies.iter().position(|reply| reply.status == 200).unwrap();
        for (_, loser) in replies.into_iter().enumerate().filter(|(n, _)| *n != winner) {
            loser.assert_problem(409, "seq_conflict");
        }
        assert_eq!(t.state("a", None), winner.to_string());
    }
}

#[test]
fn a_malformed_entry_is_named_and_nothing_is_stored() {
    for t in each_storage() {
        t.create("a", "opaque", json!(null));
        for (field, bad) in [
            ("seq", json!(-2)),
            ("seq", json!(2.5)),
            ("clientId", json!(null)),
            ("clientId", json!("")),
            ("userId", json!("a\0b")),
            ("userId", json!(7)),
            ("patches", json!({"at": 0})),
            ("userID", json!("ann")),
        ] {
            let mut second = entry(2, json!([]));
            second[field] = bad;
            t.append("a", [entry(1, json!([])), second])
                .assert_problem(400, "invalid_request")
                .assert_detail("entries[1]")
                .assert_detail(field);
        }
        assert_eq!(t.head("a"), 0);
    }
}

#[test]
fn a_batch_answers_in_order_and_one_failure_spares_the_rest() {
    for t in each_storage() {
        t.create("a", "text", json!(""));
        let uid = t.create("b", "text", json!(""))["uid"].clone();
        let reply = t
            .post(
                "/v1/batch",
                json!({"appends": [
                    {"docId": "a", "entries": numbered(1..=2)},
                    {"docId": "nowhere", "entries": numbered(1..=1)},
                    {"docId": "b", "entries": numbered(2..=2)},
                    {"docId": "a", "entries": [insert(3, 99, "x")]},
                    {"docId": "a", "entries": numbered(3..=3), "uid": uid},
                    {"docId": "a", "entries": numbered(3..=3)},
                    {"docId": "b", "entries": numbered(1..=1), "uid": uid},
                ]}),
            )
            .assert_status(200);
        let results = reply.array("results");
        let outcome =
            |result: &Value| result.get("headSeq").unwrap_or(&result["error"]["code"]).clone();
        assert_eq!(
            Value::from_iter(results.iter().map(outcome)),
            json!([2, "doc_not_found", "seq_conflict", "invalid_patch", "doc_not_found", 3, 1])
        );
        assert_eq!(results[2]["error"]["headSeq"], 0);
        assert_eq!(results[3]["error"]["seq"], 3);
        assert_eq!([t.state("a", None), t.state("b", None)], ["123", "1"]);
    }
}

/// Nothing shows any more that it was the same entry.
#[test]
fn a_retry_of_a_pruned_entry_is_a_conflict() {
    for t in each_storage() {
        t.type_text("a", "123");
        t.put("/v1/docs/a/snapshots/2", json!({"snapshot": "12"})).ok();
        t.post("/v1/docs/a/prune", json!({"keepSnapshots": 1})).ok();
        let refused = t.append("a", numbered(2..=4)).assert_problem(409, "seq_conflict");
        refused.assert_has(json!({"headSeq": 3}));
        t.append("a", numbered(3..=4)).assert_has(json!({"headSeq": 4}));
    }
}
