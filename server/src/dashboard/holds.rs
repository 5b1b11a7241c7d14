//! The pages of legal holds.

use annals_model::{
    DocId, HoldId,
    governance::{HoldKind, HoldOrder, NewHold},
};
use annals_store::archive::{self, Selection};
use annals_web::pages::holds::{self, HoldForm};

use super::{
    Routes,
    extract::{Admin, Form, Member, Paging, Path, Query, Reader},
    reply::{PageResult, page, refused},
};
use crate::http::{archive::MEDIA_TYPE, download::attachment};

pub fn routes() -> Routes {
    Routes::default()
        .get("/t/{tenantId}/holds", list)
        .post("/t/{tenantId}/holds", place)
        .get("/t/{tenantId}/holds/{holdId}", show)
        .get("/t/{tenantId}/holds/{holdId}/export", export)
        .post("/t/{tenantId}/holds/{holdId}/release", release)
}

async fn list(
    member: Member<Reader>,
    paging: Paging<HoldOrder>,
    Query(typed): Query<HoldForm>,
) -> PageResult {
    let holds = paging.listing(member.storage().list_holds(paging.request()).await?, |hold| hold);
    page(holds::page(member.frame(), holds, typed, None))
}

/// Leads to what the hold covers, where a mistyped id shows.
async fn place(
    member: Member<Admin>,
    paging: Paging<HoldOrder>,
    Form(typed): Form<HoldForm>,
) -> PageResult {
    let new = NewHold {
        kind: typed.kind.unwrap_or(HoldKind::Document),
        id: Some(typed.id.clone()),
        reason: typed.reason.trim().to_owned(),
    };
    match member.storage().place_hold(new).await {
        Ok(hold) => {
            let href = member.frame().at("holds").join(hold.hold_id);
            member.done("The hold is in force.", &href).await
        }
        Err(error) => {
            let holds = member.storage().list_holds(paging.request()).await?;
            let holds = paging.listing(holds, |hold| hold);
            refused(error, |why| holds::page(member.frame(), holds, typed, Some(why)))
        }
    }
}

async fn show(member: Member<Reader>, Path(id): Path<HoldId>, paging: Paging<DocId>) -> PageResult {
    let hold = member.storage().hold(id).await?;
    let docs = member.storage().held_docs(id, paging.request()).await?;
    page(holds::detail(member.frame(), hold, paging.listing(docs, |doc| doc)))
}

async fn export(member: Member<Reader>, Path(id): Path<HoldId>) -> PageResult {
    let pieces = archive::export(member.documents().await?, Selection::Held(id)).await?;
    Ok(attachment("hold.jsonl", MEDIA_TYPE, pieces))
}

async fn release(member: Member<Admin>, Path(id): Path<HoldId>) -> PageResult {
    member.storage().release_hold(id).await?;
    member.done("The hold is released.", &member.frame().at("holds")).await
}
