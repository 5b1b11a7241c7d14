//! Crediting each part of a version to its writer.

use super::{Attribution, credits::assign_credits, stamp_of};
use crate::content::{Content, Credit, Edit, Origin, Reading, drop_first_break};

impl Attribution {
    pub(super) fn blame(&self, Reading { nodes, flat }: Reading) -> Content {
        let who = |edit: &Edit| (edit.user_id.clone(), edit.candidates.clone());
        let credits = self.parts(&flat, flat.all()).map(|part| {
            let writer = self.edit(stamp_of(part.source));
            let placed = self.edit(part.placed).filter(|placed| {
                part.placed != stamp_of(part.source)
                    && who(placed) != writer.map(who).unwrap_or_default()
            });
            let origin = writer.cloned().map_or(Origin::Base, Origin::Inserted);
            (part.range.end, Credit { placed: placed.cloned().map(Box::new), ..origin.into() })
        });
        let mut nodes = assign_credits(nodes, credits);
        drop_first_break(&mut nodes, &|_| true);
        nodes.into()
    }
}
