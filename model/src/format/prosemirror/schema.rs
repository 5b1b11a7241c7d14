//! What replay needs of a schema.

use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
};

use super::{Outcome, expression::Expression};
use crate::{InputError, format::text::escaped_len, value::Value};

/// Of nodes, and of marks.
const MOST_TYPES: usize = 1000;
/// Of a schema's JSON, and of the name of a type.
const MOST_BYTES: usize = 1 << 20;
const LONGEST_NAME: usize = 256;
/// Leaves room for the nodes around an attribute, within the limit on depth.
const ATTRIBUTE_DEPTH: usize = 64;

pub struct Schema {
    /// As it was given.
    pub json: Value,
    pub nodes: Vec<NodeType>,
    /// In the order in which a node lists them.
    pub marks: Vec<MarkType>,
    node_names: Names,
    mark_names: Names,
}

pub struct NodeType {
    pub name: Arc<str>,
    pub attributes: Declared,
    pub is_text: bool,
    pub is_leaf: bool,
    pub is_inline: bool,
    pub is_atom: bool,
    pub has_inline_content: bool,
    pub content: Expression,
    /// By the number of a mark's type: whether a child may have it.
    pub marks: Vec<bool>,
}

pub struct MarkType {
    pub name: Arc<str>,
    pub attributes: Declared,
    pub excludes: Vec<bool>,
}

/// A type's attributes, each with its default if it has one.
pub struct Declared {
    all: Vec<(Arc<str>, Option<Value>)>,
    defaults: Value,
}

impl Declared {
    fn of(spec: &Value) -> Outcome<Self> {
        let attributes = spec.member("attrs").into_iter().flat_map(Value::members);
        let all =
            Vec::from_iter(attributes.map(|(name, it)| (name, it.member("default").cloned())));
        let defaults =
            all.iter().filter_map(|(name, default)| Some((name.clone(), default.clone()?)));
        Ok(Self { defaults: checked(Value::object(defaults))?, all })
    }

    pub fn count(&self) -> usize {
        self.all.len()
    }

    /// What a node's attributes count for. One that it lacks has been looked for too.
    pub fn values(&self, attributes: &Value) -> usize {
        attributes.nodes().max(1 + self.count())
    }

    pub fn all_have_defaults(&self) -> bool {
        self.all.iter().all(|(_, default)| default.is_some())
    }

    /// The declared ones among `given`, and the defaults of the others.
    pub fn complete(&self, given: Option<&Value>) -> Outcome<Value> {
        let given = given.filter(|given| given.members().next().is_some());
        let Some(given) = given else { return Ok(self.defaults.clone()) };
        let value = |(name, default): &(Arc<str>, Option<Value>)| {
            Some((name.clone(), given.member(name).or(default.as_ref())?.clone()))
        };
        checked(Value::object(self.all.iter().filter_map(value)))
    }
}

fn checked(attributes: Value) -> Outcome<Value> {
    if attributes.nests_within(ATTRIBUTE_DEPTH) {
        return Ok(attributes);
    }
    Err(InputError::Invalid(format!("attributes may be nested at most {ATTRIBUTE_DEPTH} deep")))
}

/// The numbers of the types that have each name, and that are in each group.
#[derive(Default)]
struct Names {
    types: HashMap<Arc<str>, usize>,
    groups: HashMap<String, Vec<usize>>,
}

impl Names {
    fn of(specs: &[(Arc<str>, Value)]) -> Self {
        let mut names = Self::default();
        for (number, (name, spec)) in specs.iter().enumerate() {
            names.types.insert(name.clone(), number);
            for group in HashSet::<&str>::from_iter(
                spec.string("group").unwrap_or_default().split_whitespace(),
            ) {
                names.groups.entry(group.into()).or_default().push(number);
            }
        }
        names
    }

    /// The numbers of the types that a word stands for.
    fn named(&self, word: &str) -> Outcome<&[usize]> {
        match (self.types.get(word), self.groups.get(word)) {
            (Some(number), _) => Ok(std::slice::from_ref(number)),
            (None, Some(group)) => Ok(group),
            (None, None) => Err(InputError::Invalid(format!("no type or group is named `{word}`"))),
        }
    }

