//! How much a search covers in a second, and what it costs another tenant.

use std::{
    process::ExitCode,
    sync::atomic::{AtomicBool, Ordering},
    thread,
    time::{Duration, Instant},
};

use annals_tests::{Tenant, Trace, Value, insert, json, tenant};

const ROUNDS: usize = 7;
const DOCUMENTS: u64 = 10_000;
const APPENDS: u64 = 1000;

/// All pages, and how many documents have the passage.
fn search(t: &Tenant, mut request: Value) -> usize {
    let mut found = 0;
    loop {
        let page = t.post("/v1/search", &request).ok();
        found += page.array("items").len();
        request["cursor"] = page["next"].clone();
        if page["next"].is_null() {
            return found;
        }
    }
}

fn median_seconds(t: &Tenant, request: &Value) -> f64 {
    let mut times = [(); ROUNDS].map(|()| {
        let start = Instant::now();
        assert_eq!(search(t, request.clone()), 1);
        start.elapsed()
    });
    times.sort();
    times[ROUNDS / 2].as_secs_f64()
}

fn small_documents(t: &Tenant) {
    for first in (0..DOCUMENTS).step_by(1000) {
        let lines = (first..first + 1000).flat_map(|n| {
            let text = format!("Note {n}. {}", "Some words of a short note. ".repeat(30));
            let start = json!({"type": "document", "id": format!("note/{n}"), "format": "text", "snapshot": text});
            let edit = |seq| json!({"type": "entry", "seq": seq, "clientId": "c", "patches": [{"at": 20, "insert": "x"}]});
            [start].into_iter().chain((1..=20).map(edit))
        });
        t.post("/v1/import", String::from_iter(lines.map(|line| format!("{line}\n")))).ok();
    }
}

fn append_p99(t: &Tenant, doc: &str) -> Duration {
    t.create(doc, "text", json!(""));
    let mut times = Vec::from_iter((1..=APPENDS).map(|seq| {
        thread::sleep(Duration::from_millis(5));
        let start = Instant::now();
        t.append(doc, [insert(seq, 0, "x")]).ok();
        start.elapsed()
    }));
    times.sort();
    times[times.len() * 99 / 100]
}

fn main() -> ExitCode {
    let (t, mut is_met) = (tenant(), true);
    let history = |name: &str| json!({"text": "the", "prefix": name, "history": true});
    println!(
        "| Search | Covers | Median of {ROUNDS} | Each second | Target |\n|---|---|---|---|---|"
    );
    for (name, target) in [("seph-blog1", 500_000.0), ("clownschool-yjs", 100_000.0)] {
        let trace = Trace::named(name).expect("the benchmark needs the traces");
        t.annals(&["import"]).arg(&trace.path).run().ok();
        let (seconds, edits) = (median_seconds(&t, &history(name)), trace.head);
        let rate = edits as f64 / seconds;
        println!("| `{name}` | {edits} edits | {seconds:.3} s | {rate:.0} | {target} |");
        is_met &= rate >= target;
    }
    small_documents(&t);
    let seconds = median_seconds(&t, &json!({"text": "note 4711.", "prefix": "note/"}));
    let rate = DOCUMENTS as f64 / seconds;
    println!("| The present | {DOCUMENTS} documents | {seconds:.3} s | {rate:.0} | 5000 |");

    let (quiet, is_done) = (tenant(), AtomicBool::new(false));
    let idle = append_p99(&quiet, "idle");
    let beside = thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| {
                while !is_done.load(Ordering::Relaxed) {
                    search(&t, history("seph-blog1"));
                }
            });
        }
        let beside = append_p99(&quiet, "beside");
        is_done.store(true, Ordering::Relaxed);
        beside
    });
    println!(
        "\nAnother tenant's p99 for an append: {idle:.1?} alone, {beside:.1?} beside four searches."
    );
    if is_met && seconds <= 2.0 && beside <= 4 * idle {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    }
}
