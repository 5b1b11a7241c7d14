//! Readers, who note all that they are shown.

use std::time::Instant;

use annals_tests::*;
use fastrand::Rng;

use super::{
    ledger::{Doc, Mark, Sight},
    world::{PLACES, World},
};

pub fn step(world: &World, rng: &mut Rng) {
    let doc = world.doc(rng.usize(..PLACES));
    match rng.u8(..10) {
        0 => checkpoint(world, &doc, rng),
        1 => read(world, &doc, "/history", rng),
        2 => {
            // Most likely one that has been erased or left.
            let doc = rng.choice(world.docs.lock().unwrap().iter()).cloned().unwrap();
            read(world, &doc, "", rng);
        }
        3 | 4 => read(world, &doc, "", rng),
        _ => {
            let after = doc.ledger().head.saturating_sub(rng.u64(..20));
            read(world, &doc, &format!("/entries?after={after}"), rng);
        }
    }
}

pub fn read(world: &World, doc: &Doc, route: &str, rng: &mut Rng) {
    let answer = world.ask("GET", &doc.path(route), &Value::Null, &[200, 404, 410], rng);
    let (reply, answered) = (answer.reply, Instant::now());
    match reply.status {
        200 if reply["uid"] == doc.uid => {
            let number = |field: &str| reply[field].as_u64();
            let after = route.split_once('=').and_then(|(_, after)| after.parse().ok());
            let marks = Vec::from_iter(reply.array("entries").iter().map(Mark::of));
            world.count("entries read", marks.len());
            let head = number("headSeq").unwrap();
            let sight = Sight {
                asked: answer.asked,
                answered,
                floor: number("earliestSeq").unwrap(),
                head,
                start: number("snapshotSeq").or(after).unwrap().min(head),
                snapshot: reply["snapshot"].clone(),
                marks,
            };
            doc.ledger().sights.push(sight);
        }
        200 | 404 => doc.ledger().absences.push(answered),
        _ => {}
    }
}

fn checkpoint(world: &World, doc: &Doc, rng: &mut Rng) {
    let reply = world.ask("GET", &doc.path("/checkpoint"), &Value::Null, &[200, 404], rng).reply;
    if reply["uid"] == doc.uid {
        doc.ledger().checkpoint = reply.json().clone();
    }
}
