//! The dashboard's whole job on a real history, in Chromium and by keyboard.

use annals_tests::*;

#[test]
fn an_auditor_scrubs_an_admin_erases_and_the_audit_log_has_it_all() {
    let Some(trace) = Trace::named("clownschool") else { return };
    let t = tenant();
    t.annals(&["import"]).arg(&trace.path).run().ok();
    let thread = json!({"createdAt": 1, "comments": [{"userId": "author-1", "text": "Too long?"}]});
    t.put("/v1/docs/clownschool/comments/t", thread).ok();
    let [auditor, admin] = ["auditor", "admin"].map(|role| {
        let email = format!("{}@example.com", unique());
        json!({"path": t.invite(&email, role), "email": email})
    });

    let input =
        json!({"url": t.url(), "auditor": auditor, "admin": admin, "hash": trace.sha256[&201]});
    let receipt = browser_script("review.ts", &input);

    let edits = trace.entries().filter(|entry| entry["userId"] == "author-1").count();
    assert_eq!(receipt["counts"]["entries"], edits);
    assert_eq!(t.list("/v1/erasures?id=author-1"), [receipt]);
    t.get("/v1/users/author-1").assert_status(404);
    let thread = t.list("/v1/docs/clownschool/comments").remove(0);
    assert_eq!(thread["resolved"], true, "{thread}");
    assert!(!thread.to_string().contains("author-1"));
    trace.assert_texts(|seq| t.state("clownschool", seq).as_str().unwrap().to_owned());
}
