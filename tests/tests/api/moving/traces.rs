//! Real histories, through a kill, a resumption and a catch-up.

use annals_model::{FormatName, Json, Patches};
use annals_tests::{Trace, Value, json, tenant};

use super::{
    assert_report,
    tables::{Tables, literal, thread},
};

/// A trace as an editor's server would have stored it, with a snapshot every 200 entries.
struct Recording {
    doc: &'static str,
    entries: Vec<Value>,
    snapshots: Vec<Value>,
}

impl Recording {
    /// Without the history before `floor`.
    fn of(doc: &'static str, format: &str, floor: u64) -> Option<Self> {
        let replayer = format.parse::<FormatName>().unwrap().replayer().unwrap().unwrap();
        let mut replica = replayer.open(&Json::of("").unwrap()).unwrap();
        let mut entries = Vec::new();
        let mut snapshots = Vec::from_iter((floor == 0).then(|| json!({"seq": 0, "doc": ""})));
        for (seq, entry) in (1..).zip(Trace::named(doc)?.entries()) {
            replica.apply(&Patches::parse(&entry["patches"].to_string()).unwrap()).unwrap();
            if seq >= floor && seq % 200 == 0 {
                snapshots.push(json!({"seq": seq, "doc": replica.snapshot().unwrap()}));
            }
            entries.extend((seq > floor).then_some(entry));
        }
        Some(Self { doc, entries, snapshots })
    }

    /// Stores what is left of it, but for its last `held_back` entries.
    fn store(&mut self, tables: &Tables, held_back: usize) {
        let entries = Vec::from_iter(self.entries.drain(..self.entries.len() - held_back));
        let head = entries.last().unwrap()["seq"].as_u64();
        let snapshots =
            Vec::from_iter(self.snapshots.extract_if(.., |it| it["seq"].as_u64() <= head));
        let [entries, snapshots] =
            [entries, snapshots].map(|rows| literal(&Value::Array(rows).to_string()));
        let doc = literal(self.doc);
        tables.sql(&format!(
            r#"INSERT INTO collab_documents VALUES ({doc}) ON CONFLICT DO NOTHING;
               INSERT INTO collab_entries SELECT {doc}, * FROM jsonb_to_recordset({entries})
                   AS (seq int, "clientId" text, "userId" text, patches jsonb, "createdAt" timestamptz);
               INSERT INTO collab_snapshots SELECT {doc}, * FROM jsonb_to_recordset({snapshots})
                   AS (seq int, doc jsonb)"#
        ));
    }
}

#[test]
fn the_traces_survive_a_kill_and_a_catch_up() {
    let recordings = [
        Recording::of("clownschool", "text", 0),
        Recording::of("clownschool-yjs", "yjs", 20_000),
        Recording::of("json-crdt-patch", "text", 0),
        Recording::of("seph-blog1", "text", 132_000),
    ];
    let Some(mut recordings) = recordings.into_iter().collect::<Option<Vec<_>>>() else { return };
    let (tables, t) = (Tables::new(), tenant());
    recordings.iter_mut().for_each(|recording| recording.store(&tables, 1000));
    tables.lose("json-crdt-patch", 9_050, 9_052);
    for (doc, id, second) in
        [("clownschool", "b", 1), ("clownschool", "a", 2), ("seph-blog1", "a", 3)]
    {
        tables.save_thread(doc, id, thread(second, "Too long"));
    }

    tables.gate("clownschool", 15_000);
    let mut killed = tables.command(&t, &["--schema", "gated"]).piped();
    tables.wait_at_gate();
    killed.kill().unwrap();
    assert_eq!(killed.wait().unwrap().code(), None);
    tables.open_gate();
    let stored = t.head("clownschool");
    assert!((1..15_000).contains(&stored), "it stopped within a document, not at {stored}");

    let gap = ["`json-crdt-patch`: DIFFERS", "a gap at seqs 9050-9052", "starts at seq 9200"];
    let sent = |stderr: &str| {
        let line = stderr.lines().find_map(|line| line.strip_prefix("Copying: 4 of 4 documents, "));
        line.unwrap().replace(|c: char| !c.is_ascii_digit(), "").parse::<u64>().unwrap()
    };
    let resumed = assert_report(tables.import(&t, &[]), 3, &gap);
    assert_eq!(sent(&resumed.stderr), 22_136 - stored + 2_136 + 8_439 + 4_154);

    recordings.iter_mut().for_each(|recording| recording.store(&tables, 0));
    tables.save_thread("clownschool", "a", thread(2, "Too long by half"));
    tables.save_thread("clownschool-yjs", "c", thread(4, "New"));
    tables.sql("DELETE FROM collab_comments WHERE comment_id = 'b'");
    let caught_up = assert_report(tables.import(&t, &[]), 3, &gap);
    assert_eq!(sent(&caught_up.stderr), 4_000);
    assert_report(
        caught_up,
        3,
        &["Equal on both sides: 3 of 4 documents; 31,426 entries matched."],
    );

    for (recording, earliest) in recordings.iter().zip([0, 20_000, 9_200, 132_000]) {
        tables.assert_same(&t, recording.doc, earliest);
    }
}
