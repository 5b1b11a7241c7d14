//! Where each item of a weave should stand without the undone entries.

use std::collections::HashMap;

use super::{ROOT, Role, Weave, piece::Piece, type_of};
use crate::content::{Attributes, Kind};

#[derive(Clone, Copy)]
pub struct Place {
    /// The index of the piece.
    pub piece: usize,
    pub parent: u64,
    /// Sorts it among its siblings. It is the index of a piece, and its own if it follows that one.
    pub order: (usize, usize),
}

impl Place {
    pub fn new(piece: usize, parent: u64) -> Self {
        Self { piece, parent, order: (piece, 0) }
    }
}

/// What is known of one key.
#[derive(Clone)]
pub struct Wish {
    /// The index of its latest piece.
    pub latest: usize,
    /// `None` if it should be gone.
    pub place: Option<Place>,
    pub properties: Attributes,
}

pub struct Places<'a> {
    weave: &'a Weave,
    pub wishes: HashMap<u64, Wish>,
}

impl<'a> Places<'a> {
    pub fn of(weave: &'a Weave) -> Self {
        let mut places = Self { weave, wishes: wishes(&weave.pieces) };
        places.keep_to_known_nesting();
        places.undo_splits_and_joins();
        places.follow_moves();
        places
    }

    pub fn latest(&self, key: u64) -> Option<&'a Piece> {
        Some(&self.weave.pieces[self.wishes.get(&key)?.latest])
    }

    pub fn type_name(&self, key: u64) -> &str {
        self.wishes.get(&key).map_or("", |wish| type_of(&wish.properties))
    }

    /// Whether a line of this type may hold the piece. Editors allow only text in a block of code.
    pub fn may_hold(&self, line: &str, piece: &Piece) -> bool {
        piece.role != Role::Atom
            || Kind::named(line, &Attributes::default()) != Kind::Code
            || self.weave.nesting.has_seen(line, piece.type_name()).is_some()
    }

    fn place(&self, key: u64) -> Option<Place> {
        self.wishes.get(&key)?.place
    }

    fn wish(&mut self, key: u64) -> &mut Wish {
        self.wishes.get_mut(&key).expect("each key has a wish")
    }

    /// A kept entry may have changed a node's type and an undone one its parent, or the reverse. An
    /// editor drops a node that it does not allow, with its text, so the node then stays as it is.
    fn keep_to_known_nesting(&mut self) {
        let weave = self.weave;
        let nodes = weave.pieces.iter().enumerate().filter(|(_, it)| it.role != Role::Text);
        for (index, piece) in nodes.filter(|(_, it)| it.is_present()) {
            let Some(Place { parent, .. }) = self.place(piece.key) else { continue };
            if piece.is_inline {
                if let Some(line) = self.latest(parent).filter(|it| it.is_present())
                    && !self.may_hold(self.type_name(parent), piece)
                {
                    self.wish(parent).properties = line.properties.clone();
                }
                continue;
            }
            let is_known = |name| weave.nesting.has_seen(self.type_name(parent), name).is_some();
            let (as_wanted, as_it_is) =
                (is_known(self.type_name(piece.key)), is_known(piece.type_name()));
            if as_wanted || piece.role == Role::Data {
                continue;
            }
            let wish = self.wish(piece.key);
            if type_of(&wish.properties) != piece.type_name() {
                wish.properties = piece.properties.clone();
            }
            if !as_it_is {
                wish.place = Some(Place::new(index, piece.parent));
            }
        }
    }

    /// All that follows a split or a join in its line goes along, whoever typed it.
    fn undo_splits_and_joins(&mut self) {
        // By a line: the one that its content goes to from here on, and the one it was split from.
        let (mut targets, mut origins) = (HashMap::new(), HashMap::new());
        let mut last_line = ROOT;
        for (index, piece) in self.weave.pieces.iter().enumerate() {
            let is_here = self.place(piece.key).is_some_and(|place| place.piece == index);
            if !piece.is_inline {
                if piece.is_latest
                    && !piece.is_reformatted
                    && origins.get(&piece.key) == Some(&last_line)
                {
                    targets.insert(piece.key, last_line);
                } else if is_here && matches!(piece.role, Role::Line | Role::Atom) {
                    last_line = piece.key;
                }
                continue;
            }
            let undone = piece.undone.as_deref();
            let joined = undone.and_then(|it| it.joined).filter(|line| self.place(*line).is_some());
            targets.extend(joined.map(|line| (piece.parent, line)));
            let target = targets.get(&piece.parent).copied().unwrap_or(piece.parent);
            origins.extend(undone.and_then(|it| it.split).map(|line| (line, target)));
            if is_here && (target == piece.parent || self.may_hold(self.type_name(target), piece)) {
                self.wish(piece.key).place = Some(Place::new(index, target));
                last_line = target;
            }
        }
    }

    /// What was put inside moved content goes back with that content.
    fn follow_moves(&mut self) {
        // By parent: the last child that goes back, or the parent itself, and those after it.
        let mut waiting = HashMap::<u64, (&Piece, Place, Vec<Place>)>::new();
        let mut parents_going_back = Vec::new();
        for (index, piece) in self.weave.pieces.iter().enumerate() {
            let Some(place) = self.place(piece.key) else { continue };
            if place.piece == index {
                match waiting.get_mut(&piece.parent) {
                    Some((host, _, followers)) if piece.born > host.born => followers.push(place),
                    _ => drop(waiting.remove(&piece.parent)),
                }
            } else if piece.is_latest {
                if let Some((host, at, followers)) =
                    waiting.insert(piece.parent, (piece, place, Vec::new()))
                    && (host.key == piece.parent
                        || at.parent == place.parent && at.order < place.order)
                {
                    self.put_after(at, &followers);
                }
                if !matches!(piece.role, Role::Text | Role::Atom) {
                    waiting.insert(
                        piece.key,
                        (piece, Place { parent: piece.key, ..place }, Vec::new()),
                    );
                    parents_going_back.push(piece.key);
                }
            }
        }
        for (_, at, followers) in parents_going_back.iter().filter_map(|key| waiting.remove(key)) {
            self.put_after(at, &followers);
        }
    }

    fn put_after(&mut self, host: Place, followers: &[Place]) {
        for follower in followers {
            let piece = &self.weave.pieces[follower.piece];
            let is_inline = piece.is_inline && self.may_hold(self.type_name(host.parent), piece);
            if is_inline || follower.parent == host.parent {
                let order = (host.order.0, follower.piece + 1);
                self.wish(piece.key).place =
                    Some(Place { piece: follower.piece, parent: host.parent, order });
            }
        }
    }
}

fn wishes(pieces: &[Piece]) -> HashMap<u64, Wish> {
    let latest = pieces.iter().enumerate().filter(|(_, piece)| piece.is_latest);
    let mut wishes = HashMap::from_iter(latest.map(|(latest, piece)| {
        (piece.key, Wish { latest, place: None, properties: piece.wanted_properties() })
    }));
    // What an undone entry moved goes back to its last place, unless a kept one has deleted it since.
    for (index, piece) in pieces.iter().enumerate() {
        if let Some(wish) = wishes.get_mut(&piece.key)
            && !piece.is_added
            && piece.removal != Some(false)
            && pieces[wish.latest].removal != Some(false)
            && wish.place.is_none_or(|other| pieces[other.piece].born < piece.born)
        {
            wish.place = Some(Place::new(index, piece.wanted_parent()));
        }
    }
    wishes
}
