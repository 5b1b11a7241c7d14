//! Changed exports, receipts and checkpoints, given to an import and to verification.

use std::{io::Write, sync::LazyLock};

use annals_model::{
    archive::Line,
    input,
    signature::PublicKey,
    value,
    verify::{self, ArchiveCheck},
};
use annals_tests::*;
use fastrand::Rng;
use flate2::{Compression, write::GzEncoder};

use super::{
    as_text,
    corpus::HISTORIES,
    fuzz,
    mutate::{self, pick},
};

struct Signed {
    key: String,
    /// Each has one document, with every kind of line that a plain export has.
    exports: Vec<String>,
    statements: Vec<Value>,
}

static SIGNED: LazyLock<Signed> = LazyLock::new(|| {
    let t = tenant();
    t.put("/v1/settings", json!({"snapshotEvery": 4})).ok();
    for (index, history) in HISTORIES.iter().enumerate() {
        history.store(&t, &index.to_string(), 6);
    }
    t.create("opaque", "opaque", json!({"a": 1}));
    t.fill("opaque", 1..=4);
    t.put("/v1/docs/opaque/snapshots/2", json!({"snapshot": [2]})).ok();
    let receipt = t.post("/v1/erasures", json!({"kind": "user", "id": "bo", "reason": "7"})).ok();
    let checkpoint = t.get("/v1/docs/opaque/checkpoint").ok();
    let export = |doc: &Value| {
        let path = format!("/v1/docs/{}", doc["id"].as_str().unwrap());
        let replies = json!([{"author": {"id": "cy"}, "createdAt": 2, "body": "Yes"}]);
        let thread = json!({"createdAt": 1, "userId": "ann", "text": "So?", "replies": replies});
        t.put(&format!("{path}/comments/t"), thread).ok();
        t.put(&format!("{path}/versions/sent"), json!({"seq": 2})).ok();
        t.get(&format!("{path}/export")).ok().text
    };
    Signed {
        key: t.get("/v1/signing-key").str("publicKey").to_owned(),
        exports: t.list("/v1/docs").iter().map(export).collect(),
        statements: vec![receipt.json().clone(), checkpoint.json().clone()],
    }
});

fn any_line(rng: &mut Rng) -> &'static str {
    let lines = Vec::from_iter(pick(&SIGNED.exports, rng).lines());
    lines[rng.usize(..lines.len())]
}

fn mutated_line(line: &str, rng: &mut Rng) -> Vec<u8> {
    let [line, donor]: [Value; 2] =
        [line, any_line(rng)].map(|it| serde_json::from_str(it).unwrap());
    mutate::json(&line, &donor, rng)
}

/// One line is changed, dropped, moved or brought in from elsewhere.
fn mutated(export: &str, rng: &mut Rng) -> Vec<u8> {
    let mut lines = Vec::from_iter(export.lines().map(Vec::from));
    let (at, other) = (rng.usize(..lines.len()), rng.usize(..lines.len()));
    match rng.u8(..8) {
        0 => drop(lines.remove(at)),
        1 => lines.swap(at, other),
        2 => lines.insert(at, any_line(rng).into()),
        _ => lines[at] = mutated_line(&as_text(&lines[at]), rng),
    }
    lines.push(Vec::new());
    lines.join(&b'\n')
}

fn is_an_export(file: &[u8]) -> bool {
    SIGNED.exports.iter().any(|export| export.as_bytes() == file)
}

#[test]
fn a_changed_line_is_parsed_or_refused() {
    let make = |rng: &mut Rng| mutated_line(any_line(rng), rng);
    fuzz("archive lines", 2000, make, as_text, |line| Line::parse(line).is_ok());
}

#[test]
fn a_changed_archive_is_refused_or_gives_documents_that_verify() {
    let make = |rng: &mut Rng| {
        let export = pick(&SIGNED.exports, rng);
        // Half of them meet the start of their own history.
        let known = export.lines().skip(1).take(if rng.bool() { rng.usize(1..9) } else { 0 });
        (Vec::from_iter(known).join("\n"), mutated(export, rng))
    };
    let show =
        |(known, archive): &(String, Vec<u8>)| format!("{known}\nthen\n{}", as_text(archive));
    fuzz("imports", 30, make, show, |(known, archive)| {
        let t = tenant();
        if !known.is_empty() {
            t.post("/v1/import", known).ok();
        }
        let reply = t.post("/v1/import", &archive[..]);
        assert!([200, 400, 409, 413, 422].contains(&reply.status), "{reply:?}");
        for doc in t.list("/v1/docs") {
            let path = format!("/v1/docs/{}", encode(doc["id"].as_str().unwrap()));
            t.post(&format!("{path}/verify"), "").assert_has(json!({"ok": true}));
            t.get(&path).ok();
            t.get(&format!("{path}/export")).ok();
        }
        reply.status == 200
    });
}

#[test]
fn only_an_unchanged_export_verifies() {
    let keys: [PublicKey; 1] = [SIGNED.key.parse().unwrap()];
    let make = |rng: &mut Rng| mutated(pick(&SIGNED.exports, rng).as_str(), rng);
    fuzz("verifying exports", 300, make, as_text, |file| {
        let mut check = ArchiveCheck::new(&keys, None);
        let added =
            file.split_inclusive(|byte| *byte == b'\n').try_for_each(|line| check.add(line));
        let verifies = added.and_then(|()| check.finish()).is_ok();
        assert_eq!(verifies, is_an_export(file));
        verifies
    });
}

#[test]
fn only_a_statement_with_its_values_verifies() {
    let (keys, statements) = ([SIGNED.key.parse::<PublicKey>().unwrap()], &SIGNED.statements);
    let make = |rng: &mut Rng| mutate::json(pick(statements, rng), pick(statements, rng), rng);
    fuzz("verifying statements", 500, make, as_text, |file| {
        let verifies = verify::statements(file, &keys).is_ok();
        let read = |json: &[u8]| input::parse::<value::Value>(json).ok();
        let is_same = (statements.iter().flat_map(|it| [it.to_string(), format!("[{it}]")]))
            .any(|same| read(same.as_bytes()) == read(file));
        assert_eq!(verifies, is_same);
        verifies
    });
}

#[test]
fn the_command_gives_a_verdict_on_a_changed_file_plain_or_packed() {
    let gzip = |plain: &[u8]| {
        let mut packer = GzEncoder::new(Vec::new(), Compression::fast());
        packer.write_all(plain).unwrap();
        packer.finish().unwrap()
    };
    // With the verdict that is due. A change to a gzip header may or may not matter.
    let make = |rng: &mut Rng| {
        let export = pick(&SIGNED.exports, rng);
        let changed = mutated(export, rng);
        match rng.u8(..4) {
            0 => ("file.gz", gzip(export.as_bytes()), Some(true)),
            1 => ("file.gz", mutate::bytes(&gzip(export.as_bytes()), rng), None),
            2 => ("file.gz", gzip(&changed), Some(is_an_export(&changed))),
            _ => ("file", changed.clone(), Some(is_an_export(&changed))),
        }
    };
    let show = |(_, file, _): &(&str, Vec<u8>, Option<bool>)| hex::encode(file);
    let folder = scratch();
    fuzz("annals verify", 24, make, show, |(name, file, due)| {
        std::fs::write(folder.join(name), file).unwrap();
        let ran = annals(&["verify", name, "--public-key", &SIGNED.key]).current_dir(&folder).run();
        let verifies = ran.code == Some(0);
        assert!(due.is_none_or(|due| due == verifies), "{ran:?}");
        if !verifies {
            ran.assert_failure(&[name]);
        }
        verifies
    });
}
