//! What Slate sends when someone types.

use serde_json::{Value, json};

use super::editors::{Cursor, Editor, Line};

/// The lengths of each line's leaves.
struct Slate(Vec<Vec<usize>>);

pub fn editor() -> Box<dyn Editor> {
    Box::new(Slate(Vec::new()))
}

fn is_item(line: &Line) -> bool {
    matches!(line.tag, "ul" | "ol")
}

fn share_a_list(first: &Line, second: &Line) -> bool {
    is_item(first) && first.tag == second.tag
}

fn path(lines: &[Line], line: usize) -> Vec<usize> {
    let blocks = Vec::from_iter(lines[..=line].chunk_by(share_a_list));
    let item = blocks.last().filter(|_| is_item(&lines[line])).map(|list| list.len() - 1);
    [blocks.len() - 1].into_iter().chain(item).collect()
}

impl Slate {
    /// The first leaf that reaches `length` past the cursor: its index, its path, and the cursor's
    /// offset in it.
    fn leaf(&self, lines: &[Line], at: Cursor, length: usize) -> (usize, Vec<usize>, usize) {
        let (leaves, mut leaf, mut start) = (&self.0[at.line], 0, 0);
        while start + leaves[leaf] < at.offset + length {
            (leaf, start) = (leaf + 1, start + leaves[leaf]);
        }
        let offset = at.offset.checked_sub(start).expect("the script edits one leaf at a time");
        (leaf, [path(lines, at.line), vec![leaf]].concat(), offset)
    }

    /// Makes a leaf start at the cursor, unless one does or the line ends there.
    fn split(&mut self, lines: &[Line], at: Cursor) -> Option<Value> {
        let (leaf, path, position) = self.leaf(lines, at, 0);
        let leaves = &mut self.0[at.line];
        (0 < position && position < leaves[leaf]).then(|| {
            leaves.splice(leaf..=leaf, [position, leaves[leaf] - position]);
            json!({"type": "split_node", "path": path, "position": position, "properties": {}})
        })
    }
}

impl Editor for Slate {
    fn start(&self) -> (&'static str, Value) {
        ("slate", json!([]))
    }

    fn has_styles(&self) -> bool {
        true
    }

    /// A script may add to a list only after one of its items.
    fn open_line(&mut self, lines: &[Line], line: usize) -> Vec<Value> {
        self.0.insert(line, vec![0]);
        let element = |name, child| json!({"type": name, "children": [child]});
        let (tag, leaf) = (lines[line].tag, json!({"text": ""}));
        let (path, node) = match path(lines, line)[..] {
            [block, 0] => (vec![block], element(tag, element("li", leaf))),
            [block, item] => (vec![block, item], element("li", leaf)),
            ref path => (path.to_vec(), element(tag, leaf)),
        };
        vec![json!({"type": "insert_node", "path": path, "node": node})]
    }

    fn splice(&mut self, lines: &[Line], at: Cursor, delete: usize, insert: &str) -> Value {
        let (leaf, path, offset) = self.leaf(lines, at, delete);
        let length = &mut self.0[at.line][leaf];
        *length = *length + insert.chars().count() - delete;
        let (action, text) = match delete {
            0 => ("insert_text", insert.to_owned()),
            _ => ("remove_text", lines[at.line].text[at.offset..][..delete].iter().collect()),
        };
        json!({"type": action, "path": path, "offset": offset, "text": text})
    }

    fn mark(&mut self, lines: &[Line], from: Cursor, end: usize, mark: &str) -> Vec<Value> {
        let splits = [Cursor { offset: end, ..from }, from].map(|at| self.split(lines, at));
        let (_, path, _) = self.leaf(lines, from, 1);
        let set = json!({"type": "set_node", "path": path, "properties": {}, "newProperties": {mark: true}});
        splits.into_iter().flatten().chain([set]).collect()
    }
}
