//! The tree: Slate's nodes, with their sizes and ids.

use std::{
    ops::{AddAssign, SubAssign},
    sync::LazyLock,
};

use serde::{Serialize, Serializer, ser::SerializeMap};

use crate::{
    InputError,
    content::NODE_IDS,
    format::{runs::Runs, text::escaped_len},
    value::{Array, Object, Value},
};

pub struct Node {
    /// The node's JSON with its `text` or `children` empty, which keeps the order of its keys.
    pub shell: Object,
    /// `None` for an element.
    pub text: Option<Runs>,
    #[expect(clippy::vec_box, reason = "an insertion shifts pointers, not whole nodes")]
    pub children: Vec<Box<Node>>,
    /// Of an element. A text has its own.
    pub id: u64,
    /// Its JSON nests no deeper. Removals leave this as it is.
    pub height: usize,
}

/// The length of some JSON, with a comma after each node, and how many values it has.
#[derive(Clone, Copy, Default)]
pub struct Tally {
    pub bytes: usize,
    pub values: usize,
}

impl AddAssign for Tally {
    fn add_assign(&mut self, other: Self) {
        (self.bytes, self.values) = (self.bytes + other.bytes, self.values + other.values);
    }
}

impl SubAssign for Tally {
    fn sub_assign(&mut self, other: Self) {
        (self.bytes, self.values) = (self.bytes - other.bytes, self.values - other.values);
    }
}

impl Node {
    /// A leaf with `text`, or else an element, with nothing in it but `shell`.
    pub fn new(mut shell: Object, text: Option<Runs>) -> Box<Self> {
        static NO_CHILDREN: LazyLock<Value> = LazyLock::new(|| Array::default().into());
        match text {
            Some(_) => shell.insert("text".into(), "".into()),
            None => shell.insert("children".into(), NO_CHILDREN.clone()),
        };
        let height = shell_height(&shell);
        Box::new(Self { shell, text, children: Vec::new(), id: 0, height })
    }

    pub fn root(snapshot: &Value, next_id: &mut u64) -> Result<Self, InputError> {
        let nodes = snapshot.as_array().ok_or_else(|| {
            InputError::invalid("a slate snapshot must be an array of nodes: editor.children")
        })?;
        let mut root = Self::new(Object::default(), None);
        root.shell = Object::default();
        root.read_children(nodes, next_id)?;
        Ok(*root)
    }

    pub fn read(value: &Value, next_id: &mut u64) -> Result<Box<Self>, InputError> {
        let shapeless = || {
            InputError::invalid("a node must be an object with a string `text` or array `children`")
        };
        let members = value.as_object().ok_or_else(shapeless)?;
        let (text, id) = (members.get("text").and_then(Value::as_str), *next_id);
        *next_id += text.map_or(NODE_IDS, |text| text.len() as u64);
        let mut node = Self::new(members.clone(), text.map(|text| Runs::new(text, id)));
        node.id = id;
        if text.is_none() {
            let children = members.get("children").and_then(Value::as_array);
            node.read_children(children.ok_or_else(shapeless)?, next_id)?;
        }
        Ok(node)
    }

    fn read_children(&mut self, values: &Array, next_id: &mut u64) -> Result<(), InputError> {
        self.children.reserve_exact(values.len());
        for value in values.iter() {
            let child = Self::read(value, next_id)?;
            self.height = self.height.max(child.height + 2);
            self.children.push(child);
        }
        Ok(())
    }

    /// Slate keeps a text before each inline element, so the first few children tell.
    pub fn holds_text(&self) -> bool {
        self.children.iter().take(4).any(|child| !child.is_element())
    }

    pub fn is_element(&self) -> bool {
        self.text.is_none()
    }

    /// The length of a leaf in UTF-16 units, or of an element in children.
    pub fn width(&self) -> usize {
        self.text.as_ref().map_or(self.children.len(), Runs::width)
    }

    /// A leaf's text in pieces, each with its id.
    pub fn pieces(&self) -> impl Iterator<Item = (&str, u64)> {
        self.text.iter().flat_map(Runs::pieces)
    }

    pub fn string(&self) -> String {
        self.pieces().map(|(text, ..)| text).collect()
    }

    /// This node and all inside it, in reading order.
    pub fn walk(&self) -> impl Iterator<Item = &Self> {
        let mut next = vec![self];
        std::iter::from_fn(move || {
            next.pop().inspect(|node| next.extend(node.children.iter().rev().map(|child| &**child)))
        })
    }

    /// Whether the two have equal JSON, as [`Value`] compares it.
    pub fn is_like(&self, other: &Self) -> bool {
        (self.is_element(), self.children.len()) == (other.is_element(), other.children.len())
            && self.shell == other.shell
            && self.string() == other.string()
            && self.children.iter().zip(&other.children).all(|(own, other)| own.is_like(other))
    }

    /// Without its text and its children, the last of which needs no comma.
    pub fn own_tally(&self) -> Tally {
        let bytes = self.shell.size() + usize::from(self.children.is_empty());
        Tally { bytes, values: 1 + self.shell.descendants() }
    }

    pub fn deep_tally(&self) -> Tally {
        let mut tally = Tally::default();
        for node in self.walk() {
            tally += node.own_tally();
            tally.bytes += node.pieces().map(|(text, ..)| escaped_len(text)).sum::<usize>();
        }
        tally
    }

    /// Makes `height` exact.
    pub fn measure(&mut self) -> usize {
        self.height = shell_height(&self.shell);
        for child in &mut self.children {
            self.height = self.height.max(child.measure() + 2);
        }
        self.height
    }
}

impl Serialize for Node {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut members = serializer.serialize_map(None)?;
        for (key, value) in self.shell.iter() {
            match (&**key, self.is_element()) {
                ("text", false) => members.serialize_entry(key, &self.string())?,
                ("children", true) => members.serialize_entry(key, &self.children)?,
                _ => members.serialize_entry(key, value)?,
            }
        }
        members.end()
    }
}

pub fn shell_height(shell: &Object) -> usize {
    1 + shell.iter().map(|(_, value)| height(value)).max().unwrap_or(0)
}

fn height(value: &Value) -> usize {
    let mut own = usize::from(matches!(value, Value::Array(_) | Value::Object(_)));
    for (_, child) in value.children() {
        own = own.max(height(child) + 1);
    }
    own
}
