//! The outline of a layout.
//!
//! The plain text is that of every text type, with a line feed between lines. A line is a text, or
//! an XML element that holds text or nothing, unless it lies within another line.

use super::{
    layout::{Layout, Members, Piece},
    readable,
    wire::{Content, Shape},
};
use crate::{
    Purpose,
    outline::{Edit, Kind, Marks, Node, Origin, Outline, Run},
};

/// Something about the snapshot's version, and about the present one.
type Both = [bool; 2];

pub fn outline(layout: &Layout, edits: &[Edit], purpose: Purpose) -> Outline {
    let mut pen = Pen { layout, edits, purpose, begun: [false; 2], changed_line: None };
    let shown = |members: &Members| {
        let mut pieces = members.children.iter().chain(members.keys.values().flatten());
        pieces.any(|piece| pen.shown(piece) != [false; 2])
    };
    let roots: Vec<_> = layout.roots().filter(|(_, members)| shown(members)).collect();
    let mut nodes = Vec::new();
    for (name, members) in &roots {
        let inner = pen.shared_type(None, members, [false; 2]);
        match roots.len() {
            1 => nodes = inner,
            _ => nodes.push(Node::Block(Kind::Field((*name).to_owned()), inner)),
        }
    }
    Outline(nodes)
}

struct Pen<'a> {
    layout: &'a Layout<'a>,
    edits: &'a [Edit],
    purpose: Purpose,
    /// Whether there has been a line.
    begun: Both,
    /// Who made the latest line that only one version has.
    changed_line: Option<Edit>,
}

