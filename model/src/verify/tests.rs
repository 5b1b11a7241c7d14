//! Every byte of an export and of a statement matters, and only a statement's layout does not.

use ed25519_dalek::SigningKey;
use serde_json::json;
use uuid::Uuid;

use super::*;
use crate::{
    Entry, Json, Seq, Snapshot, TenantId, Timestamp, Uid,
    archive::{ChainLine, DocumentLine, Line, Seal, Writer},
    chain::{self, ActorProof, Hash, Salt, Walk},
    governance::{Checkpoint, Comparison, Receipt},
    signature::Signed,
};

const UID: Uid = Uid(Uuid::from_u128(0xabc));
const TENANT: TenantId = TenantId(Uuid::from_u128(0xdef));

fn key() -> SigningKey {
    SigningKey::from_bytes(&[7; 32])
}

fn keys() -> [PublicKey; 2] {
    [SigningKey::from_bytes(&[8; 32]), key()].map(|key| PublicKey(key.verifying_key()))
}

/// The lines of a document with an entry for each word, and a checkpoint of its head. The second
/// entry's author is erased.
fn history(words: &[&str]) -> (Vec<Line>, Checkpoint) {
    let start = Snapshot { seq: Seq::ZERO, state: Json::parse("0").unwrap() };
    let (id, format) = ("a".parse().unwrap(), crate::FormatName::OPAQUE);
    let start_hash = chain::genesis(UID, &format, &start);
    let (mut walk, mut entries) = (Walk::new(Seq::ZERO, start_hash, None), Vec::new());
    for (seq, word) in (1..).zip(words) {
        let (client, proof) = match seq {
            2 => ("", ActorProof::Erased(Hash([0xab; 32]))),
            _ => ("c", ActorProof::Salted(Salt([0xcd; 16]))),
        };
        let entry = json!({"seq": seq, "clientId": client, "createdAt": seq, "patches": [word]});
        let entry: Entry = serde_json::from_str(&entry.to_string()).unwrap();
        walk.step(&entry, proof);
        entries.extend([Line::Actor(proof), Line::Entry(entry.into())]);
    }
    let checkpoint = Checkpoint {
        tenant_id: TENANT,
        doc_id: "a".parse().unwrap(),
        uid: UID,
        seq: walk.seq,
        hash: walk.link,
        epoch: 0,
        issued_at: Timestamp::from_millis(9).unwrap(),
    };
    let opening = vec![
        Line::Document(DocumentLine {
            id,
            format: Some(format),
            created_at: None,
            start,
            seq_at: None,
        }),
        Line::Chain(ChainLine { uid: UID, start_hash, head_seq: walk.seq, head_hash: walk.link }),
    ];
    ([opening, entries].concat(), checkpoint)
}

fn export(lines: &[Line]) -> Vec<u8> {
    let mut writer = Writer::start();
    lines.iter().for_each(|line| writer.write(line));
    let seal = Signed::new(Seal { sha256: writer.digest(), tenant_id: TENANT }, &key());
    writer.finish(Some(&seal))
}

fn check(file: &[u8], checkpoint: Option<&Checkpoint>) -> Result<Vec<Export>, Failure> {
    let keys = keys();
    let mut check = ArchiveCheck::new(&keys, checkpoint);
    file.split_inclusive(|&byte| byte == b'\n').try_for_each(|line| check.add(line))?;
    check.finish()
}

/// Each file that differs from `file` by one byte: changed, in its case too, dropped or added.
fn variants(file: &[u8]) -> impl Iterator<Item = Vec<u8>> {
    (0..file.len()).flat_map(move |at| {
        let byte = file[at];
        let middles = [vec![byte ^ 1], vec![byte ^ 0x20], vec![], vec![byte, b'0']];
        middles.map(|middle| [&file[..at], &middle, &file[at + 1..]].concat())
    })
}

fn receipt() -> Signed<Receipt> {
    let counts = crate::governance::ErasureCounts { entries: 3, ..Default::default() };
    let receipt = json!({
        "receiptId": UID, "tenantId": TENANT, "kind": "user", "subject": Hash([0xef; 32]),
        "erasedAt": 5, "counts": counts, "reason": "Art. 17 é",
    });
    Signed::new(serde_json::from_value(receipt).unwrap(), &key())
}

