//! Webhooks, to receivers on loopback. The JavaScript client's tests check their signatures.

use annals_tests::*;

fn deliveries(t: &Tenant, webhook: &str) -> Vec<Value> {
    t.list(&format!("/v1/webhooks/{webhook}/deliveries"))
}

#[track_caller]
fn outcome(t: &Tenant, webhook: &str) -> String {
    wait_for("an attempt ends", || {
        Some(deliveries(t, webhook).first()?["lastOutcome"].as_str()?.to_owned())
    })
}

#[test]
fn deliveries_follow_the_feed_and_the_audit_log_with_ids_and_no_content() {
    let (t, receiver) = (tenant(), Receiver::start());
    t.type_text("before", "x");
    let events = ["document.updated", "version.named", "erasure.completed", "audit.recorded"];
    receiver.subscribe(&t, &events);
    tenant().type_text("theirs", "x");
    t.create("a", "text", json!("confidential"));
    (1..=3).for_each(|seq| drop(t.append("a", [insert(seq, 0, "confidential")]).ok()));
    t.put("/v1/docs/a/versions/confidential", json!({"seq": 1})).ok();
    let receipt = t.post("/v1/erasures", json!({"kind": "user", "id": "ann"})).ok();

    let of = |kind: &str| receiver.wait_for(kind, |it| it["type"] == kind)["data"].clone();
    assert_eq!(
        (&of("version.named")["docId"], &of("version.named")["seq"]),
        (&json!("a"), &json!(1))
    );
    assert_eq!(of("erasure.completed")["receiptId"], receipt["receiptId"]);
    assert!(of("audit.recorded")["action"].is_string());
    receiver
        .wait_for("the head", |it| it["type"] == "document.updated" && it["data"]["headSeq"] == 3);
    let all = json!(receiver.requests()).to_string();
    for unwanted in ["confidential", "\"ann\"", "theirs", "before", "document.created"] {
        assert!(!all.contains(unwanted), "{unwanted} is in {all}");
    }
}

#[test]
fn a_failed_delivery_is_tried_again_by_any_node_and_can_be_repeated() {
    let (db, receiver) = (Database::fresh(), Receiver::start());
    let t = db.node().tenant();
    receiver.answer(500);
    let webhook = receiver.subscribe(&t, &["document.created"]);
    t.create("a", "text", json!(""));
    assert_eq!(outcome(&t, &webhook), "HTTP 500");
    t.node().kill();
    receiver.answer(200);
    let t = t.via(&db.node());
    wait_until("it is delivered", || deliveries(&t, &webhook)[0]["status"] == "delivered");

    let (id, sent) = (deliveries(&t, &webhook)[0]["deliveryId"].clone(), receiver.requests().len());
    t.post(&format!("/v1/webhooks/{webhook}/deliveries/{}/repeat", id.as_str().unwrap()), "").ok();
    wait_until("it comes again", || receiver.requests().len() > sent);
    let requests = receiver.requests();
    assert!(sent >= 2 && requests.iter().all(|it| *it == requests[0] && it["id"] == id));
}

#[test]
fn a_silent_receiver_holds_up_no_other_and_an_erasure_takes_its_deliveries_along() {
    let t = Database::fresh().node().tenant();
    let (silent, quick) = (Receiver::start(), Receiver::start());
    silent.answer(Receiver::SILENCE);
    let stuck = silent.subscribe(&t, &["document.created"]);
    quick.subscribe(&t, &["document.created", "document.erased"]);
    (0..40).for_each(|n| drop(t.create(&format!("marked-{n}"), "text", json!(""))));
    silent.wait_for("a delivery hangs", |_| true);
    wait_until("the other has all", || quick.requests().len() >= 40);
    // It takes them eight at a time, and each round ends only with a timeout.
    assert!(silent.requests().len() < 40);

    (0..40).for_each(|n| drop(t.delete(&format!("/v1/docs/marked-{n}")).ok()));
    assert!(deliveries(&t, &stuck).is_empty());
    let erased = quick.wait_for("an erasure", |it| it["type"] == "document.erased");
    assert!(erased["data"].get("docId").is_none() && erased["data"]["subject"].is_string());
    t.node().database().scan().assert_lacks(&["marked-"]);
}

#[test]
fn a_redirect_is_not_followed() {
    let (t, first, second) = (tenant(), Receiver::start(), Receiver::start());
    first.redirect_to(&second);
    let webhook = first.subscribe(&t, &["document.created"]);
    t.create("a", "text", json!(""));
    assert_eq!(outcome(&t, &webhook), "HTTP 307: redirects are not followed");
    assert!(second.requests().is_empty());
    t.delete(&format!("/v1/webhooks/{webhook}")).assert_status(204);
}

#[test]
fn a_private_address_is_refused_at_creation_and_again_at_each_attempt() {
    let (db, receiver) = (Database::fresh(), Receiver::start());
    let t = db.node().tenant();
    let hooks = [receiver.url.clone(), receiver.url.replace("127.0.0.1", "localhost")]
        .map(|url| json!({"url": url, "events": ["document.created"]}));
    let made =
        hooks.each_ref().map(|hook| t.post("/v1/webhooks", hook).ok().str("webhookId").to_owned());
    t.node().kill();

    let t = t.via(&db.node_with(&[("ANNALS_WEBHOOK_ALLOW", "")]));
    t.create("a", "text", json!(""));
    for (hook, webhook) in hooks.iter().zip(made) {
        t.post("/v1/webhooks", hook).assert_problem(400, "invalid_request").assert_detail("public");
        assert!(outcome(&t, &webhook).starts_with("not sent: its host has no public address"));
    }
    assert!(receiver.requests().is_empty());
}

#[test]
fn a_bad_webhook_or_setting_names_its_fault() {
    let (t, url) = (tenant(), &Receiver::shared().url);
    for (url, events, fault) in [
        (url.replace("http:", "ftp:"), json!(["version.named"]), "https://"),
        (url.replace("//", "//me:pw@"), json!(["version.named"]), "password"),
        (url.clone(), json!([]), "document.updated"),
        (url.clone(), json!(["document.changed"]), "document.updated"),
    ] {
        let refused = t.post("/v1/webhooks", json!({"url": url, "events": events}));
        refused.assert_problem(400, "invalid_request").assert_detail(fault);
    }
    let serve = Node::command(&[("STORAGE", "memory"), ("ANNALS_WEBHOOK_ALLOW", "intranet")]);
    Node::refusal(serve).assert_failure(&["ANNALS_WEBHOOK_ALLOW", "10.2.0.0/16"]);
}
