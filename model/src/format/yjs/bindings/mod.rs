//! How editors lay their documents out in Yjs, and reading each layout as content.
//!
//! A binding is recognised from the document. What it does not know, it shows by name.

mod blocknote;
mod data;
pub mod lexical;
mod prosemirror;
mod quill;
mod slate;

use super::{
    layout::{Layout, Members, Piece},
    tree::Type,
    view::{Child, View},
    wire::{Content as Unit, Shape, tag},
};
use crate::content::{Attributes, Builder, Content, Kind, Node, Reading};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Binding {
    /// Maps and arrays.
    Data,
    /// A text with no marks, as code editors keep.
    Text,
    Quill,
    /// y-prosemirror's XML, as Tiptap and Milkdown keep.
    ProseMirror,
    BlockNote,
    Lexical,
    /// slate-yjs, as Plate keeps too.
    Slate,
}

impl Binding {
    /// For a type of `shape`, or a root. `around` is that of the type whose child it is.
    pub fn of(
        layout: &Layout,
        shape: Option<Shape>,
        members: &Members,
        around: Option<Self>,
    ) -> Self {
        match (around, shape) {
            (
                Some(own @ (Self::ProseMirror | Self::BlockNote)),
                Some(Shape::XmlElement | Shape::XmlText),
            )
            | (Some(own @ Self::Lexical), Some(Shape::XmlElement | Shape::XmlText | Shape::Map))
            | (Some(own @ Self::Slate), Some(Shape::XmlText)) => return own,
            (_, Some(Shape::Map | Shape::XmlHook | Shape::Array)) => return Self::Data,
            _ => {}
        }
        // A type that has been emptied is known by what it held.
        let is_emptied = members.present().next().is_none();
        let children = || members.children.iter().filter(|it| it.is_present() || is_emptied);
        let first = children().find_map(|piece| match &piece.block.content {
            Unit::Type(shape, name) => Some((*shape, name.as_str(), layout.members(piece))),
            _ => None,
        });
        let is_formatted =
            |piece: &Piece| matches!(piece.block.content, Unit::Atom(tag::MARK | tag::EMBED, _));
        let is_text = children().any(Piece::is_textual)
            || matches!(shape, Some(Shape::Text | Shape::XmlText));
        match first {
            Some((Shape::XmlText | Shape::XmlElement, _, first))
                if first.keys.contains_key("__type") =>
            {
                Self::Lexical
            }
            Some((Shape::XmlText, ..)) if shape != Some(Shape::XmlElement) => Self::Slate,
            _ if is_text && members.children.iter().any(is_formatted) => Self::Quill,
            _ if is_text => Self::Text,
            Some((Shape::XmlElement, "blockGroup", _)) => Self::BlockNote,
            Some((Shape::XmlElement, ..)) => Self::ProseMirror,
            _ if shape.is_some() => Self::ProseMirror,
            None if members.keys.keys().eq(["__dir"].iter()) => Self::Lexical,
            _ => Self::Data,
        }
    }

    /// Whether it finds an edit by comparing two texts, and keeps their common prefix and suffix.
    pub fn trims_edits(self) -> bool {
        matches!(self, Self::ProseMirror | Self::BlockNote)
    }
}

/// Each root under its name.
pub fn read(view: View) -> Reading {
    let mut out = Builder::default();
    for root in view.roots() {
        out.open(Kind::Field(root.name.to_owned()), "", Attributes::default(), root.id);
        shared_type(view, root, &mut out);
        if !matches!(root.binding, Binding::Data | Binding::Lexical) {
            data::fields(view, root, &mut out);
        }
        out.close();
    }
    out.finish()
}

/// A document with one root is shown without that root's name.
pub fn without_lone_root(mut content: Content) -> Content {
    let mut roots =
        content.nodes.iter().enumerate().filter(|(_, node)| matches!(node, Node::Block(_)));
    if let (Some((index, _)), None) = (roots.next(), roots.next())
        && let Node::Block(root) = content.nodes.remove(index)
    {
        content.nodes.splice(index..index, root.children);
    }
    content
}

/// Reads a type that is no part of another binding's layout.
fn shared_type<'a>(view: View<'a>, of: &'a Type<'a>, out: &mut Builder) {
    let marks = &Attributes::default();
    out.within(&[]);
    match of.binding {
        Binding::Data => data::read(view, of, out),
        Binding::Text if view.is_empty(of) && of.shape.is_none() => {}
        Binding::Text => data::text(view, of, out),
        Binding::Quill => quill::read(view, of, out),
        Binding::ProseMirror if of.shape == Some(Shape::XmlElement) => {
            prosemirror::node(view, of, false, marks, out)
        }
        Binding::ProseMirror => prosemirror::children(view, of, false, marks, out),
        Binding::BlockNote => blocknote::read(view, of, out),
        Binding::Lexical => lexical::children(view, of, None, marks, out),
        Binding::Slate => slate::children(view, of, marks, out),
    }
}

/// Reads a child that its binding has no more to say about.
fn child<'a>(
    view: View<'a>,
    child: Child<'a>,
    marks: &Attributes,
    is_in_line: bool,
    out: &mut Builder,
) {
    match child {
        Child::Text(text, id) => out.text(&text, marks, id),
        Child::Value(value, id) if is_in_line => {
            crate::format::quill::embed(&value, marks, id, out)
        }
        Child::Value(value, id) => out.value(value, id),
        Child::Type(of) => shared_type(view, of, out),
        Child::Skipped(id) => {
            if is_in_line {
                out.line();
            }
            out.skip(id);
        }
    }
}

/// The marks of text, within those of the elements around it.
fn combined(around: &Attributes, own: Attributes) -> Attributes {
    match around.is_empty() {
        true => own,
        false => around.with(own.iter().map(|(name, value)| (name.clone(), value.clone()))),
    }
}
