//! The tree that a weave gives without the undone entries.
//!
//! What kept entries wrote is never lost: where its parent would go, it follows its neighbours into
//! another node, or the parent stays for its sake.

use std::{collections::HashMap, sync::Arc};

use super::{Fate, Part, ROOT, Role, Weave, weave::Piece};
use crate::{Limit, content::Attributes};

/// How many nodes in a row may have taken over from one another.
const MOST_SUCCESSORS: usize = 64;

/// What is known of one key.
#[derive(Clone, Copy, Default)]
struct Places {
    /// Its latest piece.
    latest: usize,
    /// The piece that it should be at, unless it should be gone.
    wanted: Option<usize>,
    state: State,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum State {
    #[default]
    Unseen,
    Attaching,
    /// In the tree at this piece, under this parent.
    Attached(usize, u64),
}

struct Outcome {
    weave: Weave,
    places: HashMap<u64, Places>,
    /// By parent, in order: the pieces that are there now, and those that should be.
    present: HashMap<u64, Vec<usize>>,
    attached: HashMap<u64, Vec<usize>>,
}

pub(super) fn of(weave: Weave) -> Part {
    let (present, attached) = Default::default();
    let mut outcome = Outcome { places: places(&weave.pieces), weave, present, attached };
    outcome.note_successors();
    for index in 0..outcome.weave.pieces.len() {
        outcome.attach(outcome.weave.pieces[index].key, false, 0);
    }
    for (index, piece) in outcome.weave.pieces.iter().enumerate() {
        if piece.removal.is_none() {
            outcome.present.entry(piece.parent).or_default().push(index);
        }
        if let State::Attached(at, parent) = outcome.places[&piece.key].state
            && at == index
        {
            outcome.attached.entry(parent).or_default().push(index);
        }
    }
    let (properties, fate) = (Attributes::default(), Fate::Kept(Attributes::default()));
    let children = outcome.children(ROOT, Role::Line, false);
    Part { id: ROOT, role: Role::Line, text: Arc::default(), properties, fate, children }
}

fn places(pieces: &[Piece]) -> HashMap<u64, Places> {
    let mut places = HashMap::<u64, Places>::new();
    for (index, piece) in pieces.iter().enumerate().filter(|(_, piece)| piece.is_latest) {
        let wanted = (!piece.is_added && piece.removal != Some(false)).then_some(index);
        places.insert(piece.key, Places { latest: index, wanted, state: State::Unseen });
    }
    // What an undone entry moved goes back, unless a kept one has deleted it since.
    for (index, piece) in pieces.iter().enumerate() {
        if let Some(place) = places.get_mut(&piece.key)
            && !piece.is_added
            && piece.removal == Some(true)
            && pieces[place.latest].removal != Some(false)
        {
            place.wanted.get_or_insert(index);
        }
    }
    places
}

impl Piece {
    fn wanted_parent(&self) -> u64 {
        let back = |now, [before, after]: &[u64; 2]| if now == *after { *before } else { now };
        self.moves.iter().rev().fold(self.parent, back)
    }
}

impl Outcome {
    fn latest(&self, key: u64) -> Option<&Piece> {
        Some(&self.weave.pieces[self.places.get(&key)?.latest])
    }

    /// Where text returns to another node, what was typed beside it follows.
    fn note_successors(&mut self) {
        let mut found = Vec::new();
        for piece in self.weave.pieces.iter().filter(|it| it.is_latest && it.role == Role::Text) {
            let Some(wanted) = self.places[&piece.key].wanted else { continue };
            let (from, to) = (piece.parent, self.weave.pieces[wanted].wanted_parent());
            found.push((from, to));
            let holder = |key| self.latest(key).filter(|it| it.role == Role::TextHolder);
            found.extend(holder(from).zip(holder(to)).map(|(from, to)| (from.parent, to.parent)));
        }
        for (from, to) in found.into_iter().filter(|(from, to)| from != to) {
            self.weave.successors.entry(from).or_insert(to);
        }
    }

    /// Gives `key` its place in the tree, if it should have one or something else `needs` it.
    fn attach(&mut self, key: u64, is_needed: bool, depth: usize) -> bool {
        let Some(Places { latest, wanted, state }) = self.places.get(&key).copied() else {
            return key == ROOT;
        };
        if state != State::Unseen || depth > 2 * Limit::Depth.max() as usize {
            return matches!(state, State::Attached(..));
        }
        let can_stay = self.weave.pieces[latest].removal != Some(false);
        let Some(index) = wanted.or((is_needed && can_stay).then_some(latest)) else {
            return false;
        };
        self.set(key, State::Attaching);
        let first = self.weave.pieces[index].wanted_parent();
        let next = |parent: &u64| self.weave.successors.get(parent).copied();
        let parents =
            Vec::from_iter(std::iter::successors(Some(first), next).take(MOST_SUCCESSORS));
        let own = self.weave.pieces[latest].parent;
        let state = match parents.into_iter().find(|parent| self.attach(*parent, false, depth + 1))
        {
            Some(parent) => State::Attached(index, parent),
            None if self.attach(own, true, depth + 1) => State::Attached(latest, own),
            None => State::Unseen,
        };
        self.set(key, state);
        state != State::Unseen
    }

