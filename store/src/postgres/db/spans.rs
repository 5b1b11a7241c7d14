//! The spans of database work and of jobs. None has a statement or its arguments.
//!
//! Database work gets a span only within another, so that polling makes no traces.

use std::panic::Location;

use annals_model::TenantId;
use futures_util::FutureExt;
use tracing::{
    Instrument, Span,
    field::{Empty, display},
    info_span,
};

use super::Mode;
use crate::{Error, Result};

/// One round trip that is a whole transaction.
pub fn call(name: &'static str) -> Span {
    if Span::current().is_none() {
        return Span::none();
    }
    info_span!(
        "call",
        otel.name = name,
        otel.kind = "client",
        otel.status_description = Empty,
        db.system.name = "postgresql",
    )
}

/// It lasts until it is dropped, and says where in the code the transaction began.
#[track_caller]
pub(crate) fn transaction(mode: Mode) -> Span {
    if Span::current().is_none() {
        return Span::none();
    }
    let place = Location::caller();
    info_span!(
        "transaction",
        otel.name = if mode == Mode::Read { "read transaction" } else { "write transaction" },
        otel.kind = "client",
        otel.status_description = Empty,
        db.system.name = "postgresql",
        code.file.path = place.file(),
        code.line.number = i64::from(place.line()),
        annals.committed = Empty,
    )
}

/// The call that serves several appends, each with the span that it came in. It is a child of the
/// first, and links to the other requests.
pub fn group<'a>(mut origins: impl ExactSizeIterator<Item = &'a Span>) -> Span {
    let appends = origins.len() as i64;
    let Some(first) = origins.next().filter(|first| !first.is_none()) else { return Span::none() };
    let span = info_span!(
        parent: first,
        "append",
        otel.kind = "client",
        otel.status_description = Empty,
        db.system.name = "postgresql",
        db.operation.batch.size = appends,
    );
    let mut linked = vec![first.id()];
    for origin in origins.map(Span::id) {
        if !linked.contains(&origin) {
            span.follows_from(origin.clone());
            linked.push(origin);
        }
    }
    span
}

/// One step of the job with this name.
pub fn job(tenant: TenantId, name: &str) -> Span {
    let kind = name.split_once(':').map_or(name, |(kind, _)| kind);
    info_span!(
        "job",
        otel.name = %format_args!("job {kind}"),
        otel.status_description = Empty,
        annals.tenant = %tenant,
    )
}

/// The sealing of one document.
pub fn sealing(tenant: TenantId) -> Span {
    info_span!("seal", otel.status_description = Empty, annals.tenant = %tenant)
}

pub trait Traced<T, E: Into<Error>>: Future<Output = Result<T, E>> + Sized {
    /// Runs within `span`, and marks that with its failure.
    fn traced(self, span: Span) -> impl Future<Output = Result<T>> {
        let marked = span.clone();
        let mark = move |error: E| {
            let error: Error = error.into();
            marked.record("otel.status_description", display(error.for_log()));
            error
        };
        self.map(move |outcome| outcome.map_err(mark)).instrument(span)
    }
}

impl<T, E: Into<Error>, F: Future<Output = Result<T, E>>> Traced<T, E> for F {}
