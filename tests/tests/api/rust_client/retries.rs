//! Which calls are sent again, when, and for how long.

use std::time::{Duration, Instant};

use annals_client::{Append, Error, HttpStorage};
use annals_model::Thread;
use annals_store::CollabStorage;
use annals_tests::{block_on, json, tenant};

use super::{answer, client, edit, id, problem, raw, relay::Relay};
use crate::commands::mock::{Mock, reply};

fn asking_for(seconds: u32, reply: String) -> String {
    reply.replacen("\r\n", &format!("\r\nretry-after: {seconds}\r\n"), 1)
}

fn head(seq: u32) -> String {
    answer(json!({"headSeq": seq}))
}

#[test]
fn a_passing_fault_is_retried_and_a_lasting_one_is_not() {
    let cut_short = head(1).replace('}', "");
    let faults =
        [String::new(), cut_short, reply(502, "text/html", ""), problem(503, "unavailable")];
    let lasting =
        [problem(500, "internal"), problem(403, "forbidden"), reply(404, "text/html", "")];
    for (faults, attempts) in [(&faults[..], 2), (&lasting[..], 1)] {
        for fault in faults {
            let server = Mock::in_turn([fault.clone(), head(1)]);
            let c = client(&server.url, "key");
            let appended = block_on(c.append(&id("a"), None, &[edit(Some(1), "[]")]));
            assert_eq!((appended.is_ok(), server.requests().len()), (attempts == 2, attempts));
        }
    }
}

#[test]
fn what_may_have_happened_and_must_not_happen_twice_is_sent_once() {
    let (a, thread) = (id("a"), Thread::new(id("t"), raw(r#"{"createdAt":1}"#)).unwrap());
    let batch = [Some(1), None].map(|seq| Append {
        doc_id: id("a"),
        uid: None,
        entries: vec![edit(seq, "[]")],
    });
    for fault in [String::new(), reply(504, "text/html", ""), problem(503, "unavailable")] {
        let server = Mock::always(fault);
        let c = client(&server.url, "key");
        block_on(async {
            c.append(&a, None, &[edit(None, "[]")]).await.unwrap_err();
            c.append_batch(&batch).await.unwrap_err();
            c.save_comment(&a, &thread, Some(thread.etag())).await.unwrap_err();
            c.delete_doc(&a).await.unwrap_err();
        });
        assert_eq!(server.requests().len(), 4);
    }
}

#[test]
fn a_restore_names_a_head_and_so_can_be_sent_again() {
    let refusal = |code: &str| {
        let body = json!({"status": 409, "code": code, "detail": "no", "headSeq": 9});
        reply(409, "application/problem+json", &body.to_string())
    };
    let restore = |replies: Vec<String>| {
        let server = Mock::in_turn(replies);
        let restored = block_on(client(&server.url, "key").restore(&id("a"), None, 2.into(), None));
        (restored.ok(), server.requests().len())
    };
    assert_eq!(restore(vec![head(7), refusal("seq_conflict"), head(10)]), (Some(10.into()), 3));
    assert_eq!(restore(vec![head(7), refusal("history_diverged"), head(10)]), (None, 2));

    let t = tenant();
    t.type_text("a", "one");
    let relay = Relay::to(&t);
    // This key cannot read the head, so the first reply that starts with one is the restore's.
    let c = client(&relay.url, t.scoped(&["write"]).key());
    relay.lose_an_appends_reply();
    assert_eq!(block_on(c.restore(&id("a"), None, 2.into(), None)).unwrap(), 4.into());
    assert!(relay.has_lost_it());
    assert_eq!((t.head("a"), t.state("a", None)), (4, json!("on")));
}

#[test]
fn any_call_that_is_turned_away_waits_as_long_as_it_is_told() {
    for refusal in [problem(429, "rate_limited"), reply(429, "text/html", "")] {
        let server = Mock::in_turn([asking_for(1, refusal), head(1)]);
        let start = Instant::now();
        block_on(client(&server.url, "key").append(&id("a"), None, &[edit(None, "[]")])).unwrap();
        assert!(start.elapsed() >= Duration::from_secs(1));
    }
}

#[test]
fn a_wait_past_the_period_is_left_to_the_caller() {
    let server = Mock::always(asking_for(3600, problem(429, "rate_limited")));
    let error = block_on(HttpStorage::new(client(&server.url, "key")).info(&id("a"))).unwrap_err();
    assert!(matches!(error, annals_store::Error::RateLimited { retry_after_seconds: 3600, .. }));
    assert_eq!(server.requests().len(), 1);
}

#[test]
fn retries_slow_down_and_end() {
    let server = Mock::always(problem(503, "unavailable"));
    let c = client(&server.url, "key").retrying_for(Duration::from_millis(700));
    assert_eq!(block_on(c.load(&id("a"))).unwrap_err().code(), Some("unavailable"));
    // The shortest waits are 50, 100, 200 and 400 ms.
    assert!(server.requests().len() <= 4, "{:?}", server.requests());
}

#[test]
fn a_refused_connection_is_retried_only_once_there_has_been_one() {
    let t = annals_tests::Node::memory().tenant();
    let known = client(&t.url(), t.key()).retrying_for(Duration::from_millis(500));
    let unknown = client(&t.url(), t.key()).retrying_for(Duration::MAX);
    block_on(known.load(&id("a"))).unwrap();
    t.node().kill();
    let start = Instant::now();
    assert!(block_on(known.load(&id("a"))).unwrap_err().may_pass());
    assert!(start.elapsed() >= Duration::from_millis(50));
    assert!(matches!(block_on(unknown.load(&id("a"))), Err(Error::Connect { .. })));
}

#[test]
fn a_lost_reply_stores_an_entry_once() {
    let t = tenant();
    t.create("a", "opaque", json!(0));
    let relay = Relay::to(&t);
    let (c, a) = (client(&relay.url, t.key()), id("a"));
    relay.lose_an_appends_reply();
    assert_eq!(block_on(c.append(&a, None, &[edit(Some(1), "[]")])).unwrap(), 1.into());
    assert!(relay.has_lost_it());
    relay.lose_an_appends_reply();
    let unnumbered = block_on(c.append(&a, None, &[edit(None, "[]")]));
    assert!(matches!(unnumbered, Err(Error::Connection(_))), "{unnumbered:?}");
    assert_eq!(t.head("a"), 2);
}
