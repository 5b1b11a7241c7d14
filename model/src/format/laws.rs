//! What holds for every history of every built-in format.

use proptest::test_runner::{Config, RngSeed};

use super::{
    Attributable, Capabilities, Purpose, Replayer, Replica, Restoring, Tracker, restore::CLIENT,
};
use crate::{Change, ClientId, Entry, Json, Op, Patches, Plan, Seq, Timestamp, UserId};

/// The same `cases` on every run.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// Entries from seq 1, written in turn by `ann`, `bo` and `cy`.
pub fn entries(log: &[Patches]) -> Vec<Entry> {
    let authors = ["ann", "bo", "cy"].into_iter().cycle();
    let entry = |((seq, patches), user): ((u32, &Patches), &str)| Entry {
        seq: seq.into(),
        client_id: "editor".parse().unwrap(),
        user_id: Some(user.parse().unwrap()),
        created_at: Timestamp::MIN.plus_millis(seq.into()),
        patches: patches.clone(),
    };
    (1..).zip(log).zip(authors).map(entry).collect()
}

/// A tracker that has followed `entries` from `snapshot`.
pub fn tracked<F: Attributable>(
    snapshot: &Json,
    entries: &[Entry],
    why: Purpose,
) -> Box<dyn Tracker> {
    followed::<F>(snapshot, entries, why, Plan::default())
}

fn followed<F: Attributable>(
    snapshot: &Json,
    entries: &[Entry],
    why: Purpose,
    mut plan: Plan,
) -> Box<dyn Tracker> {
    let mut tracker = F::track(snapshot, why).unwrap();
    entries.iter().for_each(|entry| plan.expect(entry));
    tracker.plan(plan, entries.first().map_or(Seq::ZERO, |first| first.seq.minus(1)));
    for entry in entries {
        tracker.apply(entry).unwrap_or_else(|error| panic!("{why:?}, {entry:?}: {error}"));
    }
    tracker
}

/// Asserts that a blame of `entries` is the same if it goes on from its origins after `count` of them.
/// It then starts from `snapshot`, the state after the first `skipped`.
pub fn assert_resumes<F: Attributable>(
    (start, entries): (&Json, &[Entry]),
    (snapshot, skipped): (&Json, usize),
    count: usize,
) {
    let blame =
        |snapshot, entries: &[Entry], plan| {
            let content = followed::<F>(snapshot, entries, Purpose::Blame, plan).content().unwrap();
            // Origins lack a line feed that their version does not show, as around Slate's invalid nesting.
            let pieces = content.pieces().filter(|(text, _)| *text != "\n");
            Vec::from_iter(pieces.flat_map(|(text, it)| {
                text.chars().map(|c| (c, it.origin.clone(), it.placed.clone()))
            }))
        };
    let (mut whole, mut rest) = (Plan::default(), Plan::default());
    let origins = whole.want_origins(entries[count - 1].seq);
    let expected = blame(start, entries, whole);
    let stored = serde_json::to_string(origins.get().unwrap()).unwrap();
    rest.go_on_from(serde_json::from_str(&stored).unwrap());
    assert_eq!(blame(snapshot, &entries[skipped..], rest), expected, "after {count} entries");
}

/// The entry that brings `start` back after `log`, as version 0.
pub fn restore<F: Attributable>(start: &Json, log: &[Patches]) -> Patches {
    let mut replica = Replayer::of::<F>().open(start).unwrap();
    log.iter().for_each(|patches| replica.apply(patches).unwrap());
    F::restore(&replica.snapshot().unwrap(), start, &Restoring::default()).unwrap()
}

/// The entry that undoes the entries for which `is_undone` holds.
pub fn revert<F: Attributable>(
    start: &Json,
    entries: &[Entry],
    is_undone: impl Fn(&Entry) -> bool,
) -> Option<Patches> {
    let mut reverter = F::reverter(start).unwrap();
    entries.iter().for_each(|entry| reverter.apply(entry, is_undone(entry)).unwrap());
    reverter.finish(0x5eed).unwrap()
}

/// Checks the default [`Laws`] on one history, and returns its last snapshot.
pub fn check<F: Attributable>(start: &Json, log: &[Patches]) -> Json {
    Laws::default().check::<F>(start, log)
}

/// Asserts that the changes turn the first snapshot into the second.
pub type DiffLaw = fn(&Json, &[Change], &Json);

/// Where a format departs from the rest.
#[derive(Clone, Copy, Default)]
pub struct Laws {
    /// `size()` is only an estimate: within a factor of four, give or take a kilobyte.
    pub rough_size: bool,
    /// For a format whose blame and diff give paths in place of text.
    pub by_path: Option<DiffLaw>,
}

/// One version of the document.
struct Version {
    snapshot: Json,
    readable: Option<Json>,
    text: String,
}

impl Version {
    fn of(replica: &Replica, capabilities: Capabilities) -> Self {
        let snapshot = replica.snapshot().unwrap();
        let readable = capabilities.readable.and_then(|read| read(&snapshot).unwrap());
        Self { snapshot, readable, text: (capabilities.content)(replica).plain_text() }
    }

    /// A CRDT's snapshot holds its history too, so there the readable content is compared.
    fn assert_is_content_of(&self, replica: &Replica, capabilities: Capabilities, law: &str) {
        let actual = Self::of(replica, capabilities);
        assert_eq!(actual.readable, self.readable, "{law}");
        let same = self.readable.is_some() || replica.matches(&self.snapshot).unwrap();
        assert!(same, "{law}: {:?}, expected {:?}", actual.snapshot, self.snapshot);
    }
}

