//! Searching a tenant's documents.

use annals_tests::*;

fn ids(reply: &Reply) -> Vec<&str> {
    Vec::from_iter(reply.array("items").iter().map(|it| it["docId"].as_str().unwrap()))
}

fn scene(t: &Tenant) {
    t.type_text("now/typed", "the Café key");
    t.create(
        "now/first",
        "slate",
        json!([{"children": [{"text": "CAFE\u{301} "}, {"text": "KEY", "bold": true}]}]),
    );
    t.type_text("past", "café key");
    t.append("past", [entry(9, json!([{"at": 0, "delete": 5}]))]).ok();
    t.type_text("talk", "nothing");
    t.put("/v1/docs/talk/comments/c", json!({"createdAt": 1, "text": "café\nkey?"})).ok();
    t.type_text("other", "cafe key");
}

#[test]
fn it_finds_the_present_or_every_version_and_only_the_tenants_own() {
    let t = Database::fresh().node().tenant();
    scene(&t);
    let reader = t.scoped(&["read"]);
    let search = |request| reader.post("/v1/search", request).assert_has(json!({"next": null}));
    assert_eq!(ids(&search(json!({"text": "Café Key"}))), ["now/first", "now/typed", "talk"]);
    assert_eq!(ids(&search(json!({"text": "café key", "prefix": "now/t"}))), ["now/typed"]);
    let all =
        search(json!({"text": "café key", "history": true})).assert_has(json!({"searched": 5}));
    assert_eq!(ids(&all), ["now/first", "now/typed", "past", "talk"]);
    let past = ["present", "firstSeq", "lastSeq"].map(|field| all["items"][2][field].clone());
    assert_eq!(json!(past), json!([false, 8, 8]));
    t.node()
        .tenant()
        .post("/v1/search", json!({"text": "café key", "history": true}))
        .assert_has(json!({"items": [], "searched": 0}));

    search(json!({"text": "never-stored", "history": true}));
    assert_eq!(t.list("/v1/audit?action=document.search").len(), 4);
    t.node().database().scan().assert_lacks(&["never-stored"]);
    assert!(!t.node().log().contains("never-stored"));
    t.scoped(&["write"]).post("/v1/search", json!({"text": "key"})).assert_status(403);
    for request in [
        json!({"text": ""}),
        json!({"text": "key", "cursor": "?"}),
        json!({"text": "ab".repeat(5000)}),
    ] {
        t.post("/v1/search", request).assert_problem(400, "invalid_request");
    }
}

#[test]
fn pages_give_each_document_once() {
    let t = tenant();
    let line = |n: u32| json!({"type": "document", "id": format!("{n:03}"), "format": "text", "snapshot": if n.is_multiple_of(2) { "a key" } else { "none" }});
    t.post("/v1/import", String::from_iter((0..450).map(|n| format!("{}\n", line(n))))).ok();
    for history in [false, true] {
        let (mut found, mut searched, mut cursor) = (Vec::new(), Vec::new(), json!(""));
        while !cursor.is_null() {
            let page = t
                .post("/v1/search", json!({"text": "key", "history": history, "cursor": cursor}))
                .ok();
            found.extend(ids(&page).into_iter().map(|id| id.parse::<u32>().unwrap()));
            searched.push(page["searched"].as_u64().unwrap());
            cursor = page["next"].clone();
        }
        assert_eq!((found, searched), (Vec::from_iter((0..450).step_by(2)), vec![199, 200, 51]));
    }
}

#[test]
fn the_command_prints_a_line_for_each_place() {
    let t = tenant();
    scene(&t);
    let found =
        t.annals(&["search", "-", "--history", "--prefix", "p"]).stdin("café key\n").run().ok();
    assert_eq!(found.stdout, "past\ttext\t8-8\tann\t[café key]\n");
    let none = t.annals(&["search", "café key", "--prefix", "p"]).run().ok();
    assert!(none.stdout.is_empty() && none.stderr.contains("--history"), "{}", none.stderr);
}
