//! Documents that are large in each of the ways that take memory.

use std::iter;

use annals_tests::{Reply, Tenant};
use base64::prelude::{BASE64_STANDARD, Engine};

/// A document: its first snapshot, the patches of each entry, and those of a small edit to follow.
pub struct Shape {
    pub name: &'static str,
    pub format: &'static str,
    pub snapshot: String,
    pub log: Vec<String>,
    pub edit: String,
}

const TEXT_EDIT: &str = r#"[{"at":0,"insert":"b"}]"#;
/// Of five bytes, as most of Yjs's own ids are.
const CLIENT: usize = 3_000_000_000;

impl Shape {
    /// By an import, which leaves no state in the node's cache.
    pub fn store(&self, t: &Tenant, id: &str) {
        let Self { format, snapshot, log, .. } = self;
        let mut archive = format!(
            r#"{{"type":"document","id":"{id}","format":"{format}","snapshot":{snapshot}}}"#
        );
        for (seq, patches) in (1..).zip(log) {
            let user = seq % 3;
            archive += &format!(
                "\n{{\"type\":\"entry\",\"seq\":{seq},\"clientId\":\"c{user}\",\"userId\":\"u{user}\",\"patches\":{patches}}}"
            );
        }
        t.post("/v1/import", archive).ok();
    }

