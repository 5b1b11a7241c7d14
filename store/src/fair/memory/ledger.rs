//! Who holds how much of the budget, who waits, and the rules for granting more. No I/O.

use std::collections::HashMap;

use annals_model::TenantId;
use tokio::sync::oneshot;

use crate::fair::Overload;

/// A grant of more than this part of the budget is large.
const LARGE: usize = 64;
/// Large grants leave this part of the budget to small ones.
const HEADROOM: usize = 16;

/// A wish to bring one grant up to `wanted` bytes.
#[derive(Clone, Copy)]
pub(super) struct Ask {
    pub grant: u64,
    pub tenant: TenantId,
    pub wanted: usize,
}

pub(super) struct Waiter {
    pub ask: Ask,
    pub answer: oneshot::Sender<Result<(), Overload>>,
}

struct Large {
    tenant: TenantId,
    bytes: usize,
    /// It began while an earlier one was waiting.
    has_passed: bool,
}

#[derive(Default)]
pub(super) struct Ledger {
    pub total: usize,
    pub held: usize,
    pub peak: usize,
    grants: HashMap<u64, usize>,
    tenants: HashMap<TenantId, usize>,
    /// They are few, so the rules can go through them all.
    large: HashMap<u64, Large>,
    pub waiters: Vec<Waiter>,
    /// What the first waiter wants that lacks only room on the node.
    next: Option<usize>,
}

impl Ledger {
    pub fn new(total: usize) -> Self {
        Self { total, ..Self::default() }
    }

    /// What all large grants together may hold.
    fn room(&self) -> usize {
        self.total - self.total / HEADROOM
    }

    fn is_large(&self, bytes: usize) -> bool {
        bytes > self.total / LARGE
    }

    fn bytes(&self, grant: u64) -> usize {
        self.grants.get(&grant).copied().unwrap_or(0)
    }

    /// Records what a grant holds, whatever the rules say.
    pub fn set(&mut self, grant: u64, tenant: TenantId, bytes: usize) {
        let before = match bytes {
            0 => self.grants.remove(&grant),
            _ => self.grants.insert(grant, bytes),
        };
        let before = before.unwrap_or(0);
        self.held = self.held + bytes - before;
        self.peak = self.peak.max(self.held);
        let own = self.tenants.entry(tenant).or_default();
        *own = *own + bytes - before;
        if *own == 0 {
            self.tenants.remove(&tenant);
        }
        if self.is_large(bytes) {
            let has_passed = self.next.is_some();
            self.large.entry(grant).or_insert(Large { tenant, bytes, has_passed }).bytes = bytes;
        } else if self.is_large(before) {
            self.large.remove(&grant);
        }
    }

    /// Grants `ask` if it fits now.
    pub fn try_grant(&mut self, ask: Ask) -> Result<(), Overload> {
        self.grant(ask, None)
    }

    /// `stalled` is for a waiter that holds memory: what its tenant's other waiters hold. They may
    /// be waiting for this one, so it neither queues nor is held to account for them.
    fn grant(&mut self, ask: Ask, stalled: Option<usize>) -> Result<(), Overload> {
        let held = self.bytes(ask.grant);
        let Some(more) = ask.wanted.checked_sub(held).filter(|more| *more > 0) else {
            return Ok(());
        };
        if ask.wanted > self.room() {
            let (needed, most) = (ask.wanted.div_ceil(1 << 20), self.room() >> 20);
            return Err(Overload::BeyondMemory { needed, most });
        }

        // Beside its largest piece of work, a tenant gets half of what is left.
        let all = self.held + more;
        let own = self.tenants.get(&ask.tenant).unwrap_or(&0) + more - stalled.unwrap_or(0);
        let its_large = self.large.values().filter(|large| large.tenant == ask.tenant);
        let largest = its_large.map(|large| large.bytes).fold(ask.wanted, usize::max);
        if own.saturating_sub(largest) > self.total.saturating_sub(all - own + largest) / 2 {
            return Err(Overload::TenantMemory);
        }

        let most = if stalled.unwrap_or(0) > 0 { self.room() } else { self.total };
        let queues = stalled.is_none() && !self.is_large(held);
        if all > most || (self.is_large(ask.wanted) && !self.fits_among_large(ask, queues)) {
            return Err(Overload::NodeMemory);
        }
        self.set(ask.grant, ask.tenant, ask.wanted);
        Ok(())
    }

    /// One that `queues` may pass the next waiter only with memory that the waiter will not need.
    fn fits_among_large(&self, ask: Ask, queues: bool) -> bool {
        let others = || self.large.iter().filter(|(grant, _)| **grant != ask.grant);
        let held: usize = others().map(|(_, large)| large.bytes).sum();
        let passed: usize = others().filter(|(_, it)| it.has_passed).map(|(_, it)| it.bytes).sum();
        let promised = self.next.filter(|_| queues).map_or(0, |next| next + passed);
        held.max(promised) + ask.wanted <= self.room()
    }

    /// Answers the waiters that fit, or that never could.
    pub fn dispatch(&mut self) {
        self.next = None;
        if self.waiters.is_empty() {
            return;
        }
        let mut stalled = self.stalled();
        let (mut served, mut rest) = (Vec::new(), Vec::new());
        for waiter in std::mem::take(&mut self.waiters).into_iter().filter(Waiter::is_there) {
            let Ask { grant, tenant, wanted } = waiter.ask;
            let holds = self.bytes(grant);
            let of_tenant = stalled.entry(tenant).or_default();
            match self.grant(waiter.ask, (holds > 0).then(|| of_tenant.saturating_sub(holds))) {
                Err(Overload::TenantMemory) => rest.push(waiter),
                Err(Overload::NodeMemory) => {
                    self.next = self.next.or(Some(wanted).filter(|_| self.is_large(wanted)));
                    rest.push(waiter);
                }
                answer => {
                    *of_tenant = of_tenant.saturating_sub(holds);
                    served.extend(self.is_large(wanted).then_some(tenant));
                    _ = waiter.answer.send(answer);
                }
            }
        }
        // Tenants take turns, however many requests each has waiting.
        rest.sort_by_key(|waiter| served.contains(&waiter.ask.tenant));
        self.waiters = rest;
        while let Some(latest) = self.deadlocked() {
            _ = self.waiters.remove(latest).answer.send(Err(Overload::NodeMemory));
        }
    }

    /// What each tenant's waiters hold. Steps of one piece of work that wait together count once.
    fn stalled(&self) -> HashMap<TenantId, usize> {
        let holders = self.holders().map(|(_, ask)| (ask.grant, ask.tenant));
        let mut stalled = HashMap::new();
        for (grant, tenant) in holders.collect::<HashMap<_, _>>() {
            *stalled.entry(tenant).or_default() += self.bytes(grant);
        }
        stalled
    }

    /// The waiters that hold memory, each with its place in the queue.
    fn holders(&self) -> impl Iterator<Item = (usize, Ask)> {
        let asks = self.waiters.iter().map(|waiter| waiter.ask).enumerate();
        asks.filter(|(_, ask)| self.bytes(ask.grant) > 0)
    }

    /// The last waiter that holds memory, if none of those could go on even after all running work.
    fn deadlocked(&self) -> Option<usize> {
        let stalled: usize = self.stalled().values().sum();
        let could_go =
            |(_, ask): (_, Ask)| stalled - self.bytes(ask.grant) + ask.wanted <= self.room();
        let (last, _) = self.holders().last()?;
        (!self.holders().any(could_go)).then_some(last)
    }
}

impl Waiter {
    fn is_there(&self) -> bool {
        !self.answer.is_closed()
    }
}
