//! Whatever the order of writes, reads and sealing, PostgreSQL answers as memory does.

use annals_model::{
    Budget, DocId, DocInfo, Entry, FormatName, Json, PageRequest, Patches, Seq, Slice, Snapshot,
    Timestamp, Uid,
};
use annals_store::{
    CollabStorage, MemoryStorage,
    postgres::{
        PostgresStorage,
        log::{proof, sealing},
        reports::usage,
    },
    storage::{Entries, NewDoc, OnExisting, Range},
};
use annals_tests::{Database, SECRET, block_on, json, sha256};
use proptest::{
    collection::vec,
    option,
    prelude::*,
    test_runner::{Config, RngSeed, TestRunner},
};
use sqlx::{Connection, PgConnection};

const DOCS: [&str; 2] = ["a", "b"];

/// A place in a history, in hundredths of the way from the floor to the head.
type Place = i64;

#[derive(Clone, Copy, Debug)]
enum Step {
    Append { count: u64, bytes: usize, clients: u64 },
    Snapshot { at: Place, variant: usize, existing: OnExisting },
    Read { from: Option<Place>, to: Option<Place>, budget: Budget },
    Seal,
    Prune { keep: u64 },
    Delete,
}

fn steps() -> impl Strategy<Value = Step> {
    let sizes = prop_oneof![
        8 => (1..6_u64, 0..12_usize),
        3 => (20..200_u64, 0..3_usize),
        // What fills a tail, what is too large for one, and what fills a segment.
        3 => (1..2_u64, 900..1010_usize),
        3 => (1..2_u64, 4040..4090_usize),
        1 => (1500..4500_u64, 0..3_usize),
        1 => (1..3_u64, 150_000..300_000_usize),
    ];
    let place = || prop_oneof![2 => Just(100), 1 => Just(0), 4 => -5..105_i64];
    let existing = prop_oneof![Just(OnExisting::Replace), Just(OnExisting::Refuse)];
    let budget = (
        prop_oneof![0..4_usize, 0..3000_usize, Just(usize::MAX)],
        prop_oneof![1..6000_usize, Just(usize::MAX)],
    );
    prop_oneof![
        14 => (sizes, prop_oneof![1..4_u64, 33..80_u64])
            .prop_map(|((count, bytes), clients)| Step::Append { count, bytes, clients }),
        9 => (place(), 0..3_usize, existing)
            .prop_map(|(at, variant, existing)| Step::Snapshot { at, variant, existing }),
        9 => (option::of(place()), option::of(place()), budget).prop_map(
            |(from, to, (entries, bytes))| Step::Read { from, to, budget: Budget { entries, bytes } }
        ),
        5 => Just(Step::Seal),
        2 => (0..5_u64).prop_map(|keep| Step::Prune { keep }),
        1 => Just(Step::Delete),
    ]
}

fn seq_at(doc: &DocInfo, place: Place) -> Seq {
    let offset = (doc.head_seq.since(doc.earliest_seq) as i64 * place).div_euclid(100);
    Seq::ZERO.plus(doc.earliest_seq.get().saturating_add_signed(offset))
}

