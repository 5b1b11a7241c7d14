//! A time limit on the statements of a transaction, kept on this side of the connection.
//!
//! PostgreSQL's own limit is of no use once it has vanished without closing the connection, and a
//! write or a job that waited for it would wait for good.

use std::{io, task::Poll, time::Duration};

use futures_util::{
    FutureExt, StreamExt,
    future::BoxFuture,
    stream::{self, BoxStream},
};
use sqlx::{
    Describe, Either, Execute, Executor, PgConnection, Postgres, Result, SqlStr,
    postgres::{PgQueryResult, PgRow, PgStatement, PgTypeInfo},
};
use tokio::time::{sleep, timeout};

/// A little over the transaction's `statement_timeout`.
const LIMIT: Duration = Duration::from_secs(310);

#[derive(Debug)]
pub(crate) struct Timed<'c>(pub &'c mut PgConnection);

fn silence() -> sqlx::Error {
    io::Error::from(io::ErrorKind::TimedOut).into()
}

impl<'c> Executor<'c> for Timed<'c> {
    type Database = Postgres;

    fn fetch_many<'e, 'q: 'e, E>(
        self,
        query: E,
    ) -> BoxStream<'e, Result<Either<PgQueryResult, PgRow>>>
    where
        'c: 'e,
        E: 'q + Execute<'q, Postgres>,
    {
        let (mut rows, mut overdue) = (self.0.fetch_many(query), Box::pin(sleep(LIMIT)));
        stream::poll_fn(move |cx| match rows.poll_next_unpin(cx) {
            Poll::Pending => overdue.poll_unpin(cx).map(|()| Some(Err(silence()))),
            ready => ready,
        })
        .boxed()
    }

    fn fetch_optional<'e, 'q: 'e, E>(self, query: E) -> BoxFuture<'e, Result<Option<PgRow>>>
    where
        'c: 'e,
        E: 'q + Execute<'q, Postgres>,
    {
        let row = timeout(LIMIT, self.0.fetch_optional(query));
        row.map(|row| row.unwrap_or_else(|_| Err(silence()))).boxed()
    }

    fn prepare_with<'e>(
        self,
        sql: SqlStr,
        parameters: &'e [PgTypeInfo],
    ) -> BoxFuture<'e, Result<PgStatement>>
    where
        'c: 'e,
    {
        self.0.prepare_with(sql, parameters)
    }

    fn describe<'e>(self, sql: SqlStr) -> BoxFuture<'e, Result<Describe<Postgres>>>
    where
        'c: 'e,
    {
        self.0.describe(sql)
    }
}
