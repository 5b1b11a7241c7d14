//! Reading, downloading and checking the audit log.

use annals_tests::*;

use super::{TEN, aged, comment, link, set_rules};
use crate::governance::audit::import_empty;

/// The table's rows, without their markup.
fn records(page: &Reply) -> Vec<String> {
    let text =
        |row: &str| String::from_iter(row.split('<').filter_map(|it| Some(it.split_once('>')?.1)));
    let body = page.text.split_once("<tbody>").and_then(|(_, rest)| rest.split("</tbody>").next());
    body.unwrap_or_default().split("<tr>").skip(1).map(text).collect()
}

#[test]
fn records_are_told_in_words_with_the_names_that_still_exist() {
    let t = tenant();
    let admin = t.member("admin");
    aged(&t, "essay", "text", &TEN);
    comment(&t, "essay", "bo");
    t.state("essay", 4);
    t.put("/v1/docs/essay/versions/v", json!({"seq": 2})).ok();
    t.put("/v1/docs/essay/versions/v", json!({"seq": 3})).ok();
    t.post("/v1/docs/essay/restore", json!({"seq": 9})).ok();
    t.delete("/v1/docs/essay/comments/t").ok();
    set_rules(&t, json!([{"prefix": "e", "maxAgeDays": 45}]));
    t.post("/v1/retention/run", json!({})).ok();
    t.change(json!({"quota": {"documents": 1200}})).ok();
    let hold = t.hold("document", "essay");
    t.delete("/v1/docs/essay").assert_status(409);
    admin.act(&t.page(&format!("/holds/{hold}/release")), &[]);
    t.scoped(&["read"]).post("/v1/holds", json!({})).assert_status(403);
    let key = t.list("/v1/keys").pop().unwrap();
    t.delete(&format!("/v1/keys/{}", key["keyId"].as_str().unwrap())).ok();
    t.post("/v1/erasures", json!({"kind": "user", "id": "ann"})).ok();

    let log = records(&admin.get(&t.page("/audit")).ok());
    for parts in [
        &["Read a document", "Version 4", "Key “first key”", "essay"][..],
        &["Version 2 · moved to version 3"],
        &["Version 9 · now at version 11"],
        &["Added the rule for ids that start with “e”: drop edits older than 45 days"],
        &["6 edits", "history starts at version 6"],
        &["new quota: 1,200 documents", "The operator"],
        &["Erase a document", "Refused: under a hold"],
        &["Release a hold", &admin.email],
        &["Place a hold", "Refused: not allowed", "Revoked key"],
        &["Erase a user", "4 edits", "Person, erased or unknown"],
    ] {
        let tells = |record: &String| parts.iter().all(|part| record.contains(part));
        assert!(log.iter().any(tells), "no {parts:?} in {log:#?}");
    }
    for row in t.list("/v1/audit") {
        for (name, value) in row["details"].as_object().unwrap() {
            let raw = format!("{name}: {value}");
            assert!(!log.concat().contains(&raw), "no wording for {raw}");
        }
    }
}

#[test]
fn a_member_is_named_until_their_account_is_erased() {
    let t = tenant();
    let (admin, leaver) = (t.member("admin"), t.member("auditor"));
    admin.get(&t.page("/audit")).ok().assert_shows(&[&leaver.email]);
    admin.get(&t.page("/audit/csv")).ok().assert_shows(&[&leaver.email]);
    assert!(leaver.submit("/account/erase", &[("password", PASSWORD)]).status < 400);
    admin.get(&t.page("/audit/csv")).ok().assert_hides(&[&leaver.email]);
    let log = admin.get(&t.page("/audit")).ok().assert_hides(&[&leaver.email]);
    assert!(records(&log)[0].contains("Erased account"), "{:?}", records(&log));
}

