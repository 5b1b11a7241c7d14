//! The members of an object, in the order in which their keys were added.

use std::sync::Arc;

use indexmap::IndexMap;

use super::Value;

/// Up to so many, a list is searched as quickly as a table, and takes a third of the memory.
const FEW: usize = 8;

#[derive(Clone, Debug)]
pub(super) enum Fields {
    Few(Vec<(Arc<str>, Value)>),
    Many(Box<Table>),
}

#[derive(Clone, Debug, Default)]
pub(super) struct Table {
    /// Each value has its rank in the order, so that a removal need not shift the rest.
    ranked: IndexMap<Arc<str>, (u64, Value)>,
    next_rank: u64,
}

impl Table {
    fn push(&mut self, key: Arc<str>, value: Value) {
        self.ranked.insert(key, (self.next_rank, value));
        self.next_rank += 1;
    }
}

impl Default for Fields {
    fn default() -> Self {
        Self::Few(Vec::new())
    }
}

impl Fields {
    pub fn len(&self) -> usize {
        match self {
            Self::Few(list) => list.len(),
            Self::Many(table) => table.ranked.len(),
        }
    }

    pub fn get(&self, key: &str) -> Option<&Value> {
        match self {
            Self::Few(list) => Some(&list[place(list, key)?].1),
            Self::Many(table) => Some(&table.ranked.get(key)?.1),
        }
    }

    pub fn get_mut(&mut self, key: &str) -> Option<&mut Value> {
        match self {
            Self::Few(list) => place(list, key).map(|place| &mut list[place].1),
            Self::Many(table) => Some(&mut table.ranked.get_mut(key)?.1),
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = (&Arc<str>, &Value)> {
        let (list, mut ranked) = match self {
            Self::Few(list) => (&list[..], Vec::new()),
            Self::Many(table) => (&[][..], Vec::from_iter(&table.ranked)),
        };
        ranked.sort_by_key(|(_, (rank, _))| *rank);
        let ranked = ranked.into_iter().map(|(key, (_, value))| (key, value));
        list.iter().map(|(key, value)| (key, value)).chain(ranked)
    }

    /// `key` must be new.
    pub fn push(&mut self, key: Arc<str>, value: Value) {
        match self {
            Self::Few(list) if list.len() < FEW => {
                list.reserve_exact(1);
                list.push((key, value));
            }
            Self::Few(list) => {
                let mut table = Table::default();
                for (key, value) in list.drain(..).chain([(key, value)]) {
                    table.push(key, value);
                }
                *self = Self::Many(Box::new(table));
            }
            Self::Many(table) => table.push(key, value),
        }
    }

    pub fn remove(&mut self, key: &str) -> Option<Value> {
        match self {
            Self::Few(list) => place(list, key).map(|place| list.remove(place).1),
            Self::Many(table) => Some(table.ranked.swap_remove(key)?.1),
        }
    }
}

fn place(list: &[(Arc<str>, Value)], key: &str) -> Option<usize> {
    list.iter().position(|(own, _)| **own == *key)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_order_outlasts_removals_however_many_there_are() {
        for count in 2..3 * FEW {
            let mut keys = Vec::from_iter((0..count).rev().map(|number| number.to_string()));
            let mut fields = Fields::default();
            keys.iter().for_each(|key| fields.push(key.as_str().into(), key.as_str().into()));
            let first = fields.remove(&keys[0]).unwrap();
            assert_eq!(fields.get(&keys[0]), None);
            fields.push(keys[0].as_str().into(), first);
            keys.rotate_left(1);
            assert_eq!(Vec::from_iter(fields.iter().map(|(key, _)| key.to_string())), keys);
            assert!(keys.iter().all(|key| fields.get(key).unwrap().as_str() == Some(key)));
        }
    }
}
