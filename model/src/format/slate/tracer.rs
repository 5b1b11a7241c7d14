//! A Slate document's log, for a search. An element is an edge, its children, and another edge.

use std::ops::Range;

use serde_json::json;

use crate::{
    InputError, Patches,
    search::{EDGE, Marked, Node, Piece, Sequence, TextLog, Token, Tracer, malformed},
};

type Outcome<T = ()> = Result<T, InputError>;

#[derive(Default)]
pub struct SlateTracer {
    sequence: Sequence,
    root: Shape,
}

/// A node, as far as it takes to turn a path into an offset.
#[derive(Default)]
struct Shape {
    width: usize,
    is_leaf: bool,
    children: Vec<Self>,
}

impl Shape {
    fn read(node: &Node, log: &mut TextLog) -> Self {
        match node.string("text") {
            Some(text) => Self { width: log.text(text).len(), is_leaf: true, children: Vec::new() },
            None => Self::element(node.items_of("children"), log),
        }
    }

    fn element(children: &[Node], log: &mut TextLog) -> Self {
        let start = log.sign(EDGE).start;
        let children = children.iter().map(|child| Self::read(child, log)).collect();
        Self { width: (log.sign(EDGE).end - start) as usize, is_leaf: false, children }
    }

    /// From its own start to that of a child.
    fn offset_of(&self, child: usize) -> Outcome<usize> {
        Ok(1 + self
            .children
            .get(..child)
            .ok_or_else(malformed)?
            .iter()
            .map(|it| it.width)
            .sum::<usize>())
    }

    /// The node at `path` and its offset. It and the nodes around it grow by `growth`.
    fn find(&mut self, path: &[usize], growth: isize) -> Outcome<(&mut Self, usize)> {
        let (mut node, mut at) = (self, 0);
        for index in path.iter().map(Some).chain([None]) {
            node.width = node.width.checked_add_signed(growth).ok_or_else(malformed)?;
            if let Some(index) = index {
                at += node.offset_of(*index)?;
                node = node.children.get_mut(*index).ok_or_else(malformed)?;
            }
        }
        Ok((node, at))
    }

    /// Each leaf's path and offsets, in reading order.
    fn leaves(
        &self,
        path: &mut Vec<usize>,
        mut at: usize,
        visit: &mut dyn FnMut(&[usize], Range<usize>),
    ) {
        if self.is_leaf {
            return visit(path, at..at + self.width);
        }
        at += 1;
        for (index, child) in self.children.iter().enumerate() {
            path.push(index);
            child.leaves(path, at, visit);
            path.pop();
            at += child.width;
        }
    }
}

fn texts<'a>(node: &Node<'a>, all: &mut Vec<Token<'a>>) {
    match node.string("text") {
        Some(text) => all.push(text),
        None => node.items_of("children").iter().for_each(|child| texts(child, all)),
    }
}

fn path(operation: &Node, name: &str) -> Outcome<Vec<usize>> {
    operation.items_of(name).iter().map(|index| index.as_whole().ok_or_else(malformed)).collect()
}

impl SlateTracer {
    fn insert(
        &mut self,
        path: &[usize],
        node: Shape,
        units: Vec<Range<u32>>,
        tick: u32,
    ) -> Outcome {
        let (index, parent) = path.split_last().ok_or_else(malformed)?;
        let (parent, at) = self.root.find(parent, node.width as isize)?;
        // Slate puts a node that is moved past the end last.
        let index = parent.children.len().min(*index);
        let mut at = at + parent.offset_of(index)?;
        parent.children.insert(index, node);
        for range in units {
            at += range.len();
            self.sequence.insert(at - range.len(), range, tick)?;
        }
        Ok(())
    }

    fn remove(&mut self, path: &[usize], tick: u32) -> Outcome<(Shape, Vec<Range<u32>>)> {
        let (index, parent) = path.split_last().ok_or_else(malformed)?;
        let (width, at) = self.root.find(path, 0).map(|(node, at)| (node.width, at))?;
        let node = self.root.find(parent, -(width as isize))?.0.children.remove(*index);
        Ok((node, self.sequence.delete(at, width, tick)?))
    }

    fn split(&mut self, path: &[usize], position: usize, log: &mut TextLog) -> Outcome {
        let (index, parent) = path.split_last().ok_or_else(malformed)?;
        let (node, at) = self.root.find(path, 0)?;
        let (is_leaf, edges) = (node.is_leaf, if node.is_leaf { 0 } else { 2 });
        let kept = if is_leaf { position } else { node.offset_of(position)? };
        let children = if is_leaf { Vec::new() } else { node.children.split_off(position) };
        let width = node.width.checked_sub(kept).ok_or_else(malformed)? + edges / 2;
        node.width = kept + edges / 2;
        if !is_leaf {
            self.sequence.insert(at + kept, log.sign(EDGE).start..log.sign(EDGE).end, log.tick)?;
        }
        self.root
            .find(parent, edges as isize)?
            .0
            .children
            .insert(index + 1, Shape { width, is_leaf, children });
        Ok(())
    }

