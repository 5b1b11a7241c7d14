//! The dashboard, by plain HTTP and in Chromium.

mod keys;
mod sign_in;
