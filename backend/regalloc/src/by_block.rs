//! A list that is filled block by block.

use gcn_mir::Block;

/// Items in the order of their blocks.
pub struct ByBlock<T> {
    items: Vec<T>,
    /// Where the items of each block start, as far as the last block that has any.
    starts: Vec<u32>,
}

impl<T> ByBlock<T> {
    pub fn with_capacity(blocks: usize, items: usize) -> Self {
        Self { items: Vec::with_capacity(items), starts: Vec::with_capacity(if items > 0 { blocks } else { 0 }) }
    }

    /// No later block may have an item yet.
    #[inline]
    pub fn push(&mut self, block: Block, item: T) {
        if self.starts.len() <= block.index() {
            self.starts.resize(block.index() + 1, self.items.len() as u32);
        }
        self.items.push(item);
    }

    #[inline]
    pub fn last(&self) -> Option<&T> {
        self.items.last()
    }

    #[inline]
    pub fn of(&self, block: Block) -> &[T] {
        match self.starts.get(block.index()..) {
            Some(&[start, end, ..]) => &self.items[start as usize..end as usize],
            Some(&[start]) => &self.items[start as usize..],
            _ => &[],
        }
    }
}
