//! Each built-in format through the API.
