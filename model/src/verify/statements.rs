//! Verifying receipts and checkpoints. Their values are signed, so their layout is free.

use std::collections::HashSet;

use serde::de::DeserializeOwned;
use serde_json::{Map, Value, value::RawValue};

use super::{Failure, key_named};
use crate::{
    governance::{Checkpoint, Receipt},
    json::Members,
    signature::{PublicKey, Signed, Statement},
};

/// A statement that is as it was signed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verified {
    Receipt(Signed<Receipt>),
    Checkpoint(Signed<Checkpoint>),
}

/// Verifies a file of one or more statements, each a JSON object.
pub fn statements(file: &[u8], keys: &[PublicKey]) -> Result<Vec<Verified>, Failure> {
    if let [0xff, 0xfe, ..] | [0xfe, 0xff, ..] | [b'{', 0, ..] | [0, b'{', ..] = file {
        return Err(Failure::Unproven("it is UTF-16; save it as UTF-8".into()));
    }
    let file = file.strip_prefix("\u{feff}".as_bytes()).unwrap_or(file);
    let mut verified = Vec::new();
    for text in serde_json::Deserializer::from_slice(file).into_iter::<&RawValue>() {
        let text = text.map_err(|error| Failure::Changed(format!("it is not JSON ({error})")))?;
        let name = match verified.len() {
            0 => "it".to_owned(),
            before => format!("its statement number {}", before + 1),
        };
        verified.push(statement(text.get(), &name, keys)?);
    }
    if verified.is_empty() {
        return Err(Failure::Unproven("it is empty; check the step that wrote it".into()));
    }
    Ok(verified)
}

fn statement(text: &str, name: &str, keys: &[PublicKey]) -> Result<Verified, Failure> {
    let unproven = |cause: &str| Err(Failure::Unproven(format!("{name} {cause}")));
    let object = match serde_json::from_str(text) {
        Ok(Value::Object(object)) => object,
        Ok(Value::Array(_)) => return unproven("is an array; take it apart with `jq '.[]'`"),
        _ => return unproven("is no export, receipt or checkpoint; name one of those"),
    };
    if object.contains_key("type") {
        return Err(Failure::Changed("it is an archive whose first line is not intact".into()));
    }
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
    (signed(key, &object).map(Verified::Receipt))
        .or_else(|| signed(key, &object).map(Verified::Checkpoint))
        .ok_or_else(|| Failure::Changed(format!("{name} has other values than were signed")))
}

fn signed<T: Statement + DeserializeOwned>(
    key: &PublicKey,
    object: &Map<String, Value>,
) -> Option<Signed<T>> {
    key.has_signed::<T>(object.clone()).then_some(())?;
    serde_json::from_value(object.clone().into()).ok()
}

/// Statements hold no arrays, so objects are all that it needs to enter.
fn repeats_a_field(json: &str) -> bool {
    let mut names = HashSet::new();
    Members::of(json).into_iter().flat_map(|members| members.0).any(|(name, value)| {
        !names.insert(serde_json::from_str::<String>(name).ok()) || repeats_a_field(value)
    })
}
