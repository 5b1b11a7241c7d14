//! Slowing down guesses at a key that a person may have chosen.

use std::{
    sync::{Mutex, PoisonError},
    time::Duration,
};

use tokio::time::Instant;

/// What each wrong key costs, once a node has had `FREE` of them in a row.
const INTERVAL: Duration = Duration::from_secs(1);
const FREE: u32 = 20;
/// A try that would have to wait longer is not looked at.
pub const LONGEST_WAIT: Duration = Duration::from_secs(10);

/// When the wrong keys so far are paid for.
#[derive(Default)]
pub struct Guesses(Mutex<Option<Instant>>);

impl Guesses {
    /// Whether the key is right, and how long to keep that back. `None` if too many wait already.
    pub fn admit(&self, is_right: impl FnOnce() -> bool) -> Option<(bool, Duration)> {
        let (mut paid_at, now) =
            (self.0.lock().unwrap_or_else(PoisonError::into_inner), Instant::now());
        let owed = paid_at.map_or(Duration::ZERO, |at| at.saturating_duration_since(now));
        let wait =
            Some(owed.saturating_sub(INTERVAL * FREE)).filter(|wait| *wait <= LONGEST_WAIT)?;
        let is_right = is_right();
        if !is_right {
            *paid_at = Some(now + owed + INTERVAL);
        }
        Some((is_right, wait))
    }
}
