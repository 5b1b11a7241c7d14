//! The version that a person asks for, and why they cannot have it, in their words.

use annals_model::{At, DocInfo, InputError, Seq, Timestamp};
use annals_store::Error;
use annals_web::words;

use crate::api::{
    extract::query_time,
    problem::{Code, Problem},
};

/// Also as the pages write it: `1,204`.
pub fn version(typed: &str) -> Result<Seq, Error> {
    let digits = typed.trim().replace(',', "");
    digits.parse().map_err(|_| Error::invalid("a version is a whole number, such as 1204"))
}

/// With no offset it is in UTC. A day or a minute means its end, so as to include what a page says
/// happened then.
pub fn time(typed: &str) -> Result<Timestamp, InputError> {
    completed(typed, ["T23:59:59.999Z", ":59.999Z", ".999Z", "Z"])
}

/// The moment just before a day, a minute or a second begins.
pub fn time_before(typed: &str) -> Result<Timestamp, InputError> {
    Ok(completed(typed, ["T00:00:00Z", ":00Z", "Z", ""])?.plus_millis(-1))
}

fn completed(typed: &str, ends: [&str; 4]) -> Result<Timestamp, InputError> {
    let typed = typed.trim();
    let completed = ends.into_iter().find_map(|end| format!("{typed}{end}").parse().ok());
    let advice = "write the time as 2024-05-01 14:30, in UTC, or give only the day";
    completed.or(query_time("time", typed).ok()).ok_or_else(|| InputError::invalid(advice))
}

pub fn explained(error: Error, doc: &DocInfo, at: At) -> Problem {
    let number = |seq: Seq| words::number(seq.get());
    match (error, at) {
        (Error::HistoryPruned { earliest }, _) => {
            let detail = format!("the history before version {} is not kept", number(earliest));
            Problem::new(Code::HistoryPruned, detail)
        }
        (Error::NotFound(_), At::Seq(seq)) if seq > doc.head_seq => {
            let (seq, head) = (number(seq), number(doc.head_seq));
            Problem::new(Code::NotFound, format!("there is no version {seq}; the latest is {head}"))
        }
        (Error::NotFound(_), At::Time(_)) => {
            let created = words::minute(doc.created_at);
            let detail = format!("the document did not exist then; it was created on {created}");
            Problem::new(Code::NotFound, detail)
        }
        (error, _) => error.into(),
    }
}
