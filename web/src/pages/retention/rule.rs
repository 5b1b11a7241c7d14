//! The form of one rule. It travels in the address, so that anyone can preview it or pass it on.

use annals_model::governance::Rule;
use leptos::prelude::*;
use serde::Deserialize;

use crate::{
    Frame, Href, Html,
    ui::{Field, Header, Section, Tone},
};

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Edit {
    Add,
    Change,
    Remove,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct RuleForm {
    /// `None` leaves the rules as they are.
    pub edit: Option<Edit>,
    /// The prefix of the rule that is changed or removed.
    pub was: String,
    pub prefix: String,
    max_age_days: String,
    keep_snapshots: String,
    erase_idle_after_days: String,
    keep_at_least_days: String,
    /// The fingerprint of the rules that were previewed with this edit.
    pub seen: String,
}

const HINTS: [&str; 4] = [
    "The current content stays, and so do comments and named versions.",
    "Drops the history before them. A snapshot is a full copy, taken every so many edits.",
    "The whole document goes, with its comments, and leaves a receipt.",
    "Protects younger edits from the three limits, though not from an erasure on request.",
];

impl RuleForm {
    pub(super) fn of(edit: Edit, rule: &Rule) -> Self {
        let text = |number: Option<u64>| number.map(|it| it.to_string()).unwrap_or_default();
        Self {
            edit: Some(edit),
            was: rule.prefix.clone(),
            prefix: rule.prefix.clone(),
            max_age_days: text(rule.max_age_days),
            keep_snapshots: text(rule.keep_snapshots),
            erase_idle_after_days: text(rule.erase_idle_after_days),
            keep_at_least_days: text(rule.keep_at_least_days),
            seen: String::new(),
        }
    }

    /// Each number's label, its name here and in the API, and what was typed.
    pub fn numbers(&self) -> [(&'static str, &'static str, &str); 4] {
        [
            ("Days until an edit is dropped", "maxAgeDays", &self.max_age_days),
            ("Snapshots to keep", "keepSnapshots", &self.keep_snapshots),
            (
                "Days without an edit until erasure",
                "eraseIdleAfterDays",
                &self.erase_idle_after_days,
            ),
            ("Days that every edit is kept at least", "keepAtLeastDays", &self.keep_at_least_days),
        ]
    }

    fn edit_name(&self) -> &'static str {
        match self.edit {
            None | Some(Edit::Add) => "add",
            Some(Edit::Change) => "change",
            Some(Edit::Remove) => "remove",
        }
    }

    /// Those that are filled in.
    pub(super) fn fields(&self) -> impl Iterator<Item = (&'static str, &str)> {
        [("edit", self.edit_name()), ("was", &self.was), ("prefix", &self.prefix)]
            .into_iter()
            .chain(self.numbers().map(|(_, name, typed)| (name, typed)))
            .filter(|(_, value)| !value.is_empty())
    }

    pub(super) fn address(&self, page: Href) -> Href {
        self.fields().fold(page, |href, (name, value)| href.with(name, value))
    }
}

pub fn form(frame: &Frame, typed: RuleForm, refusal: Option<String>) -> Html {
    let (title, edit) = match typed.edit {
        Some(Edit::Change) => ("Change a rule", "change"),
        _ => ("New rule", "add"),
    };
    frame.page(Section::Retention, title, || {
        let number = |((label, name, value), hint): ((&'static str, &'static str, &str), &'static str)| {
            let value = value.to_owned();
            view! { <Field label hint><input type="number" name=name min="0" value=value /></Field> }
        };
        let numbers = typed.numbers().into_iter().zip(HINTS).map(number).collect_view();
        let RuleForm { was, prefix, .. } = typed;
        let list = frame.at("retention");
        view! {
            <Header title about="You will see what it would drop before anything is saved." back=("Retention", list.clone()) />
            {Tone::refusal(refusal)}
            <form action=list.join("preview").to_string() class="card stack sheet">
                <input type="hidden" name="edit" value=edit />
                <input type="hidden" name="was" value=was />
                <Field label="For ids that start with" hint="Such as contracts/. Leave it empty for every document.">
                    <input name="prefix" value=prefix spellcheck="false" autocapitalize="none" />
                </Field>
                <div class="columns">{numbers}</div>
                <p class="muted">
                    "Leave a number empty for no limit. Each limit acts on its own, so the strictest decides. "
                    "A rule with none exempts its documents from broader rules."
                </p>
                <div><button class="button primary">"Preview"</button></div>
            </form>
        }
        .into_any()
    })
}
