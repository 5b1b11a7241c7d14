//! Reads everything once more, then holds each read of the run against each promise before it.

use std::{collections::HashMap, sync::Arc, time::Instant};

use annals_tests::*;
use fastrand::Rng;

use super::{
    World,
    ledger::{Doc, Erasure, Ledger, Mark, Sight, Stream},
    readers::read,
    states,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    /// Something that was acknowledged or shown is missing, and nobody had it removed.
    Lost,
    /// A read skips or repeats a seq, or ends within an append.
    Gap,
    /// One seq has had two entries.
    Fork,
    /// An entry is not as it was sent for that seq of that document, or was refused. So none can
    /// be there twice.
    Stray,
    Resurrected,
    /// A state is not what a replay of the log gives.
    WrongState,
    Unverified,
    Surprise,
}

pub type Finding = (Kind, String);

/// Judges what the callers have recorded. They must be at rest.
pub fn judge(world: &World, docs: &[Arc<Doc>]) -> Vec<Finding> {
    let (users, mut findings) = (world.erased_users.lock().unwrap(), Vec::new());
    for doc in docs {
        let ledger = doc.ledger();
        let mut judge = Judge { doc, ledger: &ledger, users: &users, findings: &mut findings };
        judge.fate();
        judge.one_log();
        ledger.sights.iter().for_each(|sight| judge.sight(sight));
        ledger.streams.iter().for_each(|stream| judge.stream(stream));
    }
    findings
}

/// The callers must have stopped.
pub fn check(world: &World) -> Vec<Finding> {
    let (docs, rng) = (world.docs.lock().unwrap().clone(), &mut Rng::with_seed(0));
    for (doc, route) in docs.iter().flat_map(|doc| [(doc, ""), (doc, "/history")]) {
        read(world, doc, route, rng);
    }
    let (mut findings, users) = (judge(world, &docs), world.erased_users.lock().unwrap());
    for doc in &docs {
        let ledger = doc.ledger();
        let mut judge = Judge { doc, ledger: &ledger, users: &users, findings: &mut findings };
        if ledger.erasure.is_none() {
            let wrong = if doc.is_text { states::wrong(world, doc, rng) } else { Vec::new() };
            judge.require(wrong.is_empty(), Kind::WrongState, || format!("at {wrong:?}"));
            let body = json!({"checkpoint": ledger.checkpoint});
            let verdict = world.ask("POST", &doc.path("/verify"), &body, &[200, 404], rng).reply;
            judge.require(verdict["ok"] == true, Kind::Unverified, || format!("{verdict:?}"));
            world.count("chains verified", 1);
        } else {
            let path = format!("/v1/erasures?id={}", doc.id);
            let receipts = world.ask("GET", &path, &Value::Null, &[200], rng).reply;
            judge.require(receipts.text.contains(&doc.uid), Kind::Lost, || "its receipt".into());
        }
    }
    let audit = world.ask("GET", "/v1/audit/verify", &Value::Null, &[200], rng).reply;
    findings.extend((audit["ok"] != true).then(|| (Kind::Unverified, format!("{audit:?}"))));
    findings.extend(verify_offline(&world.nodes[0]).err().map(|why| (Kind::Unverified, why)));
    findings.extend(world.surprises.lock().unwrap().drain(..).map(|what| (Kind::Surprise, what)));
    findings
}

fn verify_offline(node: &Client) -> Result<(), String> {
    let key = node.get("/v1/signing-key").ok();
    let export =
        node.try_send("GET", "/v1/export?snapshots=all", "").map_err(|error| error.to_string())?;
    let ran =
        annals(&["verify", "-", "--public-key", key.str("publicKey")]).stdin(export.text).run();
    if ran.code == Some(0) { Ok(()) } else { Err(ran.stderr) }
}

struct Judge<'a> {
    doc: &'a Doc,
    ledger: &'a Ledger,
    users: &'a HashMap<String, Erasure>,
    findings: &'a mut Vec<Finding>,
}

