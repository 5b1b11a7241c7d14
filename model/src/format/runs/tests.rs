use proptest::{collection::vec, prelude::*};

use super::*;
use crate::format::laws;

fn numbered<'a>(pieces: impl IntoIterator<Item = (&'a str, u64)>) -> Vec<(char, u64)> {
    let each = |(text, id): (&'a str, u64)| {
        text.char_indices().map(move |(at, char)| (char, id + at as u64))
    };
    pieces.into_iter().flat_map(each).collect()
}

proptest! {
    #![proptest_config(laws::seeded(48))]

    #[test]
    fn runs_agree_with_a_list_of_characters(
        start in "[ab😀é]{0,600}",
        steps in vec((0..1000_usize, 0..9_usize, "[xy😀]{0,3}"), 0..40),
    ) {
        let (mut runs, mut list) = (Runs::new(&start, 0), numbered([(&*start, 0)]));
        let width = |list: &[(char, u64)]| list.iter().map(|(char, _)| char.len_utf16()).sum();
        for (id, (place, count, text)) in (1..).map(|step| step << 32).zip(steps) {
            let from = place % (list.len() + 1);
            let to = list.len().min(from + count);
            let removed = runs.splice(width(&list[..from]), width(&list[from..to]), &text, id).unwrap();
            let expected = Vec::from_iter(list.splice(from..to, numbered([(&*text, id)])));
            prop_assert_eq!(numbered(removed.pieces()), expected);
        }
        prop_assert_eq!(numbered(runs.pieces()), list);
    }
}

#[test]
fn the_tree_stays_shallow_wherever_edits_fall() {
    let places: [fn(usize) -> usize; 4] =
        [|_| 0, |width| width, |width| width / 2, |width| width * 7919 % 4099 % (width + 1)];
    for place in places {
        let mut runs = Runs::default();
        for id in 0..4096 {
            runs.splice(place(runs.width()), 0, "x", id).unwrap();
        }
        // An AVL tree of n nodes is at most 1.44 log₂ n high.
        assert!(runs.0.height() <= 17, "{}", runs.0.height());
        runs.splice(8, 4080, "", 0).unwrap();
        assert!(runs.0.height() <= 5, "{}", runs.0.height());
    }
}

#[test]
fn an_offset_must_lie_between_characters() {
    let cut = |at| Runs::new("A😀B", 0).split_off(at).map(|after| after.width());
    assert_eq!(cut(3), Ok(1));
    assert_eq!(cut(2), Err(inside_a_pair(2)));
    assert_eq!(cut(5), Err(past_the_end(5, 4)));
}
