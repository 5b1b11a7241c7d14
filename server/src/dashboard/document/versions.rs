//! Naming versions, reading them and deleting them.

use annals_model::{At, Budget, Seq, VersionInfo, VersionName, snapshots::sketch};
use annals_store::{CollabStorage, Error, fair::memory::cost, storage::Range};
use annals_web::{
    Listing,
    pages::document::{
        self,
        versions::{self, NameForm},
    },
    words,
};

use super::{Opened, drawn, moment, restore::RestoreForm};
use crate::dashboard::{
    extract::{Admin, Form, Paging, Path, Reader},
    holds,
    reply::{PageResult, page, refused},
    wording,
};

impl<R> Opened<R> {
    async fn listing(&self, paging: Paging<VersionName>) -> PageResult<Listing<VersionInfo>> {
        let named = self.member.storage().list_versions(&self.doc.id, paging.request()).await?;
        Ok(paging.listing(named.ok_or(Error::DocNotFound)?, |version| version))
    }

    /// Without replay, the snapshot that the page shows for `seq`.
    async fn nameable(&self, seq: Seq) -> Result<Seq, Error> {
        if self.doc.format.replayer()?.is_some() || seq > self.doc.head_seq {
            return Ok(seq);
        }
        let slice = self.member.storage().history(&self.doc.id, Range::new(seq, seq), Budget::NONE);
        Ok(slice.await?.ok_or(Error::DocNotFound)?.snapshot.seq)
    }
}

pub async fn list(opened: Opened<Reader>, paging: Paging<VersionName>) -> PageResult {
    page(versions::page(opened.member.frame(), &opened.doc, opened.listing(paging).await?, None))
}

pub async fn show(
    Opened { member, doc }: Opened<Reader>,
    Path(name): Path<VersionName>,
) -> PageResult {
    let version = member.documents().await?.named_version(&doc.id, &name).await?;
    cost::make_room_to_draw(&doc.format, &version.state).await?;
    let frame = member.frame().clone();
    let draw =
        move || versions::one(&frame, &doc, &version.info(), &sketch(&doc.format, &version.state));
    page(drawn(draw).await?)
}

/// The API moves a name that is in use. Here that is refused, as it could be a slip that loses the
/// only copy of a pruned version.
pub async fn name(
    opened: Opened<Admin>,
    paging: Paging<VersionName>,
    Form(typed): Form<NameForm>,
) -> PageResult {
    let Opened { member, doc } = &opened;
    let (documents, asked) = (member.documents().await?, moment::version(&typed.seq));
    let at = asked.as_ref().map_or(At::Head, |seq| At::Seq(*seq));
    let named = async {
        let name: VersionName = wording::name("Name", typed.name.trim())?;
        let seq = opened.nameable(asked?).await?;
        if let Some(taken) = member.storage().named_version(&doc.id, &name).await?
            && taken.seq != seq
        {
            return Err(Error::AlreadyExists(format!(
                "version {} has that name; choose another, or delete that one first",
                words::number(taken.seq.get())
            )));
        }
        documents.name_version(&doc.id, typed.uid, name, seq).await
    };
    match named.await {
        Ok(named) => {
            let done = format!("Version {} is named.", words::number(named.version.seq.get()));
            member.done(&done, &document::href(member.frame(), &doc.id).join("versions")).await
        }
        Err(error) => {
            let listing = opened.listing(paging).await?;
            refused(moment::explained(error, doc, at), |why| {
                versions::page(member.frame(), doc, listing, Some((why, typed)))
            })
        }
    }
}

pub async fn restore(
    opened: Opened<Admin>,
    Path(name): Path<VersionName>,
    paging: Paging<VersionName>,
    Form(typed): Form<RestoreForm>,
) -> PageResult {
    let refusal = match opened.restore(name.into(), typed).await? {
        Ok(done) => return Ok(done),
        Err(refusal) => refusal,
    };
    let (frame, listing) = (opened.member.frame(), opened.listing(paging).await?);
    refused(refusal, |why| {
        versions::page(frame, &opened.doc, listing, Some((why, NameForm::default())))
    })
}

pub async fn delete(
    opened: Opened<Admin>,
    Path(name): Path<VersionName>,
    paging: Paging<VersionName>,
) -> PageResult {
    let Opened { member, doc } = &opened;
    let Err(error) = member.storage().delete_version(&doc.id, &name).await else {
        let list = document::href(member.frame(), &doc.id).join("versions");
        return member.done("The named version is deleted.", &list).await;
    };
    let listing = opened.listing(paging).await?;
    refused(holds::explained(member, &doc.id, error).await?, |why| {
        versions::page(member.frame(), doc, listing, Some((why, NameForm::default())))
    })
}
