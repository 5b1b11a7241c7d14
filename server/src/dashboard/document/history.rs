//! A version under its timeline, and restoring it.

use annals_model::{AgentId, At, UserId, governance::Subject};
use annals_store::{Error, VersionView, postgres::governance::holds::holds_on};
use annals_web::{
    pages::document::{
        agents::AgentShares,
        history::{self, History, Survey},
    },
    reading::{
        AuthorColours, AuthorFilter, Colouring, Position, Saved, Scene, Surroundings, write,
    },
};
use axum::Json;
use serde::Deserialize;

use super::{Opened, drawn, moment, restore::RestoreForm};
use crate::{
    api::problem::Problem,
    dashboard::{
        comments,
        extract::{Admin, Form, Query, Reader},
        reply::{PageResult, large_page},
    },
};

#[derive(Default, Deserialize)]
pub struct Asked {
    seq: Option<String>,
    time: Option<String>,
    author: Option<UserId>,
    agent: Option<AgentId>,
}

impl Asked {
    fn only(self) -> Option<AuthorFilter> {
        self.agent.map(AuthorFilter::Agent).or(self.author.map(AuthorFilter::User))
    }

    fn at(&self) -> Result<At, Error> {
        Ok(match (&self.seq, &self.time) {
            (Some(_), Some(_)) => return Err(Error::invalid("give a version or a time, not both")),
            (Some(seq), None) => At::Seq(moment::version(seq)?),
            (None, Some(time)) => At::Time(moment::time(time)?),
            (None, None) => At::Head,
        })
    }
}

impl<R> Opened<R> {
    async fn version_view(&self, at: At) -> PageResult<Result<VersionView, Error>> {
        Ok(self.member.documents().await?.version_view(&self.doc.id, at).await)
    }

    async fn scene(
        &self,
        version_view: VersionView,
        colours: AuthorColours,
        only: Option<AuthorFilter>,
    ) -> Result<Scene, Error> {
        let VersionView { seq, edit, content, saved } = version_view;
        let saved = saved.map(|annals_store::Saved { seq, previous, next, has_authors }| Saved {
            seq,
            previous,
            next,
            has_authors,
        });
        drawn(move || {
            let blocks = write(&content, &colours, Colouring::Blame(only.as_ref()));
            let made = edit.map(|edit| (edit.user_id, edit.at));
            Scene { position: Position { seq, made, saved }, blocks }
        })
        .await
    }

    async fn survey(&self, only: Option<AuthorFilter>) -> PageResult<Survey> {
        let documents = self.member.documents().await?;
        let activity = documents.activity(&self.doc.id, self.doc.head_seq).await?;
        let (authors, colours) = self.authors().await?;
        let named = self.named().await?;
        Ok(Survey { doc: self.doc.clone(), activity, authors, colours, named, only })
    }

    async fn history(
        mut self,
        version_view: VersionView,
        asked: Asked,
        refusal: Option<Problem>,
    ) -> PageResult {
        let is_following = refusal.is_none() && matches!(asked.at(), Ok(At::Head));
        let only = asked.only();
        // Someone may have typed since the document was opened.
        self.doc.head_seq = self.doc.head_seq.max(version_view.seq);
        let survey = self.survey(only.clone()).await?;
        let has_agents = survey.authors.iter().any(|author| author.agent.is_some());
        let (version_view, agents) = drawn(move || {
            let agents = has_agents.then(|| AgentShares::of(&version_view.content));
            (version_view, agents.unwrap_or_default())
        })
        .await?;
        let scene = self.scene(version_view, survey.colours.clone(), only).await?;
        let holds = holds_on(self.member.db(), Subject::Document(&self.doc.id)).await?;
        let threads = comments::beside(&self.member, &self.doc.id).await?;
        let embedded = self.member.documents().await?.threads_in_document(&self.doc.id).await?;
        let frame = self.member.frame().clone();
        large_page(refusal, move |refusal| {
            history::page(
                &frame,
                History { survey, scene, agents, is_following, threads, embedded, holds, refusal },
            )
        })
        .await
    }
}

/// Where that version cannot be shown, the nearest one is, with the reason.
pub async fn show(opened: Opened<Reader>, Query(asked): Query<Asked>) -> PageResult {
    let (refusal, nearest) = match asked.at() {
        Ok(at) => match opened.version_view(at).await? {
            Ok(version_view) => return opened.history(version_view, asked, None).await,
            Err(error) => {
                let nearest = match (&error, at) {
                    (Error::HistoryPruned { earliest }, _) => At::Seq(*earliest),
                    (Error::NotFound(_), At::Time(_)) => At::Seq(opened.doc.earliest_seq),
                    (Error::NotFound(_), _) => At::Head,
                    _ => return Err(error.into()),
                };
                (moment::explained(error, &opened.doc, at), nearest)
            }
        },
        Err(error) => (error.into(), At::Head),
    };
    let version_view = opened.version_view(nearest).await??;
    opened.history(version_view, asked, Some(refusal)).await
}

pub async fn scene(opened: Opened<Reader>, Query(asked): Query<Asked>) -> PageResult<Json<Scene>> {
    let version_view = opened.version_view(asked.at()?).await??;
    let (_, colours) = opened.authors().await?;
    Ok(Json(opened.scene(version_view, colours, asked.only()).await?))
}

pub async fn surroundings(
    opened: Opened<Reader>,
    Query(asked): Query<Asked>,
) -> PageResult<Json<Surroundings>> {
    Ok(Json(opened.survey(asked.only()).await?.surroundings()))
}

pub async fn restore(opened: Opened<Admin>, Form(typed): Form<RestoreForm>) -> PageResult {
    let Some(seq) = typed.seq else {
        return Err(Error::invalid("say which version to restore").into());
    };
    let refusal = match opened.restore(seq.into(), typed).await? {
        Ok(done) => return Ok(done),
        Err(refusal) => refusal,
    };
    let nearest = At::Seq(seq.clamp(opened.doc.earliest_seq, opened.doc.head_seq));
    let version_view = opened.version_view(nearest).await??;
    opened.history(version_view, Asked::default(), Some(refusal)).await
}
