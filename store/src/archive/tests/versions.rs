//! `version` lines.

use super::*;

fn version(name: &str, seq: u32, state: Option<&str>) -> String {
    let mut line = json!({"type": "version", "name": name, "seq": seq, "createdAt": 5});
    if let Some(state) = state {
        line["state"] = state.into();
    }
    format!("{line}\n")
}

/// The state of the version `name` of the document `a`.
async fn named(store: &Store, name: &str) -> Option<String> {
    let version = store.0.storage().named_version(&id("a"), &name.parse().unwrap()).await;
    version.unwrap().map(|version| version.state.to().unwrap())
}

#[tokio::test]
async fn a_missing_state_is_replayed_from_the_archive_or_the_stored_history() {
    let seqs = [0, 7, 10, 12, 15, 24, 25];
    // Reversed, the stored part is asked for after writing has begun.
    for (stored, is_reversed) in [(None, false), (Some(12), false), (Some(12), true)] {
        let store = Store::new();
        if let Some(head) = stored {
            store.import(&typed("a", "text", head)).await.unwrap();
        }
        let mut lines = seqs.map(|seq| version(&seq.to_string(), seq, None));
        if is_reversed {
            lines.reverse();
        }
        store.import(&(typed("a", "text", 25) + &lines.concat())).await.unwrap();
        for seq in seqs {
            assert_eq!(named(&store, &seq.to_string()).await, Some(text_at(seq)));
        }
    }
}

#[tokio::test]
async fn versions_of_a_pruned_history_make_the_round_trip() {
    for format in ["text", "opaque"] {
        let tail = snapshot(20, &text_at(20)) + &version("v", 3, Some("abc"));
        let store = Store::keeping(1);
        store.import(&(typed("a", format, 25) + &tail)).await.unwrap();
        let export = store.export().await;
        assert!(!export.contains(r#""seq":3,"clientId""#));

        let copy = Store::with(&export).await;
        assert_eq!(named(&copy, "v").await.as_deref(), Some("abc"));
        assert_eq!(copy.export().await, export);
        assert_eq!(copy.import(&export).await.unwrap(), counts(0, 0, 5, 1));
    }
}

#[tokio::test]
async fn importing_again_moves_no_name_and_brings_no_pruned_state_back() {
    let (store, history) = (Store::keeping(1), typed("a", "text", 25));
    store.import(&(history.clone() + &version("v", 21, None))).await.unwrap();
    let again = history + &version("v", 22, None) + &version("old", 3, Some("abc"));
    assert_eq!(store.import(&again).await.unwrap(), counts(0, 0, 25, 1));
    assert_eq!((named(&store, "v").await, named(&store, "old").await), (Some(text_at(21)), None));
}

#[tokio::test]
async fn a_wrong_version_is_refused_with_its_line() {
    let (text, opaque) = (typed("a", "text", 3), typed("a", "opaque", 3));
    let late = r#"{"type":"document","id":"a","format":"text","seq":9,"snapshot":""}"#;
    let number = r#"{"type":"version","name":"v","seq":2,"state":7}"#;
    for (archive, line, cause) in [
        (version("v", 0, None), 1, "belongs to no document"),
        (text.clone() + &version("v", 4, None), 5, "after its entry"),
        (text.clone() + &version("v", 3, Some("ab")), 5, "differs"),
        (text.clone() + &version("v", 2, Some("abc")), 5, "differs"),
        (text + &version("v", 1, None) + &version("v", 2, None), 6, "same name"),
        (opaque + &version("v", 2, None), 5, "state: missing"),
        (format!("{late}\n{}", version("v", 2, None)), 2, "state: missing"),
        (format!("{late}\n{number}"), 2, "string"),
    ] {
        let (at, error) = Store::new().refusal(&archive).await;
        assert!(at == line && error.to_string().contains(cause), "{archive}\n{at}: {error}");
    }
}
