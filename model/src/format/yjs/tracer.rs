//! A Yjs document's log, for a search. Its layout has every unit's place and lifetime already.

use std::{collections::BTreeMap, ops::Range};

use super::{
    YjsPatch,
    history::History,
    layout::{self, Layout, Members},
    wire::{Anchor, Block, Content, Id, IdRange, Shape, Update, strings, tag},
};
use crate::{
    InputError, Json, Patches, Purpose,
    search::{ALIVE, EDGE, Fill, MASK, Marked, Node, OBJECT, Piece, TextLog, Tracer, malformed},
};

pub struct YjsTracer {
    history: History,
    laid_out: LaidOut,
}

#[derive(Default)]
struct LaidOut {
    pieces: Vec<Piece>,
    /// The index of each piece of text, by its first id.
    texts: BTreeMap<Id, usize>,
    /// The latest version's values that have the passage, each with the id on its right.
    values: Vec<(Id, Option<Id>, Content)>,
    /// The latest version's text nodes of Lexical: a map, and the pieces of text after it.
    nodes: Vec<(Id, Vec<usize>)>,
}

impl Default for YjsTracer {
    fn default() -> Self {
        Self {
            history: History::new(Update::default(), Purpose::Blame),
            laid_out: LaidOut::default(),
        }
    }
}

fn decode(json: &Node, log: &mut TextLog) -> Result<Update, InputError> {
    let token = json.token().ok_or_else(malformed)?;
    log.skip(json);
    let text = if token.raw.contains('\\') { token.text() } else { token.raw.to_owned() };
    Ok(if text.is_empty() { Update::default() } else { YjsPatch(text).decode()?.0 })
}

/// What one update both inserts and deletes has the tick between.
fn life(piece: &layout::Piece) -> Range<u32> {
    let born = 2 * piece.born as u32;
    born..piece.died.map_or(ALIVE, |died| (2 * died as u32).max(born + 1))
}

impl LaidOut {
    fn add(&mut self, layout: &Layout, members: &Members, log: &mut TextLog) {
        self.add_list(layout, &members.children, log);
        members.keys.values().for_each(|values| self.add_list(layout, values, log));
    }

    fn add_list(&mut self, layout: &Layout, list: &[layout::Piece], log: &mut TextLog) {
        let mut node = None;
        for (index, piece) in list.iter().enumerate() {
            let (block, life, start) = (&*piece.block, life(piece), log.end());
            if piece.is_present() && piece.shape().is_some() {
                node = (piece.shape() == Some(Shape::Map)
                    && layout.members(piece).keys.contains_key("__type"))
                .then_some(self.nodes.len());
                self.nodes.extend(node.map(|_| (block.id, Vec::new())));
            }
            match &block.content {
                Content::Text(text) => {
                    log.units.extend(text);
                    self.texts.insert(block.id, self.pieces.len());
                    if let Some(node) = node.filter(|_| piece.is_present()) {
                        self.nodes[node].1.push(self.pieces.len());
                    }
                    self.pieces.push(Piece { units: start..log.end(), life });
                }
                Content::Type(..) => {
                    let edge = Piece { units: log.sign(EDGE), life };
                    self.pieces.push(edge.clone());
                    self.add(layout, layout.members(piece), log);
                    self.pieces.push(edge);
                }
                Content::Values(values) => {
                    for (id, value) in
                        (block.id.clock..).map(|clock| block.id.at(clock)).zip(values)
                    {
                        let next =
                            Some(id.at(id.clock + 1)).filter(|next| next.clock < block.end());
                        let next = next.or(list.get(index + 1).map(|next| next.block.id));
                        self.add_value(
                            (id, next),
                            Content::Values(vec![value.clone()]),
                            &life,
                            log,
                        );
                    }
                }
                Content::Atom(kind, _) => {
                    self.add_value(
                        (block.id, list.get(index + 1).map(|next| next.block.id)),
                        block.content.clone(),
                        &life,
                        log,
                    );
                    if *kind == tag::EMBED {
                        self.pieces.push(Piece { units: log.sign(OBJECT), life });
                    }
                }
                Content::Deleted(_) => {}
            }
        }
    }

