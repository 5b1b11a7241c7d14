use proptest::prelude::*;
use serde_json::{Value as Tree, json};

use super::*;
use crate::{
    Json, Limit, Patches, Purpose,
    content::{Content, Edit, Node, Origin},
    format::laws,
};

/// The states after the first are by `ann`, `bo` and `cy` in turn.
fn sequence(states: &[Tree], purpose: Purpose) -> Result<Sequence, Limit> {
    let stored = |state: &Tree| {
        let json = Json::of(state).unwrap();
        (read(&json).expect("a string or a tree"), json.size())
    };
    let entries = laws::entries(&vec![Patches::of(&[0]).unwrap(); states.len() - 1]);
    let (first, size) = stored(&states[0]);
    let mut sequence = Sequence::new(first, size, purpose);
    for (state, entry) in states[1..].iter().zip(&entries) {
        let (mut step, (next, size)) = (Step::default(), stored(state));
        step.record(entry);
        sequence.add(entry.seq, next, size, step)?;
    }
    Ok(sequence)
}

fn text_of(state: &Tree) -> String {
    read(&Json::of(state).unwrap()).unwrap().plain_text()
}

/// The blame and the diff, after checking that they join up to the first and the last state.
fn check(states: &[Tree]) -> [Content; 2] {
    let blame = sequence(states, Purpose::Blame).unwrap().finish().unwrap();
    let diff = sequence(states, Purpose::Diff).unwrap().finish().unwrap();
    let last = text_of(&states[states.len() - 1]);
    assert_eq!((blame.plain_text(), diff.plain_text()), (last.clone(), last));
    let older = diff.pieces().filter(|(_, credit)| !matches!(credit.origin, Origin::Inserted(_)));
    assert_eq!(String::from_iter(older.map(|(text, _)| text)), text_of(&states[0]));
    [blame, diff]
}

fn user(edit: &Edit) -> &str {
    edit.user_id.as_ref().map_or("?", |user| user.as_str())
}

/// `[+ann:new]`, `[-bo:old]`, with `~` if it moved and `@cy` for who placed it. Blocks are tags.
fn marked(nodes: &[Node]) -> String {
    let label = |node: &Node| {
        let credit = node.piece()?.1;
        let origin = match &credit.origin {
            Origin::Base => String::new(),
            Origin::Inserted(edit) => format!("+{}", user(edit)),
            Origin::Deleted(edit) => format!("-{}", user(edit)),
        };
        let placed = credit.placed.as_ref().map_or(String::new(), |it| format!("@{}", user(it)));
        Some(format!("{origin}{placed}{}", if credit.moved { "~" } else { "" }))
    };
    let drawn = |node: &Node| match node {
        Node::Block(block) if block.name.is_empty() => marked(&block.children),
        Node::Block(block) => format!("<{}>{}</>", block.name, marked(&block.children)),
        Node::Text(run) => run.text.clone(),
        Node::Object(object) => format!("({})", object.name),
        Node::Break(_) => "|".to_owned(),
    };
    let runs = nodes.chunk_by(|one, next| label(one) == label(next)).map(|run| {
        let text = String::from_iter(run.iter().map(drawn));
        match label(&run[0]).filter(|label| !label.is_empty()) {
            Some(label) => format!("[{label}:{text}]"),
            None => text,
        }
    });
    runs.collect()
}

fn texts(states: &[&str]) -> [String; 2] {
    check(&Vec::from_iter(states.iter().map(|text| json!(text)))).map(|it| marked(&it.nodes))
}

fn properties(diff: &Content) -> Vec<String> {
    let row = |it: &crate::content::PropertyChange| {
        let by = it.edit.as_ref().map_or("?", user);
        format!("{by} {:?} {}: {} > {}", it.text, it.name, it.before, it.after)
    };
    diff.properties.iter().map(row).collect()
}

fn tag(name: &str, children: impl IntoIterator<Item = Tree>) -> Tree {
    json!({"tag": name, "children": Vec::from_iter(children)})
}

fn line(name: &str, text: &str) -> Tree {
    tag(name, [json!({"text": text})])
}

fn page(blocks: impl IntoIterator<Item = Tree>) -> Tree {
    tag("div", blocks)
}

fn table(rows: &[[&str; 2]]) -> Tree {
    let row = |cells: &[&str; 2]| tag("tr", cells.map(|text| line("td", text)));
    tag("table", [tag("tbody", rows.iter().map(row))])
}

#[test]
fn a_word_belongs_to_whoever_last_changed_it() {
    let [blame, diff] =
        texts(&["Pay in ten days", "Pay in full in ten days", "Pay in full in two days."]);
    assert_eq!(blame, "Pay in [+ann:full in ][+bo:two] days[+bo:.]");
    assert_eq!(diff, "Pay in [-bo:ten][+ann:full in ][+bo:two] days[+bo:.]");
    assert_eq!(texts(&["a", "a 🌊 b", "a"])[1], "a");
    assert_eq!(texts(&["今天下雨", "今天不下雨"])[0], "今天[+ann:不]下雨");
}

