//! What Quill requires of a line, whose format lies on its line feed.

use super::{Fate, Part, Role};
use crate::value::Value;

/// A line has at most one of these.
const TYPES: [&str; 5] = ["table", "list", "header", "blockquote", CODE];
/// Such a line holds only text. Quill deletes an image in it.
const CODE: &str = "code-block";

/// Where a line's former type would come back beside the one that it has now, that one stays.
/// `prefix` comes before the name of a format in the properties.
pub fn conform(text: &mut Part, prefix: &str) {
    let types = TYPES.map(|name| format!("{prefix}{name}"));
    let mut has_embed = false;
    for part in text.children.iter_mut().filter(|part| part.fate != Fate::Removed) {
        if !part.text.contains('\n') {
            has_embed |= part.role != Role::Text;
            continue;
        }
        let has_now = |name: &str| matches!(&part.fate, Fate::Kept(now) if now.get(name).is_some());
        let is_allowed = |name: &&String| !has_embed || !name.ends_with(CODE);
        let wanted = || types.iter().filter(|name| part.properties.get(name).is_some());
        let allowed = || wanted().filter(is_allowed);
        let chosen = allowed().find(|name| has_now(name)).or(allowed().next());
        let others = wanted().filter(|name| Some(*name) != chosen);
        if has_embed || !part.is_untouched() {
            part.properties =
                part.properties.with(others.map(|name| (name.as_str().into(), Value::Null)));
        }
        has_embed = false;
    }
}
