//! The snapshot beside the present document, lined up by what the log did to each value.

use super::{
    Pointer,
    pointer::Pointers,
    provenance::{Child, Traced},
};
use crate::{
    Change, InputError, Op, UserId,
    content::Edit,
    value::{Step, Value},
};

/// What became of one value of a container that both versions have.
pub(super) enum Aligned<'a> {
    Kept(&'a Value, Child<'a>),
    Lost(Step, &'a Value, &'a Edit),
    Gained(Child<'a>),
}

/// The values of both versions of a container, each version's in its own order.
pub(super) fn align<'a>(before: &'a Value, now: Traced<'a>) -> Vec<Aligned<'a>> {
    let (mut old, new) = (before.children().peekable(), now.children());
    // An item that was removed after a replaced one is listed after that one's replacement.
    let is_index = |step: &Step| matches!(step, Step::Index(_));
    let old_indexes = new.iter().filter_map(|child| child.first_step.clone()).filter(is_index);
    let mut old_indexes = Vec::from_iter(old_indexes).into_iter().peekable();
    let (mut new, mut aligned) = (new.into_iter(), Vec::new());
    loop {
        while let Some((step, _)) = old.peek()
            && let Some(by) = now.lost(step)
            && old_indexes.peek().is_none_or(|old_index| step <= old_index)
        {
            aligned.extend(old.next().map(|(step, value)| Aligned::Lost(step, value, by)));
        }
        let Some(child) = new.next() else { return aligned };
        old_indexes.next_if(|old_index| child.first_step.as_ref() == Some(old_index));
        aligned.push(match old.next_if(|_| child.traced.edit.is_none()) {
            Some((_, value)) => Aligned::Kept(value, child),
            None => Aligned::Gained(child),
        });
    }
}

/// A value that only one version has, or one that took another's place. Each pointer is into its
/// own version.
struct Difference<'a> {
    before: Option<(Pointer, &'a Value)>,
    after: Option<(Pointer, Traced<'a>)>,
    /// Who wrote `after`, or else who removed `before`.
    by: Option<&'a Edit>,
}

/// The differences between two versions, in the document's order.
#[derive(Default)]
pub(super) struct Comparison<'a> {
    differences: Vec<Difference<'a>>,
    pointers: Pointers,
}

impl<'a> Comparison<'a> {
    pub fn of(before: &'a Value, now: Traced<'a>) -> Result<Self, InputError> {
        let mut comparison = Self::default();
        comparison.compare((Pointer::default(), before), (Pointer::default(), now))?;
        Ok(comparison)
    }

    fn compare(
        &mut self,
        (from, before): (Pointer, &'a Value),
        (to, now): (Pointer, Traced<'a>),
    ) -> Result<(), InputError> {
        if now.edit.is_some() {
            if before != now.value {
                let (before, after) = (Some((from, before)), Some((to, now)));
                self.differences.push(Difference { before, after, by: now.edit });
            }
            return Ok(());
        }
        let children = now.children();
        let mut taken = Vec::from_iter(children.iter().filter_map(|c| c.first_step.as_ref()));
        taken.sort();
        for aligned in align(before, now) {
            match aligned {
                Aligned::Lost(step, value, by) if taken.binary_search(&&step).is_err() => {
                    let before = Some((self.pointers.join(&from, &step)?, value));
                    self.differences.push(Difference { before, after: None, by: Some(by) });
                }
                Aligned::Lost(..) => {}
                Aligned::Kept(_, child) if !child.traced.is_touched() => {}
                Aligned::Kept(_, child) | Aligned::Gained(child) => {
                    let after = (self.pointers.join(&to, &child.step)?, child.traced);
                    match child.first_step.and_then(|step| Some((before.get(&step)?, step))) {
                        Some((value, step)) => {
                            let from = self.pointers.join(&from, &step)?;
                            self.compare((from, value), after)?;
                        }
                        None => {
                            let (by, after) = (child.traced.edit, Some(after));
                            self.differences.push(Difference { before: None, after, by });
                        }
                    }
                }
            }
        }
        Ok(())
    }

    /// Deletions from the last to the first, then insertions from the first to the last. In that
    /// order each path is right both in its own version and when the changes are applied in turn.
    pub fn changes(self) -> Result<Vec<Change>, InputError> {
        let Self { differences, pointers } = self;
        let mut changes = ChangeList { list: Vec::new(), pointers };
        for difference in differences.iter().rev() {
            if let Difference { before: Some((path, value)), after: None, by } = difference {
                changes.push(path, Some(value), None, *by)?;
            }
        }
        for Difference { before, after, .. } in differences {
            if let Some((path, now)) = after {
                changes.insert(&path, before.map(|(_, value)| value), now)?;
            }
        }
        Ok(changes.list)
    }
}

struct ChangeList {
    list: Vec<Change>,
    pointers: Pointers,
}

impl ChangeList {
    /// A container that several users filled comes empty, and then each of its values by itself.
    fn insert(
        &mut self,
        path: &Pointer,
        before: Option<&Value>,
        now: Traced<'_>,
    ) -> Result<(), InputError> {
        if is_all_by(now, user(now.edit)) {
            return self.push(path, before, Some(now.value), now.edit);
        }
        self.push(path, before, now.value.emptied().as_ref(), now.edit)?;
        for child in now.children() {
            let path = self.pointers.join(path, &child.step)?;
            self.insert(&path, None, child.traced)?;
        }
        Ok(())
    }

    fn push(
        &mut self,
        path: &Pointer,
        before: Option<&Value>,
        after: Option<&Value>,
        by: Option<&Edit>,
    ) -> Result<(), InputError> {
        self.list.push(Change {
            op: if after.is_some() { Op::Insert } else { Op::Delete },
            text: None,
            path: Some(path.as_str().to_owned()),
            before: before.map(Value::to_json).transpose()?,
            after: after.map(Value::to_json).transpose()?,
            user_id: user(by).cloned(),
            agent: by.and_then(|edit| edit.agent.clone()),
            moved: false,
            candidates: None,
        });
        Ok(())
    }
}

fn user(edit: Option<&Edit>) -> Option<&UserId> {
    edit?.user_id.as_ref()
}

fn is_all_by(traced: Traced<'_>, author: Option<&UserId>) -> bool {
    user(traced.edit) == author
        && (!traced.is_touched()
            || traced.children().iter().all(|child| is_all_by(child.traced, author)))
}
