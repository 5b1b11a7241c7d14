//! A tenant's first page, and the list of its documents.

use annals_model::PageRequest;
use annals_store::postgres::reports::{
    attention,
    documents::{self, DocOrder, DocSort},
    usage,
};
use annals_web::pages::{
    documents as documents_page,
    documents::{Sort, Wanted},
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
    let (storage, days) = (member.db(), days.unwrap_or(30));
    let overview = Overview {
        days,
        usage: usage::read(storage, Some(days)).await?,
        attention: attention::read(storage).await?,
        recent: documents::browse(storage, "", DocSort::Recency, PageRequest::first(RECENT))
            .await?
            .items,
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
    let docs = documents::browse(member.db(), &wanted.prefix, sort, paging.request()).await?;
    page(documents_page::page(member.frame(), wanted, paging.listing(docs, |doc| doc)))
}
