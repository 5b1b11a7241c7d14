//! A tenant's retention rules.

use std::fmt;

use serde::{Deserialize, Deserializer, Serialize, de};

use crate::{
    DocId, InputError, Seq, Timestamp,
    chain::{Hash, Hasher},
    id::MAX_ID_BYTES,
    input::optional_whole,
    millis,
};

/// How long the documents under one prefix keep their past. Each cap deletes on its own.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Rule {
    /// The start of the documents' ids. `""` matches all.
    #[serde(deserialize_with = "prefix")]
    pub prefix: String,
    /// Drops the history before this many newest snapshots.
    #[serde(default, deserialize_with = "cap", skip_serializing_if = "Option::is_none")]
    pub keep_snapshots: Option<u64>,
    /// Drops the entries older than this.
    #[serde(default, deserialize_with = "cap", skip_serializing_if = "Option::is_none")]
    pub max_age_days: Option<u64>,
    /// Erases a document whose last entry is older than this.
    #[serde(default, deserialize_with = "cap", skip_serializing_if = "Option::is_none")]
    pub erase_idle_after_days: Option<u64>,
    /// No cap and no prune drops an entry younger than this.
    #[serde(default, deserialize_with = "amount", skip_serializing_if = "Option::is_none")]
    pub keep_at_least_days: Option<u64>,
}

impl Rule {
    /// Entries written after this time must stay.
    pub fn protects_after(&self, now: Timestamp) -> Option<Timestamp> {
        self.keep_at_least_days.filter(|days| *days > 0).map(|days| days_before(now, days))
    }

    /// Entries written by this time go.
    pub fn expires_by(&self, now: Timestamp) -> Option<Timestamp> {
        self.max_age_days.map(|days| self.deadline(now, days))
    }

    /// A document last written by this time goes.
    pub fn idle_by(&self, now: Timestamp) -> Option<Timestamp> {
        self.erase_idle_after_days.map(|days| self.deadline(now, days))
    }

    pub fn has_cap(&self) -> bool {
        self.keep_snapshots.or(self.max_age_days).or(self.erase_idle_after_days).is_some()
    }

    fn deadline(&self, now: Timestamp, days: u64) -> Timestamp {
        days_before(now, days.max(self.keep_at_least_days.unwrap_or(0)))
    }
}

fn days_before(now: Timestamp, days: u64) -> Timestamp {
    now.plus_millis(-i64::try_from(days.saturating_mul(millis::DAY as u64)).unwrap_or(i64::MAX))
}

fn prefix<'de, D: Deserializer<'de>>(text: D) -> Result<String, D::Error> {
    let prefix = String::deserialize(text)?;
    if prefix.len() > MAX_ID_BYTES || prefix.chars().any(char::is_control) {
        return Err(de::Error::custom(format_args!(
            "no id starts so; give at most {MAX_ID_BYTES} bytes and no control characters"
        )));
    }
    Ok(prefix)
}

pub(super) fn amount<'de, D: Deserializer<'de>>(number: D) -> Result<Option<u64>, D::Error> {
    match optional_whole(number)?.map(|number| number as u64) {
        Some(number) if number > Seq::MAX.get() => {
            Err(de::Error::custom(format_args!("must be at most {}", Seq::MAX)))
        }
        number => Ok(number),
    }
}

/// Elsewhere 0 often means "no limit", so it must not come to mean "delete everything".
fn cap<'de, D: Deserializer<'de>>(number: D) -> Result<Option<u64>, D::Error> {
    match amount(number)? {
        Some(0) => Err(de::Error::custom("must be 1 or more; for no cap, leave it out")),
        cap => Ok(cap),
    }
}

/// Rules with distinct prefixes. A document that matches none is kept forever.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Retention(Vec<Rule>);

impl Retention {
    pub const MAX_RULES: usize = 256;

    /// What `RETENTION_SNAPSHOTS` stands for.
    pub fn of_snapshots(keep_snapshots: Option<u64>) -> Self {
        Self(Vec::from_iter(keep_snapshots.map(|_| Rule { keep_snapshots, ..Rule::default() })))
    }

    pub fn rules(&self) -> &[Rule] {
        &self.0
    }

