//! Retention rules as the audit log has them. A prefix can be an id that is erased later, so the
//! log keeps only its length and a keyed hash.

use annals_model::{chain::Hash, governance::Rule};
use serde::Deserialize;
use serde_json::Value;

use crate::words;

fn effects(logged: &Value) -> Option<String> {
    let mut rule = logged.as_object()?.clone();
    rule.remove("prefixBytes")?;
    rule.insert("prefix".into(), "".into());
    Some(words::rule(&Rule::deserialize(Value::Object(rule)).ok()?).join(", "))
}

pub(super) fn all(rules: &[Value]) -> Option<String> {
    let told = |rule: &Value| {
        let reach = if rule["prefixBytes"] == 0 { "Every document" } else { "Some documents" };
        Some(format!("{reach}: {}", effects(rule)?))
    };
    match rules {
        [] => Some("No retention rules".to_owned()),
        _ => Some(rules.iter().map(told).collect::<Option<Vec<_>>>()?.join(". ")),
    }
}

pub(super) fn changes(changes: &[Value], prefixes: &[(Hash, String)]) -> Option<String> {
    let told = |change: &Value| {
        let (before, after) = (&change["before"], &change["after"]);
        let hash = Hash::deserialize(&change["prefixHash"]).ok()?;
        let is_for_all = before["prefixBytes"] == 0 || after["prefixBytes"] == 0;
        let rule = match prefixes.iter().find(|(known, _)| *known == hash) {
            _ if is_for_all => "the rule for every document".to_owned(),
            Some((_, prefix)) => format!("the rule for ids that start with “{prefix}”"),
            None => format!("the former rule {}", words::short(hash)),
        };
        Some(match (effects(before), effects(after)) {
            (None, after) => format!("Added {rule}: {}", after?),
            (Some(before), None) => format!("Removed {rule}, which was: {before}"),
            (Some(before), Some(after)) => format!("Changed {rule} to: {after}. It was: {before}"),
        })
    };
    match changes {
        [] => Some("The retention rules were saved unchanged".to_owned()),
        _ => Some(changes.iter().map(told).collect::<Option<Vec<_>>>()?.join(". ")),
    }
}
