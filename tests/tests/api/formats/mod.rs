//! Each built-in format through the API.

mod editors;
mod json_patch;
mod slate;
mod text;
mod yjs;
