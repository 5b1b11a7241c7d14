//! Invitations, passwords and sessions.

use annals_tests::*;

fn assert_signed_out(person: &Person, t: &Tenant) {
    let reply = person.get(&t.page("/keys")).assert_status(303);
    assert!(reply.header("location").starts_with("/sign-in"), "{reply:?}");
}

#[test]
fn an_invitation_works_once_and_looking_at_it_does_not_spend_it() {
    let t = tenant();
    let ann = Person::stranger(t.node());
    let link = t.invite(&format!(" {} ", ann.email.to_uppercase()), "auditor");
    ann.get(&link).ok().assert_shows(&["Choose a password", &ann.email]);
    ann.submit(&link, &[("password", "short")]).assert_status(400).assert_shows(&["10 characters"]);

    let accepted = race(4, |_| ann.submit(&link, &[("password", PASSWORD)]).status);
    assert_eq!(accepted.iter().filter(|status| **status == 303).count(), 1, "{accepted:?}");
    ann.get(&link).assert_status(404).assert_shows(&["has been used"]);
    let ann = ann.enter("/sign-in", &[("email", &ann.email), ("password", PASSWORD)]);
    ann.get(&t.page("/keys")).ok().assert_hides(&["Create key"]);

    let late = t.invite("late@example.com", "admin");
    let expire =
        format!("UPDATE annals.invitations SET expires_at = now() WHERE tenant_id = '{}'", t.id());
    t.node().database().sql(&expire);
    ann.submit(&late, &[("password", PASSWORD)]).assert_status(404);
}

#[test]
fn an_invitation_cannot_take_over_an_account() {
    let (a, b) = (tenant(), tenant());
    let ann = a.member("admin");
    let (link, other) = (b.invite(&ann.email, "auditor"), Person::stranger(a.node()));
    other.get(&link).ok().assert_shows(&["Your existing password"]);
    other.submit(&link, &[("password", "a password of my own")]).assert_status(400);

    ann.get(&b.page("/keys")).assert_status(404);
    let ann = ann.enter(&link, &[("password", PASSWORD)]);
    ann.get(&a.page("/keys")).ok().assert_shows(&["Create key", b.id()]);
    ann.get(&b.page("/keys")).ok().assert_hides(&["Create key"]);
}

#[test]
fn guesses_are_throttled_alike_for_known_and_unknown_emails() {
    let t = tenant();
    let stranger = Person::stranger(t.node());
    for email in [&t.member("admin").email, &stranger.email] {
        let guess =
            |password| stranger.submit("/sign-in", &[("email", email), ("password", password)]);
        let mut statuses = race(12, |_| guess("not the password").status);
        statuses.sort();
        assert_eq!(statuses, [[400; 10].as_slice(), &[429; 2]].concat());
        assert_eq!(guess(PASSWORD).assert_status(429).header("retry-after"), "900");
    }
}

#[test]
fn a_session_ends_by_signing_in_again_signing_out_or_age() {
    let t = Database::fresh().node().tenant();
    let first = t.member("admin");
    let again = |person: &Person| {
        person.enter("/sign-in", &[("email", &first.email), ("password", PASSWORD)])
    };
    let second = again(&first);
    assert_signed_out(&first, &t);
    let db = t.node().database();
    assert!(
        !db.holds(PASSWORD) && !db.holds(second.for_browser()["cookie"]["value"].as_str().unwrap())
    );

    second.act("/sign-out", &[]).assert_shows(&["Sign in"]);
    assert_signed_out(&second, &t);
    let third = again(&second);
    third.get(&t.page("/keys")).ok();
    db.sql("UPDATE annals.sessions SET expires_at = now()");
    assert_signed_out(&third, &t);
}

#[test]
fn signing_in_leads_back_to_the_shared_link_and_nowhere_else() {
    let t = tenant();
    let (email, stranger) = (t.member("auditor").email, Person::stranger(t.node()));
    let onward = |form: &str| {
        let signed = stranger.submit(form, &[("email", &email), ("password", PASSWORD)]);
        signed.assert_status(303).header("location").to_owned()
    };
    let shared = t.page("/keys?cursor=&a=%26");
    assert_eq!(onward(stranger.get(&shared).header("location")), shared);
    for elsewhere in ["https://example.com/t/", "//example.com", "/\\example.com"] {
        assert_eq!(onward(&format!("/sign-in?next={}", encode(elsewhere))), "/");
    }
}

#[test]
fn the_cookie_is_secure_behind_https_and_the_dashboard_needs_postgres() {
    let node = Database::fresh().node_with(&[("ANNALS_PUBLIC_URL", "https://annals.example.com")]);
    let signed = Person::stranger(&node).submit("/operator/sign-in", &[("password", OPERATOR_KEY)]);
    for attribute in ["__Host-", "Secure", "HttpOnly", "SameSite=Lax"] {
        assert!(signed.header("set-cookie").contains(attribute), "{signed:?}");
    }
    Person::stranger(&Node::memory()).get("/").assert_status(501).assert_shows(&["PostgreSQL"]);
}

#[test]
fn the_forms_are_sound_in_a_browser() {
    let t = tenant();
    Person::stranger(t.node()).survey(&[
        ("sign-in", "/sign-in".into()),
        ("operator-sign-in", "/operator/sign-in".into()),
        ("invitation", t.invite(&format!("{}@example.com", "a".repeat(200)), "admin")),
    ]);
}
