//! Editing, previewing and applying retention.

use annals_tests::*;

use super::{TEN, aged, link, send, set_rules};

fn rules(t: &Tenant) -> Value {
    t.get("/v1/settings").ok()["retention"].clone()
}

fn floor(t: &Tenant, doc: &str) -> Value {
    t.get(&format!("/v1/docs/{}", encode(doc))).ok()["earliestSeq"].clone()
}

#[test]
fn a_rule_is_previewed_then_saved_then_applied() {
    let t = tenant();
    let admin = t.member("admin");
    for id in ["a&b /1", "other"] {
        aged(&t, id, "text", &TEN);
    }
    let typed = "edit=add&was=&prefix=a%26b+&maxAgeDays=+045+&keepSnapshots=&keepAtLeastDays=1e1";
    let preview = (admin.get(&t.page(&format!("/retention/preview?{typed}"))).ok())
        .assert_shows(&["older than 45 days", "History starts at version 6", "6 edits"])
        .assert_hides(&["docs/other"]);
    admin.get(&link(&preview, "Edit it further")).ok().assert_shows(&[r#"value="a&amp;b ""#]);
    assert_eq!(rules(&t), json!([]));

    send(&admin, &preview, &t.page("/retention/rule"), &[]).assert_status(303);
    assert_eq!(rules(&t), json!([{"prefix": "a&b ", "maxAgeDays": 45, "keepAtLeastDays": 10}]));
    let preview = t.page("/retention/preview");
    admin
        .get(&preview)
        .ok()
        .assert_shows(&["shortens the history of 1 document, and drops 6 edits"]);
    assert_eq!(floor(&t, "a&b /1"), 0);

    admin.send_form(&admin.form(&preview, "/run")).ok().assert_shows(&["What happened", "6 edits"]);
    assert_eq!([floor(&t, "a&b /1"), floor(&t, "other")], [6, 0]);
}

#[test]
fn apply_now_refuses_rules_that_were_saved_after_its_preview() {
    let t = tenant();
    let (admin, preview) = (t.member("admin"), t.page("/retention/preview"));
    aged(&t, "a", "text", &TEN);
    let set = |rule: Value| t.put("/v1/settings", json!({"retention": [rule]})).ok();
    set(json!({"prefix": "", "maxAgeDays": 45}));
    let apply = admin.form(&preview, "/run");
    set(json!({"prefix": "", "eraseIdleAfterDays": 1}));

    let refused = admin.send_form(&apply).assert_status(400);
    refused.assert_shows(&["changed since the preview", "erases 1 document entirely"]);
    assert_eq!(floor(&t, "a"), 0);
}

#[test]
fn changing_or_removing_one_rule_shows_its_cost_and_leaves_the_others() {
    let t = tenant();
    let (admin, save) = (t.member("admin"), t.page("/retention/rule"));
    aged(&t, "kept/1", "text", &TEN);
    set_rules(&t, json!([{"prefix": "kept/"}, {"prefix": "", "maxAgeDays": 45}]));

    let form = admin.get(&link(&admin.get(&t.page("/retention")), "Change")).ok();
    form.assert_shows(&["Change a rule", r#"value="45""#]);
    let change = admin.get(&t.page("/retention/preview?edit=change&was=&maxAgeDays=15")).ok();
    send(&admin, &change.assert_shows(&["Nothing would go"]), &save, &[]).assert_status(303);
    assert_eq!(rules(&t), json!([{"prefix": "kept/"}, {"prefix": "", "maxAgeDays": 15}]));

    // Without its exemption, the document falls to the broader rule.
    let remove = t.page("/retention/preview?edit=remove&was=kept%2F");
    let removal = admin.get(&remove).ok().assert_shows(&["for good", "9 edits"]);
    send(&admin, &removal, &save, &[]).assert_status(303);
    assert_eq!(rules(&t), json!([{"prefix": "", "maxAgeDays": 15}]));
    admin.get(&remove).assert_status(400).assert_shows(&["has been removed"]);
}

#[test]
fn nothing_is_saved_on_a_preview_that_is_out_of_date() {
    let t = tenant();
    let (admin, save) = (t.member("admin"), t.page("/retention/rule"));
    aged(&t, "kept/1", "text", &TEN);
    set_rules(&t, json!([{"prefix": "kept/"}]));
    let harmless = admin.get(&t.page("/retention/preview?edit=add&maxAgeDays=45")).ok();
    set_rules(&t, json!([]));

    let again = send(&admin, &harmless.assert_shows(&["Nothing would go"]), &save, &[]);
    let again = again.assert_status(400).assert_shows(&["changed since", "6 edits"]);
    admin.submit(&save, &[("edit", "add"), ("maxAgeDays", "45")]).assert_status(400);
    assert_eq!(rules(&t), json!([]));
    send(&admin, &again, &save, &[]).assert_status(303);
    assert_eq!(rules(&t), json!([{"prefix": "", "maxAgeDays": 45}]));
}

#[test]
fn of_edits_saved_at_once_on_the_same_rules_only_one_succeeds() {
    let t = tenant();
    let (admin, save) = (t.member("admin"), t.page("/retention/rule"));
    let preview = |n| admin.get(&t.page(&format!("/retention/preview?edit=add&prefix={n}"))).ok();
    let previews = Vec::from_iter((0..6).map(preview));
    let statuses = race(6, |n| send(&admin, &previews[n], &save, &[]).status);
    let saved = (0..6).filter(|&n| statuses[n] == 303);
    assert_eq!(rules(&t), Value::from_iter(saved.map(|n| json!({"prefix": n.to_string()}))));
    assert_eq!(rules(&t).as_array().unwrap().len(), 1);
}

#[test]
fn with_the_most_rules_one_can_be_changed_and_none_added() {
    let t = tenant();
    set_rules(&t, (0..256).map(|n| json!({"prefix": n.to_string()})).collect());
    let admin = t.member("admin");
    let preview =
        |edit| admin.get(&t.page(&format!("/retention/preview?edit={edit}&was=7&prefix=x")));
    preview("add").assert_status(400).assert_shows(&["at most 256 rules"]);
    preview("change").ok();
}

#[test]
fn a_mistake_is_named_and_what_was_typed_is_kept() {
    let t = tenant();
    let auditor = t.member("auditor");
    set_rules(&t, json!([{"prefix": "taken"}]));
    let whole = "Days until an edit is dropped: must be a whole number";
    for (field, typed, why) in [
        ("keepSnapshots", "0", "Snapshots to keep: must be 1 or more"),
        ("keepSnapshots", "9007199254740992", "Snapshots to keep: must be at most"),
        ("maxAgeDays", "1,000", whole),
        ("maxAgeDays", "1.5", whole),
        ("maxAgeDays", "-1", whole),
        ("maxAgeDays", "inf", whole),
        ("maxAgeDays", "NaN", whole),
        ("prefix", "taken", "Another rule is for the same ids"),
        ("prefix", &"x".repeat(513), "at most 512 bytes"),
    ] {
        let refused = auditor.get(&t.page(&format!("/retention/preview?edit=add&{field}={typed}")));
        refused.assert_status(400).assert_shows(&[why, &format!(r#"value="{typed}""#)]);
    }
    let tried = auditor.get(&t.page("/retention/preview?edit=add&maxAgeDays=1")).ok();
    tried.assert_shows(&["Only an admin can save"]).assert_hides(&["Save the rule"]);
}

#[test]
fn saving_the_settings_leaves_the_rules() {
    let t = tenant();
    let (admin, path) = (t.member("admin"), t.page("/retention/settings"));
    set_rules(&t, json!([{"prefix": "a"}]));
    let refused = admin.submit(&path, &[("every", "0"), ("format", "slate")]).assert_status(400);
    refused.assert_shows(&["Edits between snapshots: must be 1", r#"value="slate" selected"#]);
    admin.act(&path, &[("every", "50"), ("format", "slate")]).assert_shows(&[r#"value="50""#]);
    let saved =
        json!({"snapshotEvery": 50, "defaultFormat": "slate", "retention": [{"prefix": "a"}]});
    t.get("/v1/settings").assert_has(saved);
}
