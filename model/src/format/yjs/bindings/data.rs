//! Shared types that no editor lays out: maps, arrays and plain texts.

use super::{Type, View, child};
use crate::content::{Attributes, Builder, Kind};

pub fn read<'a>(view: View<'a>, of: &'a Type<'a>, out: &mut Builder) {
    for (item, marks) in view.children(of) {
        out.within(&[(Kind::BulletList, "")]);
        out.open(Kind::Item { checked: None }, "", Attributes::default(), of.id);
        child(view, item, &marks, false, out);
        out.close();
    }
    fields(view, of, out);
}

pub fn fields<'a>(view: View<'a>, of: &'a Type<'a>, out: &mut Builder) {
    out.within(&[]);
    for (key, value) in view.fields(of) {
        out.open(Kind::Field(key.to_owned()), "", Attributes::default(), of.id);
        child(view, value, &Attributes::default(), false, out);
        out.close();
    }
}

pub fn text<'a>(view: View<'a>, of: &'a Type<'a>, out: &mut Builder) {
    out.open(Kind::Plain, "", Attributes::default(), of.id);
    out.line();
    view.children(of).for_each(|(item, marks)| child(view, item, &marks, true, out));
    out.close();
}
