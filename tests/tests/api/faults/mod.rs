//! Two nodes and their PostgreSQL are killed, cut off and failed over under load. Nothing may be
//! lost but the commits that a failover itself drops.

mod checker;
mod chores;
mod failover;
mod ledger;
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

const WRITERS: usize = 4;
const READERS: usize = 2;

/// A run goes on until each of these has happened, so that it cannot pass by doing nothing.
const REQUIRED: [&str; 10] = [
    "entries acknowledged alone",
    "entries acknowledged in a batch",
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
    let (faults, mut rng) =
        (setting("ANNALS_TEST_FAULTS", Fault::ALL.len() as u64), Rng::with_seed(seed()));
    let (mut stage, start) = (Stage::new(), Instant::now());
    let (world, is_over) = (&stage.world(), &AtomicBool::new(false));
    let (callers, mut findings) = (&RwLock::new(()), Vec::new());
    let receiver = webhooks::subscribe(world, &mut rng);
    thread::scope(|scope| {
        let _ending = Ending(is_over);
        let mut repeat = |pause, mut step: Box<dyn FnMut(&mut Rng) + Send>| {
            let mut rng = rng.fork();
            scope.spawn(move || {
                while !is_over.load(SeqCst) {
                    let working = callers.read();
                    step(&mut rng);
                    drop(working);
                    pause_up_to(pause, &mut rng);
                }
            });
        };
        for number in 0..WRITERS {
            let (world, mut writer) = (world.clone(), Writer::new(number));
            repeat(30, Box::new(move |rng: &mut Rng| writer.step(&world, rng)));
        }
        for _ in 0..READERS {
            let world = world.clone();
            repeat(60, Box::new(move |rng: &mut Rng| readers::step(&world, rng)));
        }
        for (pause, chore) in chores::ALL {
            let world = world.clone();
            repeat(pause, Box::new(move |rng: &mut Rng| chore(&world, rng)));
        }

        let mut deck = Vec::new();
        for _ in 0..faults {
            if deck.is_empty() {
                deck.extend(Fault::ALL);
                rng.shuffle(&mut deck);
            }
            let fault = deck.remove(0);
            wait_for_appends(world, 5);
            pause_up_to(500, &mut rng);
            match fault {
                Fault::Failover => {
                    findings.extend(failover::inflict(&stage, world, callers, &mut rng))
                }
                _ => stage.inflict(fault, &mut rng),
            }
            world.count(&format!("fault {fault:?}"), 1);
        }
        wait_until("all has happened", || REQUIRED.iter().all(|what| world.counted(what) > 0));
    });

    findings.extend(checker::check(world));
    webhooks::wait_for_all(&receiver, world, &mut rng);
    println!("Seed {}, {faults} faults, {:.0?}: {:#?}", seed(), start.elapsed(), world.counts());
    let first = &findings[..findings.len().min(20)];
    assert!(first.is_empty(), "{} findings: {first:#?}\n{}", findings.len(), stage.oddities());
    assert!(!stage.oddities().contains("panicked"), "{}", stage.oddities());
}

fn wait_for_appends(world: &World, more: usize) {
    let goal = world.counted("appends acknowledged") + more;
    wait_until("appends go on", || world.counted("appends acknowledged") >= goal);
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
