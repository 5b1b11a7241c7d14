//! A JSON document's log, for a search. Each string is a text of its own.
//!
//! Typing replaces a string with a longer or a shorter one. What the two share is then the same text.

use std::{collections::HashMap, ops::Range};

use serde_json::json;

use crate::{
    InputError, Patches,
    search::{ALIVE, Marked, Node, OBJECT, Piece, Sequence, TextLog, Token, Tracer, malformed},
};

type Outcome<T = ()> = Result<T, InputError>;

/// What a value that is copied counts as, in the work of a search.
const COPY_WORK: usize = 200;

#[derive(Default)]
pub struct JsonTracer {
    root: Cell,
    strings: Strings,
}

/// A value, as far as it takes to find its strings.
#[derive(Default)]
enum Cell {
    String(usize),
    Array(Vec<Self>),
    Object(HashMap<String, Self>),
    #[default]
    Other,
}

/// Every string that the document has had.
#[derive(Default)]
struct Strings(Vec<Sequence>);

impl Strings {
    fn add(&mut self, units: impl IntoIterator<Item = Range<u32>>, tick: u32) -> Outcome<Cell> {
        let (mut sequence, mut at) = (Sequence::default(), 0);
        for range in units {
            at += range.len();
            sequence.insert(at - range.len(), range, tick)?;
        }
        self.0.push(sequence);
        Ok(Cell::String(self.0.len() - 1))
    }

    fn end(&mut self, cell: Cell, tick: u32) -> Outcome {
        match cell {
            Cell::String(index) => {
                let width = self.0[index].present().map(|range| range.len()).sum();
                self.0[index].delete(0, width, tick).map(drop)
            }
            Cell::Array(items) => items.into_iter().try_for_each(|it| self.end(it, tick)),
            Cell::Object(members) => members.into_values().try_for_each(|it| self.end(it, tick)),
            Cell::Other => Ok(()),
        }
    }

    fn copy(&mut self, cell: &Cell, log: &mut TextLog) -> Outcome<Cell> {
        log.spend(COPY_WORK)?;
        Ok(match cell {
            Cell::String(index) => {
                let units = Vec::from_iter(self.0[*index].present());
                log.spend(units.iter().map(|range| 8 + range.len()).sum())?;
                self.add(units, log.tick)?
            }
            Cell::Array(items) => {
                Cell::Array(items.iter().map(|it| self.copy(it, log)).collect::<Outcome<_>>()?)
            }
            Cell::Object(members) => {
                let copies = members.iter().map(|(key, it)| Ok((key.clone(), self.copy(it, log)?)));
                Cell::Object(copies.collect::<Outcome<_>>()?)
            }
            Cell::Other => Cell::Other,
        })
    }

    /// Whether one insertion or one deletion turns the string into `token`. If so, it makes that.
    fn edit(&mut self, index: usize, token: Token, log: &mut TextLog) -> Outcome<bool> {
        let (sequence, new) = (&mut self.0[index], Vec::from_iter(token.units()));
        let old = Vec::from_iter(sequence.present().flat_map(|range| log.read(range)).copied());
        let shorter = old.len().min(new.len());
        let start = old.iter().zip(&new).take_while(|(a, b)| a == b).count();
        if !old.iter().rev().take(shorter - start).eq(new.iter().rev().take(shorter - start)) {
            return Ok(false);
        }
        let first = log.end();
        log.units.extend(&new[start..start + new.len() - shorter]);
        sequence.delete(start, old.len() - shorter, log.tick)?;
        sequence.insert(start, first..log.end(), log.tick)?;
        log.repeats(token, sequence.present());
        Ok(true)
    }

    /// What `old` becomes when it is replaced with `value`.
    fn assign(&mut self, mut old: Cell, value: &Node, log: &mut TextLog) -> Outcome<Cell> {
        let new = match (&mut old, value) {
            (Cell::String(index), Node::String(token)) if self.edit(*index, *token, log)? => {
                return Ok(old);
            }
            (_, Node::String(token)) => self.add([log.text(*token)], log.tick)?,
            (old, Node::Array(items)) => {
                let mut olds =
                    if let Cell::Array(olds) = old { &mut olds[..] } else { &mut [] }.iter_mut();
                let assigned = items.iter().map(|it| {
                    self.assign(olds.next().map(std::mem::take).unwrap_or_default(), it, log)
                });
                Cell::Array(assigned.collect::<Outcome<_>>()?)
            }
            (old, Node::Object(members)) => {
                let mut assigned = HashMap::new();
                for (key, value) in members {
                    log.key(*key);
                    let before =
                        if let Cell::Object(olds) = old { olds.remove(&key.text()) } else { None };
                    let cell = self.assign(before.unwrap_or_default(), value, log)?;
                    self.end(assigned.insert(key.text(), cell).unwrap_or_default(), log.tick)?;
                }
                Cell::Object(assigned)
            }
            (_, Node::Other(_)) => Cell::Other,
        };
        self.end(old, log.tick).map(|()| new)
    }
}

