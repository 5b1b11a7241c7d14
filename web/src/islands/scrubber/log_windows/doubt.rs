//! What a replay from the middle of a history cannot know.

use std::collections::BTreeMap;

use annals_model::{
    Seq,
    content::{Content, Credit, Node, Origin, leaves},
};

/// What one entry inserted in one piece may be a paste or an undo of something that another person
/// wrote, and that was removed before the replay's first entry. So that entry only placed it. What
/// was typed key by key keeps its writer.
pub fn disown_pastes(content: &mut Content) {
    let mut lengths = BTreeMap::<Seq, usize>::new();
    for (text, credit) in leaves(&content.nodes).filter_map(Node::piece) {
        if let Origin::Inserted(edit) = &credit.origin {
            // An image has no text, and is never typed.
            let length = if text.is_empty() { 2 } else { text.chars().take(2).count() };
            *lengths.entry(edit.seq).or_default() += length;
        }
    }
    let disown = |credit: &mut Credit| {
        if let Origin::Inserted(edit) = &credit.origin
            && lengths[&edit.seq] > 1
        {
            credit.placed.get_or_insert_with(|| Box::new(edit.clone()));
            credit.origin = Origin::Base;
        }
    };
    let mut left = Vec::from_iter(&mut content.nodes);
    while let Some(node) = left.pop() {
        match node {
            Node::Block(block) => left.extend(&mut block.children),
            Node::Text(run) => disown(&mut run.credit),
            Node::Object(object) => disown(&mut object.credit),
            Node::Break(_) => {}
        }
    }
}