    /// By the number of a type: whether a list of words names it. `_` names all.
    fn named_in(&self, list: &str) -> Outcome<Vec<bool>> {
        let mut words = HashSet::<&str>::from_iter(list.split_whitespace());
        let mut named = vec![words.remove("_"); self.types.len()];
        for word in words {
            self.named(word)?.iter().for_each(|number| named[*number] = true);
        }
        Ok(named)
    }

    fn number(&self, what: &str, json: &Value) -> Outcome<usize> {
        let name = json.string("type").ok_or_else(|| {
            InputError::Invalid(format!("a {what} must be an object with a `type`"))
        })?;
        let unknown = || InputError::Invalid(format!("the schema has no {what} `{name}`"));
        self.types.get(name).copied().ok_or_else(unknown)
    }
}

fn specs(json: &Value, key: &str) -> Outcome<Vec<(Arc<str>, Value)>> {
    let all = json.member(key);
    let specs = Vec::from_iter(all.into_iter().flat_map(Value::members));
    if all.is_some_and(|it| it.as_object().is_none())
        || specs.iter().any(|(_, it)| it.as_object().is_none())
    {
        return Err(InputError::Invalid(format!(
            "`{key}` must be an object with a spec for each name; `schemaJson` in annals-client/prosemirror gives it"
        )));
    }
    if specs.len() > MOST_TYPES {
        return Err(InputError::Invalid(format!("there may be at most {MOST_TYPES} `{key}`")));
    }
    if specs.iter().any(|(name, _)| escaped_len(name) > LONGEST_NAME) {
        return Err(InputError::Invalid(format!("a name may be at most {LONGEST_NAME} bytes")));
    }
    Ok(specs)
}

impl Schema {
    pub fn read(json: &Value) -> Outcome<Self> {
        json.check_depth(2)?;
        if json.size() > MOST_BYTES {
            return Err(InputError::Invalid(format!("may be at most {MOST_BYTES} bytes")));
        }
        let (node_specs, mark_specs) = (specs(json, "nodes")?, specs(json, "marks")?);
        let (node_names, mark_names) = (Names::of(&node_specs), Names::of(&mark_specs));
        let is_set = |spec: &Value, key| spec.member(key) == Some(&Value::Bool(true));
        let inline = Vec::from_iter(
            node_specs.iter().map(|(name, spec)| &**name == "text" || is_set(spec, "inline")),
        );
        let node = |((name, spec), is_inline): (&(Arc<str>, Value), &bool)| {
            let (is_text, content) =
                (&**name == "text", spec.string("content").unwrap_or_default());
            let content = if is_text { "" } else { content };
            let content = Expression::read(content, inline.len(), |word| node_names.named(word))?;
            let mut children = (0..inline.len()).filter(|kind| content.names(*kind)).peekable();
            let (is_leaf, has_inline_content) =
                (children.peek().is_none(), children.any(|kind| inline[kind]));
            Ok(NodeType {
                name: name.clone(),
                attributes: Declared::of(spec)?,
                is_text,
                is_leaf,
                is_inline: *is_inline,
                is_atom: is_leaf || is_set(spec, "atom"),
                has_inline_content,
                content,
                marks: mark_names.named_in(
                    spec.string("marks").unwrap_or(if has_inline_content { "_" } else { "" }),
                )?,
            })
        };
        let mark = |(own, (name, spec)): (usize, &(Arc<str>, Value))| {
            let excludes = match spec.string("excludes") {
                Some(names) => mark_names.named_in(names)?,
                None => (0..mark_specs.len()).map(|other| other == own).collect(),
            };
            Ok(MarkType { name: name.clone(), attributes: Declared::of(spec)?, excludes })
        };
        let nodes = node_specs.iter().zip(&inline).map(node).collect::<Outcome<_>>()?;
        let marks = mark_specs.iter().enumerate().map(mark).collect::<Outcome<_>>()?;
        Ok(Self { json: json.clone(), nodes, marks, node_names, mark_names })
    }

    /// The number of the type of a node's JSON.
    pub fn node_kind(&self, node: &Value) -> Outcome<usize> {
        self.node_names.number("node", node)
    }

    pub fn mark_kind(&self, mark: &Value) -> Outcome<usize> {
        self.mark_names.number("mark", mark)
    }

    /// Its memory, as a number of values.
    pub fn weight(&self) -> usize {
        self.json.nodes() + (self.nodes.len() + self.marks.len()).pow(2) / 32
    }
}
