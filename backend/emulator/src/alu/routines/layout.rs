//! Where the elements of a matrix are.
//!
//! A lane holds a sequence of *items*, packed densely from bit 0 of an operand's first register. In every layout the
//! elements of one line (a column of A, a row of B, C or D) are the same item of consecutive lanes.

use crate::wave::MAX_LANES;

/// The place of a line: its item, and the lane of its first element.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Line {
    pub item: usize,
    pub lane: usize,
}

/// The lines of a matrix, block after block.
pub type Lines = Vec<Line>;

/// Deals out `count` lines to `groups` groups of lanes, in runs of this length. Gives each line's item and group.
fn deal(count: usize, run: usize, groups: usize) -> impl Iterator<Item = (usize, usize)> {
    let run = run.min(count / groups).max(1);
    (0..count).map(move |line| (line % run + line / (run * groups) * run, line / run % groups))
}

/// A factor of MFMA, with `depth` lines of `size` elements in each block. A lane has at most `run` lines in a row.
pub fn mfma_factor(size: usize, depth: usize, blocks: usize, run: usize) -> Lines {
    let groups = MAX_LANES / (size * blocks);
    let of_block = |block| deal(depth, run, groups).map(move |(item, group)| (item, block + blocks * group));
    (0..blocks).flat_map(of_block).map(|(item, group)| Line { item, lane: size * group }).collect()
}

/// C and D of MFMA. A lane has `run` rows in a row.
pub fn mfma_sum(size: usize, blocks: usize, run: usize) -> Lines {
    let groups = MAX_LANES / size;
    if size * size * blocks == MAX_LANES {
        // With one item for each lane, the blocks are side by side as in the factors.
        return mfma_factor(size, size, blocks, 1);
    }
    deal(size * blocks, run, groups).map(|(item, group)| Line { item, lane: size * group }).collect()
}

/// The lanes of one line of WMMA.
pub const WMMA_SIZE: usize = 16;

/// A factor of WMMA on gfx11, in the first of its copies.
pub fn gfx11_factor() -> Lines {
    (0..WMMA_SIZE).map(|item| Line { item, lane: 0 }).collect()
}

/// C and D of WMMA on gfx11, where each register holds `items` items, of which the one at `offset` is used.
pub fn gfx11_sum(lanes: usize, items: usize, offset: usize) -> Lines {
    let line = |(register, group)| Line { item: register * items + offset, lane: WMMA_SIZE * group };
    deal(WMMA_SIZE, 1, lanes / WMMA_SIZE).map(line).collect()
}

/// A matrix of WMMA on gfx12. If it `is_halved`, a wave64 has the later half of each lane's items 32 lanes further up.
pub fn gfx12(count: usize, run: usize, is_halved: bool) -> Lines {
    let items = if is_halved { count / 4 } else { count / 2 };
    deal(count, run, 2)
        .map(|(item, group)| Line { item: item % items, lane: WMMA_SIZE * group + 32 * (item / items) })
        .collect()
}
