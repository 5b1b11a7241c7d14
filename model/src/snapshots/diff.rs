//! What changed between the first snapshot of a sequence and its last.

use super::{
    paint::paint,
    report::Report,
    sequence::{Segment, Sequence, Source},
    weave::{Earlier, weave},
};
use crate::{
    Limit,
    content::{Content, Credit, Origin},
};

impl Sequence {
    /// The latest snapshot, with what is new in it and what the first one lost.
    ///
    /// Panics unless the sequence was made for [`Purpose::Diff`](crate::Purpose::Diff).
    pub fn diff(mut self) -> Result<Content, Limit> {
        let (base_nodes, base) = self.base.take().expect("a diff keeps its first snapshot");
        self.check_candidates()?;
        let Self { nodes, flat, segments, forgotten, edits, mut formats, .. } = self;
        let shown = segments.partition_point(|segment| segment.removed.is_none());
        let (present, removed) = segments.split_at(shown);

        let (mut then, mut now, mut kept_ends) = (Vec::new(), Vec::new(), Vec::new());
        for (segment, is_kept) in present.iter().zip(in_place(present)) {
            let credit = match (segment.source, segment.placed.filter(|_| !is_kept)) {
                (Source::Step(step), _) => Origin::Inserted(edits[step].clone()).into(),
                (Source::Base(start), Some(step)) => {
                    let moved = |origin: Origin| Credit { moved: true, ..origin.into() };
                    let end = start + segment.range.len();
                    then.push((end, moved(Origin::Deleted(edits[step].clone()))));
                    moved(Origin::Inserted(edits[step].clone()))
                }
                (Source::Base(start), None) => {
                    then.push((start + segment.range.len(), Credit::default()));
                    kept_ends.push((start + segment.range.len(), segment.range.end));
                    Credit::default()
                }
            };
            now.push((segment.range.end, credit));
        }
        for segment in removed.iter().chain(&forgotten) {
            if let (Source::Base(start), Some(step)) = (segment.source, segment.removed) {
                then.push((start + segment.range.len(), Origin::Deleted(edits[step].clone()).into()));
            }
        }
        then.sort_unstable_by_key(|(end, _)| *end);

        let (later, mut report) = (paint(nodes, &now), Report::default());
        report.formatting(&mut formats, (&base, &flat), present, &edits, &later)?;
        let earlier = Earlier { text: &base.text, credits: &then, kept_ends: &kept_ends };
        let nodes = weave(earlier, paint(base_nodes, &then), later);
        report.objects(&nodes, &mut Vec::new())?;
        Ok(Content { nodes, properties: report.finish() })
    }
}

/// For each segment, whether it is from the first snapshot and in its old place. That includes text
/// that was removed or moved, and then put back.
fn in_place(segments: &[Segment]) -> Vec<bool> {
    let start = |segment: &Segment| match segment.source {
        Source::Base(start) => Some(start),
        Source::Step(_) => None,
    };
    let mut unmoved = segments.iter().filter(|it| it.placed.is_none()).filter_map(start).peekable();
    let mut floor = 0;
    let is_kept = |segment: &Segment| {
        let Some(start) = start(segment) else { return false };
        let end = start + segment.range.len();
        let is_kept = match segment.placed {
            None => unmoved.next().is_some(),
            Some(_) => floor <= start && unmoved.peek().is_none_or(|next| end <= *next),
        };
        if is_kept {
            floor = end;
        }
        is_kept
    };
    segments.iter().map(is_kept).collect()
}
