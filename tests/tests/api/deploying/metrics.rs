//! The alerts and the Grafana dashboard ask only for what a node really reports.

use std::collections::{BTreeMap, BTreeSet};

use annals_tests::*;

use super::{ALERTS, read};

/// Prometheus adds these itself.
const TARGET_LABELS: [&str; 2] = ["job", "instance"];

/// Each metric's series, each as its labels: `name="value"`.
struct Scrape(BTreeMap<String, Vec<Vec<String>>>);

impl Scrape {
    /// After one of each event that a query selects by a label, failures apart.
    fn of_a_used_node() -> Self {
        let node = Database::fresh().node();
        let t = node.tenant();
        t.type_text("a", "hi");
        t.post("/v1/batch", json!({}));
        t.post("/v1/batches", json!({}));
        t.get("/healthz").ok();
        t.get("/readyz").ok();
        node.operator().get("/metrics").ok();
        let mut metrics = BTreeMap::<_, Vec<_>>::new();
        let text = node.operator().get("/metrics").ok().text;
        for line in text.lines().filter(|line| !line.starts_with('#')) {
            let (name, labels) = selector(line);
            let labels = labels.into_iter().map(str::to_owned).collect();
            metrics.entry(name.to_owned()).or_default().push(labels);
        }
        Self(metrics)
    }

    fn values(&self, metric: &str, label: &str) -> BTreeSet<&str> {
        let labels = self.0.get(metric).into_iter().flatten().flatten();
        let values = labels.filter_map(|it| it.strip_prefix(label)?.strip_prefix('='));
        values.map(|value| value.trim_matches('"')).collect()
    }

    /// What `query` names and no series has.
    fn lacks(&self, query: &str) -> Vec<String> {
        let selectors = query.match_indices("annals_").map(|(at, _)| selector(&query[at..]));
        let mut lacking = Vec::new();
        for (metric, matchers) in selectors.clone() {
            if !self.0.contains_key(metric) {
                lacking.push(metric.to_owned());
                continue;
            }
            let unmet = matchers.into_iter().filter(|matcher| !self.meets(metric, matcher));
            lacking.extend(unmet.map(|matcher| format!("{metric}{{{matcher}}}")));
        }
        let groups = query.split(" by (").skip(1).map(|rest| rest.split_once(')').unwrap().0);
        for label in groups.flat_map(|labels| labels.split(", ")) {
            let has_it = |(metric, _)| !self.values(metric, label).is_empty();
            if !TARGET_LABELS.contains(&label) && !selectors.clone().any(has_it) {
                lacking.push(format!("by ({label})"));
            }
        }
        lacking
    }

    fn meets(&self, metric: &str, matcher: &str) -> bool {
        let (label, wanted) = matcher.split_once('"').unwrap();
        let label = label.trim_end_matches(['=', '!', '~']);
        let values = self.values(metric, label);
        match label {
            _ if TARGET_LABELS.contains(&label) => true,
            "tenant" | "status" => !values.is_empty(),
            // In a pattern, a dot stands for each brace of a route.
            _ => wanted
                .trim_end_matches('"')
                .split('|')
                .all(|wanted| values.iter().any(|value| value.replace(['{', '}'], ".") == wanted)),
        }
    }
}

/// The metric that `text` starts with, and what its braces list.
fn selector(text: &str) -> (&str, Vec<&str>) {
    let end = text.find(|it: char| !it.is_ascii_alphanumeric() && it != '_');
    let (name, rest) = text.split_at(end.unwrap_or(text.len()));
    let labels = rest.strip_prefix('{').and_then(|rest| Some(&rest[..=rest.find("\"}")?]));
    (name, labels.into_iter().flat_map(|labels| labels.split(',')).map(str::trim).collect())
}

fn queries() -> Vec<String> {
    let dashboard = read("infra/helm/annals/files/dashboard.json");
    let dashboard: Value = serde_json::from_str(&dashboard).unwrap();
    let panels = dashboard["panels"].as_array().unwrap().iter();
    let targets = panels.filter_map(|panel| panel["targets"].as_array()).flatten();
    let variables = dashboard["templating"]["list"].as_array().unwrap().iter();
    let shown = targets.map(|target| &target["expr"]).chain(variables.map(|it| &it["query"]));
    let rules = read(ALERTS);
    let all = shown.map(|query| query.as_str().unwrap()).chain(rules.split("- alert: "));
    let pages = ["docs/operations/alerts.md", "docs/operations/production.md"].map(read);
    all.map(str::to_owned).chain(pages).collect()
}

#[test]
fn every_metric_and_label_that_a_query_names_is_reported() {
    let scrape = Scrape::of_a_used_node();
    let queries = queries();
    assert!(queries.iter().filter(|query| query.contains("annals_")).count() > 30);
    for query in queries {
        assert_eq!(scrape.lacks(&query), [""; 0], "in {query}");
    }

    for (mistake, found) in [
        ("annals_db_down == 1", "annals_db_down"),
        (r#"annals_db_up{tenant="t"}"#, r#"annals_db_up{tenant="t"}"#),
        (r#"annals_jobs_due{job="annals", kind="seal"}"#, r#"annals_jobs_due{kind="seal"}"#),
        ("sum by (cache) (annals_jobs_due)", "by (cache)"),
    ] {
        assert_eq!(scrape.lacks(mistake), [found]);
    }
}
