use proptest::{collection::vec, prelude::*};

use super::*;
use crate::{Op, Patches, Replayer, Seq, format::laws};

fn log(entries: &[&str]) -> Vec<Patches> {
    entries.iter().map(|patches| Patches::parse(patches).unwrap()).collect()
}

fn tracked(start: &str, log: &[Patches], purpose: Purpose) -> Box<dyn Tracker> {
    laws::tracked::<Text>(&Json::of(start).unwrap(), &laws::entries(log), purpose)
}

/// The patches of a restore, less its record.
fn restored(start: &str, log: &[Patches]) -> Vec<TextPatch> {
    let entry = laws::restore::<Text>(&Json::of(start).unwrap(), log);
    let mut patches: Vec<TextPatch> = serde_json::from_str(entry.as_str()).unwrap();
    patches.truncate(patches.len() - 2);
    patches
}

fn check(start: &str, patches: &str, expected: Result<&str, &str>) {
    let mut text = Replayer::of::<Text>().open(&Json::of(start).unwrap()).unwrap();
    match (text.apply(&Patches::parse(patches).unwrap()), expected) {
        (Ok(()), Ok(expected)) => {
            let snapshot = laws::check::<Text>(&Json::of(start).unwrap(), &log(&[patches]));
            assert_eq!(snapshot, Json::of(expected).unwrap());
        }
        (Err(error), Err(cause)) => assert!(error.to_string().contains(cause), "{error}"),
        (outcome, _) => panic!("{patches}: {outcome:?}, expected {expected:?}"),
    }
}

