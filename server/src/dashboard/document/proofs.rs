//! Verifying a document, rebuilding its snapshots, and taking away a checkpoint or an archive of it.

use annals_model::{governance::Checkpoint, input, signature::Signed};
use annals_store::{
    Error,
    archive::{self, Selection},
};
use annals_web::{
    pages::document::{self, verify},
    words,
};
use futures_util::stream;
use serde::Deserialize;

use super::Opened;
use crate::{
    dashboard::{
        extract::{Admin, Query, Reader},
        reply::{PageResult, page, refused},
    },
    http::{archive::MEDIA_TYPE, download::attachment},
};

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Against {
    checkpoint: String,
}

pub async fn verify(
    Opened { member, doc }: Opened<Reader>,
    Query(Against { checkpoint: typed }): Query<Against>,
) -> PageResult {
    let text = Some(typed.trim_start_matches('\u{feff}').trim()).filter(|text| !text.is_empty());
    let parsed = text.map(|text| input::parse::<Signed<Checkpoint>>(text.as_bytes())).transpose();
    let Ok(checkpoint) = parsed else {
        let error = Error::invalid("that is not a checkpoint; paste the whole of the file");
        return refused(error, |why| verify::page(member.frame(), &doc, typed, Err(why)));
    };
    let outcome = member.storage().verify(&doc.id, checkpoint.as_ref()).await?;
    page(verify::page(member.frame(), &doc, typed, Ok(outcome)))
}

pub async fn rebuild(Opened { member, doc }: Opened<Admin>) -> PageResult {
    let rebuilt = match member.storage().rebuild_snapshots(&doc.id).await {
        Ok(rebuilt) => rebuilt,
        Err(error) => {
            return refused(error, |why| {
                verify::page(member.frame(), &doc, String::new(), Err(why))
            });
        }
    };
    let done = format!(
        "Annals has rebuilt {} and {}.",
        words::count(rebuilt.snapshots, "snapshot", "snapshots"),
        words::count(rebuilt.versions, "named version", "named versions"),
    );
    member.done(&done, &document::href(member.frame(), &doc.id).join("verify")).await
}

pub async fn checkpoint(Opened { member, doc }: Opened<Reader>) -> PageResult {
    let checkpoint = member.storage().checkpoint(&doc.id).await?;
    let text = serde_json::to_vec_pretty(&checkpoint).map_err(Error::backend)?;
    Ok(attachment("checkpoint.json", "application/json", stream::iter([Ok(text.into())])))
}

pub async fn export(Opened { member, doc }: Opened<Reader>) -> PageResult {
    let pieces = archive::export(member.documents().await?, Selection::One(doc.id)).await?;
    Ok(attachment("document.jsonl", MEDIA_TYPE, pieces))
}
