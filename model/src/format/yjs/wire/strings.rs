//! Changing the strings within values, marks and embeds, and nothing else of them.

use yrs::encoding::write::Write;

use super::{
    Content, Reader, tag,
    value::{self, Token},
};
use crate::{InputError, search::tokens};

/// Gives `None` for a string that stays as it is.
type Change<'a> = &'a mut dyn FnMut(&str) -> Option<String>;

/// Returns whether any changed. Keys and the names of marks stay.
pub fn replace(content: &mut Content, change: Change) -> bool {
    let mut is_changed = false;
    let mut noted = |text: &str| change(text).inspect(|_| is_changed = true);
    let mut rewrite =
        |bytes: &mut Vec<u8>,
         copy: fn(&mut Reader, &mut Vec<u8>, Change) -> Result<(), InputError>| {
            let mut out = Vec::with_capacity(bytes.len());
            copy(&mut Reader::new(bytes), &mut out, &mut noted)
                .expect("it was checked when it was decoded");
            *bytes = out;
        };
    match content {
        Content::Values(values) => values.iter_mut().for_each(|value| rewrite(value, copy_value)),
        Content::Atom(tag::EMBED, body) => rewrite(body, copy_json),
        Content::Atom(tag::MARK, body) => rewrite(body, |reader, out, change| {
            out.write_string(reader.string()?);
            copy_json(reader, out, change)
        }),
        _ => {}
    }
    is_changed
}

fn copy_value(reader: &mut Reader, out: &mut Vec<u8>, change: Change) -> Result<(), InputError> {
    let start = reader.rest;
    let token = value::token(reader)?;
    if let Token::String(text) = token
        && let Some(changed) = change(text)
    {
        out.push(start[0]);
        out.write_string(&changed);
        return Ok(());
    }
    out.extend_from_slice(reader.since(start));
    let (Token::Array(members) | Token::Object(members)) = token else { return Ok(()) };
    (0..members).try_for_each(|_| {
        if matches!(token, Token::Object(_)) {
            out.write_string(reader.string()?);
        }
        copy_value(reader, out, change)
    })
}

fn copy_json(reader: &mut Reader, out: &mut Vec<u8>, change: Change) -> Result<(), InputError> {
    let (json, mut changed, mut copied) = (reader.string()?, String::new(), 0);
    for (_, token) in tokens(json) {
        if let Some(text) = change(&token.text()) {
            changed.push_str(&json[copied..token.at - 1]);
            value::write_string(&text, &mut changed);
            copied = token.end();
        }
    }
    out.write_string(&(changed + &json[copied..]));
    Ok(())
}
