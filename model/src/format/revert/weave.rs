//! Every item that a document has had since a snapshot, in one order, with who added, removed and
//! changed it.

use std::{
    collections::{HashMap, HashSet},
    mem,
};

use serde::de::DeserializeOwned;

use super::{
    Item, Part, ROOT, Role,
    interleave::interleave,
    nesting::Nesting,
    outcome,
    pairing::{Pairing, pair},
    piece::{Piece, cut_alike},
};
use crate::{
    Entry, Limit,
    attribution::{Attribution, stamp_of},
    input,
};

/// Where attribution keeps the source of an object, of a hard break, and of Lexical's line break.
const ATOM_OFFSETS: [u64; 3] = [4, 2, 0];

/// What a revert does with an entry.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Treatment {
    Kept,
    Undone,
    /// It is undone, and does nothing but insert text.
    UndoneInsertion,
}

impl Treatment {
    /// `only_inserts` says that a patch does nothing but insert text.
    pub fn of<P: DeserializeOwned>(
        entry: &Entry,
        is_undone: bool,
        only_inserts: impl Fn(&P) -> bool,
    ) -> Self {
        let only_inserts =
            |patch: &str| input::parse(patch.as_bytes()).is_ok_and(|it| only_inserts(&it));
        match is_undone {
            false => Self::Kept,
            true if entry.patches.each().all(only_inserts) => Self::UndoneInsertion,
            true => Self::Undone,
        }
    }
}

#[derive(Default)]
pub(crate) struct Weave {
    pub(super) pieces: Vec<Piece>,
    pub(super) nesting: Nesting,
    /// The ids of the nodes that have held text. Empty, one may look like an object.
    lines: HashSet<u64>,
    /// For each entry so far, whether it is undone.
    undone: Vec<bool>,
    /// How many of them have been merged, and whether the later ones count as undone.
    merged: usize,
    by_undone: bool,
    merges: u32,
    /// How many keys have been given to nodes. They count down from [`ROOT`].
    nodes: u64,
    work: usize,
}

impl Weave {
    /// Comes before each entry is applied. `items` lists the document as it is then.
    pub fn before_entry(
        &mut self,
        entry: Treatment,
        attribution: &Attribution,
        items: impl FnOnce() -> Vec<Item>,
    ) -> Result<(), Limit> {
        // Text tells who wrote it, so an agent that only adds some needs no merge of its own.
        let by_undone = match entry {
            Treatment::Kept => false,
            Treatment::UndoneInsertion => self.by_undone,
            Treatment::Undone => true,
        };
        if self.undone.is_empty() || by_undone != self.by_undone {
            self.merge(attribution, items())?;
        }
        self.by_undone = by_undone;
        self.undone.push(entry != Treatment::Kept);
        Ok(())
    }

    /// The root of the document, with what the revert does to it.
    pub fn finish(mut self, attribution: &Attribution, items: Vec<Item>) -> Result<Part, Limit> {
        self.merge(attribution, items)?;
        Ok(outcome::of(&self))
    }

    /// Takes in what the entries since the last call have done.
    fn merge(&mut self, attribution: &Attribution, items: Vec<Item>) -> Result<(), Limit> {
        let by_undone = self.by_undone;
        let new = self.identify(attribution, items, by_undone);
        let bytes: usize = new.iter().map(|piece| piece.text.len()).sum();
        self.work += self.pieces.len() + new.len() + bytes / 256;
        Limit::RevertWork.check(self.work)?;

        let [mut old, mut new] = cut_alike([mem::take(&mut self.pieces), new]);
        let pairing = pair(&old, &mut new, by_undone);
        self.give_keys(&old, &mut new, &pairing);
        self.nesting.observe(&new, self.merges == 0);
        let mut staying = pairing.staying.iter().peekable();
        for (index, (piece, earlier)) in new.iter_mut().zip(&pairing.earlier).enumerate() {
            let stays = staying.next_if(|it| it.new == index).is_some();
            match earlier {
                Some(earlier) => piece.inherit(&mut old[*earlier], stays, by_undone),
                None => piece.is_added = piece.is_written,
            }
        }
        if by_undone {
            note_splits_and_joins(&old, &mut new, &pairing);
        } else {
            note_lines_of_written_text(&mut new, &pairing);
        }
        self.pieces = interleave(old, new, &pairing, by_undone);
        (self.merged, self.merges) = (self.undone.len(), self.merges + 1);
        Ok(())
    }

