//! Source documents that Annals cannot take as they are. None of them stops another.

use annals_tests::{json, tenant};

use super::{
    assert_report,
    tables::{Tables, thread},
};

#[test]
fn gaps_are_named_and_no_cut_document_passes_for_whole() {
    let (tables, t) = (Tables::new(), tenant());
    for doc in ["after", "bare", "before", "late", "past", "whole"] {
        tables.type_to(doc, 35);
    }
    tables.lose("after", 33, 33);
    tables.lose("before", 4, 5);
    tables.lose("before", 12, 12);
    tables.lose("past", 27, 35);
    tables
        .sql("DELETE FROM collab_snapshots WHERE doc_id = 'bare' OR (doc_id = 'late' AND seq = 0)");
    let words = [
        "`after`: NOT IMPORTED: the source's log has a gap at seq 33, so seq 35 cannot be reached",
        "as of seq 32 with --up-to-gaps",
        "`bare`: NOT IMPORTED: the source has no snapshot",
        "`before`: DIFFERS: the source's log has a gap at seqs 4-5, 12, so its history in Annals \
         starts at seq 20, not 0",
        "`late`: DIFFERS: the source has entries from seq 1 but no snapshot before seq 10",
        "`past`: DIFFERS: the source's log has a gap at seqs 27-30",
        "1 of 6 documents",
    ];
    for _each_run in 0..2 {
        assert_report(tables.import(&t, &[]), 3, &words);
    }
    for (doc, earliest) in [("before", 20), ("late", 10), ("past", 30), ("whole", 0)] {
        tables.assert_same(&t, doc, earliest);
    }
    assert_eq!(t.list("/v1/docs").len(), 4);

    let cut = "`after`: INCOMPLETE, at seq 32 of 35: the source's log has a gap at seq 33";
    assert_report(tables.import(&t, &["--up-to-gaps"]), 3, &[cut]);
    tables.sql("INSERT INTO collab_entries VALUES ('after', 33, 'tab', null, '[]', '2024-01-01 00:00:33Z')");
    tables.lose("whole", 7, 7);
    let words =
        ["2 of 6 documents", "`whole`: the source's log has a gap at seq 7; Annals has those"];
    assert_report(tables.import(&t, &[]), 3, &words);
    tables.assert_same(&t, "after", 0);
}

#[test]
fn refused_rows_are_named() {
    let (tables, t) = (Tables::new(), tenant());
    let good = ["A", "a/b", "z", "é'😀"];
    for doc in
        good.into_iter().chain(["..", "bell\u{7}", "deep", "huge", "patch", "thread", "user"])
    {
        tables.type_to(doc, 12);
    }
    tables.save_thread("thread", "good", thread(1, "Fine"));
    tables.save_thread("thread", "timeless", json!({"text": "When?"}));
    tables.sql(
        r#"UPDATE collab_snapshots SET doc = (repeat('[', 600) || repeat(']', 600))::jsonb
           WHERE doc_id = 'deep' AND seq = 10;
           UPDATE collab_entries SET patches = jsonb_build_array(repeat('x', 33 << 20))
           WHERE doc_id = 'huge' AND seq = 2;
           UPDATE collab_entries SET patches = '[{"at":99,"insert":"x"}]' WHERE doc_id = 'patch' AND seq = 3;
           UPDATE collab_entries SET user_id = '' WHERE doc_id = 'user' AND seq = 4"#,
    );
    let words = [
        "`..`: NOT IMPORTED: an id must not be",
        r"`bell\u0007`: NOT IMPORTED: an id must not contain control characters",
        "`deep`: DIFFERS: the snapshot at seq 10 is left out (a payload may be nested at most 512",
        "`huge`: NOT IMPORTED: Annals cannot take the entry at seq 2 (patches: an entry may be at most 16",
        "`patch`: NOT IMPORTED: it does not replay",
        "`thread`: DIFFERS: the thread `timeless` is left out",
        "`user`: NOT IMPORTED: Annals cannot take the entry at seq 4 (user_id:",
        "4 of 11 documents",
    ];
    let ran = assert_report(tables.import(&t, &["--format", "text"]), 3, &words);
    assert!(
        ran.stdout.lines().any(|line| line.contains("`patch`") && line.contains(" 3")),
        "{ran:#?}"
    );
    good.into_iter().for_each(|doc| tables.assert_same(&t, doc, 0));
    assert_eq!(t.list("/v1/docs/thread/comments").len(), 1);

    tables.sql("DELETE FROM collab_documents WHERE doc_id <> 'A'");
    assert_report(tables.import(&t, &["--format", "opaque"]), 3, &["Annals has it as `text`"]);
}

#[test]
fn a_time_that_runs_backwards_takes_the_one_before() {
    let (tables, t) = (Tables::new(), tenant());
    let set_back = |seq: u64, time: &str| {
        tables.sql(&format!("UPDATE collab_entries SET created_at = '{time}' WHERE seq = {seq}"))
    };
    tables.type_to("a", 3);
    set_back(3, "-infinity");
    tables.import(&t, &[]).ok();
    tables.type_to("a", 5);
    set_back(4, "2020-01-01Z");
    assert_report(tables.import(&t, &[]), 0, &["is now that of the one before: 2."]);
    let times = Vec::from_iter(t.entries("a").into_iter().map(|entry| entry["createdAt"].clone()));
    let expected = ["01.000", "02.001", "02.001", "02.001", "05.004"];
    assert_eq!(times, expected.map(|second| json!(format!("2024-01-01T00:00:{second}Z"))));
}
