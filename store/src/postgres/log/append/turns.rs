//! Whose waiting writes make up the next group.
//!
//! Queues take turns. A long one gets a group to itself, as does one that gives way, and all short
//! ones share a group. The two kinds of group are limited apart, so a few writes never wait for a flood.

use std::{
    collections::{HashMap, VecDeque},
    time::{Duration, Instant},
};

use annals_model::{KeyId, TenantId};

/// How many groups of each kind are under way at once: one can commit while another is written.
const GROUPS: usize = 3;

/// A queue is long from here on.
const LONG_WRITES: usize = 64;
const LONG_BYTES: usize = 64 << 10;

const MAX_WRITES: usize = 1000;
/// For a queue that gives way, since a group cannot pause once it has left.
const MAX_WRITES_GIVING_WAY: usize = 64;
const MAX_BYTES: usize = 1 << 20;
/// Each can take a place in PostgreSQL's table of locks.
const MAX_QUEUES: usize = 256;

/// For this long after two tenants have both appended, each queue has one group under way at most.
const CONTENDED: Duration = Duration::from_millis(100);

/// A call checks the cached API key of each write.
pub(super) type Writer = (TenantId, Option<KeyId>);

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Long,
    Short,
}

struct Queue<T> {
    /// Each with its size.
    waiting: VecDeque<(T, usize)>,
    bytes: usize,
    /// How many groups under way have writes of it.
    groups: usize,
    /// As of the last write that joined.
    gives_way: bool,
}

impl<T> Queue<T> {
    fn kind(&self) -> Kind {
        let is_long = self.waiting.len() >= LONG_WRITES || self.bytes >= LONG_BYTES;
        if is_long || self.gives_way { Kind::Long } else { Kind::Short }
    }
}

/// A group that is under way, until it is handed to [`Turns::finish`].
pub(super) struct Turn {
    kind: Kind,
    writers: Vec<Writer>,
    /// Its part of [`Turns::shared_writes`].
    shared_writes: usize,
}

impl Turn {
    pub fn is_of_one_queue(&self) -> bool {
        self.writers.len() == 1
    }
}

pub(super) struct Turns<T> {
    /// Those with writes that wait or are under way.
    queues: HashMap<Writer, Queue<T>>,
    /// Those with writes that wait, the longest waiting first.
    order: VecDeque<Writer>,
    /// By [`Kind`].
    under_way: [usize; 2],
    waiting: usize,
    /// The writes under way in groups of several queues. Such a call costs as much as dozens of
    /// writes, so short queues join another only once as many writes wait.
    shared_writes: usize,
    last_tenant: Option<TenantId>,
    contended_until: Option<Instant>,
}

impl<T> Default for Turns<T> {
    fn default() -> Self {
        let (queues, order, under_way, waiting, shared_writes) = Default::default();
        Self {
            queues,
            order,
            under_way,
            waiting,
            shared_writes,
            last_tenant: None,
            contended_until: None,
        }
    }
}

impl<T> Turns<T> {
    pub fn waiting(&self) -> usize {
        self.waiting
    }

    pub fn is_idle(&self) -> bool {
        self.queues.is_empty()
    }

    /// Returns whether the write could leave now.
    pub fn join(
        &mut self,
        writer: Writer,
        write: T,
        size: usize,
        gives_way: bool,
        now: Instant,
    ) -> bool {
        if self.last_tenant.replace(writer.0).is_some_and(|last| last != writer.0) {
            self.contended_until = Some(now + CONTENDED);
        }
        let empty = || Queue { waiting: VecDeque::new(), bytes: 0, groups: 0, gives_way };
        let queue = self.queues.entry(writer).or_insert_with(empty);
        if queue.waiting.is_empty() {
            self.order.push_back(writer);
        }
        queue.waiting.push_back((write, size));
        queue.bytes += size;
        queue.gives_way = gives_way;
        self.waiting += 1;
        self.ready(&writer, now).is_some()
    }

    pub fn has_ready(&self, now: Instant) -> bool {
        self.next_kind(now).is_some()
    }

    /// The next group, if one may leave.
    pub fn take(&mut self, now: Instant) -> Option<(Turn, Vec<T>)> {
        let kind = self.next_kind(now)?;
        let most = if kind == Kind::Long { 1 } else { MAX_QUEUES };
        let (mut writers, mut writes, mut bytes) = (Vec::new(), Vec::new(), 0);
        let mut unfinished = Vec::new();
        for writer in std::mem::take(&mut self.order) {
            let has_room = writers.len() < most && writes.len() < MAX_WRITES && bytes < MAX_BYTES;
            if !has_room || self.ready(&writer, now) != Some(kind) {
                self.order.push_back(writer);
                continue;
            }
            let queue = self.queues.get_mut(&writer).expect("it is ready");
            let most = if queue.gives_way { MAX_WRITES_GIVING_WAY } else { MAX_WRITES };
            while writes.len() < most
                && bytes < MAX_BYTES
                && let Some((write, size)) = queue.waiting.pop_front()
            {
                (bytes, queue.bytes) = (bytes + size, queue.bytes - size);
                writes.push(write);
            }
            queue.groups += 1;
            writers.push(writer);
            unfinished.extend((!queue.waiting.is_empty()).then_some(writer));
        }
        self.order.extend(unfinished);
        self.under_way[kind as usize] += 1;
        let shared_writes = if writers.len() > 1 { writes.len() } else { 0 };
        self.waiting -= writes.len();
        self.shared_writes += shared_writes;
        Some((Turn { kind, writers, shared_writes }, writes))
    }

