//! The list of a block's predecessors or successors.

use std::ops::{Deref, DerefMut};

use crate::Block;

const INLINE: usize = 3;

/// A list of blocks in 16 bytes. Each block has four, and with `SmallVec` those are a ninth of a large function's memory.
#[derive(Clone, Debug)]
pub struct BlockList(Storage);

#[derive(Clone, Debug)]
enum Storage {
    Few(u8, [Block; INLINE]),
    #[expect(clippy::box_collection, reason = "the box is what keeps the list small")]
    Many(Box<Vec<Block>>),
}

impl BlockList {
    /// Appends a block.
    #[inline]
    pub fn push(&mut self, block: Block) {
        match &mut self.0 {
            Storage::Few(count, blocks) if usize::from(*count) < INLINE => {
                blocks[usize::from(*count)] = block;
                *count += 1;
            }
            Storage::Few(_, blocks) => self.0 = Storage::Many(Box::new([&blocks[..], &[block]].concat())),
            Storage::Many(blocks) => blocks.push(block),
        }
    }

    /// Keeps at most so many.
    #[inline]
    pub fn truncate(&mut self, length: usize) {
        match &mut self.0 {
            Storage::Few(count, _) => *count = usize::from(*count).min(length) as u8,
            Storage::Many(blocks) => blocks.truncate(length),
        }
    }

    /// Removes the last.
    pub fn pop(&mut self) -> Option<Block> {
        let last = *self.last()?;
        self.truncate(self.len() - 1);
        Some(last)
    }

    /// Removes all.
    pub fn clear(&mut self) {
        self.truncate(0);
    }

    /// Removes the block at a place, and keeps the order of the others.
    pub fn remove(&mut self, place: usize) -> Block {
        let block = self[place];
        self.copy_within(place + 1.., place);
        self.truncate(self.len() - 1);
        block
    }

    /// Keeps those that are wanted, in order.
    pub fn retain(&mut self, mut is_wanted: impl FnMut(&mut Block) -> bool) {
        let mut kept = 0;
        for place in 0..self.len() {
            if is_wanted(&mut self[place]) {
                self[kept] = self[place];
                kept += 1;
            }
        }
        self.truncate(kept);
    }
}

impl Default for BlockList {
    #[inline]
    fn default() -> Self {
        Self(Storage::Few(0, [Block::ENTRY; INLINE]))
    }
}

impl Deref for BlockList {
    type Target = [Block];

    #[inline]
    fn deref(&self) -> &[Block] {
        match &self.0 {
            Storage::Few(count, blocks) => &blocks[..usize::from(*count).min(INLINE)],
            Storage::Many(blocks) => blocks,
        }
    }
}

impl DerefMut for BlockList {
    #[inline]
    fn deref_mut(&mut self) -> &mut [Block] {
        match &mut self.0 {
            Storage::Few(count, blocks) => &mut blocks[..usize::from(*count).min(INLINE)],
            Storage::Many(blocks) => blocks,
        }
    }
}

impl PartialEq for BlockList {
    fn eq(&self, other: &Self) -> bool {
        self[..] == other[..]
    }
}

impl Eq for BlockList {}

impl Extend<Block> for BlockList {
    #[inline]
    fn extend<I: IntoIterator<Item = Block>>(&mut self, blocks: I) {
        for block in blocks {
            self.push(block);
        }
    }
}

impl FromIterator<Block> for BlockList {
    #[inline]
    fn from_iter<I: IntoIterator<Item = Block>>(blocks: I) -> Self {
        let mut list = Self::default();
        list.extend(blocks);
        list
    }
}

impl<const N: usize> From<[Block; N]> for BlockList {
    #[inline]
    fn from(blocks: [Block; N]) -> Self {
        blocks.into_iter().collect()
    }
}

impl From<&[Block]> for BlockList {
    #[inline]
    fn from(blocks: &[Block]) -> Self {
        blocks.iter().copied().collect()
    }
}

/// The blocks of a list that has been given up.
pub struct IntoIter(BlockList, usize);

impl Iterator for IntoIter {
    type Item = Block;

    #[inline]
    fn next(&mut self) -> Option<Block> {
        let block = *self.0.get(self.1)?;
        self.1 += 1;
        Some(block)
    }
}

impl IntoIterator for BlockList {
    type Item = Block;
    type IntoIter = IntoIter;

    #[inline]
    fn into_iter(self) -> IntoIter {
        IntoIter(self, 0)
    }
}

impl<'a> IntoIterator for &'a BlockList {
    type Item = &'a Block;
    type IntoIter = std::slice::Iter<'a, Block>;

    #[inline]
    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl<'a> IntoIterator for &'a mut BlockList {
    type Item = &'a mut Block;
    type IntoIter = std::slice::IterMut<'a, Block>;

    #[inline]
    fn into_iter(self) -> Self::IntoIter {
        self.iter_mut()
    }
}

#[cfg(test)]
mod tests {
    use super::BlockList;
    use crate::Block;

    #[test]
    fn it_behaves_as_a_vector_on_both_sides_of_its_inline_room() {
        assert_eq!(size_of::<BlockList>(), 16);
        for length in 1..8 {
            let mut plain: Vec<Block> = (0..length).map(Block::at).collect();
            let mut list = BlockList::from(&plain[..]);
            assert_eq!(list.remove(length / 2), plain.remove(length / 2));
            list.retain(|block| block.index() != 1);
            plain.retain(|block| block.index() != 1);
            assert_eq!(list.into_iter().collect::<Vec<_>>(), plain);
        }
    }
}
