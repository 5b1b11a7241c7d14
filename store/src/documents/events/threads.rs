//! Finding the threads that changed. They have no log, so each is compared with its last ETag.

use std::collections::{HashMap, HashSet};

use annals_model::{CommentId, DocId, Etag, PageRequest, Thread, ThreadKey};

use super::Event;
use crate::{CollabStorage, Result, storage::Pulse};

const PAGE: usize = 100;

/// A thread's ETag, or `None` once it is deleted.
type Note = (CommentId, Option<Etag>);

/// The threads as a reader knows them.
pub(super) struct Threads {
    etags: HashMap<CommentId, Etag>,
    revision: Option<u64>,
}

impl Threads {
    pub async fn read(storage: &dyn CollabStorage, pulse: &Pulse) -> Result<Self> {
        let mut threads = Self { etags: HashMap::new(), revision: pulse.comment_revision };
        let mut scan = Scan::of(&threads);
        while let Some(events) = scan.step(storage, &pulse.doc.id, &threads).await? {
            threads.record(Self::notes(&events));
        }
        Ok(threads)
    }

    pub fn are_at(&self, pulse: &Pulse) -> bool {
        self.revision.is_some() && self.revision == pulse.comment_revision
    }

    /// `pulse` must be from before the scan, so that a change during it leads to another.
    pub fn settle_at(&mut self, pulse: &Pulse) {
        self.revision = pulse.comment_revision;
    }

    pub fn notes(events: &[Event]) -> Vec<Note> {
        let note = |event: &Event| match event {
            Event::Comment { id, thread } => Some((id.clone(), thread.as_ref().map(Thread::etag))),
            _ => None,
        };
        events.iter().filter_map(note).collect()
    }

    pub fn record(&mut self, notes: Vec<Note>) {
        for (id, etag) in notes {
            match etag {
                Some(etag) => self.etags.insert(id, etag),
                None => self.etags.remove(&id),
            };
        }
    }

    fn change(&self, id: CommentId, thread: Option<Thread>) -> Option<Event> {
        let is_known = self.etags.get(&id).copied() == thread.as_ref().map(Thread::etag);
        (!is_known).then_some(Event::Comment { id, thread })
    }
}

/// One pass over a document's threads, with one storage call for each step.
pub(super) struct Scan {
    next_page: Option<PageRequest<ThreadKey>>,
    unlisted: HashSet<CommentId>,
}

impl Scan {
    pub fn of(known: &Threads) -> Self {
        let unlisted = known.etags.keys().cloned().collect();
        Self { next_page: Some(PageRequest::first(PAGE)), unlisted }
    }

    /// Some more differences from `known`, perhaps none. `None` at the end.
    pub async fn step(
        &mut self,
        storage: &dyn CollabStorage,
        doc: &DocId,
        known: &Threads,
    ) -> Result<Option<Vec<Event>>> {
        if let Some(request) = self.next_page.take() {
            let page = storage.list_comments(doc, request).await?;
            self.next_page = page.next.map(|key| PageRequest { after: Some(key), limit: PAGE });
            let changes = page.items.into_iter().filter_map(|thread| {
                self.unlisted.remove(thread.id());
                known.change(thread.id().clone(), Some(thread))
            });
            return Ok(Some(changes.collect()));
        }
        // Missing from the pages does not prove a deletion: a new `createdAt` moves a thread.
        let Some(id) = self.unlisted.extract_if(|_| true).next() else { return Ok(None) };
        let thread = storage.comment(doc, &id).await?;
        Ok(Some(known.change(id, thread).into_iter().collect()))
    }
}
