//! Each built-in format through the API.

mod text;
