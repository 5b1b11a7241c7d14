//! The tree: ProseMirror's nodes, with their sizes and ids.

use super::{
    Counts, Outcome,
    expression::Expression,
    marks::{Mark, Marks},
    schema::{Declared, Schema},
};
use crate::{
    InputError, Limit,
    content::NODE_IDS,
    format::{BYTES_PER_VISIT, runs::Runs, text::escaped_len},
    value::Value,
};

/// Each node is two levels of JSON, which has a limit of its own.
const MOST_LEVELS: usize = 200;

pub struct Node {
    /// The number of its type in the schema.
    pub kind: usize,
    pub attributes: Value,
    pub marks: Marks,
    /// Of a text node, and never empty.
    pub text: Option<Runs>,
    /// No two neighbours are texts with the same marks.
    pub children: Vec<Self>,
    /// Of a node that is no text.
    pub id: u64,
    /// How many positions it takes.
    pub size: usize,
    pub tally: Tally,
}

/// Of a node's JSON: at most its length without any text, its values, and its levels of nodes.
#[derive(Clone, Copy, Default)]
pub struct Tally {
    pub bytes: usize,
    pub values: usize,
    levels: usize,
}

impl Node {
    pub fn content_size(&self) -> usize {
        self.size.saturating_sub(2)
    }

    /// The same type, attributes and marks, with no content.
    pub fn shell(&self) -> Self {
        let (attributes, marks) = (self.attributes.clone(), self.marks.clone());
        Self { attributes, marks, text: None, children: Vec::new(), ..*self }
    }

    /// Comes after each change to it, and after its children were measured.
    pub fn measure(&mut self, schema: &Schema, counts: &mut Counts) -> Outcome {
        let kind = &schema.nodes[self.kind];
        let described = |name: &str, declared: &Declared, attributes: &Value| {
            (
                r#"{"type":"","attrs":},"#.len() + escaped_len(name) + attributes.size(),
                2 + declared.values(attributes),
            )
        };
        let (bytes, values) = described(&kind.name, &kind.attributes, &self.attributes);
        let mut tally =
            Tally { bytes: bytes + r#","content":[]"#.len(), values: values + 1, levels: 1 };
        for mark in self.marks.iter() {
            let kind = &schema.marks[mark.kind];
            let (bytes, values) = described(&kind.name, &kind.attributes, &mark.attributes);
            (tally.bytes, tally.values) =
                (tally.bytes + bytes + r#","marks":[]"#.len(), tally.values + values + 1);
        }
        self.size = self.text.as_ref().map_or(if kind.is_leaf { 1 } else { 2 }, Runs::width);
        for child in &self.children {
            self.size += child.size;
            tally.bytes += child.tally.bytes;
            tally.values += child.tally.values;
            tally.levels = tally.levels.max(child.tally.levels + 1);
        }
        counts.work += self.children.len() + self.marks.len();
        self.tally = tally;
        if tally.levels > MOST_LEVELS {
            return Err(InputError::Invalid(format!(
                "nodes may be nested at most {MOST_LEVELS} deep"
            )));
        }
        Ok(())
    }

    /// Refuses content that its type does not allow. It does not look inside the children.
    pub fn check_children(&self, schema: &Schema) -> Outcome {
        let kind = &schema.nodes[self.kind];
        let refusal = |what: String| {
            Err(InputError::Invalid(format!("the schema allows no {what} in `{}`", kind.name)))
        };
        let mut state = kind.content.start;
        for (index, child) in self.children.iter().enumerate() {
            state = kind.content.after(state, child.kind);
            let name = &schema.nodes[child.kind].name;
            match child.marks.iter().find(|mark| !kind.marks[mark.kind]) {
                _ if state == 0 && kind.content.names(child.kind) => {
                    return refusal(format!("`{name}` at index {index}"));
                }
                _ if state == 0 => return refusal(format!("`{name}`")),
                Some(mark) => {
                    let name = &schema.marks[mark.kind].name;
                    return refusal(format!("content with the mark `{name}`"));
                }
                None => {}
            }
        }
        if !Expression::may_end(state) {
            let name = &kind.name;
            return Err(InputError::Invalid(format!(
                "the schema requires more content in `{name}`"
            )));
        }
        Ok(())
    }

    /// The first child that ends after a position of its content, and where that child starts.
    pub fn child_at(&self, position: usize, counts: &mut Counts) -> (usize, usize) {
        child_at(&self.children, position, counts)
    }

    /// The child that has a position of its content inside its own, and where that content starts.
    pub fn child_around(&self, position: usize, counts: &mut Counts) -> Option<(usize, usize)> {
        let (index, start) = self.child_at(position, counts);
        self.children
            .get(index)
            .filter(|it| it.text.is_none() && start < position)
            .map(|_| (index, start + 1))
    }

    /// It and all inside it, in reading order.
    pub fn walk(&self) -> impl Iterator<Item = &Self> {
        let mut next = vec![self];
        std::iter::from_fn(move || {
            next.pop().inspect(|node| next.extend(node.children.iter().rev()))
        })
    }

    /// As `toJSON` gives it.
    pub fn to_value(&self, schema: &Schema) -> Value {
        let kind = &schema.nodes[self.kind];
        let children = || self.children.iter().map(|child| child.to_value(schema)).collect();
        let marks = || self.marks.iter().map(|mark| mark.to_value(schema)).collect();
        let members = [
            ("type", Some(Value::String(kind.name.clone()))),
            ("attrs", (kind.attributes.count() > 0).then(|| self.attributes.clone())),
            ("content", (!self.children.is_empty()).then(children)),
            ("marks", (!self.marks.is_empty()).then(marks)),
            ("text", self.text.as_ref().map(|text| text.string().as_str().into())),
        ];
        Value::object(members.into_iter().filter_map(|(key, value)| Some((key, value?))))
    }
}

fn child_at(nodes: &[Node], position: usize, counts: &mut Counts) -> (usize, usize) {
    let (mut index, mut start) = (0, 0);
    while let Some(node) = nodes.get(index).filter(|node| start + node.size <= position) {
        (index, start) = (index + 1, start + node.size);
    }
    counts.work += index;
    (index, start)
}

/// Takes all from `position` on. A node that lies across it is cut into two.
pub fn split(
    nodes: &mut Vec<Node>,
    position: usize,
    schema: &Schema,
    counts: &mut Counts,
) -> Outcome<Vec<Node>> {
    let (index, start) = child_at(nodes, position, counts);
    if start == position || index == nodes.len() {
        return Ok(nodes.split_off(index));
    }
    let (mut after, first) = (nodes.split_off(index + 1), &mut nodes[index]);
    let mut second = first.shell();
    match &mut first.text {
        Some(text) => second.text = Some(text.split_off(position - start)?),
        None => second.children = split(&mut first.children, position - start - 1, schema, counts)?,
    }
    first.measure(schema, counts)?;
    second.measure(schema, counts)?;
    after.insert(0, second);
    Ok(after)
}

/// Two texts that meet become one, if they have the same marks.
pub fn append(nodes: &mut Vec<Node>, more: Vec<Node>) {
    let mut more = more.into_iter().peekable();
    if let Some(Node { text: Some(text), marks, size, .. }) = nodes.last_mut()
        && let Some(next) = more.next_if(|next| next.text.is_some() && next.marks == *marks)
    {
        *size += next.size;
        text.append(next.text.unwrap_or_default());
    }
    nodes.extend(more);
}

/// Reads nodes from their JSON, and stops as soon as they are more than a state may have.
pub struct Reader<'a> {
    schema: &'a Schema,
    counts: &'a mut Counts,
    values: usize,
    /// Of the attributes, which defaults can make longer than their JSON.
    bytes: usize,
}

impl<'a> Reader<'a> {
    pub fn new(schema: &'a Schema, counts: &'a mut Counts) -> Self {
        Self { schema, counts, values: 0, bytes: 0 }
    }

