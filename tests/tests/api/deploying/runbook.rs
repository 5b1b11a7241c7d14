//! Whoever an alert wakes finds what to do.

use std::collections::BTreeSet;

use super::{ALERTS, after, read};

#[test]
fn every_alert_links_to_its_own_section_and_no_section_is_left_over() {
    let (rules, page) = (read(ALERTS), read("docs/operations/alerts.md"));
    let sections = after(&page, "## ");
    assert!(!sections.is_empty());
    assert_eq!(after(&rules, "- alert: "), sections);
    for rule in rules.split("- alert: ").skip(1) {
        let name = rule.lines().next().unwrap();
        let link = format!("docs/operations/alerts.md#{}", name.to_lowercase());
        assert_eq!(after(rule, "runbook: "), BTreeSet::from([link.as_str()]));
    }
}

#[test]
fn every_alert_fires_in_a_test_for_promtool() {
    let groups = ["availability", "load", "data"];
    let tests = groups.map(|group| read(&format!("infra/tests/alerts-{group}.yaml"))).concat();
    assert_eq!(after(&read(ALERTS), "- alert: "), after(&tests, "- alertname: "));
}