    fn merge(&mut self, path: &[usize], tick: u32) -> Outcome {
        let (index, parent) =
            path.split_last().filter(|(index, _)| **index > 0).ok_or_else(malformed)?;
        let (edges, at) =
            self.root.find(path, 0).map(|(node, at)| (if node.is_leaf { 0 } else { 2 }, at))?;
        let children = &mut self.root.find(parent, -(edges as isize))?.0.children;
        let mut node = children.remove(*index);
        children[index - 1].width += node.width - edges;
        children[index - 1].children.append(&mut node.children);
        self.sequence.delete(at - 1, edges, tick).map(drop)
    }

    fn move_to(&mut self, path: &[usize], mut new: Vec<usize>, tick: u32) -> Outcome {
        let (index, parent) = path.split_last().ok_or_else(malformed)?;
        // The new path is from before the removal, except among the node's own siblings.
        if new.len() > path.len() && new.starts_with(parent) && new[parent.len()] > *index {
            new[parent.len()] -= 1;
        }
        let (node, units) = self.remove(path, tick)?;
        self.insert(&new, node, units, tick)
    }
}

impl Tracer for SlateTracer {
    fn open(&mut self, snapshot: &Node, log: &mut TextLog) -> Outcome {
        self.root = Shape::element(snapshot.items(), log);
        self.sequence.insert(0, 0..log.end(), log.tick)
    }

    fn apply(&mut self, operation: &Node, log: &mut TextLog) -> Outcome {
        let (own, tick, start) = (path(operation, "path")?, log.tick, log.end());
        let text = || operation.string("text").ok_or_else(malformed);
        match operation.string("type").ok_or_else(malformed)?.text().as_str() {
            "insert_text" => {
                let units = log.text(text()?);
                let at =
                    self.root.find(&own, units.len() as isize)?.1 + operation.whole("offset")?;
                self.sequence.insert(at, units, tick)
            }
            "remove_text" => {
                let (offset, width) =
                    (operation.whole("offset")?, self.root.find(&own, 0)?.0.width);
                let count = text()?.units().count().min(width.saturating_sub(offset));
                let at = self.root.find(&own, -(count as isize))?.1 + offset;
                let removed = self.sequence.delete(at, count, tick)?;
                log.quotes(&[text()?], &removed);
                Ok(())
            }
            "insert_node" => {
                let node = Shape::read(operation.get("node").ok_or_else(malformed)?, log);
                self.insert(&own, node, Vec::from_iter(std::iter::once(start..log.end())), tick)
            }
            "remove_node" => {
                let mut quoted = Vec::new();
                operation.get("node").into_iter().for_each(|node| texts(node, &mut quoted));
                log.quotes(&quoted, &self.remove(&own, tick)?.1);
                Ok(())
            }
            "split_node" => self.split(&own, operation.whole("position")?, log),
            "merge_node" => self.merge(&own, tick),
            "move_node" => {
                log.spend(8 * self.root.find(&own, 0)?.0.width)?;
                self.move_to(&own, path(operation, "newPath")?, tick)
            }
            _ => Ok(()),
        }
    }

    fn pieces(&mut self, _: &mut TextLog) -> Vec<Piece> {
        self.sequence.pieces().cloned().collect()
    }

    fn deletion(&self, log: &TextLog, marked: &Marked, _: u64) -> Outcome<Option<Patches>> {
        let (mut runs, mut operations) = (self.sequence.marked(marked), Vec::new());
        self.root.leaves(&mut Vec::new(), 0, &mut |path, leaf| {
            while let Some((at, mut run)) = runs.pop_if(|(at, _)| *at < leaf.end) {
                let rest = run.split_off(run.len().min(leaf.end - at));
                let units = Vec::from_iter(run.iter().map(|unit| log.units[*unit as usize]));
                let (offset, text) = (at - leaf.start, String::from_utf16_lossy(&units));
                operations.push(
                    json!({"type": "remove_text", "path": path, "offset": offset, "text": text}),
                );
                runs.extend((!rest.is_empty()).then_some((leaf.end, rest)));
            }
        });
        operations.reverse();
        Patches::of_some(&operations)
    }
}
