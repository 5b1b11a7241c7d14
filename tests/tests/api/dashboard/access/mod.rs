//! Members, their accounts, and the operator.

mod account;
mod commands;
mod members;
mod operator;

use annals_tests::*;

pub fn member_id(person: &Person) -> String {
    let email = person.email.replace('\'', "''");
    let query = format!("SELECT member_id FROM annals.accounts WHERE email = '{email}'");
    person.node().database().sql(&query).remove(0)
}

/// The path that does `act` to a member.
fn on(t: &Tenant, person: &Person, act: &str) -> String {
    t.page(&format!("/members/{}/{act}", member_id(person)))
}

fn operated(t: &Tenant, rest: &str) -> String {
    format!("/operator/tenants/{}{rest}", t.id())
}

/// The path of the link to this node that a page or a command shows.
#[track_caller]
fn link_in(text: &str, node: &Node) -> String {
    let (_, rest) = text.split_once(&node.url()).unwrap_or_else(|| panic!("no link in {text}"));
    rest.split(['<', '"', '&', '\n']).next().unwrap().to_owned()
}

pub fn recovery_path(node: &Node, email: &str) -> String {
    link_in(&commands::admin(node, &["recover", email]).run().ok().stdout, node)
}

#[track_caller]
fn invite(admin: &Person, t: &Tenant, email: &str, role: &str) -> String {
    let shown = admin.submit(&t.page("/invitations"), &[("email", email), ("role", role)]).ok();
    link_in(&shown.text, t.node())
}

/// The tenant's rows of one action, oldest first.
fn audited(t: &Tenant, action: &str) -> Vec<Value> {
    t.list(&format!("/v1/audit?action={action}")).into_iter().rev().collect()
}

fn sign_in(person: &Person, password: &str) -> Reply {
    let form = [("email", person.email.as_str()), ("password", password)];
    Person::stranger(person.node()).submit("/sign-in", &form)
}

#[test]
fn a_tenants_whole_life_works_by_keyboard_and_without_scripts() {
    let node = Node::shared();
    let (name, [admin, auditor]) = (unique(), [(); 2].map(|()| Person::stranger(&node)));
    let input = json!({
        "operator": Person::operator(&node).for_browser(), "tenant": name,
        "admin": admin.email, "auditor": auditor.email, "password": PASSWORD,
    });
    browser_script("members.ts", &input);
    assert!(node.operator().list("/v1/tenants").iter().all(|tenant| tenant["name"] != name));
    sign_in(&auditor, PASSWORD).assert_status(400);
}

#[test]
fn the_pages_are_sound_in_a_browser() {
    let node = Database::fresh().node();
    let operator = Person::operator(&node);
    let [t, long, gone] = [(); 3].map(|()| node.tenant());
    t.change(json!({"name": "Acme Legal", "quota": {"documents": 2, "storedBytes": 2048}})).ok();
    ["a", "b"].iter().for_each(|doc| t.type_text(doc, "Some text"));
    long.change(json!({"name": "W".repeat(512), "suspended": true})).ok();
    gone.change(json!({"suspended": true})).ok();
    node.operator().delete(&format!("/v1/tenants/{}", gone.id())).ok();
    operator.submit(&operated(&long, "/join"), &[("role", "auditor")]).assert_status(303);
    operator.survey(&[
        ("operator", "/operator".into()),
        ("operator-empty", "/operator?name=none".into()),
        ("operator-tenant", operated(&t, "")),
        ("operator-tenant-long", operated(&long, "")),
        ("operator-erase", operated(&long, "/erase")),
        ("operator-erased", operated(&gone, "")),
        ("members-empty", long.page("/members")),
    ]);

    let mut wordy = Person::stranger(&node);
    wordy.email = format!("{}@example.com", "w".repeat(240));
    t.member("admin");
    let wordy = wordy.join(&t, "admin").join(&long, "auditor");
    t.member("auditor");
    t.invite("pending@example.com", "auditor");
    wordy.survey(&[
        ("members", t.page("/members")),
        ("account", "/account".into()),
        ("recovery", recovery_path(&node, &wordy.email)),
    ]);
}
