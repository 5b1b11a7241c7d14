//! Verifying a document, rebuilding its snapshots, and taking away a checkpoint or an archive of it.

use annals_model::{
    DocId,
    governance::{Checkpoint, FindingKind},
    input,
    signature::Signed,
};
use annals_store::{
    Error,
    archive::{self, Selection},
    postgres::{governance::rebuild, log::proof},
};
use annals_web::{
    pages::document::{self, verify},
    words,
};
use futures_util::stream;
use serde::Deserialize;

use super::Opened;
use crate::{
    api::{
        archive::MEDIA_TYPE,
        download::{attachment, file_name},
        problem::Code,
    },
    dashboard::{
        extract::{Admin, Form, Member, Path, Reader},
        holds,
        reply::{Failure, PageResult, page, refused},
    },
};

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Against {
    checkpoint: String,
}

pub async fn verify(member: Member<Reader>, Path(id): Path<DocId>) -> PageResult {
    verified(member, id, String::new()).await
}

/// It only reads. A checkpoint is too long for an address.
pub async fn verify_against(
    member: Member<Reader>,
    Path(id): Path<DocId>,
    Form(typed): Form<Against>,
) -> PageResult {
    verified(member, id, typed.checkpoint).await
}

async fn verified(member: Member<Reader>, id: DocId, typed: String) -> PageResult {
    let doc = match Opened::find(&member, &id).await {
        Err(Failure::Problem(problem)) if problem.code() == Code::CorruptData => None,
        found => Some(found?),
    };
    let draw = |outcome| verify::page(member.frame(), (&id, doc.as_ref()), typed.clone(), outcome);
    let text = Some(typed.trim_start_matches('\u{feff}').trim()).filter(|text| !text.is_empty());
    let parsed = text.map(|text| input::parse::<Signed<Checkpoint>>(text.as_bytes())).transpose();
    let Ok(checkpoint) = parsed else {
        return refused(
            Error::invalid("that is not a checkpoint; paste the whole of the file"),
            |why| draw(Err(why)),
        );
    };
    let outcome = proof::verify(member.db(), &id, checkpoint.as_ref()).await?;
    match &outcome.problem {
        // That says nothing against the history.
        Some(finding)
            if matches!(
                finding.kind,
                FindingKind::OtherDocument | FindingKind::InvalidCheckpoint
            ) =>
        {
            refused(Error::invalid(&finding.detail), |why| draw(Err(why)))
        }
        _ => page(draw(Ok(outcome))),
    }
}

pub async fn rebuild(Opened { member, doc }: Opened<Admin>) -> PageResult {
    let rebuilt = match rebuild::rebuild(member.db(), &doc.id).await {
        Ok(rebuilt) => rebuilt,
        Err(error) => {
            return refused(holds::explained(&member, &doc.id, error).await?, |why| {
                verify::page(member.frame(), (&doc.id, Some(&doc)), String::new(), Err(why))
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
    let checkpoint = proof::checkpoint(member.db(), &doc.id).await?;
    let text = serde_json::to_vec_pretty(&checkpoint).map_err(Error::backend)?;
    let name = file_name("checkpoint", &format!("{}-{}", doc.id, checkpoint.statement.seq), "json");
    Ok(attachment(&name, "application/json", stream::iter([Ok(text.into())])))
}

pub async fn export(Opened { member, doc }: Opened<Reader>) -> PageResult {
    let name = file_name("document", doc.id.as_str(), "jsonl");
    let pieces = archive::export(member.documents().await?, Selection::One(doc.id)).await?;
    Ok(attachment(&name, MEDIA_TYPE, pieces))
}
