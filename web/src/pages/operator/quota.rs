//! The form that sets a tenant's limits.

use annals_model::{
    InputError,
    governance::{Quota, QuotaChange},
};
use leptos::prelude::*;
use serde::Deserialize;

use crate::{
    Href,
    ui::{Card, Field, PostForm, select},
};

/// The power of 1,024 that each stands for is its place.
const UNITS: [&str; 5] = ["bytes", "KiB", "MiB", "GiB", "TiB"];

/// An empty number is no limit.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct QuotaForm {
    pub documents: String,
    pub storage: String,
    pub unit: String,
    pub requests: String,
}

impl QuotaForm {
    /// In the greatest unit that is exact, so that saving it again changes nothing.
    pub(super) fn of(quota: Quota) -> Self {
        let zeros = quota.stored_bytes.map_or(30, u64::trailing_zeros) as usize;
        let power = (zeros / 10).min(UNITS.len() - 1);
        let text = |limit: Option<u64>| limit.map(|it| it.to_string()).unwrap_or_default();
        Self {
            documents: text(quota.documents),
            storage: text(quota.stored_bytes.map(|bytes| bytes >> (10 * power))),
            unit: UNITS[power].to_owned(),
            requests: text(quota.requests_per_second),
        }
    }

    /// It is read as the API reads one, so the same bounds apply.
    pub fn change(&self) -> Result<QuotaChange, InputError> {
        let limit = |name: &str, typed: &str| match typed.trim() {
            "" => Ok(None),
            typed => typed.parse::<u64>().map(Some).map_err(|_| {
                InputError::at(name, "give a whole number in digits alone, or nothing for no limit")
            }),
        };
        let power = (UNITS.iter().position(|unit| *unit == self.unit)).ok_or_else(|| {
            InputError::at("unit", &format!("must be one of {}", UNITS.join(", ")))
        })?;
        let bytes = limit("storage", &self.storage)?.map(|it| it.saturating_mul(1 << (10 * power)));
        let requests = limit("requests a second", &self.requests)?;
        if requests == Some(0) {
            return Err(InputError::at(
                "requests a second",
                "give 1 or more, or nothing for no limit",
            ));
        }
        let documents = limit("documents", &self.documents)?;
        let limits = serde_json::json!({"documents": documents, "storedBytes": bytes, "requestsPerSecond": requests});
        QuotaChange::deserialize(limits).map_err(|_| {
            InputError::at("quota", "that limit is too large; give nothing for no limit")
        })
    }
}

pub(super) fn form(action: Href, typed: QuotaForm) -> AnyView {
    let units = select("unit", &typed.unit, UNITS.map(|unit| (unit, unit)));
    let QuotaForm { documents, storage, requests, .. } = typed;
    view! {
        <Card title="Quota">
            <p class="muted">"Writes past a limit are refused, and nothing is deleted. Leave one empty for no limit."</p>
            <PostForm action=action.to_string() class="stack">
                <div class="fields narrow">
                    <Field label="Documents"><input name="documents" inputmode="numeric" value=documents /></Field>
                    <Field label="Storage"><input name="storage" inputmode="numeric" value=storage /></Field>
                    <Field label="Unit of storage">{units}</Field>
                    <Field label="Requests a second, on each node"><input name="requests" inputmode="numeric" value=requests /></Field>
                </div>
                <div><button class="button primary">"Save quota"</button></div>
            </PostForm>
        </Card>
    }
    .into_any()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn saving_a_quota_as_it_is_shown_changes_nothing() {
        for bytes in [0, 1, 1024, 1_000_000_000, 5 << 30, 3 << 50, (1 << 53) - 1]
            .map(Some)
            .into_iter()
            .chain([None])
        {
            let shown =
                QuotaForm::of(Quota { stored_bytes: bytes, documents: bytes, ..Quota::default() });
            let saved = shown.change().unwrap();
            assert_eq!((saved.stored_bytes, saved.documents), (Some(bytes), Some(bytes)));
            assert_eq!(saved.requests_per_second, Some(None));
        }
    }
}
