//! The pages of retention, holds, erasures and the audit log.

mod audit;
mod erasures;
mod holds;
mod retention;
mod search;

use annals_tests::*;

use crate::governance::retention::{TEN, aged, set_rules};

/// The address of the link that reads `label`.
#[track_caller]
fn link(page: &Reply, label: &str) -> String {
    let Some((before, _)) = page.text.split_once(&format!(">{label}</a>")) else {
        panic!("no link {label:?} in {}", page.text)
    };
    attribute(before.rsplit_once("<a ").expect("a link").1, "href")
}

fn attribute(tag: &str, name: &str) -> String {
    let value = tag.split_once(&format!("{name}=\"")).and_then(|(_, rest)| rest.split('"').next());
    let entities = [("&quot;", "\""), ("&lt;", "<"), ("&gt;", ">"), ("&amp;", "&")];
    let unescape = |text: String, (entity, character)| text.replace(entity, character);
    entities.into_iter().fold(value.unwrap_or_default().to_owned(), unescape)
}

/// Posts the page's hidden fields to `path`, along with `typed`.
fn send(person: &Person, page: &Reply, path: &str, typed: &[(&str, &str)]) -> Reply {
    let tags = page.text.split("<input ").skip(1).filter_map(|rest| rest.split('>').next());
    let hidden = tags.filter(|tag| attribute(tag, "type") == "hidden");
    let hidden =
        Vec::from_iter(hidden.map(|tag| (attribute(tag, "name"), attribute(tag, "value"))));
    let hidden = hidden.iter().map(|(name, value)| (name.as_str(), value.as_str()));
    person.submit(path, &Vec::from_iter(hidden.chain(typed.iter().copied())))
}

fn comment(t: &Tenant, doc: &str, user: &str) {
    let thread = json!({"createdAt": 1, "comments": [{"userId": user, "text": "Too short"}]});
    t.put(&format!("/v1/docs/{}/comments/t", encode(doc)), thread).ok();
}

#[test]
fn the_pages_are_sound_in_a_browser() {
    let (t, empty, long) = (tenant(), tenant(), "W".repeat(512));
    let admin = t.member("admin").join(&empty, "auditor");
    for id in ["contracts/acme", "notes/monday", "scratch/idea", "old", &long] {
        aged(&t, id, "text", &TEN);
    }
    comment(&t, "notes/monday", "bo");
    t.scoped(&["read"]).delete("/v1/docs/old").assert_status(403);
    set_rules(
        &t,
        json!([
            {"prefix": "", "maxAgeDays": 45, "keepAtLeastDays": 30},
            {"prefix": "scratch/", "eraseIdleAfterDays": 7},
            {"prefix": long, "keepSnapshots": 2},
            {"prefix": "minutes/"},
        ]),
    );
    let (hold, idle) = (t.hold("prefix", "contracts/"), t.hold("user", &long));
    t.post("/v1/holds", json!({"kind": "document", "id": "x", "reason": "R".repeat(2000)})).ok();
    t.delete("/v1/docs/contracts%2Facme").assert_status(409);
    t.delete("/v1/docs/old").ok();
    t.state(&long, 2);
    let erased = t.post("/v1/erasures", json!({"kind": "user", "id": "bo", "reason": "Case 4711"}));
    admin.survey(&[
        ("retention-empty", empty.page("/retention")),
        ("holds-empty", empty.page("/holds")),
        ("erasures-empty", empty.page("/erasures")),
        ("retention", t.page("/retention")),
        ("rule", t.page("/retention/rule")),
        ("preview", t.page("/retention/preview")),
        ("proposal", t.page("/retention/preview?edit=change&was=&maxAgeDays=35")),
        ("holds", t.page("/holds")),
        ("hold", t.page(&format!("/holds/{hold}"))),
        ("hold-long", t.page(&format!("/holds/{idle}"))),
        ("erasures", t.page("/erasures")),
        ("erasure-new", t.page("/erasures/new")),
        ("erasure-person", t.page("/erasures/new?kind=user&id=ann")),
        ("erasure-long", t.page(&format!("/erasures/new?kind=document&id={long}"))),
        ("receipt", t.page(&format!("/erasures/{}", erased.str("receiptId")))),
        ("audit", t.page("/audit")),
        ("audit-empty", t.page("/audit?doc=none")),
        ("audit-verify", t.page("/audit/verify")),
    ]);
}
