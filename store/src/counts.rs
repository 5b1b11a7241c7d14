//! Running totals, for metrics.

use std::{
    collections::HashMap,
    hash::Hash,
    sync::{Mutex, MutexGuard, PoisonError},
};

/// Adding takes a lock, so it is done once for a request or a transaction.
pub(crate) struct Counts<K>(Mutex<HashMap<K, u64>>);

impl<K> Default for Counts<K> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: Clone + Eq + Hash> Counts<K> {
    fn lock(&self) -> MutexGuard<'_, HashMap<K, u64>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn add(&self, key: K, amount: u64) {
        if amount > 0 {
            *self.lock().entry(key).or_default() += amount;
        }
    }

    pub fn totals(&self) -> HashMap<K, u64> {
        self.lock().clone()
    }
}
