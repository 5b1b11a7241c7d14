//! Short binary values, such as Yjs updates, laid out to compress.
//!
//! Values of one length mostly have one layout, and differ in a clock and a character. So the bytes
//! at one position of all those values go together, each as its difference from the one before.

use super::take;

/// Longer values follow the short ones, as they are.
const LONGEST: usize = 64;
/// Only this many lead a column in that way, which bounds the memory that it takes.
const MOST: usize = 1 << 16;

pub(super) fn transpose(lengths: &[u8], values: &[u8]) -> Option<Vec<u8>> {
    let mut column = Vec::with_capacity(values.len());
    walk(lengths, values.len(), |at, before| {
        column.push(values[at].wrapping_sub(before.map_or(0, |before| values[before])));
    })?;
    Some(column)
}

pub(super) fn restore(lengths: &[u8], column: &[u8]) -> Option<Vec<u8>> {
    let (mut values, mut read) = (vec![0_u8; column.len()], 0);
    walk(lengths, column.len(), |at, before| {
        values[at] = column[read].wrapping_add(before.map_or(0, |before| values[before]));
        read += 1;
    })?;
    Some(values)
}

/// Visits each of the values' `size` bytes in the column's order, with the byte that it is told
/// from. `None`, before any visit, if the lengths do not add up to `size`.
fn walk(lengths: &[u8], size: usize, mut visit: impl FnMut(usize, Option<usize>)) -> Option<()> {
    let (mut by_length, mut is_short) = (vec![Vec::new(); LONGEST + 1], vec![false; size]);
    let (mut unread, mut start, mut count) = (lengths, 0_usize, 0);
    while !unread.is_empty() {
        let length: usize = take(&mut unread)?;
        let value = is_short.get_mut(start..start.checked_add(length)?)?;
        if length <= LONGEST && count < MOST {
            value.fill(true);
            by_length[length].push(start);
            count += 1;
        }
        start += length;
    }
    (start == size).then_some(())?;
    for (length, starts) in by_length.iter().enumerate() {
        for position in 0..length {
            let mut before = None;
            for at in starts.iter().map(|start| start + position) {
                visit(at, before.replace(at));
            }
        }
    }
    (0..size).filter(|at| !is_short[*at]).for_each(|at| visit(at, None));
    Some(())
}
