//! The dry run, the confirmation and the receipt.

use std::fs;

use annals_tests::*;

use super::{comment, link, send};

fn dry_run(t: &Tenant, person: &Person, kind: &str, id: &str) -> Reply {
    person.get(&t.page(&format!("/erasures/new?kind={kind}&id={}", encode(id))))
}

#[test]
fn only_the_typed_id_confirms_an_erasure() {
    let t = tenant();
    let (admin, erasures, id) = (t.member("admin"), t.page("/erasures"), "<b>\"a\" & b");
    t.type_text(id, "hello");
    let dry = dry_run(&t, &admin, "document", id).ok();
    let dry = dry.assert_shows(&["<dt>Edits</dt><dd>5</dd>"]).assert_hides(&["<b>"]);
    for wrong in ["", " ", "yes", &id.to_uppercase()] {
        let refused = send(&admin, &dry, &erasures, &[("confirm", wrong), ("reason", "case 7")]);
        refused.assert_status(400).assert_shows(&["Nothing was erased", r#"value="case 7""#]);
    }
    let wordy = send(&admin, &dry, &erasures, &[("confirm", id), ("reason", &"r".repeat(1001))]);
    wordy.assert_status(400).assert_shows(&["at most 1000 bytes", "Erase for good"]);
    let baited = admin.get(&t.page("/erasures/new?kind=user&id=ann&confirm=bait"));
    baited.ok().assert_hides(&["bait"]);
    assert_eq!(t.head(id), 5);

    send(&admin, &dry, &erasures, &[("confirm", &format!("{id} "))]).assert_status(303);
    t.append(id, [insert(6, 0, "x")]).assert_status(404).assert_has(json!({"erased": true}));
    let twice = send(&admin, &dry, &erasures, &[("confirm", id)]).assert_status(404);
    admin.get(&link(&twice, "A document")).ok().assert_shows(&["A document was erased"]);
}

#[test]
fn a_persons_comments_stay_or_go_as_the_dry_run_said() {
    for deletes in [false, true] {
        let t = tenant();
        let admin = t.member("admin");
        t.type_text("essay", "hi");
        comment(&t, "essay", "ann");
        let mut dry = dry_run(&t, &admin, "user", "ann").ok();
        if deletes {
            dry = admin.get(&link(&dry, "Delete them too")).ok();
        }
        send(&admin, &dry, &t.page("/erasures"), &[("confirm", "ann")]).assert_status(303);
        t.get("/v1/users/ann").assert_status(404);
        assert_eq!(t.list("/v1/docs/essay/comments").is_empty(), deletes);
        assert_eq!(t.state("essay", None), "hi");
    }
}

#[test]
fn the_dry_run_tells_what_a_hold_or_a_format_keeps() {
    let t = tenant();
    let auditor = t.member("auditor");
    t.type_text("held", "hi");
    t.create("blob", "opaque", json!(0));
    t.fill("blob", 1..=3);
    t.hold("document", "held");
    dry_run(&t, &auditor, "history", "held")
        .assert_status(409)
        .assert_shows(&["These holds are in the way", "a case"]);
    dry_run(&t, &auditor, "history", "blob").ok().assert_shows(&["leaves 3 edits"]);
    dry_run(&t, &auditor, "tenant", "x").assert_status(400);
    dry_run(&t, &auditor, "user", "nobody").assert_status(404).assert_shows(&[r#"value="nobody""#]);
    (dry_run(&t, &auditor, "user", "ann").ok())
        .assert_shows(&["name in 1 document under a hold", "Only an admin"])
        .assert_hides(&["Erase for good"]);
}

#[test]
fn a_receipt_is_found_by_its_id_and_checked_by_the_command_on_its_page() {
    let t = tenant();
    let auditor = t.member("auditor");
    t.type_text("essay", "hi");
    let erase = |kind, id| {
        t.post("/v1/erasures", json!({"kind": kind, "id": id, "reason": format!("case {kind}")}))
            .ok()
    };
    let (receipt, _) = (erase("user", "ann"), erase("history", "essay"));
    for search in ["id=ann&kind=", "id=&kind=user"] {
        let found = auditor.get(&t.page(&format!("/erasures?{search}"))).ok();
        found.assert_shows(&["case user", "2 edits"]).assert_hides(&["case history"]);
    }
    auditor.get(&t.page("/erasures?id=an")).ok().assert_shows(&["No such receipt"]);
    auditor.get(&t.page("/erasures?id=..")).assert_status(400).assert_shows(&[r#"value="..""#]);

    let path = format!("/erasures/{}", receipt.str("receiptId"));
    let shown = auditor.get(&t.page(&path)).ok().assert_shows(&[">Valid<"]);
    let (file, folder) = (auditor.get(&link(&shown, "Download the receipt")).ok(), scratch());
    assert_eq!(file.json(), receipt.json());
    fs::write(folder.join("receipt.json"), &file.text).unwrap();
    let command = shown.text.split_once("<code>annals ").unwrap().1.split('<').next().unwrap();
    annals(&Vec::from_iter(command.split(' '))).current_dir(&folder).run().ok();

    let other = tenant();
    other.member("admin").get(&other.page(&path)).assert_status(404);
    t.node().database().sql(&format!(
        "UPDATE annals.receipts SET receipt = replace(receipt, 'case', 'vase') WHERE tenant_id = '{}'",
        t.id()
    ));
    auditor.get(&t.page(&path)).ok().assert_shows(&["does not match"]).assert_hides(&[">Valid<"]);
}

#[test]
fn the_pages_and_the_command_say_that_nothing_or_not_everything_was_erased() {
    let t = tenant();
    let admin = t.member("admin");
    let key = t.get("/v1/signing-key").ok().text;
    let check = |kind: &str, id: &str, extent: &str| {
        let said = format!("{extent} was erased");
        let dry = dry_run(&t, &admin, kind, id).assert_shows(&[&format!("{extent} would be")]);
        let sent = send(&admin, &dry, &t.page("/erasures"), &[("confirm", id)]);
        let shown = admin.get(sent.header("location")).ok().assert_shows(&[&said]);
        shown.assert_hides(&["person was erased", "history was erased", "is done"]);
        admin.get(&t.page(&format!("/erasures?id={id}"))).assert_shows(&[&said]);
        let file = admin.get(&format!("{}/download", sent.header("location"))).ok().text;
        let ran = annals(&["verify", "-", "--public-key", &key]).stdin(file).run().ok();
        assert!(ran.stdout.contains(&said), "{ran:?}");
    };
    t.type_text("held", "hi");
    t.hold("document", "held");
    check("user", "ann", "Nothing");
    t.create("blob", "opaque", json!(0));
    t.fill("blob", 1..=3);
    check("user", "ann", "Not everything");
    check("history", "blob", "Nothing");
}
