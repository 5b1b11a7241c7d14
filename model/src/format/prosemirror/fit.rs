//! Making nodes into content that their parent allows, without losing text.
//!
//! A node that does not fit gets the nodes that must come before it, or is wrapped, or gives way to
//! its own content.

use std::collections::HashMap;

use super::{
    Outcome,
    expression::{Expression, State},
    marks::{Mark, MarkChange, Marks},
    schema::Schema,
};
use crate::{InputError, Limit, value::Value};

/// How deep the nodes that are added may nest.
const DEEPEST: usize = 8;

pub struct Fitter<'a> {
    schema: &'a Schema,
    /// The types whose attributes all have defaults.
    usable: Vec<usize>,
    /// For a type: the usable ones that it can lie in, the nearest first.
    wrappers: HashMap<usize, Vec<usize>>,
    work: usize,
}

impl<'a> Fitter<'a> {
    pub fn new(schema: &'a Schema) -> Self {
        let is_usable = |kind: &usize| {
            !schema.nodes[*kind].is_text && schema.nodes[*kind].attributes.all_have_defaults()
        };
        let usable = (0..schema.nodes.len()).filter(is_usable).collect();
        Self { schema, usable, wrappers: HashMap::new(), work: 0 }
    }

    /// `nodes` as the content of a node of the type `parent`. Their own content must be valid.
    pub fn content(&mut self, parent: usize, nodes: Vec<Value>) -> Outcome<Value> {
        self.fit(parent, nodes, 0)
    }

    fn fit(&mut self, parent: usize, mut rest: Vec<Value>, depth: usize) -> Outcome<Value> {
        let (schema, mut fitted) = (self.schema, Vec::new());
        let (expression, name) = (&schema.nodes[parent].content, &schema.nodes[parent].name);
        let misfit =
            || InputError::Invalid(format!("the result does not fit the schema of `{name}`"));
        let mut state = Some(expression.start).filter(|_| depth < DEEPEST).ok_or_else(misfit)?;
        rest.reverse();
        while let Some(node) = rest.pop() {
            let kind = schema.node_kind(&node)?;
            if let Some(missing) = self.missing_before(expression, state, kind)? {
                for kind in missing {
                    fitted.push(self.wrapped(kind, Vec::new(), depth)?);
                    state = expression.after(state, kind);
                }
                fitted.push(self.with_allowed_marks(parent, node)?);
                state = expression.after(state, kind);
            } else if let Some(wrapper) = self.wrapper(expression, state, kind)? {
                let is_alike = |next: &mut Value| {
                    let is_inline = |kind: usize| schema.nodes[kind].is_inline;
                    schema
                        .node_kind(next)
                        .is_ok_and(|it| it == kind || is_inline(it) && is_inline(kind))
                };
                let alike = std::iter::from_fn(|| rest.pop_if(is_alike));
                let inner = [node].into_iter().chain(alike).collect();
                rest.push(self.wrapped(wrapper, inner, depth)?);
            } else if schema.nodes[kind].is_text {
                return Err(misfit());
            } else {
                rest.extend(Vec::from_iter(node.items_of("content")).into_iter().rev().cloned());
            }
        }
        for kind in
            expression.missing(state, &self.usable, Expression::may_end).ok_or_else(misfit)?
        {
            fitted.push(self.wrapped(kind, Vec::new(), depth)?);
        }
        Ok(fitted.into_iter().collect())
    }

    fn missing_before(
        &mut self,
        expression: &Expression,
        state: State,
        kind: usize,
    ) -> Outcome<Option<Vec<usize>>> {
        let fits = |state| expression.after(state, kind) != 0;
        if !expression.names(kind) {
            return Ok(None);
        }
        self.count(if fits(state) { 1 } else { 64 * self.usable.len() })?;
        Ok(expression.missing(state, &self.usable, fits))
    }

    /// A type that may come next, and in which a node of the type `kind` can lie at some depth.
    fn wrapper(
        &mut self,
        expression: &Expression,
        state: State,
        kind: usize,
    ) -> Outcome<Option<usize>> {
        if !self.wrappers.contains_key(&kind) {
            let (mut found, mut others, mut done) = (vec![kind], self.usable.clone(), 0);
            while let Some(&inner) = found.get(done) {
                self.count(others.len())?;
                found.extend(
                    others.extract_if(.., |it| self.schema.nodes[*it].content.names(inner)),
                );
                done += 1;
            }
            self.wrappers.insert(kind, found.split_off(1));
        }
        for wrapper in self.wrappers[&kind].clone() {
            if self.missing_before(expression, state, wrapper)?.is_some() {
                return Ok(Some(wrapper));
            }
        }
        self.count(self.usable.len()).map(|()| None)
    }

    fn wrapped(&mut self, kind: usize, nodes: Vec<Value>, depth: usize) -> Outcome<Value> {
        self.count(64 * self.usable.len())?;
        let name = Value::String(self.schema.nodes[kind].name.clone());
        Ok(Value::object([("type", name), ("content", self.fit(kind, nodes, depth + 1)?)]))
    }

    /// A mark that another excludes goes too.
    fn with_allowed_marks(&mut self, parent: usize, node: Value) -> Outcome<Value> {
        let (schema, mut marks) = (self.schema, Marks::default());
        for json in node.items_of("marks") {
            self.count(marks.len())?;
            let change = MarkChange { mark: Mark::read(schema, json)?, is_added: true };
            if schema.nodes[parent].marks[change.mark.kind] {
                marks = change.applied_to(&marks, schema);
            }
        }
        Ok(node.with("marks", marks.iter().map(|mark| mark.to_value(schema)).collect()))
    }

    fn count(&mut self, work: usize) -> Outcome {
        self.work += work;
        Ok(Limit::RevertWork.check(self.work)?)
    }
}
