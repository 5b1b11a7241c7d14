//! An asynchronous failover loses commits, and their seqs then go to other entries.
//!
//! These tests put a tenant's rows back, which is all that a node can see of one. The fault test
//! does the same to a whole server.

mod followers;
mod rebuild;
mod versions;
mod writers;

use std::{ops::RangeInclusive, sync::LazyLock};

use annals_tests::*;

use crate::governance::proofs::{backup, sql};

/// One tenant on two nodes. Its `text` document `a` has five entries, which the failover keeps.
struct Scene {
    a: Tenant,
    b: Tenant,
    kept: String,
}

impl Scene {
    fn new() -> Self {
        Self::of("text")
    }

    fn of(format: &str) -> Self {
        static SECOND: LazyLock<Node> = LazyLock::new(|| Node::shared().database().node());
        Self::between(tenant(), &SECOND, format)
    }

    fn between(a: Tenant, b: &Node, format: &str) -> Self {
        a.create("a", format, json!(""));
        write(&a, 1..=5, "k");
        Self { b: a.via(b), kept: backup(&a), a }
    }

    /// Goes back to seq 5, and on through `last` by node B.
    fn fail_over(&self, last: u64) {
        sql(&self.a, &self.kept);
        if last > 5 {
            write(&self.b, 6..=last, "n");
        }
    }

    /// Statements that do the same at once, so that a follower cannot see the log shrink first.
    /// It must be called at seq 5.
    fn failover(&self, last: u64) -> String {
        self.fail_over(last);
        let other = backup(&self.a);
        sql(&self.a, &self.kept);
        other
    }

    fn head_link(&self) -> String {
        self.a.get("/v1/docs/a").ok().str("headLink").to_owned()
    }
}

/// Each entry adds `letter` at the end.
fn typing(seqs: RangeInclusive<u64>, letter: &str) -> Vec<Value> {
    seqs.map(|seq| insert(seq, seq - 1, letter)).collect()
}

fn write(t: &Tenant, seqs: RangeInclusive<u64>, letter: &str) -> Reply {
    t.append("a", typing(seqs, letter)).ok()
}

/// The part of a [`backup`] that puts back these tables.
pub fn backup_of(t: &Tenant, tables: &[&str]) -> String {
    let (all, start) = (backup(t), "DELETE FROM annals.");
    let is_wanted = |part: &&str| tables.iter().any(|table| part.starts_with(&format!("{table} ")));
    all.split(start).filter(is_wanted).map(|part| format!("{start}{part}")).collect()
}

fn assert_verifies(t: &Tenant) {
    t.post("/v1/docs/a/verify", "").ok().assert_has(json!({"ok": true}));
}
