use annals_model::{Patches, Snapshot, Timestamp, content::Origin};

use super::*;

const HEAD: u32 = 9000;

/// Each entry types the last digit of its seq at the end.
fn entry(seq: u32) -> Entry {
    let patches = format!(r#"[{{"at":{},"insert":"{}"}}]"#, seq - 1, seq % 10);
    Entry {
        seq: seq.into(),
        client_id: "c".parse().unwrap(),
        user_id: (seq % 7 > 2).then(|| "ann".parse().unwrap()),
        created_at: Timestamp::from_millis(i64::from(seq) * 900).unwrap(),
        patches: Patches::parse(&patches).unwrap(),
    }
}

fn typed(seq: u32) -> String {
    (1..=seq).map(|seq| (seq % 10).to_string()).collect()
}

fn windows(floor: u32) -> LogWindows {
    LogWindows::new(&"text".parse().unwrap(), floor.into()).unwrap()
}

/// Fetches all that is wanted at `seq`, from a server that sends `most` entries at a time.
fn fill(windows: &mut LogWindows, seq: u32, most: u32) -> Vec<u32> {
    let mut fetched = Vec::new();
    while let Some(from) = windows.lacking(seq.into(), HEAD.into(), &BTreeSet::new()) {
        let from = from.get() as u32;
        assert!(!fetched.contains(&from), "{from} again, after {fetched:?}");
        fetched.push(from);
        let snapshot = Snapshot { seq: from.into(), state: Json::of(&typed(from)).unwrap() };
        let to = (from + most).min(from / 2000 * 2000 + 2000).min(HEAD);
        windows.add(Window::pack(snapshot, (from + 1..=to).map(entry).collect()), seq.into());
    }
    fetched
}

#[track_caller]
fn check(windows: &mut LogWindows, seq: u32) {
    let (content, edit) = windows.seek(seq.into()).unwrap();
    assert_eq!(content.plain_text(), typed(seq), "at {seq}");
    assert_eq!(edit, (windows.floor < seq.into()).then(|| Edit::from(&entry(seq))));
}

#[test]
fn every_edge_replays_in_either_direction() {
    let mut windows = windows(130);
    assert_eq!(fill(&mut windows, 4500, 2000), [4000, 6000, 2000, 8000, 130]);
    let edges = [130, 131, 419, 420, 421, 1999, 2000, 2001, 2289, 2290, 8999, HEAD];
    edges.iter().chain(edges.iter().rev()).for_each(|seq| check(&mut windows, *seq));
    assert!(windows.seek((HEAD + 1).into()).is_none());
    windows.extend(entry(HEAD + 2), HEAD.into());
    windows.extend(entry(HEAD + 1), HEAD.into());
    check(&mut windows, HEAD + 1);
    assert!(windows.seek((HEAD + 2).into()).is_none(), "it came out of turn");
}

#[test]
fn a_full_reel_keeps_what_is_near_and_settles() {
    for (most_bytes, most_entries) in [(1, 2000), (400_000, 2000), (1, 10), (20_000, 10)] {
        let mut windows = LogWindows { most_bytes, ..windows(0) };
        for seq in [HEAD, 0, 4000, 4001, 5500, 1] {
            fill(&mut windows, seq, most_entries);
            check(&mut windows, seq);
            let largest = windows.windows.values().map(|held| held.bytes).max().unwrap();
            assert!(
                windows.bytes() <= most_bytes + 2 * largest,
                "{} bytes at {seq}",
                windows.bytes()
            );
        }
    }
}

#[test]
fn a_paste_of_what_was_cut_before_the_keyframe_is_not_the_pasters() {
    let by_bo = |seq: u32, patch: &str| {
        let patches = Patches::parse(&format!("[{patch}]")).unwrap();
        Entry { user_id: "bo".parse().ok(), patches, ..entry(seq) }
    };
    let snapshot = Snapshot { seq: 2000.into(), state: Json::of(&"").unwrap() };
    let entries = vec![
        by_bo(2001, r#"{"at":0,"insert":"her words"}"#),
        by_bo(2002, r#"{"at":9,"insert":"!"}"#),
    ];
    let mut windows = windows(0);
    windows.add(Window::pack(snapshot, entries), 2002.into());
    let (content, _) = windows.seek(2002.into()).unwrap();
    let credits = content.pieces().map(|(text, credit)| {
        (text, credit.origin != Origin::Base, credit.placed.as_ref().map(|edit| edit.seq.get()))
    });
    assert_eq!(Vec::from_iter(credits), [("her words", false, Some(2001)), ("!", true, None)]);
}
