//! Comparing two versions, and the sittings that are worth comparing.

use annals_model::{At, DocInfo, Seq};
use annals_store::{Content, Documents, Error, View, storage::Range};
use annals_web::{
    pages::document::{
        compare::{self, Comparison, Difference},
        sittings,
    },
    reading::sketch,
};
use serde::Deserialize;

use super::{Opened, drawn, moment};
use crate::dashboard::{
    extract::{Query, Reader},
    reply::{PageResult, page, refused},
};

#[derive(Deserialize)]
pub struct Ends {
    from: Option<String>,
    to: Option<String>,
}

/// By default, what the last sitting changed.
pub async fn show(opened: Opened<Reader>, Query(typed): Query<Ends>) -> PageResult {
    let (doc, documents) = (&opened.doc, opened.member.documents().await?);
    let to = typed.to.as_deref().map_or(Ok(doc.head_seq), moment::version)?.min(doc.head_seq);
    let from = match typed.from {
        Some(from) => moment::version(&from)?.min(doc.head_seq),
        None if to < doc.earliest_seq => to,
        None => documents.activity(&doc.id, to).await?.sittings.back().map_or(to, |last| last.from),
    };
    let (from, to) = (from.min(to), from.max(to));
    let found = difference(&documents, doc, from, to).await;
    let (named, (_, cast)) = (opened.named().await?, opened.authors().await?);
    let compared = Comparison { doc: doc.clone(), from, to, named, cast };
    let frame = opened.member.frame().clone();
    match found {
        Ok(found) => page(drawn(move || compare::page(&frame, &compared, Ok(found))).await?),
        Err(error) => refused(moment::explained(error, doc, At::Seq(from)), |why| {
            compare::page(&frame, &compared, Err(why))
        }),
    }
}

async fn difference(
    documents: &Documents,
    doc: &DocInfo,
    from: Seq,
    to: Seq,
) -> Result<Difference, Error> {
    if doc.format.replayer()?.is_some() {
        let tracked = documents.outline(&doc.id, View::Diff(Range::new(from, to))).await?;
        return Ok(Difference::Tracked(tracked.outline));
    }
    let [before, after] = [from, to].map(|seq| documents.sight(&doc.id, At::Seq(seq)));
    let (both, format) = ([before.await?, after.await?], doc.format.clone());
    let sketched = move || {
        both.map(|sight| match sight.content {
            Content::Saved { snapshot, .. } => (snapshot.seq, sketch(&format, &snapshot.state)),
            Content::Blamed(outline) => (sight.seq, outline),
        })
    };
    Ok(Difference::Snapshots(drawn(sketched).await?))
}

#[derive(Deserialize)]
pub struct Until {
    cursor: Option<Seq>,
}

pub async fn sittings(opened: Opened<Reader>, Query(Until { cursor }): Query<Until>) -> PageResult {
    let Opened { member, doc } = &opened;
    let to = cursor.unwrap_or(doc.head_seq).clamp(doc.earliest_seq, doc.head_seq);
    let activity = member.documents().await?.activity(&doc.id, to).await?;
    page(sittings::page(member.frame(), doc, &activity, &opened.authors().await?.1))
}
