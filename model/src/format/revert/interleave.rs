//! Putting the pieces of a later version among those of the weave.

use std::collections::HashMap;

use super::{Role, pairing::Pairing, piece::Piece};
use crate::attribution::Match;

/// The old pieces that do not stay are marked as removed, and come before the new ones beside them.
pub fn interleave(
    mut old: Vec<Piece>,
    new: Vec<Piece>,
    pairing: &Pairing,
    by_undone: bool,
) -> Vec<Piece> {
    let guests = if by_undone { Vec::new() } else { follow_neighbours(&mut old, &new, pairing) };
    let mut merged = Vec::with_capacity(old.len().max(new.len()));
    let end = Match { old: old.len(), new: new.len(), len: 0 };
    let mut beside = HashMap::<_, Vec<_>>::new();
    let mut is_guest = vec![false; old.len()];
    for (index, side) in guests {
        beside.entry(side).or_default().push(old[index].clone());
        is_guest[index] = true;
    }
    let (mut old, mut new) = (old.into_iter().zip(is_guest), new.into_iter().enumerate());
    let mut done = (0, 0);
    for next in pairing.staying.iter().chain([&end]) {
        let gap = merged.len();
        for (gone, _) in old.by_ref().take(next.old - done.0).filter(|(_, is_guest)| !is_guest) {
            merged.push(Piece { removal: gone.removal.or(Some(by_undone)), ..gone });
        }
        let added = merged.len();
        for (index, piece) in new.by_ref().take(next.new - done.1) {
            merged.extend(beside.remove(&Side::Before(index)).into_iter().flatten());
            merged.push(piece);
            merged.extend(beside.remove(&Side::After(index)).into_iter().flatten());
        }
        if let Some(first) = lost_lines(&merged[..added], gap).filter(|_| !by_undone) {
            merged[first..].rotate_left(added - first);
        }
        merged.extend(old.next().and(new.next()).map(|(_, piece)| piece));
        done = (next.old + 1, next.new + 1);
    }
    merged
}

/// Where a text has no nodes for its lines: the first piece from `gap` on with which undone entries
/// removed the lines after one. What is typed at the end of that line comes before it.
fn lost_lines(pieces: &[Piece], gap: usize) -> Option<usize> {
    let is_in_line = !pieces[..gap].last()?.text.ends_with('\n');
    let first = (gap..pieces.len()).find(|it| pieces[*it].removal == Some(true))?;
    (is_in_line && !pieces[first].is_inline && pieces[first].text.starts_with('\n'))
        .then_some(first)
}

/// Of a new piece.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Side {
    Before(usize),
    After(usize),
}

/// What undone entries removed goes where kept ones have since put its neighbours. Gives those old
/// pieces whose neighbours have moved, and has all in the parents that they have then.
fn follow_neighbours(old: &mut [Piece], new: &[Piece], pairing: &Pairing) -> Vec<(usize, Side)> {
    // For each old piece that is still there: the new one, and whether it stays in its place.
    let mut later = vec![None; old.len()];
    for (index, earlier) in pairing.earlier.iter().enumerate() {
        earlier.filter(|it| old[*it].is_present()).inspect(|it| later[*it] = Some((index, false)));
    }
    pairing.staying.iter().for_each(|it| later[it.old] = Some((it.new, true)));
    let neighbours = |order: &mut dyn Iterator<Item = usize>| {
        let (mut nearest, mut found) = (HashMap::new(), Vec::new());
        for index in order {
            if let Some(later) = later[index] {
                nearest.insert(old[index].parent, later);
            } else if old[index].removal == Some(true) {
                found.push((index, nearest.get(&old[index].parent).copied()));
            }
        }
        found
    };
    let (before, after) = (neighbours(&mut (0..old.len())), neighbours(&mut (0..old.len()).rev()));

    let mut guests = Vec::new();
    for ((index, before), (_, after)) in before.into_iter().zip(after.into_iter().rev()) {
        let staying = [before, after].into_iter().flatten().find(|(_, stays)| *stays);
        let Some((host, stays)) = staying.or(before).or(after) else { continue };
        let (piece, parent) = (&mut old[index], new[host].parent);
        let lies_between = before.zip(after).is_some_and(|(before, after)| {
            [before, after].iter().all(|(it, _)| new[*it].parent == parent)
        });
        let fits = match piece.role {
            _ if piece.is_inline => new[host].is_inline,
            Role::Text => true,
            _ => lies_between && new[host].type_name() == piece.type_name(),
        };
        if fits {
            piece.parent = parent;
        }
        if !stays && piece.parent == parent {
            guests.push((
                index,
                if before.is_some() { Side::After(host) } else { Side::Before(host) },
            ));
        }
    }
    guests
}
