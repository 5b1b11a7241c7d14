//! What replay needs of a schema.

use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
};

use super::Outcome;
use crate::{InputError, value::Value};

/// Of nodes, and of marks.
const MOST_TYPES: usize = 1000;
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
    /// By the number of a type: whether a child may be of it, and have it as a mark.
    pub children: Vec<bool>,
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

    /// The declared ones among `given`, and the defaults of the others.
    pub fn complete(&self, given: Option<&Value>) -> Outcome<Value> {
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

    /// The types that an expression names, by their numbers.
    fn named_in(&self, expression: &str) -> Outcome<Vec<bool>> {
        let mut named = vec![false; self.types.len()];
        let words = expression.split(|it: char| it.is_whitespace() || "()|+*?{},".contains(it));
        for word in HashSet::<&str>::from_iter(
            words.filter(|word| !word.bytes().all(|it| it.is_ascii_digit())),
        ) {
            let numbers = match (self.types.get(word), self.groups.get(word)) {
                (Some(number), _) => std::slice::from_ref(number),
                (None, Some(group)) => group,
                (None, None) if word == "_" => return Ok(vec![true; named.len()]),
                (None, None) => {
                    return Err(InputError::Invalid(format!("no type or group is named `{word}`")));
                }
            };
            numbers.iter().for_each(|number| named[*number] = true);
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
    Ok(specs)
}

impl Schema {
    pub fn read(json: &Value) -> Outcome<Self> {
        json.check_depth(2)?;
        let (node_specs, mark_specs) = (specs(json, "nodes")?, specs(json, "marks")?);
        let (node_names, mark_names) = (Names::of(&node_specs), Names::of(&mark_specs));
        let is_set = |spec: &Value, key| spec.member(key) == Some(&Value::Bool(true));
        let inline = Vec::from_iter(
            node_specs.iter().map(|(name, spec)| &**name == "text" || is_set(spec, "inline")),
        );
        let node = |((name, spec), is_inline): (&(Arc<str>, Value), &bool)| {
            let (is_text, content) =
                (&**name == "text", spec.string("content").unwrap_or_default());
            let children = node_names.named_in(if is_text { "" } else { content })?;
            let is_leaf = !children.contains(&true);
            let has_inline_content =
                children.iter().zip(&inline).any(|(named, inline)| *named && *inline);
            Ok(NodeType {
                name: name.clone(),
                attributes: Declared::of(spec)?,
                is_text,
                is_leaf,
                is_inline: *is_inline,
                is_atom: is_leaf || is_set(spec, "atom"),
                has_inline_content,
                children,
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
        self.json.nodes() + (self.nodes.len() + self.marks.len()).pow(2) / 256
    }
}
