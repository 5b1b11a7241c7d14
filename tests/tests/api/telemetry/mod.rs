//! What an operator sees: metrics, spans and the log.

mod collector;
mod export;
mod node;
mod privacy;
mod spans;
mod traffic;

use std::collections::BTreeMap;

use annals_tests::*;

use self::collector::Collector;

/// One answer of `/metrics`.
struct Scrape(String);

impl Scrape {
    #[track_caller]
    fn of(node: &Node) -> Self {
        let reply = node.operator().get("/metrics").ok();
        assert!(reply.header("content-type").starts_with("text/plain; version=0.0.4"));
        Self(reply.text)
    }

    /// Each series of the metric `name`, as its labels and its value.
    fn series(&self, name: &str) -> impl Iterator<Item = (BTreeMap<&str, &str>, f64)> {
        self.0.lines().filter_map(move |line| {
            let (series, value) = line.rsplit_once(' ')?;
            let (metric, labels) = series.split_once('{').unwrap_or((series, ""));
            let labels = labels.strip_suffix('}').unwrap_or_default().split(',');
            let labels = labels.filter_map(|label| label.split_once('='));
            let labels = labels.map(|(key, value)| (key, value.trim_matches('"')));
            (metric == name).then(|| (labels.collect(), value.parse().unwrap()))
        })
    }

    /// The sum of the series that have these labels. `None` if there is none.
    fn sum(&self, name: &str, having: &[(&str, &str)]) -> Option<f64> {
        let series = self
            .series(name)
            .filter(|(labels, _)| having.iter().all(|(key, value)| labels.get(key) == Some(value)));
        series.map(|(_, value)| value).reduce(|sum, value| sum + value)
    }

    /// A tenant's requests, as sorted lines of method, route, status and count.
    fn requests(&self, tenant: &str) -> Vec<String> {
        let series = self.series("annals_http_requests_total");
        let mut lines =
            Vec::from_iter(series.filter(|(it, _)| it["tenant"] == tenant).map(|(it, count)| {
                format!("{} {} {} x{count}", it["method"], it["route"], it["status"])
            }));
        lines.sort();
        lines
    }
}

/// Gives the tenant its hourly job.
fn keep_two_snapshots(t: &Tenant) {
    t.put("/v1/settings", json!({"retention": [{"prefix": "", "keepSnapshots": 2}]})).ok();
}

/// Makes every job and every document's sealing due, and waits until each has been tried.
fn run_the_background(db: &Database) {
    db.sql("UPDATE annals.jobs SET due_at = now(); UPDATE annals.unsealed SET due_at = now()");
    let untried = "SELECT 1 FROM annals.unsealed UNION ALL
                   SELECT 1 FROM annals.jobs WHERE failures = 0 AND due_at < now() + '30 minutes'";
    wait_until("the background has run", || db.sql(untried).is_empty());
}

fn set_reachable(db: &Database, is_reachable: bool) {
    let (cluster, name) = (Node::shared(), db.name());
    cluster.database().sql(&format!("ALTER DATABASE {name} ALLOW_CONNECTIONS {is_reachable}"));
    cluster.database().sql(&format!(
        "SELECT pg_terminate_backend(pid, 60000) FROM pg_stat_activity
         WHERE datname = '{name}' AND NOT {is_reachable}"
    ));
}
