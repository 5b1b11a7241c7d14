//! Each built-in format through the API.

mod content;
mod delta;
mod differential;
mod editors;
mod json_patch;
mod prosemirror;
mod slate;
mod text;
mod yjs;
