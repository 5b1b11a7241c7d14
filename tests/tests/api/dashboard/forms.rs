//! What all forms share: a repeat while the first is under way, the message that ends one, and a
//! session that has ended.

use std::{io::Write, net::TcpStream, thread};

use annals_tests::*;

fn key_in(reply: &Reply) -> &str {
    let (_, rest) = reply.text.split_once("<code>annals_").expect("a key");
    rest.split('<').next().unwrap()
}

#[test]
fn a_second_click_hangs_up_on_the_first_and_gets_its_key_on_any_node() {
    let db = Database::fresh();
    let (t, other) = (db.node().tenant(), db.node());
    let admin = t.member("admin");
    let form = admin.form(&t.page("/keys"), "/keys").with(&[("name", "sync"), ("scope", "read")]);

    let gate = Gate::close(&db, &["keys"]);
    let body = form.fields.iter().map(|(name, value)| format!("{name}={}", encode(value)));
    let body = Vec::from_iter(body).join("&");
    let mut first = TcpStream::connect(t.url().trim_start_matches("http://")).unwrap();
    let head = format!(
        "POST {} HTTP/1.1\r\nhost: annals\r\ncookie: {}\r\ncontent-length: {}\r\n\
         content-type: application/x-www-form-urlencoded\r\n\r\n",
        form.action,
        admin.cookie(),
        body.len()
    );
    first.write_all((head + &body).as_bytes()).unwrap();
    wait_until("the first request waits", || db.lock_waits() > 0);
    drop(first);
    let second = thread::scope(|scope| {
        let second = scope.spawn(|| admin.via(&other).send_form(&form));
        drop(gate);
        second.join().unwrap().ok()
    });

    let key = key_in(&second);
    t.with_key(&format!("annals_{key}")).get("/v1/docs").ok();
    assert_eq!(t.list("/v1/keys").len(), 2);
    assert_eq!(key_in(&admin.send_form(&form).ok()), key);
    let outcomes = db.sql("SELECT encode(outcome, 'escape') FROM annals.submissions").concat();
    assert!(!outcomes.contains(&key[33..]) && !outcomes.contains("result"), "{outcomes}");
    // Another session cannot spell the key out.
    t.member("admin").send_form(&form).assert_status(409).assert_hides(&[key]);
    assert_eq!(t.list("/v1/keys").len(), 2);
}

#[test]
fn a_refused_form_can_be_sent_again_and_other_values_are_another_request() {
    let t = tenant();
    let admin = t.member("admin");
    t.type_text("a", "x");
    let erase = admin.form(&t.page("/erasures/new?kind=document&id=a"), "/erasures");
    let (erase, hold) = (erase.with(&[("confirm", "a")]), t.hold("document", "a"));
    admin.send_form(&erase).assert_status(409);
    t.delete(&format!("/v1/holds/{hold}")).ok();
    admin.send_form(&erase).assert_status(303);

    let form =
        admin.form(&t.page("/holds"), "/holds").with(&[("kind", "document"), ("reason", "r")]);
    race(4, |n| {
        admin.send_form(&form.clone().with(&[("id", ["b", "c"][n % 2])])).assert_status(303)
    });
    assert_eq!(t.list("/v1/holds").len(), 2);
}

#[test]
fn a_message_appears_only_on_the_page_that_its_form_led_to() {
    let t = tenant();
    let admin = t.member("admin");
    t.create("a", "opaque", json!(0));
    let by =
        |seq: u64, user: &str| json!({"seq": seq, "clientId": user, "userId": user, "patches": []});
    t.append("a", [by(1, "ann"), by(2, "bo")]).ok();
    let typed = [("kind", "user"), ("id", "ann"), ("confirm", "ann")];
    let done = admin.submit(&t.page("/erasures"), &typed).assert_status(303);

    admin.get(&t.page("/people/bo")).ok().assert_hides(&["notice success"]);
    admin.get(done.header("location")).ok().assert_shows(&["The erasure is done."]);
    admin.get(done.header("location")).ok().assert_hides(&["The erasure is done."]);
}

