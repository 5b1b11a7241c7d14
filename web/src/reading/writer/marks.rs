//! The tags of marks.

use annals_model::{
    content::{Attributes, Style},
    render::tag_of,
    value::Value,
};
use html_escape::encode_double_quoted_attribute as attribute;

use crate::reading::describe;

/// The opening tags and the closing ones. Marks that Annals cannot draw are named.
pub(super) fn tags(marks: &Attributes) -> (String, String) {
    let (mut styles, mut unknown) = (Vec::new(), Vec::new());
    for (name, value) in marks.iter().filter(|(_, value)| **value != Value::Bool(false)) {
        match Style::of(name, value) {
            Some(style) => styles.push(style),
            None if *value == Value::Bool(true) => unknown.push(describe::string(name)),
            None => unknown.push(describe::members([(name, value)].into_iter())),
        }
    }
    styles.sort_unstable();
    styles.dedup();
    let (mut open, mut close) = (String::new(), String::new());
    if !unknown.is_empty() {
        let all = describe::string(&unknown.join(", "));
        let brief = describe::shortened(&all, 40);
        let (all, brief) = (attribute(&all), attribute(&brief));
        open = format!(r#"<span class="marked" title="{all}" data-marks="{brief}">"#);
        close.push_str("</span>");
    }
    for style in styles {
        let name = element(style);
        match style {
            Style::Link => open.push_str(&link(marks.link().unwrap_or_default())),
            Style::Mention => open.push_str(r#"<bdi class="mention">"#),
            _ => open.extend(["<", name, ">"]),
        }
        close.insert_str(0, &format!("</{name}>"));
    }
    (open, close)
}

fn element(style: Style) -> &'static str {
    tag_of(style).unwrap_or(if style == Style::Link { "a" } else { "bdi" })
}

/// The opening tag. Only a link to the web can be followed.
pub(super) fn link(target: &str) -> String {
    let scheme = target.split_once("://").map_or("", |(scheme, _)| scheme);
    let title = attribute(&describe::string(target)).into_owned();
    match scheme.eq_ignore_ascii_case("http") || scheme.eq_ignore_ascii_case("https") {
        true => format!(r#"<a href="{}" title="{title}" rel="noreferrer">"#, attribute(target)),
        false => format!(r#"<a title="{title}">"#),
    }
}