impl Pen<'_> {
    fn shown(&self, piece: &Piece) -> Both {
        [self.purpose == Purpose::Diff && piece.was(), piece.is()]
    }

    fn edit(&self, stamp: usize) -> Option<Edit> {
        self.edits.get(stamp.checked_sub(1)?).cloned()
    }

    /// The edit that put the piece in only one version.
    fn change(&self, piece: &Piece) -> Option<Edit> {
        match self.shown(piece) {
            [true, false] => self.edit(piece.died?),
            // It waited in the snapshot, which names no authors.
            [false, true] if piece.block.stamp == 0 && self.purpose == Purpose::Diff => {
                Some(Edit { user_id: None, ..self.edit(piece.born)? })
            }
            [false, true] => self.edit(piece.block.stamp),
            _ => None,
        }
    }

    /// `own` is `None` for a root. `inline` says where the type lies within a line.
    fn shared_type(&mut self, own: Option<&Piece>, members: &Members, inline: Both) -> Vec<Node> {
        let starts = self.starts_line(own, members, inline);
        let mut nodes = Vec::from_iter(self.line_feed(own, members, starts));
        let inline = [inline[0] || starts[0], inline[1] || starts[1]];
        let mut inner = self.children(members, inline);
        // The keys of a text or an element are its attributes.
        if matches!(own.and_then(Piece::shape), None | Some(Shape::Map | Shape::XmlHook)) {
            self.fields(members, inline, &mut inner);
        }
        match own.map(|own| &own.block.content) {
            Some(Content::Type(Shape::XmlElement, name)) if !is_hard_break(own) => {
                nodes.push(Node::Block(Kind::named(name, self.level(members)), inner));
            }
            _ if starts != [false; 2] => nodes.push(Node::Block(Kind::Plain, inner)),
            _ => nodes.append(&mut inner),
        }
        nodes
    }

    fn starts_line(&self, own: Option<&Piece>, members: &Members, inline: Both) -> Both {
        let shape = own.and_then(Piece::shape);
        let is_element = shape == Some(Shape::XmlElement);
        let is_inline = |child: &Piece| {
            matches!(child.block.content, Content::Text(_))
                || is_element
                    && (child.shape() == Some(Shape::XmlText) || is_hard_break(Some(child)))
        };
        let may_be_blank = is_element || matches!(shape, Some(Shape::Text | Shape::XmlText));
        [0, 1].map(|version| {
            let children = || members.children.iter().filter(|child| self.shown(child)[version]);
            let is_blank = may_be_blank && children().all(|child| child.shape().is_none());
            own.is_none_or(|own| self.shown(own)[version])
                && !inline[version]
                && (is_blank || children().any(is_inline))
        })
    }

    /// The line feed before a line, in the versions in which it is not the first.
    fn line_feed(&mut self, own: Option<&Piece>, members: &Members, starts: Both) -> Option<Node> {
        if starts[0] != starts[1] {
            let change = match own {
                Some(own) if self.purpose == Purpose::Blame => self.change(own),
                _ => own.into_iter().chain(&members.children).find_map(|piece| self.change(piece)),
            };
            if change.is_some() || self.purpose == Purpose::Blame {
                self.changed_line = change;
            }
        }
        let shown = [0, 1].map(|version| starts[version] && self.begun[version]);
        self.begun = [0, 1].map(|version| starts[version] || self.begun[version]);
        (shown != [false; 2]).then(|| Node::Break(origin(shown, self.changed_line.clone())))
    }

    fn children(&mut self, members: &Members, inline: Both) -> Vec<Node> {
        let (mut nodes, mut marks) = (Vec::new(), [Marks::default(), Marks::default()]);
        for piece in &members.children {
            let shown = self.shown(piece);
            if let Some((name, json)) = piece.mark() {
                let versions = marks.iter_mut().zip(shown).filter(|(_, shown)| *shown);
                versions.for_each(|(marks, _)| set_mark(marks, name, json));
            } else {
                self.piece(piece, &marks[usize::from(shown[1])], inline, &mut nodes);
            }
        }
        nodes
    }

    fn fields(&mut self, members: &Members, inline: Both, nodes: &mut Vec<Node>) {
        for (key, values) in &members.keys {
            let mut inner = Vec::new();
            values
                .iter()
                .for_each(|value| self.piece(value, &Marks::default(), inline, &mut inner));
            if values.last().is_some_and(Piece::is) || !inner.is_empty() {
                nodes.push(Node::Block(Kind::Field((*key).to_owned()), inner));
            }
        }
    }

    fn piece(&mut self, piece: &Piece, marks: &Marks, inline: Both, nodes: &mut Vec<Node>) {
        if self.shown(piece) == [false; 2] {
            return;
        }
        if piece.shape().is_some() {
            nodes.append(&mut self.shared_type(Some(piece), self.layout.members(piece), inline));
        }
        self.leaf(piece, marks, nodes);
    }

    fn leaf(&self, piece: &Piece, marks: &Marks, nodes: &mut Vec<Node>) {
        let text = match &piece.block.content {
            Content::Text(text) => String::from_utf16_lossy(text),
            _ if is_hard_break(Some(piece)) => "\n".to_owned(),
            _ if piece.is() => {
                let values = readable::plain_values(piece).into_iter().flatten();
                return nodes.extend(values.map(|json| Node::Block(Kind::Embed(json), Vec::new())));
            }
            _ => return,
        };
        let origin = origin(self.shown(piece), self.change(piece));
        match nodes.last_mut() {
            Some(Node::Text(run)) if run.origin == origin && run.marks == *marks => {
                run.text += &text
            }
            _ => nodes.push(Node::Text(Run { text, marks: marks.clone(), origin })),
        }
    }

    fn level(&self, members: &Members) -> Option<u8> {
        let json = readable::plain_values(members.keys.get("level")?.last()?).ok()?.pop()?;
        json.trim_matches('"').parse().ok()
    }
}

fn origin(shown: Both, edit: Option<Edit>) -> Origin {
    match (shown, edit) {
        ([true, false], Some(edit)) => Origin::Deleted(edit),
        ([false, true], Some(edit)) => Origin::Inserted(edit),
        _ => Origin::Base,
    }
}

fn is_hard_break(piece: Option<&Piece>) -> bool {
    matches!(piece.map(|piece| &piece.block.content), Some(Content::Type(Shape::XmlElement, name))
        if matches!(name.as_str(), "hardBreak" | "hard_break" | "br"))
}

fn set_mark(marks: &mut Marks, name: &str, json: &str) {
    // y-prosemirror adds `--` and a hash to the name of a mark that may overlap itself.
    let name = name.split_once("--").map_or(name, |(name, _)| name);
    if name == "link" {
        let value: serde_json::Value = serde_json::from_str(json).unwrap_or_default();
        marks.link = value.as_str().or(value["href"].as_str()).map(Into::into);
    }
    let mut named = Marks::default();
    named.set(name);
    for (mark, is_named) in [
        (&mut marks.bold, named.bold),
        (&mut marks.italic, named.italic),
        (&mut marks.underline, named.underline),
        (&mut marks.strike, named.strike),
        (&mut marks.code, named.code),
    ] {
        if is_named {
            *mark = !matches!(json, "null" | "false");
        }
    }
}
