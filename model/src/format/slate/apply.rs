//! What each operation does to the tree.
//!
//! The results are Slate's. Where Slate would quietly bend an operation that does not fit, such as
//! one with an offset past the end, it is refused: its sender has another document than this one.

use super::{
    Slate,
    node::{Node, shell_height},
    operation::{Action, Operation, is_settable},
};
use crate::{
    InputError, Limit,
    content::NODE_IDS,
    format::{runs::Runs, text::escaped_len},
    value::{Object, Value},
};

type Outcome<T = ()> = Result<T, InputError>;

impl Slate {
    /// Returns the text that a `remove_text` took out.
    pub(super) fn edit(&mut self, op: Operation) -> Outcome<Runs> {
        let mut removed = Runs::default();
        let path = || match need(op.path.as_deref(), "path")? {
            [] => Err(InputError::invalid("path: the editor itself cannot be changed")),
            path if path.len() > Limit::Depth.max() as usize => Err(Limit::Depth.into()),
            path => Ok(path),
        };
        let (offset, text) = (|| need(op.offset, "offset"), || need(op.text.as_deref(), "text"));
        match op.action {
            Action::InsertText => self.insert_text(path()?, offset()?, text()?)?,
            Action::RemoveText => removed = self.remove_text(path()?, offset()?, text()?)?,
            Action::InsertNode => {
                let node = Node::read(need(op.node.as_ref(), "node")?, &mut self.next_id)?;
                self.tally += node.deep_tally();
                self.attach(path()?, node)?;
            }
            Action::RemoveNode => {
                let node = self.detach(path()?)?;
                self.tally -= node.deep_tally();
            }
            Action::SplitNode => {
                let properties = object(op.properties, "properties")?;
                self.split(path()?, need(op.position, "position")?, &properties)?;
            }
            Action::MergeNode => self.merge(path()?)?,
            Action::MoveNode => self.relocate(path()?, need(op.new_path, "newPath")?)?,
            Action::SetNode => {
                let new = Some(need(op.new_properties, "newProperties")?);
                let (old, new) =
                    (object(op.properties, "properties")?, object(new, "newProperties")?);
                self.set(path()?, &old, &new)?;
            }
            Action::SetSelection => return Ok(removed),
        }
        self.applied += 1;
        Limit::StateNodes.check(self.tally.values)?;
        Limit::StateBytes.check(crate::Format::size(self))?;
        Ok(removed)
    }

    fn insert_text(&mut self, path: &[usize], at: usize, text: &str) -> Outcome {
        leaf(&mut self.root, path)?.splice(at, 0, text, self.next_id)?;
        self.next_id += text.len() as u64;
        self.tally.bytes += escaped_len(text);
        Ok(())
    }

    fn remove_text(&mut self, path: &[usize], at: usize, text: &str) -> Outcome<Runs> {
        let removed = leaf(&mut self.root, path)?.splice(at, text.encode_utf16().count(), "", 0)?;
        if !removed.pieces().flat_map(|(piece, _)| piece.bytes()).eq(text.bytes()) {
            return Err(InputError::Invalid(format!(
                "text: the leaf at {path:?} has other text at offset {at}"
            )));
        }
        self.tally.bytes -= escaped_len(text);
        Ok(removed)
    }

    /// Puts `node` at `path`. Counting the node itself is the caller's job, as in `detach`.
    fn attach(&mut self, path: &[usize], node: Box<Node>) -> Outcome {
        let (parent, index) = parent(&mut self.root, path)?;
        if index > parent.children.len() {
            return Err(InputError::Invalid(format!("{path:?} is past the end of its parent")));
        }
        self.tally -= parent.own_tally();
        parent.children.insert(index, node);
        self.tally += parent.own_tally();
        self.check_depth(path)
    }

    fn detach(&mut self, path: &[usize]) -> Outcome<Box<Node>> {
        find(&mut self.root, path)?;
        let (parent, index) = parent(&mut self.root, path)?;
        self.tally -= parent.own_tally();
        let node = parent.children.remove(index);
        self.tally += parent.own_tally();
        Ok(node)
    }

    fn split(&mut self, path: &[usize], at: usize, shell: &Object) -> Outcome {
        let node = find(&mut self.root, path)?;
        let text = node.text.as_mut().map(|text| text.split_off(at)).transpose()?;
        let mut next = Node::new(Object::default(), text);
        assign(&mut next, shell)?;
        if node.is_element() {
            if at > node.width() {
                return Err(InputError::Invalid(format!(
                    "position {at} is past the end of the element at {path:?}"
                )));
            }
            self.tally -= node.own_tally();
            next.children = node.children.split_off(at);
            self.tally += node.own_tally();
            next.id = self.next_id;
            self.next_id += NODE_IDS;
            next.height = next.height.max(node.height);
        }
        self.tally += next.own_tally();
        let mut next_path = path.to_vec();
        next_path[path.len() - 1] += 1;
        self.attach(&next_path, next)
    }

