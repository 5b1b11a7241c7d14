//! What auditors and operators work with, in the shape that the API and the dashboard share.

mod action;
mod principal;
mod subject;

pub use self::{
    action::Action,
    principal::Principal,
    subject::{Subject, SubjectHash},
};