#[test]
fn offsets_are_utf16_units() {
    check("A😀B", r#"[{"at":4,"insert":"x"}]"#, Ok("A😀Bx"));
    check("A😀B", r#"[{"at":1,"delete":2,"insert":"\u0000\n\""}]"#, Ok("A\0\n\"B"));
    check("a\u{1}\\b", r#"[{"at":1,"delete":2},{"at":0}]"#, Ok("ab"));
}

#[test]
fn refusals_name_the_cause() {
    check("A😀B", r#"[{"at":2,"insert":"x"}]"#, Err("splits a surrogate pair"));
    check("A😀B", r#"[{"at":0,"delete":2}]"#, Err("splits a surrogate pair"));
    check("ab", r#"[{"at":0},{"at":3}]"#, Err("patches[1]: offset 3 is past the end"));
    check("ab", r#"[{"at":1,"delete":18446744073709551615}]"#, Err("past the end"));
    check("", r#"[{"at":0,"insert":"\ud800"}]"#, Err("insert: "));
    check("", r#"[{"at":0,"text":"a"}]"#, Err("unknown field `text`"));
}

#[test]
fn whole_numbers_may_be_spelt_as_floats() {
    check("abcd", r#"[{"at":1.0,"delete":2e0},{"at":-0.0,"delete":null}]"#, Ok("ad"));
    for at in ["1.5", "-1", r#""1""#] {
        check("ab", &format!(r#"[{{"at":{at}}}]"#), Err("expected a whole number, 0 or more"));
    }
    check("ab", r#"[{"at":1e30}]"#, Err("past the end"));
}

#[test]
fn blame_follows_each_character() {
    let log = log(&[
        r#"[{"at":1,"insert":"aa😀a"}]"#,
        r#"[{"at":2,"delete":1,"insert":"a"}]"#,
        r#"[{"at":0,"insert":"gone"}]"#,
        r#"[{"at":0,"delete":4},{"at":3,"insert":"!"}]"#,
    ]);
    let spans = tracked("<>", &log, Purpose::Blame).blame(Seq::ZERO).unwrap();
    let spans = Vec::from_iter(spans.iter().map(|span| {
        let user = span.user_id.as_ref().map_or("", |user| user.as_str());
        (span.text.as_deref().unwrap(), user, span.first_seq.get(), span.last_seq.get())
    }));
    let expected = [
        ("<", "", 0, 0),
        ("a", "ann", 1, 1),
        ("a", "bo", 2, 2),
        ("!😀a", "ann", 1, 4),
        (">", "", 0, 0),
    ];
    assert_eq!(spans, expected);
}

#[test]
fn a_diff_shows_retyped_text_and_hides_what_came_and_went() {
    let log = log(&[
        r#"[{"at":4,"delete":3},{"at":0,"insert":"gone"}]"#,
        r#"[{"at":0,"delete":4},{"at":4,"insert":"t"},{"at":5,"insert":"w"},{"at":6,"insert":"o"}]"#,
    ]);
    let tracker = tracked("one two.", &log, Purpose::Diff);
    let changes = tracker.diff().unwrap().0;
    let changes = Vec::from_iter(changes.iter().map(|change| {
        let user = change.user_id.as_ref().map_or("", |user| user.as_str());
        (change.op, change.text.as_deref().unwrap(), user)
    }));
    let expected = [
        (Op::Keep, "one ", ""),
        (Op::Delete, "two", "ann"),
        (Op::Insert, "two", "bo"),
        (Op::Keep, ".", ""),
    ];
    assert_eq!(changes, expected);
    assert_eq!(restored("one two.", &log), []);
}

#[test]
fn a_restore_touches_only_what_changed_and_shrinks_before_it_grows() {
    let log = log(&[r#"[{"at":0,"delete":3},{"at":4,"insert":"😀"}]"#]);
    let undo = Patches::of(&restored("one two three", &log)).unwrap();
    assert_eq!(undo.as_str(), r#"[{"at":4,"delete":2},{"at":0,"insert":"one"}]"#);
}

#[test]
fn a_restore_too_large_for_one_entry_bridges_short_gaps() {
    // The deleted text alone nearly fills an entry, so the patches for 100 commas cannot fit.
    let bulk = Limit::EntryBytes.max() as usize - 1000;
    let start = "x".repeat(bulk) + &" a,".repeat(100) + "end";
    let cut = |at, count| TextPatch { at, delete: Some(count), insert: None };
    let cuts = [cut(0, bulk)].into_iter().chain((1..=100).map(|at| cut(2 * at, 1)));
    let log = [Patches::of(&Vec::from_iter(cuts)).unwrap()];
    let patches = restored(&start, &log);
    let (mut text, count) = (Text::open(&Json::of(&start).unwrap()).unwrap(), patches.len());
    let cuts: Vec<TextPatch> = serde_json::from_str(log[0].as_str()).unwrap();
    cuts.into_iter().chain(patches).for_each(|patch| text.apply(patch).unwrap());
    assert!(text.content() == start && count < 10, "{count} patches");
}

#[test]
fn a_pruned_version_comes_back_in_whole_words() {
    let [present, wanted] = ["Some text", "Signed text"].map(|text| Json::of(text).unwrap());
    let restoring = Restoring { seq: 7.into(), is_pruned: true, ..Restoring::default() };
    let expected = [
        r#"{"at":0,"delete":4,"insert":"Signed"}"#,
        r#"{"at":0,"insert":"annals-restore:7"}"#,
        r#"{"at":0,"delete":16}"#,
    ];
    let patches = Text::restore(&present, &wanted, &restoring).unwrap();
    assert_eq!(Vec::from_iter(patches.each()), expected);
}

proptest! {
    #![proptest_config(laws::seeded(64))]

    #[test]
    fn the_laws_hold(
        start in "[ab\n\"é😀]{0,30}",
        entries in vec(vec((0..99_usize, 0..5_usize, "[ab\u{0}\\\\漢😀]{0,4}"), 0..4), 0..12),
    ) {
        let mut chars = Vec::from_iter(start.chars());
        let width = |chars: &[char]| chars.iter().map(|char| char.len_utf16()).sum();
        let mut patch = |(place, count, text): (usize, usize, String)| {
            let from = place % (chars.len() + 1);
            let to = chars.len().min(from + count);
            let (at, delete) = (width(&chars[..from]), Some(width(&chars[from..to])));
            chars.splice(from..to, text.chars());
            TextPatch { at, delete, insert: Some(text) }
        };
        let log = Vec::from_iter(entries.into_iter().map(|entry| {
            Patches::of(&Vec::from_iter(entry.into_iter().map(&mut patch))).unwrap()
        }));
        let last = laws::check::<Text>(&Json::of(&start).unwrap(), &log);
        prop_assert_eq!(last, Json::of(&String::from_iter(chars)).unwrap());
    }
}
