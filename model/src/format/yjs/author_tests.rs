//! Who wrote what, after the updates that editors' bindings make.

use base64::{Engine, prelude::BASE64_STANDARD};
use yrs::{
    Doc, MapPrelim, Text, Transact, TransactionMut, Update, WriteTxn, Xml, XmlElementPrelim,
    XmlFragment, XmlOut, XmlTextPrelim, XmlTextRef, types::text::YChange, updates::decoder::Decode,
};

use super::{
    Yjs, YjsPatch,
    wire::{self, IdRange},
};
use crate::{Change, Entry, Json, Op, Patches, Property, Purpose, Replayer, Seq, format::laws};

/// The entries of `ann` and `bo`, who each have a client and see each other's edits at once.
struct Log {
    clients: [Doc; 2],
    entries: Vec<Entry>,
}

impl Log {
    fn new() -> Self {
        Self { clients: [1, 2].map(Doc::with_client_id), entries: Vec::new() }
    }

    /// One entry with one update.
    fn edit(&mut self, user: &str, change: impl FnOnce(&mut TransactionMut)) -> &mut Self {
        let own = usize::from(user == "bo");
        let update = {
            let txn = &mut self.clients[own].transact_mut();
            change(txn);
            txn.encode_update_v1()
        };
        let decoded = Update::decode_v1(&update).unwrap();
        self.clients[1 - own].transact_mut().apply_update(decoded).unwrap();
        self.add(user, YjsPatch(BASE64_STANDARD.encode(update)))
    }

    fn add(&mut self, user: &str, patch: YjsPatch) -> &mut Self {
        let patches = Patches::of(&[patch]).unwrap();
        let seq = Seq::ZERO.plus(self.entries.len() as u64 + 1);
        let entry = laws::entries(&[patches]).remove(0);
        self.entries.push(Entry { seq, user_id: user.parse().ok(), ..entry });
        self
    }

    /// Edits a `Y.Text`. Each splice is an offset, a length to delete and the text to insert.
    fn text(&mut self, user: &str, splices: &[(u32, u32, &str)]) -> &mut Self {
        self.edit(user, |txn| splice(&txn.get_or_insert_text("text"), txn, splices))
    }

    /// `ann` has written these paragraphs, laid out as y-prosemirror does.
    fn of_paragraphs(lines: &[&str]) -> Self {
        let mut log = Self::new();
        log.edit("ann", |txn| {
            let root = txn.get_or_insert_xml_fragment("xml");
            for line in lines {
                let paragraph = root.push_back(txn, XmlElementPrelim::empty("paragraph"));
                paragraph.push_back(txn, XmlTextPrelim::new(*line));
            }
        });
        log
    }

    fn paragraph(&mut self, user: &str, index: u32, splices: &[(u32, u32, &str)]) -> &mut Self {
        self.edit(user, |txn| splice(&paragraph_text(txn, index), txn, splices))
    }

    /// With what `bo` wrote in brackets.
    fn blame(&self) -> String {
        let tracker = laws::tracked::<Yjs>(&Json::of("").unwrap(), &self.entries, Purpose::Blame);
        let spans = tracker.blame(Seq::ZERO).unwrap().into_iter();
        let spans = spans.map(|span| match (span.user_id.unwrap().as_str(), span.text.unwrap()) {
            ("ann", text) => text,
            (_, text) => format!("[{text}]"),
        });
        String::from_iter(spans).replace("][", "")
    }

    fn diff_since(&self, from: usize) -> (Vec<Change>, Vec<Property>) {
        let mut replica = Replayer::of::<Yjs>().open(&Json::of("").unwrap()).unwrap();
        self.entries[..from].iter().for_each(|entry| replica.apply(&entry.patches).unwrap());
        let snapshot = replica.snapshot().unwrap();
        laws::tracked::<Yjs>(&snapshot, &self.entries[from..], Purpose::Diff).diff().unwrap()
    }

    /// Each text that was deleted after the version `from`, and by whom.
    fn deleted_since(&self, from: usize) -> Vec<String> {
        let deleted = self.diff_since(from).0.into_iter().filter(|it| it.op == Op::Delete);
        deleted.map(|it| format!("{}:{}", it.user_id.unwrap().as_str(), it.text.unwrap())).collect()
    }
}

fn paragraph_text(txn: &mut TransactionMut, index: u32) -> XmlTextRef {
    let paragraph = txn.get_or_insert_xml_fragment("xml").get(txn, index);
    let text = paragraph.and_then(XmlOut::into_xml_element).unwrap().get(txn, 0);
    text.and_then(XmlOut::into_xml_text).unwrap()
}

fn splice(text: &impl Text, txn: &mut TransactionMut, splices: &[(u32, u32, &str)]) {
    for &(at, length, inserted) in splices {
        text.remove_range(txn, at, length);
        text.insert(txn, at, inserted);
    }
}

#[test]
fn one_letter_that_is_dragged_is_not_typed() {
    let after = |splices| Log::new().text("ann", &[(0, 0, "a b c")]).text("bo", splices).blame();
    assert_eq!(after(&[(4, 1, ""), (0, 0, "c")]), "ca b ");
    assert_eq!(after(&[(4, 1, "c")]), "a b [c]");
}

