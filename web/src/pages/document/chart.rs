//! The timeline: a bar for each equal run of edits, as tall as what it wrote, coloured by author.

use annals_model::{
    Seq, UserId, VersionInfo,
    activity::{Activity, Stretch},
    millis,
};
use leptos::prelude::*;

use crate::{reading::AuthorColours, words};

const HEIGHT: f64 = 100.0;
/// So that a run which only deleted still shows whose it was.
const LOWEST: f64 = 14.0;
const DATES: usize = 5;

pub(super) fn draw(
    activity: &Activity,
    colours: &AuthorColours,
    only: Option<&UserId>,
    named: &[VersionInfo],
) -> AnyView {
    let length = activity.to.since(activity.from).max(1) as f64;
    let x = |seq: Seq| 1000.0 * seq.since(activity.from) as f64 / length;
    // One large paste must not flatten all the rest.
    let mut amounts = Vec::from_iter(activity.bars.iter().map(amount));
    amounts.sort_by(f64::total_cmp);
    let full = amounts.get(amounts.len() * 9 / 10).map_or(1.0, |amount| amount * 1.25).max(0.01);
    let mut shapes = Vec::new();
    for bar in &activity.bars {
        let height = LOWEST + (HEIGHT - LOWEST) * (amount(bar) / full).min(1.0);
        let (left, width, mut top) = (x(bar.from) + 0.75, x(bar.to) - x(bar.from) - 1.5, HEIGHT);
        let mut shares = Vec::from_iter(&bar.shares);
        shares.sort_by_key(|(user, _)| (user.as_ref() != only, colours.hue(user.as_ref())));
        for (user, entries) in shares {
            let part = height * *entries as f64 / bar.entries() as f64;
            top -= part;
            let is_other = only.is_some() && only != user.as_ref();
            let class = if is_other { "other".to_owned() } else { colours.hue(user.as_ref()) };
            shapes.push((class, format!("M{left:.1} {top:.1}h{width:.1}v{part:.1}h-{width:.1}z")));
        }
    }
    let kept = named.iter().filter(|it| (activity.from..=activity.to).contains(&it.seq));
    shapes.extend(kept.map(|it| ("named".to_owned(), format!("M{:.1} 0V{HEIGHT}", x(it.seq)))));
    let shapes = shapes.into_iter().map(|(class, path)| view! { <path class=class d=path /> });
    view! {
        <svg viewBox="0 0 1000 100" preserveAspectRatio="none" role="img" aria-label=summary(activity)>
            {shapes.collect_view()}
        </svg>
        <div class="dates" aria-hidden="true">{dates(&activity.bars)}</div>
    }
    .into_any()
}

/// Characters for each edit, since bars differ a little in how many edits they have.
fn amount(bar: &Stretch) -> f64 {
    bar.inserted.max(1) as f64 / bar.entries() as f64
}

fn summary(activity: &Activity) -> String {
    let Some((first, last)) = activity.bars.first().zip(activity.bars.last()) else {
        return "No edits".to_owned();
    };
    let edits = words::count(activity.to.since(activity.from), "edit", "edits");
    format!("{edits}, {}. The Sittings tab lists them.", words::span(first.first_at, last.last_at))
}

fn dates(bars: &[Stretch]) -> AnyView {
    let Some((first, last)) = bars.first().zip(bars.last()) else { return ().into_any() };
    let is_brief = last.last_at < first.first_at.plus_millis(3 * millis::DAY);
    let date = |index: usize| {
        let at =
            bars.get(index * bars.len() / (DATES - 1)).map_or(last.last_at, |bar| bar.first_at);
        match is_brief {
            true => at.to_datetime().format("%-d %b, %H:%M").to_string(),
            false => words::date(at),
        }
    };
    let label = |index: usize| {
        let is_repeat = (1..DATES - 1).contains(&index) && date(index) == date(index - 1);
        view! { <span class:repeat=is_repeat>{date(index)}</span> }
    };
    (0..DATES).map(label).collect_view().into_any()
}
