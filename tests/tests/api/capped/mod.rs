//! Nodes with little memory. The cap is `RLIMIT_DATA`, and an allocation past it ends the node.
//!
//! The tests at full size take minutes, so `scripts/soak limits` runs them.

#![cfg(target_os = "linux")]

mod budget;
mod crowds;
mod estimates;
mod limits;
mod shapes;

use std::fs;

use annals_tests::Node;

const MIB: usize = 1 << 20;

/// A figure of the node's process in bytes, such as `VmHWM`, the most that it has had resident.
fn memory(node: &Node, field: &str) -> usize {
    let status = fs::read_to_string(format!("/proc/{}/status", node.pid())).unwrap();
    let kib = status.lines().find_map(|line| line.strip_prefix(field)).expect("the node runs");
    kib.trim_matches(|it: char| !it.is_ascii_digit()).parse::<usize>().unwrap() << 10
}

/// The value of the metric `annals_memory_NAME`.
fn metric(node: &Node, name: &str) -> usize {
    let (scrape, name) =
        (node.operator().get("/metrics").ok().text, format!("annals_memory_{name} "));
    let value = scrape.lines().find_map(|line| line.strip_prefix(&name));
    value.expect("the metric").parse::<f64>().unwrap() as usize
}
