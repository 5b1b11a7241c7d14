//! Reading rows that may be large, only once there is memory for them.

use sqlx::{
    FromRow, Postgres,
    postgres::{PgArguments, PgRow},
    query::QueryAs,
};

use crate::{
    Result,
    fair::memory::{self, cost},
    postgres::transaction::Tx,
};

/// A connection may bring this much unasked.
const SMALL: i64 = 1 << 20;

/// A row, and the bytes of all that its query finds.
#[derive(FromRow)]
pub(super) struct Weighed<T> {
    #[sqlx(flatten)]
    row: T,
    total: i64,
}

/// The rows of `query`, which must leave their content empty if `total` is past the bytes that it
/// is given. It then runs again.
pub(super) async fn fetch<'q, T>(
    tx: &mut Tx,
    query: impl Fn(i64) -> QueryAs<'q, Postgres, Weighed<T>, PgArguments>,
) -> Result<Vec<T>>
where
    T: Send + Unpin,
    Weighed<T>: for<'r> FromRow<'r, PgRow>,
{
    let mut most = SMALL;
    loop {
        let rows = query(most).fetch_all(tx.sql()).await?;
        match rows.first().filter(|first| first.total > most) {
            None => return Ok(rows.into_iter().map(|weighed| weighed.row).collect()),
            Some(first) => most = first.total,
        }
        memory::need(cost::stored(most as usize)).await?;
    }
}
