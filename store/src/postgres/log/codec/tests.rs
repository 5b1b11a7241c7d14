use annals_model::Json;
use base64::{Engine, prelude::BASE64_STANDARD};
use proptest::{prelude::*, sample::Index, test_runner::RngSeed};

use super::*;

const ALL: (Seq, Seq) = (Seq::ZERO, Seq::MAX);

/// JSON text with every spelling that must survive, and more keys than there are slots.
fn json() -> impl Strategy<Value = String> {
    let spellings = &[
        "0",
        "-0",
        "1.0",
        "1e400",
        "-1E-2",
        "18446744073709551616",
        "-9223372036854775808",
        "true",
        "null",
        r#""""#,
        r#""\u0000\ud800\\""#,
        r#""\":""#,
        r#""AAAAAAAAAAAAAAB=""#,
    ];
    let leaf = prop_oneof![
        prop::sample::select(spellings).prop_map(str::to_owned),
        any::<i64>().prop_map(|number| number.to_string()),
        any::<String>().prop_map(|text| serde_json::to_string(&text).unwrap()),
        prop::collection::vec(0..4u8, 10..70)
            .prop_map(|bytes| format!("\"{}\"", BASE64_STANDARD.encode(bytes))),
    ];
    leaf.prop_recursive(3, 12, 6, |value| {
        let member = ("[a-z]", value.clone()).prop_map(|(key, value)| format!("\"{key}\":{value}"));
        prop_oneof![
            prop::collection::vec(value, 0..6).prop_map(|items| format!("[{}]", items.join(","))),
            prop::collection::vec(member, 0..6)
                .prop_map(|items| format!("{{{}}}", items.join(","))),
        ]
    })
}

fn records(edits: Vec<(i64, ActorNo, String)>) -> Vec<Record> {
    let (mut seq, mut at) = (Seq::from(u32::MAX), Timestamp::from_millis(-50_000).unwrap());
    let record = |(pause, actor, json)| {
        (seq, at) = (seq.plus(1), at.plus_millis(pause));
        Record { seq, at, actor, patches: Patches::parse(&format!("[{json}]")).unwrap() }
    };
    edits.into_iter().map(record).collect()
}

fn read(blob: &[u8], records: &[Record], range: (Seq, Seq)) -> Option<Vec<Record>> {
    let last = records.last().unwrap();
    decode_records(blob, (records[0].seq, last.seq), last.at, range)
}

/// The blob with one byte changed under its compression, where the decoders meet it.
fn damaged(blob: &[u8], (place, byte): (Index, u8)) -> Vec<u8> {
    let mut plain = expand(&blob[1..]).unwrap_or_else(|| blob[1..].to_vec());
    *place.get_mut(&mut plain) = byte;
    match blob[0] {
        COLUMNS | COMPRESSED_STATES | DELTAS => compress(blob[0], &[plain], 1).unwrap(),
        codec => [&[codec], &plain[..]].concat(),
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, cases: 96, ..Default::default() })]

    #[test]
    fn records_come_back_and_damage_does_not_panic(
        edits in prop::collection::vec((0..100_000i64, 0..5i32, json()), 1..40),
        cut: Index,
        damage: [(Index, u8); 16],
    ) {
        let records = records(edits);
        let (older, newer) = records.split_at(cut.index(records.len()));
        let mut tail = encode_tail(newer, older.last().map_or(Timestamp::MIN, |last| last.at));
        tail.extend(&encode_tail(older, Timestamp::MIN)[1..]);
        for blob in [encode_records(&records).unwrap(), tail] {
            prop_assert_eq!(read(&blob, &records, ALL).unwrap(), &records[..]);
            let one = (newer[0].seq.minus(1), newer[0].seq);
            prop_assert_eq!(read(&blob, &records, one).unwrap(), &newer[..1]);
            prop_assert!(older.is_empty() || read(&blob, newer, ALL).is_none());
            for damage in damage {
                let read = read(&damaged(&blob, damage), &records, ALL);
                prop_assert!(read.is_none_or(|read| read.len() == records.len()));
            }
        }
    }

    #[test]
    fn states_come_back_however_they_were_packed(
        edits in prop::collection::vec((any::<Index>(), 0..9usize, "[abé=]{0,80}"), 1..30),
        cut: Index,
        damage: [(Index, u8); 16],
    ) {
        let mut text: Vec<char> = Vec::new();
        let states: Vec<_> = edits.into_iter().map(|(at, delete, insert)| {
            let at = at.index(text.len() + 1);
            text.splice(at..text.len().min(at + delete), insert.chars());
            let text = String::from_iter(&text);
            Json::of(&if delete % 3 == 0 { BASE64_STANDARD.encode(text) } else { text }).unwrap()
        }).collect();
        let pack = |states: &[Json]| {
            let mut packer = Packer::default();
            states.iter().for_each(|state| packer.push(state));
            packer.finish().unwrap()
        };
        let (blob, cut) = (pack(&states), cut.index(states.len()));
        let texts = Vec::from_iter(states.iter().map(Json::as_str));
        prop_assert_eq!(blob_contents(&blob).unwrap(), &texts[..]);
        prop_assert_eq!(decode_states(&blob, cut..cut + 1).unwrap(), [texts[cut]]);
        if cut > 0 {
            let mut first = Packer::resume(&pack(&states[..cut])).unwrap();
            prop_assert!(first.absorb(&Packer::resume(&pack(&states[cut..])).unwrap()));
            prop_assert_eq!(&first.finish().unwrap(), &blob);
        }
        for damage in damage {
            let read = blob_contents(&damaged(&blob, damage));
            prop_assert!(read.is_none_or(|read| !read.is_empty()));
        }
    }
}

