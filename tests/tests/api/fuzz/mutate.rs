//! Mutations: of bytes, and of JSON, which mostly stays JSON and so gets past the first check.

use annals_tests::{Value, json};
use fastrand::Rng;

/// Varints at the edges of 31, 32, 53 and 64 bits and past them, and broken UTF-8.
const ODD_BYTES: [&[u8]; 10] = [
    b"\0",
    b"\x7f",
    b"\x80\x01",
    b"\xff\xff\xff\xff\x07",
    b"\xff\xff\xff\xff\x0f",
    b"\xff\xff\xff\xff\xff\xff\xff\x0f",
    b"\xff\xff\xff\xff\xff\xff\xff\xff\xff\x01",
    b"\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff",
    b"\xf0\x9f",
    b"\xed\xa0\x80",
];

/// As text, since a [`Value`] cannot hold them all.
const ODD_JSON: &str = r#"null true 0 1 -1 -0 0.5 1.0 1e2 1e400 1e-400 2147483648 4294967296
    9007199254740991 9007199254740992 9223372036854775807 18446744073709551615 18446744073709551616
    "" "\u0000" "\ud800" "😀" "\n" ".." "/" "/-" "/00" "/~" "/0/0" "0000-01-01T00:00:00+23:59"
    "9999-12-31T23:59:60Z" [] {} [[]] [0] [0,0,0] [-1] {"a":1,"a":2} {"text":""} {"children":[]}"#;
const KEYS: [&str; 14] = [
    "text",
    "children",
    "type",
    "path",
    "value",
    "seq",
    "id",
    "",
    "content",
    "marks",
    "from",
    "pos",
    "openEnd",
    "attributes",
];
const PLACEHOLDER: &str = "odd JSON goes here";

pub fn pick<'a, T>(items: &'a [T], rng: &mut Rng) -> &'a T {
    &items[rng.usize(..items.len())]
}

pub fn bytes(original: &[u8], rng: &mut Rng) -> Vec<u8> {
    let mut bytes = original.to_vec();
    for _ in 0..*pick(&[1, 1, 1, 2, 4], rng) {
        if bytes.is_empty() {
            bytes.push(0);
        }
        let at = rng.usize(..bytes.len());
        let span = at..bytes.len().min(at + rng.usize(1..16));
        match rng.u8(..12) {
            0..3 => bytes[at] ^= 1 << rng.u8(..8),
            3 | 4 => bytes[at] = bytes[at].wrapping_add_signed(rng.i8(-3..=3)),
            5 => bytes[at] = rng.u8(..),
            6 => bytes[at] = rng.u8(..12),
            7 => drop(bytes.splice(at..=at, pick(&ODD_BYTES, rng).to_vec())),
            8 => drop(bytes.drain(span)),
            9 => bytes.truncate(at),
            _ => {
                let (copy, to) = (bytes[span].to_vec(), rng.usize(..=bytes.len()));
                bytes.splice(to..to, copy);
            }
        }
    }
    bytes
}

/// `donor` is JSON of the same kind, whose parts may be grafted on.
pub fn json(original: &Value, donor: &Value, rng: &mut Rng) -> Vec<u8> {
    if rng.u8(..6) == 0 {
        return bytes(original.to_string().as_bytes(), rng);
    }
    let mut value = original.clone();
    for _ in 0..rng.u8(1..3) {
        let (graft, path) =
            (pick(&pointers(donor), rng).clone(), pick(&pointers(&value), rng).clone());
        let graft = donor.pointer(&path).filter(|_| rng.bool()).or(donor.pointer(&graft));
        change(value.pointer_mut(&path).unwrap(), graft.unwrap().clone(), rng);
    }
    let odd = match rng.u8(..30) {
        0 => [510, 512, 513].map(|depth| "[".repeat(depth) + &"]".repeat(depth)).to_vec(),
        _ => ODD_JSON.split_whitespace().map(str::to_owned).collect(),
    };
    value.to_string().replace(&format!("\"{PLACEHOLDER}\""), pick(&odd, rng).as_str()).into_bytes()
}

fn change(value: &mut Value, graft: Value, rng: &mut Rng) {
    match (rng.u8(..6), value) {
        (0, value) => *value = graft,
        (2.., Value::Number(number)) => {
            *number = number.as_i64().unwrap_or(0).saturating_add(rng.i64(-2..=2)).into();
        }
        (2.., Value::String(text)) => *text = super::as_text(&bytes(text.as_bytes(), rng)),
        (2 | 3, Value::Array(items)) if !items.is_empty() => {
            drop(items.remove(rng.usize(..items.len())))
        }
        (4, Value::Array(items)) if !items.is_empty() => items.push(pick(items, rng).clone()),
        (5, Value::Array(items)) => rng.shuffle(items),
        (2 | 3, Value::Object(members)) if !members.is_empty() => {
            let key = rng.choice(members.keys()).cloned().unwrap();
            members.remove(&key);
        }
        (4.., Value::Object(members)) => {
            let key = pick(&KEYS, rng);
            members.insert((*key).to_owned(), graft);
        }
        (_, value) => *value = json!(PLACEHOLDER),
    }
}

/// The JSON Pointer of every value in `value`.
fn pointers(value: &Value) -> Vec<String> {
    let items = value.as_array().into_iter().flatten().enumerate();
    let members = value.as_object().into_iter().flatten();
    let children = (items.map(|(index, item)| (index.to_string(), item)))
        .chain(members.map(|(key, member)| (key.replace('~', "~0").replace('/', "~1"), member)));
    let below = children.flat_map(|(step, child)| {
        pointers(child).into_iter().map(move |rest| format!("/{step}{rest}"))
    });
    below.chain([String::new()]).collect()
}
