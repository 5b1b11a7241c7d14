//! A Slate operation, as JSON.

use serde::{Deserialize, Deserializer, Serialize};

use crate::{
    input::{Whole, optional_whole},
    value::Value,
};

/// The fields of all nine types. Others, which plugins add, are ignored.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", expecting = "a Slate operation: {type, path, …}")]
pub struct Operation {
    #[serde(rename = "type")]
    pub(super) action: Action,
    #[serde(default, deserialize_with = "path", skip_serializing_if = "Option::is_none")]
    pub(super) path: Option<Vec<usize>>,
    #[serde(default, deserialize_with = "path", skip_serializing_if = "Option::is_none")]
    pub(super) new_path: Option<Vec<usize>>,
    #[serde(default, deserialize_with = "optional_whole", skip_serializing_if = "Option::is_none")]
    pub(super) offset: Option<usize>,
    #[serde(default, deserialize_with = "optional_whole", skip_serializing_if = "Option::is_none")]
    pub(super) position: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) text: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) node: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) properties: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) new_properties: Option<Value>,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Action {
    InsertText,
    RemoveText,
    InsertNode,
    RemoveNode,
    SplitNode,
    MergeNode,
    MoveNode,
    SetNode,
    #[default]
    SetSelection,
}

fn path<'de, D: Deserializer<'de>>(path: D) -> Result<Option<Vec<usize>>, D::Error> {
    Ok(Some(Vec::deserialize(path)?.into_iter().map(|Whole(index)| index).collect()))
}

/// Slate refuses to set a node's content, or what every JavaScript object inherits.
pub(super) fn is_settable(key: &str) -> bool {
    const RESERVED: [&str; 14] = [
        "children",
        "text",
        "constructor",
        "hasOwnProperty",
        "isPrototypeOf",
        "propertyIsEnumerable",
        "toLocaleString",
        "toString",
        "valueOf",
        "__proto__",
        "__defineGetter__",
        "__defineSetter__",
        "__lookupGetter__",
        "__lookupSetter__",
    ];
    !RESERVED.contains(&key)
}
