//! A format refuses a snapshot or a patch, or can then do all with it that the server will ask.

use annals_model::{
    Entry, FormatName, InputError, Json, Patches, Purpose, Replayer, Seq, Timestamp, render,
};
use annals_tests::{Value, json};
use base64::prelude::{BASE64_STANDARD, Engine};
use fastrand::Rng;

use super::{
    as_text,
    corpus::{HISTORIES, RANDOM_HISTORIES},
    fuzz,
    mutate::{self, pick},
};

/// A snapshot, and the patches of some entries after it.
type Case = (String, Vec<String>);

#[test]
fn text() {
    fuzz_format("text", 1000);
}

#[test]
fn json_patch() {
    fuzz_format("json-patch", 1000);
}

#[test]
fn slate() {
    fuzz_format("slate", 500);
}

#[test]
fn yjs() {
    fuzz_format("yjs", 500);
}

#[test]
fn prosemirror() {
    fuzz_format("prosemirror", 500);
}

#[test]
fn delta() {
    fuzz_format("delta", 1000);
}

fn fuzz_format(format: &str, cases: u64) {
    let replayer = format.parse::<FormatName>().unwrap().replayer().unwrap().unwrap();
    let mut moments: Vec<(Value, &[Value])> = Vec::new();
    for history in
        HISTORIES.iter().chain(&*RANDOM_HISTORIES).filter(|history| history.format == format)
    {
        let mut replica = replayer.open(&Json::of(&history.start).unwrap()).unwrap();
        for (index, patches) in history.log.iter().enumerate() {
            moments.push((replica.snapshot().unwrap().to().unwrap(), &history.log[index..]));
            replica.apply(&Patches::parse(&patches.to_string()).unwrap()).unwrap();
        }
    }
    let make = |rng: &mut Rng| {
        let ((snapshot, later), donor) = (pick(&moments, rng), pick(&moments, rng));
        let later = &later[..later.len().min(rng.usize(1..5))];
        let mut log = Vec::from_iter(later.iter().map(Value::to_string));
        if rng.u8(..4) == 0 {
            return (mutated(format, snapshot, &donor.0, rng), log);
        }
        let index = rng.usize(..log.len());
        log[index] = mutated(format, &later[index], &donor.1[0], rng);
        (snapshot.to_string(), log)
    };
    let show = |(snapshot, log): &Case| format!("{snapshot} {}", log.join(" "));
    fuzz(format, cases, make, show, |case| check(replayer, case));
}

/// A Yjs update is mostly changed under its base64.
fn mutated(format: &str, value: &Value, donor: &Value, rng: &mut Rng) -> String {
    if format != "yjs" || rng.u8(..10) == 0 {
        return as_text(&mutate::json(value, donor, rng));
    }
    let mut value = value.clone();
    let update = if value.is_array() { &mut value[0] } else { &mut value };
    let bytes = BASE64_STANDARD.decode(update.as_str().unwrap()).unwrap();
    *update = json!(BASE64_STANDARD.encode(mutate::bytes(&bytes, rng)));
    value.to_string()
}

/// As the server does, it keeps the entries before the first that is refused.
fn check(replayer: Replayer, (snapshot, log): &Case) -> bool {
    let Ok(snapshot) = Json::parse(snapshot) else { return false };
    let Ok(mut replica) = replayer.open(&snapshot) else { return false };
    let parsed = log.iter().map_while(|patches| Patches::parse(patches).ok());
    let entry = |(seq, patches): (u32, Patches)| Entry {
        seq: seq.into(),
        client_id: "c".parse().unwrap(),
        user_id: None,
        created_at: Timestamp::MIN,
        patches,
    };
    let accepted = parsed.take_while(|patches| replica.apply(patches).is_ok());
    let entries = Vec::from_iter((1..).zip(accepted).map(entry));
    check_accepted(replayer, &snapshot, &entries);
    entries.len() == log.len()
}

fn check_accepted(replayer: Replayer, snapshot: &Json, entries: &[Entry]) {
    let (capabilities, mut live) =
        (replayer.capabilities().unwrap(), replayer.open(snapshot).unwrap());
    let mut saved = live.snapshot().expect("a snapshot");
    for entry in entries {
        let mut reopened = replayer.open(&saved).expect("its own snapshot opens");
        reopened.apply(&entry.patches).expect("the entry applies after a reload too");
        live.apply(&entry.patches).expect("the entry applies again");
        saved = live.snapshot().expect("a snapshot");
        assert_eq!(reopened.matches(&saved), Ok(true), "a reload changes the state");
    }
    capabilities.readable.map(|read| read(&saved)).transpose().expect("readable content");
    let content = (capabilities.content)(&live);
    let text = content.plain_text();
    render::markdown(&content).and(render::html(&content)).expect("Markdown and HTML");

    let track = |purpose| {
        let mut tracker = (capabilities.track)(snapshot, purpose).expect("a tracker");
        entries.iter().for_each(|entry| tracker.apply(entry).expect("the tracker follows"));
        tracker
    };
    let spans = track(Purpose::Blame).blame(Seq::ZERO).expect("blame");
    if let Some(blamed) = spans.into_iter().map(|span| span.text).collect::<Option<String>>() {
        assert_eq!(blamed, text, "blame joins up to the text");
    }
    let diff = track(Purpose::Diff);
    diff.diff().expect("a diff");
    let json = (capabilities.editor_json)(&saved, None).expect("the editor's JSON");
    json.with_changes(&diff.content().expect("a diff's content"));

    let mut reverter = (capabilities.reverter)(snapshot).expect("a reverter");
    for entry in entries {
        reverter.apply(entry, entry.seq.get() % 2 == 1).expect("the reverter follows");
    }
    if let Some(revert) = unless_misfit(reverter.finish(1)).flatten() {
        replayer.open(&saved).unwrap().apply(&revert).expect("the revert applies");
    }

    let restore = (capabilities.restore)(&saved, snapshot, &Default::default());
    let Some(restore) = unless_misfit(restore) else { return };
    live.apply(&restore).expect("the restore applies");
    let is_one_line_feed = |it: &Json| it.as_str() == r#"{"ops":[{"insert":"\n"}]}"#;
    let keeps_line_feed = is_one_line_feed(&live.snapshot().unwrap())
        && replayer.open(snapshot).unwrap().snapshot().unwrap().as_str() == r#"{"ops":[]}"#;
    // A CRDT's snapshot holds its history too.
    assert!(
        replayer.commutes() || keeps_line_feed || live.matches(snapshot) == Ok(true),
        "the restore's content"
    );
}

/// ProseMirror takes some documents that break their schema, but no step can lead back to one.
fn unless_misfit<T>(outcome: Result<T, InputError>) -> Option<T> {
    match outcome {
        Err(InputError::Invalid(why))
            if why.contains("does not fit the") && why.contains("schema") =>
        {
            None
        }
        outcome => Some(outcome.expect("a restore or a revert")),
    }
}
