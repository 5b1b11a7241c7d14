//! The dashboard, by plain HTTP and in Chromium.

mod access;
mod document;
mod keys;
mod sign_in;
mod walk;
