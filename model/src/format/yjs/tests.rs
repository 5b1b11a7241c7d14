use proptest::prelude::*;
use yrs::{Doc, Map, Text, Transact, XmlElementPrelim, XmlFragment, XmlTextPrelim};

use super::{wire::*, *};
use crate::{
    Op, Patches,
    format::laws::{self, Laws},
};

const LAWS: Laws = Laws { rough_size: true, by_path: None };

fn id(client: u64, clock: u32) -> Id {
    Id { client, clock }
}

fn into(parent: Parent) -> Anchor {
    Anchor::Into(Address { parent, key: None })
}

fn root(name: &str) -> Anchor {
    into(Parent::Root(name.into()))
}

fn after(left: Id) -> Anchor {
    Anchor::Between(Some(left), None)
}

fn patch(blocks: Vec<Block>, deletes: Vec<IdRange>) -> YjsPatch {
    YjsPatch::of(&Update { blocks, deletes })
}

fn typed(id: Id, anchor: Anchor, text: &str) -> YjsPatch {
    patch(vec![Block::new(id, anchor, Content::Text(text.encode_utf16().collect()))], vec![])
}

fn deleted(client: u64, clocks: std::ops::Range<u32>) -> YjsPatch {
    patch(vec![], vec![IdRange::new(client, clocks)])
}

fn empty() -> Json {
    Json::of("").unwrap()
}

fn log(patches: &[YjsPatch]) -> Vec<Patches> {
    patches.iter().map(|patch| Patches::of(&[patch]).unwrap()).collect()
}

fn replay(patches: &[YjsPatch]) -> Result<Yjs, InputError> {
    let mut document = Yjs::open(&empty())?;
    patches.iter().try_for_each(|patch| document.apply(patch.clone()))?;
    Ok(document)
}

/// Each block of `depth` types is the only child of the one before.
fn nested(depth: u32) -> YjsPatch {
    let block = |clock: u32| {
        let anchor = clock.checked_sub(1).map_or(root("x"), |up| into(Parent::Type(id(1, up))));
        Block::new(id(1, clock), anchor, Content::Type(Shape::XmlElement, "p".into()))
    };
    patch((0..depth).map(block).collect(), vec![])
}

#[test]
fn a_snapshot_keeps_what_waits_and_drops_what_is_deleted() {
    let waiting = typed(id(1, 10), after(id(1, 9)), "late hush");
    let log =
        [typed(id(1, 0), root("t"), "a secret "), waiting, deleted(1, 2..9), deleted(1, 14..19)];
    let snapshot = replay(&log).unwrap().snapshot().unwrap();
    let bytes = BASE64.decode(snapshot.to::<String>().unwrap()).unwrap();
    let stored = String::from_utf8_lossy(&bytes);
    assert!(!stored.contains("secret") && !stored.contains("hush"), "{stored}");
    let mut reopened = Yjs::open(&snapshot).unwrap();
    assert_eq!(reopened.content().plain_text(), "a ");
    reopened.apply(typed(id(1, 9), after(id(1, 8)), "b")).unwrap();
    assert_eq!(reopened.content().plain_text(), "a blate");
}

#[test]
fn the_first_entry_to_carry_an_edit_is_its_author() {
    let patches = [
        typed(id(1, 2), after(id(1, 1)), "cd"),
        typed(id(1, 0), root("t"), "abcde"),
        deleted(1, 0..1),
        deleted(1, 0..2),
    ];
    let entries = laws::entries(&log(&patches));
    let spans = laws::tracked::<Yjs>(&empty(), &entries[..2], Purpose::Blame).blame(0.into());
    let spans = spans.unwrap().into_iter().map(|span| (span.text.unwrap(), span.first_seq));
    let expected = [("ab", 2), ("cd", 1), ("e", 2)].map(|(text, seq)| (text.into(), seq.into()));
    assert_eq!(Vec::from_iter(spans), expected);

    let base = replay(&patches[..2]).unwrap().snapshot().unwrap();
    let changes = laws::tracked::<Yjs>(&base, &entries[2..], Purpose::Diff).diff().unwrap().0;
    let deleters = changes.into_iter().filter(|change| change.op == Op::Delete);
    let expected = [2, 3].map(|index| entries[index].user_id.clone());
    assert_eq!(Vec::from_iter(deleters.map(|change| change.user_id)), expected);
}

#[test]
fn a_split_surrogate_pair_becomes_replacement_characters() {
    let between = Anchor::Between(Some(id(1, 1)), Some(id(1, 2)));
    let document = replay(&[typed(id(1, 0), root("t"), "A😀B"), typed(id(2, 0), between, "x")]);
    assert_eq!(document.unwrap().content().plain_text(), "A\u{fffd}x\u{fffd}B");
}

#[test]
fn a_pair_that_a_later_edit_split_is_whole_in_a_diff_and_in_a_restore() {
    let between = Anchor::Between(Some(id(1, 1)), Some(id(1, 2)));
    for split in
        [typed(id(2, 0), between, "x"), deleted(1, 0..2), deleted(1, 2..4), deleted(1, 2..3)]
    {
        LAWS.check::<Yjs>(&empty(), &log(&[typed(id(1, 0), root("t"), "A🌊😀B"), split]));
    }
}

