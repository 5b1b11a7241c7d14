//! What a timeline needs of a segment: its stretches, each with the numbers of its actors.

use annals_model::{Seq, Timestamp, format::restore, timeline::Stretch};

use super::{Record, put, take};
use crate::postgres::log::actors::ActorNo;

/// Its entries, the milliseconds before it and within it, its actors, and a restored version.
type Stored = (u64, i64, i64, Vec<ActorNo>, Option<u64>);

/// Whether an entry that records a version is a restore depends on its actor, who may yet be erased.
pub fn encode(records: &[Record]) -> Vec<u8> {
    let (mut stretches, mut blob, mut clock) = (Vec::new(), Vec::new(), 0);
    for Record { seq, at, actor, patches } in records {
        Stretch::push(&mut stretches, *seq, *at, *actor, restore::recorded_in(patches));
    }
    for it in stretches {
        let (first, last) = (it.first_at.millis(), it.last_at.millis());
        let stored: Stored = (
            it.to.since(it.from),
            first - clock,
            last - first,
            Vec::from_iter(it.authors),
            it.restored_from.map(Seq::get),
        );
        put(&mut blob, stored);
        clock = last;
    }
    blob
}

/// `None` unless they are the stretches of the entries in `(after, to]`.
pub fn decode(mut blob: &[u8], mut after: Seq, to: Seq) -> Option<Vec<Stretch<ActorNo>>> {
    let (mut stretches, mut clock) = (Vec::new(), 0_i64);
    while !blob.is_empty() {
        let (count, pause, length, actors, restored): Stored = take(&mut blob)?;
        let first = clock.checked_add(pause)?;
        clock = first.checked_add(length)?;
        let from = after;
        after = from.plus(Some(count).filter(|count| (1..=to.since(from)).contains(count))?);
        stretches.push(Stretch {
            from,
            to: after,
            first_at: Timestamp::from_millis(first).ok()?,
            last_at: Timestamp::from_millis(clock).ok()?,
            authors: actors.into_iter().collect(),
            restored_from: restored.map(Seq::new).transpose().ok()?,
        });
    }
    (after == to).then_some(stretches)
}
