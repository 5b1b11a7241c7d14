//! Following the source's changes to threads and snapshots, but never over newer work in Annals.

use std::{cell::RefCell, collections::BTreeSet};

use annals_model::{DocId, Snapshot, Thread, Timestamp, UserId};

use super::{
    Move,
    compare::{Comparison, Lack},
    retry::of_document,
    source::{Outline, Steps},
};

const MAY_BE_NEWER: &str = "and Annals may have the newer state; --overwrite follows the source";

/// What one round of work on a document came to.
#[derive(Default)]
pub struct Round {
    pub has_written: bool,
    pub faults: Vec<String>,
}

impl Round {
    /// Whether the write succeeded. A key may lack the scope for it and still do all the rest.
    fn record(&mut self, what: &str, outcome: annals_client::Result<()>) -> anyhow::Result<bool> {
        let Err(error) = outcome else {
            self.has_written = true;
            return Ok(true);
        };
        let problem = match error.problem() {
            Some(problem) if problem.code == "forbidden" => problem.clone(),
            _ => of_document(error)?,
        };
        self.faults.push(format!("{what} differs, and Annals refused the change: {problem}"));
        Ok(false)
    }
}

impl Move {
    pub(super) async fn mend_snapshots(
        &mut self,
        id: &DocId,
        doc: &Outline,
        seen: &mut Comparison,
        round: &mut Round,
    ) -> anyhow::Result<()> {
        let mut steps = Steps::new(&self.source, vec![(doc, None)]);
        // Only equal entries show that a different snapshot is not another document's.
        let may_replace = self.options.overwrite || (!self.is_cut_over && seen.entries > 0);
        for (&seq, &lack) in &seen.snapshots {
            let what = format!("the snapshot at seq {seq}");
            match &steps.at(0, seq).await?.snapshot {
                None => seen.is_stale = true,
                Some(Err(error)) => round.faults.push(format!(
                    "{what} is left out ({error}); correct or delete that row and run again"
                )),
                Some(Ok(_)) if lack == Lack::Different && !may_replace => {
                    round.faults.push(format!("{what} differs, {MAY_BE_NEWER}"));
                }
                Some(Ok(state)) => {
                    let snapshot = Snapshot { seq, state: state.clone() };
                    let saved = self.client.save_snapshot(id, None, &snapshot).await;
                    self.report.mended += u64::from(round.record(&what, saved)?);
                }
            }
        }
        Ok(())
    }

    /// `saved` collects, from round to round, the ids of the threads that the server has accepted.
    pub(super) async fn mend_threads(
        &mut self,
        id: &DocId,
        doc: &Outline,
        seen: &Comparison,
        saved: &mut BTreeSet<String>,
        round: &mut Round,
    ) -> anyhow::Result<()> {
        let theirs = doc.threads.iter().filter_map(|(name, it)| Some((name, it.as_ref().ok()?)));
        let is_in_use = !theirs.eq(&seen.threads) && self.is_in_use(id).await?;
        // A thread that changed after the source's last write cannot have come from there.
        let (overwrite, last_write) = (self.options.overwrite, self.last_write);
        let may_change = |ours: Option<&Thread>, theirs: Timestamp| {
            let is_newer = ours.is_some_and(|ours| last_change(ours) > last_write.max(theirs));
            overwrite || !(is_in_use || is_newer)
        };
        for (name, theirs) in &doc.threads {
            let (what, ours) = (format!("the thread `{name}`"), seen.threads.get(name));
            match theirs {
                Err(error) => round
                    .faults
                    .push(format!("{what} is left out ({error}); correct that row and run again")),
                Ok(theirs) if ours == Some(theirs) => {}
                Ok(theirs) if saved.contains(name) => {
                    if !is_redaction(ours, theirs) {
                        round.faults.push(format!("{what} differs even after it was saved"));
                    }
                }
                Ok(theirs) if !may_change(ours, last_change(theirs)) => {
                    let how = if ours.is_some() { "differs" } else { "is only in the source" };
                    round.faults.push(format!("{what} {how}, {MAY_BE_NEWER}"));
                }
                Ok(theirs) => {
                    let etag = ours.map(Thread::etag);
                    let outcome = self.client.save_comment(id, theirs, etag).await;
                    if round.record(&what, outcome)? {
                        saved.insert(name.clone());
                        self.report.mended += 1;
                    }
                }
            }
        }
        for (name, ours) in seen.threads.iter().filter(|it| !doc.threads.contains_key(it.0)) {
            let what = format!("the thread `{name}`");
            if may_change(Some(ours), Timestamp::MIN) {
                let outcome = self.client.delete_comment(id, ours.id()).await;
                self.report.mended += u64::from(round.record(&what, outcome)?);
            } else {
                round.faults.push(format!("{what} is not in the source, {MAY_BE_NEWER}"));
            }
        }
        Ok(())
    }

    /// Whether people may have changed the document's threads in Annals. Resolving or deleting one
    /// leaves no time in it, so this asks the audit log.
    async fn is_in_use(&self, id: &DocId) -> anyhow::Result<bool> {
        if self.is_cut_over {
            return Ok(true);
        }
        match self.client.has_changed_comments(id, self.last_write).await {
            Err(error) if error.code() == Some("needs_postgres") => Ok(false),
            changed => Ok(changed?),
        }
    }
}

/// The latest time at which the thread or one of its messages says that it was written.
pub fn last_change(thread: &Thread) -> Timestamp {
    let times = thread.messages().into_iter().flat_map(|it| [it.created_at, it.edited_at]);
    times.flatten().fold(thread.key().created_at, Timestamp::max)
}

/// Whether `ours` is what the erasure of some users leaves of `theirs`.
fn is_redaction(ours: Option<&Thread>, theirs: &Thread) -> bool {
    let named = RefCell::new(BTreeSet::new());
    if let Some(ours) = ours {
        ours.without_authors(|user, time| {
            named.borrow_mut().insert((user.clone(), time));
            false
        });
    }
    let is_erased = |user: &UserId, time| !named.borrow().contains(&(user.clone(), time));
    ours == Some(&theirs.without_authors(is_erased))
        || ours == theirs.without_messages(is_erased).as_ref()
}