#[test]
fn typing_takes_under_a_byte_beside_its_text() {
    let typed = |at| (100, 0, format!(r#"{{"at":{at},"insert":"x"}}"#));
    let blob = encode_records(&records((0..MAX_RECORDS).map(typed).collect())).unwrap();
    assert!(blob.len() < MAX_RECORDS / 8, "{}", blob.len());
}

#[test]
fn a_pack_ends_at_its_count_and_at_its_size() {
    let count = |state: &Json| {
        let mut packer = Packer::default();
        std::iter::from_fn(|| packer.has_room(state.size()).then(|| packer.push(state))).count()
    };
    assert_eq!(count(&Json::of(&1).unwrap()), 128);
    assert_eq!(count(&Json::of(&" ".repeat(5 << 20)).unwrap()), 3);
}

#[test]
fn edits_in_several_places_take_no_more_than_themselves() {
    let mut next = 1_u32;
    let mut letter = move || {
        next = next.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        char::from(b'a' + (next >> 24) as u8 % 26)
    };
    for length in [20_000, 600_000] {
        let mut text = String::from_iter((0..length).map(|_| letter())) + " ";
        let (mut packer, mut states) = (Packer::default(), Vec::new());
        for round in 0..20 {
            for place in [1, 5, 9] {
                text.insert_str(length * place / 10 + round, &String::from_iter([letter(); 9]));
            }
            states.push(Json::of(&text).unwrap());
            // As sealing does it, one stored snapshot at a time.
            let next = Packer::resume(&Packer::of(&states[round]).finish().unwrap()).unwrap();
            assert!(packer.absorb(&next));
            packer = Packer::resume(&packer.finish().unwrap()).unwrap();
        }
        let (blob, alone) = (packer.finish().unwrap(), Packer::of(&states[0]).finish().unwrap());
        assert!(blob.len() < alone.len() + 19 * 200, "{} and {}", blob.len(), alone.len());
        assert_eq!(blob_contents(&blob).unwrap(), Vec::from_iter(states.iter().map(Json::as_str)));
        assert!(states_size(&blob, 1) >= states[19].size());
    }
}

#[test]
fn a_state_that_repeats_the_one_before_stays_within_the_estimate() {
    let (mut packer, line) = (Packer::default(), "a line of text. ".repeat(600));
    for copies in [1, 3, 9, 27, 81] {
        let state = Json::of(&format!("{copies}{}{copies}", line.repeat(copies))).unwrap();
        packer.push(&state);
        assert!(states_size(&packer.finish().unwrap(), 1) >= state.size());
    }
}

#[test]
fn a_pack_from_before_deltas_gets_them() {
    let text =
        String::from_iter((0..4000_u32).map(|n| format!("{} ", n.wrapping_mul(2_654_435_761))));
    let states = Vec::from_iter((0..5).map(|round| format!("[{round},\"{text}\",{round}]")));
    let mut blob = vec![STATES];
    for state in &states {
        put(&mut blob, (0_u8, 0_usize, 0_usize));
        put_bytes(&mut blob, state.as_bytes());
    }
    let packer = Packer::resume(&blob).unwrap().with_deltas().unwrap();
    assert!(packer.size() < text.len() + 500 && packer.with_deltas().is_none());
    assert_eq!(blob_contents(&packer.finish().unwrap()).unwrap(), states);
}