    fn merge(&mut self, path: &[usize]) -> Outcome {
        let is_element = find(&mut self.root, path)?.is_element();
        let (parent, index) = parent(&mut self.root, path)?;
        if index == 0 || parent.children[index - 1].is_element() != is_element {
            return Err(InputError::Invalid(format!(
                "the node at {path:?} does not follow one of its own kind to merge with"
            )));
        }
        let mut node = parent.children.remove(index);
        let previous = &mut parent.children[index - 1];
        self.tally -= node.own_tally();
        self.tally -= previous.own_tally();
        if let (Some(text), Some(more)) = (&mut previous.text, node.text) {
            text.append(more);
        }
        previous.children.append(&mut node.children);
        previous.height = previous.height.max(node.height);
        self.tally += previous.own_tally();
        Ok(())
    }

    fn relocate(&mut self, path: &[usize], mut to: Vec<usize>) -> Outcome {
        if to == path {
            return find(&mut self.root, path).map(drop);
        }
        if to.is_empty() || to.starts_with(path) {
            return Err(InputError::invalid("newPath: must be a place outside the moved node"));
        }
        Limit::Depth.check(to.len())?;
        // `to` is given as of before the removal, which may shift one of its ancestors.
        let level = path.len() - 1;
        if to.len() > path.len() && to[..level] == path[..level] && to[level] > path[level] {
            to[level] -= 1;
        }
        let node = self.detach(path)?;
        // Editors move a node to the end by naming an index past it.
        let (parent, index) = parent(&mut self.root, &to)?;
        to.pop();
        to.push(index.min(parent.children.len()));
        self.attach(&to, node)
    }

    fn set(&mut self, path: &[usize], old: &Object, new: &Object) -> Outcome {
        let node = find(&mut self.root, path)?;
        self.tally -= node.own_tally();
        assign(node, new)?;
        for (key, _) in old.iter().filter(|(key, _)| new.get(key).is_none()) {
            node.shell.remove(settable(key)?);
        }
        self.tally += node.own_tally();
        self.check_depth(path)
    }

    /// Checks a node that is new at `path` or has grown, and tells its ancestors.
    fn check_depth(&mut self, path: &[usize]) -> Outcome {
        let (node, around) = (find(&mut self.root, path)?, 2 * path.len() - 1);
        if Limit::Depth.check(around + node.height).is_err() {
            Limit::Depth.check(around + node.measure())?;
        }
        let mut height = node.height + 2 * path.len();
        let mut ancestor = &mut self.root;
        for &index in path {
            ancestor.height = ancestor.height.max(height);
            (ancestor, height) = (&mut ancestor.children[index], height - 2);
        }
        Ok(())
    }
}

/// Sets properties. A null removes one.
fn assign(node: &mut Node, properties: &Object) -> Outcome {
    for (key, value) in properties.iter() {
        settable(key)?;
        match value {
            Value::Null => node.shell.remove(key),
            _ => node.shell.insert(key.clone(), value.clone()),
        };
    }
    node.height = node.height.max(shell_height(properties));
    Ok(())
}

fn settable(key: &str) -> Outcome<&str> {
    let refusal = || InputError::Invalid(format!("the `{key}` property of a node cannot be set"));
    is_settable(key).then_some(key).ok_or_else(refusal)
}

fn need<T>(field: Option<T>, name: &str) -> Outcome<T> {
    field.ok_or_else(|| InputError::Invalid(format!("missing field `{name}`")))
}

fn object(field: Option<Value>, name: &str) -> Outcome<Object> {
    match field {
        None => Ok(Object::default()),
        Some(Value::Object(object)) => Ok(std::sync::Arc::unwrap_or_clone(object)),
        Some(_) => Err(InputError::Invalid(format!("{name}: must be an object"))),
    }
}

fn find<'a>(root: &'a mut Node, path: &[usize]) -> Outcome<&'a mut Node> {
    let found =
        path.iter().try_fold(root, |node, &index| Some(&mut **node.children.get_mut(index)?));
    found.ok_or_else(|| InputError::Invalid(format!("there is no node at {path:?}")))
}

fn leaf<'a>(root: &'a mut Node, path: &[usize]) -> Outcome<&'a mut Runs> {
    let text = find(root, path)?.text.as_mut();
    text.ok_or_else(|| InputError::Invalid(format!("the node at {path:?} is not a text")))
}

/// The element that `path`, which is not empty, lies in, and the index there.
fn parent<'a>(root: &'a mut Node, path: &[usize]) -> Outcome<(&'a mut Node, usize)> {
    let (index, above) = path.split_last().expect("not the editor's own path");
    match find(root, above)? {
        parent if parent.is_element() => Ok((parent, *index)),
        _ => Err(InputError::Invalid(format!("the node at {above:?} is not an element"))),
    }
}
