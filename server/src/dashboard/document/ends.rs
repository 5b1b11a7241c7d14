//! The two versions to compare, as a person gives them: by number, by name or by date.

use annals_model::{At, Seq, VersionInfo, VersionName};
use annals_store::{CollabStorage, Documents, Error};
use annals_web::pages::document::compare::{End, Typed};

use super::{Opened, moment};
use crate::api::problem::Problem;

pub(super) struct Finder<'a, R> {
    pub opened: &'a Opened<R>,
    pub documents: &'a Documents,
    pub named: &'a [VersionInfo],
}

impl<R> Finder<'_, R> {
    /// The earlier one first. By default, they enclose the last sitting.
    pub async fn ends(&self, typed: &Typed) -> Result<[End; 2], Problem> {
        let doc = &self.opened.doc;
        let to = match typed.to.trim() {
            "" => self.at(At::Seq(doc.head_seq)).await?,
            to => self.find(to, moment::time(to).ok().map(At::Time)).await?,
        };
        let from = match typed.from.trim() {
            "" if to.seq < doc.earliest_seq => to.clone(),
            "" => {
                let sittings = self.documents.activity(&doc.id, to.seq).await?.sittings;
                self.at(At::Seq(sittings.back().map_or(to.seq, |last| last.from))).await?
            }
            from => {
                // Every change came after a day on which the document did not exist.
                let start =
                    |time| if time < doc.created_at { At::Seq(Seq::ZERO) } else { At::Time(time) };
                self.find(from, moment::time_before(from).ok().map(start)).await?
            }
        };
        Ok(if from.seq <= to.seq { [from, to] } else { [to, from] })
    }

    /// A number is always a seq, and a name comes before a date.
    async fn find(&self, typed: &str, as_date: Option<At>) -> Result<End, Problem> {
        if let Ok(seq) = moment::version(typed) {
            return self.at(At::Seq(seq)).await;
        }
        let Opened { member, doc } = self.opened;
        if let Ok(name) = typed.parse::<VersionName>()
            && let Some(version) = member.storage().named_version(&doc.id, &name).await?
        {
            let at = match version.seq < doc.earliest_seq {
                true => None,
                false => self.at(At::Seq(version.seq)).await?.at,
            };
            return Ok(End { seq: version.seq, at, name: Some(name) });
        }
        let advice = "give a version's number, the name of a named version, or a date such as \
                      2024-05-01 or 2024-05-01 14:30";
        self.at(as_date.ok_or_else(|| Error::invalid(advice))?).await
    }

    async fn at(&self, at: At) -> Result<End, Problem> {
        let doc = &self.opened.doc;
        let name = |seq| self.named.iter().find(|it| it.seq == seq).map(|it| it.name.clone());
        match (self.documents.dated(&doc.id, at).await, at) {
            (Ok((seq, at)), _) => Ok(End { seq, at, name: name(seq) }),
            (Err(Error::HistoryPruned { .. }), At::Seq(seq)) if name(seq).is_some() => {
                Ok(End { seq, at: None, name: name(seq) })
            }
            (Err(error), _) => Err(moment::explained(error, doc, at)),
        }
    }
}
