//! Making values from their parts, and reading their members.

use std::sync::Arc;

use super::{Array, Number, Object, Value};

impl FromIterator<Value> for Value {
    fn from_iter<I: IntoIterator<Item = Self>>(items: I) -> Self {
        let mut array = Array::default();
        items.into_iter().for_each(|item| array.insert(array.len(), item));
        array.into()
    }
}

impl From<usize> for Value {
    fn from(number: usize) -> Self {
        Self::Number(Number(number.to_string().into()))
    }
}

impl Value {
    /// Of members with one key, the last counts.
    pub fn object<K: Into<Arc<str>>>(members: impl IntoIterator<Item = (K, Self)>) -> Self {
        let mut object = Object::default();
        members.into_iter().for_each(|(key, value)| drop(object.insert(key.into(), value)));
        object.into()
    }

    /// `None` also where this is no object.
    pub fn member(&self, key: &str) -> Option<&Self> {
        self.as_object()?.get(key)
    }

    /// The members of an object. Any other value has none.
    pub fn members(&self) -> impl Iterator<Item = (Arc<str>, Self)> {
        let members = self.as_object().into_iter().flat_map(Object::iter);
        members.map(|(key, value)| (key.clone(), value.clone()))
    }

    /// The items of an array. Any other value has none.
    pub fn items(&self) -> impl Iterator<Item = &Self> {
        self.as_array().into_iter().flat_map(Array::iter)
    }

    /// The items of the array under `key`.
    pub fn items_of(&self, key: &str) -> impl Iterator<Item = &Self> {
        self.member(key).into_iter().flat_map(Self::items)
    }

    /// The string under `key`.
    pub fn string(&self, key: &str) -> Option<&str> {
        self.member(key)?.as_str()
    }

    /// A whole number that is not negative, however it is spelt.
    pub fn as_whole(&self) -> Option<usize> {
        let Self::Number(number) = self else { return None };
        let number: f64 = number.as_str().parse().ok()?;
        (number >= 0.0 && number.fract() == 0.0).then_some(number as usize)
    }

    /// This object, with `key` set.
    pub fn with(&self, key: &str, value: Self) -> Self {
        Self::object(self.members().chain([(key.into(), value)]))
    }
}
