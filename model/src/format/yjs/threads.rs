//! The comment threads that editors keep in a document, in a root of their own.

use super::{
    YjsPatch,
    history::History,
    layout::{Layout, Members, Piece},
    readable,
    wire::{Anchor, Shape},
};
use crate::{InputError, Json, Purpose, Thread, json::Members as Fields};

/// The keys of a thread, as BlockNote, Tiptap and Lexical's comment plugin write them.
const KEYS: [&str; 14] = [
    "comments",
    "createdAt",
    "data",
    "deletedAt",
    "deletedComments",
    "id",
    "metadata",
    "quote",
    "resolved",
    "resolvedAt",
    "resolvedBy",
    "resolvedUpdatedAt",
    "type",
    "updatedAt",
];

/// Whether the root has its editor's usual name for threads, or holds one under any name.
pub fn are_in(layout: &Layout, name: &str, root: &Members) -> bool {
    name == "__tiptapcollab__threads"
        || name == "threads" && root.root_shape() == Some(Shape::Map)
        || any_in(layout, root)
}

/// Whether the root holds a thread.
pub fn any_in(layout: &Layout, root: &Members) -> bool {
    let is_thread = |piece: &Piece| {
        let keys = || layout.members(piece).fields().map(|(key, _)| key);
        piece.shape() == Some(Shape::Map)
            && keys().all(|key| KEYS.contains(&key))
            && ["id", "comments"].iter().all(|needed| keys().any(|key| key == *needed))
            && keys().any(|key| key == "quote" || key.starts_with("resolved"))
    };
    root.present().chain(root.fields().map(|(_, value)| value)).any(is_thread)
}

/// Oldest first. Lexical's have no time, and are given the start of 1970.
pub fn read(snapshot: &Json) -> Result<Vec<Thread>, InputError> {
    let (state, _) = YjsPatch::of_snapshot(snapshot)?.decode()?;
    let is_key = |anchor: &Anchor| matches!(anchor, Anchor::Into(address) if address.key.as_deref() == Some("comments"));
    if !state.blocks.iter().any(|block| is_key(&block.anchor)) {
        return Ok(Vec::new());
    }
    let history = History::new(state, Purpose::Blame);
    let layout = &history.layout();
    let mut threads = Vec::new();
    for (_, root) in layout.roots().filter(|(name, root)| are_in(layout, name, root)) {
        for piece in root.present().chain(root.fields().map(|(_, value)| value)) {
            let json = readable::field(layout, piece)?;
            let Some(fields) = Fields::of(&json) else { continue };
            let Some(Ok(id)) = fields.get("id").map(serde_json::from_str) else { continue };
            let dated = match fields.get("createdAt") {
                Some(_) => Json::parse(&json)?,
                None => Json::parse(&format!(r#"{{"createdAt":0,{}"#, &json[1..]))?,
            };
            threads.extend(Thread::new(id, dated));
        }
    }
    threads.sort_by(|one, other| one.key().cmp(other.key()));
    Ok(threads)
}