#[test]
fn a_version_of_another_document_is_restored_too() {
    let state = |text| replay(&[typed(id(1, 0), root("t"), text)]).unwrap();
    for (present, wanted) in [("a😀b", "a😁b"), ("😀", "😁"), ("ab", "abcd"), ("abc", "a😀")]
    {
        let (mut document, target) = (state(present), state(wanted).snapshot().unwrap());
        let patches = Yjs::restore(&document.snapshot().unwrap(), &target, &Restoring::default());
        for patch in serde_json::from_str::<Vec<YjsPatch>>(patches.unwrap().as_str()).unwrap() {
            document.apply(patch).unwrap();
        }
        assert_eq!(document.content().plain_text(), wanted);
    }
}

#[test]
fn depth_is_limited_exactly() {
    LAWS.check::<Yjs>(&empty(), &log(&[nested(510), deleted(1, 0..1)]));
    assert_eq!(replay(&[nested(511)]).err(), Some(Limit::Depth.into()));
}

#[test]
fn refusals_name_the_cause() {
    let bytes = |bytes: &[u8]| YjsPatch(BASE64.encode(bytes));
    let across = Anchor::Between(Some(id(1, 0)), Some(id(2, 0)));
    for (patch, cause) in [
        (YjsPatch("no way!".into()), "base64"),
        (bytes(&[]), "ends too early"),
        (bytes(yrs::Update::EMPTY_V2), "v2 update"),
        (bytes(b"\x01\x01\x03\0\x04\x01\x01t\x03\xed\xa0\x80\0"), "lone surrogate"),
        (bytes(b"\x01\x01\x03\0\x08\x01\x01t\xff\xff\xff\xff\x07"), "ends too early"),
        (typed(id(3, 0), after(id(3, 0)), "x"), "wrote later"),
        (typed(id(3, 0), across, "x"), "two different types"),
        (typed(id(3, 0), into(Parent::Type(id(1, 0))), "x"), "not a shared type"),
    ] {
        let log = [typed(id(1, 0), root("a"), "a"), typed(id(2, 0), root("b"), "b"), patch];
        let refusal = replay(&log).err().expect(cause).to_string();
        assert!(refusal.contains(cause), "{refusal}");
    }
}

/// One update for each step, from a yrs client.
fn edit(steps: &[(u8, u32)]) -> Vec<YjsPatch> {
    let doc = Doc::with_client_id(7);
    let (text, map) = (doc.get_or_insert_text("text"), doc.get_or_insert_map("map"));
    let xml = doc.get_or_insert_xml_fragment("xml");
    let step = |&(action, draw): &(u8, u32)| {
        let txn = &mut doc.transact_mut();
        let (length, blocks, key) = (text.len(txn), xml.len(txn), (draw % 2).to_string());
        match action {
            0 if length > 0 => text.remove_range(txn, draw % length, 1),
            1 if length > 0 => {
                text.format(txn, draw % length, 1, [("b".into(), true.into())].into())
            }
            2 => drop(map.insert(txn, key, draw)),
            3 => drop(map.insert(txn, key, yrs::TextPrelim::new("note"))),
            4 => drop(map.remove(txn, &key)),
            5 if blocks > 0 => xml.remove_range(txn, draw % blocks, 1),
            6 => {
                let block = xml.insert(txn, draw % (blocks + 1), XmlElementPrelim::empty("p"));
                block.insert(txn, 0, XmlTextPrelim::new("line"));
            }
            _ => text.insert(txn, draw % (length + 1), &draw.to_string()),
        }
        YjsPatch(BASE64.encode(txn.encode_update_v1()))
    };
    steps.iter().map(step).collect()
}

fn histories() -> impl Strategy<Value = Vec<YjsPatch>> {
    prop::collection::vec((0..8u8, 0..1000u32), 1..16).prop_map(|steps| edit(&steps))
}

proptest! {
    #![proptest_config(laws::seeded(64))]

    #[test]
    fn the_laws_hold(patches in histories()) {
        LAWS.check::<Yjs>(&empty(), &log(&patches));
    }

    #[test]
    fn order_and_reopening_do_not_change_the_snapshot(
        (patches, shuffled) in histories().prop_flat_map(|all| (Just(all.clone()), Just(all).prop_shuffle()))
    ) {
        let mut snapshot = empty();
        for patch in shuffled {
            let mut document = Yjs::open(&snapshot).unwrap();
            document.apply(patch).unwrap();
            snapshot = document.snapshot().unwrap();
        }
        prop_assert_eq!(snapshot, replay(&patches).unwrap().snapshot().unwrap());
    }

    #[test]
    fn a_damaged_update_is_refused_or_stays_readable(patches in histories(), byte in 0..12u8) {
        let whole: String = replay(&patches).unwrap().snapshot().unwrap().to().unwrap();
        let whole = BASE64.decode(whole).unwrap();
        for at in 0..whole.len() {
            let mut damaged = whole.clone();
            damaged[at] = byte;
            if let Ok(document) = replay(&[YjsPatch(BASE64.encode(damaged))]) {
                let reopened = Yjs::open(&document.snapshot().unwrap()).unwrap();
                prop_assert_eq!(reopened.content(), document.content());
                prop_assert!(readable_json(&document.snapshot().unwrap()).is_ok());
            }
        }
    }
}