    /// Appends the small edit.
    pub fn append(&self, t: &Tenant, id: &str) -> Reply {
        let (seq, patches) = (self.log.len() + 1, &self.edit);
        let body = format!(r#"{{"entries":[{{"seq":{seq},"clientId":"c","patches":{patches}}}]}}"#);
        t.post(&format!("/v1/docs/{id}/entries"), body)
    }

    /// A table as ProseMirror keeps it in Yjs, of 20 cells a row. 12,000 rows take 22 MB.
    pub fn yjs_table(rows: usize) -> Self {
        let mut update = Update::default();
        let table = update.push(b"\x07\x01\x07default\x03\x05table".to_vec());
        let mut row = None;
        for _ in 0..rows {
            let parent = update.add(7, table, row, b"\x03\x08tableRow");
            let mut cell = None;
            for column in 0..20 {
                let this = update.add(7, parent, cell, b"\x03\x09tableCell");
                let paragraph = update.add(7, this, None, b"\x03\x09paragraph");
                let text = update.add(7, paragraph, None, b"\x06");
                update.add(4, text, None, format!("\x07cell {column:02}").as_bytes());
                update.clock += 6;
                cell = Some(this);
            }
            row = Some(parent);
        }
        Self::yjs("a yjs table", update.finish())
    }

    /// One client has put that many letters into a text, each in front of the last.
    pub fn yjs_letters(count: usize) -> Self {
        let mut update = [&[1][..], &varint(count), b"\x01\0\x04\x01\x01t\x01a"].concat();
        for clock in 0..count - 1 {
            update.extend([0x44, 1].into_iter().chain(varint(clock)).chain(*b"\x01a"));
        }
        update.push(0);
        Self::yjs("yjs letters", base64(&update))
    }

    pub fn yjs_text(bytes: usize) -> Self {
        let mut update = Update::default();
        let text = noise(bytes / 4 * 3);
        update.push([&b"\x04\x01\x01t"[..], &varint(text.len()), text.as_bytes()].concat());
        Self::yjs("a yjs text", update.finish())
    }

    /// A map with that many keys, each with a number.
    pub fn yjs_map(keys: usize) -> Self {
        let mut update = Update::default();
        for key in 0..keys {
            update.push(
                [b"\x28\x01\x01m\x07", format!("{key:07}").as_bytes(), b"\x01\x7d\x01"].concat(),
            );
        }
        Self::yjs("a yjs map", update.finish())
    }

    /// That many keystrokes, one after another.
    pub fn yjs_typed(count: usize) -> Self {
        let key = |clock: usize| {
            let place = match clock {
                0 => b"\x04\x01\x01t".to_vec(),
                _ => [vec![0x84], varint(CLIENT), varint(clock - 1)].concat(),
            };
            let update = [vec![1, 1], varint(CLIENT), varint(clock), place, b"\x01a\0".to_vec()];
            format!("[{}]", base64(&update.concat()))
        };
        Self { log: (0..count).map(key).collect(), ..Self::yjs("typing in yjs", "\"\"".into()) }
    }

    fn yjs(name: &'static str, snapshot: String) -> Self {
        let edit = format!("[{}]", base64(b"\x01\x01\x02\0\x04\x01\x01u\x01b\0"));
        Self { name, format: "yjs", snapshot, log: Vec::new(), edit }
    }

    /// Four values each.
    pub fn slate_paragraphs(count: usize) -> Self {
        let snapshot = array(r#"{"children":[{"text":"a"}]}"#, count);
        Self::slate("slate paragraphs", snapshot)
    }

    pub fn slate_text(bytes: usize) -> Self {
        Self::slate("a slate text", padded(r#"[{"children":[{"text":""#, bytes, r#""}]}]"#))
    }

    pub fn slate_typed(count: usize) -> Self {
        let empty = Self::slate_paragraphs(1);
        Self { name: "typing in slate", log: vec![empty.edit.clone(); count], ..empty }
    }

    fn slate(name: &'static str, snapshot: String) -> Self {
        let edit = r#"[{"type":"insert_text","path":[0,0],"offset":0,"text":"b"}]"#.into();
        Self { name, format: "slate", snapshot, log: Vec::new(), edit }
    }

    /// Eight values each.
    pub fn prosemirror_paragraphs(count: usize) -> Self {
        let paragraph = r#"{"type":"paragraph","content":[{"type":"text","text":"a"}]}"#;
        Self::prosemirror("prosemirror paragraphs", &array(paragraph, count))
    }

    /// The shortest JSON that a node can have. Four values each.
    pub fn prosemirror_empty_paragraphs(count: usize) -> Self {
        Self::prosemirror("empty prosemirror paragraphs", &array(r#"{"type":"paragraph"}"#, count))
    }

    /// One line of that many pairs of letters, the second of which is a link. Thirteen values each.
    pub fn prosemirror_links(count: usize) -> Self {
        let pair = r#"{"type":"text","text":"a"},{"type":"text","text":"b","marks":[{"type":"link","attrs":{"href":"/"}}]}"#;
        let line = format!(r#"[{{"type":"paragraph","content":{}}}]"#, array(pair, count));
        Self::prosemirror("prosemirror links", &line)
    }

    pub fn prosemirror_text(bytes: usize) -> Self {
        let line =
            padded(r#"[{"type":"paragraph","content":[{"type":"text","text":""#, bytes, r#""}]}]"#);
        Self::prosemirror("a prosemirror text", &line)
    }

    pub fn prosemirror_typed(count: usize) -> Self {
        let empty = Self::prosemirror_paragraphs(1);
        Self { name: "typing in prosemirror", log: vec![empty.edit.clone(); count], ..empty }
    }

    fn prosemirror(name: &'static str, blocks: &str) -> Self {
        let schema = r#"{"nodes":{"doc":{"content":"paragraph+"},"paragraph":{"content":"text*"},"text":{}},"marks":{"link":{"attrs":{"href":{}}}}}"#;
        let snapshot =
            format!(r#"{{"schema":{schema},"doc":{{"type":"doc","content":{blocks}}}}}"#);
        let edit = r#"[{"stepType":"replace","from":1,"to":1,"slice":{"content":[{"type":"text","text":"b"}]}}]"#.into();
        Self { name, format: "prosemirror", snapshot, log: Vec::new(), edit }
    }

    /// Ten values each, since a line counts as four.
    pub fn delta_items(count: usize) -> Self {
        let item = r#"{"insert":"a"},{"insert":"\n","attributes":{"list":"bullet"}}"#;
        Self::delta("delta list items", array(item, count))
    }

    pub fn delta_lines(count: usize) -> Self {
        Self::delta("delta lines", format!(r#"[{{"insert":"{}"}}]"#, r"a\n".repeat(count)))
    }

    /// Three values each.
    pub fn delta_embeds(count: usize) -> Self {
        Self::delta("delta embeds", array(r#"{"insert":{"image":"a"}}"#, count))
    }

    pub fn delta_text(bytes: usize) -> Self {
        Self::delta("a delta text", padded(r#"[{"insert":""#, bytes, r#"\n"}]"#))
    }

    pub fn delta_typed(count: usize) -> Self {
        let empty = Self::delta_lines(1);
        Self { name: "typing in a delta", log: vec![empty.edit.clone(); count], ..empty }
    }

    fn delta(name: &'static str, ops: String) -> Self {
        let (snapshot, edit) =
            (format!(r#"{{"ops":{ops}}}"#), r#"[{"ops":[{"insert":"b"}]}]"#.into());
        Self { name, format: "delta", snapshot, log: Vec::new(), edit }
    }

    /// Two values each.
    pub fn json_objects(count: usize) -> Self {
        Self::json("json objects", array(r#"{"a":0}"#, count))
    }

    pub fn json_text(bytes: usize) -> Self {
        Self::json("a json string", padded("[0,\"", bytes, "\"]"))
    }

    /// A few short patches that double the document each time.
    pub fn json_copies(doublings: usize) -> Self {
        let log = vec![array(r#"{"op":"copy","from":"","path":"/-"}"#, doublings)];
        Self { log, ..Self::json("json copies", "[0]".into()) }
    }

    pub fn json_typed(count: usize) -> Self {
        let log = vec![r#"[{"op":"add","path":"/-","value":0}]"#.into(); count];
        Self { log, ..Self::json("additions to json", "[0]".into()) }
    }

    fn json(name: &'static str, snapshot: String) -> Self {
        let edit = r#"[{"op":"replace","path":"/0","value":1}]"#.into();
        Self { name, format: "json-patch", snapshot, log: Vec::new(), edit }
    }

    pub fn text(bytes: usize) -> Self {
        Self::plain("a text", padded("\"", bytes, "\""), Vec::new())
    }

    pub fn text_lines(count: usize) -> Self {
        Self::plain("lines of text", format!("\"{}\"", r"<\n".repeat(count)), Vec::new())
    }

    pub fn text_typed(count: usize) -> Self {
        Self::plain("typing in a text", "\"\"".into(), vec![TEXT_EDIT.into(); count])
    }

    fn plain(name: &'static str, snapshot: String, log: Vec<String>) -> Self {
        Self { name, format: "text", snapshot, log, edit: TEXT_EDIT.into() }
    }

    pub fn opaque(bytes: usize) -> Self {
        Self { name: "an opaque string", format: "opaque", ..Self::text(bytes) }
    }

    /// A tree of nodes as the dashboard reads them, of five values each.
    pub fn opaque_tree(count: usize) -> Self {
        let snapshot = array(r#"{"tag":"p","children":[{"text":"a"}]}"#, count);
        Self { name: "an opaque tree", snapshot, ..Self::opaque(2) }
    }

    /// The same content, but all of it arrives as an entry. Only for `yjs`.
    pub fn appended(self) -> Self {
        let log = vec![format!("[{}]", self.snapshot)];
        Self { name: "yjs in one entry", snapshot: "\"\"".into(), log, ..self }
    }
}

/// The blocks of one client, in Yjs's encoding.
#[derive(Default)]
struct Update {
    bytes: Vec<u8>,
    blocks: usize,
    clock: usize,
}

impl Update {
    /// Returns the block's clock.
    fn push(&mut self, block: Vec<u8>) -> usize {
        self.bytes.extend(block);
        self.blocks += 1;
        self.clock += 1;
        self.clock - 1
    }

    /// A block after its sibling `left`, or else the first in `parent`.
    fn add(&mut self, kind: u8, parent: usize, left: Option<usize>, content: &[u8]) -> usize {
        let head = if left.is_some() { vec![kind | 0x80] } else { vec![kind, 0] };
        self.push([head, varint(CLIENT), varint(left.unwrap_or(parent)), content.into()].concat())
    }

    fn finish(self) -> String {
        base64(
            &[vec![1], varint(self.blocks), varint(CLIENT), vec![0], self.bytes, vec![0]].concat(),
        )
    }
}

fn base64(update: &[u8]) -> String {
    format!("\"{}\"", BASE64_STANDARD.encode(update))
}

fn varint(number: usize) -> Vec<u8> {
    let rests = iter::successors(Some(number), |rest| (*rest > 127).then_some(rest >> 7));
    rests.map(|rest| (rest & 127) as u8 | (u8::from(rest > 127) << 7)).collect()
}

/// Text that compresses badly.
fn noise(length: usize) -> String {
    let mut rng = fastrand::Rng::with_seed(1);
    let noise = String::from_iter((0..length.clamp(1, 5 << 20)).map(|_| rng.alphanumeric()));
    noise.repeat(length.div_ceil(noise.len()))[..length].into()
}

/// JSON of exactly `size` bytes, with noise between `open` and `close`.
pub fn padded(open: &str, size: usize, close: &str) -> String {
    [open, &noise(size - open.len() - close.len()), close].concat()
}

pub fn array(item: &str, count: usize) -> String {
    format!("[{}{item}]", format!("{item},").repeat(count - 1))
}
