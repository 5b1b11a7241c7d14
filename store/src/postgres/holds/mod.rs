//! Legal holds: while one covers a document, nothing of it is destroyed.

mod check;
mod coverage;
mod kept;
mod register;
