//! Checking snapshots and named versions: their MACs, and that the log gives their content.
//!
//! A MAC alone would pass a snapshot that Annals took while an entry was forged, if that entry was
//! put right afterwards.

use annals_model::{
    Json, PageRequest, Replayer, Seq, Snapshot, VersionInfo,
    governance::{Finding, FindingKind},
};

use super::{ProofResult, unreadable};
use crate::{
    Error, Result,
    postgres::log::{reader::TxReader, snapshots, versions},
    room::Version,
};

impl TxReader {
    /// Returns how many there are.
    pub(super) async fn check_snapshots(&mut self) -> ProofResult<u64> {
        let (floor, head) = (self.row.doc.earliest_seq, self.row.doc.head_seq);
        let fault = |seq, fault: &str| {
            let detail = format!("the snapshot at seq {seq} {fault}");
            Finding::new(FindingKind::SnapshotChanged, detail).at(seq)
        };
        let (mut count, mut pack, mut last, mut version) = (0, None, None, None);
        while let Some(first) = snapshots::pack_after(&mut self.tx, &self.row, pack).await? {
            pack = Some(first);
            for snapshot in self.open_pack(first).await? {
                let seq = snapshot.seq;
                if seq < floor || seq > head || Some(seq) <= last {
                    return Err(fault(seq, "does not belong to the history that is kept").into());
                }
                if last.is_none() && seq > floor {
                    return Err(fault(floor, "is missing").into());
                }
                (count, last) = (count + 1, Some(seq));
                let Some(replayer) = self.replayer() else { continue };
                let replayed = self.replay_to(version.take(), snapshot, replayer).await;
                version = Some(
                    replayed.map_err(unreadable(FindingKind::SnapshotChanged, |it| it.at(seq)))?,
                );
            }
        }
        if count == 0 { Err(fault(floor, "is missing").into()) } else { Ok(count) }
    }

    /// Returns how many there are.
    pub(super) async fn check_versions(&mut self) -> ProofResult<u64> {
        let (mut count, mut after) = (0, None);
        loop {
            let page = (versions::list(&mut self.tx, &self.row, PageRequest::after(after)).await)
                .map_err(unreadable(FindingKind::VersionChanged, |it| it))?;
            for info in page.items {
                let checked = self.check_version(&info).await;
                let place = |it: Finding| Finding { version: Some(info.name), ..it.at(info.seq) };
                checked.map_err(unreadable(FindingKind::VersionChanged, place))?;
                count += 1;
            }
            after = page.next;
            if after.is_none() {
                return Ok(count);
            }
        }
    }

    async fn check_version(&mut self, VersionInfo { name, seq, .. }: &VersionInfo) -> Result<()> {
        let stored = versions::find(&mut self.tx, &self.row, name).await?;
        let stored = stored.filter(|_| *seq <= self.row.doc.head_seq).ok_or_else(|| {
            Error::Corrupt(format!("the named version at seq {seq} lies past the head"))
        })?;
        match self.replayer().filter(|_| *seq >= self.row.doc.earliest_seq) {
            Some(replayer) => {
                let version = Version::read(self, replayer, *seq).await?;
                compare(version, stored.state, "named version").await
            }
            None => Ok(()),
        }
    }

    /// A pack has one MAC, so a change can lie in any of its snapshots.
    async fn open_pack(&mut self, first: Seq) -> ProofResult<Vec<Snapshot>> {
        let opened = snapshots::packed_snapshots(&mut self.tx, &self.row, first).await;
        let last = match opened {
            Err(Error::Corrupt(_)) => {
                snapshots::last_in_pack_at(&mut self.tx, &self.row, first).await.ok().flatten()
            }
            _ => None,
        };
        let place = |it: Finding| it.within(first, last.unwrap_or(first).max(first));
        opened.map_err(unreadable(FindingKind::SnapshotChanged, place))
    }

    /// Checks `snapshot` against the version before, and goes on from the snapshot, as reads do.
    async fn replay_to(
        &mut self,
        before: Option<Version>,
        snapshot: Snapshot,
        replayer: Replayer,
    ) -> Result<Version> {
        if let Some(before) = before {
            let version = before.read_on(self, snapshot.seq).await?;
            compare(version, snapshot.state.clone(), "snapshot").await?;
        }
        Version::open(replayer, snapshot).await
    }

    pub(crate) fn replayer(&self) -> Option<Replayer> {
        self.row.doc.format.replayer().ok().flatten()
    }
}

async fn compare(version: Version, state: Json, what: &str) -> Result<()> {
    let seq = version.seq();
    match matches(version, state).await? {
        (_, true) => Ok(()),
        _ => Err(Error::Corrupt(format!("the {what} at seq {seq} is not what the entries give"))),
    }
}

/// Hands `version` back, and tells whether `state` has its content.
pub(crate) async fn matches(version: Version, state: Json) -> Result<(Version, bool)> {
    let (version, is_same) = version.matches(state).await?;
    Ok((version, is_same == Ok(true)))
}
