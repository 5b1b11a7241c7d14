//! Counting the characters that an operation inserts, without applying it.

use serde::Deserialize;

use crate::value::Value;

#[derive(Deserialize)]
struct Insertion {
    r#type: String,
    text: Option<String>,
    node: Option<Value>,
}

pub(super) fn characters(patch: &str) -> usize {
    match serde_json::from_str::<Insertion>(patch) {
        Ok(it) if it.r#type == "insert_text" => length(it.text.as_deref()),
        Ok(it) if it.r#type == "insert_node" => it.node.as_ref().map_or(0, length_within),
        _ => 0,
    }
}

fn length(text: Option<&str>) -> usize {
    text.map_or(0, |text| text.chars().count())
}

fn length_within(node: &Value) -> usize {
    let field = |name| node.as_object()?.get(name);
    match field("children").and_then(Value::as_array) {
        Some(children) => children.iter().map(length_within).sum(),
        None => length(field("text").and_then(Value::as_str)),
    }
}
