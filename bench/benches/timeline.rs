//! A page of the timeline must cost the same however long the history is.

use std::{process::ExitCode, time::Instant};

use annals_tests::{Tenant, json, tenant};

const ROUNDS: usize = 25;
/// Edits between two pauses.
const SITTING: u64 = 200;
const START: u64 = 1_700_000_000_000;
const GREATEST_RATIO: f64 = 3.0;

/// The median milliseconds of a page of 50 versions, in a history where three users take turns.
fn measure(t: &Tenant, edits: u64) -> f64 {
    let start = json!({"type": "document", "id": edits.to_string(), "format": "text", "snapshot": "", "createdAt": 0});
    let edit = |seq: u64| {
        let (user, at) =
            (format!("user-{}", seq / 20 % 3), START + seq * 300 + seq / SITTING * 3_600_000);
        let patch = if seq % 2 == 1 {
            json!({"at": 0, "insert": "x"})
        } else {
            json!({"at": 0, "delete": 1})
        };
        json!({"type": "entry", "seq": seq, "clientId": user, "userId": user, "createdAt": at, "patches": [patch]})
    };
    let lines = [start].into_iter().chain((1..=edits).map(edit));
    t.post("/v1/import", String::from_iter(lines.map(|line| format!("{line}\n")))).ok();
    t.compact();
    let mut times = [(); ROUNDS].map(|()| {
        let start = Instant::now();
        assert_eq!(
            t.get(&format!("/v1/docs/{edits}/timeline?limit=50")).ok().array("items").len(),
            50
        );
        start.elapsed()
    });
    times.sort();
    times[ROUNDS / 2].as_secs_f64() * 1000.0
}

fn main() -> ExitCode {
    let t = tenant();
    let [short, long] = [20_000, 1_000_000].map(|edits| measure(&t, edits));
    println!(
        "A page of 50 versions takes {short:.1} ms of 20,000 edits, and {long:.1} ms of a million."
    );
    if long / short < GREATEST_RATIO { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
