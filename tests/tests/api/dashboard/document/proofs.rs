//! Verifying and exporting, which an auditor may do.

use annals_tests::*;

use super::{essay, notes};

#[test]
fn a_checkpoint_can_be_pasted_back_however_it_was_saved() {
    let t = tenant();
    let (page, auditor) = (essay(&t), t.member("auditor"));
    let verify = |text: &str| auditor.submit(&format!("{page}/verify"), &[("checkpoint", text)]);
    verify("").ok().assert_shows(&["This history is intact", "4 edits"]);
    let download = auditor.get(&format!("{page}/checkpoint")).ok();
    assert!(download.header("content-disposition").contains("checkpoint-essay-4.json"));
    let saved = download.text;
    verify(&"long ".repeat(50_000)).assert_status(400).assert_shows(&["not a checkpoint"]);
    verify(&format!("\u{feff}{}\r\n", saved.replace('\n', "\r\n")))
        .ok()
        .assert_shows(&["It continues"]);
    verify(&saved[..40]).assert_status(400).assert_shows(&["paste the whole"]);
    verify("</textarea><i>").assert_status(400).assert_shows(&["&lt;i&gt;"]).assert_hides(&["<i>"]);
    let foreign = auditor.get(&format!("{}/checkpoint", notes(&t))).ok().text;
    let refused = verify(&foreign).assert_status(400).assert_shows(&["of another document"]);
    refused.assert_hides(&["intact", "does not verify"]);
}

#[test]
fn a_damaged_document_keeps_its_heading_and_leads_to_verify() {
    for damage in ["snapshots", "segments"] {
        let t = tenant();
        let (page, auditor) = (essay(&t), t.member("auditor"));
        t.spill();
        let sql =
            format!("UPDATE annals.{damage} SET data = '\\xff00ff' WHERE tenant_id = '{}'", t.id());
        t.node().database().sql(&sql);

        let shown = auditor.get(&format!("{page}?seq=2")).assert_status(500);
        let verify = format!("{page}/verify");
        shown
            .assert_shows(&["<bdi>essay</bdi></h1>", "Sittings", "is damaged", &verify])
            .assert_hides(&["erase the"]);
        auditor.get(&verify).ok().assert_shows(&["does not verify"]);
    }
}

#[test]
fn an_export_is_an_archive_to_save() {
    let (t, other) = (tenant(), tenant());
    let export = t.member("auditor").get(&format!("{}/export", essay(&t))).ok();
    assert!(export.header("content-disposition").starts_with("attachment"));
    other.post("/v1/import", export.text).ok();
    assert_eq!(other.state("essay", 2), "Hello world");
    assert_eq!(t.list("/v1/audit?action=document.export").len(), 1);
}
