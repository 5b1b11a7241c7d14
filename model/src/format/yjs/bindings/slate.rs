//! slate-yjs: an element is an XML text with its properties, and a leaf is text with its marks.

use super::{Binding, Child, Type, View, child, combined};
use crate::{
    content::{Attributes, Builder},
    format::slate::Element,
};

pub fn children<'a>(view: View<'a>, of: &'a Type<'a>, around: &Attributes, out: &mut Builder) {
    let is_beside_text = view.begins_with(of, |item| item.text().is_some());
    for (item, marks) in view.children(of) {
        match item {
            Child::Type(own) if own.binding == Binding::Slate => {
                let element = Element {
                    properties: view.attributes(own),
                    id: own.id,
                    is_beside_text,
                    is_empty: view.is_empty(own),
                };
                element.read(around, out, |around, out| children(view, own, around, out));
            }
            other => child(view, other, &combined(around, marks), is_beside_text, out),
        }
    }
}
