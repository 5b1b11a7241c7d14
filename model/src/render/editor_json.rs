//! The JSON that an editor loads, and marking in it what a diff changed.

use std::collections::VecDeque;

use crate::{
    content::{Content, Credit, Node, Origin, leaves},
    value::Value,
};

/// Whose layout some JSON has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Editor {
    ProseMirror,
    BlockNote,
    Lexical,
    Slate,
    Quill,
    Unknown,
}

pub struct EditorJson {
    pub value: Value,
    pub editor: Editor,
}

/// The members under which editors keep content, as opposed to attributes.
const CONTENT: [&str; 6] = ["content", "children", "ops", "root", "rows", "cells"];

impl EditorJson {
    /// Splits its texts where `diff`, which ends in this version, has changes. Inserted text gets a
    /// member `change`, and so does deleted text, which is put back where it stood.
    pub fn with_changes(self, diff: &Content) -> Value {
        let mut pieces = Pieces(VecDeque::new());
        for leaf in leaves(&diff.nodes) {
            let Some((text, credit)) = leaf.piece() else { continue };
            let is_deleted = matches!(credit.origin, Origin::Deleted(_));
            if is_deleted && !text.is_empty() || matches!(leaf, Node::Text(_)) {
                pieces.0.push_back((text, change(credit), is_deleted));
            }
        }
        let blank = |key| Value::object([(key, "".into())]);
        if let Some(text) = self.value.as_str() {
            return pieces.split(&blank("text"), "text", text).into_iter().collect();
        }
        let value = pieces.mark(&self.value);
        // The version has no text that deleted text could stand beside.
        let text = blank("text").with("type", "text".into());
        let rest = Value::from_iter(pieces.split(&text, "text", ""));
        let paragraph = |key| Value::object([("type", "paragraph".into()), (key, rest.clone())]);
        let extended = |list: &Value, key| list.items().cloned().chain([paragraph(key)]).collect();
        let within = |node: &Value, key| {
            node.with(key, extended(node.member(key).unwrap_or(&Value::Null), key))
        };
        match (self.editor, value.member("root")) {
            _ if rest.items().all(|leaf| leaf.member("change").is_none()) => value,
            (Editor::ProseMirror, _) => within(&value, "content"),
            (Editor::BlockNote, _) => extended(&value, "content"),
            (Editor::Slate, _) => extended(&value, "children"),
            (Editor::Lexical, Some(root)) => value.with("root", within(root, "children")),
            _ => value,
        }
    }
}

fn change(credit: &Credit) -> Option<Value> {
    let edit = credit.origin.edit()?;
    let op = if matches!(credit.origin, Origin::Deleted(_)) { "delete" } else { "insert" };
    let user = edit.user_id.as_ref().map_or(Value::Null, |user| user.as_str().into());
    let agent = edit.agent.as_ref().map(|agent| ("agent", agent.as_str().into()));
    let moved = credit.moved.then_some(("moved", Value::Bool(true)));
    Some(Value::object([("op", op.into()), ("userId", user)].into_iter().chain(agent).chain(moved)))
}

/// The texts of a diff that have yet to be met, each with its change and whether it is deleted.
struct Pieces<'a>(VecDeque<(&'a str, Option<Value>, bool)>);

impl Pieces<'_> {
    fn mark(&mut self, value: &Value) -> Value {
        if value.as_object().is_some() {
            let marked = |(key, own): (std::sync::Arc<str>, Value)| {
                let own = if CONTENT.contains(&&*key) { self.mark(&own) } else { own };
                (key, own)
            };
            return Value::object(value.members().map(marked));
        }
        if value.as_array().is_none() {
            return value.clone();
        }
        let mut nodes = Vec::new();
        for node in value.items() {
            match ["text", "insert"].into_iter().find_map(|key| Some((key, node.string(key)?))) {
                Some((key, text)) => nodes.extend(self.split(node, key, text)),
                None => nodes.push(self.mark(node)),
            }
        }
        nodes.into_iter().collect()
    }

    /// Copies of `leaf`, which has `text` under `key`.
    fn split(&mut self, leaf: &Value, key: &str, text: &str) -> Vec<Value> {
        let mut parts = Vec::<(String, Option<Value>)>::new();
        let mut push = |text: &str, change: Option<&Value>| match parts.last_mut() {
            Some((last, own)) if own.as_ref() == change => last.push_str(text),
            _ => parts.push((text.into(), change.cloned())),
        };
        // Editors differ in whether a line feed is text, so those need not match.
        for character in text.chars().map(Some).chain([None]) {
            let mut change = None;
            while let Some((text, own, is_deleted)) = self.0.front_mut() {
                let first = text.chars().next();
                if *is_deleted {
                    push(text, own.as_ref());
                } else if first.is_some() {
                    if first != character && (first != Some('\n') || character.is_none()) {
                        break;
                    }
                    *text = &text[first.map_or(0, char::len_utf8)..];
                    if first == character {
                        change = own.clone();
                        break;
                    }
                    continue;
                }
                self.0.pop_front();
            }
            character.inspect(|it| push(it.encode_utf8(&mut [0; 4]), change.as_ref()));
        }
        if parts.is_empty() {
            return vec![leaf.clone()];
        }
        let copy = |(text, change): (String, Option<Value>)| {
            let leaf = leaf.with(key, text.as_str().into());
            change.map_or_else(|| leaf.clone(), |change| leaf.with("change", change))
        };
        parts.into_iter().map(copy).collect()
    }
}
