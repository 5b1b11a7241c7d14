//! Finding out whether a pooler on the way loses prepared statements.
//!
//! Such a pooler lends each transaction any server connection, with whatever statements other
//! clients left on it. One client alone may get the same connection every time and notice nothing.
//! So two clients take turns, each with a statement that sqlx gives the same name. Whether the
//! pooler lends the connection that it got back last or the one that has waited longest, within
//! three turns a client misses its statement or meets the other's.

use std::time::Duration;

use sqlx::{AssertSqlSafe, Connection, PgConnection, Row};

use super::Target;
use crate::world;

/// The turns after the third are for a busy pooler, whose choice is as good as random.
const TURNS: [usize; 20] = [0, 1, 1, 0, 0, 1, 0, 0, 1, 1, 0, 1, 1, 0, 0, 1, 0, 0, 1, 1];
/// A pooler with no server connection to spare lets a client wait.
const PATIENCE: Duration = Duration::from_secs(30);
/// The statement exists already, does not exist, or takes other parameters.
const MIXED_UP: [&str; 3] = ["42P05", "26000", "08P01"];

/// True for PostgreSQL itself, a pooler in session mode, and one that tracks statements.
pub async fn keeps_prepared_statements(target: &Target) -> sqlx::Result<bool> {
    let mut clients = [Client::connect(target).await?, Client::connect(target).await?];
    let take_turns = async {
        for turn in TURNS {
            if !clients[turn].finds_its_statement().await? {
                return Ok(false);
            }
        }
        Ok::<_, sqlx::Error>(true)
    };
    let kept = tokio::time::timeout(PATIENCE, take_turns).await.map_err(std::io::Error::from)??;
    for client in clients {
        _ = client.connection.close().await;
    }
    Ok(kept)
}

struct Client {
    connection: PgConnection,
    /// What its statement returns.
    mark: String,
}

impl Client {
    async fn connect(target: &Target) -> sqlx::Result<Self> {
        Ok(Self { connection: target.connect().await?, mark: hex::encode(world::random::<8>()) })
    }

    async fn finds_its_statement(&mut self) -> sqlx::Result<bool> {
        // Read-only, since the name may stand for another program's statement.
        let mut tx = self.connection.begin_with("BEGIN READ ONLY").await?;
        let statement = sqlx::query(AssertSqlSafe(format!("SELECT '{}'::text", self.mark)));
        let is_own = match statement.fetch_optional(&mut *tx).await {
            Ok(row) => row.is_some_and(|row| row.try_get(0).ok() == Some(self.mark.as_str())),
            Err(sqlx::Error::Database(refusal))
                if refusal.code().is_some_and(|code| MIXED_UP.contains(&&*code)) =>
            {
                false
            }
            Err(error) => return Err(error),
        };
        tx.rollback().await?;
        Ok(is_own)
    }
}
