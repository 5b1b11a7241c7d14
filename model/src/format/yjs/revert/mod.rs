//! Undoing entries of a Yjs document: its shared types as items, and the outcome as an update.

mod items;
mod marks;
mod prosemirror;
mod wanted;

use std::cell::RefCell;

use self::items::{MARK, Values};
use super::{
    bindings::Binding, layout::Layout, restore, tracker::YjsTracker, tree::Index, view::View,
};
use crate::{
    Entry, InputError, Patches, Plan, Seq, Tracker,
    format::{
        Restoring,
        revert::{Reverter, Treatment, Weave, quill},
    },
};

pub struct YjsReverter {
    pub tracker: YjsTracker,
    pub undone: Vec<bool>,
}

impl Reverter for YjsReverter {
    fn plan(&mut self, plan: Plan, base: Seq) {
        self.tracker.plan(plan, base);
    }

    fn apply(&mut self, entry: &Entry, is_undone: bool) -> Result<(), InputError> {
        self.undone.push(is_undone);
        self.tracker.apply(entry)
    }

    fn finish(self: Box<Self>, entropy: u64) -> Result<Option<Patches>, InputError> {
        let state = RefCell::new((Weave::default(), Values::default(), None));
        let observe = &mut |attribution: &_, view: View, changed: &[Index]| {
            let is_new_text = |index: &Index| {
                let item = view.tree.item(*index);
                item.text().is_some() && item.key.is_none() && !item.is_at(view.stamp)
            };
            let treatment = match self.undone[view.stamp] {
                false => Treatment::Kept,
                true if changed.iter().all(is_new_text) => Treatment::UndoneInsertion,
                true => Treatment::Undone,
            };
            if let (weave, values, refusal @ None) = &mut *state.borrow_mut() {
                *refusal = weave.before_entry(treatment, attribution, || values.items(view)).err();
            }
        };
        self.tracker.follow_with(observe, |layout, attribution, view| {
            let (weave, mut values, refusal) = state.take();
            refusal.map_or(Ok(()), Err)?;
            let mut root = weave.finish(attribution, values.items(view))?;
            if root.is_untouched() {
                return Ok(None);
            }
            for (of, part) in view.tree.types.iter().zip(&mut root.children) {
                match of.binding {
                    _ if part.is_untouched() => {}
                    Binding::ProseMirror | Binding::BlockNote => {
                        prosemirror::conform(part, &mut values, entropy)
                    }
                    Binding::Quill => quill::conform(part, MARK),
                    _ => {}
                }
            }
            let (roots, parents, members) = wanted::types(view, &values, &root);
            let wanted = Layout::of(parents.iter().zip(members));
            let restoring =
                Restoring { roots: Some(roots), is_revert: true, ..Restoring::default() };
            let next = self.tracker.history.unused_client(entropy);
            restore::between(layout, &wanted, next, &restoring).map(Some)
        })
    }
}
