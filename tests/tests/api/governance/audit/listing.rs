//! Finding rows, and taking them to a spreadsheet.

use annals_tests::*;

use super::{column, import_empty, key, rows};

fn sheet(t: &Tenant, query: &str) -> Vec<csv::StringRecord> {
    let reply = t.get(&format!("/v1/audit.csv?{query}")).ok();
    assert_eq!(reply.header("content-type"), "text/csv; charset=utf-8");
    assert!(reply.text.starts_with("\u{feff}number,at,actor,actorName,action,refusal,docId,"));
    csv::Reader::from_reader(reply.text.as_bytes()).records().map(Result::unwrap).collect()
}

#[test]
fn filters_combine_and_pages_join_up() {
    let t = tenant();
    let (reader, actor) = key(&t, "reader", &["read"]);
    import_empty(&t, ["a", "a b"]);
    reader.get("/v1/docs/a/export").ok();
    reader.delete("/v1/docs/a").assert_status(403);
    t.get("/v1/docs/a%20b/export").ok();

    let all = rows(&t, "limit=3");
    let numbers = |query: &str| column(&rows(&t, &format!("limit=2&{query}")), "number");
    assert_eq!(column(&all, "number"), json!([1, 2, 3, 4, 5, 6, 7, 8]));
    assert_eq!(numbers("doc=a"), json!([4, 6, 7]));
    assert_eq!(numbers("doc=a+b"), json!([5, 8]));
    assert_eq!(numbers("doc=unknown"), json!([]));
    assert_eq!(numbers("action=document.export"), json!([6, 8]));
    assert_eq!(numbers("actor=operator"), json!([1, 2]));
    assert_eq!(numbers(&format!("actor={}", &actor[4..])), json!([6, 7]));
    assert_eq!(numbers(&format!("actor={actor}&doc=a&refused=false")), json!([6]));

    let at = |index: usize| all[index]["at"].as_str().unwrap();
    let within = all.iter().filter(|row| (at(3)..=at(5)).contains(&row["at"].as_str().unwrap()));
    let within = Vec::from_iter(within.cloned());
    let until = at(5).replace('Z', "+00:00");
    assert_eq!(rows(&t, &format!("limit=1&since={}&until={until}", at(3))), within);
    assert_eq!(numbers("since=2999-01-01T00:00:00Z"), json!([]));
    assert_eq!(numbers("until=0"), json!([]));
}

#[test]
fn a_bad_filter_is_named() {
    let t = tenant();
    for route in ["audit", "audit.csv"] {
        for (query, cause) in [
            ("action=erase", "document.erase"),
            ("actor=ann", "actor: must be key:ID"),
            ("since=yesterday", "since: must be a time"),
            ("since=2&until=1", "since: must not be after"),
            ("doc=", "doc"),
        ] {
            let reply = t.get(&format!("/v1/{route}?{query}"));
            reply.assert_problem(400, "invalid_request").assert_detail(cause);
        }
    }
    t.get("/v1/audit/verify?link=abc").assert_problem(400, "invalid_request").assert_detail("link");
}

#[test]
fn it_takes_the_admin_scope_and_postgresql() {
    let others = tenant().scoped(&["read", "write", "prune", "erase"]);
    let memory = Node::memory().tenant();
    for path in ["/v1/audit", "/v1/audit.csv", "/v1/audit/verify"] {
        others.get(path).assert_problem(403, "forbidden");
        memory.get(path).assert_problem(501, "needs_postgres");
    }
}

#[test]
fn no_cell_is_a_formula() {
    let t = tenant();
    let ids = ["=1+1", " +1", "-1", "@A1", "a;=1", "plain, \"quoted\" é"];
    import_empty(&t, ids);
    key(&t, "=cmd()", &["read"]).0.get("/v1/export").ok();

    let imports = sheet(&t, "action=document.import");
    let cells = Vec::from_iter(imports.iter().rev().map(|row| &row[6]));
    assert_eq!(cells, ["'=1+1", "' +1", "'-1", "'@A1", "a;'=1", ids[5]]);
    assert_eq!(&imports[0][8], r#"{"created":true,"entries":0,"headSeq":0}"#);
    assert_eq!(&sheet(&t, "")[0][3], "'=cmd()");
    assert_eq!(column(&rows(&t, "action=document.import"), "docId"), json!(ids));
}

#[test]
fn a_log_of_more_than_one_page_is_downloaded_and_checked_whole() {
    let t = tenant();
    let reader = t.scoped(&["read"]);
    race(4, |_| (0..250).for_each(|_| drop(reader.delete("/v1/keys/x").assert_status(403))));
    let numbers = sheet(&t, "").into_iter().map(|row| row[0].parse::<u64>().unwrap());
    assert!(numbers.eq((1..=1003).rev()));
    t.get("/v1/audit/verify").ok().assert_has(json!({"ok": true, "rows": 1003}));
}
