//! What retention would drop, or has dropped.

use annals_model::{
    chain::Hash,
    governance::{DocOutcome, RetentionOutcome, RetentionReport, Rule},
};
use leptos::prelude::*;

use super::{Edit, RuleForm, effects, reach};
use crate::{
    Frame, Html,
    ui::{
        Card, Confirm, Empty, Header, Notice, PostForm, Section, Table, Tone, facts, figures,
        link_to,
    },
    words,
};

/// An edit of the rules that is not saved yet.
pub struct Proposal {
    pub typed: RuleForm,
    pub old: Option<Rule>,
    pub new: Option<Rule>,
}

/// Without a proposal, it is of the rules in force, which have the fingerprint `in_force`.
pub fn preview(
    frame: &Frame,
    proposal: Option<Proposal>,
    in_force: Hash,
    report: RetentionReport,
    refusal: Option<String>,
) -> Html {
    frame.page(Section::Retention, "Preview", || {
        let about = match proposal {
            Some(_) => "What all the rules together would drop today, with this change. Nothing is saved yet.",
            None => "What the rules would drop if they were applied now. Nothing has been dropped.",
        };
        let can_run = frame.is_admin() && proposal.is_none() && report.documents > 0;
        let run = can_run.then(|| run_button(frame, in_force, &report));
        let back = ("Retention", frame.at("retention"));
        view! {
            <Header title="Preview" about back>{run}</Header>
            {Tone::refusal(refusal)}
            {proposal.map(|proposal| decision(frame, proposal, report.documents > 0))}
            {findings(frame, report, true)}
        }
        .into_any()
    })
}

pub fn ran(frame: &Frame, report: RetentionReport) -> Html {
    frame.page(Section::Retention, "Retention applied", || {
        let back = ("Retention", frame.at("retention"));
        view! {
            <Header title="Retention applied" about="The audit log has a record of each document." back />
            {findings(frame, report, false)}
        }
        .into_any()
    })
}

fn run_button(frame: &Frame, in_force: Hash, report: &RetentionReport) -> AnyView {
    let documents = |count| words::count(count, "document", "documents");
    let shortened = report.documents - report.erased;
    let effects = [
        (report.erased > 0).then(|| format!("erases {} entirely", documents(report.erased))),
        (shortened > 0).then(|| format!("shortens the history of {}", documents(shortened))),
    ];
    let warning = format!(
        "As of this preview, that {}, and drops {} in all. It cannot be undone.",
        Vec::from_iter(effects.into_iter().flatten()).join(", "),
        words::count(report.entries, "edit", "edits"),
    );
    let action = frame.at("retention").join("run");
    view! {
        <Confirm id="run" label="Apply now" question="Apply the rules now?" action danger=true>
            <input type="hidden" name="seen" value=in_force.to_string() />
            <p>{warning}</p>
        </Confirm>
    }
    .into_any()
}

/// It has no field to type in, so what is saved is what was previewed.
fn decision(frame: &Frame, Proposal { typed, old, new }: Proposal, destroys: bool) -> AnyView {
    let (title, save) = match typed.edit {
        Some(Edit::Remove) => ("Remove this rule?", "Remove the rule"),
        Some(Edit::Change) => ("Change this rule?", "Save the rule"),
        _ => ("Add this rule?", "Save the rule"),
    };
    let told = |label, rule: Option<Rule>| {
        rule.map(|rule| {
            (label, view! { <strong>{reach(&rule.prefix)}</strong>{effects(&rule)} }.into_any())
        })
    };
    let (back, leave) = match new {
        Some(_) => (typed.address(frame.at("retention").join("rule")), "Edit it further"),
        None => (frame.at("retention"), "Keep it"),
    };
    let rules = facts([told("Now", old), told("Proposed", new)].into_iter().flatten());
    let hidden = (typed.fields().chain([("seen", typed.seen.as_str())]))
        .map(|(name, value)| view! { <input type="hidden" name=name value=value.to_owned() /> })
        .collect_view();
    let class = if destroys { "button danger" } else { "button primary" };
    let action = frame.at("retention").join("rule").to_string();
    let save = match frame.is_admin() {
        true => view! { <PostForm action=action>{hidden}<button class=class>{save}</button></PostForm> }.into_any(),
        false => view! { <span class="muted">"Only an admin can save it. Send them this page's address."</span> }.into_any(),
    };
    let warning = destroys.then(|| view! {
        <Notice tone=Tone::Warning>"Once this is saved, what is listed below goes within the hour, for good."</Notice>
    });
    view! {
        <Card title>
            {rules}
            {warning}
            <div class="row">{save}<a class="button" href=back.to_string()>{leave}</a></div>
        </Card>
    }
    .into_any()
}

fn findings(frame: &Frame, report: RetentionReport, is_preview: bool) -> AnyView {
    let all = report.documents + report.held + report.failed;
    if all == 0 {
        let title = if is_preview { "Nothing would go today" } else { "Nothing was dropped" };
        return view! { <Empty title>"No document has reached a limit."</Empty> }.into_any();
    }
    let shown = report.outcomes.len() as u64;
    let rest = (0 < shown && shown < all).then(|| {
        let text = format!(
            "These are the first {} of {} documents.",
            words::number(shown),
            words::number(all)
        );
        view! { <p class="muted">{text}</p> }
    });
    let totals = [
        ("Documents shortened", report.documents - report.erased),
        ("Documents erased", report.erased),
        ("Edits dropped", report.entries),
        ("Spared by a hold", report.held),
    ];
    let totals = figures(
        totals.into_iter().chain((report.failed > 0).then_some(("Passed over", report.failed))),
    );
    let rows = report.outcomes.into_iter().map(|doc| row(frame, doc, is_preview)).collect_view();
    let title = if is_preview { "What would happen" } else { "What happened" };
    let table = (shown > 0).then(|| view! {
        <div class="records"><Table label="Documents" headings=&["Document", "Outcome", "Effect"]>{rows}</Table></div>
    });
    view! { <Card title>{totals}</Card> {table} {rest} }.into_any()
}

fn row(frame: &Frame, DocOutcome { id, outcome }: DocOutcome, is_preview: bool) -> AnyView {
    let is_gone = !is_preview && matches!(outcome, RetentionOutcome::Erased { .. });
    let name = match is_gone {
        true => view! { <bdi>{id.to_string()}</bdi> }.into_any(),
        false => link_to(frame.at("docs"), id.as_str()),
    };
    let loss = |entries, snapshots| {
        format!(
            "{} and {} fewer",
            words::count(entries, "edit", "edits"),
            words::count(snapshots, "snapshot", "snapshots")
        )
    };
    let badge = |class: &'static str, text: &'static str| {
        view! { <span class=class>{text}</span> }.into_any()
    };
    let (outcome, loss) = match outcome {
        RetentionOutcome::Cut { earliest_seq, entries, snapshots } => {
            let start = words::number(earliest_seq.get());
            (format!("History starts at version {start}").into_any(), loss(entries, snapshots))
        }
        RetentionOutcome::Erased { entries, snapshots } => {
            (badge("badge danger", "Erased as idle"), loss(entries, snapshots))
        }
        RetentionOutcome::Held => (badge("badge success", "Under a hold"), "Kept whole".into()),
        RetentionOutcome::Failed { reason } => {
            (badge("badge warning", "Passed over"), words::sentence(&reason))
        }
    };
    view! { <tr><th scope="row">{name}</th><td>{outcome}</td><td>{loss}</td></tr> }.into_any()
}
