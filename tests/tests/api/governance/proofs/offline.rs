//! `annals verify`, which is given no server.

use std::fs;

use annals_tests::*;

use super::*;

#[test]
fn an_export_verifies_plain_or_packed_and_not_once_changed() {
    let t = scene();
    t.put("/v1/docs/a/comments/t", json!({"createdAt": 1, "text": "Agreed"})).ok();
    t.type_text("b", "Hi");
    let (archive, packed) = (export(&t), scratch().join("all.jsonl.gz"));
    t.annals(&["export", "-o"]).arg(&packed).run().ok();
    let verify_packed = || annals(&["verify", "--public-key", &public_key(&t)]).arg(&packed);
    for verify in [verify_file(&t, &archive), verify_packed()] {
        let said = verify.run().ok().stdout;
        assert!(said.contains("2 documents and 10 entries") && said.contains(t.id()), "{said}");
    }
    assert_eq!(verify_file(&t, archive.repeat(2)).run().ok().stdout.lines().count(), 2);

    let (body, _) = archive.trim_end().rsplit_once('\n').unwrap();
    let first_entry = archive.lines().find(|line| line.contains(r#""type":"entry""#)).unwrap();
    for (changed, cause) in [
        (archive.replacen("red", "rod", 1), "the document on line 2"),
        (archive.replacen("bob", "rob", 1), "the document on line 2"),
        (archive.replace("Agreed", "Argued"), "not those it signs"),
        (archive.replace(t.id(), tenant().id()), "not as it was signed"),
        (archive.replace(&format!("{first_entry}\n"), ""), "line 5 has entry 2 where entry 1"),
        (format!("{body}\n"), "cut short"),
        (archive.clone() + first_entry + "\n", "follows the `end` line"),
        (archive.replace('\n', "\r\n"), "CRLF"),
        (format!("\u{feff}{archive}"), "byte order mark"),
        (archive.clone() + "\n", "blank"),
        (archive.trim_end().to_owned(), "final newline"),
        (archive.replace(",\"", ",\n  \""), "an archive that was laid out anew"),
    ] {
        let ran = verify_file(&t, changed).run().assert_failure(&["no longer verifies", cause]);
        assert_eq!(ran.stdout, "");
    }
    let whole = fs::read(&packed).unwrap();
    fs::write(&packed, &whole[..whole.len() - 1]).unwrap();
    verify_packed().run().assert_failure(&["cut short or damaged"]);
}

#[test]
fn a_receipt_or_checkpoint_verifies_in_any_layout_and_with_no_other_value() {
    let t = scene();
    let kept = checkpoint(&t);
    let receipt = t.delete("/v1/docs/a").assert_status(200).json().clone();
    for (statement, name, number) in
        [(kept, "checkpoint of `a`", "seq"), (receipt, "receipt", "entries")]
    {
        let resaved = format!("\u{feff}{statement:#}\n").replace('\n', "\r\n");
        for file in [statement.to_string(), resaved] {
            assert!(verify_file(&t, file).run().ok().stdout.contains(name));
        }
        let changed =
            statement.to_string().replace(&format!("{number}\":8"), &format!("{number}\":9"));
        verify_file(&t, changed).run().assert_failure(&["no longer verifies", "other values"]);
    }
}

#[test]
fn an_export_after_a_rollback_contradicts_the_checkpoint() {
    let t = scene();
    let restore = backup(&t);
    t.append("a", [word(9, "nine ")]).ok();
    let kept = checkpoint(&t).to_string();
    sql(&t, &restore);
    let against = |checkpoint: &str| {
        verify_file(&t, export(&t)).arg("--checkpoint=-").stdin(checkpoint).run()
    };
    against(&kept).assert_failure(&["does not agree with the checkpoint", "had reached 9"]);
    against(&kept.replace("seq\":9", "seq\":8"))
        .assert_failure(&["standard input no longer verifies"]);
}

#[test]
fn what_proves_nothing_is_refused_with_its_cause() {
    let t = scene();
    let memory = Node::memory().tenant();
    memory.type_text("a", "Hi");
    let handmade = "{\"type\":\"document\",\"id\":\"a\",\"snapshot\":0}\n";
    for (file, cause) in
        [(&*export(&memory), "no signature"), (handmade, "does not start as"), ("", "empty")]
    {
        verify_file(&t, file).run().assert_failure(&["cannot be verified", cause]);
    }

    let foreign = Database::fresh().node_with(&[("ANNALS_SECRET", &SECRET.repeat(2))]).tenant();
    verify_file(&foreign, export(&t)).run().assert_failure(&["cannot be verified", "signing key"]);
    let key = public_key(&t);
    verify_file(&foreign, export(&t)).arg("--public-key").arg(&key).run().ok();

    let run = |file, key: &str| annals(&["verify", file, "--public-key", key]).run();
    run("nowhere", &key).assert_failure(&["cannot read nowhere"]);
    run("-", &key[..8]).assert_failure(&["--public-key", "/v1/signing-key"]);
}
