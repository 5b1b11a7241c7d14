//! A figure for each day, as bars or as a line. Labels are HTML, so they keep their size.

use annals_model::{Timestamp, governance::UsageDay, millis};
use leptos::prelude::*;

use crate::{ui::Table, words};

const HEIGHT: f64 = 100.0;
const STEP: usize = 10;

#[derive(Clone, Copy)]
pub(super) struct Day {
    pub date: Timestamp,
    pub edits: u64,
    pub bytes: u64,
}

/// The last `count` days. Those before the tenant existed are empty.
pub(super) fn days(known: &[UsageDay], count: usize) -> Vec<Day> {
    let day = |day: &UsageDay| {
        let date = format!("{}T00:00:00Z", day.date).parse().ok()?;
        Some(Day { date, edits: day.entries, bytes: day.stored_bytes })
    };
    let known: Vec<_> = known.iter().filter_map(day).collect();
    let Some(first) = known.first().map(|day| day.date) else { return known };
    let empty =
        |ago| Day { date: first.plus_millis(-millis::DAY * ago as i64), edits: 0, bytes: 0 };
    (1..=count.saturating_sub(known.len())).rev().map(empty).chain(known).collect()
}

/// The top of an axis that has room for `greatest`, and whose half is round too. Larger units are
/// `base` times the one before.
fn ceiling(greatest: u64, base: u64) -> u64 {
    let unit = base.pow(greatest.checked_ilog(base).unwrap_or(0));
    let steps = [2, 4, 6, 8, 10, 20, 40, 60, 80, 100, 200, 400, 600, 800, base];
    steps
        .into_iter()
        .map(|step| unit.saturating_mul(step))
        .find(|top| *top >= greatest)
        .unwrap_or(u64::MAX)
}

struct Chart<'a> {
    days: &'a [Day],
    value: fn(&Day) -> u64,
    write: fn(u64) -> String,
    top: u64,
}

impl<'a> Chart<'a> {
    fn new(days: &'a [Day], value: fn(&Day) -> u64, write: fn(u64) -> String, base: u64) -> Self {
        Self { days, value, write, top: ceiling(days.iter().map(value).max().unwrap_or(0), base) }
    }

    /// From the top. A day with anything at all stands clear of the axis.
    fn y(&self, day: &Day) -> f64 {
        match (self.value)(day) {
            0 => HEIGHT,
            value => HEIGHT - (value as f64 / self.top as f64 * HEIGHT).max(1.0),
        }
    }

    fn draw(&self, title: &'static str, summary: String, marks: AnyView) -> AnyView {
        let width = self.days.len() * STEP;
        let hover = |(index, day): (usize, &Day)| {
            let told = format!("{}: {}", words::date(day.date), (self.write)((self.value)(day)));
            view! { <rect class="day" x=index * STEP width=STEP height=HEIGHT><title>{told}</title></rect> }
        };
        let ticks = [self.top, self.top / 2, 0]
            .map(|tick| view! { <span>{(self.write)(tick).replace(".0 ", " ")}</span> });
        let dates = [0, self.days.len() / 2, self.days.len().saturating_sub(1)].map(|index| {
            let date =
                self.days.get(index).map(|day| day.date.to_datetime().format("%-d %b").to_string());
            view! { <span>{date}</span> }
        });
        let label = format!("{title}. {summary}");
        view! {
            <section class="card stack">
                <div><h2>{title}</h2><p class="muted">{summary}</p></div>
                <div class="chart" role="img" aria-label=label>
                    <div class="ticks">{ticks}</div>
                    <svg viewBox=format!("0 0 {width} {HEIGHT}") preserveAspectRatio="none">
                        <path class="grid" d=format!("M0 0h{width}M0 {}h{width}M0 {HEIGHT}h{width}", HEIGHT / 2.0) />
                        {marks}
                        {self.days.iter().enumerate().map(hover).collect_view()}
                    </svg>
                    <div class="dates">{dates}</div>
                </div>
            </section>
        }
        .into_any()
    }
}

pub(super) fn activity(days: &[Day]) -> AnyView {
    let chart = Chart::new(days, |day| day.edits, words::number, 1000);
    let summary = match days.iter().filter(|day| day.edits > 0).max_by_key(|day| day.edits) {
        Some(day) => {
            format!("Busiest on {}, with {}.", words::date(day.date), words::number(day.edits))
        }
        None => format!("None in these {} days.", days.len()),
    };
    let bar =
        |(index, day)| format!("M{}.5 {HEIGHT}V{:.1}h7V{HEIGHT}z", index * STEP + 1, chart.y(day));
    let bars: String = days.iter().enumerate().map(bar).collect();
    chart.draw(
        "Edits received each day",
        summary,
        view! { <path class="bars" d=bars /> }.into_any(),
    )
}

pub(super) fn storage(days: &[Day]) -> AnyView {
    let chart = Chart::new(days, |day| day.bytes, words::bytes, 1024);
    let [first, last] = [days.first(), days.last()].map(|day| day.map_or(0, |day| day.bytes));
    let summary = match first == last {
        true => format!("{} today, as on the first of these days.", words::bytes(last)),
        false => format!("From {} to {} today.", words::bytes(first), words::bytes(last)),
    };
    let point = |(index, day)| format!("{} {:.1} ", index * STEP + STEP / 2, chart.y(day));
    let points: String = days.iter().enumerate().map(point).collect();
    let line = format!(
        "M0 {:.1} {points}H{}",
        days.first().map_or(HEIGHT, |day| chart.y(day)),
        days.len() * STEP
    );
    let area = format!("{line}V{HEIGHT}H0z");
    chart.draw(
        "Storage",
        summary,
        view! { <path class="area" d=area /><path class="line" d=line /> }.into_any(),
    )
}

/// Both charts' figures, newest first.
pub(super) fn table(days: &[Day]) -> AnyView {
    let row = |day: &Day| {
        view! {
            <tr>
                <th scope="row">{words::date(day.date)}</th>
                <td class="number">{words::number(day.edits)}</td>
                <td class="number">{words::bytes(day.bytes)}</td>
            </tr>
        }
    };
    let rows = days.iter().rev().map(row).collect_view();
    view! {
        <details class="stored">
            <summary>"These days as a table"</summary>
            <Table label="Usage by day" headings=&["Day, in UTC", "#Edits", "#Stored"]>{rows}</Table>
        </details>
    }
    .into_any()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_axis_ends_on_a_round_number_above_its_figures() {
        let tops = [0, 2, 3, 801, 1000, 4001, u64::MAX].map(|greatest| ceiling(greatest, 1000));
        assert_eq!(tops, [2, 2, 4, 1000, 2000, 6000, u64::MAX]);
        assert_eq!(
            [1001, 1025, 90 << 20].map(|bytes| ceiling(bytes, 1024)),
            [1024, 2048, 100 << 20]
        );
    }
}
