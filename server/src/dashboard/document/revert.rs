//! Reverting some edits, and the dry run that comes first.

use std::str::FromStr;

use annals_model::{At, EntryFilter, InputError, Revert, Reverted};
use annals_store::Error;
use annals_web::{
    pages::document::{
        self,
        revert::{self, Typed},
    },
    words,
};

use super::{Opened, moment};
use crate::dashboard::{
    extract::{Admin, Form, Query, Reader},
    reply::{PageResult, large_page},
    wording,
};

fn filled(typed: &str) -> Option<&str> {
    Some(typed.trim()).filter(|typed| !typed.is_empty())
}

fn id<T: FromStr>(label: &str, typed: &str) -> Result<Option<T>, InputError> {
    filled(typed).map(|typed| wording::name(label, typed)).transpose()
}

fn request(typed: &Typed, dry_run: bool) -> Result<Revert, Error> {
    let version = |typed| filled(typed).map(moment::version).transpose();
    let of = EntryFilter {
        user_id: id("User", &typed.user)?,
        agent: id("Agent", &typed.agent)?,
        client_id: id("Client or run", &typed.client)?,
        from: version(&typed.first)?.map(|first| first.max(1.into()).minus(1)),
        to: version(&typed.last)?,
    };
    if of.from.zip(of.to).is_some_and(|(from, to)| from >= to) {
        return Err(Error::invalid("the first version must not come after the last"));
    }
    Ok(Revert { of, user_id: id("User", &typed.by)?, uid: typed.uid, if_head: None, dry_run })
}

impl<R> Opened<R> {
    async fn revert_page(
        &self,
        typed: Typed,
        outcome: Option<Result<Reverted, Error>>,
    ) -> PageResult {
        let (reverted, refusal) = match outcome.transpose() {
            Ok(reverted) => (reverted, None),
            Err(error) => (None, Some(moment::explained(error, &self.doc, At::Head))),
        };
        let (frame, doc) = (self.member.frame().clone(), self.doc.clone());
        let (authors, _) = self.authors().await?;
        large_page(refusal, move |why| {
            revert::page(&frame, &doc, &authors, &typed, why.map(Err).or(reverted.map(Ok)))
        })
        .await
    }
}

pub async fn preview(opened: Opened<Reader>, Query(typed): Query<Typed>) -> PageResult {
    let outcome = match request(&typed, true) {
        Ok(request) if request.of == EntryFilter::default() => None,
        Ok(request) => {
            Some(opened.member.documents().await?.revert(&opened.doc.id, &request).await)
        }
        Err(error) => Some(Err(error)),
    };
    opened.revert_page(typed, outcome).await
}

pub async fn carry_out(opened: Opened<Admin>, Form(typed): Form<Typed>) -> PageResult {
    let Opened { member, doc } = &opened;
    let documents = member.documents().await?;
    let done = match async { documents.revert(&doc.id, &request(&typed, false)?).await }.await {
        Ok(reverted) if reverted.is_empty() => "Nothing was left to undo.".to_owned(),
        Ok(it) => format!("The edits are undone, as version {}.", words::number(it.head_seq.get())),
        Err(error) => return opened.revert_page(typed, Some(Err(error))).await,
    };
    member.done(&done, &document::href(member.frame(), &doc.id)).await
}
