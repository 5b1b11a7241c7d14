//! What of a source log fits into a log without gaps, and what to say about the rest. No I/O.

use annals_model::Seq;

use super::{
    report::seqs,
    source::{Outline, Seqs},
    stored::Kept,
};

pub const START_OVER: &str =
    "erase the document in Annals and run again with --recreate and --only for it";

/// The versions of a new document: from a snapshot, through unbroken entries, to the head.
/// If no snapshot leads to the head, then only `up_to_gaps` gives any.
pub fn first_span(doc: &Outline, up_to_gaps: bool) -> Option<Seqs> {
    let end = reach(doc, *doc.snapshots.last()?);
    let last_missing = doc.missing.iter().rfind(|gap| *gap.start() <= end);
    let last_missing = last_missing.map_or(Seq::ZERO, |gap| end.min(*gap.end()));
    let start = *doc.snapshots.iter().find(|seq| **seq >= last_missing)?;
    (end == doc.head || up_to_gaps).then_some(start..=end)
}

/// The last version that the source's entries lead to from `from`.
pub fn reach(doc: &Outline, from: Seq) -> Seq {
    let gap = doc.missing.iter().find(|gap| *gap.end() > from);
    gap.map_or(doc.head, |gap| gap.start().minus(1)).max(from)
}

/// The missing entries after `seq`.
fn missing_after(doc: &Outline, seq: Seq) -> impl Iterator<Item = Seqs> {
    let later = doc.missing.iter().filter(move |gap| *gap.end() > seq);
    later.map(move |gap| seq.plus(1).max(*gap.start())..=*gap.end())
}

/// The entries that the source lacks after its first snapshot. Those before it were pruned.
pub fn gaps(doc: &Outline) -> Vec<Seqs> {
    doc.snapshots.first().map_or(Vec::new(), |first| missing_after(doc, *first).collect())
}

/// What missing rows have kept out of Annals, and what can be done about it.
pub fn faults(doc: &Outline, kept: Option<&Kept>) -> Vec<String> {
    let first_entry = doc.missing.first().filter(|gap| gap.start().get() == 1);
    let base = first_entry.map_or(Seq::ZERO, |gap| *gap.end());
    let (Some(&first), Some(&latest)) = (doc.snapshots.first(), doc.snapshots.last()) else {
        return vec![format!(
            "the source has no snapshot for its entries to start from; add its content at seq \
             {base} to collab_snapshots and run again"
        )];
    };
    let (head, gaps, mut faults) = (doc.head, gaps(doc), Vec::new());
    let blocking = Vec::from_iter(missing_after(doc, kept.map_or(latest, |kept| kept.head)));
    let earliest = kept.map_or(latest, |kept| kept.earliest);
    let earlier = gaps.iter().filter(|gap| *gap.start() <= earliest);
    let earlier = Vec::from_iter(earlier.map(|gap| *gap.start()..=earliest.min(*gap.end())));

    if !earlier.is_empty() {
        let outcome = match kept {
            Some(_) => format!(
                ", so its history in Annals starts at seq {earliest}, not {first}; to have all of \
                 it, put the missing rows back from a backup, {START_OVER}"
            ),
            None => " before its last snapshot; put those rows back from a backup".to_owned(),
        };
        faults.push(format!("the source's log has a gap at {}{outcome}", seqs(&earlier)));
    }
    if base.plus(1) < first && kept.is_some_and(|kept| kept.earliest > base) {
        faults.push(format!(
            "the source has entries from seq {} but no snapshot before seq {first}, so those up to \
             it are left out; to have them, add its content at seq {base} to collab_snapshots, \
             {START_OVER}",
            base.plus(1)
        ));
    }
    if let Some(next) = blocking.first() {
        let cause = match *next.end() <= first {
            true => format!("the source has pruned {}, which Annals lacks", seqs(&blocking)),
            false => format!("the source's log has a gap at {}", seqs(&blocking)),
        };
        let choice = match kept {
            None => format!(
                "add a snapshot at seq {head}, or take it as of seq {} with --up-to-gaps",
                reach(doc, latest)
            ),
            Some(_) if reach(doc, latest) == head => {
                format!("give up the history before them: {START_OVER}")
            }
            Some(_) => format!("add a snapshot at seq {head}, {START_OVER}"),
        };
        faults.push(format!(
            "{cause}, so seq {head} cannot be reached; put the missing rows back from a backup and \
             run again, or {choice}"
        ));
    }
    faults
}