#[test]
fn words_that_two_sentences_happen_to_share_are_not_kept() {
    let added = texts(&["Hi. The dog ran.", "Hi. The cat sat. The dog ran."]);
    assert_eq!(added[0], "Hi. [+ann:The cat sat. ]The dog ran.");
    let added = texts(&["The dog ran.", "The cat sat.\nThe dog ran."]);
    assert_eq!(added[0], "[+ann:The cat sat.\n]The dog ran.");
    let replaced = texts(&["Deliveries stop at midnight sharp", "Reception opens at quarter past"]);
    assert_eq!(replaced[0], "[+ann:Reception opens at quarter past]");
}

#[test]
fn splitting_or_joining_lines_writes_no_word() {
    assert_eq!(texts(&["Title\nbody", "Titlebody", "Tit\nlebody"])[0], "Tit[+bo:\n]lebody");
}

#[test]
fn moved_text_keeps_its_writer() {
    let [blame, diff] = texts(&[
        "Item one is red\nItem two\nItem three\n",
        "Item two\nItem three\nItem one is red\n",
    ]);
    assert_eq!(blame, "Item two\nItem three\n[@ann:Item one is red\n]");
    assert_eq!(diff, "[-ann~:Item one is red\n]Item two\nItem three\n[+ann~:Item one is red\n]");

    let (clause, rest) = (
        "unless agreed otherwise in writing",
        "Rent is due monthly, and is paid by transfer to us",
    );
    let [blame, _] = texts(&["", &format!("{rest} {clause}"), &format!("{clause} {rest}")]);
    assert_eq!(blame, format!("[+ann@bo:{clause}][+bo: ][+ann:{rest}]"));
}

#[test]
fn what_is_put_back_keeps_its_writer_and_a_copy_does_not() {
    let text = "All of this was written by the first author.";
    assert_eq!(texts(&["", text, "", text])[0], format!("[+ann@cy:{text}]"));
    assert_eq!(texts(&[text, "Oops", text])[1], text);
    assert_eq!(
        texts(&["", text, &format!("{text}\n{text}")])[0],
        format!("[+ann:{text}][+bo:\n{text}]")
    );
}

