//! What an agent wrote, and reverting it.

use annals_tests::*;

use crate::application::{essay, typed};

#[test]
fn the_history_shows_an_agents_text_and_share_and_can_colour_only_that() {
    let t = tenant();
    essay(&t);
    let auditor = t.member("auditor");
    let page = auditor.get(&t.page("/docs/essay")).ok();
    page.assert_shows(&["summariser (agent for ann)", "57%, 11 characters", r#"name="agent""#]);
    let only = auditor.get(&t.page("/docs/essay?agent=summariser")).ok();
    assert_eq!(only.text.matches(r#"class="by hue-0 agent""#).count(), 2);
    assert_eq!(only.text.matches(r#"class="by "#).count(), 2);
}

#[test]
fn an_admin_previews_a_revert_and_undoes_just_what_was_previewed() {
    let t = tenant();
    essay(&t);
    let (admin, revert) = (t.member("admin"), t.page("/docs/essay/revert"));
    let address = format!("{revert}?agent=summariser");
    admin.get(&address).ok().assert_shows(&["It removes 11 characters", ">Two</del>", "&lt;b&gt;"]);
    admin.get(&format!("{revert}?user=nobody")).ok().assert_shows(&["Nothing to undo"]);
    admin.get(&format!("{revert}?first=x")).assert_status(400).assert_shows(&["whole number"]);
    admin.survey(&[("revert", address.clone()), ("agents", t.page("/docs/essay"))]);

    let form = admin.form(&address, &revert).with(&[("by", "cy")]);
    t.append("essay", [typed(4, "ann", Some("summariser"), 0, "Later. ")]).ok();
    admin.send_form(&form).assert_status(303);
    assert_eq!(t.state("essay", None), "Later. One. <b>");
    assert_eq!(t.entries("essay")[4]["userId"], "cy");
}
