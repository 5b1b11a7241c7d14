//! Replies are compressed for callers that ask.

use annals_tests::*;

#[test]
fn a_large_reply_is_gzipped_on_request_and_events_never() {
    for t in each_storage() {
        t.type_text("a", &"hello ".repeat(20));
        let asking = t.with_header("accept-encoding", "gzip");
        for path in ["/v1/docs/a", "/v1/docs/a/entries", "/v1/docs/a/export"] {
            let (plain, packed) = (t.get(path).ok(), asking.get(path).ok());
            assert!(!plain.headers.contains_key("content-encoding"), "{path}");
            assert_eq!(packed.header("content-encoding"), "gzip");
            assert_eq!(packed.header("vary"), "accept-encoding");
            assert_eq!(content(&packed.text), content(&plain.text));
        }
        let small = asking.get("/v1/docs/a/entries?limit=1").ok();
        assert!(!small.headers.contains_key("content-encoding"));

        let stream = asking.get("/v1/docs/a/events?after=0").ok();
        assert!(!stream.headers.contains_key("content-encoding"));
        assert_eq!(stream.events().filter(|event| event.name == "entry").take(120).count(), 120);
    }
}
