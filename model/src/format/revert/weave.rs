//! Every item that a document has had since a snapshot, in one order, with who added, removed and
//! changed it.

use std::{
    collections::{HashMap, HashSet},
    mem,
    sync::Arc,
};

use super::{Item, Part, ROOT, Role, outcome};
use crate::{
    Limit,
    attribution::{Attribution, Match, in_place},
    content::Attributes,
    value::Value,
};

/// Where attribution keeps the source of an object, of a hard break, and of Lexical's line break.
const ATOM_OFFSETS: [u64; 3] = [4, 2, 0];

/// An item in one place. Moving it removes this piece, and adds another with the same key.
#[derive(Clone)]
pub(super) struct Piece {
    /// The source of a text's first byte or of an object, and otherwise the node's id.
    pub key: u64,
    pub id: u64,
    pub role: Role,
    pub text: Arc<str>,
    pub parent: u64,
    pub properties: Attributes,
    /// An undone entry wrote it, or put it here.
    pub is_added: bool,
    /// Once it is gone: whether an undone entry removed it.
    pub removal: Option<bool>,
    /// No later piece has its key.
    pub is_latest: bool,
    /// What undone entries did to its properties and to its parent, each before and after.
    pub edits: Vec<[Attributes; 2]>,
    pub moves: Vec<[u64; 2]>,
}

#[derive(Default)]
pub(crate) struct Weave {
    pub(super) pieces: Vec<Piece>,
    /// For a node that a kept entry removed: the node that took over its text.
    pub(super) successors: HashMap<u64, u64>,
    /// The nodes that have held text.
    pub(super) lines: HashSet<u64>,
    /// The nodes that had children in the snapshot.
    pub(super) first_parents: HashSet<u64>,
    /// For each entry so far, whether it is undone.
    undone: Vec<bool>,
    work: usize,
}

impl Weave {
    /// Comes before each entry is applied. `items` lists the document as it is then.
    pub fn before_entry(
        &mut self,
        is_undone: bool,
        attribution: &Attribution,
        items: impl FnOnce() -> Vec<Item>,
    ) -> Result<(), Limit> {
        if self.undone.last() != Some(&is_undone) {
            self.merge(attribution, items())?;
        }
        self.undone.push(is_undone);
        Ok(())
    }

    /// The root of the document, with what the revert does to it.
    pub fn finish(mut self, attribution: &Attribution, items: Vec<Item>) -> Result<Part, Limit> {
        self.merge(attribution, items)?;
        Ok(outcome::of(self))
    }

    /// Takes in what the entries since the last call have done. All are undone, or none is.
    fn merge(&mut self, attribution: &Attribution, items: Vec<Item>) -> Result<(), Limit> {
        let (by_undone, new) =
            (self.undone.last() == Some(&true), self.identify(attribution, items));
        let bytes: usize = new.iter().map(|piece| piece.text.len()).sum();
        self.work += self.pieces.len() + new.len() + bytes / 256;
        Limit::RevertWork.check(self.work)?;
        if self.undone.is_empty() {
            self.first_parents = new.iter().map(|piece| piece.parent).collect();
        }
        let held = new.iter().filter(|it| matches!(it.role, Role::Text | Role::TextHolder));
        self.lines.extend(held.map(|piece| piece.parent));

        let edges = |it: &Piece| [it.key, it.key + it.text.len() as u64];
        let mut cuts = Vec::from_iter(self.pieces.iter().chain(&new).flat_map(edges));
        cuts.sort_unstable();
        cuts.dedup();
        let (mut old, mut new) = (cut(mem::take(&mut self.pieces), &cuts), cut(new, &cuts));
        let earlier = earlier_pieces(&old, &mut new);

        let present = earlier.iter().enumerate().filter_map(|(new, old_index)| {
            let old = old_index.filter(|index| old[*index].removal.is_none())?;
            Some(Match { old, new, len: 1 })
        });
        let present = Vec::from_iter(present);
        let stays = in_place(&present, |index| 1 + new[present[index].new].text.len() as u128);
        let staying = present.iter().zip(stays).filter(|(_, stays)| *stays).map(|(it, _)| *it);
        let staying = Vec::from_iter(staying);

        if !by_undone {
            self.follow_rewritten_nodes(&old, &mut new, &earlier);
        }
        new.iter_mut().for_each(|piece| piece.is_added |= by_undone);
        for (piece, index) in new.iter_mut().zip(&earlier) {
            if let Some(index) = *index {
                piece.inherit(&mut old[index], by_undone);
            }
        }
        self.pieces = interleave(old, new, &staying, by_undone);
        Ok(())
    }

    fn identify(&self, attribution: &Attribution, items: Vec<Item>) -> Vec<Piece> {
        let is_undone = |stamp: u32| {
            (stamp as usize).checked_sub(1).is_some_and(|at| self.undone.get(at) == Some(&true))
        };
        let (mut pieces, mut keys) = (Vec::with_capacity(items.len()), HashMap::new());
        for Item { id, parent, role, text, properties } in items {
            let piece = |key, id, text, is_added| Piece {
                key,
                id,
                role,
                text,
                parent: keys.get(&parent).copied().unwrap_or(parent),
                properties: properties.clone(),
                is_added,
                removal: None,
                is_latest: true,
                edits: Vec::new(),
                moves: Vec::new(),
            };
            if role == Role::Text {
                pieces.extend(attribution.identify(id, text.len()).map(|(range, key, writer)| {
                    let (id, is_whole) = (id + range.start as u64, range.len() == text.len());
                    let text = if is_whole { text.clone() } else { text[range].into() };
                    piece(key, id, text, is_undone(writer))
                }));
                continue;
            }
            let rewritten = ATOM_OFFSETS.iter().filter(|_| role == Role::Atom).find_map(|offset| {
                let (_, key, writer) = attribution.identify(id + offset, 1).next()?;
                Some((key.checked_sub(*offset).filter(|key| *key != id)?, is_undone(writer)))
            });
            let (key, is_added) = rewritten.unwrap_or((id, false));
            pieces.push(piece(key, id, text, is_added));
            keys.extend((key != id).then_some((id, key)));
        }
        pieces
    }

