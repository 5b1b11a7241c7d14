//! The database's time, without a round trip for each look at it.
//!
//! It is a steady clock of this machine plus an offset. Each reading of the database's clock
//! corrects the offset. A process that opens several databases follows the one that it read last.

use std::{
    sync::{LazyLock, PoisonError, RwLock},
    time::Instant,
};

use super::system_micros;

const SECOND: i64 = 1_000_000;
/// A node warns once its own clock is further off. The alert `AnnalsClockWrong` has the same bound.
const TOLERANCE: i64 = 5 * SECOND;
/// A node at work takes a reading about once a second.
const MAX_AGE: i64 = 30 * SECOND;

static LAST: RwLock<Option<Reading>> = RwLock::new(None);

/// What the three clocks showed at one moment, in microseconds.
#[derive(Clone, Copy)]
struct Reading {
    steady: i64,
    system: i64,
    database: i64,
}

impl Reading {
    fn database_at(self, steady: i64) -> i64 {
        self.database + (steady - self.steady)
    }

    fn disagrees(self) -> bool {
        (self.system - self.database).abs() > TOLERANCE
    }
}

fn steady_micros() -> i64 {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    START.elapsed().as_micros() as i64
}

fn last() -> Option<Reading> {
    *LAST.read().unwrap_or_else(PoisonError::into_inner)
}

/// Since the epoch. `None` until a database has been read.
pub(super) fn micros() -> Option<i64> {
    last().map(|last| last.database_at(steady_micros()))
}

/// False if the last reading is old, or the machine's two clocks have parted since. One of them
/// then jumped, or stood still while the machine slept, and only the database knows which.
pub(crate) fn is_current() -> bool {
    last().is_some_and(|last| {
        let (steady, system) = (steady_micros() - last.steady, system_micros() - last.system);
        steady < MAX_AGE && (system - steady).abs() < SECOND
    })
}

/// By how many seconds this machine's clock is ahead of the database's.
pub fn offset_seconds() -> Option<f64> {
    micros().map(|database| (system_micros() - database) as f64 / SECOND as f64)
}

/// A query for the database's time that is under way.
pub(crate) struct Query {
    sent: i64,
}

impl Query {
    pub fn start() -> Self {
        Self { sent: steady_micros() }
    }

    /// The database showed `answer` at some moment of the round trip. The clock moves only as far
    /// as it must to agree with that, so a slow answer does no harm.
    pub fn finish(self, answer: i64) {
        let mut last = LAST.write().unwrap_or_else(PoisonError::into_inner);
        let (steady, system) = (steady_micros(), system_micros());
        let expected = last.map_or(system, |last| last.database_at(steady));
        let latest = answer + (steady - self.sent);
        let database = match expected {
            // An estimate that is far ahead would otherwise stay ahead by the whole round trip.
            _ if expected > latest => answer,
            _ => expected.max(answer),
        };
        let reading = Reading { steady, system, database };
        let disagreed = last.replace(reading).is_some_and(Reading::disagrees);
        drop(last);
        let offset_seconds = (system - database) / SECOND;
        match (disagreed, reading.disagrees()) {
            (false, true) => tracing::warn!(
                offset_seconds,
                "this machine's clock disagrees with the database's, which Annals goes by; \
                 correct the one that is wrong"
            ),
            (true, false) => {
                tracing::info!("this machine's clock agrees with the database's again")
            }
            _ => {}
        }
    }
}
