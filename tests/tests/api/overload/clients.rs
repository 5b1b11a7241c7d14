//! Clients that stall, and those that are under way at a stop.

use std::thread;

use super::*;

#[test]
fn a_client_that_stalls_is_hung_up_on_but_a_quiet_stream_stays() {
    let settings = [("ANNALS_CLIENT_TIMEOUT", "2"), ("ANNALS_BODY_MIB", "1")];
    let t = Node::memory_with(&settings).tenant();
    // Its own idle connections are closed too.
    let fresh = || t.via(t.node());
    fresh().put("/v1/docs/large", document(12 * MIB)).assert_status(201);
    fresh().create("a", "opaque", json!(0));
    let mut events = fresh().get("/v1/docs/a/events").events();

    let unread = Socket::asking(&t, "GET /v1/docs/large", "");
    assert_eq!(unread.status(), 200);
    let (silent, unfinished) = (Socket::to(&t), Socket::to(&t));
    unfinished.send("GET /healthz HTTP/1.1\r\nHost:");
    let idle = Socket::asking(&t, "GET /healthz", "");
    let stalled = ["PUT /v1/docs/b", "POST /v1/import"].map(|it| Socket::uploading(&t, it, 100));
    let dripping = Socket::uploading(&t, "PUT /v1/docs/b", 16_000);
    thread::scope(|scope| {
        let status = scope.spawn(|| dripping.status());
        wait_until("the server gives up", || {
            status.is_finished() || (&dripping.0).write_all(b" ").is_err()
        });
        assert_eq!(status.join().unwrap(), 400);
    });

    assert_eq!([silent.rest(), unfinished.rest()], ["", ""]);
    assert_eq!((idle.status(), &*idle.rest()), (200, r#"{"status":"ok"}"#));
    for upload in stalled {
        assert_eq!(upload.status(), 400);
        assert!(upload.rest().contains("cut short"));
    }
    wait_until("the reply is given up", || fresh().put("/v1/docs/c", document(MIB)).status == 201);
    assert!(unread.rest().len() < 11 * MIB);

    fresh().fill("a", 1..=1);
    assert_eq!(events.seqs(1), [1]);
    fresh().get("/v1/docs/b").assert_problem(404, "doc_not_found");
}

#[test]
fn a_stop_finishes_the_requests_in_flight_and_takes_no_more() {
    let node = Database::fresh().node();
    let (t, address) = (node.tenant(), node.url().replace("http://", ""));
    t.type_text("a", "hi");
    let body = json!({"entries": [insert(3, 2, "!")]}).to_string();
    let upload = Socket::uploading(&t, "POST /v1/docs/a/entries", body.len());
    let idle = Socket::asking(&t, "GET /healthz", "");
    assert_eq!(idle.status(), 200);
    let mut events = t.get("/v1/docs/a/events?after=2").events();

    thread::scope(|scope| {
        let stopping = scope.spawn(|| node.stop());
        wait_until("it takes no connection", || TcpStream::connect(&address).is_err());
        assert_eq!((&*idle.rest(), events.next()), (r#"{"status":"ok"}"#, None));
        upload.send(&body);
        assert_eq!(upload.status(), 200);
        assert_eq!(serde_json::from_str::<Value>(&upload.rest()).unwrap()["headSeq"], 3);
        let log = stopping.join().unwrap().ok().stderr;
        assert!(!log.contains("still"), "{log}");
    });
    node.restart();
    assert_eq!(t.state("a", None), "hi!");
}
