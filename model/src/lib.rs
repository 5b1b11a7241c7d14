//! The data model of Annals: ids, entries, formats, replay and the hash chain.
//!
//! Everything here is pure, so the server, the browser and an offline verifier share it.
//!
//! What these docs show is a promised interface: a later release may add to it, and breaks none of
//! it. Items that they hide are for the other crates of Annals, and may change in any release.
//! [`archive::Imported`] may gain fields: end a literal with `..Default::default()`.

#[doc(hidden)]
pub mod activity;
pub mod archive;
mod attribution;
pub mod chain;
pub mod changes;
mod comment;
#[doc(hidden)]
pub mod content;
#[doc(hidden)]
pub mod cursor;
mod document;
mod entry;
#[doc(hidden)]
pub mod field;
pub mod format;
#[doc(hidden)]
pub mod governance;
mod id;
#[doc(hidden)]
pub mod input;
mod json;
mod limit;
#[cfg(feature = "openapi")]
mod openapi;
mod page;
pub mod render;
mod replay;
pub mod search;
mod seq;
pub mod signature;
#[doc(hidden)]
pub mod snapshots;
#[cfg(feature = "sqlx")]
mod sql;
mod time;
pub mod timeline;
#[doc(hidden)]
pub mod verify;
mod version;

pub use attribution::{Change, Op, Placed, Property, Span};
#[doc(hidden)]
pub use attribution::{Origins, Plan, Written};
#[doc(hidden)]
pub use comment::{Amender, Amendment};
pub use comment::{Etag, Message, Thread, ThreadKey};
pub use document::{DocInfo, Slice, Snapshot};
pub use entry::{Entry, Patches, Submission};
#[doc(hidden)]
pub use format::{Attributable, Capabilities, Purpose, Tracker};
pub use format::{Format, FormatName, Replayer, Replica};
#[doc(inline)]
pub use format::{
    restore::{Restore, VersionRef},
    revert::{EntryFilter, Revert, Reverted},
};
#[doc(inline)]
pub use governance::KeptThread;
pub use id::{
    AgentId, ClientId, CommentId, DeliveryId, DocId, HoldId, TenantId, Uid, UserId, VersionName,
    WebhookId,
};
#[doc(hidden)]
pub use id::{InvitationId, KeyId, KeyName, MemberId, ReceiptId, TenantName};
#[doc(inline)]
pub use input::InputError;
pub use json::Json;
#[doc(hidden)]
pub use json::value;
pub use limit::Limit;
pub use page::{Budget, Page, PageRequest};
pub use replay::{At, Author, Blame, Diff, State};
pub use seq::Seq;
pub use time::{Timestamp, millis};
pub use version::{NamedVersion, VersionInfo};
