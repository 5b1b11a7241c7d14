//! A document's comment threads, found by id and listed in order.

use std::{
    collections::{BTreeMap, HashMap},
    ops::Bound,
    sync::Arc,
};

use annals_model::{CommentId, Page, PageRequest, Thread, ThreadKey};

#[derive(Clone, Default)]
pub(super) struct Threads {
    by_id: HashMap<CommentId, Arc<Thread>>,
    in_order: BTreeMap<ThreadKey, Arc<Thread>>,
    revision: u64,
}

impl Threads {
    pub fn revision(&self) -> u64 {
        self.revision
    }

    pub fn get(&self, id: &CommentId) -> Option<&Thread> {
        self.by_id.get(id).map(Arc::as_ref)
    }

    pub fn page(&self, page: PageRequest<ThreadKey>) -> Page<Thread, ThreadKey> {
        let start = page.after.map_or(Bound::Unbounded, Bound::Excluded);
        let threads =
            self.in_order.range((start, Bound::Unbounded)).map(|(_, it)| Thread::clone(it));
        Page::cut_by_size(threads, page.limit, |it| it.key().clone(), |it| it.json().size())
    }

    pub fn save(&mut self, thread: Thread) {
        self.delete(thread.id());
        let thread = Arc::new(thread);
        self.by_id.insert(thread.id().clone(), thread.clone());
        self.in_order.insert(thread.key().clone(), thread);
    }

    pub fn delete(&mut self, id: &CommentId) {
        self.revision += 1;
        if let Some(thread) = self.by_id.remove(id) {
            self.in_order.remove(thread.key());
        }
    }
}
