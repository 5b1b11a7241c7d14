use annals_model::{
    FormatName, Json, Timestamp,
    content::{self, Attributes, Credit, Edit, Kind, Node, Object, ObjectKind, Origin, Run},
    value::Value,
};

use super::*;

fn edit(user: &str, seq: u32, minute: i64) -> Edit {
    let at = Timestamp::from_millis(minute * 60_000).unwrap();
    Edit { seq: seq.into(), user_id: user.parse().ok(), agent: None, at, candidates: None }
}

fn credited(text: &str, credit: Credit) -> Node {
    Node::Text(Run { text: text.into(), credit, ..Run::default() })
}

fn by(user: &str, seq: u32, minute: i64, text: &str) -> Node {
    credited(text, Origin::Inserted(edit(user, seq, minute)).into())
}

fn string(text: &str) -> Value {
    Value::String(text.into())
}

fn marked(text: &str, marks: &[(&str, Value)]) -> Node {
    Node::Text(Run { text: text.into(), marks: marks.iter().cloned().collect(), ..Run::default() })
}

fn block(name: &str, attributes: &[(&str, Value)], children: Vec<Node>) -> Node {
    let attributes = Attributes::from_iter(attributes.iter().cloned());
    let (kind, name) = (Kind::named(name, &attributes), name.into());
    Node::Block(Box::new(content::Block { kind, name, attributes, children }))
}

fn object(name: &str, attributes: &[(&str, Value)], user: &str) -> Node {
    let attributes = Attributes::from_iter(attributes.iter().cloned());
    let (kind, text) = ObjectKind::named(name, &attributes);
    let (marks, credit) = (Attributes::default(), Origin::Inserted(edit(user, 1, 0)).into());
    let name = name.into();
    Node::Object(Box::new(Object { kind, name, text, attributes, marks, is_inline: true, credit }))
}

fn drawn(kind: Kind, nodes: Vec<Node>, ink: Colouring<'_>) -> Vec<Block> {
    write(&vec![Node::block(kind, nodes)].into(), &AuthorColours::default(), ink)
}

/// Also checks that every tag is closed, in order.
#[track_caller]
fn html(blocks: &[Block]) -> String {
    for block in blocks {
        let mut open = Vec::new();
        for tag in block.html.split('<').skip(1).filter_map(|rest| rest.split([' ', '>']).next()) {
            match tag.strip_prefix('/') {
                Some(name) => assert_eq!(open.pop(), Some(name), "{:.300}", block.html),
                None if tag == "br" => {}
                None => open.push(tag),
            }
        }
        assert!(open.is_empty(), "{open:?} stay open");
    }
    blocks.iter().map(|block| block.html.as_str()).collect()
}

fn sketched(state: &str) -> String {
    let content =
        annals_model::snapshots::sketch(&FormatName::OPAQUE, &Json::parse(state).unwrap());
    html(&write(&content, &AuthorColours::default(), Colouring::Blame(None)))
}

