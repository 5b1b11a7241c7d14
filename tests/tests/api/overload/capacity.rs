//! The bounds on requests and on bodies in flight.

use super::*;

#[test]
fn a_tenant_gets_half_of_the_requests_that_others_leave() {
    let node = Database::fresh().node_with(&[("ANNALS_MAX_REQUESTS", "4")]);
    let [a, b, c, d] = [(); 4].map(|()| node.tenant());
    for t in [&a, &b, &c] {
        t.create("a", "opaque", json!(0));
    }
    let follow = |t: &Tenant| t.get("/v1/docs/a/events").ok().events();

    let mut streams = vec![follow(&a), follow(&a)];
    assert_turned_away(a.append("a", [entry(1, json!([]))]), 429, "tenant has too many requests");
    streams.push(follow(&b));
    assert_turned_away(b.get("/v1/usage"), 429, "tenant has too many requests");
    streams.push(follow(&c));
    assert_turned_away(d.get("/v1/usage"), 503, "server has too many requests");
    node.anonymous().get("/readyz").ok();
    node.operator().get("/v1/tenants").ok();

    drop(streams);
    for t in [&d, &a] {
        wait_until("the streams no longer count", || t.get("/v1/usage").status == 200);
    }
    wait_until("nothing was stored", || a.get("/v1/docs/a").json()["headSeq"] == 0);
}

#[test]
fn a_tenant_gets_half_of_the_memory_that_others_leave() {
    let node = Database::fresh().node_with(&[("ANNALS_BODY_MIB", "4")]);
    let (a, b) = (node.tenant(), node.tenant());
    let full = "tenant has too many large requests or replies";
    a.put("/v1/docs/large", document(12 * MIB)).assert_status(201);
    a.put("/v1/docs/medium", document(MIB / 8)).assert_status(201);

    let upload = Socket::uploading(&a, "PUT /v1/docs/slow", 2 * MIB);
    assert_turned_away(a.put("/v1/docs/new", document(MIB / 8)), 429, full);
    assert_turned_away(a.get("/v1/docs/medium"), 429, full);
    let unstated = Socket::asking(&a, "PUT /v1/docs/new", "Transfer-Encoding: chunked\r\n");
    unstated.send(&format!("{:x}\r\n{}\r\n0\r\n\r\n", MIB / 8, document(MIB / 8)));
    assert_eq!(unstated.status(), 429);
    a.put("/v1/docs/new", document(1000)).assert_status(201);
    b.put("/v1/docs/fits", document(MIB)).assert_status(201);
    assert_turned_away(b.put("/v1/docs/new", document(3 * MIB)), 503, "server has too many large");
    upload.send(&document(2 * MIB));
    assert_eq!(upload.status(), 201);

    let unread = Socket::asking(&a, "GET /v1/docs/large", "");
    assert_eq!(unread.status(), 200);
    assert_turned_away(a.get("/v1/docs/medium"), 429, full);
    drop(unread);
    wait_until("the reply no longer counts", || a.get("/v1/docs/medium").status == 200);
}
