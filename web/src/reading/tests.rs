use annals_model::{
    FormatName, Json, Timestamp,
    outline::{Kind, Marks, Node, Origin, Outline, Run},
};

use super::*;

fn by(user: &str, seq: u32, minute: i64, text: &str) -> Node {
    let at = Timestamp::from_millis(minute * 60_000).unwrap();
    let origin = Origin::Inserted(Edit { seq: seq.into(), user_id: user.parse().ok(), at });
    Node::Text(Run { text: text.into(), origin, ..Run::default() })
}

fn drawn(kind: Kind, nodes: Vec<Node>, ink: Ink<'_>) -> Vec<Block> {
    write(&Outline(vec![Node::Block(kind, nodes)]), &Cast::default(), ink)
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
    let outline = sketch(&FormatName::OPAQUE, &Json::parse(state).unwrap());
    html(&write(&outline, &Cast::default(), Ink::Blame(None)))
}

#[test]
fn markup_stays_text_wherever_it_is() {
    let evil = r#""><img src=x>"#;
    let marks = Marks { link: Some(format!("https://x/{evil}").into()), ..Marks::default() };
    let nodes = vec![
        by(evil, 1, 0, evil),
        Node::Text(Run { text: "a".into(), marks, ..Run::default() }),
        Node::Block(Kind::Embed(evil.into()), vec![]),
        Node::Block(Kind::Other(evil.into()), vec![]),
    ];
    let html = html(&drawn(Kind::Field(evil.into()), nodes, Ink::Changes));
    assert!(!html.contains("<img") && !html.contains(r#"x/""#), "{html}");
    assert_eq!(html.matches("&lt;img").count(), 6, "{html}");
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
        let marks = Marks { link: Some(target.into()), bold: true, ..Marks::default() };
        let link = Node::Text(Run { text: "a".into(), marks, ..Run::default() });
        let html = html(&drawn(Kind::Paragraph, vec![link], Ink::Changes));
        assert_eq!(html.contains("href="), is_followed, "{html}");
    }
}

#[test]
fn keystrokes_join_up_by_author_and_sitting() {
    let typed = || {
        let ann = [by("ann", 2, 1, "a"), by("ann", 1, 0, "b"), by("ann", 3, 45, "c")];
        ann.into_iter().chain([by("bo", 4, 45, "d\ne")]).collect()
    };
    let blamed = drawn(Kind::Plain, typed(), Ink::Blame(None));
    let text = html(&blamed);
    assert!(text.contains("ann\n1 Jan 1970, 00:00 to 00:01 UTC\nVersions 1 to 2\">ab<"), "{text}");
    assert_eq!((blamed.len(), text.matches("<span").count()), (2, 4));

    let ann = "ann".parse().unwrap();
    let recent = drawn(Kind::Plain, typed(), Ink::Recent { since: 2.into(), only: Some(&ann) });
    assert!(html(&recent).starts_with("ab<span") && html(&recent).ends_with("c</span>d\ne"));
    assert_eq!([recent[0].key, recent[1].key], [blamed[0].key, blamed[1].key]);
    assert_eq!([recent[0].latest, recent[1].latest], [Some(3.into()), None]);
}

#[test]
fn a_change_of_marks_alone_changes_the_key() {
    let key = |bold_from: usize| {
        let run = |(index, text): (usize, &str)| {
            let marks = Marks { bold: index >= bold_from, ..Marks::default() };
            Node::Text(Run { text: text.into(), marks, ..Run::default() })
        };
        drawn(Kind::Paragraph, ["a", "b"].into_iter().enumerate().map(run).collect(), Ink::Changes)
            [0]
        .key
    };
    assert!(key(0) != key(1) && key(1) != key(2) && key(0) != key(2));
}

#[test]
fn a_huge_version_is_cut_short_and_says_so() {
    for (kind, piece) in [(Kind::Plain, "é\n"), (Kind::Quote, "éé")] {
        let text = html(&drawn(kind, vec![by("ann", 1, 0, &piece.repeat(3 << 20))], Ink::Changes));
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
