//! Side tables that only the right kind of handle can index.

use std::marker::PhantomData;
use std::ops::{Index, IndexMut};

use cranelift_entity::EntityRef;

use crate::{Block, Function, Inst, Value};

/// An entry for each handle that there was when the table was made. Unlike a `SecondaryMap`, it does not grow by itself.
#[derive(Clone, Debug)]
pub struct Table<K, V> {
    entries: Vec<V>,
    key: PhantomData<K>,
}

impl<K: EntityRef, V> Table<K, V> {
    /// A table of so many equal entries.
    #[inline]
    pub fn new(count: usize, entry: V) -> Self
    where
        V: Clone,
    {
        Self { entries: vec![entry; count], key: PhantomData }
    }

    /// An empty table with room for so many entries.
    #[inline]
    pub fn with_capacity(count: usize) -> Self {
        Self { entries: Vec::with_capacity(count), key: PhantomData }
    }

    /// Adds equal entries, or drops the last, until there are so many.
    #[inline]
    pub fn resize(&mut self, count: usize, entry: V)
    where
        V: Clone,
    {
        self.entries.resize(count, entry);
    }

    /// How many entries there are.
    #[inline]
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// Whether there are none.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// The entry of a handle, unless that is newer than the table.
    #[inline]
    pub fn get(&self, key: K) -> Option<&V> {
        self.entries.get(key.index())
    }

    /// The same, to be changed.
    #[inline]
    pub fn get_mut(&mut self, key: K) -> Option<&mut V> {
        self.entries.get_mut(key.index())
    }

    /// Adds the entry of the next handle.
    #[inline]
    pub fn push(&mut self, entry: V) {
        self.entries.push(entry);
    }

    /// The entries, in the order of their handles.
    #[inline]
    pub fn values(&self) -> &[V] {
        &self.entries
    }

    /// The same, to be changed.
    #[inline]
    pub fn values_mut(&mut self) -> &mut [V] {
        &mut self.entries
    }
}

impl<K, V> Default for Table<K, V> {
    fn default() -> Self {
        Self { entries: Vec::new(), key: PhantomData }
    }
}

impl<K, V> FromIterator<V> for Table<K, V> {
    fn from_iter<I: IntoIterator<Item = V>>(entries: I) -> Self {
        Self { entries: entries.into_iter().collect(), key: PhantomData }
    }
}

impl<K: EntityRef, V> Index<K> for Table<K, V> {
    type Output = V;

    #[inline]
    fn index(&self, key: K) -> &V {
        &self.entries[key.index()]
    }
}

impl<K: EntityRef, V> IndexMut<K> for Table<K, V> {
    #[inline]
    fn index_mut(&mut self, key: K) -> &mut V {
        &mut self.entries[key.index()]
    }
}

impl Function {
    /// A table with this entry for each block.
    #[inline]
    pub fn block_table<V: Clone>(&self, entry: V) -> Table<Block, V> {
        Table::new(self.block_count(), entry)
    }

    /// The same for each instruction.
    #[inline]
    pub fn inst_table<V: Clone>(&self, entry: V) -> Table<Inst, V> {
        Table::new(self.inst_count(), entry)
    }

    /// The same for each value.
    #[inline]
    pub fn value_table<V: Clone>(&self, entry: V) -> Table<Value, V> {
        Table::new(self.value_count(), entry)
    }
}
