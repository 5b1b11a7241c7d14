//! Verifying and exporting, which an auditor may do.

use annals_tests::*;

use super::{essay, notes};

#[test]
fn a_checkpoint_can_be_pasted_back_however_it_was_saved() {
    let t = tenant();
    let (page, auditor) = (essay(&t), t.member("auditor"));
    let verify = |text: &str| auditor.get(&format!("{page}/verify?checkpoint={}", encode(text)));
    verify("").ok().assert_shows(&["This history is intact", "4 edits"]);
    let saved = auditor.get(&format!("{page}/checkpoint")).ok().text;
    verify(&format!("\u{feff}{}\r\n", saved.replace('\n', "\r\n")))
        .ok()
        .assert_shows(&["It continues"]);
    verify(&saved[..40]).assert_status(400).assert_shows(&["paste the whole"]);
    verify("</textarea><i>").assert_status(400).assert_shows(&["&lt;i&gt;"]).assert_hides(&["<i>"]);
    let foreign = auditor.get(&format!("{}/checkpoint", notes(&t))).ok().text;
    verify(&foreign).ok().assert_shows(&["does not verify"]).assert_hides(&["intact"]);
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
