//! What each kind of work reserves is at least what it takes, for each shape of document.

use std::fs;

use annals_tests::*;

use super::{MIB, memory, metric, shapes::Shape};

/// An eighth of the limits.
const NODES: usize = 125_000;
const BYTES: usize = 8 * MIB;
const ENTRIES: usize = 50_000;
/// Code that is paged in, threads' stacks, and what the allocator rounds up.
const SLACK: usize = 12 * MIB;

type Work<'a> = (&'a str, &'a dyn Fn(&str, &Shape));

fn check(small: &Shape, shapes: &[Shape]) {
    let t = Database::fresh().node().tenant();
    let (node, person) = (t.node(), t.member("admin"));
    let get = |id: &str, route: &str| drop(t.get(&format!("/v1/docs/{id}{route}")).ok());
    let post =
        |id: &str, route: &str, body| drop(t.post(&format!("/v1/docs/{id}{route}"), body).ok());
    let page =
        |id: &str, route: &str| drop(person.get(&t.page(&format!("/docs/{id}{route}"))).ok());
    let of_any_format: [Work; 6] = [
        ("import", &|id, shape| shape.store(&t, id)),
        ("load", &|id, _| get(id, "")),
        ("History page", &|id, _| page(id, "")),
        ("export", &|id, _| get(id, "/export")),
        ("append", &|id, shape| drop(shape.append(&t, id).ok())),
        ("verify", &|id, _| post(id, "/verify", json!({}))),
    ];
    let with_replay: [Work; 9] = [
        ("state", &|id, _| get(id, "/state")),
        ("blame", &|id, _| get(id, "/blame")),
        ("diff", &|id, _| get(id, "/diff")),
        ("Compare page", &|id, _| page(id, "/compare?from=0")),
        ("Markdown", &|id, _| get(id, "/content?as=markdown")),
        ("HTML with changes", &|id, _| get(id, "/content?as=html&since=0")),
        ("JSON", &|id, _| get(id, "/content?as=json")),
        ("revert", &|id, _| post(id, "/revert", json!({"of": {"from": 0}, "dryRun": true}))),
        ("restore", &|id, shape| post(id, "/restore", json!({"seq": shape.log.len()}))),
    ];
    let mut too_low = Vec::new();
    for (index, shape) in shapes.iter().enumerate() {
        let works =
            of_any_format.iter().chain(with_replay.iter().filter(|_| shape.format != "opaque"));
        let mut report = format!("{}, MiB taken/reserved:", shape.name);
        for (name, work) in works {
            // A new process, which has run the same code on a small document.
            node.restart();
            work(&format!("small{index}"), small);
            fs::write(format!("/proc/{}/clear_refs", node.pid()), "5").unwrap();
            let before = memory(node, "VmRSS");
            work(&format!("large{index}"), shape);
            let taken = memory(node, "VmHWM").saturating_sub(before);
            let reserved = metric(node, "reserved_peak_bytes");
            report += &format!(" {name} {}/{},", taken / MIB, reserved / MIB);
            if taken > reserved + reserved / 8 + SLACK {
                too_low.push((shape.name, *name));
            }
        }
        println!("{report}");
    }
    assert!(too_low.is_empty(), "these take more than they reserve: {too_low:?}");
}

#[test]
#[ignore = "scripts/soak limits"]
fn yjs() {
    let shapes = [
        Shape::yjs_table(NODES / 81),
        Shape::yjs_table(NODES / 81).appended(),
        Shape::yjs_letters(NODES),
        Shape::yjs_map(NODES / 2),
        Shape::yjs_text(BYTES),
        Shape::yjs_typed(ENTRIES),
    ];
    check(&Shape::yjs_table(2), &shapes);
}

#[test]
#[ignore = "scripts/soak limits"]
fn slate() {
    let shapes =
        [Shape::slate_paragraphs(NODES / 4), Shape::slate_text(BYTES), Shape::slate_typed(ENTRIES)];
    check(&Shape::slate_paragraphs(2), &shapes);
}

#[test]
#[ignore = "scripts/soak limits"]
fn prosemirror() {
    let shapes = [
        Shape::prosemirror_paragraphs(NODES / 8),
        Shape::prosemirror_empty_paragraphs(NODES / 4),
        Shape::prosemirror_links(NODES / 13),
        Shape::prosemirror_text(BYTES),
        Shape::prosemirror_typed(ENTRIES),
    ];
    check(&Shape::prosemirror_paragraphs(2), &shapes);
}

#[test]
#[ignore = "scripts/soak limits"]
fn delta() {
    let shapes = [
        Shape::delta_items(NODES / 10),
        Shape::delta_lines(NODES / 4),
        Shape::delta_embeds(NODES / 3),
        Shape::delta_text(BYTES),
        Shape::delta_typed(ENTRIES),
    ];
    check(&Shape::delta_items(2), &shapes);
}

#[test]
#[ignore = "scripts/soak limits"]
fn json_patch() {
    let shapes = [
        Shape::json_objects(NODES / 2),
        Shape::json_text(BYTES),
        Shape::json_copies(16),
        Shape::json_typed(ENTRIES),
    ];
    check(&Shape::json_objects(2), &shapes);
}

#[test]
#[ignore = "scripts/soak limits"]
fn text() {
    let shapes = [Shape::text(BYTES), Shape::text_lines(BYTES / 3), Shape::text_typed(ENTRIES)];
    check(&Shape::text(10), &shapes);
}

#[test]
#[ignore = "scripts/soak limits"]
fn opaque() {
    check(&Shape::opaque_tree(2), &[Shape::opaque(BYTES), Shape::opaque_tree(NODES / 5)]);
}
