//! A step, as JSON, and what each kind does.

use serde::Deserialize;

use super::{
    Counts, Outcome, ProseMirror, at,
    marks::{Mark, MarkChange},
    node::{Node, Reader, append},
    replace::{Editor, Slice},
    schema::Schema,
};
use crate::{InputError, Limit, format::BYTES_PER_VISIT, input::optional_whole, value::Value};

/// The members of all nine kinds of step. Others are ignored.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "a ProseMirror step: step.toJSON()")]
pub struct Step {
    pub(super) step_type: StepType,
    #[serde(default, deserialize_with = "optional_whole")]
    pub(super) from: Option<usize>,
    #[serde(default, deserialize_with = "optional_whole")]
    pub(super) to: Option<usize>,
    #[serde(default, deserialize_with = "optional_whole")]
    pub(super) gap_from: Option<usize>,
    #[serde(default, deserialize_with = "optional_whole")]
    pub(super) gap_to: Option<usize>,
    #[serde(default, deserialize_with = "optional_whole")]
    pub(super) insert: Option<usize>,
    #[serde(default, deserialize_with = "optional_whole")]
    pub(super) pos: Option<usize>,
    pub(super) slice: Option<Value>,
    #[serde(default)]
    structure: bool,
    mark: Option<Value>,
    attr: Option<String>,
    #[serde(default, deserialize_with = "given")]
    value: Option<Value>,
    #[serde(default)]
    pub(super) steps: Vec<Self>,
    /// Annals' own: the schema that the document has from this step on.
    pub(super) schema: Option<Value>,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) enum StepType {
    Replace,
    ReplaceAround,
    AddMark,
    RemoveMark,
    MarkSet,
    AddNodeMark,
    RemoveNodeMark,
    Attr,
    DocAttr,
}

fn given<'de, D: serde::Deserializer<'de>>(value: D) -> Result<Option<Value>, D::Error> {
    Value::deserialize(value).map(Some)
}

fn need<T>(value: Option<T>, name: &str) -> Outcome<T> {
    value.ok_or_else(|| InputError::Invalid(format!("this kind of step needs `{name}`")))
}

/// The positions, which must be in order and within the document.
fn positions<const N: usize>(
    root: &Node,
    named: [(&str, Option<usize>); N],
) -> Outcome<[usize; N]> {
    let (mut all, size) = ([0; N], root.content_size());
    for (index, (name, position)) in named.into_iter().enumerate() {
        all[index] = need(position, name)?;
        if all[index] > size {
            return Err(InputError::Invalid(format!(
                "`{name}` is {}, past the end of the document, whose size is {size}",
                all[index]
            )));
        }
        if !all[..=index].is_sorted() {
            return Err(InputError::Invalid(format!(
                "`{name}` is before `{}`",
                named[index - 1].0
            )));
        }
    }
    Ok(all)
}

impl Step {
    pub(super) fn apply(&self, document: &mut ProseMirror) -> Outcome {
        if let Some(json) = &self.schema {
            let schema = Schema::read(json).map_err(|error| at("schema", error))?;
            document.counts.work += 16 * schema.weight();
            let reader = &mut Reader::new(&schema, &mut document.counts);
            let moved = move_to(&mut document.root, &document.schema, reader);
            moved
                .and_then(|()| measure_all(&mut document.root, &schema, &mut document.counts))
                .map_err(|error| at("the document does not fit the new schema", error))?;
            document.schema = schema;
        }
        let ProseMirror { schema, root, counts } = document;
        let editor = &mut Editor { schema, counts };
        let (from, to) = (("from", self.from), ("to", self.to));
        let with_value = |node: &mut Node| {
            let (name, declared) =
                (need(self.attr.as_deref(), "attr")?, &schema.nodes[node.kind].attributes);
            let others = node.attributes.members().filter(|(own, _)| **own != *name);
            let given =
                Value::object(others.chain(self.value.clone().map(|value| (name.into(), value))));
            node.attributes = declared.complete(Some(&given))?;
            Ok(declared.count() + node.attributes.size() / BYTES_PER_VISIT)
        };
        match self.step_type {
            StepType::Replace => {
                let [from, to] = positions(root, [from, to])?;
                self.check_structure(editor, root, from, to)?;
                let slice = self.read_slice(editor)?;
                editor.replace(root, from, to, slice)
            }
            StepType::ReplaceAround => {
                let gap = [("gapFrom", self.gap_from), ("gapTo", self.gap_to)];
                let [from, gap_from, gap_to, to] = positions(root, [from, gap[0], gap[1], to])?;
                self.check_structure(editor, root, from, gap_from)?;
                self.check_structure(editor, root, gap_to, to)?;
                let (mut slice, gap) =
                    (self.read_slice(editor)?, editor.take_gap(root, gap_from, gap_to)?);
                let position = need(self.insert, "insert")?.saturating_add(slice.open_start);
                let open = [slice.open_start, slice.open_end];
                editor.insert_gap(&mut slice.content, open, position, gap)?;
                editor.replace(root, from, to - (gap_to - gap_from), slice)
            }
            StepType::AddMark | StepType::RemoveMark => {
                let [from, to] = positions(root, [from, to])?;
                let change = self.mark_change(editor)?;
                if from == to {
                    Ok(())
                } else {
                    change.apply(root, from, to, schema, editor.counts)
                }
            }
            StepType::MarkSet => {
                let work = document.counts.work;
                self.steps.iter().try_for_each(|step| {
                    let is_mark =
                        matches!(step.step_type, StepType::AddMark | StepType::RemoveMark);
                    if !is_mark || step.schema.is_some() {
                        return Err(InputError::invalid(
                            "a `markSet` holds only `addMark` and `removeMark`",
                        ));
                    }
                    step.apply(document)?;
                    Ok(Limit::EntryWork.check(document.counts.work - work)?)
                })
            }
            StepType::AddNodeMark | StepType::RemoveNodeMark => {
                let ([position], change) =
                    (positions(root, [("pos", self.pos)])?, self.mark_change(editor)?);
                editor.change_node(root, position, &|node| {
                    node.marks = change.applied_to(&node.marks, schema);
                    Ok(change.work(node))
                })
            }
            StepType::Attr => {
                let [position] = positions(root, [("pos", self.pos)])?;
                editor.change_node(root, position, &with_value)
            }
            StepType::DocAttr => {
                editor.counts.work += with_value(root)?;
                root.measure(schema, editor.counts)
            }
        }
    }

