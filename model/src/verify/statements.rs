//! Verifying receipts and checkpoints. Their values are signed, so their layout is free.

use std::collections::HashSet;

use serde::{
    Deserialize,
    de::{DeserializeOwned, IgnoredAny},
};
use serde_json::{Deserializer, Map, Value, value::RawValue};

use super::{Failure, is_archive, key_named};
use crate::{
    governance::{Checkpoint, Receipt},
    input::{self, NotText},
    json::Members,
    signature::{PublicKey, Signed, Statement},
    value,
};

/// A statement that is as it was signed.
#[derive(Clone, Debug, PartialEq, Eq)]
#[expect(clippy::large_enum_variant, reason = "nearly all are receipts")]
pub enum Verified {
    Receipt(Signed<Receipt>),
    Checkpoint(Signed<Checkpoint>),
}

/// Refuses a file whose start shows that it holds no statements, however long it is.
pub fn check_start(file: &[u8]) -> Result<(), Failure> {
    #[derive(Deserialize)]
    struct Typed {
        #[serde(rename = "type")]
        _type: IgnoredAny,
    }
    let start = &file[..file.len().min(64 << 10)];
    if let Err(cause @ NotText::NotUtf8(_)) = input::text(start) {
        return Err(cause.into());
    }
    if start.split(|&byte| byte == b'\n').next().is_some_and(is_archive) {
        return Err(Failure::Unproven("it is an archive; name receipts or a checkpoint".into()));
    }
    let start = skip_space(start);
    let first = &mut Deserializer::from_slice(start.strip_prefix(b"[").unwrap_or(start));
    if Typed::deserialize(first).is_ok() {
        let cause =
            "it is an archive that was laid out anew, and an export is signed byte for byte";
        return Err(Failure::Changed(cause.into()));
    }
    Ok(())
}

/// Verifies a file of statements: JSON objects, one after another or in arrays.
pub fn statements(file: &[u8], keys: &[PublicKey]) -> Result<Vec<Verified>, Failure> {
    check_start(file)?;
    let (mut rest, mut verified) = (skip_space(file), Vec::new());
    let name = |before: usize| match before {
        0 => "it".to_owned(),
        _ => format!("its statement number {}", before + 1),
    };
    loop {
        let mut values = Deserializer::from_slice(rest).into_iter::<&RawValue>();
        let Some(value) = values.next() else { break };
        let value = value.or_else(|error| {
            input::text(file)?;
            Err(Failure::Changed(match error.is_eof() {
                true => format!("{} is cut short", name(verified.len())),
                false => format!("{} is not JSON in UTF-8 ({error})", name(verified.len())),
            }))
        })?;
        for text in serde_json::from_str(value.get()).unwrap_or_else(|_| vec![value]) {
            verified.push(statement(text.get(), &name(verified.len()), keys)?);
        }
        rest = skip_space(&rest[values.byte_offset()..]);
    }
    if verified.is_empty() { Err(Failure::Empty) } else { Ok(verified) }
}

/// Each of several files that were joined may have a byte order mark.
fn skip_space(text: &[u8]) -> &[u8] {
    input::unmarked(text.trim_ascii_start()).trim_ascii_start()
}

fn statement(text: &str, name: &str, keys: &[PublicKey]) -> Result<Verified, Failure> {
    let unproven = |cause: &str| Err(Failure::Unproven(format!("{name} {cause}")));
    let Some(Value::Object(object)) = with_integers(text) else {
        return unproven("is no export, receipt or checkpoint; name one of those");
    };
    // It may not be the whole list.
    if object.contains_key("items") {
        return unproven("is a page of a list; take it apart with `jq '.items[]'`");
    }
    let (Some(key_id), Some(_)) =
        (object.get("keyId").and_then(Value::as_str), object.get("signature"))
    else {
        return unproven("is not signed; name an export, a checkpoint or a real erasure's receipt");
    };
    let key = key_named(keys, key_id)?;
    // Readers disagree on which of two values counts, and only one was checked.
    if repeats_a_field(text) {
        return Err(Failure::Changed(format!("{name} has a field twice")));
    }
    let verified = (signed(key, &object).map(Verified::Receipt))
        .or_else(|| signed(key, &object).map(Verified::Checkpoint));
    verified.ok_or_else(|| {
        let cause = (rewritten::<Receipt>(key, &object))
            .or_else(|| rewritten::<Checkpoint>(key, &object))
            .unwrap_or_else(|| "has other values than were signed".into());
        Failure::Changed(format!("{name} {cause}"))
    })
}

/// Reads `text` with `3.0` as `3`, unless that would round a number.
fn with_integers(text: &str) -> Option<Value> {
    fn convert(value: &mut Value) {
        match value {
            Value::Object(object) => object.values_mut().for_each(convert),
            Value::Number(number) if number.is_f64() => {
                *number = (number.as_f64().unwrap_or_default() as u64).into();
            }
            _ => {}
        }
    }
    let read: Value = serde_json::from_str(text).ok()?;
    let mut whole = read.clone();
    convert(&mut whole);
    let exact = |text: &str| input::parse::<value::Value>(text.as_bytes()).ok();
    let is_exact = || exact(text).is_some_and(|given| Some(given) == exact(&whole.to_string()));
    Some(if whole != read && is_exact() { whole } else { read })
}

fn signed<T: Statement + DeserializeOwned>(
    key: &PublicKey,
    object: &Map<String, Value>,
) -> Option<Signed<T>> {
    key.has_signed::<T>(object.clone()).then_some(())?;
    serde_json::from_value(object.clone().into()).ok()
}

/// The field at fault, where a program has only added one, or spelt a time or an id its own way.
fn rewritten<T: Statement + DeserializeOwned>(
    key: &PublicKey,
    object: &Map<String, Value>,
) -> Option<String> {
    let read: Signed<T> = serde_json::from_value(object.clone().into()).ok()?;
    let signed = serde_json::to_value(&read).ok().filter(|_| read.is_signed_by(key))?;
    let (field, _) = object.iter().find(|(field, value)| signed.get(field) != Some(*value))?;
    Some(match signed.get(field) {
        Some(value) => format!("has its `{field}` rewritten, which was signed as {value}"),
        None => format!("has gained the field `{field:.40}`"),
    })
}

/// Statements hold no arrays, so objects are all that it needs to enter.
fn repeats_a_field(json: &str) -> bool {
    let mut names = HashSet::new();
    Members::of(json).into_iter().flat_map(|members| members.0).any(|(name, value)| {
        !names.insert(serde_json::from_str::<String>(name).ok()) || repeats_a_field(value)
    })
}
