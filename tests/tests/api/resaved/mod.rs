//! Files as people save them: written again by Windows, editors and other JSON libraries.

mod importing;
mod verifying;

use annals_tests::*;

/// A tenant with every kind of line, and text that each library escapes in its own way.
fn scene() -> Tenant {
    let t = tenant();
    t.type_text("café", "é<a/😀");
    t.put("/v1/docs/café/comments/t", json!({"createdAt": 1_700_000_000_000_u64, "text": "Déjà"}))
        .ok();
    t.put("/v1/docs/café/versions/v", json!({"seq": 2})).ok();
    t.put("/v1/docs/log", r#"{"snapshot":{"z":1,"a":"é"}}"#).ok();
    t.post("/v1/docs/log/entries", r#"{"entries":[{"clientId":"c","patches":[{"z":1,"a":2}]}]}"#)
        .ok();
    t
}

fn values(file: &str) -> Vec<Value> {
    file.lines().map(|line| line.parse().unwrap()).collect()
}

/// The same JSON values in other bytes.
fn respelt(file: &str) -> Vec<(&'static str, String)> {
    let each_line = |write: &dyn Fn(&Value) -> String| {
        String::from_iter(values(file).iter().map(|line| write(line) + "\n"))
    };
    let ascii = |c: char| match c.is_ascii() {
        true => c.to_string(),
        false => c.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("\\u{unit:04x}")).collect(),
    };
    vec![
        ("a byte order mark", format!("\u{feff}{file}")),
        ("CRLF", file.replace('\n', "\r\n")),
        ("no final newline", file.trim_end().to_owned()),
        ("blank lines", format!("\n{}", file.replace('\n', "\n\n"))),
        ("trailing spaces", file.replace('\n', " \t\n")),
        ("sorted keys", each_line(&Value::to_string)),
        ("Python", String::from_iter(file.replace("\":", "\": ").chars().map(ascii))),
        ("Go and PHP", file.replace('<', "\\u003c").replace('/', "\\/").replace('é', "\\u00E9")),
        ("1.0 for 1", each_line(&|line| with_floats(line).to_string())),
    ]
}

fn with_floats(value: &Value) -> Value {
    match value {
        Value::Number(number) => json!(number.as_f64()),
        Value::Array(items) => items.iter().map(with_floats).collect(),
        Value::Object(fields) => fields.iter().map(|(name, it)| (name, with_floats(it))).collect(),
        other => other.clone(),
    }
}

/// `file` in UTF-16 and in Windows-1252, and behind the header of a zip, each with its cause.
fn not_utf8(file: &str) -> [(Vec<u8>, &'static str); 4] {
    let marked = format!("\u{feff}{file}");
    [
        (marked.encode_utf16().flat_map(u16::to_le_bytes).collect(), "save it as UTF-8"),
        (marked.encode_utf16().flat_map(u16::to_be_bytes).collect(), "save it as UTF-8"),
        (file.chars().map(|c| c.try_into().unwrap_or(b'?')).collect(), "save it as UTF-8"),
        ([b"PK\x03\x04\x14\0\0\0\x08\0\x9d", file.as_bytes()].concat(), "unpack it"),
    ]
}
