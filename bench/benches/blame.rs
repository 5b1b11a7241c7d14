//! A first blame must grow with the length of the log, and not much faster. Run it with `scripts/bench`.

use std::{
    process::ExitCode,
    time::{Duration, Instant},
};

use annals_tests::{Tenant, Trace, tenant};

const ROUNDS: usize = 15;

/// The second history has 7.4 times the entries of the first, and may take this many times as long.
const GREATEST_RATIO: f64 = 10.0;

struct History {
    name: &'static str,
    trace: Trace,
    times: Vec<Duration>,
}

impl History {
    fn import(t: &Tenant, name: &'static str) -> Self {
        let trace = Trace::named(name).expect("the benchmark needs the traces");
        t.annals(&["import"]).arg(&trace.path).run().ok();
        Self { name, trace, times: Vec::new() }
    }

    fn blame(&mut self, t: &Tenant) {
        t.node().database().sql("DELETE FROM annals.replay_cache");
        let start = Instant::now();
        let reply = t.get(&format!("/v1/docs/{}/blame", self.name));
        self.times.push(start.elapsed());
        self.trace.assert_blame(&reply.ok());
    }

    /// Prints its row, and returns the median time.
    fn report(mut self) -> Duration {
        self.times.sort();
        let [least, median, most] = [0, ROUNDS / 2, ROUNDS - 1].map(|rank| self.times[rank]);
        let (name, entries) = (self.name, self.trace.head);
        println!("| `{name}` | {entries} | {median:.1?} | {least:.1?} to {most:.1?} |");
        median
    }
}

fn main() -> ExitCode {
    let t = tenant();
    let mut histories = ["json-crdt-patch", "seph-blog1"].map(|name| History::import(&t, name));
    // In turns, so that other load on the machine falls on both.
    for _ in 0..ROUNDS {
        histories.iter_mut().for_each(|history| history.blame(&t));
    }
    println!("| History | Entries | Median of {ROUNDS} | Range |\n|---|---|---|---|");
    let [short, long] = histories.map(History::report);
    let ratio = long.div_duration_f64(short);
    println!(
        "\nThe longer history takes {ratio:.1} times as long. It must stay under {GREATEST_RATIO}."
    );
    if ratio < GREATEST_RATIO { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
