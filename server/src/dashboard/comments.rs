//! Comment threads. Each form carries the ETag of the thread as it was shown, so that nobody
//! changes what they have not seen.

use std::sync::Arc;

use annals_model::{Amendment, CommentId, DocId, PageRequest, Thread, governance::DocThread};
use annals_store::{
    CollabStorage, Error,
    postgres::{
        adapter::comment_writes,
        reports::threads::{self, ThreadOrder, ThreadScope},
    },
    storage::IfMatch,
};
use annals_web::{
    Listing,
    pages::comments::{self, Draft, ReturnTo, Show, ThreadForm, Viewpoint},
};
use axum::extract::{FromRequest, FromRequestParts, Request};
use serde::Deserialize;

use super::{
    Routes,
    extract::{Admin, Form, Member, Paging, Path, Query, Reader},
    reply::{Failure, PageResult, large_page},
};
use crate::app::App;

/// Fewer than other lists have, since a thread may be 1 MiB.
const THREADS: usize = 20;

pub fn routes() -> Routes {
    Routes::default()
        .get("/t/{tenantId}/comments", of_tenant)
        .get("/t/{tenantId}/docs/{id}/comments", of_document)
        .get("/t/{tenantId}/docs/{id}/comments/{commentId}", alone)
        .post("/t/{tenantId}/docs/{id}/comments/{commentId}/reply", reply)
        .post("/t/{tenantId}/docs/{id}/comments/{commentId}/edit", edit)
        .post("/t/{tenantId}/docs/{id}/comments/{commentId}/resolve", resolve)
        .post("/t/{tenantId}/docs/{id}/comments/{commentId}/reopen", reopen)
        .post("/t/{tenantId}/docs/{id}/comments/{commentId}/delete", delete)
}

async fn listing<R>(
    member: &Member<R>,
    scope: ThreadScope<'_>,
    show: Show,
    paging: Paging<ThreadOrder>,
) -> PageResult<Listing<DocThread>> {
    let request = PageRequest { limit: THREADS, ..paging.request() };
    let threads = threads::browse(member.db(), scope, show.resolved(), request).await?;
    Ok(paging.listing(threads, |thread| thread))
}

/// What [`comments::threads`] shows beside a document.
pub(super) async fn beside<R>(member: &Member<R>, id: &DocId) -> PageResult<Listing<DocThread>> {
    listing(member, ThreadScope::Doc(id), Show::Open, Paging::first()).await
}

async fn of_tenant(
    member: Member<Reader>,
    Query(view): Query<Viewpoint>,
    paging: Paging<ThreadOrder>,
) -> PageResult {
    let scope = view.person.as_ref().map_or(ThreadScope::Tenant, ThreadScope::Person);
    let found = listing(&member, scope, view.show, paging).await?;
    let (frame, view) = (member.frame().clone(), Viewpoint { from: ReturnTo::Tenant, ..view });
    large_page(None, move |_| comments::page(&frame, &view, found)).await
}

async fn of_document(
    member: Member<Reader>,
    Path(id): Path<DocId>,
    Query(view): Query<Viewpoint>,
    paging: Paging<ThreadOrder>,
) -> PageResult {
    let doc = member.storage().info(&id).await?.ok_or(Error::DocNotFound)?;
    let found = listing(&member, ThreadScope::Doc(&id), view.show, paging).await?;
    let embedded = member.documents().await?.threads_in_document(&id).await?;
    let view = Viewpoint { from: ReturnTo::Tab, person: None, ..view };
    let frame = member.frame().clone();
    large_page(None, move |_| comments::of_document(&frame, &doc, &view, found, embedded)).await
}

#[derive(Deserialize)]
struct Editing {
    edit: Option<usize>,
    key: Option<String>,
}

/// Where the message is now that was at `index` when its page was drawn. Past the end if it is gone.
fn locate(thread: Option<&Thread>, index: Option<usize>, key: Option<&str>) -> Option<usize> {
    let (index, Some((thread, key))) = (index?, thread.zip(key)) else { return index };
    let keys = Vec::from_iter(thread.messages().iter().map(|message| message.key()));
    let found = (0..keys.len()).filter(|at| keys[*at] == key).min_by_key(|at| at.abs_diff(index));
    Some(found.unwrap_or(usize::MAX))
}

