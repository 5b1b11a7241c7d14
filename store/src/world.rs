//! The clock and randomness, which the model does without.

#[cfg(feature = "postgres")]
pub mod database_clock;

use std::time::{SystemTime, UNIX_EPOCH};

use annals_model::Timestamp;
use uuid::Uuid;

/// The database's time, so that all nodes agree. In a process that has opened none, the machine's.
pub fn now() -> Timestamp {
    #[cfg(feature = "postgres")]
    let micros = database_clock::micros().unwrap_or_else(system_micros);
    #[cfg(not(feature = "postgres"))]
    let micros = system_micros();
    Timestamp::from_millis(micros / 1000).unwrap_or(Timestamp::MAX)
}

fn system_micros() -> i64 {
    SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_micros() as i64
}

pub fn random<const N: usize>() -> [u8; N] {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes).expect("the operating system provides randomness");
    bytes
}

pub fn random_uuid() -> Uuid {
    uuid::Builder::from_random_bytes(random()).into_uuid()
}