#[test]
fn a_paste_that_the_editor_stores_rotated_keeps_its_writer() {
    let mut log = Log::of_paragraphs(&["slab", "mad"]);
    log.paragraph("bo", 0, &[(2, 2, "")]).paragraph("bo", 1, &[(2, 0, "ba")]);
    assert_eq!(log.blame(), "sl\nmabad");
    let mut typo = Log::of_paragraphs(&["recieve"]);
    assert_eq!(typo.paragraph("bo", 0, &[(3, 2, "ei")]).blame(), "rec[ei]ve");
}

#[test]
fn a_drag_of_letters_with_marks_between_keeps_their_writer() {
    let mut log = Log::new();
    log.text("ann", &[(0, 0, "first an end")]).edit("ann", |txn| {
        for (at, mark) in [(7, "bold"), (8, "italic")] {
            let marks = [(mark.into(), true.into())].into();
            txn.get_or_insert_text("text").format(txn, at, 12 - at, marks);
        }
    });
    log.text("bo", &[(8, 1, ""), (7, 1, ""), (6, 1, ""), (2, 0, " an")]);
    assert_eq!(log.blame(), "fi anrst end");
}

#[test]
fn quills_undo_of_a_cut_keeps_the_writer_though_the_pasted_text_is_still_there() {
    let mut log = Log::new();
    log.text("ann", &[(0, 0, "one two three ")]).text("bo", &[(4, 4, "")]);
    log.text("bo", &[(10, 0, "two ")]).text("ann", &[(4, 0, "and ")]);
    assert_eq!(log.text("bo", &[(8, 0, "two ")]).blame(), "one and two three two ");
}

#[test]
fn quills_second_undo_keeps_the_writer_of_text_that_it_puts_after_the_first() {
    let mut log = Log::new();
    log.text("ann", &[(0, 0, "one two three ")]).text("bo", &[(4, 4, "")]);
    log.text("bo", &[(10, 0, "two ")]).text("bo", &[(0, 4, "")]).text("bo", &[(0, 0, "one ")]);
    assert_eq!(log.text("bo", &[(4, 0, "two ")]).blame(), "one two three two ");
}

#[test]
fn quills_undo_of_a_rewrite_keeps_the_writer_of_what_another_user_has_moved_since() {
    let mut log = Log::new();
    // Quill inserts before it deletes, so a copy can lie before its original.
    log.text("ann", &[(0, 0, "go red car")]).text("bo", &[(3, 0, "red car"), (10, 7, "")]);
    log.text("ann", &[(3, 4, ""), (0, 0, "red ")]);
    assert_eq!(log.text("bo", &[(7, 0, "red car"), (14, 3, "")]).blame(), "red go red car");
}

#[test]
fn a_second_paste_where_the_text_was_cut_is_a_copy() {
    let mut log = Log::new();
    log.text("ann", &[(0, 0, "one two end")]).text("bo", &[(4, 4, "")]);
    log.text("bo", &[(4, 0, "two ")]).text("bo", &[(8, 0, "two ")]);
    assert_eq!(log.blame(), "one two [two ]end");
}

#[test]
fn text_that_lexical_ignores_is_left_out_and_keeps_its_writer() {
    let paragraph = |txn: &mut TransactionMut| {
        let first = txn.get_or_insert_text("root").diff(txn, YChange::identity).remove(0);
        XmlTextRef::try_from(first.insert).unwrap()
    };
    let start_run = |txn: &mut TransactionMut, at| {
        paragraph(txn).insert_embed(txn, at, MapPrelim::from([("__type", "text")]));
    };
    let mut log = Log::new();
    log.edit("ann", |txn| {
        let added =
            txn.get_or_insert_text("root").insert_embed(txn, 0, XmlTextPrelim::new("onetwo"));
        added.insert_attribute(txn, "__type", "paragraph");
        [3, 0].into_iter().for_each(|at| start_run(txn, at));
    });
    assert_eq!(log.edit("bo", |txn| paragraph(txn).remove_range(txn, 0, 1)).blame(), "");
    log.edit("ann", |txn| _ = paragraph(txn).insert_attribute(txn, "__indent", 1));
    assert_eq!(log.deleted_since(1), ["bo:onetwo"]);
    assert_eq!(log.edit("bo", |txn| start_run(txn, 0)).blame(), "onetwo");
    // Text without a map goes on in the run before it.
    assert_eq!(log.edit("bo", |txn| paragraph(txn).remove_range(txn, 4, 1)).blame(), "onetwo");
}

#[test]
fn whoever_removes_the_end_of_a_mark_has_formatted_the_text_after_it() {
    let mut log = Log::of_paragraphs(&["one two"]);
    log.edit("bo", |txn| {
        paragraph_text(txn, 0).format(txn, 0, 3, [("bold".into(), true.into())].into());
    });
    log.add(
        "ann",
        YjsPatch::of(&wire::Update { blocks: vec![], deletes: vec![IdRange::new(2, 1..2)] }),
    );
    let properties = log.diff_since(2).1.into_iter().map(|it| (it.user_id, it.text));
    assert_eq!(Vec::from_iter(properties), [("ann".parse().ok(), " two".to_owned())]);
}
