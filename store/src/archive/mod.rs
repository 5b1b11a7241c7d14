//! Importing and exporting [archives](annals_model::archive), streamed, on any adapter.

mod draft;
mod export;
mod import;
mod log;
mod overlap;
mod read_ahead;
mod source;
mod target;
#[cfg(test)]
mod tests;
mod versions;

pub use self::{
    export::{Selection, Snapshots, export, export_with},
    import::{ImportOptions, import},
};
use crate::{Error, Result, room::work};

/// Runs work that follows the size of its input where it cannot stall other requests.
async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> Result<T> + Send + 'static,
) -> Result<T> {
    work::blocking(work).await?
}

/// Blames `line` for an error, unless it already names one.
fn at_line(line: u64) -> impl Fn(Error) -> Error {
    move |error| match error {
        Error::AtLine { .. } => error,
        source => Error::AtLine { line, source: Box::new(source) },
    }
}