    fn add_value(
        &mut self,
        (id, next): (Id, Option<Id>),
        mut value: Content,
        life: &Range<u32>,
        log: &mut TextLog,
    ) {
        let has_passage = strings::replace(&mut value, &mut |text| {
            log.value(text, life.clone()).then(|| log.passage.replace_in(text, Fill::Nothing))?
        });
        if has_passage && life.end == ALIVE {
            self.values.push((id, next, value));
        }
    }

    /// The number of the unit of text that has this id.
    fn unit(&self, id: Id) -> Option<u32> {
        let (first, index) = self.texts.range(id.at(0)..=id).next_back()?;
        self.pieces[*index].units.clone().nth((id.clock - first.clock) as usize)
    }
}

impl Tracer for YjsTracer {
    fn open(&mut self, snapshot: &Node, log: &mut TextLog) -> Result<(), InputError> {
        self.apply(snapshot, log)
    }

    fn apply(&mut self, patch: &Node, log: &mut TextLog) -> Result<(), InputError> {
        self.history.record(decode(patch, log)?, log.tick as usize / 2);
        Ok(())
    }

    fn pieces(&mut self, log: &mut TextLog) -> Vec<Piece> {
        let layout = self.history.layout();
        self.laid_out = LaidOut::default();
        log.start_over();
        for (_, root) in layout.roots() {
            self.laid_out.add(&layout, root, log);
            self.laid_out.pieces.push(Piece { units: log.sign(OBJECT), life: 0..ALIVE });
        }
        self.laid_out.pieces.clone()
    }

    /// A value that has the passage is written again without it, in the same place.
    fn deletion(
        &self,
        _: &TextLog,
        marked: &Marked,
        entropy: u64,
    ) -> Result<Option<Patches>, InputError> {
        let (LaidOut { pieces, texts, values, nodes }, mut update) =
            (&self.laid_out, Update::default());
        for (id, piece) in texts
            .iter()
            .map(|(id, index)| (id, &pieces[*index]))
            .filter(|(_, it)| it.life.end == ALIVE)
        {
            let clocks =
                (id.clock..).zip(piece.units.clone()).filter(|(_, unit)| marked.has(*unit));
            update
                .deletes
                .extend(clocks.map(|(clock, _)| IdRange::new(id.client, clock..clock + 1)));
        }
        // Open editors of Lexical go astray if a node is left with no text.
        for (id, own) in nodes.iter().filter(|(_, own)| !own.is_empty()) {
            if own.iter().flat_map(|index| pieces[*index].units.clone()).all(|it| marked.has(it)) {
                update.deletes.push(IdRange::new(id.client, id.clock..id.clock + 1));
            }
        }
        let writer = self.history.unused_client(entropy);
        for (clock, (id, next, cleaned)) in (0..).zip(values) {
            update.deletes.push(IdRange::new(id.client, id.clock..id.clock + 1));
            update.blocks.push(Block::new(
                writer.at(clock),
                Anchor::Between(Some(*id), *next),
                cleaned.clone(),
            ));
        }
        update.normalize();
        (!update.deletes.is_empty()).then(|| Patches::of(&[YjsPatch::of(&update)])).transpose()
    }

    /// By id, since several updates may carry the same block.
    fn mask(&self, json: &str, log: &TextLog, marked: &Marked) -> Result<Option<Json>, InputError> {
        let (mut update, mut is_changed) =
            (YjsPatch::of_snapshot(&Json::parse(json)?)?.decode()?.0, false);
        for Block { id, content, .. } in &mut update.blocks {
            let Content::Text(text) = content else {
                is_changed |=
                    strings::replace(content, &mut |text| log.passage.replace_in(text, Fill::Mask));
                continue;
            };
            // A block that still waits for another is not laid out, so only a whole passage shows.
            let whole = log.passage.find_in(text);
            for (index, unit) in
                text.iter_mut().enumerate().filter(|(_, unit)| **unit != u16::from(b'\n'))
            {
                let is_marked = self
                    .laid_out
                    .unit(id.at(id.clock + index as u32))
                    .is_some_and(|it| marked.has(it));
                let next = whole.get(whole.partition_point(|range| range.end <= index));
                if is_marked || next.is_some_and(|range| range.start <= index) {
                    (*unit, is_changed) = (MASK, true);
                }
            }
        }
        update.blocks.sort_by_key(|block| block.id);
        update.deletes.sort();
        is_changed.then(|| Json::of(&YjsPatch::of(&update))).transpose()
    }
}
