//! A document's history as versions that make themselves.

use std::collections::BTreeMap;

use annals_model::{
    DocId, Page, PageRequest, Seq, VersionName,
    timeline::{Contributor, Stretch, TimelineItem},
};

use super::Documents;
use crate::{
    Error, Result,
    storage::{DocReader, last_stretches},
};

type Names = BTreeMap<Seq, Vec<VersionName>>;

impl Documents {
    /// Newest first, from the version `page.after` down. It tells no content, and so is not audited.
    pub async fn timeline(
        &self,
        id: &DocId,
        page: PageRequest<Seq>,
    ) -> Result<Page<TimelineItem, Seq>> {
        let names = self.names(id).await?;
        let mut reader = self.reader(id).await?;
        let (floor, head) = (reader.doc().earliest_seq, reader.doc().head_seq);
        let (mut to, mut items) =
            (page.after.map_or(head, |after| after.min(head)), Vec::<Stretch<_>>::new());
        // An item is whole only once the one before it has begun.
        while to > floor && items.len() <= page.limit {
            let stretches = reader.stretches_before(to).await?;
            to = stretches.first().map_or(floor, |first| first.from);
            for stretch in stretches.into_iter().rev() {
                for mut part in cut_at_names(&mut *reader, stretch, &names).await?.into_iter().rev()
                {
                    let goes_on = |next: &mut Stretch<_>| {
                        next.restored_from.is_none()
                            && part.goes_on_at(next.first_at)
                            && !names.contains_key(&part.to)
                    };
                    if let Some(next) = items.pop_if(goes_on) {
                        part.absorb(next);
                    }
                    items.push(part);
                }
                if items.len() > page.limit {
                    break;
                }
            }
        }
        let named = items.into_iter().map(|item| {
            let names = names.get(&item.to).cloned().unwrap_or_default();
            item.named(names)
        });
        Ok(Page::cut(named, page.limit, |item| item.from_seq))
    }

    async fn names(&self, id: &DocId) -> Result<Names> {
        let (mut names, mut after) = (Names::new(), None);
        loop {
            let page = match self.storage.list_versions(id, PageRequest::after(after)).await {
                Err(Error::Unsupported(_)) => return Ok(names),
                page => page?.ok_or(Error::DocNotFound)?,
            };
            page.items.into_iter().for_each(|it| names.entry(it.seq).or_default().push(it.name));
            after = page.next;
            if after.is_none() {
                return Ok(names);
            }
        }
    }
}

/// Only the entries tell who wrote on each side of a name.
async fn cut_at_names(
    reader: &mut dyn DocReader,
    stretch: Stretch<Contributor>,
    names: &Names,
) -> Result<Vec<Stretch<Contributor>>> {
    let inside = Vec::from_iter(names.range(stretch.from.plus(1)..stretch.to).map(|(seq, _)| *seq));
    if inside.is_empty() {
        return Ok(vec![stretch]);
    }
    let (mut parts, mut from) = (Vec::new(), stretch.from);
    for to in inside.into_iter().chain([stretch.to]) {
        parts.extend(last_stretches(reader, from, to).await?);
        from = to;
    }
    Ok(parts)
}
