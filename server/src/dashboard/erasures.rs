//! The pages of erasures and their receipts.

use annals_model::{
    InputError, Page, PageRequest, ReceiptId,
    governance::{Erased, ErasureKind, ErasureOutcome, ErasureRequest, Receipt, ReceiptOrder},
    signature::Signed,
};
use annals_store::Error;
use annals_web::pages::erasures::{self, ErasureForm, Obstacle, Search};
use futures_util::stream;

use super::{
    Routes,
    extract::{Admin, Form, Member, Paging, Path, Query, Reader},
    reply::{PageResult, page, redirect, refused},
};
use crate::http::{download::attachment, erasures::carry_out, problem::Problem};

const EARLIER_RECEIPTS: usize = 10;

pub fn routes() -> Routes {
    Routes::default()
        .get("/t/{tenantId}/erasures", list)
        .post("/t/{tenantId}/erasures", erase)
        .get("/t/{tenantId}/erasures/new", new)
        .get("/t/{tenantId}/erasures/{receiptId}", show)
        .get("/t/{tenantId}/erasures/{receiptId}/download", download)
}

async fn list(
    member: Member<Reader>,
    paging: Paging<ReceiptOrder>,
    Query(search): Query<Search>,
) -> PageResult {
    let found =
        member.storage().receipts(search.kind, search.id.as_deref(), paging.request()).await;
    let draw = |receipts, refusal| {
        let receipts = paging.listing(receipts, |signed: Signed<Receipt>| signed.statement);
        erasures::page(member.frame(), search, receipts, refusal)
    };
    match found {
        Ok(receipts) => page(draw(receipts, None)),
        Err(Error::Invalid(why)) => {
            refused(InputError::at("id", &why), |why| draw(Page::empty(), Some(why)))
        }
        Err(error) => Err(error.into()),
    }
}

fn request(typed: &ErasureForm, dry_run: bool) -> Result<ErasureRequest, Error> {
    let kind = typed.kind.ok_or_else(|| Error::invalid("choose what to erase"))?;
    let comments = typed.comments.filter(|_| kind == ErasureKind::User);
    // A reason that is refused must not keep the dry run, and so its own field, from being shown.
    let reason = (!dry_run).then(|| typed.reason.clone());
    Ok(ErasureRequest { kind, id: typed.id.clone(), reason, dry_run, comments })
}

async fn new(member: Member<Reader>, Query(typed): Query<ErasureForm>) -> PageResult {
    if typed.kind.is_none() || typed.id.is_empty() {
        return page(erasures::choose(member.frame(), typed, None));
    }
    // No link may do the confirming.
    dry_run(&member, ErasureForm { confirm: String::new(), ..typed }, None).await
}

/// `refusal` is why the erasure itself was not done.
async fn dry_run<R>(
    member: &Member<R>,
    typed: ErasureForm,
    refusal: Option<Problem>,
) -> PageResult {
    let frame = member.frame();
    let error = match async { member.storage().erase(&request(&typed, true)?).await }.await {
        Ok(ErasureOutcome::Previewed(dry)) => {
            let draw = |why| erasures::confirm(frame, dry.kind, typed, dry.counts, why);
            return match refusal {
                None => page(draw(None)),
                Some(problem) => refused(problem, |why| draw(Some(why))),
            };
        }
        Ok(ErasureOutcome::Erased(_)) => Error::backend("a dry run gave a receipt"),
        Err(error) => error,
    };
    let is_held = matches!(error, Error::LegalHold);
    let mut earlier = Vec::new();
    if let Error::DocNotFound | Error::NotFound(_) = error {
        let first = PageRequest::first(EARLIER_RECEIPTS);
        let receipts = member.storage().receipts(None, Some(&typed.id), first).await?;
        earlier.extend(receipts.items.into_iter().map(|signed| signed.statement));
    }
    refused(error, |why| erasures::choose(frame, typed, Some(Obstacle { why, is_held, earlier })))
}

/// White space around a name is hard to see, and comes along when one is copied.
pub(super) fn confirms(typed: &str, name: &str) -> bool {
    !typed.is_empty() && typed.trim() == name.trim()
}

async fn erase(member: Member<Admin>, Form(typed): Form<ErasureForm>) -> PageResult {
    let documents = member.documents().await?;
    let erased = async {
        if !confirms(&typed.confirm, &typed.id) {
            return Err(Problem::invalid("nothing was erased; to confirm, type the id exactly"));
        }
        carry_out(member.storage(), &documents, &request(&typed, false)?).await
    };
    match erased.await {
        Ok(ErasureOutcome::Erased(signed)) => {
            let href = member.frame().at("erasures").join(signed.statement.receipt_id);
            match signed.statement.counts.erased() {
                Erased::All => member.done("The erasure is done.", &href).await,
                Erased::Part | Erased::Nothing => redirect(&href),
            }
        }
        Ok(ErasureOutcome::Previewed(_)) => {
            Err(Error::backend("an erasure gave no receipt").into())
        }
        Err(problem) => dry_run(&member, typed, Some(problem)).await,
    }
}

async fn show(member: Member<Reader>, Path(id): Path<ReceiptId>) -> PageResult {
    let (signed, signer) = member.storage().receipt(id).await?;
    page(erasures::receipt(member.frame(), signed, signer))
}

async fn download(member: Member<Reader>, Path(id): Path<ReceiptId>) -> PageResult {
    receipt_file(&member.storage().receipt(id).await?.0)
}

pub(super) fn receipt_file(signed: &Signed<Receipt>) -> PageResult {
    let json = serde_json::to_string_pretty(signed).map_err(Error::backend)? + "\n";
    Ok(attachment("receipt.json", "application/json", stream::iter([Ok(json.into())])))
}
