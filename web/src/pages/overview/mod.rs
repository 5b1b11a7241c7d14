//! A tenant's first page: how much it holds, what happened lately, and what waits for someone.

mod chart;

use annals_model::governance::{Attention, DocSummary, Usage};
use leptos::prelude::*;

use super::{
    documents::none_yet,
    gauge::{Gauge, Level, gauges},
};
use crate::{
    Frame, Href, Html,
    ui::{Card, Header, Section, Stat, Switch, Time},
    words,
};

pub struct Overview {
    /// How many days the charts cover.
    pub days: u32,
    pub usage: Usage,
    pub attention: Attention,
    pub recent: Vec<DocSummary>,
}

pub fn page(frame: &Frame, overview: Overview) -> Html {
    let Overview { days: period, usage, attention, recent } = overview;
    frame.page(Section::Overview, "Overview", || {
        let days = chart::days(&usage.days, period as usize);
        let choices = [7, 30, 90].map(|days| (format!("{days} days"), frame.home().with("days", days), days == period));
        let lately = words::number(days.iter().map(|day| day.edits).sum());
        let charts = days.iter().any(|day| day.edits > 0 || day.bytes > 0).then(|| view! {
            <div class="columns level">{chart::activity(&days)} {chart::storage(&days)}</div>
            {chart::table(&days)}
        });
        let rate = usage.quota.requests_per_second.map(|rate| {
            let rate = words::count(rate, "request", "requests");
            view! { <p class="muted">{format!("The operator allows this tenant {rate} a second on each node.")}</p> }
        });
        let allowed = |limit: String| format!("of {limit} allowed");
        view! {
            <Header title="Overview"><Switch label="Period" choices=choices.into() /></Header>
            <dl class="stats">
                <Stat label="Documents" value=words::number(usage.documents)
                    note=usage.quota.documents.map(words::number).map(allowed) />
                <Stat label="Edits kept" value=words::number(usage.entries) />
                <Stat label="Edits received" value=lately
                    note=Some(format!("in {}", words::count(period.into(), "day", "days"))) />
                <Stat label="Stored" value=words::bytes(usage.stored_bytes)
                    note=usage.quota.stored_bytes.map(words::bytes).map(allowed) />
            </dl>
            {rate}
            {charts}
            <div class="columns level">{lately_edited(frame, &recent)} {waiting(frame, &usage, attention)}</div>
        }
        .into_any()
    })
}

fn lately_edited(frame: &Frame, recent: &[DocSummary]) -> AnyView {
    let item = |DocSummary { doc, .. }: &DocSummary| {
        let (href, at) = (frame.at("docs").join(&doc.id).to_string(), doc.updated_at);
        view! { <li><a href=href><bdi>{doc.id.to_string()}</bdi></a><small class="muted"><Time at /></small></li> }
    };
    let all = frame.at("docs").to_string();
    let list = match recent {
        [] => none_yet(frame),
        _ => view! {
            <ul class="lines">{recent.iter().map(item).collect_view()}</ul>
            <a href=all>"All documents"</a>
        }
        .into_any(),
    };
    view! { <Card title="Edited lately">{list}</Card> }.into_any()
}

/// Something that waits: how grave it is, as a class, what it is, and where to deal with it.
type Item = (&'static str, String, Option<(&'static str, Href)>);

fn quota(frame: &Frame, what: &str, gauge: &Gauge) -> Option<Item> {
    let (tone, text) = match gauge.level() {
        Level::Fine => return None,
        Level::NearlyFull => {
            ("warning", format!("{}% of the quota of {what} is used.", gauge.percent()?))
        }
        Level::Full => (
            "danger",
            format!("The quota of {what} is used up. Free some, or ask the operator for more."),
        ),
    };
    Some((tone, text, Some(("Retention", frame.at("retention")))))
}

fn waiting(frame: &Frame, usage: &Usage, attention: Attention) -> AnyView {
    let item = |tone, count, one: &str, many: &str, rest: &str, link: Option<(_, &str)>| {
        let text =
            format!("{} {} {rest}", words::counted(count), if count == 1 { one } else { many });
        (count > 0).then(|| (tone, text, link.map(|(label, page)| (label, frame.at(page)))))
    };
    let Attention {
        open_threads,
        holds,
        expiring_keys,
        expired_keys,
        unfinished_erasures,
        failing_jobs,
    } = attention;
    let soon = format!("within {} days.", Attention::KEY_WARNING_DAYS);
    let failing = "failing, so retention or an erasure may be late. Tell the operator.";
    let [documents, storage] = gauges(usage);
    let expired = "expired, so whatever uses one is refused. Revoking it ends this warning.";
    let items: [Option<Item>; 8] = [
        quota(frame, "storage", &storage),
        quota(frame, "documents", &documents),
        item("danger", expired_keys, "key has", "keys have", expired, Some(("Keys", "keys"))),
        item("danger", failing_jobs, "background job is", "background jobs are", failing, None),
        item("warning", expiring_keys, "key expires", "keys expire", &soon, Some(("Keys", "keys"))),
        item(
            "warning",
            unfinished_erasures,
            "erasure is",
            "erasures are",
            "under way.",
            Some(("Erasures", "erasures")),
        ),
        item(
            "success",
            holds,
            "legal hold is",
            "legal holds are",
            "in force.",
            Some(("Holds", "holds")),
        ),
        item(
            "success",
            open_threads,
            "comment thread is",
            "comment threads are",
            "open.",
            Some(("Comments", "comments")),
        ),
    ];
    let line = |(tone, text, link): Item| {
        view! {
            <li class=tone>
                <span class="flag">{text}</span>
                {link.map(|(label, href)| view! { <a href=href.to_string()>{label}</a> })}
            </li>
        }
    };
    let lines = items.into_iter().flatten().map(line).collect_view();
    let list = match lines.is_empty() {
        true => view! { <p class="muted">"Nothing is waiting."</p> }.into_any(),
        false => view! { <ul class="lines">{lines}</ul> }.into_any(),
    };
    view! { <Card title="Needs attention">{list}</Card> }.into_any()
}
