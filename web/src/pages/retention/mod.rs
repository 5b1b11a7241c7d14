//! Retention: the rules in words, and the settings. A rule changes only by way of its preview.

mod report;
mod rule;

use annals_model::{
    FormatName,
    governance::{Retention, Rule, Settings},
};
use leptos::prelude::*;
use serde::Deserialize;

pub use self::{
    report::{Proposal, preview, ran},
    rule::{Edit, RuleForm, form},
};
use crate::{
    Frame, Html,
    ui::{Card, Empty, Field, Header, PostForm, Section, Table, Tone, exact, facts, select},
    words,
};

const EVERY: &str = "Edits between snapshots";
const FORMAT: &str = "Default format";

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct SettingsForm {
    pub every: String,
    pub format: String,
}

impl SettingsForm {
    /// As [`RuleForm::numbers`].
    pub fn number(&self) -> (&'static str, &'static str, &str) {
        (EVERY, "snapshotEvery", &self.every)
    }
}

pub fn page(
    frame: &Frame,
    settings: Settings,
    refusal: Option<String>,
    typed: Option<SettingsForm>,
) -> Html {
    frame.page(Section::Retention, "Retention", || {
        let preview = frame.at("retention").join("preview").to_string();
        let has_rules = !settings.retention.rules().is_empty();
        let add = frame.at("retention").join("rule").to_string();
        let add_label = if frame.is_admin() { "Add a rule" } else { "Try a rule" };
        view! {
            <Header title="Retention" about="How long documents keep their past. The rules are applied every hour.">
                {has_rules.then(|| view! { <a class="button" href=preview>"See what would go now"</a> })}
                <a class="button primary" href=add>{add_label}</a>
            </Header>
            {Tone::refusal(refusal)}
            {rules(frame, &settings.retention)}
            {storage(frame, &settings, typed)}
        }
        .into_any()
    })
}

fn rules(frame: &Frame, retention: &Retention) -> AnyView {
    if retention.rules().is_empty() {
        return view! {
            <Empty title="Everything is kept forever">"No edit is dropped for its age until a rule says so."</Empty>
        }
        .into_any();
    }
    let mut rules = Vec::from_iter(retention.rules());
    rules.sort_by_key(|rule| &rule.prefix);
    let rows = rules.into_iter().map(|rule| row(frame, rule)).collect_view();
    view! {
        <div class="records"><Table label="Rules" headings=&["Applies to", "What it does", "_Actions"]>{rows}</Table></div>
        <p class="muted">
            "Where several rules match a document, only the most specific one applies. "
            "A document that matches none is kept forever, and so is one under a hold."
        </p>
    }
    .into_any()
}

fn row(frame: &Frame, rule: &Rule) -> AnyView {
    let link = |label: &'static str, page, edit| {
        let href = RuleForm::of(edit, rule).address(frame.at("retention").join(page)).to_string();
        view! { <a class="button" href=href>{label}</a> }
    };
    let actions = (frame.is_admin()).then(|| {
        (link("Change", "rule", Edit::Change), " ", link("Remove", "preview", Edit::Remove))
    });
    view! { <tr><th scope="row">{reach(&rule.prefix)}</th><td>{effects(rule)}</td><td class="actions">{actions}</td></tr> }
        .into_any()
}

/// The documents that a rule is for.
fn reach(prefix: &str) -> AnyView {
    match prefix {
        "" => "Every document".into_any(),
        _ => ("Ids that start with ", exact(prefix)).into_any(),
    }
}

fn effects(rule: &Rule) -> AnyView {
    let effects =
        words::rule(rule).into_iter().map(|effect| view! { <li>{words::sentence(&effect)}</li> });
    view! { <ul class="points">{effects.collect_view()}</ul> }.into_any()
}

fn storage(frame: &Frame, settings: &Settings, typed: Option<SettingsForm>) -> AnyView {
    let (every, format) = (settings.snapshot_every.get(), settings.default_format.to_string());
    if !frame.is_admin() {
        let facts = facts([(EVERY, words::number(every).into_any()), (FORMAT, format.into_any())]);
        return view! { <Card title="Settings">{facts}</Card> }.into_any();
    }
    let typed = typed.unwrap_or(SettingsForm { every: every.to_string(), format });
    let formats =
        select("format", &typed.format, FormatName::built_in().map(|name| (name.clone(), name)));
    let action = frame.at("retention").join("settings").to_string();
    view! {
        <Card title="Settings">
            <PostForm action=action class="stack">
                <div class="fields">
                    <Field label=EVERY hint="A snapshot is a full copy. More of them take more space and open faster.">
                        <input type="number" name="every" min="1" value=typed.every required />
                    </Field>
                    <Field label=FORMAT hint="For a new document whose editor names none.">{formats}</Field>
                </div>
                <div><button class="button">"Save settings"</button></div>
            </PostForm>
        </Card>
    }
    .into_any()
}