    /// An editor gives text a new node when a block is split, joined or made another type. Where the
    /// text is to go, so does a node that was made only for it.
    fn follow_rewritten_nodes(
        &mut self,
        old: &[Piece],
        new: &mut [Piece],
        earlier: &[Option<usize>],
    ) {
        let nodes = |all: &[Piece]| {
            let nodes =
                all.iter().enumerate().filter(|(_, it)| it.role != Role::Text && it.is_latest);
            HashMap::<_, _>::from_iter(nodes.map(|(index, it)| (it.key, index)))
        };
        let (was, is) = (nodes(old), nodes(new));
        for (index, before) in earlier.iter().enumerate() {
            let Some(text) = before.map(|it| &old[it]).filter(|it| it.role == Role::Text) else {
                continue;
            };
            let (mut from, mut to) = (text.parent, new[index].parent);
            while from != to
                && let (Some(&former), Some(&later)) = (was.get(&from), is.get(&to))
            {
                let (former, is_gone) = (&old[former], !is.contains_key(&from));
                if is_gone {
                    self.successors.entry(from).or_insert(to);
                }
                if earlier[later].is_none() {
                    new[later].is_added |= former.is_added || !is_gone && text.is_added;
                }
                if former.role != Role::TextHolder {
                    break;
                }
                (from, to) = (former.parent, new[later].parent);
            }
        }
    }
}

impl Piece {
    /// Takes over from the latest piece with its key.
    fn inherit(&mut self, earlier: &mut Self, by_undone: bool) {
        earlier.is_latest = false;
        self.edits = mem::take(&mut earlier.edits);
        if by_undone && self.properties != earlier.properties {
            self.edits.push([earlier.properties.clone(), self.properties.clone()]);
        }
    }

    /// Its properties without what undone entries did to them, unless a kept one changed them since.
    pub(super) fn wanted_properties(&self) -> Attributes {
        self.edits.iter().rev().fold(self.properties.clone(), |now, [before, after]| {
            let names = before.iter().chain(after.iter()).map(|(name, _)| name);
            let still = names.filter(|name| now.get(name) == after.get(name));
            let former =
                |name: &Arc<str>| (name.clone(), before.get(name).cloned().unwrap_or(Value::Null));
            now.with(still.map(former))
        })
    }
}

/// Cuts texts at these keys, so that two pieces have either the same bytes or none in common.
fn cut(pieces: Vec<Piece>, cuts: &[u64]) -> Vec<Piece> {
    let mut parts = Vec::with_capacity(pieces.len());
    for piece in pieces {
        let length = piece.text.len();
        let first =
            if length > 1 { cuts.partition_point(|cut| *cut <= piece.key) } else { cuts.len() };
        let inside = cuts[first..].iter().take_while(|cut| **cut < piece.key + length as u64);
        let inside = inside.map(|cut| (cut - piece.key) as usize);
        let mut ends = inside.filter(|at| piece.text.is_char_boundary(*at)).peekable();
        if ends.peek().is_none() {
            parts.push(piece);
            continue;
        }
        let mut start = 0;
        for end in ends.chain([length]) {
            let (key, id) = (piece.key + start as u64, piece.id + start as u64);
            parts.push(Piece { key, id, text: piece.text[start..end].into(), ..piece.clone() });
            start = end;
        }
    }
    parts
}

/// For each new piece, the latest old one with its key. A second copy is known by its own id.
fn earlier_pieces(old: &[Piece], new: &mut [Piece]) -> Vec<Option<usize>> {
    let latest = old.iter().enumerate().filter(|(_, piece)| piece.is_latest);
    let latest = HashMap::<_, _>::from_iter(latest.map(|(index, piece)| (piece.key, index)));
    let mut taken = HashSet::from([ROOT]);
    let find = |piece: &mut Piece| {
        let is_other = |index: &usize| old[*index].text != piece.text;
        if latest.get(&piece.key).is_some_and(is_other) || taken.contains(&piece.key) {
            piece.key = piece.id;
        }
        // It is another piece's source, as when an undo brought back a copy of what is still there.
        if !taken.insert(piece.key) {
            piece.key |= 1 << 31;
            taken.insert(piece.key);
        }
        latest.get(&piece.key).copied().filter(|index| old[*index].text == piece.text)
    };
    new.iter_mut().map(find).collect()
}

/// The old pieces that do not stay are marked as removed, and come before the new ones beside them.
fn interleave(old: Vec<Piece>, new: Vec<Piece>, staying: &[Match], by_undone: bool) -> Vec<Piece> {
    let end = Match { old: old.len(), new: new.len(), len: 0 };
    let mut merged = Vec::with_capacity(old.len());
    let (mut old, mut new, mut done) = (old.into_iter(), new.into_iter(), (0, 0));
    for next in staying.iter().chain([&end]) {
        let gone = old.by_ref().take(next.old - done.0);
        merged.extend(gone.map(|it| Piece { removal: it.removal.or(Some(by_undone)), ..it }));
        merged.extend(new.by_ref().take(next.new - done.1));
        if let Some((Piece { mut moves, is_added, parent, .. }, is)) = old.next().zip(new.next()) {
            moves.extend((by_undone && parent != is.parent).then_some([parent, is.parent]));
            merged.push(Piece { moves, is_added, ..is });
        }
        done = (next.old + 1, next.new + 1);
    }
    merged
}
