//! Lines as they are written, as people save them, and as they go wrong.

use sha2::{Digest, Sha256};

use super::*;

fn parse(line: &str) -> Line {
    Line::parse(line.as_bytes()).unwrap().unwrap()
}

#[test]
fn lines_are_written_as_they_were_read_and_the_end_has_their_digest() {
    let hash = "5a".repeat(32);
    let lines = [
        r#"{"type":"document","id":"a","snapshot":null}"#,
        r#"{"type":"document","id":"b","format":"text","seq":7,"createdAt":"2023-11-22T04:49:00.000Z","snapshot":""}"#,
        &format!(
            r#"{{"type":"chain","uid":"{}","startHash":"{hash}","headSeq":9,"headHash":"{hash}"}}"#,
            uuid::Uuid::max()
        ),
        r#"{"type":"actor","salt":"000102030405060708090a0b0c0d0e0f"}"#,
        &format!(r#"{{"type":"actor","hash":"{hash}"}}"#),
        r#"{"type":"entry","seq":8,"clientId":"c","userId":"ann","createdAt":"2023-11-22T04:49:00.000Z","patches":[1e400,"\ud800"]}"#,
        r#"{"type":"entry","seq":9,"clientId":"","patches":[]}"#,
        r#"{"type":"snapshot","seq":9,"snapshot":{"z":18446744073709551616,"a":"\u0000"}}"#,
        r#"{"type":"comment","id":"t","thread":{"createdAt":1,"\udc00":1.0}}"#,
        r#"{"type":"version","name":"v","seq":2,"createdAt":"2023-11-22T04:49:00.000Z","state":null}"#,
        r#"{"type":"version","name":"w","seq":9}"#,
    ];
    let (mut writer, mut written) = (Writer::start(), Vec::new());
    for line in lines {
        written.extend(writer.take());
        writer.write(&parse(line));
    }
    written.extend(writer.finish(None));
    let body = format!("{{\"type\":\"archive\",\"version\":1}}\n{}\n", lines.join("\n"));
    let end = format!(r#"{{"type":"end","sha256":"{}"}}"#, hex::encode(Sha256::digest(&body)));
    assert_eq!(String::from_utf8(written).unwrap(), format!("{body}{end}\n"));
}

#[test]
fn every_spelling_of_a_line_reads_the_same() {
    let clean = parse(r#"{"type":"entry","seq":1,"clientId":"c","patches":[{"at":0}]}"#);
    for line in [
        "\u{feff}{\"type\":\"entry\",\"seq\":1,\"clientId\":\"c\",\"patches\":[{\"at\":0}]}\r\n",
        r#"  { "patches": [ { "at": 0 } ], "clientId": "c", "seq": 1.0, "type": "entry" } "#,
        r#"{"type":"entry","seq":1,"clientId":"c","userId":null,"createdAt":null,"patches":[{"at":0}]}"#,
    ] {
        assert_eq!(parse(line), clean, "{line}");
    }
    for blank in ["", " \t\r\n", "\u{feff}\n"] {
        assert_eq!(Line::parse(blank.as_bytes()), Ok(None));
    }
}

#[test]
fn refusals_name_the_cause() {
    let cases: &[(&[u8], &str)] = &[
        (b"\x1f\x8b\x08\x00", "if it is compressed, unpack it"),
        (b"\xff\xfe{\x00", "not UTF-8 at byte 1; save it as UTF-8"),
        (b"{\x00\"\x00", r#"UTF-8: key must be a string at column 2, which has "\0\"\0""#),
        (b"{\"type\":\"document\",\"id\":\"caf\xe9\",\"snapshot\":0}", "not UTF-8 at byte 29"),
        (b"{\"type\":\"document\",\"id\":\"caf\xc3", "cut short"),
        (br#"{"type":"snapshot","seq":1,"snapshot":NaN}"#, r#"at column 39, which has "NaN}""#),
        ("{“type”:1}".as_bytes(), "which has \"“type”"),
        (b"[{\"type\":\"end\"}]", "JSON array"),
        (b"{\r\n", "pretty-printed"),
        (b"{\"type\":\"entry\",\"seq\":1,\"cli", "cut short"),
        (b"{\"type\":\"end\"}\r{\"type\":\"end\"}\r", "CR alone"),
        (b"{\"type\":\"end\"}{\"type\":\"end\"}", "share this line"),
        (b"seq,clientId", "one JSON object in UTF-8, and this one starts with \"seq,clientId\""),
        (br#"{"seq":1}"#, "missing field `type`"),
        (br#"{"type":"actor"}"#, "either `salt` or `hash`"),
        (br#"{"type":"edit"}"#, "`edit`"),
        (br#"{"type":"archive","version":2}"#, "version 2"),
        (br#"{"type":"document","id":"a"}"#, "missing field `snapshot` at column"),
        (br#"{"type":"entry","seq":1,"clientId":"c","userID":"u","patches":[]}"#, "`userID`"),
        (br#"{"type":"entry","seq":1,"clientId":"","userId":"u","patches":[]}"#, "clientId"),
        (br#"{"type":"entry","type":"end"}"#, "duplicate field `type`"),
        (br#"{"type":"comment","id":"t","thread":{}}"#, "`createdAt`"),
    ];
    for (line, cause) in cases {
        let refusal = Line::parse(line).unwrap_err().to_string();
        assert!(refusal.contains(cause), "{refusal:?} does not name {cause:?}");
    }
}
