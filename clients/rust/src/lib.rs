//! An HTTP client for Annals, typed with [`annals_model`]. It runs on Tokio.
//!
//! ```no_run
//! # async fn example() -> Result<(), Box<dyn std::error::Error>> {
//! use annals_client::{At, Client};
//!
//! let client = Client::new("http://127.0.0.1:7420", &std::env::var("ANNALS_API_KEY")?)?;
//! if let Some(version) = client.state(&"essay".parse()?, At::Seq(40.into())).await? {
//!     println!("{}", version.state.as_str());
//! }
//! # Ok(()) }
//! ```
//!
//! A read gives `None` only when Annals itself says `doc_not_found`. Any other failure, such as a
//! proxy's 404, is an [`Error`], so that nobody starts a blank document over a real one.

mod archive;
mod client;
mod comments;
mod documents;
mod error;
mod events;
mod history;
mod replay;
mod reply;
mod transport;
mod versions;

pub use annals_model::{self as model, At, State};
pub use archive::ImportOptions;
pub use client::Client;
pub use documents::{Append, Created, Listed};
pub use error::{Error, Problem, Result};
pub use events::Event;
pub use history::Loaded;
