//! A long transaction waits for its tenant's turn before it starts, and never afterwards.
//!
//! While any transaction is open, PostgreSQL keeps each version of each row that is changed, and an
//! append has to pass all those of its document and meter. So slowing a long transaction down would
//! slow every tenant's appends.

use std::time::Duration;

use tokio::{
    sync::{Mutex, oneshot},
    time::{Instant, sleep, timeout_at},
};

use super::RequestContext;

/// While a quiet tenant is active, a long transaction waits this long for the one before to end. Side by
/// side, each would keep its transaction open for as long as all of them take.
const LEAD: Duration = Duration::from_millis(750);

/// Where one tenant's long transactions queue. It has the start of the last one, and word of its end.
#[derive(Default)]
pub(super) struct LongTransactionQueue(Mutex<Option<(Instant, oneshot::Receiver<()>)>>);

/// Until it is dropped, the request's work is counted and does not wait.
#[derive(Default)]
pub(crate) struct LongTransaction {
    context: Option<RequestContext>,
    _end: Option<oneshot::Sender<()>>,
}

impl LongTransaction {
    /// Waits until the tenant has made up for its earlier heavy work.
    pub async fn begin() -> Self {
        let context = RequestContext::current().filter(|context| !context.in_long_transaction());
        let Some((context, admission)) =
            context.as_ref().and_then(|it| Some((it, it.admission()?)))
        else {
            return Self::default();
        };
        let load = &admission.load;
        let mut last = load.long_transactions.0.lock().await;
        if let Some((start, end)) = last.take().filter(|_| load.must_give_way()) {
            _ = timeout_at(start + LEAD, end).await;
        }
        if let Some(wait) = load.book_heavy(Duration::ZERO).filter(|wait| !wait.is_zero()) {
            sleep(wait).await;
        }
        let (end, ended) = oneshot::channel();
        *last = Some((Instant::now(), ended));
        context.set_in_long_transaction(true);
        Self { context: Some(context.clone()), _end: Some(end) }
    }
}

impl Drop for LongTransaction {
    fn drop(&mut self) {
        if let Some(context) = &self.context {
            context.set_in_long_transaction(false);
        }
    }
}

#[cfg(test)]
mod tests {
    use annals_model::TenantId;
    use futures_util::FutureExt;
    use uuid::Uuid;

    use super::*;
    use crate::fair::{Capacity, Cost, Fairness, spend};

    async fn admitted(fairness: &Fairness, tenant: u128) -> RequestContext {
        let context = RequestContext::default();
        context.scope(fairness.admit(TenantId(Uuid::from_u128(tenant)), None)).await.unwrap();
        context
    }

    fn at_once<T>(context: &RequestContext, work: impl Future<Output = T>) -> Option<T> {
        context.scope(work).now_or_never()
    }

    #[tokio::test]
    async fn in_company_a_sprint_waits_at_its_start_and_never_on_its_way() {
        let fairness = Fairness::new(Capacity::default());
        let mut busy = Vec::new();
        for _ in 0..3 {
            busy.push(admitted(&fairness, 1).await);
        }
        let alone = [0, 1].map(|index| at_once(&busy[index], LongTransaction::begin()).unwrap());
        admitted(&fairness, 2).await;
        assert!(at_once(&busy[2], LongTransaction::begin()).is_none());

        let much = || spend(Cost::Appends(10_000_000));
        assert!((0..3).all(|_| at_once(&busy[0], much()).is_some()));
        drop(alone);
        assert!(at_once(&busy[0], much()).is_none());
    }
}
