//! Dragging through a long history must keep up with the screen, and the wasm must stay small. Run
//! it with `scripts/bench`.

use std::process::ExitCode;

use annals_tests::{Trace, browser_script, json, tenant};

/// To the start and back takes ten seconds at the screen's rate.
const FRAMES: usize = 600;
/// Chromium draws at most 60 a second, so a single late frame gives less.
const LEAST_RATE: f64 = 59.0;
const MOST_WASM_BYTES: u64 = 1_000_000;

fn main() -> ExitCode {
    let t = tenant();
    let trace = Trace::named("seph-blog1").expect("the benchmark needs the traces");
    t.annals(&["import"]).arg(&trace.path).run().ok();
    let (person, path) = (t.member("auditor").for_browser(), t.page("/docs/seph-blog1"));
    let input = json!({"person": person, "path": path, "frames": FRAMES, "hashes": trace.sha256});
    let dragged = browser_script("drag.ts", &input);

    let millis = dragged["millis"].as_array().expect("a time for each frame");
    let mut millis = Vec::from_iter(millis.iter().filter_map(|time| time.as_f64()));
    millis.sort_by(f64::total_cmp);
    // A frame that shows no new version does not count.
    let versions = dragged["versions"].as_f64().expect("a count").min(FRAMES as f64);
    let rate = 1000.0 * versions / millis.iter().sum::<f64>();
    let [median, slow] = [FRAMES / 2, FRAMES * 99 / 100].map(|rank| millis[rank]);
    let wasm = dragged["wasmBytes"].as_u64().expect("a size");
    println!(
        "| Frames a second | Median frame | 99th percentile | Wasm, as sent |\n|---|---|---|---|"
    );
    println!("| {rate:.1} | {median:.1} ms | {slow:.1} ms | {} kB |", wasm / 1000);
    println!("\nIt must reach {LEAST_RATE} frames a second, with under {MOST_WASM_BYTES} bytes.");
    if rate >= LEAST_RATE && wasm < MOST_WASM_BYTES { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
