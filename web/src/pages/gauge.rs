//! What a tenant uses against what it may, as its operator and its members see it.

use annals_model::governance::Usage;
use leptos::prelude::*;

use crate::words;

/// The share of a quota, in percent, from which it needs attention.
const NEARLY_FULL: u64 = 80;
/// A write that would pass the quota is refused whole, so the stored bytes stop short of it. With
/// less room than this, ordinary edits are being refused.
const LEAST_ROOM_BYTES: u64 = 4096;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Level {
    Fine,
    NearlyFull,
    Full,
}

pub(super) struct Gauge {
    label: &'static str,
    used: u64,
    limit: Option<u64>,
    least_room: u64,
    write: fn(u64) -> String,
}

/// Those of documents and of storage.
pub(super) fn gauges(Usage { documents, stored_bytes, quota, .. }: &Usage) -> [Gauge; 2] {
    [
        Gauge {
            label: "Documents",
            used: *documents,
            limit: quota.documents,
            least_room: 1,
            write: words::number,
        },
        Gauge {
            label: "Stored",
            used: *stored_bytes,
            limit: quota.stored_bytes,
            least_room: LEAST_ROOM_BYTES,
            write: words::bytes,
        },
    ]
}

impl Gauge {
    pub fn percent(&self) -> Option<u64> {
        let percent = (u128::from(self.used) * 100).checked_div(self.limit?.into());
        Some(percent.unwrap_or(100).min(100) as u64)
    }

    pub fn level(&self) -> Level {
        match self.limit {
            Some(limit) if limit.saturating_sub(self.used) < self.least_room => Level::Full,
            _ if self.percent() >= Some(NEARLY_FULL) => Level::NearlyFull,
            _ => Level::Fine,
        }
    }

    /// `12 of 5,000`
    pub fn brief(self) -> AnyView {
        let limit = self.limit.map(
            |limit| view! { <small class="muted">{format!(" of {}", (self.write)(limit))}</small> },
        );
        ((self.write)(self.used), limit).into_any()
    }

    pub fn figure(self) -> AnyView {
        let class = match self.level() {
            Level::Fine => "gauge success",
            Level::NearlyFull => "gauge warning",
            Level::Full => "gauge danger",
        };
        let label = self.label;
        let bar = self.percent().map(|percent| view! {
            <progress class=class max="100" value=percent aria-label=format!("{label}: share of the quota") />
        });
        view! { <div class="card"><dt>{label}</dt><dd>{self.brief()}{bar}</dd></div> }.into_any()
    }
}
