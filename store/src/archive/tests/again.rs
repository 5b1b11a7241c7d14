//! Importing over documents that are already stored.

use super::*;

#[tokio::test]
async fn the_overlap_is_skipped_and_the_rest_appended() {
    let (store, whole) = (Store::with(&typed("a", "text", 4205)).await, typed("a", "text", 4230));
    assert_eq!(store.import(&whole).await.unwrap(), counts(1, 25, 4205, 0));
    assert!(store.export().await == Store::with(&whole).await.export().await);
    assert_eq!(store.import(&typed("a", "text", 7)).await.unwrap(), counts(0, 0, 7, 1));
}

#[tokio::test]
async fn another_history_is_refused() {
    for format in ["text", "opaque"] {
        let store = Store::with(&typed("a", format, 15)).await;
        let longer = typed("a", format, 20) + &comment("t", "Hi");
        let other_format = if format == "text" { "opaque" } else { "text" };
        for (archive, line) in [
            (longer.replace(r#""insert":"o""#, r#""insert":"!""#), 16),
            (longer.replace("ann", "bob"), 2),
            (longer.replace(r#""snapshot":"""#, r#""snapshot":"x""#), 1),
            (longer.replace(r#""snapshot":"""#, r#""seq":16,"snapshot":"""#), 1),
            (typed("a", other_format, 20), 1),
        ] {
            let refusal = store.refusal(&archive).await;
            assert!(matches!(refusal, (at, Error::AlreadyExists(_)) if at == line), "{refusal:?}");
        }
    }
}

#[tokio::test]
async fn a_store_that_is_pruned_further_is_compared_at_its_floor() {
    for format in ["text", "opaque"] {
        let whole = typed("a", format, 25) + &snapshot(20, &text_at(20));
        let store = Store::with(&(typed("a", format, 20) + &snapshot(20, &text_at(20)))).await;
        store.0.prune(&id("a"), 1).await.unwrap();
        let other = whole.replace(r#""insert":"b""#, r#""insert":"!""#).replace("abc", "a!c");
        assert!(matches!(store.refusal(&other).await.1, Error::AlreadyExists(_)));
        assert_eq!(store.import(&whole).await.unwrap(), counts(1, 5, 20, 0));
        assert_eq!(store.0.load(&id("a")).await.unwrap().doc.earliest_seq.get(), 20);
    }
}

#[tokio::test]
async fn an_archive_that_is_pruned_further_extends_the_store() {
    for format in ["text", "opaque"] {
        let ahead = Store::with(&(typed("a", format, 19) + &snapshot(13, &text_at(13)))).await;
        ahead.0.prune(&id("a"), 1).await.unwrap();
        let store = Store::with(&typed("a", format, 15)).await;
        assert_eq!(store.import(&ahead.export().await).await.unwrap(), counts(1, 4, 2, 0));
    }
}

#[tokio::test]
async fn erased_authors_stay_anonymous() {
    let named = typed("a", "text", 3);
    let erased = named.replace(r#""clientId":"c""#, r#""clientId":"""#).replace(r#""ann""#, "null");
    let store = Store::with(&erased).await;
    assert_eq!(store.import(&named).await.unwrap(), counts(0, 0, 3, 1));
    assert!(!store.export().await.contains("ann"));
    assert_eq!(Store::with(&named).await.import(&erased).await.unwrap(), counts(0, 0, 3, 1));
}

#[tokio::test]
async fn missing_comments_and_snapshots_are_added_and_stored_ones_stay() {
    let log = typed("a", "opaque", 5);
    let store = Store::with(&(log.clone() + &snapshot(2, "kept") + &comment("t", "kept"))).await;
    let changed = log + &snapshot(2, "ignored") + &comment("t", "ignored");
    assert_eq!(store.import(&changed).await.unwrap(), counts(0, 0, 5, 1));
    let more = changed + &snapshot(3, "added") + &comment("u", "added");
    assert_eq!(store.import(&more).await.unwrap(), counts(1, 0, 5, 0));
    let exported = store.export().await;
    assert_eq!(["kept", "added", "ignored"].map(|word| exported.matches(word).count()), [2, 2, 0]);
}

#[tokio::test]
async fn a_document_that_is_open_goes_on_from_the_imported_head() {
    let entry = |seq: u32| {
        let patches = json!([{"at": seq - 1, "insert": text_at(seq).pop()}]);
        let entry = json!({"seq": seq, "clientId": "c", "userId": "ann", "patches": patches});
        vec![serde_json::from_str(&entry.to_string()).unwrap()]
    };
    let store = Store::with(&typed("a", "text", 1)).await;
    store.0.append(&id("a"), None, entry(2)).await.unwrap();
    let timeless = typed("a", "text", 3).replace(r#""createdAt":3000,"#, "");
    assert_eq!(store.import(&timeless).await.unwrap(), counts(1, 1, 2, 0));
    store.0.append(&id("a"), None, entry(4)).await.unwrap();
    assert_eq!(store.text("a", 4).await, "abcd");
}
