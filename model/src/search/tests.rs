use super::*;
use crate::{Seq, Snapshot, Timestamp};

fn state(json: &str) -> Snapshot {
    Snapshot { seq: Seq::ZERO, state: Json::parse(json).unwrap() }
}

fn entry(seq: u32, patches: Patches) -> Entry {
    let (client_id, user_id) = ("c".parse().unwrap(), format!("user-{seq}").parse().ok());
    Entry { seq: seq.into(), client_id, user_id, created_at: Timestamp::MIN, patches }
}

fn masked(passage: &str, text: &str) -> String {
    passage.parse::<Passage>().unwrap().replace_in(text, Fill::Mask).unwrap_or_default()
}

#[test]
fn case_normalization_and_white_space_make_no_difference() {
    assert_eq!(masked("STRASSE", "die Straße."), "die ██████.");
    assert_eq!(masked("ΟΔΟΣ", "οδος"), "████");
    assert_eq!(masked("cafe\u{301}", "CAFÉ!"), "████!");
    assert_eq!(masked("Việt", "vie\u{302}\u{323}t, viêt"), "██████, viêt");
    assert_eq!(masked("fine", "ﬁｎｅ"), "███");
    assert_eq!(masked(" a  b ", "a\u{a0}b a\n\nb ab"), "███ █\n\n█ ab");
    assert_eq!(masked("password", "pass\u{ad}word"), "█████████");
    assert_eq!(masked("k😀y", "k😀y"), "████");
    assert_eq!(masked("aba", "ababa"), "█████");
    assert_eq!(masked("été", "ete"), "");
}

#[test]
fn only_the_passage_changes_in_stored_json() {
    let json = r#"{"k\u0065y":"x\"s\u0065cret\/","n":1.0e0,"secret":[[],{}],"a":[{"text":"sec"},{"text":"ret!"}]}"#;
    let replaced = Finder::replace_in_state(
        &FormatName::OPAQUE,
        &"secret".parse().unwrap(),
        &state(json),
        Fill::Mask,
    );
    let expected = r#"{"k\u0065y":"x\"██████\/","n":1.0e0,"secret":[[],{}],"a":[{"text":"███"},{"text":"███!"}]}"#;
    assert_eq!(replaced.unwrap().unwrap().as_str(), expected);
}

/// Against looking at every version in turn.
#[test]
fn one_scan_finds_what_each_version_has() {
    use crate::format::text::TextPatch;
    for seed in 0..300 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let (passage, mut text, mut versions) = ("abca", String::from("cab"), Vec::new());
        let mut finder =
            Finder::new(&"text".parse().unwrap(), &passage.parse().unwrap(), &state(r#""cab""#))
                .unwrap();
        for seq in 1..=rng.u32(1..600) {
            let at = rng.usize(..=text.len());
            let delete = rng.usize(..=(text.len() - at).min(if text.len() > 12 { 3 } else { 1 }));
            let insert = String::from_iter(
                (0..rng.usize(..3)).map(|_| rng.choice(['a', 'b', 'c', 'd']).unwrap()),
            );
            text.replace_range(at..at + delete, &insert);
            let patch = TextPatch { at, delete: Some(delete), insert: Some(insert) };
            finder.apply(&entry(seq, Patches::of(&[patch]).unwrap())).unwrap();
            versions.extend(text.contains(passage).then_some(Seq::from(seq)));
        }
        let findings = finder.findings().unwrap();
        let found = Found::of("d".parse().unwrap(), finder.places(&findings));
        let found = found.map(|it| {
            (
                it.first_seq.unwrap(),
                it.last_seq.unwrap(),
                it.present,
                it.user_id.unwrap().to_string(),
            )
        });
        let expected = versions.first().map(|first| {
            (*first, versions[versions.len() - 1], text.contains(passage), format!("user-{first}"))
        });
        assert_eq!(found, expected, "seed {seed}");
    }
}

#[test]
fn a_text_that_cannot_be_searched_for_is_refused_without_being_quoted() {
    for (text, fault) in [
        (" \n\u{200b}".into(), "white space"),
        ("a█".into(), "one side"),
        ("ab".repeat(40), "times over"),
        (String::from_iter('a'..='z').repeat(400), "8192"),
    ] {
        let refusal = text.parse::<Passage>().unwrap_err().to_string();
        assert!(refusal.contains(fault) && !refusal.contains(&text), "{refusal}");
    }
}
