//! Working a value out at most once.

use std::cell::RefCell;
use std::collections::HashMap;
use std::hash::Hash;

pub(crate) struct Memo<Key, Value>(RefCell<HashMap<Key, Value>>);

impl<Key, Value> Default for Memo<Key, Value> {
    fn default() -> Self {
        Self(RefCell::default())
    }
}

impl<Key: Eq + Hash, Value: Clone> Memo<Key, Value> {
    pub(crate) fn get(&self, key: Key, make: impl FnOnce() -> Value) -> Value {
        let known = self.0.borrow().get(&key).cloned();
        known.unwrap_or_else(|| {
            let made = make();
            self.0.borrow_mut().entry(key).or_insert(made).clone()
        })
    }
}
