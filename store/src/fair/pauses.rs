//! Busy tenants and background jobs pause while a quiet tenant waits for a reply.
//!
//! Nothing is estimated, and nobody is held back while nobody waits. However many quiet requests
//! come, pauses take half of the time at most.

use std::{
    pin::pin,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use annals_model::TenantId;
use tokio::{
    sync::Notify,
    task::yield_now,
    time::{Instant, timeout_at},
};

/// A request that takes longer is waiting for something else.
const LONGEST: Duration = Duration::from_millis(10);
/// How far pauses may run ahead of their half.
const BURST: Duration = Duration::from_millis(200);
/// For this long after a quiet request, busy work expects another and goes in small steps.
const EXPECTING: Duration = Duration::from_millis(100);

#[derive(Default)]
pub(crate) struct Pauses {
    state: Mutex<State>,
    ended: Notify,
}

#[derive(Default)]
struct State {
    /// The last two quiet tenants that made a request. For any tenant, one of them is another.
    latest: [Option<(TenantId, Instant)>; 2],
    /// The end of the present pause, and how many requests it still is for.
    pause: Option<(Instant, usize)>,
    /// When as much time will have passed without a pause as with one.
    even_at: Option<Instant>,
}

/// A quiet request, until it is answered.
pub(super) struct Waiting {
    pauses: Arc<Pauses>,
    /// Of its pause.
    end: Instant,
}

impl State {
    /// Returns the end of the pause that a request gets, unless pauses have had their share of the time.
    fn arrive(&mut self, now: Instant) -> Option<Instant> {
        self.pause.take_if(|(end, _)| *end <= now);
        if self.pause.is_none() {
            let even_at =
                Some(self.even_at.map_or(now, |at| at.max(now))).filter(|at| *at <= now + BURST)?;
            self.even_at = Some(even_at + 2 * LONGEST);
        }
        let (end, requests) = self.pause.get_or_insert((now + LONGEST, 0));
        *requests += 1;
        Some(*end)
    }

    /// For a request of the pause with this `end`. Returns whether it was the last.
    fn answer(&mut self, end: Instant, now: Instant) -> bool {
        let Some((_, requests)) = self.pause.as_mut().filter(|pause| pause.0 == end) else {
            return false;
        };
        *requests -= 1;
        if *requests > 0 {
            return false;
        }
        let unused = end.saturating_duration_since(now);
        (self.pause, self.even_at) = (None, self.even_at.map(|at| at - 2 * unused));
        true
    }
}

impl Pauses {
    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn for_request(self: &Arc<Self>, tenant: TenantId) -> Option<Waiting> {
        let (mut state, now) = (self.state(), Instant::now());
        if state.latest[0].is_some_and(|(last, _)| last != tenant) {
            state.latest[1] = state.latest[0];
        }
        state.latest[0] = Some((tenant, now));
        Some(Waiting { end: state.arrive(now)?, pauses: self.clone() })
    }

    /// Whether a quiet tenant other than this one is active.
    pub fn expects_requests(&self, but_of: Option<TenantId>) -> bool {
        let latest = self.state().latest;
        latest
            .iter()
            .flatten()
            .any(|(tenant, at)| Some(*tenant) != but_of && at.elapsed() < EXPECTING)
    }

    /// Comes between two steps of busy work.
    pub async fn give_way(&self) {
        // The runtime then reads what has arrived.
        yield_now().await;
        let mut ended = pin!(self.ended.notified());
        ended.as_mut().enable();
        let pause = self.state().pause;
        if let Some((end, _)) = pause {
            _ = timeout_at(end, ended).await;
        }
    }
}

impl Drop for Waiting {
    fn drop(&mut self) {
        if self.pauses.state().answer(self.end, Instant::now()) {
            self.pauses.ended.notify_waiters();
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::VecDeque;

    use super::*;

    /// The percentage of ten seconds that is paused, with these requests. Times are in milliseconds.
    fn paused(every: u64, taking: u64) -> u64 {
        let (mut state, start, mut open) = (State::default(), Instant::now(), VecDeque::new());
        let is_paused = |time: &u64| {
            let now = start + Duration::from_millis(*time);
            while let Some((_, end)) = open.pop_front_if(|(answered, _)| answered == time) {
                state.answer(end, now);
            }
            if time.is_multiple_of(every) {
                open.extend(state.arrive(now).map(|end| (time + taking, end)));
            }
            state.pause.is_some_and(|(end, _)| end > now)
        };
        (0..10_000).filter(is_paused).count() as u64 / 100
    }

    #[test]
    fn pauses_take_the_time_that_requests_wait_and_never_over_half() {
        assert_eq!(paused(1000, 3), 0);
        assert_eq!(paused(10, 3), 30);
        assert_eq!(paused(100, 5000), 10);
        assert!((50..=51).contains(&paused(1, 3)));
        assert!((50..=51).contains(&paused(10, 9)));
    }
}
