//! A signed file verifies while what was signed is the same, and says so when it is not.

use super::*;

fn key(t: &Tenant) -> String {
    t.get("/v1/signing-key").str("publicKey").to_owned()
}

fn verify(key: &str, file: impl AsRef<[u8]>) -> Ran {
    annals(&["verify", "-", "--public-key", key]).stdin(file).run()
}

/// A checkpoint and a receipt, one on each line.
fn statements(t: &Tenant) -> String {
    let checkpoint = t.get("/v1/docs/café/checkpoint").ok().text;
    let erasure = json!({"kind": "document", "id": "log", "reason": "<Art. 17/é>"});
    format!("{checkpoint}\n{}\n", t.post("/v1/erasures", erasure).ok().text)
}

#[test]
fn an_export_that_was_written_again_no_longer_verifies() {
    let t = scene();
    let (key, clean) = (key(&t), t.get("/v1/export?snapshots=all").ok().text);
    for (name, file) in respelt(&clean) {
        eprintln!("With {name}:");
        verify(&key, file).assert_failure(&["no longer verifies"]);
    }
    let others = [
        (json!(values(&clean)).to_string().into(), "laid out anew"),
        (clean.replace("\":", "\": ").into(), "line 1 was written again"),
    ];
    for (file, cause) in not_utf8(&clean).into_iter().chain(others) {
        verify(&key, file).assert_failure(&["no longer verifies", cause]);
    }
    let swapped = annals(&["verify", "kept.json", "--checkpoint=-", "--public-key", &key]);
    swapped.stdin(clean).run().assert_failure(&["cannot be verified: it is an archive"]);
}

#[test]
fn statements_verify_in_any_spelling_of_their_values() {
    let t = scene();
    let (key, clean) = (key(&t), statements(&t));
    let expected = verify(&key, &clean).ok().stdout;
    assert_eq!(expected.lines().count(), 2);
    let others = [
        ("an array", format!("{:#}", json!(values(&clean)))),
        ("joined files", clean.lines().map(|line| format!("\u{feff}{line}")).collect()),
    ];
    for (name, file) in respelt(&clean).into_iter().chain(others) {
        assert_eq!(verify(&key, file).ok().stdout, expected, "{name}");
    }
}

#[test]
fn the_server_takes_a_checkpoint_in_any_spelling_of_its_values() {
    let t = scene();
    let request = json!({"checkpoint": t.get("/v1/docs/café/checkpoint").ok().json()});
    for (name, body) in respelt(&format!("{request}\n")) {
        let verdict = t.post("/v1/docs/café/verify", body).ok();
        assert_eq!(verdict["checked"]["checkpoint"], "matches", "{name}");
    }
}

#[test]
fn a_changed_statement_no_longer_verifies_and_the_change_is_named() {
    let t = scene();
    let (key, clean) = (key(&t), statements(&t));
    let texts = [
        (clean.replace("Z\"", "+00:00\""), "`issuedAt` rewritten, which was signed as \"2"),
        (
            clean.replace(r#""kind""#, r#""link":null,"kind""#),
            "number 2 has gained the field `link`",
        ),
        (clean.replace("é>", "Ã©>"), "number 2 has other values"),
        (clean[..clean.len() - 9].to_owned(), "number 2 is cut short"),
    ];
    let texts = texts.map(|(text, cause)| (text.into_bytes(), cause));
    for (file, cause) in texts.into_iter().chain(not_utf8(&clean)) {
        assert_eq!(verify(&key, file).assert_failure(&["no longer verifies", cause]).stdout, "");
    }
}

#[test]
fn a_public_key_is_taken_as_it_is_pasted() {
    let t = scene();
    let (key, file, reply) = (key(&t), statements(&t), t.get("/v1/signing-key"));
    let other = "11qYAYKxCrfVS/7TyWQHOg7hcvPapiMlrwIaaPcHURo=";
    let retired = json!([{"keyId": reply["keyId"], "publicKey": key, "retiredAt": 1}]);
    for pasted in [
        format!("\u{feff}{key}\r\n"),
        format!("  \"{key}\","),
        format!("'{key}'"),
        key.replace('=', ""),
        format!("{:#}", reply.json()),
        json!({"keyId": "d75a9801", "publicKey": other, "retired": retired}).to_string(),
    ] {
        verify(&pasted, &file).ok();
    }
    verify(other, &file).assert_failure(&["cannot be verified", reply.str("keyId")]);
    for wrong in [reply.str("keyId"), &key[1..], "key.txt", ""] {
        verify(wrong, &file).assert_failure(&["--public-key", "`publicKey`", "44 characters"]);
    }
}
