//! The HTML of what is not typed: images, mentions, rules, values and the unknown.

use annals_model::content::{Attributes, Object, ObjectKind};
use html_escape::{encode_double_quoted_attribute as attribute, encode_text as escape};

use super::marks;
use crate::reading::describe;

/// With its marks. An image is described and never fetched: its address is a link.
pub(super) fn html(object: &Object) -> String {
    let (open, close) = marks::tags(&object.marks);
    let title = || attribute(&describe::members(object.attributes.iter())).into_owned();
    let inside = match &object.kind {
        ObjectKind::Image { source, alt } => {
            let (link, title) = (marks::link(source), title());
            let (alt, address) = (describe::string(alt), describe::string(source));
            let (alt, address) = (escape(&alt), escape(&address));
            return format!(
                r#"<span class="image" title="{title}">{open}<b>Image</b> <bdi class="alt">{alt}</bdi>{close} {link}{address}</a></span>"#
            );
        }
        ObjectKind::Mention => {
            let name = describe::string(&object.text);
            format!(r#"<bdi class="mention" title="{}">{}</bdi>"#, title(), escape(&name))
        }
        ObjectKind::Rule => r#"<span class="hr" role="separator"></span>"#.to_owned(),
        ObjectKind::Value(value) => format!("<code>{}</code>", escape(&describe::value(value))),
        ObjectKind::Other => label(&object.name, &object.attributes) + &escape(&object.text),
    };
    open + &inside + &close
}

/// Names something that Annals does not know.
pub(super) fn label(name: &str, attributes: &Attributes) -> String {
    let (name, attributes) = (describe::string(name), describe::members(attributes.iter()));
    let space = if attributes.is_empty() { "" } else { " " };
    format!(r#"<bdi class="embed"><b>{}</b>{space}{}</bdi>"#, escape(&name), escape(&attributes))
}
