//! An entry that rewrites a whole document must cost time in proportion to it.

use std::{process::ExitCode, time::Instant};

use annals_tests::{Tenant, json, tenant};

const ROUNDS: usize = 7;
const SIZES: [usize; 2] = [100_000, 1_000_000];

/// For ten times the size. A cost that grows with the square would give 100.
const GREATEST_RATIO: f64 = 20.0;

/// Paragraphs of 200 bytes, in words made of `letters`.
fn paragraphs(bytes: usize, letters: &[u8]) -> Vec<String> {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut letter =
        |at| if at % 6 == 5 { ' ' } else { letters[rng.usize(..letters.len())].into() };
    (0..bytes / 200).map(|_| (0..199).map(&mut letter).chain(['\n']).collect()).collect()
}

/// The median seconds of a blame after `bo` has replaced all of `ann`'s text with `after`.
fn measure(t: &Tenant, doc: &str, before: &str, after: &str, writer: &str) -> f64 {
    t.create(doc, "text", json!(""));
    for (seq, user, delete, insert) in [(1, "ann", 0, before), (2, "bo", before.len(), after)] {
        let patch = json!({"at": 0, "delete": delete, "insert": insert});
        t.append(doc, [json!({"seq": seq, "clientId": user, "userId": user, "patches": [patch]})])
            .ok();
    }
    let mut times = [(); ROUNDS].map(|()| {
        let start = Instant::now();
        let blame = t.get(&format!("/v1/docs/{doc}/blame"));
        let time = start.elapsed();
        let blame = blame.ok();
        let theirs = blame.array("spans").iter().filter(|span| span["userId"] == writer);
        let length: usize = theirs.map(|span| span["text"].as_str().unwrap().len()).sum();
        assert!(length * 100 >= after.len() * 99, "{doc}: {writer} has only {length} bytes");
        time
    });
    times.sort();
    times[ROUNDS / 2].as_secs_f64()
}

fn main() -> ExitCode {
    let (t, mut status) = (tenant(), ExitCode::SUCCESS);
    println!("| New text | 100 kB | 1 MB | Ratio |\n|---|---|---|---|");
    for (case, writer) in [("The same", "ann"), ("Shuffled", "ann"), ("Another", "bo")] {
        let [small, large] = SIZES.map(|size| {
            let before = paragraphs(size, b"abcdefghijklm");
            let mut after =
                paragraphs(size, if writer == "bo" { b"nopqrstuvwxyz" } else { b"abcdefghijklm" });
            if case == "Shuffled" {
                fastrand::Rng::with_seed(2).shuffle(&mut after);
            }
            let doc = format!("{}-{size}", case.replace(' ', "-"));
            measure(&t, &doc, &before.concat(), &after.concat(), writer) * 1000.0
        });
        println!("| {case} | {small:.1} ms | {large:.1} ms | {:.1} |", large / small);
        if large / small >= GREATEST_RATIO {
            status = ExitCode::FAILURE;
        }
    }
    status
}
