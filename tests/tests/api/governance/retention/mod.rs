//! Settings, retention rules, and the job that applies them.

mod background;
mod runs;
mod settings;
mod traces;
mod within;

use annals_store::world::now;
use annals_tests::*;

const DAY: i64 = 86_400_000;
/// Ten entries, by their age in days.
pub const TEN: [i64; 10] = [100, 90, 80, 70, 60, 50, 40, 30, 20, 10];

/// Imports a document whose entries are these many days and an hour old. Each types an `x`, and
/// there is a snapshot at each third.
pub fn aged(t: &Tenant, id: &str, format: &str, ages: &[i64]) {
    let at = |days: i64| now().millis() - days * DAY - DAY / 24;
    let mut lines = vec![json!({
        "type": "document", "id": id, "format": format, "snapshot": "", "createdAt": at(1000),
    })];
    for (seq, &days) in (1..).zip(ages) {
        let mut line = insert(seq, 0, "x");
        (line["type"], line["createdAt"]) = (json!("entry"), json!(at(days)));
        lines.push(line);
        if seq % 3 == 0 {
            lines.push(
                json!({"type": "snapshot", "seq": seq, "snapshot": "x".repeat(seq as usize)}),
            );
        }
    }
    import(t, lines);
}

fn import(t: &Tenant, lines: impl IntoIterator<Item = Value>) {
    t.post("/v1/import", String::from_iter(lines.into_iter().map(|line| format!("{line}\n")))).ok();
}

/// A tenant whose replayed documents get a snapshot at each third entry, as [`aged`] gives.
fn tenant_on(node: &Node) -> Tenant {
    let t = node.tenant();
    t.put("/v1/settings", json!({"snapshotEvery": 3})).ok();
    t
}

pub fn set_rules(t: &Tenant, rules: Value) {
    t.put("/v1/settings", json!({"retention": rules})).ok();
}

/// Each document's `earliestSeq`, by id.
fn floors(t: &Tenant) -> Value {
    let floor = |doc: Value| (doc["id"].as_str().unwrap().to_owned(), doc["earliestSeq"].clone());
    t.list("/v1/docs").into_iter().map(floor).collect()
}

fn preview(t: &Tenant) -> Reply {
    t.post("/v1/retention/run", json!({"dryRun": true})).ok()
}

/// The floors that a report promises, given those before it.
fn floors_after(report: &Reply, mut floors: Value) -> Value {
    for doc in report.array("outcomes") {
        let id = doc["id"].as_str().unwrap();
        match doc["outcome"].as_str().unwrap() {
            "cut" => floors[id] = doc["earliestSeq"].clone(),
            "erased" => drop(floors.as_object_mut().unwrap().remove(id)),
            _ => {}
        }
    }
    floors
}

/// Runs retention, and checks its laws: a preview changes nothing, the run does what the preview
/// said, what it cut still verifies, and then nothing is left to do.
#[track_caller]
fn run(t: &Tenant) -> Reply {
    let before = floors(t);
    let promised = preview(t);
    assert_eq!(floors(t), before);
    let done = t.post("/v1/retention/run", json!({})).ok();
    assert_eq!(done.json(), promised.json());
    assert_eq!(floors(t), floors_after(&promised, before));
    for doc in done.array("outcomes").iter().filter(|doc| doc["outcome"] == "cut") {
        let path = format!("/v1/docs/{}/verify", encode(doc["id"].as_str().unwrap()));
        t.post(&path, json!({})).assert_has(json!({"ok": true}));
    }
    preview(t).assert_has(json!({"documents": 0, "entries": 0, "snapshots": 0}));
    done
}

fn prune(t: &Tenant, id: &str, keep: u64) -> Value {
    let pruned = t.post(&format!("/v1/docs/{id}/prune"), json!({"keepSnapshots": keep})).ok();
    pruned["earliestSeq"].clone()
}

/// `actor|refusal|details` of each audit row with this action, oldest first, less the key's id.
fn audited(t: &Tenant, action: &str) -> Vec<String> {
    t.node().database().sql(&format!(
        "SELECT split_part(actor, ':', 1), refusal, details::jsonb FROM annals.audit
         WHERE tenant_id = '{}' AND action = '{action}' ORDER BY number",
        t.id()
    ))
}
