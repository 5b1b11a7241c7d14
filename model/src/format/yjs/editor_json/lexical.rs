//! Lexical's serialized state, from the properties that its nodes keep in Yjs.

use super::joined;
use crate::{
    format::yjs::{
        bindings::lexical::ALIGNMENTS,
        tree::Type,
        view::{Child, View},
        wire::Shape,
    },
    value::Value,
};

/// By the number in a text's `mode`.
const MODES: [&str; 3] = ["normal", "token", "segmented"];

pub fn state<'a>(view: View<'a>, root: &'a Type<'a>) -> Value {
    Value::object([("root", node(view, root).with("type", "root".into()))])
}

fn node<'a>(view: View<'a>, of: &'a Type<'a>) -> Value {
    let is_element = !matches!(of.shape, Some(Shape::Map | Shape::XmlElement));
    let defaults = [("direction", Value::Null), ("format", "".into()), ("indent", 0.into())];
    let children = is_element.then(|| ("children", children(view, of)));
    let attributes = view.attributes(of);
    let own = attributes.iter().filter_map(|(name, value)| {
        let named = |names: &[&str]| Some(Value::from(*names.get(value.as_whole()?)?));
        Some(match name.strip_prefix("__").unwrap_or(name) {
            "dir" => ("direction", value.clone()),
            "state" => ("$", value.members().next().map(|_| value.clone())?),
            "format" if is_element => ("format", named(&ALIGNMENTS)?),
            "mode" => ("mode", named(&MODES).unwrap_or_else(|| value.clone())),
            name => (name, value.clone()),
        })
    });
    let defaults = defaults.into_iter().filter(|_| is_element);
    Value::object(children.into_iter().chain(defaults).chain(own).chain([("version", 1.into())]))
}

/// Text that follows no map of its own is hidden, as is all later text of the element.
fn children<'a>(view: View<'a>, of: &'a Type<'a>) -> Value {
    let (mut nodes, mut is_in_run, mut has_hidden) = (Vec::<Value>::new(), false, false);
    for (child, _) in joined(view, of) {
        match (child, nodes.last_mut()) {
            (Child::Type(own), _) => {
                let node = node(view, own);
                is_in_run =
                    own.shape == Some(Shape::Map) && node.string("type") != Some("linebreak");
                nodes.push(if is_in_run { node.with("text", "".into()) } else { node });
            }
            (Child::Text(text, _), Some(run)) if is_in_run && !has_hidden => {
                *run = run.with("text", text.as_str().into());
            }
            _ => has_hidden = true,
        }
    }
    nodes.into_iter().filter(|node| node.string("text") != Some("")).collect()
}
