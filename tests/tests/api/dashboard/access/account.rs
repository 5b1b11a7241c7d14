//! Changing one's password, and erasing accounts.

use annals_tests::*;

use super::{audited, invite, member_id, on, sign_in};

const NEW: &str = "a new password, with ünïcödé & spaces";

fn erase(person: &Person) -> Reply {
    person.submit("/account/erase", &[("password", PASSWORD)])
}

#[test]
fn a_new_password_needs_the_old_one_and_ends_every_other_session() {
    let (a, b) = (tenant(), tenant());
    let here = a.member("admin").join(&b, "auditor");
    let elsewhere = Person::stranger(a.node())
        .enter("/sign-in", &[("email", &here.email), ("password", PASSWORD)]);
    let form = |current, new, again| [("current", current), ("password", new), ("again", again)];
    for (typed, why) in [
        (form("a wrong guess", NEW, NEW), "not your current password"),
        (form(PASSWORD, NEW, "a slip of the finger"), "differ"),
        (form(PASSWORD, "short", "short"), "password must be 10 characters"),
    ] {
        here.submit("/account/password", &typed)
            .assert_status(400)
            .assert_shows(&[why])
            .assert_hides(&[NEW]);
    }
    elsewhere.get("/account").ok().assert_shows(&[a.id(), b.id()]);

    let renewed = here.enter("/account/password", &form(PASSWORD, NEW, NEW));
    renewed.get("/account").ok().assert_shows(&["Your password is changed"]);
    assert_eq!([&here, &elsewhere].map(|old| old.get("/account").status), [303, 303]);
    assert_eq!([PASSWORD, NEW].map(|password| sign_in(&here, password).status), [400, 303]);
    assert_eq!([&a, &b].map(|t| audited(t, "account.password").len()), [1, 1]);
}

#[test]
fn a_new_password_waits_for_one_tenant_without_stalling_another() {
    let node = Database::fresh().node();
    let mut tenants = [(); 2].map(|()| node.tenant());
    tenants.sort_by(|a, b| a.id().cmp(b.id()));
    let [first, last] = &tenants;
    let (ann, db) = (first.member("admin").join(last, "admin"), node.database());
    let new = "another password, as long";
    std::thread::scope(|scope| {
        let busy = Gate::after(
            db,
            &format!("SELECT FROM annals.audit_heads WHERE tenant_id = '{}' FOR UPDATE", last.id()),
        );
        let typed = [("current", PASSWORD), ("password", new), ("again", new)];
        let change = stall(scope, db, move || ann.submit("/account/password", &typed));
        first.hold("tenant", "");
        assert!(!change.is_finished());
        drop(busy);
        change.join().unwrap().assert_status(303);
    });
}

#[test]
fn guesses_from_inside_a_session_are_throttled_too() {
    let ann = tenant().member("auditor");
    race(10, |_| drop(ann.submit("/account/erase", &[("password", "a guess")]).assert_status(400)));
    erase(&ann).assert_status(429);
}

#[test]
fn an_erased_account_leaves_no_trace_and_each_audit_log_says_so() {
    let node = Database::fresh().node();
    let [current, former, invited] = [(); 3].map(|()| node.tenant());
    let (_, remover) = (current.member("admin"), former.member("admin"));
    let ann = current.member("admin").join(&former, "auditor");
    remover.act(&on(&former, &ann, "remove"), &[]);
    let links =
        [invited.invite(&ann.email, "admin"), invite(&ann, &current, "bo@example.com", "admin")];
    let (actor, db) = (format!("member:{}", member_id(&ann)), node.database());
    ann.submit("/account/erase", &[("password", "a wrong guess")]).assert_status(400);
    db.scan().assert_has(&[&ann.email]);

    let erased = erase(&ann).assert_status(303);
    ann.get(erased.header("location")).ok().assert_shows(&["Your account is erased"]);
    db.scan().assert_lacks(&[&ann.email]);
    assert_eq!(db.sql("SELECT count(*) FROM annals.sign_in_attempts"), ["0"]);
    ann.get("/account").assert_status(303);
    sign_in(&ann, PASSWORD).assert_status(400);
    assert_eq!(links.map(|link| ann.get(&link).status), [404, 404]);
    for t in [&current, &former, &invited] {
        assert_eq!(audited(t, "account.erase")[0]["actor"], actor);
        t.get("/v1/audit/verify").assert_has(json!({"ok": true}));
    }
    ann.get(&current.invite(&ann.email, "auditor")).ok().assert_shows(&["Choose a password"]);
}

#[test]
fn a_last_admin_or_a_held_tenants_member_cannot_erase_their_account() {
    let (a, b) = (tenant(), tenant());
    let name = format!("kept-{}", unique());
    b.change(json!({"name": name})).ok();
    let ann = a.member("auditor").join(&b, "admin");
    erase(&ann).assert_status(400).assert_shows(&[&format!("last admin of “{name}”")]);

    let bo = b.member("admin");
    let hold = a.hold("tenant", "");
    erase(&ann).assert_status(409).assert_shows(&["legal hold"]);
    assert_eq!(audited(&a, "account.erase")[0]["refusal"], "legal_hold");
    assert_eq!([&a, &b].map(|t| ann.get(&t.page("/members")).status), [200, 200]);
    a.delete(&format!("/v1/holds/{hold}")).ok();

    let mut statuses = race(2, |n| erase([&ann, &bo][n]).status);
    statuses.sort();
    assert_eq!(statuses, [303, 400]);
}

#[test]
fn an_erased_tenant_takes_the_accounts_that_only_it_had() {
    let node = Database::fresh().node();
    let [a, b, stays] = [(); 3].map(|()| node.tenant());
    let (only, removed) = (a.member("admin"), a.member("auditor"));
    only.act(&on(&a, &removed, "remove"), &[]);
    let both = a.member("auditor").join(&b, "admin");
    let survivor = a.member("auditor").join(&stays, "auditor");
    a.invite("pending@example.com", "admin");
    let gone = [only.email.as_str(), &removed.email, &both.email, "pending@example.com"];
    node.database().scan().assert_has(&gone);

    race(2, |n| {
        let t = [&a, &b][n];
        t.change(json!({"suspended": true})).ok();
        node.operator().delete(&format!("/v1/tenants/{}", t.id())).ok();
    });
    node.database().scan().assert_lacks(&gone);
    only.get("/account").assert_status(303);
    survivor.get("/account").ok().assert_shows(&[stays.id()]).assert_hides(&[a.id()]);
}
