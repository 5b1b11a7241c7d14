//! How busy this node's way to the database is.

use crate::postgres::Database;

#[derive(Clone, Copy, Debug)]
pub struct Load {
    pub idle_connections: u64,
    pub busy_connections: u64,
    pub max_connections: u64,
    /// Appends that wait for a group to leave with.
    pub queued_appends: u64,
}

impl Database {
    /// It asks the database nothing.
    pub fn load(&self) -> Load {
        let open = u64::from(self.pool().size());
        let idle = open.min((self.pool().num_idle() + self.warm().count()) as u64);
        Load {
            idle_connections: idle,
            busy_connections: open - idle,
            max_connections: self.pool().options().get_max_connections().into(),
            queued_appends: self.groups().waiting() as u64,
        }
    }

    /// About how many bytes the cache of heads holds.
    pub fn cached_head_bytes(&self) -> u64 {
        self.heads().bytes()
    }
}
