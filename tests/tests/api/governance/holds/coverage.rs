//! Which documents a hold covers, and what it refuses there.

use annals_tests::*;

use super::{KINDS, contents, furnish, release, rows, thread};

fn attempts(t: &Tenant, path: &str) -> [Reply; 3] {
    [
        t.put(&format!("{path}/snapshots/2"), json!({"snapshot": "other"})),
        t.put(&format!("{path}/versions/signed"), json!({"seq": 0})),
        t.delete(&format!("{path}/versions/signed")),
    ]
}

/// Checks that the hold lists exactly `expected`, and protects those documents and no others.
#[track_caller]
fn check_covers(t: &Tenant, hold: &str, expected: &[&str]) {
    let ids = |path: &str| -> Vec<String> {
        t.list(path).iter().map(|doc| doc["id"].as_str().unwrap().to_owned()).collect()
    };
    assert_eq!(ids(&format!("/v1/holds/{hold}/documents?limit=1")), expected);
    for id in ids("/v1/docs") {
        let version = format!("/v1/docs/{}/versions/{}", encode(&id), unique());
        t.put(&version, json!({"seq": 0})).ok();
        t.delete(&version).assert_status(if expected.contains(&id.as_str()) { 409 } else { 204 });
    }
}

#[test]
fn every_kind_of_hold_refuses_until_it_is_released() {
    for (kind, id) in KINDS {
        let t = tenant();
        let path = furnish(&t, "case/1");
        let (hold, before) = (t.hold(kind, id), contents(&t, &path));
        for reply in attempts(&t, &path) {
            reply.assert_problem(409, "legal_hold");
        }
        assert_eq!(contents(&t, &path), before, "{kind}");
        let refused = rows(&t, "action", "audit", "AND refusal = 'legal_hold' ORDER BY number");
        assert_eq!(refused, ["snapshot.replace", "version.move", "version.delete"]);

        let second = t.hold(kind, id);
        release(&t, &hold);
        assert_eq!(attempts(&t, &path).map(|reply| reply.status), [409; 3], "{kind}");
        release(&t, &second);
        assert_eq!(attempts(&t, &path).map(|reply| reply.status), [204, 200, 204], "{kind}");
    }
}

#[test]
fn what_destroys_nothing_goes_on_under_a_hold() {
    let t = tenant();
    let path = furnish(&t, "doc");
    t.hold("tenant", "");
    t.fill("doc", 4..=5);
    t.put(&format!("{path}/snapshots/2"), json!({"snapshot": "second"})).ok();
    t.put(&format!("{path}/snapshots/1"), json!({"snapshot": "new"})).ok();
    t.put(&format!("{path}/versions/signed"), json!({"seq": 2})).assert_status(200);
    t.put(&format!("{path}/versions/new"), json!({"seq": 1})).assert_status(201);
    t.delete(&format!("{path}/versions/unknown")).ok();
    t.type_text("text", "ab");
    t.post("/v1/docs/text/restore", json!({"seq": 1})).ok();
    assert_eq!(t.state("text", 2), "ab");
    assert!(rows(&t, "action", "audit", "AND refusal IS NOT NULL").is_empty());
}

#[test]
fn ids_and_prefixes_are_compared_byte_for_byte() {
    let t = tenant();
    let all = [".a", "A/1", "a", "a ", "a%", "a/1", "a/2", "a_", "b"];
    all.iter().for_each(|id| drop(t.create(id, "opaque", json!(0))));
    let neighbour = tenant();
    neighbour.hold("tenant", "");
    for (kind, id, expected) in [
        ("document", "a", &["a"][..]),
        ("document", "c", &[]),
        ("prefix", "a/", &["a/1", "a/2"]),
        ("prefix", "a%", &["a%"]),
        ("prefix", "a_", &["a_"]),
        ("prefix", ".", &[".a"]),
        ("user", "a", &[]),
        ("tenant", "", &all),
    ] {
        let hold = t.hold(kind, id);
        check_covers(&t, &hold, expected);
        release(&t, &hold);
    }
}

#[test]
fn a_user_hold_follows_the_user_into_new_documents() {
    let t = tenant();
    for id in ["commented", "edited", "later", "replaced", "retracted", "untouched"] {
        t.create(id, "opaque", json!(0));
        t.put(&format!("/v1/docs/{id}/comments/b"), thread("bo", "ann")).ok();
    }
    t.fill("edited", 1..=1);
    for id in ["commented", "replaced", "retracted"] {
        t.put(&format!("/v1/docs/{id}/comments/a"), thread("ann", "hi")).ok();
    }
    t.put("/v1/docs/replaced/comments/a", thread("cy", "hi")).ok();
    t.delete("/v1/docs/retracted/comments/a").ok();
    let hold = t.hold("user", "ann");
    check_covers(&t, &hold, &["commented", "edited"]);

    t.fill("later", 1..=1);
    let document = json!({"type": "document", "id": "imported", "snapshot": 0});
    let comment = json!({"type": "comment", "id": "a", "thread": thread("ann", "hi")});
    t.post("/v1/import", format!("{document}\n{comment}")).ok();
    // Taking back her only message there does not take the document out of her hold.
    t.delete("/v1/docs/commented/comments/a").ok();
    check_covers(&t, &hold, &["commented", "edited", "imported", "later"]);
}