    /// The `content` of a node or a slice.
    pub fn content(&mut self, parent: &Value) -> Outcome<Vec<Node>> {
        let mut nodes = Vec::new();
        for json in list(parent, "content")? {
            append(&mut nodes, vec![self.node(json)?]);
        }
        nodes.shrink_to_fit();
        Ok(nodes)
    }

    pub fn node(&mut self, json: &Value) -> Outcome<Node> {
        let mut node = self.shell(json)?;
        if self.schema.nodes[node.kind].is_text {
            let text = json.string("text").filter(|text| !text.is_empty());
            let text = text.ok_or_else(|| {
                InputError::invalid("a text node must have a `text` that is not empty")
            })?;
            node.text = Some(Runs::new(text, node.id));
            self.counts.text_bytes += escaped_len(text);
            self.counts.next_id += text.len() as u64;
        } else {
            self.counts.next_id += NODE_IDS;
        }
        node.children = self.content(json)?;
        if self.schema.nodes[node.kind].is_leaf {
            node.check_children(self.schema)?;
        }
        node.measure(self.schema, self.counts).map(|()| node)
    }

    /// Its type, attributes and marks.
    pub fn shell(&mut self, json: &Value) -> Outcome<Node> {
        let (schema, mut marks) = (self.schema, Vec::new());
        for mark in list(json, "marks")? {
            let mark = Mark::read(schema, mark)?;
            self.count(&schema.marks[mark.kind].attributes, &mark.attributes)?;
            marks.push(mark);
        }
        marks.sort_by_key(|mark| mark.kind);
        let kind = schema.node_kind(json)?;
        let attributes = schema.nodes[kind].attributes.complete(json.member("attrs"))?;
        self.count(&schema.nodes[kind].attributes, &attributes)?;
        let (marks, id, tally) = (marks.into(), self.counts.next_id, Tally::default());
        Ok(Node { kind, attributes, marks, text: None, children: Vec::new(), id, size: 0, tally })
    }

    fn count(&mut self, declared: &Declared, attributes: &Value) -> Outcome {
        self.values += declared.values(attributes);
        self.bytes += attributes.size();
        self.counts.work += 16 * (1 + declared.count()) + attributes.size() / BYTES_PER_VISIT;
        Limit::StateNodes.check(self.values)?;
        Ok(Limit::StateBytes.check(self.bytes)?)
    }
}

fn list<'a>(json: &'a Value, key: &'a str) -> Outcome<impl Iterator<Item = &'a Value>> {
    match json.member(key) {
        None | Some(Value::Null | Value::Array(_)) => Ok(json.items_of(key)),
        Some(_) => Err(InputError::Invalid(format!("`{key}` must be an array"))),
    }
}
