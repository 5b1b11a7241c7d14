//! Many requests at once for large documents, on a capped node with its default settings.

use std::{
    thread,
    time::{Duration, Instant},
};

use annals_tests::*;

use super::{MIB, memory, metric, shapes::Shape};

/// The chart's default.
const CAP: usize = 2048 * MIB;
const SMALL_CAP: usize = 384 * MIB;
const NODES: usize = 1_000_000;

/// Sends `count` requests at once, while another tenant types and reads. Each must succeed, or be
/// told to come back. Those are then repeated one at a time, and must succeed.
fn crowd(node: &Node, name: &str, count: usize, request: impl Fn(usize) -> Reply + Sync) {
    let (other, began) = (node.tenant(), Instant::now());
    other.create("note", "text", json!("")).ok();
    let (statuses, slowest) = thread::scope(|scope| {
        let crowd = scope.spawn(|| race(count, |index| status_of(request(index))));
        let (mut seq, mut slowest) = (0, Duration::ZERO);
        while !crowd.is_finished() {
            let asked = Instant::now();
            seq += 1;
            other.append("note", [insert(seq, 0, "a")]).ok();
            other.get("/v1/docs/note/state").assert_has(json!({"seq": seq}));
            slowest = slowest.max(asked.elapsed());
            thread::sleep(Duration::from_millis(100));
        }
        (crowd.join().unwrap(), slowest)
    });
    let refused = Vec::from_iter((0..count).filter(|index| statuses[*index] >= 400));
    println!(
        "{name}: {} of {count} served in {:.0?}, {} MiB resident at most; the other tenant waited up to {slowest:.0?}",
        count - refused.len(),
        began.elapsed(),
        memory(node, "VmHWM") / MIB,
    );
    assert!(refused.len() < count, "{name}: none was served");
    refused.into_iter().for_each(|index| drop(request(index).ok()));
    wait_until("all memory is given back", || metric(node, "reserved_bytes") == 0);
}

fn status_of(reply: Reply) -> u16 {
    if !matches!(reply.status, 429 | 503) {
        return reply.ok().status;
    }
    assert_eq!(reply.header("retry-after"), "1");
    reply.status
}

/// Each of `tenants` sends three blames of one table, then opens its History page three times.
fn blames_and_pages(cap: usize, rows: usize, tenants: usize) {
    let (node, table) = (Database::fresh().capped_node(cap, &[]), Shape::yjs_table(rows));
    let tenants = Vec::from_iter((0..tenants).map(|_| node.tenant()));
    tenants.iter().for_each(|t| table.store(t, "table"));
    let count = 3 * tenants.len();
    crowd(&node, "blames", count, |index| tenants[index / 3].get("/v1/docs/table/blame"));
    let people = Vec::from_iter(tenants.iter().map(|t| (t.member("admin"), t.page("/docs/table"))));
    crowd(&node, "History pages", count, |index| people[index / 3].0.get(&people[index / 3].1));
}

fn cold_appends(cap: usize, rows: usize) {
    let (node, table) = (Database::fresh().capped_node(cap, &[]), Shape::yjs_table(rows));
    let t = node.tenant();
    (0..12).for_each(|index| table.store(&t, &index.to_string()));
    crowd(&node, "cold appends", 12, |index| table.append(&t, &index.to_string()));
    (0..12).for_each(|index| assert_eq!(t.head(&index.to_string()), 1));
}

#[test]
fn blames_and_pages_of_a_table_on_a_small_node() {
    blames_and_pages(SMALL_CAP, 1_000, 2);
}

#[test]
fn appends_to_twelve_cold_tables_on_a_small_node() {
    cold_appends(SMALL_CAP, 1_000);
}

#[test]
#[ignore = "scripts/soak limits"]
fn three_blames_and_three_pages_of_a_22_mb_table() {
    blames_and_pages(CAP, 12_000, 1);
}

#[test]
#[ignore = "scripts/soak limits"]
fn appends_to_twelve_cold_9_mb_tables() {
    cold_appends(CAP, 5_000);
}

#[test]
#[ignore = "scripts/soak limits"]
fn twenty_requests_for_documents_at_the_limits() {
    let node = Database::fresh().capped_node(CAP, &[]);
    let shapes = [
        Shape::yjs_table(12_000),
        Shape::slate_paragraphs(NODES / 4 - 1),
        Shape::json_objects(NODES / 2 - 1),
        Shape::text(64 * MIB - 200),
    ];
    let tenants = shapes.each_ref().map(|shape| {
        let t = node.tenant();
        shape.store(&t, "a");
        (t.member("admin"), t)
    });
    crowd(&node, "documents at the limits", 20, |index| {
        let (shape, (person, t)) = (&shapes[index % 4], &tenants[index % 4]);
        match index / 4 {
            0 => t.get("/v1/docs/a/blame"),
            1 => t.get("/v1/docs/a/state"),
            2 => person.get(&t.page("/docs/a")),
            3 => t.get("/v1/docs/a/export"),
            _ => shape.append(t, "a"),
        }
    });
}