impl Judge<'_> {
    fn require(&mut self, holds: bool, kind: Kind, what: impl FnOnce() -> String) {
        if !holds {
            self.findings.push((kind, format!("{} ({}): {}", self.doc.id, self.doc.uid, what())));
        }
    }

    /// It is there until its erasure is asked for, and never after that has been answered.
    fn fate(&mut self) {
        let Ledger { erasure, absences, acks, sights, streams, .. } = self.ledger;
        let is_excused = |absence: &Instant| erasure.is_some_and(|it| it.asked < *absence);
        self.require(absences.iter().all(is_excused), Kind::Lost, || "the document".into());
        let reads = sights.iter().map(|it| it.asked).chain(streams.iter().map(|it| it.asked));
        let mut uses = acks.iter().map(|it| it.asked).chain(reads);
        let is_back = erasure.is_some_and(|erasure| uses.any(|asked| erasure.answered < asked));
        self.require(!is_back, Kind::Resurrected, || "the document".into());
    }

    /// Acknowledgements, entries that were read and states all tell of the same log.
    fn one_log(&mut self) {
        let Ledger { acks, sights, streams, sent, .. } = self.ledger;
        let acked = acks.iter().flat_map(|ack| &ack.marks);
        let marks = acked.chain(sights.iter().flat_map(|sight| &sight.marks));
        let marks = marks.chain(streams.iter().flat_map(|stream| &stream.marks));
        let in_states = sights.iter().flat_map(|sight| (1..).zip(tokens(&sight.snapshot)));
        let mut log = HashMap::new();
        for (seq, token) in marks.map(|mark| (mark.seq, &*mark.token)).chain(in_states) {
            let first = *log.entry(seq).or_insert(token);
            self.require(first == token, Kind::Fork, || format!("{first} and {token} at {seq}"));
            let is_in_place = sent.get(token).is_some_and(|sent| sent.mark.seq == seq);
            self.require(is_in_place, Kind::Stray, || format!("{token} at {seq}"));
        }
        for Sight { head, .. } in sights {
            let last = log.get(head).and_then(|token| sent.get(*token));
            let is_whole = last.is_none_or(|sent| sent.is_last);
            self.require(is_whole, Kind::Gap, || format!("the head {head} is within an append"));
        }
    }

    fn sight(&mut self, sight: &Sight) {
        let Ledger { acks, sights, floors, is_floor_unsure, .. } = self.ledger;
        let Sight { asked, floor, head, start, ref snapshot, ref marks, .. } = *sight;

        let seqs = || marks.iter().map(|mark| mark.seq);
        self.require(seqs().eq(start + 1..=head), Kind::Gap, || {
            format!("after {start} and up to {head} came {:?}", Vec::from_iter(seqs()))
        });
        let fits = match self.doc.is_text {
            true => tokens(snapshot).count() as u64 == start,
            false => *snapshot == start,
        };
        self.require(fits || snapshot.is_null(), Kind::Gap, || format!("{snapshot} at {start}"));

        let acked = acks.iter().filter(|ack| ack.answered < asked).flat_map(|ack| ack.marks.last());
        let shown = sights.iter().filter(|it| it.answered < asked).map(|it| it.head);
        let reached = acked.map(|mark| mark.seq).chain(shown).max().unwrap_or(0);
        self.require(head >= reached, Kind::Lost, || format!("the entries {head} to {reached}"));

        let cut_to = floors.iter().filter(|(at, _)| *at < asked).map(|it| it.1).max().unwrap_or(0);
        self.require(floor >= cut_to, Kind::Resurrected, || format!("history before {cut_to}"));
        let is_asked_for = *is_floor_unsure || floor == 0 || floors.iter().any(|it| it.1 == floor);
        self.require(is_asked_for, Kind::Lost, || format!("history before {floor}"));

        marks.iter().for_each(|mark| self.entry(mark, asked, sight.answered));
    }

    fn stream(&mut self, &Stream { asked, answered, after, ref marks }: &Stream) {
        let seqs = Vec::from_iter(marks.iter().map(|mark| mark.seq));
        let is_in_order = seqs.iter().copied().eq((after + 1..).take(seqs.len()));
        self.require(is_in_order, Kind::Gap, || format!("a stream after {after} had {seqs:?}"));
        marks.iter().for_each(|mark| self.entry(mark, asked, answered));
    }

    /// It is as it was sent, and has its author and its password until they are erased.
    fn entry(&mut self, mark: &Mark, asked: Instant, answered: Instant) {
        let Some(sent) = self.ledger.sent.get(&mark.token).map(|sent| &sent.mark) else { return };
        let erasure = sent.user.as_ref().and_then(|user| self.users.get(user)).copied();
        let may_be_erased = mark.user.is_none() && erasure.is_some_and(|it| it.asked < answered);
        let is_same =
            mark.patches_hash == sent.patches_hash && (mark.user == sent.user || may_be_erased);
        self.require(is_same, Kind::Stray, || format!("{mark:?} was sent as {sent:?}"));
        let is_back = mark.user.is_some() && erasure.is_some_and(|it| it.answered < asked);
        self.require(!is_back, Kind::Resurrected, || format!("the author of {mark:?}"));

        let redaction = self.ledger.redactions.get(&mark.token);
        let is_asked_for = !mark.is_masked || redaction.is_some_and(|it| it.asked < answered);
        self.require(is_asked_for, Kind::Lost, || format!("the password of {mark:?}"));
        let is_back = mark.has_password && redaction.is_some_and(|it| it.answered < asked);
        self.require(!is_back, Kind::Resurrected, || format!("the password of {mark:?}"));
    }
}

/// The tokens in a `text` state, oldest first.
fn tokens(state: &Value) -> impl Iterator<Item = &str> {
    state.as_str().unwrap_or_default().split_terminator(';').rev()
}
