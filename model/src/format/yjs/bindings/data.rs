//! Shared types that no editor lays out: maps, arrays and plain texts.

use super::{Type, View, child};
use crate::{
    content::{Attributes, Builder, Kind},
    value::Value,
};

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

/// As Quill writes one: `{image: address}`, with marks such as `alt` for its other attributes.
pub fn embed(value: &Value, marks: &Attributes, id: u64, out: &mut Builder) {
    const OWN: [&str; 3] = ["alt", "height", "width"];
    let only = value.as_object().filter(|it| it.len() == 1).and_then(|it| it.iter().next());
    let (name, value) = only.map_or(("embed", value), |(name, value)| (name, value));
    let members = match value.as_object() {
        Some(object) => object.iter().map(|(name, value)| (name.clone(), value.clone())).collect(),
        None => vec![(
            if matches!(name, "image" | "video") { "src" } else { "value" }.into(),
            value.clone(),
        )],
    };
    let own = OWN.iter().filter_map(|name| Some(((*name).into(), marks.get(name)?.clone())));
    out.object(name, members.into_iter().chain(own).collect(), &marks.without(&OWN), true, id);
}
