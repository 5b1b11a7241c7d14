//! Erasure, and the signed receipts that prove it.

mod document;
mod receipts;
