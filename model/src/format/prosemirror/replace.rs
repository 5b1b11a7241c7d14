//! Replacing a range of the document with a slice.

use super::{
    Counts, Outcome,
    node::{Node, append, split},
    schema::Schema,
};
use crate::InputError;

/// Nodes, of which the first and the last may be cut open so many levels deep.
pub struct Slice {
    pub content: Vec<Node>,
    pub open_start: usize,
    pub open_end: usize,
}

pub struct Editor<'a> {
    pub schema: &'a Schema,
    pub counts: &'a mut Counts,
}

impl Editor<'_> {
    /// How many nodes inside `node` lie around a position of its content.
    fn depth(&mut self, node: &Node, position: usize) -> usize {
        let child = node.child_around(position, self.counts);
        child.map_or(0, |(index, start)| 1 + self.depth(&node.children[index], position - start))
    }

    pub fn replace(&mut self, root: &mut Node, from: usize, to: usize, slice: Slice) -> Outcome {
        let from_depth = self.depth(root, from);
        let to_depth = if to == from { from_depth } else { self.depth(root, to) };
        let depth = from_depth.checked_sub(slice.open_start);
        let depth = depth.filter(|depth| to_depth.checked_sub(slice.open_end) == Some(*depth)).ok_or_else(|| {
            InputError::Invalid(format!(
                "the slice is open {} and {} deep, which does not fit positions that are {from_depth} and {to_depth} deep",
                slice.open_start, slice.open_end
            ))
        })?;
        self.replace_within(root, (from, to), depth, slice)
    }

    /// The slice's outermost nodes go `depth` levels below the children of `node`.
    fn replace_within(
        &mut self,
        node: &mut Node,
        (from, to): (usize, usize),
        depth: usize,
        slice: Slice,
    ) -> Outcome {
        if let Some((index, start)) = node.child_around(from, self.counts)
            && depth > 0
            && to - start <= node.children[index].content_size()
        {
            self.replace_within(
                &mut node.children[index],
                (from - start, to - start),
                depth - 1,
                slice,
            )?;
            return node.measure(self.schema, self.counts);
        }
        let after_end = node.size - to;
        let after = split(&mut node.children, to, self.schema, self.counts)?;
        let removed = split(&mut node.children, from, self.schema, self.counts)?;
        for gone in removed.iter().flat_map(Node::walk) {
            self.counts.text_bytes -= gone.text.as_ref().map_or(0, |text| text.escaped_len());
        }
        self.join(node, slice.content, depth, slice.open_start)?;
        self.join(node, after, 0, depth + slice.open_end)?;
        node.check_children(self.schema)?;
        self.check_around(node, from)?;
        self.check_around(node, node.size - after_end)
    }

    /// Checks the content of each node inside `node` that lies around a position of its content.
    fn check_around(&mut self, node: &Node, position: usize) -> Outcome {
        let Some((index, start)) = node.child_around(position, self.counts) else { return Ok(()) };
        node.children[index].check_children(self.schema)?;
        self.check_around(&node.children[index], position - start)
    }

    fn check_join(&mut self, first: &Node, second: &Node) -> Outcome {
        if first.kind == second.kind {
            return Ok(());
        }
        let [first, second] = [first, second].map(|node| &self.schema.nodes[node.kind]);
        self.counts.work += self.schema.nodes.len();
        if !first.content.begins_like(&second.content) {
            let (first, second) = (&first.name, &second.name);
            return Err(InputError::Invalid(format!("`{second}` cannot be joined to `{first}`")));
        }
        Ok(())
    }

    /// Adds `more` to the last node `below` levels under `node`. Its first `open` levels go into the
    /// nodes that are there.
    fn join(&mut self, node: &mut Node, mut more: Vec<Node>, below: usize, open: usize) -> Outcome {
        let can_open = |node: &Node| !self.schema.nodes[node.kind].is_leaf;
        let misfit = || InputError::invalid("the slice is open deeper than its content");
        if below > 0 {
            let last = node.children.last_mut().ok_or_else(misfit)?;
            self.join(last, more, below - 1, open)?;
            return node.measure(self.schema, self.counts);
        }
        if open > 0 {
            let last = node.children.last_mut().filter(|last| can_open(last)).ok_or_else(misfit)?;
            let first = more.first().filter(|first| can_open(first)).ok_or_else(misfit)?;
            self.check_join(last, first)?;
            self.join(last, more.remove(0).children, 0, open - 1)?;
        }
        append(&mut node.children, more);
        node.measure(self.schema, self.counts)
    }

    /// Takes out the nodes between two positions that have the same parent.
    pub fn take_gap(&mut self, node: &mut Node, from: usize, to: usize) -> Outcome<Vec<Node>> {
        let gap = match (node.child_around(from, self.counts), node.child_around(to, self.counts)) {
            (None, None) => {
                let after = split(&mut node.children, to, self.schema, self.counts)?;
                let gap = split(&mut node.children, from, self.schema, self.counts)?;
                append(&mut node.children, after);
                gap
            }
            (Some((index, start)), Some((other, _))) if index == other => {
                self.take_gap(&mut node.children[index], from - start, to - start)?
            }
            _ => return Err(InputError::invalid("the gap must start and end in the same node")),
        };
        node.measure(self.schema, self.counts).map(|()| gap)
    }

    /// Puts `gap` at a position among `nodes`, which are cut open so deep at their start and end.
    pub fn insert_gap(
        &mut self,
        nodes: &mut Vec<Node>,
        open: [usize; 2],
        position: usize,
        gap: Vec<Node>,
    ) -> Outcome {
        let (mut start, edges) = (0, [0, nodes.len().saturating_sub(1)]);
        for (index, node) in nodes.iter_mut().enumerate() {
            if node.text.is_none() && (start + 1..start + node.size).contains(&position) {
                let own = [0, 1].map(|side| if index == edges[side] { open[side] } else { 0 });
                let (inner, position) = (own.map(|it| it.saturating_sub(1)), position - start - 1);
                let is_parent = node.child_around(position, self.counts).is_none();
                self.insert_gap(&mut node.children, inner, position, gap)?;
                // One that is open is checked once it has been joined.
                if is_parent && own == [0, 0] {
                    node.check_children(self.schema)?;
                }
                return node.measure(self.schema, self.counts);
            }
            start += node.size;
        }
        if position > start {
            return Err(InputError::invalid("`insert` is past the end of the slice"));
        }
        let after = split(nodes, position, self.schema, self.counts)?;
        append(nodes, gap);
        append(nodes, after);
        Ok(())
    }

    /// Whether anything but the ends and then the starts of nodes lies between two positions. As in
    /// ProseMirror, a position inside a text counts as the one after it.
    pub fn has_content_between(&mut self, root: &Node, from: usize, to: usize) -> bool {
        // For each node around `from`, its children after that position.
        let (mut later, mut next) = (Vec::new(), Some((root, from)));
        while let Some((node, position)) = next {
            let (index, start) = node.child_at(position, self.counts);
            later.push(&node.children[index + usize::from(start < position)..]);
            let around =
                node.children.get(index).filter(|it| it.text.is_none() && start < position);
            next = around.map(|child| (child, position - start - 1));
        }
        let ends = later[1..].iter().rev().take_while(|nodes| nodes.is_empty()).count();
        let starts =
            std::iter::successors(later[later.len() - 1 - ends].first(), |it| it.children.first());
        to - from > ends + starts.take_while(|node| !self.schema.nodes[node.kind].is_leaf).count()
    }

    /// Changes the node that starts at a position, which must be no text. `change` gives its work.
    pub fn change_node(
        &mut self,
        node: &mut Node,
        position: usize,
        change: &dyn Fn(&mut Node) -> Outcome<usize>,
    ) -> Outcome {
        let (index, start) = node.child_at(position, self.counts);
        match node.children.get_mut(index).filter(|child| child.text.is_none()) {
            Some(child) if start < position => {
                self.change_node(child, position - start - 1, change)?
            }
            Some(child) => {
                self.counts.work += change(child)?;
                child.check_children(self.schema)?;
                child.measure(self.schema, self.counts)?;
                node.check_children(self.schema)?;
            }
            None => return Err(InputError::invalid("no node but text starts at `pos`")),
        }
        node.measure(self.schema, self.counts)
    }
}
