//! The pages of webhooks.

use annals_tests::*;

#[test]
fn an_admin_adds_a_webhook_sees_its_deliveries_and_repeats_one() {
    let (t, receiver) = (tenant(), Receiver::start());
    let (admin, list) = (t.member("admin"), t.page("/webhooks"));
    let refused = admin.submit(&list, &[("url", &receiver.url)]).assert_status(400);
    refused.assert_shows(&["Tick at least one event", &receiver.url]);
    let form = [("url", receiver.url.as_str()), ("event", "document.created")];
    admin.submit(&list, &form).ok().assert_shows(&["whsec_"]);
    admin.get(&list).ok().assert_hides(&["whsec_"]).assert_shows(&[&receiver.url]);
    t.member("auditor").get(&list).ok().assert_hides(&[&receiver.url]);

    t.create("a", "text", json!(""));
    let page = format!("{list}/{}", t.list("/v1/webhooks")[0]["webhookId"].as_str().unwrap());
    wait_until("it shows as delivered", || admin.get(&page).ok().text.contains("HTTP 204"));
    admin.survey(&[("webhooks", list.clone()), ("deliveries", page.clone())]);
    let id = receiver.requests()[0]["id"].as_str().unwrap().to_owned();
    admin.act(&format!("{page}/deliveries/{id}/repeat"), &[]).assert_shows(&["sent again"]);
    wait_until("it comes again", || receiver.requests().len() == 2);

    admin.act(&format!("{page}/delete"), &[]).assert_shows(&["No webhooks"]);
}
