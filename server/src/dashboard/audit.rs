//! The pages of the audit log.

use std::{fmt::Display, str::FromStr};

use annals_model::{
    InputError, Timestamp,
    chain::Hash,
    governance::{AuditFilter, AuditOrder},
};
use annals_store::postgres::{
    access::settings::{self, rule_hash},
    audit,
};
use annals_web::pages::{
    audit as pages,
    audit::{Filters, Known},
};
use serde::Deserialize;

use super::{
    Routes,
    extract::{Member, Paging, Query, Reader},
    reply::{PageResult, page, refused},
};
use crate::api::audit::download;

pub fn routes() -> Routes {
    Routes::default()
        .get("/t/{tenantId}/audit", list)
        .get("/t/{tenantId}/audit/csv", csv)
        .get("/t/{tenantId}/audit/verify", verify)
}

fn filter(typed: &Filters) -> Result<AuditFilter, InputError> {
    Ok(AuditFilter {
        actor: field("who", &typed.actor)?,
        action: field("what", &typed.action)?,
        doc: field("document", &typed.doc)?,
        user: field("person", &typed.user)?,
        refused: field("outcome", &typed.refused)?,
        since: day("since", &typed.since, "00:00:00")?,
        until: day("until", &typed.until, "23:59:59.999")?,
    })
}

fn field<T: FromStr<Err: Display>>(label: &str, typed: &str) -> Result<Option<T>, InputError> {
    let parsed = (!typed.is_empty()).then(|| typed.parse::<T>()).transpose();
    parsed.map_err(|why| InputError::at(label, &why.to_string()))
}

fn day(label: &str, typed: &str, time: &str) -> Result<Option<Timestamp>, InputError> {
    let parsed = (!typed.is_empty()).then(|| format!("{}T{time}Z", typed.trim()).parse());
    parsed.transpose().map_err(|_| InputError::at(label, "must be a date, such as 2024-05-31"))
}

async fn list(
    member: Member<Reader>,
    paging: Paging<AuditOrder>,
    Query(typed): Query<Filters>,
) -> PageResult {
    let (frame, actors) = (member.frame(), audit::actors(member.db()).await?);
    let mut known = Known { actors, prefixes: Vec::new() };
    for rule in settings::get(member.db()).await?.retention.rules() {
        known.prefixes.push((rule_hash(member.db(), &rule.prefix)?, rule.prefix.clone()));
    }
    match async { audit::list(member.db(), &filter(&typed)?, paging.request()).await }.await {
        Ok(rows) => page(pages::page(frame, typed, known, Ok(paging.listing(rows, |row| row)))),
        Err(error) => refused(error, |why| pages::page(frame, typed, known, Err(why))),
    }
}

async fn csv(member: Member<Reader>, Query(typed): Query<Filters>) -> PageResult {
    Ok(download(member.db(), filter(&typed)?).await?)
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Earlier {
    link: String,
}

async fn verify(member: Member<Reader>, Query(Earlier { link }): Query<Earlier>) -> PageResult {
    let (frame, link) = (member.frame(), link.trim().to_owned());
    match field::<Hash>("the seal", &link) {
        Ok(earlier) => {
            page(pages::verdict(frame, link, Ok(audit::verify(member.db(), earlier).await?)))
        }
        Err(error) => refused(error, |why| pages::verdict(frame, link, Err(why))),
    }
}
