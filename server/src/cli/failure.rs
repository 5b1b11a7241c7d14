//! How a failed command ends: one line that gives the cause and the next move.

use std::process::ExitCode;

use annals_client::Error;
use annals_model::DocId;
use anyhow::anyhow;

use crate::{
    jodit_import::Unfinished,
    terminal::output::{self, PipeClosed},
};

pub fn report(error: &anyhow::Error) -> ExitCode {
    if error.is::<PipeClosed>() {
        return ExitCode::SUCCESS;
    }
    let line = match error.downcast_ref::<Error>() {
        Some(call) => explain(call, error.root_cause()),
        None => format!("{error:#}"),
    };
    output::note(&format!("annals: {line}"));
    if error.is::<Unfinished>() { ExitCode::from(3) } else { ExitCode::FAILURE }
}

pub fn no_document(doc: &DocId) -> anyhow::Error {
    anyhow!("there is no document `{doc}`; `annals ls` lists the documents that this key can read")
}

/// Names `doc` if its absence is why a call failed.
pub fn about(doc: &DocId, error: Error) -> anyhow::Error {
    if error.code() == Some("doc_not_found") { no_document(doc) } else { error.into() }
}

fn explain(error: &Error, cause: &dyn std::error::Error) -> String {
    match error {
        Error::Connect { origin, .. } if origin.starts_with("https:") => format!(
            "{error}: {cause}; check ANNALS_URL (or --url), and that this machine trusts the \
             server's certificate"
        ),
        Error::Connect { .. } => format!(
            "{error}: {cause}; start a server with `annals serve`, or set ANNALS_URL (or --url) to its address"
        ),
        Error::Connection(_) => {
            format!("{error}: {cause}; check that it is running, then run this command again")
        }
        Error::Unexpected { .. } => {
            format!("{error}; check ANNALS_URL (or --url) and any proxy in front of the server")
        }
        Error::InvalidUrl(_) => format!("{error}; correct ANNALS_URL (or --url)"),
        Error::InvalidKey => format!("{error}; correct ANNALS_API_KEY (or --api-key)"),
        Error::Refused(problem) if problem.code == "unauthenticated" => {
            "the server does not accept this API key; set ANNALS_API_KEY (or --api-key) to one \
             that it issued and that is neither revoked nor expired"
                .to_owned()
        }
        Error::Source(_) | Error::Setup(_) => format!("{error}: {cause}"),
        _ => error.to_string(),
    }
}
