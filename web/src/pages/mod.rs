//! The pages. Each module has the data that its pages show, and the forms that they post.

pub mod failure;
pub mod keys;
pub mod sign_in;
