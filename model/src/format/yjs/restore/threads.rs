//! Recognizing the roots in which editors keep comment threads.

use crate::format::yjs::{
    layout::{Layout, Members, Piece},
    wire::Shape,
};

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
