//! Types as people do: key by key, at an uneven pace, with slips that they then correct.

use annals_model::{Timestamp, millis};
use serde_json::{Value, json};

use super::editors::{Cursor, Editor, Line};

const KEYS: &str = "qwertyuiopasdfghjklzxcvbnm";

pub struct Typist {
    editor: Box<dyn Editor>,
    lines: Vec<Line>,
    /// Where the next line goes.
    next_line: usize,
    user: &'static str,
    sittings: u32,
    clock: Timestamp,
    /// Seeded, so that a script always gives the same edits.
    random: u64,
    /// The archive's lines for entries, snapshots and versions.
    pub archive: Vec<Value>,
    pub times: Vec<Timestamp>,
}

impl Typist {
    pub fn new(editor: Box<dyn Editor>) -> Self {
        let (lines, archive, times, clock) = (Vec::new(), Vec::new(), Vec::new(), Timestamp::MIN);
        Self {
            editor,
            lines,
            next_line: 0,
            user: "",
            sittings: 0,
            clock,
            random: 1,
            archive,
            times,
        }
    }

    #[cfg(test)]
    pub fn text(&self) -> String {
        Vec::from_iter(self.lines.iter().map(|line| String::from_iter(&line.text))).join("\n")
    }

    pub fn sit(&mut self, user: &'static str, at: Timestamp) {
        self.save();
        (self.user, self.clock) = (user, self.clock.max(at));
        (self.sittings, self.next_line) = (self.sittings + 1, self.lines.len());
    }

    /// Stores a snapshot, where the editor has to.
    pub fn save(&mut self) {
        let seq = self.times.len();
        let is_new = self.archive.last().is_some_and(|line| line["type"] == "entry");
        if let Some(snapshot) = self.editor.snapshot(&self.lines).filter(|_| is_new) {
            self.archive.push(json!({"type": "snapshot", "seq": seq, "snapshot": snapshot}));
        }
    }

    pub fn name_version(&mut self, name: &str) {
        self.save();
        let (seq, at) = (self.times.len(), self.pause(20_000));
        self.archive.push(json!({"type": "version", "name": name, "seq": seq, "createdAt": at}));
    }

    /// Lets between half of `millis` and one and a half times that go by.
    pub fn pause(&mut self, millis: i64) -> Timestamp {
        let waited = millis / 2 + self.below(millis as u64) as i64;
        self.clock = self.clock.plus_millis(waited);
        self.clock
    }

    pub fn go_after(&mut self, words: &str) {
        self.next_line =
            if words.is_empty() { self.lines.len() } else { self.find(words).line + 1 };
    }

    pub fn patch(&mut self, patch: Value) {
        self.pause(millis::MINUTE);
        self.send(vec![patch]);
    }

    pub fn recorded(&mut self, patches: Vec<Value>) {
        self.pause(300);
        self.send(patches);
    }

    pub fn write_line(&mut self, markdown: &str) {
        let (line, text) = Line::parse(markdown, self.editor.has_styles());
        let mut at = Cursor { line: self.next_line, offset: 0 };
        self.next_line += 1;
        self.lines.insert(at.line, line);
        self.pause(70_000);
        let patches = self.editor.open_line(&self.lines, at.line);
        self.send(patches);
        // Marks come last, as when someone selects words and presses a button.
        let (mut marks, mut rest) = (Vec::new(), text);
        while let Some(start) = rest.find(['*', '_']).filter(|_| self.editor.has_styles()) {
            let sign = &rest[start..=start];
            let (marked, after) = rest[start + 1..].split_once(sign).expect("a mark that ends");
            let from = self.write(at, &rest[..start]);
            at = self.write(from, marked);
            marks.push((from, at.offset, if sign == "*" { "bold" } else { "italic" }));
            rest = after;
        }
        self.write(at, rest);
        for (from, end, mark) in marks {
            self.pause(4000);
            let patches = self.editor.mark(&self.lines, from, end, mark);
            self.send(patches);
        }
    }

    pub fn replace(&mut self, old: &str, new: &str) {
        let at = self.find(old);
        self.pause(90_000);
        self.splice(at, old.chars().count(), "");
        self.write(at, new);
    }

    fn find(&self, words: &str) -> Cursor {
        let words = Vec::from_iter(words.chars());
        let within = |(line, it): (usize, &Line)| {
            Some(Cursor { line, offset: it.text.windows(words.len()).position(|it| it == words)? })
        };
        self.lines
            .iter()
            .enumerate()
            .find_map(within)
            .expect("the script quotes words that are there")
    }

    /// Returns where the text ends.
    fn write(&mut self, mut at: Cursor, text: &str) -> Cursor {
        for key in text.chars() {
            if let Some(index) = KEYS.find(key).filter(|_| self.below(45) == 0) {
                self.splice(at, 0, &KEYS[(index + 1) % KEYS.len()..][..1]);
                self.pause(500);
                self.splice(at, 1, "");
            }
            self.splice(at, 0, key.encode_utf8(&mut [0; 4]));
            at.offset += 1;
            if matches!(key, '.' | '?' | ':') {
                self.pause(25_000);
            }
        }
        at
    }

    fn splice(&mut self, at: Cursor, delete: usize, insert: &str) {
        let patch = self.editor.splice(&self.lines, at, delete, insert);
        self.lines[at.line].text.splice(at.offset..at.offset + delete, insert.chars());
        self.send(vec![patch]);
    }

    fn send(&mut self, patches: Vec<Value>) {
        let at = self.pause(220);
        self.times.push(at);
        self.archive.push(json!({
            "type": "entry", "seq": self.times.len(), "clientId": format!("tab-{}", self.sittings),
            "userId": self.user, "createdAt": at, "patches": patches,
        }));
    }

    fn below(&mut self, bound: u64) -> u64 {
        self.random = self.random.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (self.random >> 33) % bound
    }
}
