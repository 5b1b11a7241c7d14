//! Quill's documents as content: one text with marks and embeds, in which a line's format lies on its
//! line feed.

use crate::{
    content::{Attributes, Builder, Kind, Style},
    value::Value,
};

/// Marks that apply to characters, besides those that have a [`Style`].
const INLINE: [&str; 3] = ["color", "font", "size"];

/// Quill has no deeper lists.
const DEEPEST: usize = 8;

pub enum Piece<E> {
    Text(String, u64),
    Embed(E),
    /// What a partial reading leaves out.
    Skipped(u64),
}

pub fn line_format(marks: &Attributes) -> Attributes {
    let own = marks
        .iter()
        .filter(|(name, value)| Style::of(name, value).is_none() && !INLINE.contains(&&***name));
    own.map(|(name, value)| (name.clone(), value.clone())).collect()
}

/// Reads pieces a line at a time.
pub struct Lines<'a, E> {
    read_embed: &'a dyn Fn(E, &Attributes, &mut Builder),
    /// What has come since the last line feed, whose id is `id`.
    line: Vec<(Piece<E>, Attributes)>,
    id: u64,
    /// The lists that the last line lay in, the outermost first.
    lists: Vec<Kind>,
    /// The marks of the last line feed, and the format in them. Many lines may share one.
    format: (Attributes, Attributes),
    /// Set while the last piece is a line feed: whether it formats its line.
    pub last_feed: Option<bool>,
}

impl<'a, E> Lines<'a, E> {
    /// `id` is for the line feed before the first line.
    pub fn new(id: u64, read_embed: &'a dyn Fn(E, &Attributes, &mut Builder)) -> Self {
        let (line, lists, format) = Default::default();
        Self { read_embed, line, id, lists, format, last_feed: None }
    }

    pub fn push(&mut self, piece: Piece<E>, marks: Attributes, out: &mut Builder) {
        self.last_feed = None;
        let Piece::Text(text, mut id) = piece else {
            if matches!(piece, Piece::Skipped(_)) {
                self.end(Attributes::default(), out);
            }
            return self.line.push((piece, marks));
        };
        for part in text.split_inclusive('\n') {
            let words = part.strip_suffix('\n').unwrap_or(part);
            self.line.extend(
                (!words.is_empty()).then(|| (Piece::Text(words.to_owned(), id), marks.clone())),
            );
            id += part.len() as u64;
            self.last_feed = None;
            if words.len() < part.len() {
                if self.format.0 != marks {
                    self.format = (marks.clone(), line_format(&marks));
                }
                let format = self.format.1.clone();
                self.last_feed = Some(!format.is_empty());
                self.end(format, out);
                self.id = id - 1;
            }
        }
    }

    /// `is_ended` says that no line follows the last line feed.
    pub fn finish(mut self, is_ended: bool, out: &mut Builder) {
        if !is_ended {
            self.end(Attributes::default(), out);
        }
        out.within(&[]);
    }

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
        let own = format.get("table").map(|_| format.with([("table".into(), Value::Bool(true))]));
        out.open(kind, "", own.unwrap_or_else(|| format.clone()), self.id);
        if !matches!(self.line.first(), Some((Piece::Skipped(_), _))) {
            out.line();
        }
        for (piece, marks) in self.line.drain(..) {
            match piece {
                Piece::Text(text, id) => out.text(&text, &marks, id),
                Piece::Embed(embed) => (self.read_embed)(embed, &marks, out),
                Piece::Skipped(id) => out.skip(id),
            }
        }
        out.close();
    }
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
