//! Telling which piece of the weave each item of a later version is.
//!
//! Text and objects are known by their sources. An editor writes a node again when it changes its
//! type or its place, and may use an old node for other text, so a node is known by what it holds.

use std::collections::{HashMap, HashSet};

use super::{
    ROOT, Role,
    piece::{Piece, copies},
};
use crate::attribution::{Match, in_place};

pub struct Pairing {
    /// For each new piece, the latest old one that it is.
    pub earlier: Vec<Option<usize>>,
    /// The pairs that are in the same order in both lists.
    pub staying: Vec<Match>,
}

/// The nodes of `new` have their ids as their keys, and so have their children as their parents.
pub fn pair(old: &[Piece], new: &mut [Piece], by_undone: bool) -> Pairing {
    let earlier = by_source(old, new);
    let leaves = staying(old, &earlier, |index| 1 + new[index].text.len() as u128);
    let mut nodes = Nodes::new(old, new, earlier);
    nodes.by_id(|role| role != Role::Line);
    leaves.iter().for_each(|leaf| nodes.by_staying_text(leaf));
    nodes.by_id(|_| true);
    nodes.by_moved_text(by_undone);
    nodes.by_children();
    nodes.by_position();

    let (earlier, mut weights) = (nodes.earlier, vec![1; new.len()]);
    leaves.iter().for_each(|leaf| weights[leaf.new] = new.len() as u128);
    let mut staying = staying(old, &earlier, |index| weights[index]);
    staying.retain(|it| new[it.new].role != Role::Text || weights[it.new] > 1 || new.len() == 1);
    Pairing { earlier, staying }
}

fn staying(old: &[Piece], earlier: &[Option<usize>], weight: impl Fn(usize) -> u128) -> Vec<Match> {
    let present = earlier.iter().enumerate().filter_map(|(new, index)| {
        Some(Match { old: index.filter(|index| old[*index].is_present())?, new, len: 1 })
    });
    let present = Vec::from_iter(present);
    let stays = in_place(&present, |index| weight(present[index].new));
    present.into_iter().zip(stays).filter(|(_, stays)| *stays).map(|(it, _)| it).collect()
}

/// Pairs text and objects. An undo can bring back a copy of what is still there, so copies are numbered.
fn by_source(old: &[Piece], new: &mut [Piece]) -> Vec<Option<usize>> {
    let latest = old.iter().enumerate().filter(|(_, piece)| piece.is_latest);
    let latest = HashMap::<_, _>::from_iter(latest.map(|(index, piece)| (piece.key, index)));
    let mut taken = HashSet::from([ROOT]);
    let find = |piece: &mut Piece| {
        if !matches!(piece.role, Role::Text | Role::Atom) {
            return None;
        }
        let is_same = |index: &usize| old[*index].text == piece.text;
        let mut keys = copies(piece.key).chain(copies(piece.id));
        let key = keys.find(|key| latest.get(key).is_none_or(is_same) && taken.insert(*key));
        piece.key = key.unwrap_or(piece.id | 1 << 31);
        latest.get(&piece.key).copied().filter(is_same)
    };
    new.iter_mut().map(find).collect()
}

struct Nodes<'a> {
    old: &'a [Piece],
    new: &'a [Piece],
    /// The indexes of the latest old nodes by their keys, and of the new ones by their ids.
    was: HashMap<u64, usize>,
    is: HashMap<u64, usize>,
    earlier: Vec<Option<usize>>,
    /// For the old and for the new pieces: whether each is paired, or must stay without a partner.
    is_settled: [Vec<bool>; 2],
}

