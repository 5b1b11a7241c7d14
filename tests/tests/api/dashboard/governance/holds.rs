//! Placing, exporting and releasing holds.

use annals_tests::*;

use super::{comment, link};

#[test]
fn a_hold_protects_and_exports_what_it_covers_until_its_release() {
    let t = tenant();
    let (admin, auditor) = (t.member("admin"), t.member("auditor"));
    t.type_text("case/1", "hi");
    t.type_text("other", "no");
    comment(&t, "case/1", "bo");
    let form = [("kind", "prefix"), ("id", "case/"), ("reason", "<i>Doe</i> v. Roe")];
    let placed = admin.act(&t.page("/holds"), &form);
    let placed =
        placed.assert_shows(&["docs/case%2F1", "&lt;i&gt;Doe"]).assert_hides(&["docs/other"]);
    t.delete("/v1/docs/case%2F1").assert_problem(409, "legal_hold");
    t.delete("/v1/docs/case%2F1/comments/t").ok();

    let export = link(&placed, "Export the evidence");
    let archive = auditor.get(&export).ok().assert_shows(&["keptComment", r#"{"type":"end""#]);
    assert!(archive.header("content-disposition").starts_with("attachment"));
    archive.assert_hides(&[r#""other""#]);
    assert!(t.list("/v1/audit?action=hold.export")[0]["actorName"] == auditor.email);

    let hold = export.strip_suffix("/export").unwrap();
    auditor.get(&t.page("/holds")).ok().assert_shows(&[hold]).assert_hides(&["Place hold"]);
    auditor.get(hold).ok().assert_hides(&["/release"]);
    admin.act(&format!("{hold}/release"), &[]).assert_shows(&["is released", "No holds"]);
    admin.get(hold).ok().assert_shows(&["Released hold"]).assert_hides(&["/release\""]);
    t.delete("/v1/docs/case%2F1").ok();
}

#[test]
fn a_hold_on_a_mistyped_id_says_that_it_covers_nothing() {
    let t = tenant();
    let admin = t.member("admin");
    t.type_text("essay", "hi");
    for (kind, id, covers) in
        [("document", "essay ", false), ("user", "ann", true), ("tenant", "", true)]
    {
        let placed = admin.act(&t.page("/holds"), &[("kind", kind), ("id", id), ("reason", "r")]);
        assert_eq!(placed.text.contains("covers no document"), !covers, "{kind}");
    }
}

#[test]
fn the_form_is_filled_in_by_a_link_and_after_a_refusal() {
    let t = tenant();
    let admin = t.member("admin");
    let filled = [r#"value="user" selected"#, r#"value="a&quot;b""#];
    admin.get(&t.page("/holds?kind=user&id=a%22b")).ok().assert_shows(&filled);
    let refused =
        admin.submit(&t.page("/holds"), &[("kind", "user"), ("id", "a\"b"), ("reason", " ")]);
    refused.assert_status(400).assert_shows(&filled).assert_shows(&["say why"]);
    assert_eq!(t.list("/v1/holds"), [] as [Value; 0]);
}
