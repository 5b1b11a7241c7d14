//! The changes that bring an earlier document back, or undo some entries.

use super::{
    Change, Delta, Inserted,
    change::Op,
    tracker::{DeltaTracker, is_plain_retain},
};
use crate::{
    Entry, InputError, Patches, Plan, Seq, Tracker,
    format::{
        Restoring,
        compare::Comparer,
        inline::{self, Edit, Span},
        restore::{record::Record, width},
        revert::{Fate, Item, ROOT, Reverter, Role, Treatment, Weave, boxed, quill, unboxed},
    },
    value::Value,
};

/// The property that holds an embed. A JSON key could be any text, but Quill's formats have names.
const EMBED: &str = "\0embed";

pub fn op(kind: &str, value: Value, attributes: Value) -> Value {
    let has_attributes = attributes.members().next().is_some();
    Value::object(
        [(kind, value)].into_iter().chain(has_attributes.then_some(("attributes", attributes))),
    )
}

pub fn patches(now: &Delta, then: &Delta, restoring: &Restoring) -> Result<Patches, InputError> {
    let mut comparer = Comparer::for_size(now.bytes + then.bytes);
    let (present, mut wanted) = (now.spans(), then.spans());
    // Quill cannot do without its last line feed, and ShareDB's documents begin with none.
    let last = present.last().and_then(|span| span.content.as_str());
    if wanted.is_empty() && last.is_some_and(|text| text.ends_with('\n')) {
        wanted.push(Span { content: "\n".into(), marks: Value::object::<&str>([]), width: 1 });
    }
    let edits = inline::between(&present, &wanted, &mut comparer, restoring);
    Record::as_member_of_last(Record::of(restoring), &[change(edits)])
}

fn change(edits: Vec<Edit>) -> Value {
    let mut ops = Vec::<(&str, Span)>::new();
    let counted = |width, marks| Span { content: Value::Null, marks, width };
    for edit in edits {
        let (kind, span) = match edit {
            Edit::Insert(span) => ("insert", span),
            Edit::Delete(width) => ("delete", counted(width, Value::Null)),
            Edit::Keep(span, wanted) => {
                let gone = span.marks.members().map(|(name, _)| (name, Value::Null));
                let all = Value::object(gone.chain(wanted.members()));
                let changed =
                    all.members().filter(|(name, value)| span.marks.member(name) != Some(value));
                ("retain", counted(span.width, Value::object(changed)))
            }
        };
        match ops.last_mut() {
            Some((own, last)) if *own == kind && kind != "insert" && last.marks == span.marks => {
                last.width += span.width
            }
            _ => ops.push((kind, span)),
        }
    }
    ops.pop_if(|(kind, span)| *kind == "retain" && span.marks.nodes() == 1);
    let is_one_insert = |(kind, one): &(&str, Span), (next_kind, next): &(&str, Span)| {
        kind == next_kind
            && one.marks == next.marks
            && one.content.as_str().and(next.content.as_str()).is_some()
    };
    let written = ops.chunk_by(is_one_insert).map(|same| {
        let (kind, Span { content, marks, width }) = same[0].clone();
        let text = || String::from_iter(same.iter().filter_map(|(_, span)| span.content.as_str()));
        match content {
            Value::Null => op(kind, width.into(), marks),
            Value::String(_) => op(kind, text().as_str().into(), marks),
            embed => op(kind, embed, marks),
        }
    });
    Value::object([("ops", written.collect())])
}

pub struct DeltaReverter(pub DeltaTracker, pub Weave);

fn items(delta: &Delta) -> Vec<Item> {
    let mut items = Vec::new();
    for insert in &delta.inserts {
        let marks = boxed(insert.attributes.members());
        match &insert.content {
            Inserted::Text(runs) => items
                .extend(runs.pieces().map(|(text, id)| Item::text(id, ROOT, text, marks.clone()))),
            Inserted::Embed(embed, id) => {
                items.push(Item::node(
                    *id,
                    ROOT,
                    Role::Atom,
                    marks.with([(EMBED.into(), embed.clone())]),
                ));
            }
        }
    }
    items
}

/// An op that ends inside a surrogate pair writes that character again.
fn only_inserts(change: &Change) -> bool {
    let is_text = |op: &Op| matches!(op, Op::Text(units, _) if String::from_utf16(units).is_ok_and(|it| !it.is_empty()));
    let mut insertions = change.ops.split_inclusive(is_text);
    insertions.all(|ops| matches!(ops, [text] | [_, text] if is_text(text) && (ops.len() == 1 || is_plain_retain(&ops[0]))))
}

impl Reverter for DeltaReverter {
    fn plan(&mut self, plan: Plan, base: Seq) {
        self.0.plan(plan, base);
    }

    fn apply(&mut self, entry: &Entry, is_undone: bool) -> Result<(), InputError> {
        let Self(tracker, weave) = self;
        let treatment = Treatment::of(entry, is_undone, only_inserts);
        weave.before_entry(treatment, &tracker.attribution, || items(&tracker.document))?;
        tracker.apply(entry)
    }

    fn finish(self: Box<Self>, _entropy: u64) -> Result<Option<Patches>, InputError> {
        let Self(DeltaTracker { document, attribution, .. }, weave) = *self;
        let mut root = weave.finish(&attribution, items(&document))?;
        if root.is_untouched() {
            return Ok(None);
        }
        quill::conform(&mut root, "");
        // Quill cannot do without its last line feed.
        let is_cut_short = root.wanted().last().is_some_and(|last| !last.text.ends_with('\n'));
        let last = root.children.iter().rfind(|part| part.fate != Fate::Added);
        let feed = last
            .filter(|it| is_cut_short && it.text.ends_with('\n'))
            .map(|it| it.properties.clone());
        let marks = |properties: &_| Value::object(unboxed(properties));
        let edits = root.children.iter().map(|part| {
            let (content, width) =
                match part.properties.get(EMBED).filter(|_| part.role == Role::Atom) {
                    Some(embed) => (embed.clone(), 1),
                    None => (Value::String(part.text.clone()), width(&part.text)),
                };
            match &part.fate {
                Fate::Kept(now) => {
                    Edit::Keep(Span { content, marks: marks(now), width }, marks(&part.properties))
                }
                Fate::Removed => Edit::Delete(width),
                Fate::Added => {
                    Edit::Insert(Span { content, marks: marks(&part.properties), width })
                }
            }
        });
        let feed =
            feed.map(|it| Edit::Insert(Span { content: "\n".into(), marks: marks(&it), width: 1 }));
        Patches::of(&[change(edits.chain(feed).collect())]).map(Some)
    }
}
