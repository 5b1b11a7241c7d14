//! The tree that a weave gives without the undone entries.
//!
//! What kept entries wrote is never lost: where its parent would go, that stays for its sake.

use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
};

use super::{
    Fate, Part, ROOT, Role, Weave,
    places::{Place, Places},
    repair,
};
use crate::{Limit, content::Attributes};

struct Outcome<'a> {
    weave: &'a Weave,
    places: Places<'a>,
    /// By key. `None` while its parent is looked for.
    attached: HashMap<u64, Option<Place>>,
    /// By parent, in order: the pieces that are there now, and those that should be.
    present: HashMap<u64, Vec<usize>>,
    wanted: HashMap<u64, Vec<Place>>,
}

pub(super) fn of(weave: &Weave) -> Part {
    let (attached, present, wanted) = Default::default();
    let mut outcome = Outcome { weave, places: Places::of(weave), attached, present, wanted };
    for (index, piece) in weave.pieces.iter().enumerate() {
        outcome.attach(piece.key, false, 0);
        if piece.is_present() {
            outcome.present.entry(piece.parent).or_default().push(index);
        }
    }
    outcome.complete_rows();
    for place in outcome.attached.values().flatten() {
        outcome.wanted.entry(place.parent).or_default().push(*place);
    }
    let (properties, fate) = (Attributes::default(), Fate::Kept(Attributes::default()));
    let children = outcome.children(ROOT, Role::Data).into_iter().map(|(_, part)| part).collect();
    Part { id: ROOT, role: Role::Data, text: Arc::default(), properties, fate, children }
}

type Order = (usize, usize);

impl Outcome<'_> {
    /// Gives `key` its place in the tree, if it should have one or something else needs it.
    fn attach(&mut self, key: u64, is_needed: bool, depth: usize) -> bool {
        let Some(wish) = self.places.wishes.get(&key) else { return key == ROOT };
        if let Some(place) = self.attached.get(&key) {
            return place.is_some();
        }
        let (pieces, index) = (&self.weave.pieces, wish.latest);
        let latest = &pieces[index];
        let needed =
            (is_needed && self.may_stay(key)).then(|| Place::new(index, latest.wanted_parent()));
        let Some(place) = wish.place.or(needed).filter(|_| depth < 2 * Limit::Depth.max() as usize)
        else {
            return false;
        };
        if !latest.is_present()
            && !self.places.may_hold(self.places.type_name(place.parent), latest)
        {
            return false;
        }
        self.attached.insert(key, None);
        let other = if latest.is_present() { Place::new(index, latest.parent) } else { place };
        let found = match self.attach(place.parent, false, depth + 1) {
            true => Some(place),
            false => self.attach(other.parent, true, depth + 1).then_some(other),
        };
        match found {
            Some(_) => self.attached.insert(key, found),
            None => self.attached.remove(&key),
        };
        found.is_some()
    }

    /// Whether a node that should be gone may stay or come back, for what should be in it.
    fn may_stay(&self, key: u64) -> bool {
        self.places.latest(key).is_some_and(|piece| {
            let is_cell = self.places.latest(piece.parent).is_some_and(|it| it.role == Role::Row);
            piece.removal != Some(false)
                || !is_cell && !matches!(piece.role, Role::Row | Role::Data)
        })
    }

    /// A row or a column that stays for the sake of one cell keeps all its cells.
    fn complete_rows(&mut self) {
        let is_attached = |key| self.attached.contains_key(&key);
        let cells = self.weave.pieces.iter().filter(|it| it.is_present()).filter_map(|cell| {
            let row = self.places.latest(cell.parent).filter(|it| it.role == Role::Row)?;
            is_attached(row.key).then_some((cell, row))
        });
        let cells = Vec::from_iter(cells);
        let columns = cells.iter().filter(|(cell, _)| cell.is_written && is_attached(cell.key));
        let columns = HashSet::<_>::from_iter(columns.map(|(cell, row)| (row.parent, cell.born)));
        for (cell, row) in cells {
            if row.is_written || columns.contains(&(row.parent, cell.born)) {
                self.attach(cell.key, true, 0);
            }
        }
    }

    /// With the present ones that should go.
    fn children(&self, parent: u64, role: Role) -> Vec<(Order, Part)> {
        let (mut parts, mut kept) = (Vec::new(), HashSet::new());
        // Loops, since it recurses as deep as the document nests.
        for place in self.wanted.get(&parent).map_or(&[][..], Vec::as_slice) {
            let (order, part) = self.part(*place);
            for part in
                repair::valid(part, role, self.weave.pieces[place.piece].key, &self.weave.nesting)
            {
                kept.extend(matches!(part.fate, Fate::Kept(_)).then_some(place.piece));
                parts.push((order, part));
            }
        }
        for &index in
            self.present.get(&parent).into_iter().flatten().filter(|it| !kept.contains(*it))
        {
            let piece = &self.weave.pieces[index];
            let (text, properties) = (piece.text.clone(), piece.properties.clone());
            let (fate, children) = (Fate::Removed, Vec::new());
            parts.push((
                (index, 0),
                Part { id: piece.id, role: piece.role, text, properties, fate, children },
            ));
        }
        parts.sort_by_key(|(order, _)| *order);
        parts
    }

    fn part(&self, place: Place) -> (Order, Part) {
        let piece = &self.weave.pieces[place.piece];
        let wish = &self.places.wishes[&piece.key];
        let is_kept = piece.is_present() && (place.parent, place.order.1) == (piece.parent, 0);
        let children = match piece.role {
            Role::Text => Vec::new(),
            role => self.children(piece.key, role),
        };
        let has_text = children.iter().any(|(_, it)| it.role == Role::Text);
        let role = if has_text && piece.role == Role::Atom { Role::Line } else { piece.role };
        // Where the nodes around its content have left it, it takes its place between them.
        let first = children.iter().find(|(_, it)| matches!(it.fate, Fate::Kept(_)));
        let order =
            first.filter(|_| is_kept && wish.place.is_none()).map_or(place.order, |it| it.0);
        let part = Part {
            id: piece.id,
            role,
            text: piece.text.clone(),
            properties: wish.properties.clone(),
            fate: if is_kept { Fate::Kept(piece.properties.clone()) } else { Fate::Added },
            children: children.into_iter().map(|(_, part)| part).collect(),
        };
        (order, part)
    }
}
