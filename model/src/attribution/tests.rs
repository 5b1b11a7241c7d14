//! The rules of who wrote what, on `text`. Real editors are driven by the tests of the API.

use proptest::{collection::vec, prelude::*};

use crate::{
    Attributable, Entry, Json, Op, Patches, Plan, Purpose, Replayer, Seq, UserId,
    format::{
        Restoring, laws,
        restore::CLIENT,
        text::{Text, TextPatch},
    },
};

/// A history that is written by naming the text to change.
#[derive(Default)]
struct Log {
    entries: Vec<Entry>,
    versions: Vec<String>,
}

impl Log {
    /// `ann` has typed `text`.
    fn of(text: &str) -> Self {
        let mut log = Self { versions: vec![String::new()], ..Self::default() };
        log.insert("ann", "", text);
        log
    }

    fn text(&self) -> &str {
        self.versions.last().unwrap()
    }

    fn offset(&self, needle: &str) -> usize {
        let at =
            if needle.is_empty() { self.text().len() } else { self.text().find(needle).unwrap() };
        self.text()[..at].encode_utf16().count()
    }

    fn add(&mut self, user: &str, client: &str, patches: Patches) -> &mut Self {
        let mut replica = Replayer::of::<Text>().open(&Json::of(self.text()).unwrap()).unwrap();
        replica.apply(&patches).unwrap();
        self.versions.push(replica.snapshot().unwrap().to().unwrap());
        let (seq, entry) =
            (Seq::ZERO.plus(self.entries.len() as u64 + 1), laws::entries(&[patches]).remove(0));
        self.entries.push(Entry {
            seq,
            user_id: user.parse().ok(),
            client_id: client.parse().unwrap(),
            ..entry
        });
        self
    }

    /// Each patch is an offset, the text that it deletes and the text that it inserts.
    fn edit(&mut self, user: &str, patches: &[(usize, &str, &str)]) -> &mut Self {
        let patch = |&(at, old, new): &(usize, &str, &str)| TextPatch {
            at,
            delete: Some(old.encode_utf16().count()),
            insert: Some(new.into()),
        };
        self.add(user, "editor", Patches::of(&Vec::from_iter(patches.iter().map(patch))).unwrap())
    }

    fn replace(&mut self, user: &str, old: &str, new: &str) -> &mut Self {
        self.edit(user, &[(self.offset(old), old, new)])
    }

    /// In one piece, before `next`, or at the end if that is empty.
    fn insert(&mut self, user: &str, next: &str, text: &str) -> &mut Self {
        self.edit(user, &[(self.offset(next), "", text)])
    }

    fn type_keys(&mut self, user: &str, next: &str, text: &str) -> &mut Self {
        for (at, key) in (self.offset(next)..).zip(text.chars()) {
            self.edit(user, &[(at, "", &key.to_string())]);
        }
        self
    }

    fn restore(&mut self, user: &str, seq: u32, is_pruned: bool) -> &mut Self {
        let [present, wanted] =
            [self.text(), &self.versions[seq as usize]].map(|it| Json::of(it).unwrap());
        let restoring = Restoring { seq: seq.into(), is_pruned, ..Restoring::default() };
        self.add(user, CLIENT, Text::restore(&present, &wanted, &restoring).unwrap())
    }

    /// `[bo:new]`, and `[ann@bo:moved]` where `bo` placed it. `ann`'s own text has no brackets.
    fn blame_from(&self, base: usize) -> String {
        let snapshot = Json::of(&self.versions[base]).unwrap();
        let tracker = laws::tracked::<Text>(&snapshot, &self.entries[base..], Purpose::Blame);
        let spans = tracker.blame(Seq::ZERO).unwrap().into_iter().map(|span| {
            let placed = span.placed.map_or(String::new(), |it| format!("@{}", name(&it.user_id)));
            match format!("{}{placed}", name(&span.user_id)) {
                who if who == "ann" => span.text.unwrap(),
                who => format!("[{who}:{}]", span.text.unwrap()),
            }
        });
        spans.collect()
    }

