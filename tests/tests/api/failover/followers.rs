//! A reader of the lost entries is told, and is never given the other history as if it followed.

use std::pin::pin;

use annals_client::{Client, Event};
use annals_tests::*;
use futures_util::TryStreamExt;

use super::{Scene, sql, write};

#[test]
fn an_open_stream_ends_and_resuming_it_says_why() {
    for (last, code) in [(7, "seq_conflict"), (8, "history_diverged"), (29, "history_diverged")] {
        let scene = Scene::new();
        let (t, failover, kept) = (&scene.a, scene.failover(last), scene.head_link());
        let opened = t.get("/v1/docs/a/events?after=5");
        assert_eq!(opened.header("annals-link"), kept);
        let mut events = opened.events();
        write(t, 6..=8, "L");
        let lost = events.nth(2).unwrap().json()["link"].as_str().unwrap().to_owned();
        assert_eq!(lost, scene.head_link());

        sql(t, &failover);
        assert_eq!(events.next(), None);
        t.get(&format!("/v1/docs/a/events?after=8&link={lost}"))
            .assert_problem(409, code)
            .assert_has(json!({"headSeq": last}));
        let mut events = t.get(&format!("/v1/docs/a/events?after=5&link={kept}")).events();
        assert_eq!(events.seqs(2), [6, 7]);
    }
}

#[test]
fn every_page_of_entries_has_a_link_from_which_the_next_goes_on() {
    let scene = Scene::new();
    let t = &scene.a;
    write(t, 6..=8, "L");
    let page =
        |after: u64, link: &str| t.get(&format!("/v1/docs/a/entries?limit=1&after={after}{link}"));
    let links = || {
        let mut links = vec![t.get("/v1/docs/a/entries?to=0").ok().str("link").to_owned()];
        for after in 0..8 {
            let next = page(after, &format!("&link={}", links[after as usize])).ok();
            assert_eq!(next.json(), page(after, "").json());
            links.push(next.str("link").to_owned());
        }
        links
    };
    let lost = links();
    assert_eq!(lost[8], t.get("/v1/docs/a/checkpoint").str("hash"));
    t.compact();
    assert_eq!(links(), lost);

    scene.fail_over(7);
    for (after, link) in (0..).zip(lost) {
        let reply = page(after, &format!("&link={link}"));
        if after <= 5 {
            reply.ok()
        } else {
            reply.assert_problem(409, "history_diverged")
        };
    }
}

#[test]
fn the_rust_client_ends_its_stream_with_the_reason() {
    // It has the lost entries from the stream, from before the stream, or from a load before that.
    for start in 0..3 {
        let scene = Scene::new();
        let (t, failover, id) = (&scene.a, scene.failover(9), "a".parse().unwrap());
        let client = Client::new(&t.url(), t.key()).unwrap();
        write(t, 6..=8, "L");
        let loaded = block_on(client.load(&id)).unwrap().unwrap();
        let error = if start == 2 {
            sql(t, &failover);
            let follow =
                client.events_after_link(&id, loaded.uid, loaded.head_seq, loaded.head_link);
            block_on(follow).err().unwrap()
        } else {
            let after = if start == 0 { 7 } else { 8 };
            let mut events = pin!(block_on(client.events(&id, loaded.uid, after.into())).unwrap());
            if after == 7 {
                assert!(matches!(block_on(events.try_next()), Ok(Some(Event::Entry(_)))));
            }
            sql(t, &failover);
            block_on(events.try_next()).unwrap_err()
        };
        assert_eq!(error.code(), Some("history_diverged"), "{error:?}");
    }
}

#[test]
fn the_dashboards_stream_tells_an_open_page() {
    let scene = Scene::new();
    let (t, auditor) = (&scene.a, scene.a.member("auditor"));
    write(t, 6..=8, "L");
    let (path, last) = (t.page("/docs/a/events?after=5"), format!("8-{}", scene.head_link()));
    let resume = || auditor.with_header("last-event-id", &last).get(&path).events().next().unwrap();
    assert_eq!((resume().name, resume().id), ("start".to_owned(), Some(8)));
    scene.fail_over(9);
    assert_eq!(resume().name, "diverged");
}