impl<'a> Nodes<'a> {
    fn new(old: &'a [Piece], new: &'a [Piece], earlier: Vec<Option<usize>>) -> Self {
        let nodes = |all: &'a [Piece]| {
            all.iter().enumerate().filter(|(_, it)| it.role != Role::Text && it.is_latest)
        };
        let mut is_settled =
            [vec![false; old.len()], earlier.iter().map(Option::is_some).collect()];
        earlier.iter().flatten().for_each(|index| is_settled[0][*index] = true);
        let was = nodes(old).map(|(index, it)| (it.key, index)).collect();
        let is = nodes(new).map(|(index, it)| (it.id, index)).collect();
        Self { old, new, was, is, earlier, is_settled }
    }

    /// Says whether both were free.
    fn link(&mut self, old: usize, new: usize) -> bool {
        let are_free = !self.is_settled[0][old] && !self.is_settled[1][new];
        if are_free {
            (self.is_settled[0][old], self.is_settled[1][new]) = (true, true);
            self.earlier[new] = Some(old);
        }
        are_free
    }

    fn parents(&self, old: usize, new: usize) -> Option<(usize, usize)> {
        Some((*self.was.get(&self.old[old].parent)?, *self.is.get(&self.new[new].parent)?))
    }

    fn lines(&self, old: usize, new: usize) -> Option<(usize, usize)> {
        self.parents(old, new).filter(|_| self.old[old].is_inline && self.new[new].is_inline)
    }

    fn are_alike(&self, old: usize, new: usize) -> bool {
        let (old, new) = (&self.old[old], &self.new[new]);
        old.role == new.role && (old.role == Role::List || old.type_name() == new.type_name())
    }

    fn by_id(&mut self, has_role: impl Fn(Role) -> bool) {
        for (index, piece) in self.old.iter().enumerate() {
            if piece.role != Role::Text
                && piece.is_present()
                && let Some(&new) = self.is.get(&piece.id)
                && has_role(piece.role)
                && has_role(self.new[new].role)
            {
                self.link(index, new);
            }
        }
    }

    /// A line is the one that its first text began. Any other was split off, or joined to another.
    fn by_staying_text(&mut self, leaf: &Match) {
        if let Some((old, new)) = self.lines(leaf.old, leaf.new) {
            self.link(old, new);
            (self.is_settled[0][old], self.is_settled[1][new]) = (true, true);
        }
    }

    fn by_moved_text(&mut self, by_undone: bool) {
        for index in 0..self.new.len() {
            if let Some((old, new)) = self.earlier[index].and_then(|old| self.lines(old, index))
                && self.old[old].removal != Some(!by_undone)
            {
                self.link(old, new);
            }
        }
    }

    fn by_children(&mut self) {
        for index in (0..self.new.len()).filter(|index| !self.new[*index].is_inline) {
            let mut pair = self.earlier[index].map(|old| (old, index));
            while let Some((old, new)) = pair.and_then(|(old, new)| self.parents(old, new)) {
                pair = (self.are_alike(old, new) && self.link(old, new)).then_some((old, new));
            }
        }
    }

    /// For the empty nodes in one that was written again, such as the cells of a table.
    fn by_position(&mut self) {
        let children = |all: &[Piece]| {
            let mut children = HashMap::<u64, Vec<usize>>::new();
            let nodes = all.iter().enumerate().filter(|(_, it)| it.role != Role::Text);
            for (index, piece) in nodes.filter(|(_, it)| it.is_present() && !it.is_inline) {
                children.entry(piece.parent).or_default().push(index);
            }
            children
        };
        let [had, has] = [self.old, self.new].map(children);
        for (index, parent) in self.new.iter().enumerate() {
            let former =
                self.earlier[index].map(|old| &self.old[old]).filter(|it| it.id != parent.id);
            let both = former.and_then(|former| had.get(&former.key).zip(has.get(&parent.id)));
            let Some((had, has)) = both.filter(|(had, has)| had.len() == has.len()) else {
                continue;
            };
            for (&old, &new) in had.iter().zip(has) {
                if self.are_alike(old, new) && self.new[new].role != Role::Atom {
                    self.link(old, new);
                }
            }
        }
    }
}