    fn blame(&self) -> String {
        let state = |seq: usize| Json::of(&self.versions[seq]).unwrap();
        let last_restore = self.entries.iter().rposition(|entry| entry.restored_from().is_some());
        for seq in last_restore.unwrap_or(0)..self.entries.len().min(50) {
            laws::assert_resumes::<Text>((&state(0), &self.entries), (&state(seq), seq), seq + 1);
        }
        self.blame_from(0)
    }

    /// From seq 1: `[bo+new]`, `[bo-old]`, and with `~` what moved.
    fn diff(&self) -> String {
        let snapshot = Json::of(&self.versions[1]).unwrap();
        let tracker = laws::tracked::<Text>(&snapshot, &self.entries[1..], Purpose::Diff);
        let changes = tracker.diff().unwrap().0.into_iter().map(|change| {
            let (who, moved) = (name(&change.user_id), if change.moved { "~" } else { "" });
            match (change.op, change.text.unwrap()) {
                (Op::Keep, text) => text,
                (Op::Insert, text) => format!("[{who}{moved}+{text}]"),
                (Op::Delete, text) => format!("[{who}{moved}-{text}]"),
            }
        });
        changes.collect()
    }
}

fn name(user: &Option<UserId>) -> &str {
    user.as_ref().map_or("?", UserId::as_str)
}

#[test]
fn text_that_one_entry_writes_again_keeps_its_writer() {
    let mut log = Log::of("Pay in ten days");
    log.replace("bo", "Pay in ten days", "Pay in two days");
    assert_eq!(log.blame(), "[ann@bo:Pay in ][bo:two][ann@bo: days]");
    assert_eq!(log.diff(), "Pay in [bo-ten][bo+two] days");
    assert_eq!(
        Log::of("a cat").replace("bo", "cat", "**cat**").blame(),
        "a [bo:**][ann@bo:cat][bo:**]"
    );
    assert_eq!(
        Log::of("Titlebody").replace("bo", "Titlebody", "Tit\nlebody").blame(),
        "[ann@bo:Tit][bo:\n][ann@bo:lebody]"
    );
}

#[test]
fn a_drag_is_a_move_whichever_patch_comes_first() {
    let mut forward = Log::of("one two three ");
    forward.edit("bo", &[(0, "one ", ""), (10, "", "one ")]);
    assert_eq!(forward.blame(), "two three [ann@bo:one ]");
    assert_eq!(forward.diff(), "[bo~-one ]two three [bo~+one ]");
    let mut back = Log::of("one two three ");
    back.edit("bo", &[(0, "", "three "), (14, "three ", "")]);
    assert_eq!(back.diff(), "[bo~+three ]one two [bo~-three ]");
    // Whoever writes it again later, in its place, has not moved it.
    back.replace("cy", "three one two ", "three one two ");
    assert_eq!(back.diff(), "[bo~+three ]one two [bo~-three ]");
}

#[test]
fn a_paste_after_a_cut_keeps_the_writer_and_a_second_paste_is_a_copy() {
    for cut in ["red ", "a passage that is long enough to be indexed "] {
        let mut log = Log::of(&format!("{cut}end "));
        log.replace("bo", cut, "").type_keys("cy", "end", "x").insert("bo", "", cut);
        assert_eq!(log.blame(), format!("[cy:x]end [ann@bo:{cut}]"));
        assert_eq!(
            log.insert("bo", "", cut).blame(),
            format!("[cy:x]end [ann@bo:{cut}][bo:{cut}]")
        );
    }
    let text = "All of this is still there.";
    assert_eq!(Log::of(text).insert("bo", "", text).blame(), format!("{text}[bo:{text}]"));
}

#[test]
fn a_long_part_of_what_was_removed_keeps_its_writer() {
    let (part, rest) = ("The supplier shall deliver within ten days. ", "Other words. ".repeat(40));
    let mut log = Log::of(&format!("{rest}{part}{rest}"));
    let all = log.text().to_owned();
    log.replace("bo", &all, "").insert("cy", "", &format!("Note:{part}"));
    assert_eq!(log.blame(), format!("[cy:Note:][ann@cy:{part}]"));
}

