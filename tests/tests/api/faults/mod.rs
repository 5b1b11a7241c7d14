//! Two nodes and their PostgreSQL are killed, cut off and failed over under two tenants' load.
//! Nothing may be lost but the commits that a failover itself drops.

mod checker;
mod chores;
mod failover;
mod ledger;
mod machine;
mod planted;
mod readers;
pub mod relay;
mod stage;
mod states;
mod webhooks;
mod world;
mod writers;

use std::{
    sync::{
        RwLock,
        atomic::{AtomicBool, Ordering::SeqCst},
    },
    thread,
    time::{Duration, Instant},
};

use annals_tests::*;
use fastrand::Rng;

use self::{
    stage::{Fault, Stage},
    world::World,
    writers::Writer,
};
use crate::security::wait_for_encryption;

/// For each tenant, besides the one who writes for both.
const WRITERS: usize = 2;
const APPENDS: &str = "appends acknowledged";

/// A run goes on until each of these has happened, so that it cannot pass by doing nothing.
const REQUIRED: [&str; 14] = [
    "entries acknowledged alone",
    "entries acknowledged in a batch",
    "entries acknowledged with another tenant's",
    "entries streamed",
    "passages redacted",
    "data keys rotated",
    "appends refused as conflicts",
    "requests repeated",
    "entries read",
    "prunes",
    "sealings",
    "documents erased",
    "histories erased",
    "users erased",
];

#[test]
fn nothing_is_lost_or_comes_back_while_processes_die_and_connections_break() {
    let (mut stage, start) = (Stage::new(), Instant::now());
    let (kinds, mut rng) = (stage.faults(), Rng::with_seed(seed()));
    let faults = setting("ANNALS_TEST_FAULTS", kinds.len() as u64);
    let (worlds, is_over) = (&["a", "b"].map(|name| stage.world(name)), &AtomicBool::new(false));
    let (callers, mut findings) = (&RwLock::new(()), Vec::new());
    let receivers = worlds.each_ref().map(|world| webhooks::subscribe(world, &mut rng));
    thread::scope(|scope| {
        let _ending = Ending(is_over);
        for (pause, mut step) in steps(worlds) {
            let mut rng = rng.fork();
            scope.spawn(move || {
                while !is_over.load(SeqCst) {
                    let working = callers.read();
                    step(&mut rng);
                    drop(working);
                    pause_up_to(pause, &mut rng);
                }
            });
        }

        let mut deck = Vec::new();
        for count in 1..=faults {
            if deck.is_empty() {
                deck.extend(&kinds);
                rng.shuffle(&mut deck);
            }
            let fault = deck.remove(0);
            wait_for_appends(worlds, 3);
            pause_up_to(500, &mut rng);
            match fault {
                Fault::Failover => {
                    findings.extend(failover::inflict(&stage, worlds, callers, &mut rng))
                }
                _ => stage.inflict(fault, &mut rng),
            }
            worlds[0].count(&format!("fault {fault:?}"), 1);
            if count % 100 == 0 {
                println!("{count} faults, {:.0?}, {} findings", start.elapsed(), findings.len());
            }
        }
        for (world, what) in worlds.iter().flat_map(|world| REQUIRED.map(|what| (world, what))) {
            wait_until(&format!("there are {what}"), || world.counted(what) > 0);
        }
    });

    println!("Seed {}, {faults} faults, {:.0?}", seed(), start.elapsed());
    for (world, receiver) in worlds.iter().zip(&receivers) {
        wait_for_encryption(&world.nodes[0]);
        findings.extend(checker::check(world));
        println!("{} findings so far: {:#?}", findings.len(), world.counts());
        webhooks::wait_for_all(receiver, world, &mut rng);
    }
    let first = &findings[..findings.len().min(20)];
    assert!(first.is_empty(), "{} findings: {first:#?}\n{}", findings.len(), stage.oddities());
    assert!(!stage.oddities().contains("panicked"), "{}", stage.oddities());
}

type Step<'a> = Box<dyn FnMut(&mut Rng) + Send + 'a>;

/// What each caller repeats, and its longest pause in milliseconds.
fn steps(worlds: &[World; 2]) -> Vec<(u64, Step<'_>)> {
    let mut shared = [WRITERS; 2].map(Writer::new);
    let mut steps: Vec<(u64, Step)> = vec![
        (60, Box::new(move |rng| writers::step_together(&mut shared, worlds, rng))),
        (100, Box::new(|rng| readers::follow(worlds, rng))),
    ];
    for world in worlds {
        for mut writer in (0..WRITERS).map(Writer::new) {
            steps.push((30, Box::new(move |rng| writer.step(world, rng))));
        }
        steps.push((60, Box::new(|rng| readers::step(world, rng))));
        for (pause, chore) in chores::ALL {
            steps.push((pause, Box::new(move |rng| chore(world, rng))));
        }
    }
    steps
}

fn wait_for_appends(worlds: &[World], more: usize) {
    for (world, goal) in Vec::from_iter(worlds.iter().map(|it| (it, it.counted(APPENDS) + more))) {
        wait_until("appends go on", || world.counted(APPENDS) >= goal);
    }
}

fn pause_up_to(millis: u64, rng: &mut Rng) {
    thread::sleep(Duration::from_millis(rng.u64(..=millis)));
}

/// Stops the callers, after a panic too.
struct Ending<'a>(&'a AtomicBool);

impl Drop for Ending<'_> {
    fn drop(&mut self) {
        self.0.store(true, SeqCst);
    }
}