#[test]
fn a_form_sent_after_the_sessions_end_leads_back_to_its_page_and_says_so() {
    let t = tenant();
    let admin = t.member("admin");
    let page = t.page("/holds?kind=document&id=a");
    let form = admin.form(&page, "/holds").with(&[("reason", "Case 7")]);
    admin.submit("/sign-out", &[]).assert_status(303);

    let sent = admin.coming_from(&page).send_form(&form).assert_status(303);
    let door = sent.header("location");
    admin.get(door).ok().assert_shows(&["Your session had ended"]);
    let entered = admin.submit(door, &[("email", &admin.email), ("password", PASSWORD)]);
    assert_eq!(entered.header("location"), page);
    let again = admin.with_session(&entered);
    again.get(&page).ok().assert_shows(&["Nothing was done"]);
    assert_eq!(t.list("/v1/holds"), [(); 0].map(|()| json!(0)));
    again.send_form(&form).assert_status(303);
    assert_eq!(t.list("/v1/holds").len(), 1);

    // A page that answered a form cannot be opened again, so the one above it stands in.
    let sent = admin.coming_from("/account/password").submit("/account/password", &[]);
    assert_eq!(sent.header("location"), "/sign-in?next=%2Faccount&unsent=true");
}

#[test]
fn no_refusal_speaks_in_the_words_of_the_api() {
    let t = tenant();
    let (admin, operator) = (t.member("admin"), Person::operator(t.node()));
    t.type_text("a", "x");
    let (long, operated) = ("x".repeat(600), format!("/operator/tenants/{}", t.id()));
    let mut replies = vec![operator.get("/operator/tenants/00000000-0000-0000-0000-000000000001")];
    for bad in ["", " ", "..", "a\tb", &long] {
        let typed = [
            ("name", bad),
            ("id", bad),
            ("user", bad),
            ("email", bad),
            ("confirm", bad),
            ("every", bad),
            ("documents", bad),
            ("unit", "MiB"),
            ("requests", "0"),
            ("kind", "user"),
            ("role", "admin"),
            ("seq", "1"),
            ("format", "text"),
        ];
        for form in [
            "/keys",
            "/holds",
            "/invitations",
            "/erasures",
            "/retention/settings",
            "/docs/a/versions",
        ] {
            replies.push(admin.submit(&t.page(form), &typed));
        }
        for form in ["name", "quota"] {
            replies.push(operator.submit(&format!("{operated}/{form}"), &typed));
        }
    }
    replies.push(
        admin.submit(&t.page("/docs/a/restore"), &[("seq", "0"), ("ifHead", "1"), ("user", &long)]),
    );
    replies
        .push(admin.submit(&t.page("/keys"), &[("name", "k"), ("scope", "read"), ("days", "0")]));
    t.change(json!({"quota": {"storedBytes": 1}})).ok();
    replies.push(admin.submit(&t.page("/docs/a/versions"), &[("name", "v"), ("seq", "1")]));

    let refusals = replies.iter().filter_map(|reply| reply.text.split_once("role=\"alert\""));
    let refusals = Vec::from_iter(refusals.map(|(_, rest)| rest.split("</").next().unwrap()));
    assert!(refusals.len() >= 35, "{refusals:#?}");
    let jargon = ["`", "an id must", "An id must", "bytes long", "/v1/", "expiresAt", "seq "];
    let wrong =
        Vec::from_iter(refusals.iter().filter(|it| jargon.iter().any(|word| it.contains(word))));
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn two_nodes_behind_an_https_proxy_serve_one_browser() {
    let db = Database::fresh();
    let port = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
    let public_url = format!("https://localhost:{port}");
    let nodes = [(); 2].map(|()| db.node_with(&[("ANNALS_PUBLIC_URL", &public_url)]));
    let t = nodes[0].tenant();
    t.change(json!({"name": "Northwind Traders and Sons (production)"})).ok();
    t.type_text("a", "x");
    let invite = format!("/v1/tenants/{}/invitations", t.id());
    let invited =
        nodes[0].operator().post(&invite, json!({"email": "ann@example.com", "role": "admin"}));
    let input = json!({
        "port": port, "nodes": nodes.each_ref().map(Node::url), "invitation": invited.str("url"),
        "password": PASSWORD,
    });
    let key = browser_script("proxied.ts", &input);
    t.with_key(key.as_str().unwrap()).get("/v1/docs").assert_status(401);
    assert_eq!(t.list("/v1/audit?action=key.create").len(), 2);
}
