//! Following a Yjs document through its log.
//!
//! Where an item lies does not depend on later updates, so the whole history is laid out once. Then
//! each entry's items are made present or absent in turn, and attribution reads what that changes.

use super::{
    YjsPatch, bindings,
    history::History,
    layout::Layout,
    touched::touched,
    tree::{Index, Tree},
    undo::Undos,
    view::{Present, View},
    wire::{Content as Unit, Update},
};
use crate::{
    Entry, InputError, Origins, Plan, Purpose, Seq, Tracker, Written,
    attribution::{Attribution, Cause, Precision, Rules, Step, UNKNOWN, Undo, stamp_of},
    content::{Content, Edit, Reading, flat::Flat},
    format::revert::writers::{is_revert, with_seams},
    input,
};

pub struct YjsTracker {
    pub history: History,
    purpose: Purpose,
    entries: Vec<Applied>,
    plan: Plan,
}

struct Applied {
    edit: Edit,
    cause: Cause,
    /// How many characters it inserts, if none of its updates inserts more than one.
    keys: Option<usize>,
    updates: usize,
    is_revert: bool,
}

impl YjsTracker {
    pub fn new(history: History, purpose: Purpose) -> Self {
        Self { history, purpose, entries: Vec::new(), plan: Plan::default() }
    }

    /// Whether an update from before the overlap still waits for another at `stamp`. A tracker that
    /// starts at the overlap would not know its writer.
    fn has_long_wait(&self, tree: &Tree, stamp: usize) -> bool {
        let late = tree.items.iter().filter(|it| it.piece.born > stamp).map(|it| &*it.piece.block);
        late.chain(self.history.held()).any(|it| it.stamp + Origins::OVERLAP as usize <= stamp)
    }

    /// Follows every entry, and gives `answer` the result and a way to read the latest version.
    fn follow<T>(&self, answer: impl FnOnce(&Attribution, &dyn Fn() -> Reading) -> T) -> T {
        let answer = |_: &Layout, attribution: &Attribution, latest: View| {
            answer(attribution, &|| bindings::read(latest))
        };
        self.follow_with(&mut |_, _, _| {}, answer)
    }

    /// Shows `observe` the version before each entry with the items that the entry changes, and `answer`
    /// the latest version.
    pub fn follow_with<T>(
        &self,
        observe: &mut dyn FnMut(&Attribution, View, &[Index]),
        answer: impl FnOnce(&Layout, &Attribution, View) -> T,
    ) -> T {
        let layout = self.history.layout();
        let tree = &Tree::new(&layout, self.entries.len());
        let mut present = Present::at(tree, 0);
        let whole = |present: &Present, stamp| bindings::read(View::whole(tree, present, stamp));
        let mut attribution = Attribution::new(self.purpose, || whole(&present, 0));
        if let Some(first) = self.entries.first() {
            let (mut plan, base) = (self.plan.clone(), first.edit.seq.minus(1));
            plan.want_no_origins_if(|seq| self.has_long_wait(tree, seq.since(base) as usize));
            attribution.plan(plan, base, || whole(&present, 0));
        }

        let lifetimes = (0..).zip(&tree.items).flat_map(|(index, item)| {
            let stamps = [item.piece.born].into_iter().chain(item.piece.died);
            stamps.filter(|stamp| *stamp > 0).map(move |stamp| (stamp as u32, index))
        });
        let mut events: Vec<(u32, Index)> = lifetimes.collect();
        events.sort_unstable();
        let (mut events, mut changed, mut undos) = (&events[..], Vec::new(), Undos::new(tree));
        for (stamp, entry) in (1..).zip(&self.entries) {
            let count = events.iter().take_while(|(at, _)| *at as usize == stamp).count();
            changed.clear();
            changed
                .extend(events.split_off(..count).into_iter().flatten().map(|(_, index)| *index));
            observe(&attribution, View::whole(tree, &present, stamp - 1), &changed);
            attribution.begin(entry.edit.clone(), entry.cause);
            let is_added = |index: &&Index| tree.item(**index).is_at(stamp);
            changed.iter().filter(is_added).for_each(|index| present.insert(tree, *index));
            let change = ChangedItems { tree, present: &present, changed: &changed, stamp };
            change.attribute(&mut attribution, entry, self.purpose, &mut undos);
            changed
                .iter()
                .filter(|it| !is_added(it))
                .for_each(|index| present.remove(tree, *index));
            let all = View { has_hidden_text: true, ..View::whole(tree, &present, stamp) };
            attribution.end_with_hidden(|| whole(&present, stamp), || bindings::read(all).flat);
        }
        answer(&layout, &attribution, View::whole(tree, &present, self.entries.len()))
    }
}

/// The items that one entry adds and removes, in order.
struct ChangedItems<'a> {
    tree: &'a Tree<'a>,
    present: &'a Present<'a>,
    changed: &'a [Index],
    stamp: usize,
}

