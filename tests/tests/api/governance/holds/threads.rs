//! Threads that are overwritten or deleted under a hold.

use annals_tests::*;

use super::{furnish, release, rows, thread};

#[test]
fn kept_threads_go_with_the_last_hold_on_their_document() {
    let t = tenant();
    let paths = ["a", "b"].map(|id| furnish(&t, id));
    let size = || rows(&t, "stored_bytes", "documents", "ORDER BY id");
    let usage = || t.get("/v1/usage").ok()["storedBytes"].clone();
    let usage_before = usage();
    let kept = || ["kept_threads", "kept_commenters"].map(|table| rows(&t, "1", table, "").len());
    let (whole, one, before) = (t.hold("tenant", ""), t.hold("document", "a"), size());
    for path in &paths {
        t.put(&format!("{path}/comments/t"), thread("bo", "as later said")).ok();
    }
    let under_hold = size();
    assert_eq!(kept(), [2, 2]);
    assert_ne!(under_hold, before);

    release(&t, &whole);
    assert_eq!(kept(), [1, 1]);
    assert_eq!(size(), [under_hold[0].clone(), before[1].clone()]);
    release(&t, &one);
    assert_eq!((kept(), size(), usage()), ([0, 0], before, usage_before));
}
