//! Telling what stayed in its place from what was moved.

use super::matching::Match;

/// For each match, whether it is among the heaviest set that is in the same order in both texts.
/// The matches must be in the order of the new text.
pub fn in_place(matches: &[Match], weight: impl Fn(usize) -> u128) -> Vec<bool> {
    if matches.is_sorted_by_key(|it| it.old) {
        return vec![true; matches.len()];
    }
    let mut starts = Vec::from_iter(matches.iter().map(|it| it.old));
    starts.sort_unstable();
    // A Fenwick tree over the order in the old text: the heaviest chain, and its last match.
    let mut heaviest = vec![(0, None); matches.len() + 1];
    let before = |heaviest: &[(u128, Option<usize>)], rank: usize| {
        let ranks = std::iter::successors(Some(rank), |at| (*at > 0).then(|| at & (at - 1)));
        ranks.map(|at| heaviest[at]).max().unwrap_or_default()
    };
    let mut previous = Vec::with_capacity(matches.len());
    for (index, found) in matches.iter().enumerate() {
        let mut rank = starts.partition_point(|start| *start < found.old);
        let (sum, last) = before(&heaviest, rank);
        previous.push(last);
        rank += 1;
        while let Some(best) = heaviest.get_mut(rank) {
            *best = (sum + weight(index), Some(index)).max(*best);
            rank += 1 << rank.trailing_zeros();
        }
    }
    let mut stays = vec![false; matches.len()];
    let (_, last) = before(&heaviest, matches.len());
    std::iter::successors(last, |index| previous[*index]).for_each(|index| stays[index] = true);
    stays
}