impl Laws {
    /// Checks every law from every version to the last, and returns the last snapshot.
    /// The time is quadratic in the length of the log.
    pub fn check<F: Attributable>(self, start: &Json, log: &[Patches]) -> Json {
        let (replayer, capabilities, entries) =
            (Replayer::of::<F>(), Capabilities::of::<F>(), entries(log));
        let mut live = replayer.open(start).unwrap();
        let mut versions = vec![Version::of(&live, capabilities)];
        for patches in log {
            live.apply(patches).unwrap_or_else(|error| panic!("{patches:?}: {error}"));
            versions.push(Version::of(&live, capabilities));
            self.size(live.size(), versions[versions.len() - 1].snapshot.size());
        }
        let last = &versions[log.len()];
        for (seq, old) in versions.iter().enumerate() {
            let (base, later) = (Seq::ZERO.plus(seq as u64), &entries[seq..]);
            let mut replica = replayer.open(&old.snapshot).unwrap();
            self.size(replica.size(), old.snapshot.size());
            later.iter().for_each(|entry| replica.apply(&entry.patches).unwrap());
            last.assert_is_content_of(&replica, capabilities, &format!("replay from {seq}"));

            self.blame(&*tracked::<F>(&old.snapshot, later, Purpose::Blame), base, later, last);
            if F::HAS_TEXT && seq < log.len() {
                // A CRDT's tracker needs the overlap, which is longer than any of these logs.
                let base = if F::COMMUTES { (start, 0) } else { (&old.snapshot, seq) };
                assert_resumes::<F>((start, &entries), base, seq + 1);
            }
            let tracker = tracked::<F>(&old.snapshot, later, Purpose::Diff);
            self.diff(&tracker.diff().unwrap().0, old, later, last);

            let reverted = |is_undone: &dyn Fn(&Entry) -> bool| {
                let mut replica = replayer.open(&last.snapshot).unwrap();
                let patches = revert::<F>(&old.snapshot, later, is_undone);
                patches
                    .iter()
                    .for_each(|it| replica.apply(it).unwrap_or_else(|why| panic!("{it:?}: {why}")));
                (Version::of(&replica, capabilities).text, patches)
            };
            let (text, patches) = reverted(&|_| true);
            // Slate's empty leaves, and so its empty lines, are normalized.
            let letters = |text: &str| text.replace('\n', "");
            assert!(
                self.by_path.is_some() || letters(&text) == letters(&old.text),
                "revert to {seq} by {patches:?}: {text:?}, not {:?}",
                old.text
            );
            assert_eq!(reverted(&|_| false).1, None, "a revert of nothing, from {seq}");
            reverted(&|entry| entry.seq.get() % 2 == 0);

            let (is_pruned, entropy) = (seq % 2 == 1, 0x5eed_0000 + seq as u64);
            let restoring =
                Restoring { seq: base, is_pruned, roots: None, entropy, is_revert: false };
            let patches = F::restore(&last.snapshot, &old.snapshot, &restoring).unwrap();
            let law = format!("restore of {seq} by {patches:?}");
            replica.apply(&patches).unwrap_or_else(|error| panic!("{law}: {error}"));
            old.assert_is_content_of(&replica, capabilities, &law);
            let entry = self::entries(&[patches]).remove(0);
            for (client_id, expected) in [
                (CLIENT.parse().unwrap(), Some(base)),
                (ClientId::erased(), Some(base)),
                (entry.client_id.clone(), None),
            ] {
                assert_eq!(Entry { client_id, ..entry.clone() }.restored_from(), expected, "{law}");
            }
        }
        last.snapshot.clone()
    }

    fn size(self, size: usize, actual: usize) {
        let close = size.max(actual) <= 4 * size.min(actual) + 1024;
        assert!(size == actual || self.rough_size && close, "size() is {size}, not {actual}");
    }

    fn blame(self, tracker: &dyn Tracker, base: Seq, later: &[Entry], last: &Version) {
        let spans = tracker.blame(base).unwrap();
        for span in &spans {
            assert!(span.first_seq <= span.last_seq, "{span:?}");
            for seq in [span.first_seq, span.last_seq] {
                let entry = later.iter().find(|entry| entry.seq == seq);
                assert!(entry.is_some() || seq == base, "blame from {base}: {span:?}");
                let author = entry.and_then(|entry| entry.user_id.as_ref());
                assert_eq!(span.user_id.as_ref(), author, "blame from {base}: {span:?}");
            }
        }
        if self.by_path.is_none() {
            let text = String::from_iter(spans.iter().map(|span| span.text.as_deref().unwrap()));
            assert_eq!(text, last.text, "blame from {base}");
        }
    }

    fn diff(self, changes: &[Change], old: &Version, later: &[Entry], last: &Version) {
        let wrote = |user: &Option<UserId>| later.iter().any(|entry| entry.user_id == *user);
        for change in changes {
            let credited = match change.op {
                Op::Keep => change.user_id.is_none(),
                Op::Insert | Op::Delete => wrote(&change.user_id),
            };
            assert!(credited, "the author of {change:?}");
        }
        if let Some(law) = self.by_path {
            return law(&old.snapshot, changes, &last.snapshot);
        }
        let without = |op| {
            let rest = changes.iter().filter(|change| change.op != op);
            String::from_iter(rest.map(|change| change.text.as_deref().unwrap()))
        };
        assert_eq!(without(Op::Insert), old.text, "the old side of {changes:?}");
        assert_eq!(without(Op::Delete), last.text, "the new side of {changes:?}");
    }
}