async fn alone(
    member: Member<Reader>,
    Path(id): Path<DocId>,
    Path(comment): Path<CommentId>,
    Query(view): Query<Viewpoint>,
    Query(Editing { edit, key }): Query<Editing>,
) -> PageResult {
    let thread = member.storage().comment(&id, &comment).await?;
    let thread =
        thread.ok_or_else(|| Error::NotFound("no such thread; it may have been deleted".into()))?;
    let frame = member.frame().clone();
    large_page(None, move |_| {
        let draft =
            Draft { message: locate(Some(&thread), edit, key.as_deref()), ..Draft::default() };
        comments::alone(&frame, &id, Some(&thread), &view, draft)
    })
    .await
}

/// One of a thread's forms, as it was posted.
struct Posted {
    doc: DocId,
    comment: CommentId,
    view: Viewpoint,
    form: ThreadForm,
}

impl FromRequest<Arc<App>> for Posted {
    type Rejection = Failure;

    async fn from_request(request: Request, app: &Arc<App>) -> PageResult<Self> {
        let (mut parts, body) = request.into_parts();
        let Path(doc) = Path::from_request_parts(&mut parts, app).await?;
        let Path(comment) = Path::from_request_parts(&mut parts, app).await?;
        let Query(view) = Query::from_request_parts(&mut parts, app).await?;
        let Form(form) = Form::from_request(Request::from_parts(parts, body), app).await?;
        Ok(Self { doc, comment, view, form })
    }
}

impl Posted {
    /// Amends the thread, or with no amendment deletes it.
    async fn apply(
        self,
        member: Member<Admin>,
        change: Option<Amendment>,
        done: &str,
    ) -> PageResult {
        let Self { doc, comment, view, form } = self;
        let (frame, storage) = (member.frame(), member.db());
        let back = view.back(frame, &doc, change.as_ref().map(|_| &comment));
        let applied = async {
            let seen = form.etag.parse()?;
            match change {
                Some(amendment) => {
                    comment_writes::amend(storage, &doc, &comment, seen, amendment).await
                }
                None => {
                    comment_writes::delete(storage, &doc, &comment, &IfMatch::OneOf(vec![seen]))
                        .await
                }
            }
        };
        let Err(error) = applied.await else { return member.done(done, &back).await };

        let thread = member.storage().comment(&doc, &comment).await?;
        let plainer = match (&error, &thread) {
            (_, None) => Some("this thread was deleted in the meantime, so nothing was saved"),
            (Error::VersionMismatch, _) => Some(
                "someone changed this thread in the meantime, so nothing was done; read it as it \
                 is now, then try again",
            ),
            _ => None,
        };
        let frame = frame.clone();
        large_page(Some(error.into()), move |why| {
            let draft = Draft {
                message: locate(thread.as_ref(), form.message, form.key.as_deref()),
                text: Some(form.text).filter(|text| !text.is_empty()),
                refusal: plainer.map(str::to_owned).or(why),
            };
            comments::alone(&frame, &doc, thread.as_ref(), &view, draft)
        })
        .await
    }
}

async fn reply(member: Member<Admin>, posted: Posted) -> PageResult {
    let reply = Amendment::Reply(posted.form.text.clone());
    posted.apply(member, Some(reply), "Your reply is added.").await
}

async fn edit(member: Member<Admin>, posted: Posted) -> PageResult {
    let message =
        posted.form.message.ok_or_else(|| Error::invalid("message: say which one to edit"))?;
    let edit = Amendment::Edit { message, text: posted.form.text.clone() };
    posted.apply(member, Some(edit), "The message is saved.").await
}

async fn resolve(member: Member<Admin>, posted: Posted) -> PageResult {
    posted.apply(member, Some(Amendment::Resolve), "The thread is resolved.").await
}

async fn reopen(member: Member<Admin>, posted: Posted) -> PageResult {
    posted.apply(member, Some(Amendment::Reopen), "The thread is open again.").await
}

async fn delete(member: Member<Admin>, posted: Posted) -> PageResult {
    posted.apply(member, None, "The thread is deleted.").await
}