#[test]
fn an_undo_of_several_keys_keeps_the_writer() {
    for keys in [[(4, "d"), (3, "r"), (2, "o")], [(2, "o"), (2, "r"), (2, "d")]] {
        let mut log = Log::of("sword");
        keys.into_iter().for_each(|(at, key)| _ = log.edit("bo", &[(at, key, "")]));
        assert_eq!(log.insert("bo", "", "ord").blame(), "sw[ann@bo:ord]");
        assert_eq!(log.diff(), "sword");
    }
}

#[test]
fn what_is_typed_key_by_key_is_the_typists() {
    let mut log = Log::of("the cat sat");
    assert_eq!(
        log.replace("bo", "cat", "").type_keys("bo", " sat", "cat").blame(),
        "the [bo:cat] sat"
    );
    assert_eq!(log.diff(), "the [bo-cat][bo+cat] sat");
    let batch = [(4, "cat", "c"), (5, "", "a"), (6, "", "t")];
    assert_eq!(Log::of("the cat sat").edit("bo", &batch).blame(), "the [bo:cat] sat");
    assert_eq!(Log::of("a cat").replace("bo", "a cat", "a").blame(), "[bo:a]");
    // A client that sends a word at a time, where the sentence was.
    let mut log = Log::of("so the cat sat on the mat");
    log.replace("bo", "the cat sat on the mat", "")
        .insert("bo", "", "the ")
        .insert("bo", "", "cat");
    assert_eq!(log.blame(), "so [bo:the cat]");
}

#[test]
fn a_typo_is_the_typists_for_those_letters_alone() {
    assert_eq!(Log::of("recieve").replace("bo", "ie", "ei").blame(), "rec[bo:ei]ve");
    assert_eq!(Log::of("adress").type_keys("bo", "ress", "d").blame(), "ad[bo:d]ress");
}

#[test]
fn a_word_that_replaces_another_is_the_replacers_whatever_letters_they_share() {
    for (old, new) in [
        ("cat", "car"),
        ("cat", "bat"),
        ("cat", "cats"),
        ("lawful", "unlawful"),
        ("form", "from"),
        ("listen", "silent"),
        ("received", "recieved"),
        ("internationalization", "internationalisation"),
        ("100", "1000"),
        ("größer", "größte"),
    ] {
        let around = |word: &str| format!("All that went before {word} and all that came after");
        assert_eq!(
            Log::of(&around(old)).replace("bo", old, new).blame(),
            around(&format!("[bo:{new}]"))
        );
        if old != "received" && old != "form" {
            let whole = Log::of(&around(old)).replace("bo", &around(old), &around(new)).diff();
            assert_eq!(whole, around(&format!("[bo-{old}][bo+{new}]")));
        }
    }
}

#[test]
fn words_that_two_sentences_happen_to_share_are_not_kept() {
    for (old, new) in [
        ("The cat sat on the mat.", "The dog lay in the sun."),
        ("Deliveries stop at midnight sharp", "Reception opens at quarter past"),
        ("She was sitting\nin the garden", "He was running\nto the station"),
    ] {
        assert_eq!(Log::of(old).replace("bo", old, new).blame(), format!("[bo:{new}]"));
    }
}

#[test]
fn a_restore_gives_each_letter_its_writer_in_that_version() {
    let mut log = Log::of("a cat sat");
    log.type_keys("bo", "", "!").replace("cy", "cat sat!", "").type_keys("cy", "", "cot sat");
    let head = log.entries.len() as u32;
    assert_eq!(log.restore("di", 2, false).blame(), "a [ann@di:cat sat][bo@di:!]");
    assert_eq!(log.diff(), "a cat sat[bo+!]");
    assert_eq!(log.restore("di", head, false).blame(), "a [cy@di:cot sat]");
    assert_eq!(log.restore("di", 2, false).blame(), "a [ann@di:cat sat][bo@di:!]");
}