#[test]
fn markup_stays_text_wherever_it_is() {
    let evil = r#""><img src=x>"#;
    let everywhere = [(evil, string(evil)), ("link", string(&format!("https://x/{evil}")))];
    let image = [("src", string(&format!("https://x/{evil}"))), ("alt", string(evil))];
    for node in [
        by(evil, 1, 0, evil),
        marked("a", &everywhere),
        block(evil, &everywhere, vec![]),
        block("paragraph", &everywhere, vec![]),
        Node::block(Kind::Field(evil.into()), vec![]),
        object(evil, &everywhere, evil),
        object("mention", &[("label", string(evil))], "ann"),
        object("image", &image, evil),
    ] {
        let html = html(&drawn(Kind::Quote, vec![node], Colouring::Blame(None)));
        let mut tags = html.split('<').filter_map(|rest| rest.split('>').next());
        assert!(!html.contains("<img") && !tags.any(|tag| tag.contains(r#"x/""#)), "{html}");
        assert!(html.contains("&lt;img"), "{html}");
    }
}

#[test]
fn an_image_is_described_and_a_data_url_is_not_printed() {
    let source = format!("data:image/png;base64,{}", "AAAA".repeat(1024));
    let image = object("image", &[("src", string(&source)), ("alt", string("The quay"))], "ann");
    let html = html(&drawn(Kind::Paragraph, vec![image], Colouring::Blame(None)));
    for part in [">The quay<", ">embedded image/png, 3.0 KiB, #", ">added by ann<"] {
        assert!(html.contains(part), "{html}");
    }
    assert!(!html.contains("AAAA") && !html.contains("href"), "{html}");
}

#[test]
fn what_is_unknown_is_named_with_its_attributes() {
    let inside = vec![
        marked("a", &[("comment", string("c7"))]),
        object("formula", &[("tex", string("x^2"))], "ann"),
    ];
    let callout = block("callout", &[("tone", string("warning"))], inside);
    let html = html(&drawn(Kind::Quote, vec![callout], Colouring::Changes));
    for part in
        ["<b>callout</b> tone: warning", "marks=\"comment: c7\">a<", "<b>formula</b> tex: x^2"]
    {
        assert!(html.contains(part), "{html}");
    }
}

#[test]
fn parts_of_lists_and_tables_that_are_out_of_place_get_no_element_of_their_own() {
    let cell = || block("td", &[("colspan", string("2"))], vec![block("li", &[], vec![])]);
    let table = |row| block("table", &[], vec![block("tr", &[], row)]);
    let [regular, irregular] = [vec![cell()], vec![cell(), marked("a", &[])]]
        .map(|row| html(&drawn(Kind::Quote, vec![table(row)], Colouring::Changes)));
    assert!(regular.contains(r#"<td class="td" colspan="2"><div class="li">"#), "{regular}");
    assert_eq!(irregular.matches("<div").count() * 2, irregular.matches('<').count());
}

#[test]
fn placed_text_has_its_writers_colour_and_moved_text_says_so() {
    let (ann, bo) = (edit("ann", 1, 0), edit("bo", 9, 0));
    let colours = AuthorColours::of([&ann.user_id, &bo.user_id]);
    let only_bo = "bo".parse().ok().map(super::AuthorFilter::User);
    let draw = |credit: &Credit, ink| {
        html(&write(&vec![credited("a", credit.clone())].into(), &colours, ink))
    };
    let placed = Credit { placed: Some(bo.clone().into()), ..Origin::Inserted(ann).into() };
    let blamed = draw(&placed, Colouring::Blame(None));
    assert!(blamed.contains("by hue-0") && blamed.contains("Placed here by bo in version 9"));
    assert_eq!(draw(&placed, Colouring::Blame(only_bo.as_ref())), "a");
    assert_eq!(
        draw(&placed, Colouring::Recent { since: 5.into(), only: None }),
        r#"<span class="placed hue-1" data-seq="9"><span class="by fresh hue-0" data-seq="1">a</span></span>"#
    );
    let moved = Credit { moved: true, ..Origin::Deleted(bo.clone()).into() };
    assert!(draw(&moved, Colouring::Changes).contains("Moved from here by bo"));
}

#[test]
fn only_links_to_the_web_can_be_followed() {
    for (target, is_followed) in [
        ("https://example.com", true),
        ("HTTP://example.com", true),
        ("javascript:alert(1)//://", false),
        (" javascript://https://x", false),
        ("data:text/html,x", false),
        ("//example.com", false),
        ("/sign-out", false),
    ] {
        let link = marked("a", &[("link", string(target)), ("bold", Value::Bool(true))]);
        let html = html(&drawn(Kind::Paragraph, vec![link], Colouring::Changes));
        assert_eq!(html.contains("href="), is_followed, "{html}");
    }
}

#[test]
fn keystrokes_join_up_by_author_and_sitting() {
    let typed = || {
        let ann = [by("ann", 2, 1, "a"), by("ann", 1, 0, "b"), by("ann", 3, 45, "c")];
        ann.into_iter().chain([by("bo", 4, 45, "d\ne")]).collect()
    };
    let blamed = drawn(Kind::Plain, typed(), Colouring::Blame(None));
    let text = html(&blamed);
    assert!(text.contains("ann\n1 Jan 1970, 00:00 to 00:01 UTC\nVersions 1 to 2\">ab<"), "{text}");
    assert_eq!((blamed.len(), text.matches("<span").count()), (2, 4));

    let ann = super::AuthorFilter::User("ann".parse().unwrap());
    let recent =
        drawn(Kind::Plain, typed(), Colouring::Recent { since: 2.into(), only: Some(&ann) });
    assert!(html(&recent).starts_with("ab<span") && html(&recent).ends_with("c</span>d\ne"));
    assert_eq!([recent[0].key, recent[1].key], [blamed[0].key, blamed[1].key]);
    assert_eq!([recent[0].latest, recent[1].latest], [Some(3.into()), None]);
}

#[test]
fn a_change_of_marks_alone_changes_the_key() {
    let key = |bold_from: usize| {
        let run = |(index, text): (usize, &str)| {
            marked(text, &[("bold", Value::Bool(true))][..usize::from(index >= bold_from)])
        };
        drawn(
            Kind::Paragraph,
            ["a", "b"].into_iter().enumerate().map(run).collect(),
            Colouring::Changes,
        )[0]
        .key
    };
    assert!(key(0) != key(1) && key(1) != key(2) && key(0) != key(2));
}

#[test]
fn a_huge_version_is_cut_short_and_says_so() {
    for (kind, piece) in [(Kind::Plain, "é\n"), (Kind::Quote, "éé")] {
        let text =
            html(&drawn(kind, vec![by("ann", 1, 0, &piece.repeat(3 << 20))], Colouring::Changes));
        assert!(text.len() < 9 << 20 && text.ends_with("read the rest.</p>"));
    }
}

#[test]
fn opaque_trees_read_as_documents() {
    let wanted = r#"<div class="h1" role="heading" aria-level="2">Hi <strong>you</strong></div>"#;
    for state in [
        r#"{"tag":"div","children":[{"type":"element","tag":"H1","children":[{"type":"text","value":"Hi "},{"tag":"b","children":["you"]}]}]}"#,
        r#"{"type":"doc","content":[{"type":"heading","attrs":{"level":1},"content":[{"type":"text","text":"Hi "},{"type":"text","text":"you","marks":[{"type":"strong"}]}]}]}"#,
        r#"[{"type":"heading-one","children":[{"text":"Hi "},{"text":"you","bold":true}]}]"#,
    ] {
        assert_eq!(sketched(state), wanted, "{state}");
    }
}

#[test]
fn any_other_opaque_state_shows_all_that_it_has() {
    assert_eq!(sketched(r#""a\nb""#), "a\nb");
    assert_eq!(sketched(r#"["\ud800"]"#), r#"["\ud800"]"#);
    assert!(sketched(r#"{"children":[{"age":7}]}"#).contains("<code>7</code>"));
    let deep = sketched(&(r#"{"k":"#.repeat(512) + "7" + &"}".repeat(512)));
    assert_eq!((deep.matches(">k<").count(), deep.matches("<div").count()), (512, 32));
}