#[test]
fn formatting_changes_no_author_and_is_listed() {
    let sentence = |name: &str, href: &str, is_bold: bool| {
        let price = if is_bold { line("strong", "ten") } else { json!({"text": "ten"}) };
        let link = json!({"tag": "a", "attrs": {"href": href}, "children": [{"text": " here"}]});
        page([tag(name, [json!({"text": "Pay "}), price, link])])
    };
    let [blame, diff] = check(&[
        sentence("p", "/a", false),
        sentence("h1", "/a", false),
        sentence("h1", "/a", true),
        sentence("h1", "/b", true),
    ]);
    assert_eq!([marked(&blame.nodes), marked(&diff.nodes)], ["<h1>Pay ten here</>"; 2]);
    assert_eq!(
        properties(&diff),
        [
            r#"ann "Pay ten here" type: "p" > "h1""#,
            r#"bo "ten" strong: null > true"#,
            r#"cy " here" a: {"href":"/a"} > {"href":"/b"}"#,
        ]
    );
    let [_, diff] =
        check(&["ul", "ol"].map(|name| page([tag(name, [line("li", "a"), line("li", "b")])])));
    assert_eq!(properties(&diff), [r#"ann "a\nb" type: "ul" > "ol""#]);
}

#[test]
fn an_image_has_an_author_and_a_swap_is_one_change() {
    let image =
        |attrs: Tree| page([tag("p", [json!({"tag": "img", "attrs": attrs, "children": []})])]);
    let states =
        [json!({"src": "a"}), json!({"src": "b"}), json!({"src": "b", "width": 9})].map(image);
    let [blame, diff] = check(&states);
    assert_eq!(marked(&blame.nodes), "<p>[+ann:(img)]</>");
    assert_eq!(properties(&diff), [r#"ann "" img: {"src":"a"} > {"src":"b","width":9}"#]);
    assert_eq!(properties(&check(&states[1..])[1]), [r#"ann "" width: null > 9"#]);
}

#[test]
fn what_is_deleted_stays_in_its_own_block() {
    let diff = |before: &[[&str; 2]], after: &[[&str; 2]]| {
        marked(&check(&[before, after].map(|rows| page([table(rows), line("p", "End")])))[1].nodes)
    };
    let (kept, gone) =
        ("<tr><td>a</>|<td>1</></>", "<tr><td>[-ann:b]</>[-ann:|]<td>[-ann:2]</></>");
    let (a, b) = (["a", "1"], ["b", "2"]);
    assert_eq!(diff(&[a, b], &[a]), format!("<table>{kept}[-ann:|]{gone}</>|<p>End</>"));
    assert_eq!(diff(&[b, a], &[a]), format!("<table>{gone}[-ann:|]{kept}</>|<p>End</>"));
    let changed = "<table><tr><td>a</>|<td>[-ann:1][+ann:7]</></></>|<p>End</>";
    assert_eq!(diff(&[a], &[["a", "7"]]), changed);
}

#[test]
fn a_step_by_several_has_candidates_and_no_user() {
    let mut entries = laws::entries(&vec![Patches::of(&[0]).unwrap(); 4]);
    let edit = |entries: &[&crate::Entry]| {
        let mut step = Step::default();
        entries.iter().for_each(|entry| step.record(entry));
        let edit = step.into_edit(4.into());
        (user(&edit).to_owned(), edit.candidates.map(|all| json!(*all)))
    };
    entries[2].user_id = None;
    let [ann, bo, nobody, ann_again] = &entries[..] else { panic!("four entries") };
    assert_eq!(edit(&[ann, ann_again]), ("ann".into(), None));
    assert_eq!(edit(&[bo, ann, ann_again]), ("?".into(), Some(json!(["bo", "ann"]))));
    assert_eq!(edit(&[ann, nobody]), ("?".into(), Some(json!(["ann"]))));
    assert_eq!(edit(&[nobody]), ("?".into(), None));
}

#[test]
fn trees_are_read_as_their_editors_show_them() {
    let br = || tag("br", []);
    let jodit = page([
        line("h1", "Hi"),
        json!({"text": "\n"}),
        tag("p", [br()]),
        tag("p", [json!("a"), br(), line("span", "b")]),
    ]);
    assert_eq!(text_of(&jodit), "Hi\n\na\nb");
    let tiptap = json!({"type": "doc", "content": [{"type": "paragraph"}, {"type": "paragraph", "content": [
        {"type": "text", "text": "To ", "marks": [{"type": "bold"}]}, {"type": "mention", "attrs": {"label": "Kim"}}]}]});
    assert_eq!(text_of(&tiptap), "\nTo @Kim");
    for other in [json!(7), json!({}), json!([1]), json!({"children": [{"age": 7}]})] {
        assert_eq!(read(&Json::of(&other).unwrap()), None);
    }
}

#[test]
fn formatting_that_every_line_inherits_is_refused_once_it_outweighs_the_snapshot() {
    let state = |value: u32| {
        let attrs =
            serde_json::Map::from_iter((0..3000).map(|key| (key.to_string(), json!(value))));
        let lines = Vec::from_iter((0..3000).map(|number| line("p", &number.to_string())));
        page([json!({"tag": "blockquote", "attrs": attrs, "children": lines})])
    };
    assert!(sequence(&[state(0), state(1)], Purpose::Blame).is_ok());
    assert_eq!(
        sequence(&[state(0), state(1)], Purpose::Diff).unwrap().finish().err(),
        Some(Limit::StateNodes)
    );
}

fn any_page() -> impl Strategy<Value = Tree> {
    const WORDS: [&str; 9] = [
        "a",
        "bé ",
        " ",
        "\n",
        ". ",
        "🌊",
        "\u{10ffff}",
        "\u{40000}",
        "a passage long enough to move ",
    ];
    let text = prop::collection::vec(prop::sample::select(&WORDS[..]), 0..5);
    let leaf = prop_oneof![
        6 => text.prop_map(|words| json!({"text": words.concat()})),
        1 => (0..2).prop_map(|label| json!({"tag": "mention", "label": format!("m{label}")})),
        1 => Just(tag("hr", [])),
    ];
    let node = leaf.prop_recursive(3, 16, 3, |inner| {
        let name = prop::sample::select(&["p", "li", "ul", "b"][..]);
        (name, prop::collection::vec(inner, 0..4)).prop_map(|(name, children)| tag(name, children))
    });
    prop::collection::vec(node, 0..5).prop_map(page)
}

proptest! {
    #![proptest_config(laws::seeded(400))]

    #[test]
    fn any_blame_and_diff_join_up_to_their_versions(
        pages in prop::collection::vec(any_page(), 3),
        order in prop::collection::vec(0..3usize, 1..6),
    ) {
        check(&Vec::from_iter(order.into_iter().map(|index| pages[index].clone())));
    }

    /// Each step inserts a word of its author's own, deletes a word, or moves a line.
    #[test]
    fn each_word_has_the_author_who_typed_it(steps in prop::collection::vec(any::<(u8, u8, u8)>(), 1..40)) {
        let (mut lines, mut states) = (vec![Vec::<String>::new(); 4], vec![json!("")]);
        for (index, (kind, one, other)) in steps.into_iter().enumerate() {
            let (at, word) = (usize::from(one % 4), ["ann", "bo", "cy"][index % 3]);
            let place = usize::from(other) % (lines[at].len() + 1);
            match kind % 5 {
                0 if place < lines[at].len() => drop(lines[at].remove(place)),
                1 => {
                    let moved = lines.remove(at);
                    lines.insert(usize::from(other % 4), moved);
                }
                _ => lines[at].insert(place, format!("{word}{index}")),
            }
            states.push(page(lines.iter().map(|words| line("p", &words.join(" ")))));
        }
        let [blame, _] = check(&states);
        for (text, credit) in blame.pieces() {
            for word in text.split_whitespace() {
                let is_right = matches!(&credit.origin, Origin::Inserted(by) if word.starts_with(user(by)));
                prop_assert!(is_right, "{word}: {credit:?}");
            }
        }
    }
}