#[test]
fn text_from_a_pruned_version_has_no_known_writer() {
    let mut log = Log::of("Signed text");
    log.replace("bo", "Signed text", "").insert("bo", "", "Some text").restore("cy", 1, true);
    assert_eq!(log.blame_from(2), "[?@cy:Signed][bo: text]");
}

#[test]
fn a_restore_by_release_0_1_0_writes_nothing() {
    let patches = |json: &str| Patches::parse(json).unwrap();
    let mut log = Log::of("one two three");
    log.replace("bo", "one ", "").replace("bo", " three", "");
    log.add("cy", CLIENT, patches(r#"[{"at":0,"insert":"one "},{"at":7,"insert":" three"}]"#));
    assert_eq!(log.blame(), "[ann@cy:one ]two[ann@cy: three]");
    assert_eq!(log.blame_from(3), "[?@cy:one ][?:two][?@cy: three]");
}

#[test]
fn a_sitting_has_only_what_was_written_in_it() {
    let mut log = Log::of("Mine. Hers. ");
    log.replace("bo", "Mine. ", "")
        .insert("bo", "", "Mine. ")
        .insert("bo", "", "His.")
        .insert("cy", "", "!");
    let sittings = [(1, 2), (2, 5)].map(|(from, to)| (from.into(), to.into()));
    let mut tracker = Text::track(&Json::of("").unwrap(), Purpose::Blame).unwrap();
    tracker.plan(Plan::of_sittings(sittings, "bo".parse().ok()), Seq::ZERO);
    log.entries.iter().for_each(|entry| tracker.apply(entry).unwrap());
    let written =
        Vec::from_iter(tracker.written().into_iter().map(|it| (it.characters, it.passages)));
    assert_eq!(written, [(0, vec![]), (5, vec!["His.".to_owned()])]);
}

#[test]
fn a_long_text_that_is_written_again_with_many_changes_keeps_its_writer() {
    let line = |number: usize, word: &str| {
        format!("Clause {number} says that {word} pays {}.\n", number * 7919)
    };
    let text = |changed| {
        String::from_iter(
            (0..4000).map(|it| line(it, if it % 50 == 0 { changed } else { "nobody" })),
        )
    };
    let blame =
        Log::of(&text("somebody")).replace("bo", &text("somebody"), &text("everybody")).blame();
    assert_eq!(blame.matches("[bo:").count(), 80);
    assert_eq!(blame.matches("[bo:everybody]").count(), 80);
}

proptest! {
    #![proptest_config(laws::seeded(200))]

    /// `ann` types small letters and `bo` capitals, so each letter tells its writer.
    #[test]
    fn every_letter_has_its_writer_through_drags_cuts_and_restores(
        steps in vec((0..5_u8, any::<bool>(), 0..999_usize, 3..30_usize, 0..999_usize, "[a-z]{2,6}( [a-z]{2,6}){0,3}"), 1..30),
    ) {
        let mut log = Log::of("the first few words");
        for (kind, is_ann, from, length, to, words) in steps {
            let (user, words) = if is_ann { ("ann", words) } else { ("bo", words.to_uppercase()) };
            let text = log.text().to_owned();
            let from = from % (text.len() + 1);
            let part = &text[from..text.len().min(from + length)];
            let to = to % (text.len() - part.len() + 1);
            match kind {
                0 if part.len() > 1 => log.edit(user, &[(from, part, ""), (to, "", part)]),
                1 if part.len() > 1 => log.edit(user, &[(from, part, "")]).edit(user, &[(to, "", part)]),
                2 => log.restore(user, (to % log.versions.len()) as u32, false),
                3 => log.edit(user, &[(from, part, &words)]),
                _ => log.edit(user, &[(from, "", &words)]),
            };
        }
        let tracker = laws::tracked::<Text>(&Json::of("").unwrap(), &log.entries, Purpose::Blame);
        for span in tracker.blame(Seq::ZERO).unwrap() {
            let is_wrong = |letter: char| letter != ' ' && letter.is_lowercase() != (name(&span.user_id) == "ann");
            prop_assert!(!span.text.as_ref().unwrap().contains(is_wrong), "{}", log.blame());
        }
    }
}
