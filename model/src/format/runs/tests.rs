use proptest::{collection::vec, prelude::*};

use super::*;
use crate::{Seq, Timestamp, format::laws};

fn edit(seq: u32) -> Edit {
    Edit { seq: Seq::from(seq), user_id: None, at: Timestamp::MIN }
}

/// The same rules, one character at a time.
struct Naive(Vec<(char, Origin)>);

impl Naive {
    /// The index and the offset of each character that is present, then of the end.
    fn places(&self) -> Vec<(usize, usize)> {
        let (mut places, mut offset) = (Vec::new(), 0);
        for (index, (char, origin)) in self.0.iter().enumerate() {
            if !matches!(origin, Origin::Deleted(_)) {
                places.push((index, offset));
                offset += char.len_utf16();
            }
        }
        places.push((self.0.len(), offset));
        places
    }
}

proptest! {
    #![proptest_config(laws::seeded(48))]

    #[test]
    fn runs_agree_with_a_list_of_characters(
        start in "[ab😀é]{0,600}",
        steps in vec((0..1000_usize, 0..9_usize, "[xy😀]{0,3}"), 0..40),
        purpose in prop_oneof![Just(Purpose::Blame), Just(Purpose::Diff)],
    ) {
        let mut runs = Runs::new(&start, &Origin::Base);
        let mut naive = Naive(start.chars().map(|char| (char, Origin::Base)).collect());
        for (edit, (place, count, text)) in (1..).map(edit).zip(steps) {
            let places = naive.places();
            let first = place % places.len();
            let ((from, at), (to, end)) = (places[first], places[(first + count).min(places.len() - 1)]);
            runs.delete(at, end - at, &edit, purpose).unwrap();
            runs.insert(at, &text, &edit).unwrap();

            let left = naive.0[from..to].iter().filter_map(|(char, origin)| match origin {
                Origin::Base if purpose == Purpose::Diff => Some((*char, Origin::Deleted(edit.clone()))),
                Origin::Deleted(_) => Some((*char, origin.clone())),
                _ => None,
            });
            let typed = text.chars().map(|char| (char, Origin::Inserted(edit.clone())));
            let replacement = Vec::from_iter(left.chain(typed));
            naive.0.splice(from..to, replacement);
        }
        let chars = runs.pieces().flat_map(|(text, origin)| text.chars().map(|char| (char, origin.clone())));
        prop_assert_eq!(Vec::from_iter(chars), naive.0);
    }
}

#[test]
fn the_tree_stays_shallow_wherever_edits_fall() {
    let places: [fn(usize) -> usize; 4] =
        [|_| 0, |width| width, |width| width / 2, |width| width * 7919 % 4099 % (width + 1)];
    for place in places {
        let mut runs = Runs::default();
        for seq in 0..4096 {
            runs.insert(place(runs.width()), "x", &edit(seq)).unwrap();
        }
        // An AVL tree of n nodes is at most 1.44 log₂ n high.
        assert!(runs.0.height() <= 17, "{}", runs.0.height());
        runs.delete(8, 4080, &edit(0), Purpose::Blame).unwrap();
        assert!(runs.0.height() <= 5, "{}", runs.0.height());
    }
}

#[test]
fn an_offset_must_lie_between_characters() {
    let cut = |at| Runs::new("A😀B", &Origin::Base).split_off(at).map(|after| after.width());
    assert_eq!(cut(3), Ok(1));
    assert_eq!(cut(2), Err(inside_a_pair(2)));
    assert_eq!(cut(5), Err(past_the_end(5, 4)));
}
