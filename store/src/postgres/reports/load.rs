//! How busy this node's way to the database is.

use crate::postgres::{
    db::Database,
    log::append::{CommitQueues, Heads},
};

#[derive(Clone, Copy, Debug)]
pub struct Load {
    pub idle_connections: u64,
    pub busy_connections: u64,
    pub max_connections: u64,
    /// Appends that wait for a group to leave with.
    pub queued_appends: u64,
}

/// It asks the database nothing.
pub fn read(database: &Database) -> Load {
    let open = u64::from(database.pool().size());
    let idle = open.min((database.pool().num_idle() + database.idle().count()) as u64);
    Load {
        idle_connections: idle,
        busy_connections: open - idle,
        max_connections: database.pool().options().get_max_connections().into(),
        queued_appends: database.state::<CommitQueues>().waiting() as u64,
    }
}

/// About how many bytes the cache of heads holds.
pub fn cached_head_bytes(database: &Database) -> u64 {
    database.state::<Heads>().bytes()
}