impl ChangedItems<'_> {
    /// Whether it only deletes a text and inserts the same elsewhere. A key does both in one place.
    fn moves_text(&self) -> bool {
        let &[first, second] = self.changed else { return false };
        let [one, other] = [first, second].map(|index| self.tree.item(index));
        let mut between = self.present.items.range(first + 1..second);
        one.is_at(self.stamp) != other.is_at(self.stamp)
            && one.text() == other.text()
            && (one.parent != other.parent || between.next().is_some())
    }

    fn attribute(
        &self,
        attribution: &mut Attribution,
        entry: &Applied,
        purpose: Purpose,
        undos: &mut Undos,
    ) {
        let Self { tree, present, changed, stamp } = *self;
        let items = || changed.iter().map(|index| (*index, tree.item(*index)));
        let added = changed.iter().copied().filter(|index| tree.item(*index).is_at(stamp));
        let is_plain = items().all(|(_, item)| {
            let ends_line = purpose == Purpose::Diff
                && item.text().is_some_and(|it| it.contains(&b'\n'.into()));
            item.text().is_some()
                && item.key.is_none()
                && !ends_line
                && stamp_of(item.id) != UNKNOWN
        });
        // One letter that comes with a change of structure may be the end of a line that was split.
        let is_key = entry.cause == Cause::Edit
            && entry.keys.is_some_and(|keys| keys > 1 || is_plain)
            && !(entry.updates == 1 && self.moves_text());
        let undo = undos.of(stamp, added, is_key);
        let is_typing = is_key && undo == Undo::No;
        let trims = items().any(|(_, item)| tree.parent(item).binding.trims_edits());

        let removed = || items().filter(|(_, item)| !item.is_at(stamp)).map(|(_, item)| item);
        if is_typing
            && is_plain
            && (!trims || removed().map(|item| item.units.len()).sum::<usize>() < 2)
        {
            let mut before = Flat::default();
            removed().for_each(|item| {
                before.push(&String::from_utf16_lossy(item.text().unwrap_or_default()), item.id)
            });
            return attribution.step(Step {
                is_typing,
                undo: Some(undo),
                ..Step::new(&before, &Flat::default())
            });
        }
        let shown = touched(tree, present, changed, stamp, purpose);
        // Blame follows hidden text too, since a redo can show it again without touching it.
        let (shown, has_hidden_text) = (Some(&shown), purpose == Purpose::Blame);
        let read = |stamp| bindings::read(View { tree, present, shown, has_hidden_text, stamp });
        let [before, after] = [stamp - 1, stamp].map(|stamp| read(stamp).flat);
        let before = if entry.is_revert { with_seams(before, attribution) } else { before };
        let precision = if trims { Precision::Trimmed } else { Precision::Exact };
        let has_nodes = items()
            .any(|(_, item)| item.own.is_some() || item.parent != tree.item(changed[0]).parent);
        attribution.step(Step {
            before: &before,
            after: &after,
            rules: Rules { precision, has_nodes },
            is_typing,
            undo: Some(undo),
        });
    }
}

impl Tracker for YjsTracker {
    fn plan(&mut self, plan: Plan, _base: Seq) {
        self.plan = plan;
    }

    fn apply(&mut self, entry: &Entry) -> Result<(), InputError> {
        let (cause, mut keys, mut updates) = (Cause::of(entry), Some(0), 0);
        self.plan.expect_cause(entry.seq, cause);
        for patch in entry.patches.each() {
            let (update, _) = input::parse::<YjsPatch>(patch.as_bytes())?.decode()?;
            keys = keys.zip(keys_in(&update)).map(|(sum, more)| sum + more);
            updates += 1;
            self.history.record(update, self.entries.len() + 1);
        }
        self.entries.push(Applied {
            edit: entry.into(),
            cause,
            keys,
            updates,
            is_revert: is_revert(entry),
        });
        Ok(())
    }

    fn content(&self) -> Result<Content, InputError> {
        let content = self.follow(|attribution, latest| attribution.content(latest()))?;
        Ok(bindings::without_lone_root(content))
    }

    fn written(&self) -> Vec<Written> {
        self.follow(|attribution, _| attribution.written())
    }
}

/// `None` if it has more than one character.
fn keys_in(update: &Update) -> Option<usize> {
    let texts = update.blocks.iter().filter_map(|block| match &block.content {
        Unit::Text(text) => Some(char::decode_utf16(text.iter().copied())),
        _ => None,
    });
    Some(texts.flatten().take(2).count()).filter(|count| *count < 2)
}

/// A state with nobody credited.
pub fn content(history: &History) -> Content {
    let layout = history.layout();
    let tree = &Tree::new(&layout, 0);
    let reading = bindings::read(View::whole(tree, &Present::at(tree, 0), 0));
    bindings::without_lone_root(reading.into_content())
}
