//! Writing out one document's entries. Where they are chained, the chain is followed on the way,
//! so that an export never ends in a signature on a forgery.

use annals_model::{
    Budget, Entry, Seq,
    archive::{ChainLine, Line},
    chain::{ActorProof, Walk},
};

use super::export::Output;
use crate::{Error, Result, room::work, storage::DocReader};

const PAGE: Budget = Budget { entries: 4096, bytes: 1 << 20 };

type Chained = (Entry, Option<ActorProof>);

/// A place in a document's log, which is read in pages however close its snapshots lie.
pub(super) struct Log {
    pub at: Seq,
    fetched: std::vec::IntoIter<Chained>,
    /// The walk has passed all that was fetched.
    chain: Option<(ChainLine, Walk)>,
    /// What the last `actor` line said.
    actor: Option<ActorProof>,
}

impl Log {
    /// At the floor, after writing the `chain` line.
    pub async fn start(reader: &mut dyn DocReader, out: &mut Output) -> Result<Self> {
        let (at, line) = (reader.doc().earliest_seq, reader.chain()?);
        if let Some(line) = line {
            out.push(0, Line::Chain(line)).await?;
        }
        for receipt in reader.redactions().await? {
            out.push(0, Line::Redaction(Box::new(receipt))).await?;
        }
        let chain = line.map(|line| (line, Walk::new(at, line.start_hash, None)));
        Ok(Self { at, fetched: Vec::new().into_iter(), chain, actor: None })
    }

    pub async fn write_through(
        &mut self,
        seq: Seq,
        reader: &mut dyn DocReader,
        out: &mut Output,
    ) -> Result<()> {
        while self.at < seq {
            if self.fetched.len() == 0 {
                self.fetch(reader).await?;
            }
            let next = self.at.next()?;
            let (entry, actor) = (self.fetched.next().filter(|(entry, _)| entry.seq == next))
                .ok_or_else(|| Error::Corrupt(format!("entry {next} is missing")))?;
            if let Some(proof) = actor.filter(|_| actor != self.actor) {
                out.push(0, Line::Actor(proof)).await?;
            }
            (self.at, self.actor) = (next, actor);
            out.push(entry.size(), Line::Entry(entry.into())).await?;
        }
        Ok(())
    }

    async fn fetch(&mut self, reader: &mut dyn DocReader) -> Result<()> {
        let head = reader.doc().head_seq;
        let (page, chain) = (reader.chained_entries(self.at, head, PAGE).await?, self.chain);
        let bytes = page.iter().map(|(entry, _)| entry.size()).sum();
        let follow = move || -> Result<_> {
            let chain = chain.map(|(line, walk)| follow(line, walk, &page)).transpose()?;
            Ok((chain, page.into_iter()))
        };
        (self.chain, self.fetched) = work::compute(bytes, follow).await??;
        Ok(())
    }
}

fn follow(line: ChainLine, mut walk: Walk, page: &[Chained]) -> Result<(ChainLine, Walk)> {
    let forged = || Error::Corrupt("the log was changed outside Annals".into());
    for (entry, actor) in page {
        walk.step(entry, actor.ok_or_else(forged)?);
    }
    if walk.seq == line.head_seq && walk.link != line.head_hash {
        return Err(forged());
    }
    Ok((line, walk))
}