#[test]
fn no_byte_of_an_export_can_change() {
    let file = export(&history(&["one", "two"]).0);
    let twice = check(&file.repeat(2), None).unwrap();
    assert_eq!(twice.iter().map(|it| (it.documents, it.entries)).collect::<Vec<_>>(), [(1, 2); 2]);
    let spaced = (0..=file.len()).map(|at| [&file[..at], b" ", &file[at..]].concat());
    let cut = (1..file.len()).map(|length| file[..length].to_vec());
    for variant in variants(&file).chain(spaced).chain(cut) {
        assert!(check(&variant, None).is_err(), "{}", String::from_utf8_lossy(&variant));
    }
}

#[test]
fn a_signature_does_not_excuse_a_broken_chain() {
    let (mut lines, _) = history(&["one", "two"]);
    let Some(Line::Entry(erased)) = lines.last_mut() else { unreachable!() };
    (erased.client_id, erased.user_id) = ("c".parse().unwrap(), Some("framed".parse().unwrap()));
    for lines in [&lines[..], &lines[..4]] {
        let failure = check(&export(lines), None).unwrap_err().to_string();
        assert!(failure.contains("document on line 2 do not lead to the head"), "{failure}");
    }
}

#[test]
fn a_checkpoint_binds_even_the_holder_of_the_key() {
    let (_, checkpoint) = history(&["one", "two"]);
    let against = |words| check(&export(&history(words).0), Some(&checkpoint));
    let matches = Compared {
        comparison: Comparison::Matches,
        start: Seq::ZERO,
        is_start_chained: true,
        receipt_id: None,
    };
    assert_eq!(against(&["one", "two", "three"]).unwrap()[0].compared, Some(matches));
    for words in [&["one"][..], &["won", "two", "three"]] {
        assert!(matches!(against(words), Err(Failure::Contradicted(_))), "{words:?}");
    }
    assert!(matches!(check(&export(&[]), Some(&checkpoint)), Err(Failure::Contradicted(_))));

    let (mut lines, _) = history(&["one", "two"]);
    let Line::Document(document) = &mut lines[0] else { unreachable!() };
    document.start.state = Json::parse("1").unwrap();
    let compared = check(&export(&lines), Some(&checkpoint)).unwrap()[0].compared;
    assert_eq!(compared, Some(Compared { is_start_chained: false, ..matches }));
}

#[test]
fn no_byte_of_a_statement_can_change() {
    let checkpoint = Signed::new(history(&["one"]).1, &key());
    for file in [serde_json::to_vec(&receipt()), serde_json::to_vec(&checkpoint)] {
        let file = file.unwrap();
        assert_eq!(statements(&file, &keys()).unwrap().len(), 1);
        for variant in variants(&file) {
            let text = String::from_utf8_lossy(&variant);
            assert!(statements(&variant, &keys()).is_err(), "{text}");
        }
    }
}

#[test]
fn a_statement_may_be_laid_out_anew() {
    let sorted = serde_json::to_string_pretty(&serde_json::to_value(receipt()).unwrap()).unwrap();
    let resaved = format!("\u{feff}\n{sorted}\n\n{sorted}\n").replace('\n', "\r\n");
    let verified = statements(resaved.replace('é', "\\u00e9").as_bytes(), &keys());
    assert_eq!(verified, Ok(vec![Verified::Receipt(receipt()); 2]));
}

#[test]
fn refusals_of_statements_name_the_cause() {
    let text = serde_json::to_string(&receipt()).unwrap();
    for (file, cause) in [
        (text.replace(r#""entries":"#, r#""entries":9,"entrie\u0073":"#), "a field twice"),
        (text.replacen('{', r#"{"approvedBy":"me","#, 1), "gained the field `approvedBy`"),
        (text.replace(r#""entries":3"#, r#""entries":3.5"#), "other values"),
        (text.replace(r#""held":0"#, r#""held":1e-400"#), "other values"),
        (text.clone() + &text.replace("user", "tenant"), "statement number 2"),
        (text.replace("signature", "sign"), "not signed"),
        (text.replace(&receipt().key_id, "00000000"), "retired"),
        (format!("[{text},[]]"), "number 2 is no export"),
        (format!(r#"{{"items":[{text}],"next":null}}"#), "jq '.items[]'"),
        (text.chars().flat_map(|c| [c, '\0']).collect(), "not JSON in UTF-8"),
        ("\n".into(), "empty"),
        ("[".repeat(100_000), "cut short"),
    ] {
        let failure = statements(file.as_bytes(), &keys()).unwrap_err().to_string();
        assert!(failure.contains(cause), "{failure:?} does not name {cause:?}");
    }
}
