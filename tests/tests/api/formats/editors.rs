//! Two users in each real editor. Each types an alphabet of their own, so a letter tells who wrote
//! it. Each version's content must be what the editor had.

use std::collections::BTreeMap;

use annals_model::{Entry, FormatName, Json, Plan, Purpose, Seq};
use annals_tests::*;
use serde::Deserialize;

/// The most actions in one document.
const LONGEST: u64 = 250;
/// What every editor does besides the commands of its toolbar.
const ACTIONS: [&str; 12] = [
    "key",
    "phrase",
    "replace",
    "delete",
    "backspace",
    "join",
    "split",
    "cut",
    "paste",
    "drag",
    "undo",
    "redo",
];

#[derive(Deserialize)]
struct History {
    editor: String,
    seed: u64,
    format: FormatName,
    /// The first one, as JSON text.
    snapshot: String,
    alphabets: BTreeMap<String, String>,
    commands: Vec<String>,
    /// How many actions were left out, by reason.
    dropped: BTreeMap<String, u64>,
    versions: Vec<Version>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Version {
    user_id: String,
    patches: Value,
    action: String,
    /// What the editor showed after it.
    text: String,
    json: Value,
}

impl History {
    fn entries(&self) -> impl Iterator<Item = Value> {
        self.versions.iter().zip(1..).map(|(it, seq): (_, u64)| {
            json!({"seq": seq, "clientId": it.user_id, "userId": it.user_id, "patches": it.patches})
        })
    }

    fn text(&self, seq: usize) -> &str {
        seq.checked_sub(1).map_or("", |index| &self.versions[index].text)
    }

    /// y-quill does not store an editor's last line feed, so editors differ in how many they show.
    fn is_same(&self, one: &str, other: &str) -> bool {
        one == other
            || self.editor == "quill" && one.trim_end_matches('\n') == other.trim_end_matches('\n')
    }

    /// Says how the `spans` of a blame at `seq` differ from the editor's text and its writers.
    fn check(&self, seq: usize, spans: &Value) -> Result<(), String> {
        let mut shown = String::new();
        for span in spans.as_array().unwrap() {
            for letter in span["text"].as_str().unwrap().chars() {
                match self.alphabets.iter().find(|(_, letters)| letters.contains(letter)) {
                    Some((writer, _)) if span["userId"] != **writer => {
                        shown.extend(['[', letter, ']'])
                    }
                    _ => shown.push(letter),
                }
            }
        }
        let Version { user_id, action, text, .. } = &self.versions[seq - 1];
        if self.is_same(&shown, text) {
            return Ok(());
        }
        let (seed, before, shown) = (self.seed, self.text(seq - 1), shown.replace("][", ""));
        Err(format!(
            "history {seed}, seq {seq}: {action} by {user_id}\n  before: {before:?}\n  editor: \
             {text:?}\n  Annals, with wrong writers in brackets: {shown:?}"
        ))
    }

    fn stored_entries(&self) -> Vec<Entry> {
        let stored = |(mut entry, seq): (Value, u64)| {
            entry["createdAt"] = seq.into();
            serde_json::from_str(&entry.to_string()).unwrap()
        };
        self.entries().zip(1..).map(stored).collect()
    }

    /// The head, by a blame that goes on from the cached origins of each tenth version.
    fn check_from_origins(&self) -> Result<(), String> {
        let (entries, start) = (self.stored_entries(), Json::parse(&self.snapshot).unwrap());
        let blame = |plan: Plan, skipped: usize| {
            let mut replica = self.format.replayer().unwrap().unwrap().open(&start).unwrap();
            entries[..skipped].iter().for_each(|entry| replica.apply(&entry.patches).unwrap());
            let track = self.format.capabilities().unwrap().track;
            let mut tracker = track(&replica.snapshot().unwrap(), Purpose::Blame).unwrap();
            tracker.plan(plan, Seq::ZERO.plus(skipped as u64));
            entries[skipped..].iter().for_each(|entry| tracker.apply(entry).unwrap());
            tracker.blame(Seq::ZERO).unwrap()
        };
        for (index, Entry { seq, .. }) in entries.iter().enumerate().step_by(10) {
            let (mut first, mut second) = (Plan::default(), Plan::default());
            let origins = first.want_origins(*seq);
            let expected = blame(first, 0);
            second.go_on_from(serde_json::from_value(json!(origins.get())).unwrap());
            // Only Yjs needs the overlap, which is longer than these histories.
            let skipped = if self.format.as_str() == "yjs" { 0 } else { index };
            if blame(second, skipped) != expected {
                return Err(format!(
                    "history {}: the origins at {seq} change the blame",
                    self.seed
                ));
            }
        }
        Ok(())
    }

