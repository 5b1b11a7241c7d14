//! The settings that make a seeded test longer, or another.

use std::env;

/// The number in the environment variable `name`.
pub fn setting(name: &str, default: u64) -> u64 {
    let parse = |text: String| text.parse().unwrap_or_else(|_| panic!("{name} must be a number"));
    env::var(name).map_or(default, parse)
}

pub fn seed() -> u64 {
    setting("ANNALS_TEST_SEED", 1)
}
