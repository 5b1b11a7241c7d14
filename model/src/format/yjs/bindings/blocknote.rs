//! BlockNote: y-prosemirror's XML, in which a `blockContainer` holds a block and perhaps a
//! `blockGroup` of those nested under it. A list is a run of blocks that are items.

use super::{Binding, Child, Type, View, child, prosemirror};
use crate::content::{Attributes, Builder, Kind};

pub fn read<'a>(view: View<'a>, of: &'a Type<'a>, out: &mut Builder) {
    for (item, marks) in view.children(of) {
        match item {
            Child::Type(own) if own.binding == Binding::BlockNote => node(view, own, out),
            other => child(view, other, &marks, false, out),
        }
    }
}

fn node<'a>(view: View<'a>, of: &'a Type<'a>, out: &mut Builder) {
    match of.name {
        "blockGroup" => read(view, of, out),
        "blockContainer" => container(view, of, out),
        _ if view.is_empty(of) => prosemirror::node(view, of, false, &Attributes::default(), out),
        // Columns
        name => {
            out.within(&[]);
            out.open(Kind::Other, name, view.attributes(of).without(&["id"]), of.id);
            read(view, of, out);
            out.close();
        }
    }
}

fn container<'a>(view: View<'a>, of: &'a Type<'a>, out: &mut Builder) {
    let mut is_item = false;
    for (index, (item, marks)) in view.children(of).enumerate() {
        let own = match item {
            Child::Type(own) if own.binding == Binding::BlockNote => own,
            other => {
                child(view, other, &marks, false, out);
                continue;
            }
        };
        let attributes = view.attributes(own);
        let list = match own.name {
            "bulletListItem" | "checkListItem" | "toggleListItem" => Some(Kind::BulletList),
            "numberedListItem" => {
                Some(Kind::NumberedList { start: attributes.number(&["start"]).unwrap_or(1) })
            }
            _ => None,
        };
        if !is_item {
            out.within(list.clone().map(|list| (list, own.name)).as_slice());
        }
        match own.name {
            _ if list.is_some() => {
                if index == 0 {
                    out.open(
                        Kind::Item { checked: attributes.flag("checked") },
                        "",
                        Attributes::default(),
                        of.id,
                    );
                    is_item = true;
                }
                prosemirror::block(view, own, Kind::Paragraph, attributes, out);
            }
            "blockGroup" => {
                out.open(Kind::Indent, "nested", Attributes::default(), own.id);
                read(view, own, out);
                out.close();
            }
            "quote" => {
                out.within(&[(Kind::Quote, "")]);
                prosemirror::block(view, own, Kind::Paragraph, attributes, out);
                out.within(&[]);
            }
            _ => prosemirror::node(view, own, false, &Attributes::default(), out),
        }
    }
    if is_item {
        out.close();
    }
}
