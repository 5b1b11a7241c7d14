//! A failed call as the error that the trait names for it.

use annals_model::{FormatName, Limit};
use annals_store::Error as Failure;

use crate::{Error, Problem};

const QUOTAS: [&str; 2] = ["documents", "storedBytes"];
/// What the trait has no name for is `Unavailable` or `Backend`, with this error as its source.
impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        match error.problem().and_then(named) {
            Some(failure) => failure,
            None if error.may_pass() => Self::unavailable(error),
            None => Self::backend(error),
        }
    }
}

fn named(problem: &Problem) -> Option<Failure> {
    let detail = problem.detail.clone();
    Some(match problem.code.as_str() {
        "invalid_request" => Failure::Invalid(detail),
        "tenant_suspended" => Failure::TenantSuspended,
        "quota_exceeded" => {
            let named = problem.quota();
            let quota = QUOTAS.into_iter().find(|quota| named.as_deref() == Some(*quota));
            Failure::QuotaExceeded(quota.unwrap_or("storage"))
        }
        "doc_not_found" => Failure::DocNotFound,
        "not_found" => Failure::NotFound(detail),
        "seq_conflict" => Failure::SeqConflict { head: problem.head_seq()? },
        "history_diverged" => Failure::HistoryDiverged { head: problem.head_seq()? },
        "legal_hold" => Failure::LegalHold,
        "already_exists" => Failure::AlreadyExists(detail),
        "not_suspended" => Failure::NotSuspended,
        "history_pruned" => Failure::HistoryPruned { earliest: problem.earliest_seq()? },
        "version_mismatch" => Failure::VersionMismatch,
        "too_large" => {
            // Two limits have the same amount, and differ only in their words.
            let limits = Limit::ALL.iter().filter(|limit| Some(limit.max()) == problem.limit());
            Failure::TooLarge(*limits.max_by_key(|limit| detail.contains(&limit.to_string()))?)
        }
        "invalid_patch" => {
            let seq = problem.seq()?;
            let preamble = Failure::InvalidPatch { seq, reason: String::new() }.to_string();
            let reason = detail.strip_prefix(&preamble).unwrap_or(&detail).to_owned();
            Failure::InvalidPatch { seq, reason }
        }
        "invalid_snapshot" => Failure::InvalidSnapshot(detail),
        // The server replays every other format that it lets a document have.
        "not_replayable" => Failure::NotReplayable(FormatName::OPAQUE),
        "needs_postgres" => Failure::Unsupported("this call"),
        "corrupt_data" => Failure::Corrupt("the server's log has the cause".to_owned()),
        "rate_limited" => {
            let seconds = problem.retry_after.map_or(1, |wait| wait.as_secs());
            let retry_after_seconds = seconds.try_into().unwrap_or(u32::MAX);
            Failure::RateLimited { reason: detail, retry_after_seconds }
        }
        _ => return None,
    })
}
