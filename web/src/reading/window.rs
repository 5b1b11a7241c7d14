//! A piece of a log as it travels to the browser.

use annals_model::{ClientId, Entry, Json, Patches, Seq, Snapshot, Timestamp, UserId};
use serde::{Deserialize, Serialize};

/// The state at the version `from`, and entries that follow it.
#[derive(Debug, Serialize, Deserialize)]
pub struct Window {
    from: Seq,
    state: Json,
    turns: Vec<Turn>,
}

/// Consecutive entries of one author, each with the milliseconds since the entry before.
#[derive(Debug, Serialize, Deserialize)]
struct Turn(Option<UserId>, Vec<(i64, Patches)>);

impl Window {
    /// The most entries that one has. The browser asks for them at multiples of this.
    pub const ENTRIES: u64 = 2000;

    pub fn pack(snapshot: Snapshot, entries: Vec<Entry>) -> Self {
        let (mut turns, mut clock) = (Vec::<Turn>::new(), 0);
        for Entry { user_id, created_at, patches, .. } in entries {
            let step = (created_at.millis() - clock, patches);
            clock = created_at.millis();
            match turns.last_mut() {
                Some(Turn(user, steps)) if *user == user_id => steps.push(step),
                _ => turns.push(Turn(user_id, vec![step])),
            }
        }
        Self { from: snapshot.seq, state: snapshot.state, turns }
    }

    /// The entries come back without their `clientId`, which no page shows.
    pub fn unpack(self) -> (Snapshot, Vec<Entry>) {
        let (mut entries, mut clock, client) = (Vec::new(), 0, ClientId::erased());
        for Turn(user, steps) in self.turns {
            for (wait, patches) in steps {
                clock += wait;
                entries.push(Entry {
                    seq: self.from.plus(entries.len() as u64 + 1),
                    client_id: client.clone(),
                    user_id: user.clone(),
                    created_at: Timestamp::from_millis(clock).unwrap_or(Timestamp::MAX),
                    patches,
                });
            }
        }
        (Snapshot { seq: self.from, state: self.state }, entries)
    }
}
