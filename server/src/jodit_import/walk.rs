//! Going through both sides together, in the byte order of ids, a page at a time.

use std::collections::VecDeque;

use annals_client::{Client, Listed};
use annals_model::DocId;
use futures_util::{StreamExt, TryStreamExt, stream::LocalBoxStream};

use super::{
    source::{Outline, Source},
    stored::Kept,
};

const PAGE: usize = 256;

pub struct Walk<'a> {
    source: Source,
    ids: VecDeque<String>,
    last_id: Option<String>,
    listing: LocalBoxStream<'a, annals_client::Result<Vec<Listed>>>,
    listed: VecDeque<Listed>,
    /// The documents passed so far that the source lacks.
    pub only_in_annals: Vec<DocId>,
}

impl<'a> Walk<'a> {
    pub fn new(source: &Source, client: &'a Client) -> Self {
        Self {
            source: source.clone(),
            ids: VecDeque::new(),
            last_id: None,
            listing: client.list_docs("").fuse().boxed_local(),
            listed: VecDeque::new(),
            only_in_annals: Vec::new(),
        }
    }

    /// The next documents of the source, each with what Annals has under its id.
    pub async fn next(&mut self) -> anyhow::Result<Option<Vec<(Outline, Option<Kept>)>>> {
        if self.ids.is_empty() {
            self.ids = self.source.ids(self.last_id.as_deref()).await?.into();
            self.last_id = self.ids.back().cloned();
        }
        let ids = Vec::from_iter(self.ids.iter().take(PAGE).cloned());
        let Some(last) = ids.last() else {
            self.find(None).await?;
            return Ok(None);
        };
        let outlines = self.source.outlines(&ids).await?;
        let last = outlines.last().map_or(last, |doc| &doc.id);
        while self.ids.pop_front_if(|id| *id <= *last).is_some() {}
        let mut page = Vec::new();
        for doc in outlines {
            let kept = self.find(Some(&doc.id)).await?;
            page.push((doc, kept));
        }
        Ok(Some(page))
    }

    /// Moves the listing on to `id`, or to its end.
    async fn find(&mut self, id: Option<&str>) -> anyhow::Result<Option<Kept>> {
        loop {
            while self.listed.is_empty()
                && let Some(page) = self.listing.try_next().await?
            {
                self.listed = page.into();
            }
            let is_due = |listed: &mut Listed| id.is_none_or(|id| listed.id.as_str() <= id);
            let Some(listed) = self.listed.pop_front_if(is_due) else { return Ok(None) };
            if Some(listed.id.as_str()) == id {
                return Ok(Some(listed.into()));
            }
            self.only_in_annals.push(listed.id);
        }
    }
}