    /// The rule with the longest matching prefix. It takes nothing from the shorter ones.
    pub fn rule_for(&self, id: &DocId) -> Option<&Rule> {
        let matching = self.0.iter().filter(|rule| id.as_str().starts_with(&rule.prefix));
        matching.max_by_key(|rule| rule.prefix.len())
    }

    /// These rules with `new` in place of the one whose prefix is `was`, and the rule that went.
    pub fn edited(
        &self,
        was: Option<&str>,
        new: Option<Rule>,
    ) -> Result<(Self, Option<Rule>), InputError> {
        let mut rules = self.0.clone();
        let find =
            |rules: &[Rule], prefix: &str| rules.iter().position(|rule| rule.prefix == prefix);
        let gone =
            || InputError::invalid("that rule has been removed; look at the rules as they are now");
        let place = was.map(|was| find(&rules, was).ok_or_else(gone)).transpose()?;
        let old = place.map(|place| rules.remove(place));
        if let Some(new) = new {
            if find(&rules, &new.prefix).is_some() {
                return Err(InputError::invalid(
                    "another rule is for the same ids; change that one",
                ));
            }
            Self::check_room(rules.len())?;
            rules.insert(place.unwrap_or(rules.len()), new);
        }
        Ok((Self(rules), old))
    }

    /// Differs whenever the rules do.
    pub fn fingerprint(&self) -> Hash {
        let json = serde_json::to_string(self).expect("rules are strings and numbers");
        Hasher::new("annals.retention.1").text(&json).finish()
    }

    fn check_room(rules: usize) -> Result<(), InputError> {
        if rules == Self::MAX_RULES {
            let why = format!("give at most {rules} rules; a shorter prefix covers more documents");
            return Err(InputError::Invalid(why));
        }
        Ok(())
    }
}

impl<'de> Deserialize<'de> for Retention {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(Self::default())
    }
}

impl<'de> de::Visitor<'de> for Retention {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(r#"an array of rules, such as [{"prefix": "", "maxAgeDays": 90}]"#)
    }

    fn visit_seq<A: de::SeqAccess<'de>>(mut self, mut rules: A) -> Result<Self, A::Error> {
        while let Some(rule) = rules.next_element::<Rule>()? {
            let index = self.0.len();
            if let Some(twin) = self.0.iter().position(|other| other.prefix == rule.prefix) {
                return Err(de::Error::custom(format_args!(
                    "rules [{twin}] and [{index}] have the same prefix; merge them into one"
                )));
            }
            Self::check_room(index).map_err(de::Error::custom)?;
            self.0.push(rule);
        }
        Ok(self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::input::parse;

    #[test]
    fn the_longest_matching_prefix_applies_in_any_order() {
        for json in [
            r#"[{"prefix":"a"},{"prefix":"a/é"},{"prefix":"a/"}]"#,
            r#"[{"prefix":"a/é"},{"prefix":"a/"},{"prefix":"a"}]"#,
        ] {
            let retention: Retention = parse(json.as_bytes()).unwrap();
            let prefix = |id: &str| Some(&retention.rule_for(&id.parse().unwrap())?.prefix[..]);
            let found = ["a/été", "a/e", "a", "A/", "b"].map(prefix);
            assert_eq!(found, [Some("a/é"), Some("a/"), Some("a"), None, None]);
        }
    }

    #[test]
    fn the_minimum_delays_each_cap_and_no_count_of_days_overflows() {
        let time = |text: &str| text.parse::<Timestamp>().unwrap();
        let now = time("2025-03-31T12:00:00Z");
        let rule = Rule {
            max_age_days: Some(1),
            erase_idle_after_days: Some(30),
            keep_at_least_days: Some(10),
            ..Rule::default()
        };
        assert_eq!(rule.expires_by(now), Some(time("2025-03-21T12:00:00Z")));
        assert_eq!(rule.idle_by(now), Some(time("2025-03-01T12:00:00Z")));
        let forever = Rule { keep_at_least_days: Some(Seq::MAX.get()), ..rule };
        assert_eq!([forever.expires_by(now), forever.idle_by(now)], [Some(Timestamp::MIN); 2]);
    }
}
