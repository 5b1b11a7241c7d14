//! Writers, who compete for the same seqs and repeat an append until they know its fate.

use std::{sync::Arc, time::Instant};

use annals_tests::*;
use fastrand::Rng;

use super::{
    ledger::{Ack, Doc, Mark, Sent},
    pause_up_to,
    world::{PLACES, World},
};

/// After this many steps, a writer becomes another user.
const STEPS_AS_ONE_USER: usize = 20;

pub struct Writer {
    number: usize,
    steps: usize,
    tokens: usize,
}

struct Append {
    doc: Arc<Doc>,
    entries: Vec<Value>,
}

impl Writer {
    pub fn new(number: usize) -> Self {
        Self { number, steps: 0, tokens: 0 }
    }

    pub fn user(&self) -> String {
        format!("user-{}-{}", self.number, self.steps / STEPS_AS_ONE_USER)
    }

    pub fn step(&mut self, world: &World, rng: &mut Rng) {
        let (user, place) = (self.user(), rng.usize(..PLACES));
        match rng.u8(..4) {
            0 => self.batch(world, (0..3).map(|next| world.doc((place + next) % PLACES)), rng),
            _ => self.append(world, world.doc(place), rng),
        }
        self.steps += 1;
        if user != self.user() {
            world.departed.lock().unwrap().push(user);
        }
    }

    pub fn append(&mut self, world: &World, doc: Arc<Doc>, rng: &mut Rng) {
        let append = self.compose(doc, rng);
        let (doc, body) = (&append.doc, json!({"uid": append.doc.uid, "entries": append.entries}));
        let answer = world.ask("POST", &doc.path("/entries"), &body, &[200, 404, 409], rng);
        append.settle(world, answer.reply.json(), answer.asked, answer.is_first, "alone");
        if answer.reply.status == 200 && !doc.is_text && rng.u8(..3) == 0 {
            let seq = &append.entries[0]["seq"];
            let (path, body) =
                (format!("/snapshots/{seq}"), json!({"uid": doc.uid, "snapshot": seq}));
            world.ask("PUT", &doc.path(&path), &body, &[204, 404, 410], rng);
        }
    }

    fn batch(&mut self, world: &World, docs: impl Iterator<Item = Arc<Doc>>, rng: &mut Rng) {
        let (mut open, mut is_first) =
            (Vec::from_iter(docs.map(|doc| self.compose(doc, rng))), true);
        while !open.is_empty() {
            let appends = open.iter().map(|Append { doc, entries }| {
                json!({"docId": doc.id, "uid": doc.uid, "entries": entries})
            });
            let body = json!({"appends": Value::from_iter(appends)});
            let answer = world.ask("POST", "/v1/batch", &body, &[200], rng);
            let mut results = answer.reply.array("results").iter();
            is_first &= answer.is_first;
            open.retain(|append| {
                let result = results.next().expect("a result for each append");
                let outcome = result.get("error").unwrap_or(result);
                let is_open = outcome["status"] == 503 || outcome["status"] == 429;
                if !is_open {
                    append.settle(world, outcome, answer.asked, is_first, "in a batch");
                }
                is_open
            });
            is_first = false;
            pause_up_to(50 * open.len() as u64, rng);
        }
    }

    /// Each entry leaves its token at the start of the text, so a state lists its whole history.
    /// Some are too large for a document's tail.
    fn compose(&mut self, doc: Arc<Doc>, rng: &mut Rng) -> Append {
        let (mut ledger, mut entries) = (doc.ledger(), Vec::new());
        let last = ledger.head + rng.u64(1..=4);
        for seq in ledger.head + 1..=last {
            self.tokens += 1;
            let token = format!("{}.{};", self.number, self.tokens);
            let padding = if rng.u8(..30) == 0 { 5_000 } else { rng.usize(1..100) };
            let entry = json!({
                "seq": seq, "clientId": "c", "userId": self.user(),
                "patches": [
                    {"at": 0, "insert": token.clone() + &"x".repeat(padding)},
                    {"at": token.len(), "delete": padding},
                ],
            });
            let mark = Mark::of(&entry);
            ledger.sent.insert(mark.token.clone(), Sent { mark, is_last: seq == last });
            entries.push(entry);
        }
        drop(ledger);
        Append { doc, entries }
    }
}

impl Append {
    fn settle(&self, world: &World, outcome: &Value, asked: Instant, is_first: bool, how: &str) {
        let marks = Vec::from_iter(self.entries.iter().map(Mark::of));
        let (mut ledger, answered) = (self.doc.ledger(), Instant::now());
        ledger.head = outcome["headSeq"].as_u64().unwrap_or(ledger.head);
        match outcome["code"].as_str() {
            None => {
                world.count("appends acknowledged", 1);
                world.count("appends acknowledged on a retry", usize::from(!is_first));
                world.count(&format!("entries acknowledged {how}"), marks.len());
                ledger.acks.push(Ack { asked, answered, marks });
            }
            Some("seq_conflict") => {
                world.count("appends refused as conflicts", 1);
                // A retry is also refused if its first attempt was stored and has been pruned.
                for mark in marks.iter().filter(|_| is_first) {
                    ledger.sent.remove(&mark.token);
                }
            }
            Some("doc_not_found") => ledger.absences.push(answered),
            Some(_) => world.surprise(format!("an append to {}: {outcome}", self.doc.id)),
        }
    }
}
