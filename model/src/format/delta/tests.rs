use proptest::{collection::vec, prelude::*};
use serde_json::{Value, json};

use super::Delta;
use crate::{Json, Limit, Patches, Replayer, format::laws};

const LAWS: laws::Laws = laws::Laws { rough_size: true, by_path: None };

fn check(start: Value, ops: &str, expected: Result<Value, &str>) {
    let start = Json::of(&json!({"ops": start})).unwrap();
    let patches = Patches::parse(&format!(r#"[{{"ops":{ops}}}]"#)).unwrap();
    match (Replayer::of::<Delta>().open(&start).unwrap().apply(&patches), expected) {
        (Ok(()), Ok(expected)) => {
            assert_eq!(
                LAWS.check::<Delta>(&start, &[patches]).to::<Value>().unwrap()["ops"],
                expected
            );
        }
        (Err(error), Err(cause)) => assert!(error.to_string().contains(cause), "{error}"),
        (outcome, expected) => panic!("{ops}: {outcome:?}, expected {expected:?}"),
    }
}

#[test]
fn an_embed_counts_as_one_and_a_null_takes_a_format_off() {
    check(
        json!([{"insert": "ab", "attributes": {"bold": true}}, {"insert": {"image": "a.png"}}, {"insert": "c\n"}]),
        r#"[{"retain":2,"attributes":{"bold":null}},{"delete":1},{"retain":1},{"retain":1,"attributes":{"header":1}}]"#,
        Ok(json!([{"insert": "abc"}, {"insert": "\n", "attributes": {"header": 1}}])),
    );
}

#[test]
fn halves_of_surrogate_pairs_may_complete_each_other() {
    let start = || json!([{"insert": "😀\n"}]);
    check(
        start(),
        r#"[{"retain":1},{"insert":"\ude03\ud83d"}]"#,
        Ok(json!([{"insert": "😃😀\n"}])),
    );
    check(
        start(),
        r#"[{"retain":1},{"insert":"\ude03"},{"delete":1}]"#,
        Ok(json!([{"insert": "😃\n"}])),
    );
    check(start(), r#"[{"retain":1},{"insert":"x"}]"#, Err("half of a surrogate pair"));
    check(start(), r#"[{"retain":1,"attributes":{"bold":true}}]"#, Err("half of a surrogate pair"));
    check(start(), r#"[{"delete":1}]"#, Err("half of a surrogate pair"));
}

#[test]
fn a_restore_of_an_empty_version_leaves_a_plain_last_line_feed() {
    let restored = |ops: Value| {
        let empty = Json::of(&json!({"ops": []})).unwrap();
        let created = Patches::of(&[json!({"ops": ops})]).unwrap();
        let mut delta = Replayer::of::<Delta>().open(&empty).unwrap();
        delta.apply(&created).unwrap();
        delta.apply(&laws::restore::<Delta>(&empty, &[created])).unwrap();
        delta.snapshot().unwrap().to::<Value>().unwrap()["ops"].take()
    };
    let heading = json!([{"insert": "Hi"}, {"insert": "\n", "attributes": {"header": 1}}]);
    assert_eq!(restored(heading), json!([{"insert": "\n"}]));
    assert_eq!(restored(json!([{"insert": "Hi"}])), json!([]));
}

#[test]
fn refusals_name_the_cause() {
    let start = || json!([{"insert": "ab\n"}]);
    check(
        start(),
        r#"[{"retain":4}]"#,
        Err("a retain of 4 at 0 is past the end of the document, which is 3 long"),
    );
    check(start(), r#"[{"retain":1},{"delete":1e30}]"#, Err("past the end"));
    check(start(), r#"[{"insert":1}]"#, Err("`insert` must be a string, or an object"));
    check(start(), r#"[{"insert":"a","delete":1}]"#, Err("one of `insert`, `retain` and `delete`"));
    check(start(), r#"[{"retain":1,"attributes":[]}]"#, Err("`attributes` must be an object"));
}

#[test]
fn a_format_that_would_multiply_past_the_limit_is_refused() {
    let runs = (0..20_000).map(|number| json!({"insert": "x", "attributes": {"n": number}}));
    let mut delta = Replayer::of::<Delta>()
        .open(&Json::of(&json!({"ops": Vec::from_iter(runs)})).unwrap())
        .unwrap();
    let change = json!({"ops": [{"retain": 20_000, "attributes": {"link": "x".repeat(100_000)}}]});
    assert_eq!(delta.apply(&Patches::of(&[change]).unwrap()), Err(Limit::StateBytes.into()));
}

proptest! {
    #![proptest_config(laws::seeded(64))]

    #[test]
    fn any_history_keeps_the_laws(edits in vec((0..100_usize, 0..5_usize, 0..6_usize, "[ab \né]{1,6}"), 1..8)) {
        let mut width = 5;
        let log = Vec::from_iter(edits.into_iter().map(|(at, count, kind, text)| {
            let at = at % width;
            let count = count.min(width - 1 - at);
            let (op, inserted, deleted) = match kind {
                0 => (json!({"delete": count}), 0, count),
                1 => (json!({"retain": count + 1, "attributes": {"bold": true, "list": "bullet"}}), 0, 0),
                2 => (json!({"insert": {"image": text}}), 1, 0),
                _ => (json!({"insert": text}), text.chars().count(), 0),
            };
            width = width + inserted - deleted;
            Patches::of(&[json!({"ops": [{"retain": at}, op]})]).unwrap()
        }));
        LAWS.check::<Delta>(&Json::of(&json!({"ops": [{"insert": "ab c\n"}]})).unwrap(), &log);
    }
}