fn steps(operation: &Node, name: &str) -> Outcome<Vec<String>> {
    let pointer = operation.string(name).ok_or_else(malformed)?.text();
    Ok(pointer.split('/').skip(1).map(|step| step.replace("~1", "/").replace("~0", "~")).collect())
}

impl Cell {
    fn find(&mut self, path: &[String]) -> Outcome<&mut Self> {
        let found = path.iter().try_fold(self, |cell, step| match cell {
            Self::Array(items) => items.get_mut(step.parse::<usize>().ok()?),
            Self::Object(members) => members.get_mut(step),
            _ => None,
        });
        found.ok_or_else(malformed)
    }

    /// Where `add` puts a value. In an array it is new, and else it may hold the value before.
    fn slot(&mut self, path: &[String]) -> Outcome<&mut Self> {
        let Some((last, parent)) = path.split_last() else { return Ok(self) };
        match self.find(parent)? {
            Self::Array(items) => {
                let index = last.parse().unwrap_or(usize::MAX).min(items.len());
                Ok(items.insert_mut(index, Self::Other))
            }
            Self::Object(members) => Ok(members.entry(last.clone()).or_default()),
            _ => Err(malformed()),
        }
    }

    fn remove(&mut self, path: &[String]) -> Outcome<Self> {
        let Some((last, parent)) = path.split_last() else { return Ok(std::mem::take(self)) };
        let removed = match self.find(parent)? {
            Self::Array(items) => last
                .parse()
                .ok()
                .filter(|index| *index < items.len())
                .map(|index| items.remove(index)),
            Self::Object(members) => members.remove(last),
            _ => None,
        };
        removed.ok_or_else(malformed)
    }

    fn each_string(&self, pointer: &str, visit: &mut dyn FnMut(&str, usize)) {
        match self {
            Self::String(index) => visit(pointer, *index),
            Self::Array(items) => (0..).zip(items).for_each(|(index, it): (usize, _)| {
                it.each_string(&format!("{pointer}/{index}"), visit)
            }),
            Self::Object(members) => members.iter().for_each(|(key, it)| {
                it.each_string(
                    &format!("{pointer}/{}", key.replace('~', "~0").replace('/', "~1")),
                    visit,
                );
            }),
            Self::Other => {}
        }
    }
}

impl Tracer for JsonTracer {
    fn open(&mut self, snapshot: &Node, log: &mut TextLog) -> Outcome {
        self.strings.assign(Cell::Other, snapshot, log).map(|root| self.root = root)
    }

    fn apply(&mut self, operation: &Node, log: &mut TextLog) -> Outcome {
        let (Self { root, strings }, path) = (self, steps(operation, "path")?);
        let op = operation.string("op").ok_or_else(malformed)?.text();
        let moved = match op.as_str() {
            "remove" => return strings.end(root.remove(&path)?, log.tick),
            "move" => root.remove(&steps(operation, "from")?)?,
            "copy" => strings.copy(root.find(&steps(operation, "from")?)?, log)?,
            // A test spells out the value that is there.
            _ => {
                let cell = if op == "add" { root.slot(&path)? } else { root.find(&path)? };
                *cell = strings.assign(
                    std::mem::take(cell),
                    operation.get("value").ok_or_else(malformed)?,
                    log,
                )?;
                return Ok(());
            }
        };
        strings.end(std::mem::replace(root.slot(&path)?, moved), log.tick)
    }

    fn pieces(&mut self, log: &mut TextLog) -> Vec<Piece> {
        let between = Piece { units: log.sign(OBJECT), life: 0..ALIVE };
        self.strings.0.iter().flat_map(|it| it.pieces().chain([&between])).cloned().collect()
    }

    fn deletion(&self, log: &TextLog, marked: &Marked, _: u64) -> Outcome<Option<Patches>> {
        let mut operations = Vec::new();
        self.root.each_string("", &mut |path, index| {
            let present = || self.strings.0[index].present();
            if present().any(|units| marked.has_any(&units)) {
                let kept = present().flatten().filter(|unit| !marked.has(*unit));
                let value = String::from_utf16_lossy(&Vec::from_iter(
                    kept.map(|it| log.units[it as usize]),
                ));
                operations.push(json!({"op": "replace", "path": path, "value": value}));
            }
        });
        Patches::of_some(&operations)
    }
}
