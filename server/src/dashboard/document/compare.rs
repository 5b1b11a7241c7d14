//! Comparing two versions, and the sittings that are worth comparing.

use annals_model::{At, DocInfo, Seq, VersionRef};
use annals_store::{Documents, Error, Method};
use annals_web::pages::document::{
    compare::{self, Comparison, Difference, End, Typed},
    sittings,
};
use serde::Deserialize;

use super::{Opened, drawn, ends::Finder, moment};
use crate::dashboard::{
    extract::{Query, Reader},
    reply::{PageResult, page, refused},
};

pub async fn show(opened: Opened<Reader>, Query(typed): Query<Typed>) -> PageResult {
    let (doc, documents) = (&opened.doc, opened.member.documents().await?);
    let (named, (_, colours)) = (opened.named().await?, opened.authors().await?);
    let finder = Finder { opened: &opened, documents: &documents, named: &named };
    let found = async {
        let ends = finder.ends(&typed).await?;
        match difference(&documents, doc, &ends).await {
            Ok(difference) => Ok((ends, difference)),
            Err(error) => Err(moment::explained(error, doc, At::Seq(ends[0].seq))),
        }
    };
    let found = found.await;
    let compared = Comparison { doc: doc.clone(), typed, named, colours };
    let frame = opened.member.frame().clone();
    match found {
        Ok(found) => page(drawn(move || compare::page(&frame, &compared, Ok(found))).await?),
        Err(problem) => refused(problem, |why| compare::page(&frame, &compared, Err(why))),
    }
}

async fn difference(
    documents: &Documents,
    doc: &DocInfo,
    ends: &[End; 2],
) -> Result<Difference, Error> {
    let versions = ends.each_ref().map(|end| match &end.name {
        Some(name) if end.seq < doc.earliest_seq => VersionRef::Named(name.clone()),
        _ => end.seq.into(),
    });
    let tracked = match documents.compared(&doc.id, versions).await {
        Err(Error::NotReplayable(_)) => {
            let [before, after] =
                ends.each_ref().map(|end| documents.version_view(&doc.id, At::Seq(end.seq)));
            let both = [before.await?, after.await?];
            return Ok(Difference::SideBySide(
                both.map(|it| (it.saved.map_or(it.seq, |saved| saved.seq), it.content)),
            ));
        }
        tracked => tracked?,
    };
    Ok(match tracked.method {
        Method::Replay => Difference::Replayed(tracked.content),
        Method::Snapshots => Difference::OfSnapshots([tracked.from, tracked.to], tracked.content),
        Method::Contents => Difference::OfContents(tracked.content),
    })
}

#[derive(Deserialize)]
pub struct Until {
    cursor: Option<Seq>,
}

pub async fn sittings(opened: Opened<Reader>, Query(Until { cursor }): Query<Until>) -> PageResult {
    let Opened { member, doc } = &opened;
    let to = cursor.unwrap_or(doc.head_seq).clamp(doc.earliest_seq, doc.head_seq);
    let documents = member.documents().await?;
    let activity = documents.activity(&doc.id, to).await?;
    let written = match documents.characters_written(&doc.id, &activity).await {
        Err(Error::TooLarge(_)) => Vec::new(),
        written => written?.unwrap_or_default(),
    };
    page(sittings::page(member.frame(), doc, &activity, &written, &opened.authors().await?.1))
}
