//! A tenant's first page, and the list of its documents.

use annals_model::PageRequest;
use annals_store::postgres::{DocOrder, DocSort};
use annals_web::pages::{
    documents::{self, Sort, Wanted},
    overview::{self, Overview},
};
use serde::Deserialize;

use super::{
    Routes,
    extract::{Member, Paging, Query, Reader},
    reply::{PageResult, page},
};

const RECENT: usize = 6;

pub fn routes() -> Routes {
    Routes::default().get("/t/{tenantId}", show).get("/t/{tenantId}/docs", list)
}

#[derive(Deserialize)]
struct Period {
    days: Option<u32>,
}

async fn show(member: Member<Reader>, Query(Period { days }): Query<Period>) -> PageResult {
    let (storage, days) = (member.storage(), days.unwrap_or(30));
    let overview = Overview {
        days,
        usage: storage.usage(Some(days)).await?,
        attention: storage.attention().await?,
        recent: storage.browse_docs("", DocSort::Recency, PageRequest::first(RECENT)).await?.items,
    };
    page(overview::page(member.frame(), overview))
}

async fn list(
    member: Member<Reader>,
    Query(wanted): Query<Wanted>,
    paging: Paging<DocOrder>,
) -> PageResult {
    let sort = match wanted.sort {
        Sort::Recent => DocSort::Recency,
        Sort::Id => DocSort::Id,
    };
    let docs = member.storage().browse_docs(&wanted.prefix, sort, paging.request()).await?;
    page(documents::page(member.frame(), wanted, paging.listing(docs, |doc| doc)))
}
