//! What is remembered of an erased document.

use annals_tests::*;

#[test]
fn deleting_a_document_answers_with_a_receipt_that_is_found_by_its_id() {
    let t = tenant();
    let erase = |id: &str| {
        t.type_text(id, "abc");
        t.put(&format!("/v1/docs/{id}/comments/c"), json!({"createdAt": 1})).ok();
        t.put(&format!("/v1/docs/{id}/versions/v"), json!({"seq": 1})).ok();
        let uid = t.get(&format!("/v1/docs/{id}"))["uid"].clone();
        let counts = json!({
            "documents": 1, "entries": 3, "snapshots": 1, "versions": 1, "comments": 1,
            "messages": 0, "held": 0, "kept": 0,
        });
        let reply = t.delete(&format!("/v1/docs/{id}")).assert_status(200);
        let expected =
            json!({"kind": "document", "tenantId": t.id(), "uid": uid, "counts": counts});
        reply.assert_has(expected).json().clone()
    };
    let [first, other, second] = ["memo", "other", "memo"].map(erase);
    t.delete("/v1/docs/memo").assert_status(204);
    assert_eq!(first["subject"], second["subject"]);
    assert_ne!(first["subject"], other["subject"]);

    let found = |query: &str| Value::from(t.list(&format!("/v1/erasures?{query}")));
    assert_eq!(found("limit=1"), json!([second, other, first]));
    assert_eq!(found("id=memo&limit=1"), json!([second, first]));
    assert_eq!(found("kind=document&id=other"), json!([other]));
    assert_eq!(found("kind=user&id=other"), json!([]));
    assert!(tenant().list("/v1/erasures?id=memo").is_empty());
    t.get("/v1/erasures?kind=doc").assert_problem(400, "invalid_request").assert_detail("history");
}

#[test]
fn an_erased_id_is_told_from_an_unknown_one() {
    let t = tenant();
    t.type_text("a/b", "abc");
    t.delete("/v1/docs/a%2Fb").ok();
    for (t, id, erased) in
        [(&t, "a/b", json!(true)), (&t, "never", Value::Null), (&tenant(), "a/b", Value::Null)]
    {
        let path = format!("/v1/docs/{}", encode(id));
        let reads = ["", "/history", "/state", "/blame", "/export", "/events", "/versions"];
        let writes = [
            t.append(id, [insert(4, 3, "d")]),
            t.put(&format!("{path}/comments/c"), json!({"createdAt": 1})),
        ];
        for reply in reads.map(|read| t.get(&format!("{path}{read}"))).into_iter().chain(writes) {
            assert_eq!(reply.assert_problem(404, "doc_not_found")["erased"], erased);
        }
        let appends = [json!({"docId": id, "entries": [insert(4, 3, "d")]})];
        let batch = t.post("/v1/batch", json!({"appends": appends})).ok();
        assert_eq!(batch["results"][0]["error"]["erased"], erased);
    }
}

#[test]
fn an_import_skips_an_erased_id_unless_told_to_recreate_it() {
    let t = tenant();
    t.type_text("gone", "abc");
    t.type_text("kept", "de");
    let archive = t.get("/v1/export").ok().text;
    t.delete("/v1/docs/gone").ok();
    let skipped = json!({"documents": 0, "entries": 0, "skipped": 5, "erased": 1});
    t.post("/v1/import", &archive).assert_has(skipped.clone());
    let said = t.annals(&["import", "-"]).stdin(archive.clone()).run().ok().stdout;
    assert!(said.contains("1 document was erased earlier; --recreate"), "{said}");
    t.get("/v1/docs/gone").assert_status(404);

    // The archive would fit onto an empty successor.
    t.create("gone", "text", json!(""));
    t.post("/v1/import", &archive).assert_has(skipped);
    assert_eq!(t.state("gone", None), "");

    t.delete("/v1/docs/gone").ok();
    t.post("/v1/import?recreate=true", &archive).assert_has(json!({"documents": 1, "entries": 3}));
    assert_eq!(t.state("gone", None), "abc");
    t.delete("/v1/docs/gone").ok();
    t.annals(&["import", "-", "--recreate"]).stdin(&archive).run().ok();
    assert_eq!(t.state("gone", None), "abc");
}