fn entries(doc: &DocInfo, count: u64, bytes: usize, clients: u64) -> Vec<Entry> {
    let entry = |n: u64| {
        let seq = doc.head_seq.plus(n);
        let (client, text) = (seq.get() % clients, "x".repeat(bytes));
        Entry {
            seq,
            client_id: format!("c{client}").parse().unwrap(),
            user_id: [None, Some("ann"), Some("bo")][client as usize % 3]
                .map(|user| user.parse().unwrap()),
            created_at: doc.updated_at.plus_millis((n * n / 7 + count % 3) as i64),
            patches: Patches::parse(&format!(r#"[{seq},"{text}"]"#)).unwrap(),
        }
    };
    (1..=count).map(entry).collect()
}

/// An object, a short string, or a longer one that is base64.
fn snapshot(seq: Seq, variant: usize) -> Snapshot {
    let hash = sha256(&seq.to_string());
    let states = [json!({"at": seq}), json!(format!("é {hash}")), json!(hash.repeat(20))];
    Snapshot { seq, state: Json::of(&states[variant]).unwrap() }
}

/// All that `step` answers, as text. Each storage draws its own uid, so that is replaced.
async fn apply(storage: &dyn CollabStorage, id: &DocId, step: Step) -> Vec<String> {
    let state = snapshot(Seq::ZERO, 0).state;
    let created_at = Timestamp::from_millis(1_700_000_000_000).unwrap();
    let doc = match storage.info(id).await.unwrap() {
        Some(doc) => doc,
        None => {
            let new = NewDoc { created_at, ..NewDoc::new(id.clone(), FormatName::OPAQUE, state) };
            storage.create_doc(new).await.unwrap().doc
        }
    };
    let plain = |doc: DocInfo| DocInfo { uid: Uid(Default::default()), ..doc };
    let slice = |it: Option<Slice>| it.map(|it| Slice { doc: plain(it.doc), ..it });
    let run = |it: Option<Entries>| it.map(|it| Entries { doc: plain(it.doc), ..it });
    let mut answers = vec![format!("{:?}", plain(doc.clone()))];
    macro_rules! note {
        ($answer:expr) => {{
            let answer = $answer;
            answers.push(format!("{answer:?}"));
        }};
    }
    match step {
        Step::Append { count, bytes, clients } => {
            storage.append(id, None, &entries(&doc, count, bytes, clients)).await.unwrap();
        }
        Step::Snapshot { at, variant, existing } => {
            let snapshot = snapshot(seq_at(&doc, at), variant);
            note!(storage.save_snapshot(id, None, &snapshot, existing).await);
        }
        Step::Read { from, to, budget } => {
            let [from, to] = [from, to].map(|place| place.map(|place| seq_at(&doc, place)));
            note!(storage.load(id, budget).await.map(slice));
            note!(storage.history(id, Range { from, to }, budget).await.map(slice));
            note!(storage.entries(id, Range { from, to }, budget).await.map(run));
            note!(storage.authors(id, PageRequest::after(None)).await);
            let mut reader = storage.reader(id).await.unwrap().unwrap();
            let from = from.unwrap_or(doc.earliest_seq).clamp(doc.earliest_seq, doc.head_seq);
            note!(reader.snapshot_at(from).await);
            note!(reader.snapshots_after(from).await.map(|later| later.into_iter().next()));
            note!(reader.entries(from, doc.head_seq, budget).await);
        }
        Step::Seal => {}
        Step::Prune { keep } => note!(storage.prune(id, keep).await),
        Step::Delete => storage.delete_doc(id).await.unwrap(),
    }
    answers
}

/// The bytes of all blobs, and how many documents are wrongly in or out of the queue for sealing.
const BOOKS: &str = "SELECT
    (SELECT coalesce(sum(length(blob)), 0) FROM (
        SELECT data FROM annals.segments UNION ALL SELECT data FROM annals.snapshots
        UNION ALL SELECT tail FROM annals.documents) AS blobs (blob)),
    (SELECT count(*) FROM annals.documents LEFT JOIN annals.unsealed USING (tenant_id, doc_key)
     WHERE (due_at IS NOT NULL) <> (sealed_seq < head_seq))";

/// Each step names its node and its document. The nodes make each other's cached heads stale.
async fn check(db: &Database, nodes: &[PostgresStorage; 2], steps: Vec<(bool, bool, Step)>) {
    let (memory, ids) = (MemoryStorage::default(), DOCS.map(|id| id.parse::<DocId>().unwrap()));
    let mut sql = PgConnection::connect(db.url()).await.unwrap();
    for id in &ids {
        nodes[0].delete_doc(id).await.unwrap();
    }
    let all = Step::Read { from: None, to: None, budget: Budget::UNLIMITED };
    let ending = [(false, false, all), (false, true, all)];
    for (index, (node, doc, step)) in steps.into_iter().chain(ending).enumerate() {
        let (node, id) = (&nodes[usize::from(node)], &ids[usize::from(doc)]);
        if let Step::Seal = step {
            assert_eq!(
                sealing::compact(node.db()).await.unwrap().corrupt_documents,
                0,
                "step {index}"
            );
        }
        let (got, expected) = (apply(node, id, step).await, apply(&memory, id, step).await);
        for (got, expected) in got.iter().zip(&expected) {
            assert!(got == expected, "step {index}, {step:?}:\n{got:.900}\n{expected:.900}");
        }
        let books: (i64, i64) = sqlx::query_as(BOOKS).fetch_one(&mut sql).await.unwrap();
        let metered = usage::read(node.db(), None).await.unwrap().stored_bytes;
        assert_eq!(books, (metered as i64, 0), "step {index}, {step:?}");
    }
    for id in &ids {
        let verification = proof::verify(nodes[0].db(), id, None).await.unwrap();
        assert!(verification.ok, "{verification:?}");
    }
}

#[test]
fn postgres_answers_as_memory_does() {
    let db = Database::fresh();
    let nodes = [(); 2].map(|()| {
        block_on(async {
            let node = PostgresStorage::new(db.url(), SECRET.parse().unwrap()).unwrap();
            node.init().await.unwrap();
            node
        })
    });
    let mut runner = TestRunner::new(Config {
        cases: 8,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        max_shrink_iters: 40,
        ..Config::default()
    });
    let rarely = || proptest::bool::weighted(0.2);
    let outcome = runner.run(&vec((rarely(), rarely(), steps()), 1..120), |steps| {
        block_on(check(&db, &nodes, steps));
        Ok(())
    });
    outcome.unwrap_or_else(|failure| panic!("{failure}"));
}
