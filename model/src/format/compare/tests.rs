use std::time::Duration;

use proptest::prelude::*;

use super::*;
use crate::{Json, format::laws, value::Value};

/// Checks that the hunks turn `old` into `new`, and returns their texts.
fn check<'a>(comparer: &mut Comparer, old: &'a str, new: &'a str) -> Vec<(&'a str, &'a str)> {
    let (hunks, mut built, mut done) = (comparer.words(old, new), String::new(), 0);
    for hunk in &hunks {
        built.extend([&old[done..hunk.old.start], &new[hunk.new.clone()]]);
        assert_eq!(built.len(), hunk.new.end);
        done = hunk.old.end;
    }
    assert!(built + &old[done..] == new, "{hunks:?}");
    hunks.into_iter().map(|hunk| (&old[hunk.old], &new[hunk.new])).collect()
}

fn words<'a>(old: &'a str, new: &'a str) -> Vec<(&'a str, &'a str)> {
    check(&mut Comparer { left: Duration::from_secs(600) }, old, new)
}

/// `count` words, which differ with `seed`.
fn prose(seed: u64, count: u64) -> String {
    let word = |index: u64| (index + seed).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 54;
    (0..count).map(|index| format!("w{} ", word(index * index))).collect()
}

#[test]
fn hunks_hold_whole_words() {
    assert_eq!(words("the cat sat", "the car sat"), [("cat", "car")]);
    assert_eq!(words("a red old door.", "a big new door!"), [("red old", "big new"), (".", "!")]);
    assert_eq!(words("one two", "one and two"), [("", "and ")]);
    assert_eq!(words("我喜欢猫", "我喜欢狗"), [("猫", "狗")]);
    assert_eq!(words("same", "same"), []);
}

#[test]
fn edits_far_apart_in_a_long_text_are_found_alone() {
    let middle = prose(1, 60_000);
    let [old, new] = ["old", "new"].map(|word| format!("{word} {middle}{word} {middle}{word}"));
    assert_eq!(words(&old, &new), [("old", "new"); 3]);

    let [old, new] = ["a", "bb"].map(|end| format!("{end}{}{end}", "x".repeat(500_000)));
    assert!(words(&old, &new).iter().map(|(_, new)| new.len()).sum::<usize>() < 2000);
}

#[test]
fn with_no_time_left_the_hunks_are_still_right() {
    let (old, new) = (prose(1, 60_000), prose(2, 60_000));
    for left in [Duration::ZERO, Duration::from_micros(1)] {
        let mut comparer = Comparer { left };
        check(&mut comparer, &old, &new);
        assert!(comparer.is_spent());
    }
}

#[test]
fn an_edited_item_is_paired_with_what_it_was_and_a_moved_one_with_nothing() {
    let print = |json| Fingerprint::of(&Value::read(&Json::parse(json).unwrap()).unwrap());
    let old = print(r#"["moved", "a", "b", "one two three four five six seven"]"#);
    let new = print(r#"["a", "b", "other words", "one two three four five six 7", "moved"]"#);
    let pairs = Comparer::for_size(0).pairs(&old.children, &new.children, |_, _| true);
    assert_eq!(pairs, [(1, 0), (2, 1), (3, 3)]);
}

proptest! {
    #![proptest_config(laws::seeded(300))]

    #[test]
    fn any_two_texts_are_compared(old in "[abéê \n😀😁語]{0,24}", new in "[abéê \n😀😁語]{0,24}") {
        words(&old, &new);
    }
}
