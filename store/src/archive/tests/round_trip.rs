//! What goes in comes out.

use annals_model::{Budget, Limit};

use super::*;
use crate::storage::Range;

/// Exports `store`, and checks that the export rebuilds it elsewhere and adds nothing to it.
async fn check(store: &Store) -> String {
    let exported = store.export().await;
    assert!(Store::with(&exported).await.export().await == exported);
    let again = store.import(&exported).await.unwrap();
    assert_eq!((again.documents, again.entries), (0, 0));
    assert!(store.export().await == exported);
    exported
}

#[tokio::test]
async fn a_history_of_many_batches_gives_every_version() {
    let store = Store::new();
    assert_eq!(store.import(&typed("a", "text", 9001)).await.unwrap(), counts(1, 9001, 0, 0));
    for seq in [0, 1, 10, 4096, 4097, 9001] {
        assert_eq!(store.text("a", seq).await, text_at(seq));
    }
    let doc = store.0.load(&id("a")).await.unwrap().doc;
    assert_eq!((doc.created_at.millis(), doc.updated_at.millis()), (1000, 9_001_000));
    assert_eq!(snapshot_seqs(&check(&store).await), Vec::from_iter((10..=9000).step_by(10)));
}

#[tokio::test]
async fn pruned_documents_keep_their_floor() {
    let opaque = typed("b", "opaque", 9) + &snapshot(9, "nine") + &snapshot(4, "four");
    let store = Store::with(&(typed("a", "text", 35) + &comment("t", "Hi") + &opaque)).await;
    store.0.prune(&id("a"), 2).await.unwrap();
    store.0.prune(&id("b"), 1).await.unwrap();
    let copy = Store::with(&check(&store).await).await;
    for (name, floor, head) in [("a", 20, 35), ("b", 9, 9)] {
        let doc = copy.0.load(&id(name)).await.unwrap().doc;
        assert_eq!((doc.earliest_seq.get(), doc.head_seq.get()), (floor, head));
    }
    assert_eq!(copy.text("a", 35).await, text_at(35));
}

#[tokio::test]
async fn payloads_and_erased_authors_come_back_byte_for_byte() {
    let lines = r#"{"type":"document","id":"a/b","format":"opaque","seq":4294967296,"createdAt":"2020-01-01T00:00:00.000Z","snapshot":null}
{"type":"entry","seq":4294967297,"clientId":"","createdAt":"2999-01-01T00:00:00.000Z","patches":[1e400,{"z":"\ud800","a":"\u0000"}]}
{"type":"snapshot","seq":4294967297,"snapshot":18446744073709551616}
{"type":"comment","id":"t","thread":{"z":1.0,"createdAt":5}}
"#;
    assert!(check(&Store::with(lines).await).await.contains(lines));
}

#[tokio::test]
async fn files_as_people_save_them_import_like_clean_ones() {
    let clean = typed("a", "text", 12) + &comment("t", "Hi");
    let expected = Store::with(&clean).await.export().await;
    for saved in [
        format!("\u{feff}{clean}"),
        clean.replace('\n', "\r\n"),
        clean.replace('\n', "\n \n\n"),
        clean.trim_end().to_owned(),
        expected.replace('\n', "\r\n"),
    ] {
        assert_eq!(Store::with(&saved).await.export().await, expected);
    }
}

#[tokio::test]
async fn concatenated_exports_import() {
    let a = Store::with(&typed("a", "text", 3)).await.export().await;
    let b = Store::with(&typed("b", "text", 4)).await.export().await;
    let joined = format!("{a}\u{feff}{b}{a}{}", Store::new().export().await);
    // The export that has gained a byte order mark no longer verifies.
    let expected = Imported { changed_exports: 1, ..counts(2, 7, 3, 1) };
    assert_eq!(Store::new().import(&joined).await.unwrap(), expected);
}

#[tokio::test]
async fn an_export_goes_on_past_a_page_of_documents_or_comments() {
    let mut archive: String = (0..1001).map(|n| typed(&n.to_string(), "opaque", 0)).collect();
    archive.extend((0..1001).map(|n| comment(&n.to_string(), "Hi")));
    let exported = Store::with(&archive).await.export().await;
    assert_eq!(Store::new().import(&exported).await.unwrap(), counts(1001, 0, 0, 0));
    assert_eq!(exported.matches(r#""type":"comment""#).count(), 1001);
}

#[tokio::test]
async fn snapshot_lines_are_kept_wherever_they_stand() {
    let late = [13, 3, 25].map(|seq| snapshot(seq, &text_at(seq))).concat();
    let store = Store::with(&(typed("a", "text", 25) + &late)).await;
    assert_eq!(snapshot_seqs(&check(&store).await), [3, 10, 13, 20, 25]);
}

#[tokio::test]
async fn an_entry_without_a_time_gets_the_present_or_the_time_before_it() {
    let future = 32_503_680_000_000_i64;
    let archive = typed("a", "text", 3)
        .replace(r#""createdAt":1000,"#, "")
        .replace(r#""createdAt":2000"#, &format!(r#""createdAt":{future}"#))
        .replace(r#""createdAt":3000,"#, "");
    let before = world::now();
    let store = Store::with(&archive).await;
    let entries = store.0.entries(&id("a"), Range::ALL, Budget::REPLY).await.unwrap().entries;
    assert!((before..=world::now()).contains(&entries[0].created_at));
    assert_eq!([entries[1].created_at.millis(), entries[2].created_at.millis()], [future; 2]);
}

#[tokio::test]
async fn retention_applies_to_what_was_imported() {
    let store = Store::keeping(2);
    store.import(&typed("a", "text", 45)).await.unwrap();
    assert_eq!(store.0.load(&id("a")).await.unwrap().doc.earliest_seq.get(), 30);
}

#[tokio::test]
async fn the_largest_snapshot_fits_a_line() {
    let state = "x".repeat(Limit::StateBytes.max() as usize - 2);
    let name = "\\\"".repeat(512);
    let line = format!(
        r#"{{"type":"document","id":"{name}","format":"opaque","seq":9007199254740991,"createdAt":"2020-01-01T00:00:00.000Z","snapshot":"{state}"}}"#
    );
    assert_eq!(Store::new().import(&(line + "\r\n")).await.unwrap(), counts(1, 0, 0, 0));
}
