//! The data model of Annals: ids, entries, formats, replay and the hash chain.
//!
//! Everything here is pure, so the server, the browser and an offline verifier share it.

pub mod activity;
pub mod archive;
mod attribution;
pub mod chain;
mod comment;
pub mod cursor;
mod document;
mod entry;
pub mod field;
pub mod format;
pub mod governance;
mod id;
pub mod input;
mod json;
mod limit;
#[cfg(feature = "openapi")]
mod openapi;
pub mod outline;
mod page;
mod replay;
mod seq;
pub mod signature;
#[cfg(feature = "sqlx")]
mod sql;
mod time;
pub mod verify;
mod version;

pub use attribution::{Change, Op, Span};
pub use comment::{Amender, Amendment, Etag, Message, Thread, ThreadKey};
pub use document::{DocInfo, Slice, Snapshot};
pub use entry::{Entry, Patches, Submission};
pub use format::{Format, FormatName, Legible, Lens, Purpose, Replayer, Replica, Tracker};
pub use id::{
    ClientId, CommentId, DocId, HoldId, InvitationId, KeyId, KeyName, MemberId, ReceiptId,
    TenantId, TenantName, Uid, UserId, VersionName,
};
pub use input::InputError;
pub use json::{Json, value};
pub use limit::Limit;
pub use page::{Budget, Page, PageRequest};
pub use replay::{At, Author, Blame, Diff, State};
pub use seq::Seq;
pub use time::{Timestamp, millis};
pub use version::{NamedVersion, VersionInfo};