    pub fn finish(&mut self, turn: Turn) {
        self.under_way[turn.kind as usize] -= 1;
        self.shared_writes -= turn.shared_writes;
        for writer in turn.writers {
            let queue = self.queues.get_mut(&writer).expect("it had a group under way");
            queue.groups -= 1;
            if queue.groups == 0 && queue.waiting.is_empty() {
                self.queues.remove(&writer);
            }
        }
    }

    fn next_kind(&self, now: Instant) -> Option<Kind> {
        self.order.iter().find_map(|writer| self.ready(writer, now))
    }

    /// The kind of group that a waiting queue could leave in now.
    fn ready(&self, writer: &Writer, now: Instant) -> Option<Kind> {
        let queue = &self.queues[writer];
        let most = if queue.gives_way || self.contended_until > Some(now) { 1 } else { GROUPS };
        let kind = queue.kind();
        let is_worth_it = kind == Kind::Long || self.waiting >= self.shared_writes;
        (is_worth_it && queue.groups < most && self.under_way[kind as usize] < GROUPS)
            .then_some(kind)
    }
}

#[cfg(test)]
mod tests {
    use uuid::Uuid;

    use super::*;

    fn join(turns: &mut Turns<u128>, tenant: u128, count: usize, now: Instant) {
        for _ in 0..count {
            turns.join((TenantId(Uuid::from_u128(tenant)), None), tenant, 100, false, now);
        }
    }

    #[test]
    fn short_queues_share_a_group_and_pass_the_floods() {
        let (mut turns, now) = (Turns::default(), Instant::now());
        (1..=5).for_each(|tenant| join(&mut turns, tenant, 1500, now));
        let mut floods = Vec::from_iter(std::iter::from_fn(|| turns.take(now)));
        let groups = Vec::from_iter(floods.iter().map(|(_, writes)| writes.clone()));
        assert_eq!(groups, [1, 2, 3].map(|tenant| vec![tenant; MAX_WRITES]));

        (6..=8).for_each(|tenant| join(&mut turns, tenant, 2, now));
        assert_eq!(turns.take(now).unwrap().1, [6, 6, 7, 7, 8, 8]);

        // The floods that have had no turn come before the rest of the first.
        for next in [4, 5, 1] {
            turns.finish(floods.remove(0).0);
            assert_eq!(turns.take(now).unwrap().1[0], next);
        }
    }

    #[test]
    fn a_second_shared_group_waits_until_it_is_as_large_or_the_first_has_ended() {
        let (mut turns, now) = (Turns::default(), Instant::now());
        (1..=4).for_each(|tenant| join(&mut turns, tenant, 1, now));
        let (first, _) = turns.take(now).unwrap();
        (5..=7).for_each(|tenant| join(&mut turns, tenant, 1, now));
        assert!(!turns.has_ready(now));
        join(&mut turns, 8, 1, now);
        let (second, _) = turns.take(now).unwrap();

        join(&mut turns, 9, 1, now);
        [first, second].into_iter().for_each(|turn| turns.finish(turn));
        assert_eq!(turns.take(now).unwrap().1, [9]);
    }

    #[test]
    fn a_queue_that_gives_way_goes_alone_in_small_groups() {
        let (mut turns, now) = (Turns::default(), Instant::now());
        (0..100).for_each(|_| _ = turns.join((TenantId(Uuid::nil()), None), 0, 100, true, now));
        join(&mut turns, 1, 1, now);
        let (first, writes) = turns.take(now).unwrap();
        assert_eq!(writes, [0; MAX_WRITES_GIVING_WAY]);
        turns.finish(first);
        let groups = std::iter::from_fn(|| Some(turns.take(now)?.1));
        assert_eq!(Vec::from_iter(groups), [vec![1], vec![0; 100 - MAX_WRITES_GIVING_WAY]]);
    }

    #[test]
    fn a_tenant_is_held_to_one_group_only_while_another_appends() {
        let (mut turns, now) = (Turns::default(), Instant::now());
        join(&mut turns, 1, 1, now);
        let (quiet, _) = turns.take(now).unwrap();
        turns.finish(quiet);
        assert!(turns.is_idle());

        join(&mut turns, 2, 5000, now);
        assert_eq!(std::iter::from_fn(|| turns.take(now)).count(), 1);
        assert_eq!(std::iter::from_fn(|| turns.take(now + CONTENDED)).count(), GROUPS - 1);
        assert_eq!(turns.waiting(), 5000 - GROUPS * MAX_WRITES);
    }
}
