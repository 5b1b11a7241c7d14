//! y-prosemirror: a node is an XML element with its attributes, and text lies in XML texts.

use super::{Binding, Child, Shape, Type, View, child, combined};
use crate::content::{Attributes, Builder, Kind, plain_name};

pub fn children<'a>(
    view: View<'a>,
    of: &'a Type<'a>,
    is_line: bool,
    around: &Attributes,
    out: &mut Builder,
) {
    for (item, marks) in view.children(of) {
        match item {
            Child::Type(own)
                if matches!(own.binding, Binding::ProseMirror | Binding::BlockNote) =>
            {
                node(view, own, is_line, around, out);
            }
            other => child(view, other, &combined(around, marks), is_line, out),
        }
    }
}

pub fn node<'a>(
    view: View<'a>,
    of: &'a Type<'a>,
    is_in_line: bool,
    marks: &Attributes,
    out: &mut Builder,
) {
    if of.shape != Some(Shape::XmlElement) {
        out.line();
        return children(view, of, true, marks, out);
    }
    let (attributes, is_empty) = (view.attributes(of), view.is_empty(of));
    match Kind::named(of.name, &attributes) {
        Kind::Other
            if is_empty && matches!(&*plain_name(of.name), "hardbreak" | "br" | "linebreak") =>
        {
            out.hard_break(marks, of.id + 2);
        }
        Kind::Other if is_empty => out.object(of.name, attributes, marks, is_in_line, of.id),
        Kind::Other if is_in_line => {
            children(view, of, true, &marks.wrapped(of.name, &attributes), out)
        }
        kind => block(view, of, kind, attributes, out),
    }
}

pub fn block<'a>(
    view: View<'a>,
    of: &'a Type<'a>,
    kind: Kind,
    attributes: Attributes,
    out: &mut Builder,
) {
    let is_line = matches!(kind, Kind::Paragraph | Kind::Heading(_) | Kind::Code)
        || view.begins_with(of, |item| item.piece.shape() == Some(Shape::XmlText));
    // A row has no cell of its own where those above span it.
    let is_blank = view.is_empty(of)
        && !matches!(kind, Kind::Row | Kind::Table | Kind::BulletList | Kind::NumberedList { .. });
    // Editors give a block a new id whenever they split or paste it.
    out.open(kind, of.name, attributes.without(&["id"]), of.id);
    if is_blank {
        out.line();
    }
    children(view, of, is_line, &Attributes::default(), out);
    out.close();
}