    fn identify(
        &mut self,
        attribution: &Attribution,
        items: Vec<Item>,
        by_undone: bool,
    ) -> Vec<Piece> {
        let is_undone = |stamp: u32| {
            (stamp as usize).checked_sub(1).is_some_and(|at| self.undone.get(at) == Some(&true))
        };
        let is_added =
            |id| by_undone || stamp_of(id) as usize > self.merged && is_undone(stamp_of(id));
        let (mut pieces, mut lines) = (Vec::with_capacity(items.len()), HashSet::new());
        for Item { id, parent, role, text, properties } in items {
            let role =
                if role == Role::Atom && self.lines.contains(&id) { Role::Line } else { role };
            lines.extend((role == Role::Line).then_some(id));
            let is_inline = matches!(role, Role::Text | Role::Atom) && lines.contains(&parent);
            let piece = |key, id, text, writer| Piece {
                key,
                id,
                role,
                text,
                parent,
                properties: properties.clone(),
                is_inline,
                born: self.merges,
                is_written: is_added(id) || is_undone(writer),
                is_added: is_added(id),
                is_reformatted: false,
                removal: None,
                is_latest: true,
                undone: None,
            };
            if role == Role::Text {
                pieces.extend(attribution.identify(id, text.len()).map(|(range, key, writer)| {
                    let (id, is_whole) = (id + range.start as u64, range.len() == text.len());
                    piece(key, id, if is_whole { text.clone() } else { text[range].into() }, writer)
                }));
                continue;
            }
            let rewritten = ATOM_OFFSETS.iter().filter(|_| role == Role::Atom).find_map(|offset| {
                let (_, key, writer) = attribution.identify(id + offset, 1).next()?;
                Some((key.checked_sub(*offset).filter(|key| *key != id)?, writer))
            });
            let (key, writer) = rewritten.unwrap_or((id, 0));
            pieces.push(piece(key, id, text, writer));
        }
        self.lines.extend(pieces.iter().filter(|it| it.is_inline).map(|it| it.parent));
        pieces
    }

    /// Until now the new pieces name their parents by id.
    fn give_keys(&mut self, old: &[Piece], new: &mut [Piece], pairing: &Pairing) {
        let mut keys = HashMap::from([(ROOT, ROOT)]);
        for (piece, earlier) in new.iter_mut().zip(&pairing.earlier) {
            piece.parent = keys[&piece.parent];
            if let Some(earlier) = earlier {
                piece.key = old[*earlier].key;
            } else if !matches!(piece.role, Role::Text | Role::Atom) {
                self.nodes += 1;
                piece.key = ROOT - self.nodes;
            }
            keys.extend((piece.role != Role::Text).then_some((piece.id, piece.key)));
        }
    }
}

fn note_splits_and_joins(old: &[Piece], new: &mut [Piece], pairing: &Pairing) {
    let written = old.iter().filter(|it| it.role == Role::Line && it.is_written).map(|it| it.key);
    let written = HashSet::<_>::from_iter(written);
    let inline = pairing.staying.iter().filter(|it| old[it.old].is_inline && new[it.new].is_inline);
    for pair in Vec::from_iter(inline).windows(2) {
        let (one, next) = (pair[0], pair[1]);
        let (former, line) = (old[next.old].parent, new[next.new].parent);
        match (old[one.old].parent == former, new[one.new].parent == line) {
            (true, false) => new[one.new].undone().split = Some(line),
            (false, true) if !written.contains(&former) => {
                new[next.new].undone().joined = Some(former)
            }
            _ => {}
        }
    }
}

/// A line that a kept entry split off goes with its text, if that is to go.
fn note_lines_of_written_text(new: &mut [Piece], pairing: &Pairing) {
    for index in 1..new.len() {
        if let [line, first] = &mut new[index - 1..=index]
            && (first.is_inline && first.is_written && first.parent == line.key)
            && pairing.earlier[index - 1].is_none()
        {
            (line.is_written, line.is_added) = (true, true);
        }
    }
}
