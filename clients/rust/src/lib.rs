//! An HTTP client for Annals, typed with [`annals_model`]. It runs on Tokio.
//!
//! - [`Client`] calls the API: documents, comments, replay, events, import and export.
//! - [`HttpStorage`] is a [`CollabStorage`](store::CollabStorage) on a client, for a
//!   [`Room`](store::Room) or any other code that is written against the trait.
//!
//! ```rust,ignore
//! let client = annals_client::Client::new(&url, &api_key)?;
//! match client.load(&"essay".parse()?).await? {
//!     Some(doc) => println!("{} entries after seq {}", doc.entries.len(), doc.snapshot_seq),
//!     None => println!("no such document"),
//! }
//! ```
//!
//! A read gives `None` only when Annals itself says `doc_not_found`. Any other failure, such as a
//! proxy's 404, is an [`Error`], so that nobody starts a blank document over a real one.
//! [`Client::retrying_for`] says which failures are retried first.
//!
//! What these docs show is a promised interface: a later release may add to it, and breaks none of
//! it. Items that they hide are for the other crates of Annals, and may change in any release.
//! [`ImportOptions`] may gain fields: end a literal with `..Default::default()`.

mod archive;
mod changes;
mod client;
mod comments;
mod content;
mod documents;
mod error;
mod events;
mod health;
mod history;
mod replay;
mod reply;
mod retry;
mod storage;
mod transport;
mod versions;

pub use annals_model::{self as model, At, State};
pub use annals_store as store;
pub use archive::{ExportOptions, ImportOptions};
pub use client::Client;
pub use documents::{Append, Appended, Created, Listed};
pub use error::{Error, Problem, Result, TransportError};
pub use events::Event;
pub use health::Probe;
pub use history::Loaded;
pub use storage::HttpStorage;
#[doc(hidden)]
pub use transport::tls;
