//! Versions that make themselves.

use annals_tests::*;
use fastrand::Rng;

use super::essay;

const MINUTE: u64 = 60_000;

fn ranges(items: &[Value]) -> Vec<(u64, u64)> {
    let seq = |item: &Value, end: &str| item[end].as_u64().unwrap();
    items.iter().map(|item| (seq(item, "fromSeq"), seq(item, "toSeq"))).collect()
}

#[test]
fn it_splits_at_names_and_restores_and_lists_every_author() {
    for t in each_storage() {
        essay(&t);
        let whole = t.list("/v1/docs/essay/timeline");
        let authors =
            json!([{"userId": "ann"}, {"userId": "ann", "agent": "summariser"}, {"userId": "bo"}]);
        assert_eq!((ranges(&whole), &whole[0]["authors"]), (vec![(0, 3)], &authors));

        t.put("/v1/docs/essay/versions/draft", json!({"seq": 1, "userId": "cy"})).ok();
        t.post("/v1/docs/essay/restore", json!({"seq": 2, "userId": "di"})).ok();
        t.append("essay", [insert(5, 0, "x")]).ok();
        let items = t.list("/v1/docs/essay/timeline?limit=1");
        assert_eq!(ranges(&items), [(4, 5), (3, 4), (1, 3), (0, 1)]);
        assert_eq!((&items[1]["restoredFrom"], &items[3]["names"]), (&json!(2), &json!(["draft"])));
        assert_eq!(items[3]["authors"], json!([{"userId": "ann"}]));
        assert_eq!(t.list("/v1/docs/essay/versions")[0]["userId"], "cy");
    }
}

#[test]
fn a_long_history_has_the_items_that_its_entries_give_however_it_is_stored() {
    let (mut rng, mut at) = (Rng::with_seed(seed()), 1_700_000_000_000);
    let mut lines = vec![
        json!({"type": "document", "id": "long", "format": "text", "snapshot": "", "createdAt": at}),
    ];
    let mut expected = Vec::<(u64, u64, Vec<Value>)>::new();
    for seq in 1..=12_000 {
        let pause = if rng.u16(..400) == 0 { 5 * MINUTE + rng.u64(..2) } else { rng.u64(..2000) };
        let user = format!("user-{}", rng.u8(..3) + (seq / 3000) as u8);
        at += pause;
        lines.push(json!({"type": "entry", "seq": seq, "clientId": "c", "userId": user, "createdAt": at, "patches": [{"at": 0, "insert": "x"}]}));
        if seq == 1 || pause > 5 * MINUTE {
            expected.push((seq - 1, seq, Vec::new()));
        }
        let (item, author) = (expected.last_mut().unwrap(), json!({"userId": user}));
        item.1 = seq;
        if !item.2.contains(&author) {
            item.2.push(author);
        }
    }
    expected.reverse();
    let check = |t: &Tenant| {
        let items = t.list("/v1/docs/long/timeline?limit=7");
        let authors = items.iter().map(|item| item["authors"].as_array().unwrap().clone());
        let found =
            ranges(&items).into_iter().zip(authors).map(|((from, to), who)| (from, to, who));
        assert_eq!(Vec::from_iter(found), expected, "seed {}", seed());
    };
    for t in each_storage() {
        t.post("/v1/import", String::from_iter(lines.iter().map(|line| format!("{line}\n")))).ok();
        check(&t);
    }
    let t = tenant();
    t.post("/v1/import", String::from_iter(lines.iter().map(|line| format!("{line}\n")))).ok();
    t.compact();
    check(&t);
    t.post("/v1/erasures", json!({"kind": "user", "id": "user-2"})).ok();
    let items = t.list("/v1/docs/long/timeline");
    assert!(!json!(items).to_string().contains("user-2") && items.len() == expected.len());
    t.post("/v1/docs/long/prune", json!({"keepSnapshots": 3})).ok();
    let floor = t.get("/v1/docs/long").ok()["earliestSeq"].clone();
    assert_eq!(t.list("/v1/docs/long/timeline").pop().unwrap()["fromSeq"], floor);
}
