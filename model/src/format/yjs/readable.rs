//! The present content as JSON: each root by name, as Yjs's own `toJSON` gives it.

use std::collections::BTreeMap;

use serde_json::value::RawValue;

use super::{
    layout::{Layout, Members, Piece},
    wire::{Content, Reader, Shape, tag, value},
};
use crate::{InputError, Json, Limit};

type Outcome = Result<(), InputError>;

/// An empty root is left out: nothing tells what type it is.
pub fn json(layout: &Layout) -> Result<Json, InputError> {
    let mut out = String::from("{");
    for (name, members) in layout.roots() {
        if let Some(shape) = members.root_shape() {
            value::write_key(name, &mut out);
            write_type(layout, shape, "", members, &mut out)?;
        }
    }
    Json::from_string(out + "}")
}

/// The JSON of one unit of a piece that is neither text, a mark nor a shared type.
pub fn plain_value(piece: &Piece, unit: u32) -> Result<Option<String>, InputError> {
    let mut out = String::new();
    match &piece.block.content {
        Content::Values(values) => {
            value::write_json(&mut Reader::new(&values[unit as usize]), &mut out)?
        }
        Content::Atom(tag::BINARY, body) => {
            value::write_bytes(Reader::new(body).buffer()?, &mut out)
        }
        Content::Atom(tag::SUBDOCUMENT, body) => {
            value::write_string(Reader::new(body).string()?, &mut out)
        }
        Content::Atom(tag::EMBED, body) => out.push_str(Reader::new(body).string()?),
        _ => return Ok(None),
    }
    Ok(Some(out))
}

/// The JSON of the value of a key.
pub fn field(layout: &Layout, piece: &Piece) -> Result<String, InputError> {
    let mut out = String::new();
    write_field(layout, piece, &mut out)?;
    Ok(out)
}

fn write_field(layout: &Layout, piece: &Piece, out: &mut String) -> Outcome {
    match &piece.block.content {
        Content::Type(shape, name) => write_type(layout, *shape, name, layout.members(piece), out)?,
        _ => {
            out.push_str(plain_value(piece, piece.block.units() - 1)?.as_deref().unwrap_or("null"))
        }
    }
    Ok(())
}

fn write_type(
    layout: &Layout,
    shape: Shape,
    name: &str,
    members: &Members,
    out: &mut String,
) -> Outcome {
    match shape {
        Shape::Map | Shape::XmlHook => {
            out.push('{');
            for (key, piece) in members.fields() {
                value::write_key(key, out);
                write_field(layout, piece, out)?;
            }
            out.push('}');
        }
        Shape::Array => {
            out.push('[');
            for piece in members.present() {
                if piece.shape().is_some() {
                    value::separate(out);
                    write_field(layout, piece, out)?;
                }
                for unit in 0..piece.block.units() {
                    let Some(item) = plain_value(piece, unit)? else { break };
                    value::separate(out);
                    out.push_str(&item);
                }
            }
            out.push(']');
        }
        Shape::Text | Shape::XmlElement | Shape::XmlFragment | Shape::XmlText => {
            let mut text = String::new();
            write_markup(layout, shape, name, members, &mut text)?;
            value::write_string(&text, out);
        }
    }
    Ok(Limit::StateBytes.check(out.len())?)
}

/// As Yjs's `toString`, which escapes nothing.
fn write_markup(
    layout: &Layout,
    shape: Shape,
    name: &str,
    members: &Members,
    out: &mut String,
) -> Outcome {
    let (name, is_element) = (name.to_lowercase(), shape == Shape::XmlElement);
    if is_element {
        let mut attributes = BTreeMap::new();
        for (key, piece) in members.fields() {
            attributes.insert(key.to_owned(), field(layout, piece)?);
        }
        out.push_str(&start_tag(&name, &attributes));
    }
    let mut marks = Marks::default();
    for piece in members.present() {
        match &piece.block.content {
            Content::Text(text) => marks.write(&String::from_utf16_lossy(text), out)?,
            Content::Type(inner, name) if shape != Shape::Text => {
                marks.close(out);
                write_markup(layout, *inner, name, layout.members(piece), out)?;
            }
            _ if shape == Shape::XmlText => marks.change(piece, out),
            _ => {}
        }
    }
    marks.close(out);
    if is_element {
        out.extend(["</", &name, ">"]);
    }
    Ok(())
}

/// The marks in force, which an XML text shows as tags around each run.
#[derive(Default)]
struct Marks<'a> {
    start_tags: BTreeMap<&'a str, String>,
    is_open: bool,
}

impl<'a> Marks<'a> {
    fn write(&mut self, text: &str, out: &mut String) -> Outcome {
        if !std::mem::replace(&mut self.is_open, true) {
            out.extend(self.start_tags.values().map(String::as_str));
        }
        out.push_str(text);
        Ok(Limit::StateBytes.check(out.len())?)
    }

    fn close(&mut self, out: &mut String) {
        if std::mem::take(&mut self.is_open) {
            out.extend(self.start_tags.keys().rev().flat_map(|name| ["</", *name, ">"]));
        }
    }

    fn change(&mut self, piece: &'a Piece, out: &mut String) {
        self.close(out);
        match piece.mark() {
            Some((name, "null")) => drop(self.start_tags.remove(name)),
            Some((name, json)) => {
                let attributes: BTreeMap<String, &RawValue> =
                    serde_json::from_str(json).unwrap_or_default();
                let attributes = attributes.into_iter().map(|(key, raw)| (key, raw.to_string()));
                self.start_tags.insert(name, start_tag(name, &attributes.collect()));
            }
            None => {}
        }
    }
}

/// The attributes' values are JSON.
fn start_tag(name: &str, attributes: &BTreeMap<String, String>) -> String {
    let mut tag = format!("<{name}");
    for (key, json) in attributes {
        let text = serde_json::from_str::<String>(json);
        tag.extend([" ", key, "=\"", text.as_ref().unwrap_or(json), "\""]);
    }
    tag + ">"
}
