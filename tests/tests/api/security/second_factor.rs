//! An authenticator app beside the password.

use annals_store::world;
use totp_rs::{Builder, Secret};

use super::*;

const SETUP: &str = "/account/second-factor";

/// An authenticator app, whose clock stands where it was set up.
pub struct App {
    /// In base32.
    pub secret: String,
    seconds: u64,
}

impl App {
    pub fn new(secret: &str) -> Self {
        Self { secret: secret.into(), seconds: world::now().millis() as u64 / 1000 }
    }

    pub fn of(form: &Form) -> Self {
        Self::new(&form.fields.iter().find(|(name, _)| name == "secret").unwrap().1)
    }

    /// It has used `code(0)`. With the recovery codes.
    #[track_caller]
    pub fn set_up(person: &Person) -> (Self, Vec<String>) {
        let form = person.form(SETUP, SETUP);
        let app = Self::of(&form);
        let shown = person.send_form(&form.with(&[("code", &app.code(0))])).ok();
        (app, recovery_codes(&shown))
    }

    /// The code of so many steps of 30 seconds later.
    pub fn code(&self, steps: i64) -> String {
        let totp = Builder::new().with_secret(Secret::try_from_base32(&self.secret).unwrap());
        totp.build().unwrap().generate(self.seconds.strict_add_signed(30 * steps)).to_string()
    }
}

fn recovery_codes(page: &Reply) -> Vec<String> {
    let shown = page.text.split_once("<code>").unwrap().1.split('<').next().unwrap();
    shown.lines().map(String::from).collect()
}

/// A browser that has given the right password.
pub fn asked(person: &Person) -> Person {
    let (stranger, typed) =
        (Person::stranger(person.node()), [("email", &*person.email), ("password", PASSWORD)]);
    let reply = stranger.submit("/sign-in", &typed).assert_status(303);
    assert_eq!(reply.header("location"), "/sign-in/code");
    stranger.with_session(&reply)
}

pub fn give(browser: &Person, code: &str) -> Reply {
    browser.submit("/sign-in/code", &[("code", code)])
}

#[test]
fn a_password_alone_opens_nothing_and_no_code_works_twice_on_any_node() {
    let t = tenant();
    let (ann, second) = (t.member("admin"), t.node().database().node());
    let elsewhere = Person::stranger(t.node())
        .enter("/sign-in", &[("email", &ann.email), ("password", PASSWORD)]);
    let wrong = ann.form(SETUP, SETUP).with(&[("code", "12345")]);
    ann.send_form(&wrong).assert_status(400).assert_shows(&["not the code"]);
    let (app, _) = App::set_up(&ann);
    assert_eq!([&ann, &elsewhere].map(|it| it.get("/account").status), [200, 303]);

    let browsers = [asked(&ann), asked(&ann).via(&second), asked(&ann)];
    browsers[0].get(&t.page("/docs")).assert_status(303);
    for code in [app.code(0), app.code(-1), app.code(20), String::new()] {
        give(&browsers[0], &code).assert_status(400).assert_shows(&["wrong, or has been used"]);
    }
    let spaced = format!(" {} {} ", &app.code(1)[..3], &app.code(1)[3..]);
    let mut replies = race(3, |n| give(&browsers[n], &spaced));
    replies.sort_by_key(|reply| reply.status);
    assert_eq!(Vec::from_iter(replies.iter().map(|reply| reply.status)), [303, 400, 400]);
    ann.with_session(&replies[0]).get(&t.page("/docs")).ok();

    let rows = audited(&t, "account.signin");
    let count = |refused: Value| {
        rows.iter().filter(|row| **row == json!([{"with": "code"}, refused])).count()
    };
    assert_eq!((count(Value::Null), count(json!("unauthenticated"))), (1, 6), "{rows:?}");
    assert_eq!(audited(&t, "account.secondfactor"), [json!([{"secondFactor": "enabled"}, null])]);
}

#[test]
fn each_recovery_code_works_once_and_guessing_is_stopped() {
    let t = Database::fresh().node().tenant();
    let ann = t.member("admin");
    let (app, codes) = App::set_up(&ann);
    t.node().database().scan().assert_lacks(&[&app.secret, &codes[0], &codes[0].replace('-', "")]);
    let used = give(&asked(&ann), &codes[0].to_uppercase()).assert_status(303);
    ann.with_session(&used).get("/account").ok().assert_shows(&["9 are left"]);
    give(&asked(&ann), &codes[0]).assert_status(400);

    let new = recovery_codes(&ann.send_form(&ann.form("/account", "/codes")).ok());
    give(&asked(&ann), &codes[1]).assert_status(400);
    give(&asked(&ann), &new[1]).assert_status(303);

    // The right password does not start the count again.
    let (first, second) = (asked(&ann), asked(&ann));
    race(10, |_| give(&first, "000000"));
    give(&second, &app.code(1)).assert_status(429);
    give(&asked(&ann), &new[2]).assert_status(429);
}

#[test]
fn a_tenant_can_require_it_and_no_invitation_gets_round_it() {
    let (t, other) = (tenant(), tenant());
    let (ann, bo) = (t.member("admin"), t.member("auditor").join(&other, "admin"));
    App::set_up(&ann);
    ann.act(&t.page("/security/rules"), &[("secondFactor", "true")]);
    assert_eq!(audited(&t, "signin.change").len(), 1);
    bo.get(&t.page("/docs")).assert_status(403).assert_shows(&["Set up a second factor"]);
    bo.get(&other.page("/docs")).ok();
    App::set_up(&bo);
    bo.get(&t.page("/docs")).ok();
    bo.act("/account/second-factor/remove", &[]);
    bo.get(&t.page("/docs")).assert_status(403);

    let link = other.invite(&ann.email, "auditor");
    let thief = Person::stranger(t.node()).enter(&link, &[("password", PASSWORD)]);
    thief.get(&t.page("/docs")).assert_status(303);

    let link = crate::dashboard::access::recovery_path(t.node(), &ann.email);
    let back = Person::stranger(t.node()).enter(&link, &[("password", PASSWORD)]);
    back.get(&t.page("/docs")).assert_status(403);
    App::set_up(&back);
    back.get(&t.page("/docs")).ok();
}

#[test]
fn its_pages_are_sound_in_a_browser() {
    let t = tenant();
    let ann = t.member("admin");
    App::set_up(&ann);
    ann.survey(&[
        ("second-factor", SETUP.into()),
        ("account-second-factor", "/account".into()),
        ("security", t.page("/security")),
    ]);
    asked(&ann).survey(&[("code", "/sign-in/code".into()), ("single-sign-on", "/sso".into())]);
}
