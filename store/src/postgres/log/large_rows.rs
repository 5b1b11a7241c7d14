//! Reading rows that may be large, only once there is memory for them.

use sqlx::{
    FromRow, Postgres,
    postgres::{PgArguments, PgRow},
    query::QueryAs,
};

use crate::{
    Result,
    fair::memory::{self, cost},
    postgres::db::Tx,
};

/// Rows up to this size in all are read without reserving memory first.
const SMALL: i64 = 1 << 20;

/// A row, and the bytes of all that its query finds.
#[derive(FromRow)]
pub(super) struct SizedRow<T> {
    #[sqlx(flatten)]
    row: T,
    total: i64,
}

/// The rows of `query`, which is given a size in bytes. If its rows total more than that, it must
/// leave their content empty. This then reserves the memory, and runs it again with their size.
pub(super) async fn fetch<'q, T>(
    tx: &mut Tx,
    query: impl Fn(i64) -> QueryAs<'q, Postgres, SizedRow<T>, PgArguments>,
) -> Result<Vec<T>>
where
    T: Send + Unpin,
    SizedRow<T>: for<'r> FromRow<'r, PgRow>,
{
    let mut most = SMALL;
    loop {
        let rows = query(most).fetch_all(tx.sql()).await?;
        match rows.first().filter(|first| first.total > most) {
            None => return Ok(rows.into_iter().map(|sized| sized.row).collect()),
            Some(first) => most = first.total,
        }
        memory::need(cost::stored(most as usize)).await?;
    }
}
