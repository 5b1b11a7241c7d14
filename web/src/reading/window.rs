//! A piece of a log as it travels to the browser.

use annals_model::{AgentId, ClientId, Entry, Json, Patches, Seq, Snapshot, Timestamp, UserId};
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
struct Turn(Option<UserId>, Option<AgentId>, Vec<(i64, Patches)>);

impl Window {
    /// The most entries that one has. The browser asks for them at multiples of this.
    pub const ENTRIES: u64 = 2000;

    pub fn pack(snapshot: Snapshot, entries: Vec<Entry>) -> Self {
        let (mut turns, mut clock) = (Vec::<Turn>::new(), 0);
        for Entry { client_id, user_id, created_at, patches, .. } in entries {
            let step = (created_at.millis() - clock, patches);
            clock = created_at.millis();
            match turns.last_mut() {
                Some(Turn(user, agent, steps))
                    if (&*user, agent.as_ref()) == (&user_id, client_id.agent()) =>
                {
                    steps.push(step)
                }
                _ => turns.push(Turn(user_id, client_id.agent().cloned(), vec![step])),
            }
        }
        Self { from: snapshot.seq, state: snapshot.state, turns }
    }

    /// The entries come back with a made-up `clientId`, since no page shows that.
    pub fn unpack(self) -> (Snapshot, Vec<Entry>) {
        let (mut entries, mut clock) = (Vec::new(), 0);
        let client: ClientId = "window".parse().expect("it is an id");
        for Turn(user, agent, steps) in self.turns {
            let client = client.clone().with_agent(agent);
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