    /// Every version, in one pass of the tracker that the server and the browser run.
    fn check_in_one_pass(&self) -> Result<(), String> {
        let track = self.format.capabilities().unwrap().track;
        let mut tracker = track(&Json::parse(&self.snapshot).unwrap(), Purpose::Blame).unwrap();
        for (entry, seq) in self.stored_entries().iter().zip(1..) {
            tracker.apply(entry).unwrap();
            self.check(seq, &json!(tracker.blame(Seq::ZERO).unwrap()))?;
        }
        Ok(())
    }

    /// Every `step`th version from the head back, and the diff of each third of the history.
    fn check_through_the_api(&self, t: &Tenant, step: usize) -> Result<(), String> {
        let (doc, head) = (self.seed.to_string(), self.versions.len());
        let Self { format, snapshot, .. } = self;
        t.put(
            &format!("/v1/docs/{doc}"),
            format!(r#"{{"format":"{format}","snapshot":{snapshot}}}"#),
        )
        .ok();
        t.append(&doc, self.entries()).ok();
        for seq in (1..=head).filter(|seq| (head - seq).is_multiple_of(step)) {
            self.check(seq, &t.get(&format!("/v1/docs/{doc}/blame?seq={seq}")).ok()["spans"])?;
        }
        for [from, to] in [0, 1, 2].map(|third| [third, third + 1].map(|it| it * head / 3)) {
            let diff = t.get(&format!("/v1/docs/{doc}/diff?from={from}&to={to}")).ok();
            for (seq, without) in [(from, "insert"), (to, "delete")] {
                let side = diff.array("changes").iter().filter(|it| it["op"] != without);
                let side = String::from_iter(side.filter_map(|it| it["text"].as_str()));
                let text = self.text(seq);
                if !self.is_same(&side, text) {
                    return Err(format!(
                        "history {doc}, the side {seq} of the diff {from} to {to}\n  editor: \
                         {text:?}\n  Annals: {side:?}"
                    ));
                }
            }
        }
        self.check_content(t, &doc)
    }

    /// Every version as text, Markdown, HTML and JSON.
    fn check_content(&self, t: &Tenant, doc: &str) -> Result<(), String> {
        let version = |(it, seq): (&Version, u64)| json!({"seq": seq, "patches": it.patches, "text": it.text, "json": it.json});
        let versions = Vec::from_iter(self.versions.iter().zip(1..).map(version));
        let input = json!({"url": t.url(), "key": t.key(), "editor": self.editor, "doc": doc, "versions": versions});
        let outcome = editor_script("content/versions.ts", &input);
        let is_right = outcome == json!({"checked": versions.len(), "wrong": []});
        if is_right { Ok(()) } else { Err(format!("history {doc}, its content: {outcome}")) }
    }
}

fn every_letter_has_its_writer(editor: &str) {
    let (t, actions) = (tenant(), setting("ANNALS_TEST_ACTIONS", 90));
    let seeds = Vec::from_iter((0..actions.div_ceil(LONGEST)).map(|it| seed() * 1000 + it));
    // A process for each, since jsdom slows down with every editor that it has held.
    let generate = |seed| {
        let input = json!({"editor": editor, "seed": seed, "actions": actions.min(LONGEST)});
        History::deserialize(editor_script("histories/main.ts", &input)).unwrap()
    };
    let histories = Vec::from_iter(seeds.into_iter().map(generate));

    let faults = Vec::from_iter(histories.iter().enumerate().filter_map(|(index, history)| {
        // Each blame replays the log, so asking for all of them takes the square of its length.
        let step = if index == 0 { 1 } else { 200 };
        let in_process = history.check_in_one_pass().and_then(|()| history.check_from_origins());
        in_process.and_then(|()| history.check_through_the_api(&t, step)).err()
    }));
    let versions = Vec::from_iter(histories.iter().flat_map(|it| &it.versions));
    let dropped: u64 = histories.iter().flat_map(|it| it.dropped.values()).sum();
    let counts = format!("{} versions, {dropped} more actions left out", versions.len());
    println!("{editor}: {actions} actions, {counts}, {} histories with a fault", faults.len());
    assert!(faults.is_empty(), "{}", faults.join("\n"));

    // A short history of another seed may miss a few.
    if seed() == 1 || actions > LONGEST {
        let all = ACTIONS.into_iter().chain(histories[0].commands.iter().map(String::as_str));
        let missed =
            Vec::from_iter(all.filter(|name| !versions.iter().any(|it| it.action == *name)));
        assert!(missed.is_empty(), "{editor} never did {missed:?}");
    }
}

#[test]
fn in_tiptap() {
    every_letter_has_its_writer("tiptap");
}

#[test]
fn in_blocknote() {
    every_letter_has_its_writer("blocknote");
}

#[test]
fn in_lexical() {
    every_letter_has_its_writer("lexical");
}

#[test]
fn in_quill() {
    every_letter_has_its_writer("quill");
}

#[test]
fn in_slate() {
    every_letter_has_its_writer("slate");
}

#[test]
fn in_tiptap_without_yjs() {
    every_letter_has_its_writer("tiptap-steps");
}

#[test]
fn in_quill_without_yjs() {
    every_letter_has_its_writer("quill-deltas");
}
