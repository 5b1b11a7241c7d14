use serde_json::{Value, json};

use super::{html, markdown};
use crate::{
    Attributable, Format, Json, Patches, Purpose,
    content::{Content, Kind, Node, Run},
    format::{delta::Delta, laws},
};

fn snapshot(ops: Value) -> Json {
    Json::of(&json!({"ops": ops})).unwrap()
}

fn content(ops: Value) -> Content {
    Delta::open(&snapshot(ops)).unwrap().content()
}

#[test]
fn marks_and_blocks_are_written_as_people_write_them() {
    let content = content(json!([
        {"insert": "Fares"}, {"insert": "\n", "attributes": {"header": 2}},
        {"insert": "Pay "}, {"insert": "now ", "attributes": {"bold": true}},
        {"insert": "here", "attributes": {"link": "https://example.com/a"}}, {"insert": ".\none"},
        {"insert": "\n", "attributes": {"list": "ordered"}},
        {"insert": "a`b", "attributes": {"code": true}}, {"insert": "\n", "attributes": {"list": "ordered"}},
    ]));
    assert_eq!(
        markdown(&content).unwrap(),
        "## Fares\n\nPay **now** [here](https://example.com/a).\n\n1. one\n2. ``a`b``\n"
    );
    assert_eq!(
        html(&content).unwrap(),
        "<h2>Fares</h2><p>Pay <strong>now </strong><a href=\"https://example.com/a\" rel=\"noopener noreferrer nofollow\">here</a>.</p>\
         <ol><li>one</li><li><code>a`b</code></li></ol>"
    );
}

#[test]
fn text_stays_text_and_no_address_runs() {
    let content = content(json!([
        {"insert": "1. <b>*a*</b> & [b](c)\n"},
        {"insert": "go", "attributes": {"link": " JavaScript:alert(1)"}},
        {"insert": {"image": "data:text/html;,x"}, "attributes": {"alt": "\" onerror=\"x"}}, {"insert": "\n"},
    ]));
    assert_eq!(
        markdown(&content).unwrap(),
        "1\\. \\<b\\>\\*a\\*\\</b\\> \\& \\[b\\](c)\n\ngo![\" onerror=\"x](<>)\n"
    );
    assert_eq!(
        html(&content).unwrap(),
        "<p>1. &lt;b&gt;*a*&lt;/b&gt; &amp; [b](c)</p><p><a>go</a><img alt=\"&quot; onerror=&quot;x\"></p>"
    );
}

#[test]
fn changes_are_marked_with_their_authors() {
    let change = json!({"ops": [{"retain": 4}, {"insert": "boat"}, {"delete": 5}]});
    let entries = laws::entries(&[Patches::of(&[change]).unwrap()]);
    let start = snapshot(json!([{"insert": "The ferry sails\n"}]));
    let diff = laws::tracked::<Delta>(&start, &entries, Purpose::Diff).content().unwrap();
    assert_eq!(
        html(&diff).unwrap(),
        r#"<p>The <del data-user="ann">ferry</del><ins data-user="ann">boat</ins> sails</p>"#
    );

    let json =
        Delta::editor_json(&snapshot(json!([{"insert": "The boat sails\n"}])), None).unwrap();
    let changed = |op, text| json!({"insert": text, "change": {"op": op, "userId": "ann"}});
    assert_eq!(
        json.with_changes(&diff).to_json().unwrap().to::<Value>().unwrap()["ops"],
        json!([{"insert": "The "}, changed("delete", "ferry"), changed("insert", "boat"), {"insert": " sails\n"}])
    );
}

#[test]
fn text_directly_in_a_row_gets_a_cell() {
    let text = |text: &str| Node::Text(Run { text: text.into(), ..Run::default() });
    let cell = Node::block(Kind::Cell { is_header: false, columns: 1, rows: 1 }, vec![text("a")]);
    let content = vec![Node::block(Kind::Row, vec![cell, text("b")])].into();
    assert_eq!(html(&content).unwrap(), "<table><tr><td>a</td><td>b</td></tr></table>");
}
