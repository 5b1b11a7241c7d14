//! Bounds on how much one read returns.

use serde::{Deserialize, Serialize};

use crate::Entry;

/// How many entries one read may return.
///
/// The entry that crosses `bytes` is still included, so that a read always makes progress.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Budget {
    pub entries: usize,
    pub bytes: usize,
}

impl Budget {
    /// What one reply carries.
    pub const REPLY: Self = Self { entries: 10_000, bytes: 16 << 20 };
    /// No entries: the document and a snapshot alone.
    pub const NONE: Self = Self::entries(0);
    pub const UNLIMITED: Self = Self { entries: usize::MAX, bytes: usize::MAX };

    pub const fn entries(entries: usize) -> Self {
        Self { entries, ..Self::REPLY }
    }

    pub const fn is_spent(self) -> bool {
        self.entries == 0 || self.bytes == 0
    }

    /// Pays for `entry`, unless nothing is left.
    pub fn admit(&mut self, entry: &Entry) -> bool {
        if self.is_spent() {
            return false;
        }
        self.entries -= 1;
        self.bytes = self.bytes.saturating_sub(entry.size());
        true
    }

    /// The leading entries that fit, and whether any were left out.
    pub fn take<'a>(mut self, entries: impl IntoIterator<Item = &'a Entry>) -> (Vec<Entry>, bool) {
        let mut taken = Vec::new();
        for entry in entries {
            if !self.admit(entry) {
                return (taken, true);
            }
            taken.push(entry.clone());
        }
        (taken, false)
    }
}

/// Asks for up to `limit` items of a list that is ordered by `K`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PageRequest<K> {
    pub after: Option<K>,
    pub limit: usize,
}

impl<K> PageRequest<K> {
    pub const DEFAULT_LIMIT: usize = 100;
    pub const MAX_LIMIT: usize = 1000;

    pub const fn first(limit: usize) -> Self {
        Self { after: None, limit }
    }

    /// The largest page after `after`.
    pub const fn after(after: Option<K>) -> Self {
        Self { after, limit: Self::MAX_LIMIT }
    }
}

/// Part of a list. `next` is where the following page starts, and `None` on the last.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Page<T, K> {
    pub items: Vec<T>,
    pub next: Option<K>,
}

impl<T, K> Page<T, K> {
    pub const fn empty() -> Self {
        Self { items: Vec::new(), next: None }
    }

    /// The first `limit` of the ordered `items`. Give one more than that if there is one.
    pub fn cut(items: impl IntoIterator<Item = T>, limit: usize, key: impl Fn(&T) -> K) -> Self {
        Self::cut_by_size(items, limit, key, |_| 0)
    }

    /// As [`Page::cut`], but it also stops once the items fill a reply.
    pub fn cut_by_size(
        items: impl IntoIterator<Item = T>,
        limit: usize,
        key: impl Fn(&T) -> K,
        size: impl Fn(&T) -> usize,
    ) -> Self {
        let (mut page, mut bytes) = (Self::empty(), 0);
        for item in items {
            if page.items.len() >= limit || bytes >= Budget::REPLY.bytes {
                page.next = page.items.last().map(key);
                break;
            }
            bytes += size(&item);
            page.items.push(item);
        }
        page
    }
}
