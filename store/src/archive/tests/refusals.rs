//! Archives that are wrong, cut short or too large, and exports that fail.

use std::io;

use annals_model::Limit;
use futures_util::{FutureExt, StreamExt, stream};
use tokio::io::{AsyncReadExt, BufReader};
use tokio_util::io::StreamReader;

use super::*;

#[tokio::test]
async fn a_refusal_names_its_line_and_stores_nothing_of_the_document() {
    let good = typed("a", "text", 12);
    for (archive, line, cause) in [
        (String::new(), 1, "empty"),
        (comment("t", "Hi"), 1, "no document"),
        (typed("a", "docx", 1), 1, "`docx` is not one of"),
        (good.replace(r#""snapshot":"""#, r#""snapshot":7"#), 1, "snapshot: "),
        (good.replace(r#""seq":5"#, r#""seq":6"#), 6, "expected 5, found 6"),
        (good.replace(r#""seq":5"#, r#""seq":4"#), 6, "expected 5, found 4"),
        (good.replace(r#""at":11"#, r#""at":99"#), 13, "entry 12 does not apply"),
        (good.replace(":7000", ":5999"), 8, "earlier than the entry before it"),
        (good.replace(r#""id""#, r#""createdAt":1001,"id""#), 2, "the document's creation"),
        (good.clone() + "\n\r\nnonsense", 16, "one JSON object"),
        (good.clone() + &snapshot(12, "wrong"), 14, "differs"),
        (good.clone() + &snapshot(11, "wrong"), 14, "differs"),
        (good.clone() + &snapshot(13, "early"), 14, "after its entry"),
        (good.clone() + &comment("t", "one") + &comment("t", "two"), 15, "same id"),
        (typed("a", "text", 9000) + "{}", 9002, "`type`"),
    ] {
        let (at, error) = Store::new().refusal(&archive).await;
        assert!(at == line && error.to_string().contains(cause), "{cause}: line {at}: {error}");
    }
}

#[tokio::test]
async fn documents_before_a_fault_stay_and_the_corrected_archive_completes() {
    let (store, archive) = (Store::new(), typed("a", "text", 2) + &typed("b", "text", 3));
    store.import(&archive.replace(r#""at":2"#, r#""at":9"#)).await.unwrap_err();
    assert_eq!(store.import(&archive).await.unwrap(), counts(1, 3, 2, 1));
}

#[tokio::test]
async fn an_export_that_is_cut_anywhere_is_refused() {
    let whole = Store::with(&(typed("a", "text", 2) + &comment("t", "Hi"))).await.export().await;
    for length in 1..whole.trim_end().len() {
        let cut = &whole[..length];
        let (_, error) = Store::new().refusal(cut).await;
        assert!(error.to_string().contains("cut short"), "{error}");
        if cut.ends_with('\n') {
            let (_, error) = Store::new().refusal(&format!("{cut}{whole}")).await;
            assert!(error.to_string().contains("cut short"), "{error}");
        }
    }
}

#[tokio::test]
async fn an_upload_that_breaks_between_lines_is_not_taken_for_the_end() {
    let (store, archive) = (Store::new(), typed("a", "text", 2));
    let pieces = [Ok(archive.as_bytes()), Err(io::Error::other("hung up"))];
    let upload = StreamReader::new(stream::iter(pieces));
    let error = import(&store.0, upload, ImportOptions::default()).await.unwrap_err();
    assert!(matches!(error, Error::AtLine { line: 4, .. }), "{error}");
    assert!(matches!(store.0.load(&id("a")).await, Err(Error::DocNotFound)));
}

#[tokio::test]
async fn an_endless_line_is_refused_at_the_limit() {
    let endless = BufReader::new("\n".as_bytes().chain(tokio::io::repeat(b'x')));
    let error = import(&Store::new().0, endless, ImportOptions::default()).await.unwrap_err();
    let Error::AtLine { line: 2, source } = error else { panic!("{error}") };
    assert!(matches!(*source, Error::TooLarge(Limit::RequestBytes)), "{source}");
}

#[tokio::test]
async fn an_unknown_document_fails_before_or_within_the_stream() {
    let store = Store::with(&typed("a", "text", 1)).await;
    let one = |name| export(store.0.clone(), Selection::One(id(name)));
    assert!(matches!(one("b").await, Err(Error::DocNotFound)));

    // The export's task cannot start on this single thread until the test waits for something.
    let mut begun = Box::pin(one("a"));
    assert!(begun.as_mut().now_or_never().is_none());
    store.0.storage().delete_doc(&id("a")).await.unwrap();
    let pieces = begun.await.unwrap();
    assert!(matches!(pieces.collect::<Vec<_>>().await[..], [Err(Error::DocNotFound)]));
}