#[test]
fn filters_hold_across_pages_and_in_the_download() {
    let t = tenant();
    let auditor = t.member("auditor");
    import_empty(&t, Vec::from_iter((0..60).map(|n| format!("={n}"))).iter().map(String::as_str));
    let get = |query: &str| auditor.get(&t.page(&format!("/audit?{query}")));
    let first = get("action=document.import&doc=&since=").ok();
    let second = auditor.get(&link(&first, "Next page")).ok();
    assert_eq!([records(&first).len(), records(&second).len()], [50, 10]);
    let sheet = auditor.get(&link(&second, "Download as CSV")).ok().assert_shows(&[",'=59,"]);
    assert_eq!(sheet.text, t.get("/v1/audit.csv?action=document.import").text);

    let joined = t.list("/v1/audit?action=member.join").remove(0);
    let (actor, day) = (joined["actor"].as_str().unwrap(), &joined["at"].as_str().unwrap()[..10]);
    let own = get(&format!("actor={actor}&since={day}&until={day}")).ok();
    assert_eq!(records(&own).len(), 1);
    own.assert_shows(&[&format!("selected>{}</option>", auditor.email)]);
    for (query, count) in [("doc=%3D7", 1), ("refused=true", 0), ("until=2001-01-01", 0)] {
        assert_eq!(records(&get(query).ok()).len(), count, "{query}");
    }
    get("since=01/02/2024&doc=kept").assert_status(400).assert_shows(&["must be a date", "kept"]);
}

#[test]
fn a_check_finds_tampering_and_a_seal_that_is_not_the_logs() {
    let t = tenant();
    let auditor = t.member("auditor");
    let check = |seal: &str| auditor.get(&t.page(&format!("/audit/verify?link={}", encode(seal))));
    let seal = t.get("/v1/audit/verify").str("link").to_owned();
    check("").ok().assert_shows(&["is intact", &seal]);
    t.hold("tenant", "");
    check(&format!(" {}\n", seal.to_uppercase())).ok().assert_shows(&["earlier check saw"]);
    check(&"0".repeat(64)).ok().assert_shows(&["does not match"]).assert_hides(&["is intact"]);
    check(&seal[1..]).assert_status(400).assert_shows(&["64"]);

    t.node().database().sql(&format!(
        "UPDATE annals.audit SET actor = '<b>x', action = '<b>y', details = '<b>z'
         WHERE tenant_id = '{}' AND number = 2",
        t.id()
    ));
    check("").ok().assert_shows(&["tampered with", "Row 2"]).assert_hides(&["is intact"]);
    let log = auditor.get(&t.page("/audit")).ok().assert_hides(&["<b>"]);
    log.assert_shows(&["&lt;b&gt;x", "&lt;b&gt;y", "&lt;b&gt;z"]);
}

#[test]
fn every_write_that_an_auditor_tries_is_recorded_as_what_it_was() {
    let t = tenant();
    let auditor = t.member("auditor");
    t.type_text("essay", "hi");
    let writes = annals::dashboard_routes().into_iter();
    let writes = writes.filter(|(method, route)| *method == "POST" && route.starts_with("/t/"));
    // A checkpoint does not fit an address, and a passage must not be in one.
    let reads = ["/verify", "/search", "/search/preview"];
    let writes = writes.filter(|(_, route)| !reads.iter().any(|end| route.ends_with(end)));
    for (tried, (_, route)) in (1..).zip(writes) {
        let fill = |segment| match segment {
            "{tenantId}" => t.id(),
            _ if str::starts_with(segment, '{') => "essay",
            _ => segment,
        };
        auditor
            .submit(&Vec::from_iter(route.split('/').map(fill)).join("/"), &[])
            .assert_status(403);
        let log = t.list("/v1/audit?refused=true");
        assert_eq!(log.len(), tried, "{route}");
        assert!(log[0]["actorName"] == auditor.email, "{route}: {}", log[0]);
        assert_eq!(log[0]["details"]["route"], format!("POST {route}"));
        assert_eq!(log[0]["docId"] == "essay", route.contains("{id}"), "{route}");
    }
    assert_eq!(t.list("/v1/audit?refused=true&action=hold.release").len(), 1);
    auditor.get(&t.page("/audit?refused=true")).ok().assert_shows(&["form “holds › release”"]);
}
