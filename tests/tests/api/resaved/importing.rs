//! An archive imports as the clean file does, or is refused with its cause.

use super::*;

fn export(t: &Tenant) -> String {
    t.get("/v1/export?snapshots=all").ok().text
}

/// What a tenant holds, as values.
fn held(t: &Tenant) -> Vec<Value> {
    values(&content(&export(t)).join("\n")).iter().map(with_floats).collect()
}

#[test]
fn another_spelling_imports_as_the_same_and_is_skipped_as_the_same() {
    let t = scene();
    let (clean, expected) = (export(&t), held(&t));
    let mut variants = respelt(&clean);
    variants.extend([
        ("joined", format!("{clean}\u{feff}{clean}")),
        ("offsets", clean.replace("Z\"", "000+00:00\"")),
        (
            "nulls",
            clean
                .replace(r#""state":"é<""#, r#""state":null"#)
                .replace(r#""id":"log""#, r#""id":"log","seq":null"#),
        ),
    ]);
    for (name, file) in variants {
        assert_ne!(file, clean, "{name}");
        let copy = tenant();
        copy.post("/v1/import", &file).ok().assert_has(json!({"documents": 2, "entries": 6}));
        assert_eq!(held(&copy), expected, "{name}");
        for (t, file) in [(&t, &file), (&copy, &clean)] {
            t.post("/v1/import", file).ok().assert_has(json!({"documents": 0, "entries": 0}));
        }
    }
    assert_eq!(export(&t), clean);
    for (from, to, cause) in [
        (r#""a":2"#, r#""a":2.5"#, "entry 1 has other patches"),
        (r#""a":"é""#, r#""a":"e""#, "content at seq 0"),
        (r#""ann""#, r#""Ann""#, "entry 1 has another author"),
    ] {
        let refused = t.post("/v1/import", clean.replace(from, to));
        refused.assert_problem(409, "already_exists").assert_detail(cause);
    }
}

#[test]
fn an_import_says_that_an_export_was_changed() {
    let clean = export(&scene());
    let garbled = clean.replace("Déjà", "DÃ©jÃ ");
    let t = tenant();
    let ran = t.annals(&["import", "-"]).stdin(&garbled).run().ok();
    assert!(ran.stderr.contains("no longer verifies"), "{ran:?}");
    assert_eq!(t.annals(&["import", "-"]).stdin(&clean).run().ok().stderr, "");
    let joined = [&garbled, &clean, &garbled].map(String::as_str).concat();
    t.post("/v1/import", joined).assert_has(json!({"changedExports": 2}));
    assert_eq!(
        t.post("/v1/import", content(&clean)[1..].join("\n")).ok()["changedExports"],
        Value::Null
    );
}

#[test]
fn what_is_not_json_lines_in_utf8_is_named_and_nothing_is_stored() {
    let clean = scene().get("/v1/docs/café/export").ok().text;
    let lines = values(&clean);
    let texts = [
        (lines.iter().map(|line| format!("{line:#}\n")).collect(), "pretty-printed"),
        (json!(lines).to_string(), "JSON array"),
        (format!("{:#}", json!(lines)), "JSON array"),
        (clean.replace('\n', "\r"), "CR alone"),
        (clean.replace('\n', ""), "`curl -d`"),
        (clean.chars().flat_map(|c| [c, '\0']).collect(), "not JSON in UTF-8"),
        (format!("# exported today\n{clean}"), "starts with \"# exported"),
        (clean.replace("Z\"", "\""), "createdAt: must be a time"),
        (clean[..clean.len() - 30].to_owned(), "cut short"),
        (clean[..clean.trim_end().rfind('\n').unwrap()].to_owned(), "no `end` line"),
    ];
    let texts = texts.map(|(text, cause): (String, _)| (text.into_bytes(), cause));
    let t = tenant();
    for (file, cause) in texts.into_iter().chain(not_utf8(&clean)) {
        t.post("/v1/import", &file[..]).assert_problem(400, "invalid_request").assert_detail(cause);
        t.annals(&["import", "-"]).stdin(file).run().assert_failure(&["line ", cause]);
    }
    assert!(t.list("/v1/docs").is_empty());
}

#[test]
fn epoch_seconds_are_not_taken_for_january_1970() {
    let t = tenant();
    let import = |time: Value| {
        let mut line = entry(1, json!([]));
        (line["type"], line["createdAt"]) = (json!("entry"), time);
        t.post(
            "/v1/import",
            format!("{}\n{line}", json!({"type": "document", "id": "a", "snapshot": 0})),
        )
    };
    for seconds in [json!(1_700_628_540), json!(1_700_628_540.25), json!("1700628540")] {
        let refused = import(seconds).assert_problem(400, "invalid_request");
        refused.assert_has(json!({"line": 2})).assert_detail("1700628540 looks like epoch seconds");
    }
    import(json!("1970-01-20T16:23:48.540Z")).ok();
}
