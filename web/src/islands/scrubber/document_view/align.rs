//! Which blocks of one version can stay for the next.

/// For each of `new`, the index in `old` of an equal key. The indexes rise.
///
/// It may keep fewer than a diff would, but takes little time however much has changed.
pub fn align(old: &[u64], new: &[u64]) -> Vec<Option<usize>> {
    let sorted = |keys: &[u64]| {
        let mut places = Vec::from_iter(keys.iter().copied().zip(0_usize..));
        places.sort_unstable();
        places
    };
    // A key that comes again, such as a blank line's, says little about where the two lists meet.
    let distance = |places: &[(u64, usize)], key: u64, from: usize| {
        let rest = &places[places.partition_point(|place| *place < (key, from))..];
        let mut ahead = rest.iter().take_while(|(found, _)| *found == key);
        ahead.next().map(|(_, index)| (ahead.next().is_some(), index - from))
    };
    let (in_old, in_new) = (sorted(old), sorted(new));
    let (mut sources, mut at) = (Vec::new(), 0);
    while let Some(&key) = new.get(sources.len()) {
        // Either blocks were removed before this one, or it was inserted: whichever is less.
        let inserted = || distance(&in_new, old[at], sources.len());
        match distance(&in_old, key, at) {
            Some((_, 0)) => {
                sources.push(Some(at));
                at += 1;
            }
            Some(removed) if inserted().is_none_or(|inserted| removed <= inserted) => at += 1,
            _ => sources.push(None),
        }
    }
    sources
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn blocks_stay_around_changes_and_between_them() {
        for (old, new, kept) in [
            ("a_b_c_d", "x_b_c_y", "._b_c_."),
            ("a_b_c", "x_a_b_c", "..a_b_c"),
            ("a_b_c", "b_c", "b_c"),
            ("_a_b_c_d", "b_c_d", "b_c_d"),
            ("a_b_c_d", "x_y_a_b_c_d", "....a_b_c_d"),
            ("abcde", "bcdea", "bcde."),
            ("abcde", "eabcd", ".abcd"),
            ("", "ab", ".."),
            ("ab", "", ""),
        ] {
            let keys = |text: &str| Vec::from_iter(text.bytes().map(u64::from));
            let sources = align(&keys(old), &keys(new));
            assert!(sources.iter().flatten().is_sorted_by(|a, b| a < b));
            let letter = |source: &Option<usize>| source.map_or(".", |index| &old[index..=index]);
            assert_eq!(String::from_iter(sources.iter().map(letter)), kept, "{old} to {new}");
        }
    }
}
