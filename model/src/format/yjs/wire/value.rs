//! The plain values in maps, arrays and attributes, in the encoding of lib0.

use base64::prelude::{BASE64_STANDARD, Engine};

use super::bytes::{Reader, malformed};
use crate::{InputError, Limit};

pub(super) const BUFFER: u8 = 116;

/// A value, or the start of one that has members.
pub enum Token<'a> {
    Undefined,
    Null,
    Bool(bool),
    Integer(i64),
    Float(f64),
    String(&'a str),
    Buffer(&'a [u8]),
    Array(u64),
    Object(u64),
}

pub fn token<'a>(reader: &mut Reader<'a>) -> Result<Token<'a>, InputError> {
    Ok(match reader.byte()? {
        127 => Token::Undefined,
        126 => Token::Null,
        125 => {
            let first = reader.byte()?;
            let high = if first < 0x80 { 0 } else { reader.number()? as i64 };
            let size = high << 6 | i64::from(first & 0x3f);
            Token::Integer(if first & 0x40 == 0 { size } else { -size })
        }
        124 => Token::Float(f32::from_be_bytes(reader.array()?).into()),
        123 => Token::Float(f64::from_be_bytes(reader.array()?)),
        122 => Token::Integer(i64::from_be_bytes(reader.array()?)),
        121 => Token::Bool(false),
        120 => Token::Bool(true),
        119 => Token::String(reader.string()?),
        118 => Token::Object(reader.number()?),
        117 => Token::Array(reader.number()?),
        BUFFER => Token::Buffer(reader.buffer()?),
        _ => return Err(malformed("a value is of an unknown type")),
    })
}

/// Reads past one value that lies `depth` deep, and returns the greatest depth in it.
pub(super) fn check(reader: &mut Reader, depth: usize) -> Result<usize, InputError> {
    reader.count_node()?;
    let (members, keyed) = match token(reader)? {
        Token::Array(members) => (members, false),
        Token::Object(members) => (members, true),
        _ => return Ok(depth),
    };
    let mut deepest = depth + 1;
    Limit::Depth.check(deepest)?;
    for _ in 0..members {
        if keyed {
            reader.string()?;
        }
        deepest = deepest.max(check(reader, depth + 1)?);
    }
    Ok(deepest)
}

/// Writes a checked value as JSON. Bytes become base64, and what JSON lacks becomes null.
pub fn write_json(reader: &mut Reader, out: &mut String) -> Result<(), InputError> {
    match token(reader)? {
        Token::Bool(value) => out.push_str(if value { "true" } else { "false" }),
        Token::Integer(value) => out.push_str(&value.to_string()),
        Token::Float(value) if value.fract() == 0.0 && value.abs() < 1e21 => {
            out.push_str(&value.to_string());
        }
        Token::Float(value) => out.push_str(&serde_json::Value::from(value).to_string()),
        Token::Undefined | Token::Null => out.push_str("null"),
        Token::String(value) => write_string(value, out),
        Token::Buffer(value) => write_bytes(value, out),
        Token::Array(members) => {
            out.push('[');
            for _ in 0..members {
                separate(out);
                write_json(reader, out)?;
            }
            out.push(']');
        }
        Token::Object(members) => {
            out.push('{');
            for _ in 0..members {
                write_key(reader.string()?, out);
                write_json(reader, out)?;
            }
            out.push('}');
        }
    }
    Ok(())
}

pub fn write_string(text: &str, out: &mut String) {
    out.push_str(&serde_json::to_string(text).expect("a string serializes"));
}

pub fn write_bytes(bytes: &[u8], out: &mut String) {
    write_string(&BASE64_STANDARD.encode(bytes), out);
}

pub fn write_key(key: &str, out: &mut String) {
    separate(out);
    write_string(key, out);
    out.push(':');
}

/// Writes the comma before any member but the first.
pub fn separate(out: &mut String) {
    if !out.ends_with(['[', '{']) {
        out.push(',');
    }
}