    fn set(&mut self, key: u64, state: State) {
        self.places.entry(key).and_modify(|places| places.state = state);
    }

    fn role(&self, piece: &Piece) -> Role {
        let is_line = piece.role != Role::TextHolder && self.weave.lines.contains(&piece.key);
        if is_line { Role::Line } else { piece.role }
    }

    /// `is_for_others` says that the parent stays only for the sake of something in it.
    fn children(&self, parent: u64, role: Role, is_for_others: bool) -> Vec<Part> {
        let mut parts = Vec::new();
        // Loops, since it recurses as deep as the document nests.
        for &at in self.attached.get(&parent).map_or(&[][..], Vec::as_slice) {
            if let Some(part) = self.part(at, parent) {
                parts.push((at, part));
            }
        }
        self.with_leftovers(parts, parent, role, is_for_others)
    }

    /// Adds the present children that are not among `parts`.
    fn with_leftovers(
        &self,
        mut parts: Vec<(usize, Part)>,
        parent: u64,
        role: Role,
        is_for_others: bool,
    ) -> Vec<Part> {
        let present = self.present.get(&parent).map_or(&[][..], Vec::as_slice);
        let begins_with_line = parts.first().is_some_and(|(_, first)| first.role == Role::Line);
        let is_emptied = parts.is_empty() && role != Role::Block && role != Role::List;
        let required = match role {
            Role::Row if is_for_others => present.len(),
            Role::Block if is_for_others && !begins_with_line => 1,
            _ if is_emptied
                && self.is_outermost(parent)
                && self.weave.first_parents.contains(&parent) =>
            {
                1
            }
            _ => 0,
        };
        let mut gone = present.to_vec();
        gone.retain(|at| parts.binary_search_by_key(at, |(at, _)| *at).is_err());
        for at in gone {
            let is_required = present[..required.min(present.len())].binary_search(&at).is_ok();
            parts.push((at, self.leftover(at, is_required)));
        }
        parts.sort_by_key(|(at, _)| *at);
        parts.into_iter().map(|(_, part)| part).collect()
    }

    /// Whether it is the document itself, or a node that stands for it.
    fn is_outermost(&self, key: u64) -> bool {
        key == ROOT || self.latest(key).is_some_and(|it| it.parent == ROOT && it.role == Role::Line)
    }

    /// `None` for a node that cannot be empty, and has lost all its children.
    fn part(&self, index: usize, parent: u64) -> Option<Part> {
        let piece = &self.weave.pieces[index];
        let places = self.places[&piece.key];
        let (latest, role) = (&self.weave.pieces[places.latest], self.role(piece));
        let is_kept = piece.removal.is_none() && piece.parent == parent;
        let part = Part {
            id: piece.id,
            role,
            text: piece.text.clone(),
            properties: latest.wanted_properties(),
            fate: if is_kept { Fate::Kept(piece.properties.clone()) } else { Fate::Added },
            children: match role {
                Role::Text => Vec::new(),
                _ => self.children(piece.key, role, places.wanted.is_none()),
            },
        };
        let may_be_empty = matches!(role, Role::Text | Role::Atom | Role::Line);
        let was_empty = is_kept && part.children.is_empty();
        (may_be_empty || was_empty || part.wanted().next().is_some()).then_some(part)
    }

    /// A present piece that should go. One that its parent requires is emptied instead.
    fn leftover(&self, index: usize, is_required: bool) -> Part {
        let piece = &self.weave.pieces[index];
        let role = self.role(piece);
        let stays = is_required && !matches!(role, Role::Text | Role::Atom | Role::TextHolder);
        let present = self.present.get(&piece.key).filter(|_| stays).into_iter().flatten();
        let child = |(place, at)| {
            self.leftover(at, role != Role::Line && (place == 0 || role == Role::Row))
        };
        Part {
            id: piece.id,
            role,
            text: piece.text.clone(),
            properties: piece.properties.clone(),
            fate: if stays { Fate::Kept(piece.properties.clone()) } else { Fate::Removed },
            children: present.copied().enumerate().map(child).collect(),
        }
    }
}