    fn check_structure(&self, editor: &mut Editor, root: &Node, from: usize, to: usize) -> Outcome {
        if self.structure && editor.has_content_between(root, from, to) {
            return Err(InputError::invalid("a `structure` step would overwrite content"));
        }
        Ok(())
    }

    fn read_slice(&self, editor: &mut Editor) -> Outcome<Slice> {
        let json = self.slice.as_ref().unwrap_or(&Value::Null);
        let depth = |name| {
            let depth = json.member(name).map_or(Some(0), Value::as_whole);
            depth.ok_or_else(|| {
                InputError::Invalid(format!("slice: `{name}` must be a whole number"))
            })
        };
        if json.as_object().is_none() && self.slice.is_some() {
            return Err(InputError::invalid(
                "slice: must be an object: {content, openStart?, openEnd?}",
            ));
        }
        let content = Reader::new(editor.schema, editor.counts)
            .content(json)
            .map_err(|error| at("slice", error))?;
        let (open_start, open_end) = (depth("openStart")?, depth("openEnd")?);
        let mut last = content.last();
        for _ in 0..open_end {
            let node = last.filter(|node| !editor.schema.nodes[node.kind].is_leaf);
            last = node
                .ok_or_else(|| InputError::invalid("the slice is open deeper than its content"))?
                .children
                .last();
        }
        Ok(Slice { content, open_start, open_end })
    }

    fn mark_change(&self, editor: &mut Editor) -> Outcome<MarkChange> {
        let mark = Mark::read(editor.schema, need(self.mark.as_ref(), "mark")?)
            .map_err(|error| at("mark", error))?;
        editor.counts.work += editor.schema.marks[mark.kind].attributes.count()
            + mark.attributes.size() / BYTES_PER_VISIT;
        Ok(MarkChange {
            mark,
            is_added: matches!(self.step_type, StepType::AddMark | StepType::AddNodeMark),
        })
    }
}

/// Gives each node the type of its name in the reader's schema, and the attributes of that type.
fn move_to(node: &mut Node, old: &Schema, reader: &mut Reader) -> Outcome {
    let Node { kind, attributes, marks, .. } = reader.shell(&node.shell().to_value(old))?;
    (node.kind, node.attributes, node.marks) = (kind, attributes, marks);
    for mut child in std::mem::take(&mut node.children) {
        move_to(&mut child, old, reader)?;
        append(&mut node.children, vec![child]);
    }
    Ok(())
}

/// No node may change its size, or the positions of open editors would be wrong.
fn measure_all(node: &mut Node, schema: &Schema, counts: &mut Counts) -> Outcome {
    node.children.iter_mut().try_for_each(|child| measure_all(child, schema, counts))?;
    let size = node.size;
    node.check_children(schema)?;
    node.measure(schema, counts)?;
    if node.size != size {
        return Err(InputError::Invalid(format!(
            "`{}` must stay a leaf, or stay a node with content",
            schema.nodes[node.kind].name
        )));
    }
    Ok(())
}
