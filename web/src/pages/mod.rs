//! The pages. Each module has the data that its pages show, and the forms that they post.

pub mod account;
pub mod document;
pub mod failure;
pub mod keys;
pub mod members;
pub mod operator;
pub mod sign_in;
