//! y-quill: one text with marks and embeds, in which a line's format lies on its line feed.

use super::{Child, Type, View, child};
use crate::{
    content::{Attributes, Builder, Kind, Style},
    value::Value,
};

/// Marks that apply to characters, besides those that have a [`Style`].
const INLINE: [&str; 3] = ["color", "font", "size"];
/// Quill has no deeper lists.
const DEEPEST: usize = 8;

pub fn read<'a>(view: View<'a>, of: &'a Type<'a>, out: &mut Builder) {
    let mut lines = Lines { view, line: Vec::new(), id: of.id, lists: Vec::new() };
    let mut is_ended = view.is_empty(of) && of.shape.is_none();
    for (item, marks) in view.children(of) {
        is_ended = false;
        match item {
            Child::Text(text, mut id) => {
                for part in text.split_inclusive('\n') {
                    let words = part.strip_suffix('\n').unwrap_or(part);
                    lines.line.extend(
                        (!words.is_empty())
                            .then(|| (Child::Text(words.to_owned(), id), marks.clone())),
                    );
                    id += part.len() as u64;
                    is_ended = false;
                    if words.len() < part.len() {
                        let format = line_format(&marks);
                        // Quill always has a last line feed, but stores it only to format its line.
                        is_ended = !format.is_empty();
                        lines.end(format, out);
                        lines.id = id - 1;
                    }
                }
            }
            skipped @ Child::Skipped(_) => {
                lines.end(Attributes::default(), out);
                lines.line.push((skipped, marks));
            }
            other => lines.line.push((other, marks)),
        }
    }
    if !is_ended {
        lines.end(Attributes::default(), out);
    }
    out.within(&[]);
}

fn line_format(marks: &Attributes) -> Attributes {
    let own = marks
        .iter()
        .filter(|(name, value)| Style::of(name, value).is_none() && !INLINE.contains(&&***name));
    own.map(|(name, value)| (name.clone(), value.clone())).collect()
}

struct Lines<'a> {
    view: View<'a>,
    /// What has come since the last line feed, whose id is `id`.
    line: Vec<(Child<'a>, Attributes)>,
    id: u64,
    /// The lists that the last line lay in, the outermost first.
    lists: Vec<Kind>,
}

impl Lines<'_> {
    fn end(&mut self, format: Attributes, out: &mut Builder) {
        let mut groups = Vec::new();
        let mut lists = std::mem::take(&mut self.lists);
        let kind = if let Some(list) = format.string(&["list"]) {
            lists.resize(
                DEEPEST.min(format.number(&["indent"]).unwrap_or(0) as usize),
                Kind::BulletList,
            );
            lists.push(if list == "ordered" {
                Kind::NumberedList { start: 1 }
            } else {
                Kind::BulletList
            });
            groups.extend(
                lists
                    .iter()
                    .flat_map(|list| [(Kind::Item { checked: None }, ""), (list.clone(), "")])
                    .skip(1),
            );
            self.lists = lists;
            Kind::Item {
                checked: matches!(list, "checked" | "unchecked").then_some(list == "checked"),
            }
        } else if let Some(row) = format.string(&["table"]) {
            groups.extend([(Kind::Table, ""), (Kind::Row, row)]);
            Kind::Cell { is_header: false, columns: 1, rows: 1 }
        } else if let Some(level) = format.number(&["header"]) {
            Kind::Heading(level.clamp(1, 6) as u8)
        } else {
            groups.extend(format.get("code-block").map(|_| (Kind::Code, "")));
            groups.extend(format.get("blockquote").map(|_| (Kind::Quote, "")));
            Kind::Paragraph
        };
        out.within(&groups);
        // The id of a row is no format.
        let is_cell = format.get("table").map(|_| ("table".into(), Value::Bool(true)));
        out.open(kind, "", format.with(is_cell), self.id);
        if !matches!(self.line.first(), Some((Child::Skipped(_), _))) {
            out.line();
        }
        for (item, marks) in self.line.drain(..) {
            let is_in_line = !matches!(item, Child::Skipped(_));
            child(self.view, item, &marks, is_in_line, out);
        }
        out.close();
    }
}
