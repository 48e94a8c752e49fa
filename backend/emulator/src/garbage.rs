//! What registers and memory hold before anything writes them: bits that look random, and are the same in every run.

use gcn_isa::Reg;

use crate::wave::{FILE_SIZE, Lanes, MAX_LANES};

/// The garbage of the `index`th 32-bit word of anything.
#[inline]
pub fn word(index: usize) -> u32 {
    let spread = (index as u32).wrapping_add(0xbad).wrapping_mul(0x9e37_79b9);
    spread ^ spread >> 15
}

/// Lengthens `bytes` to `size` with garbage.
pub fn extend(bytes: &mut Vec<u8>, size: usize) {
    let old_size = bytes.len();
    bytes.resize(size.max(old_size), 0);
    for (index, chunk) in bytes[old_size..].chunks_mut(4).enumerate() {
        chunk.copy_from_slice(&word(old_size / 4 + index).to_le_bytes()[..chunk.len()]);
    }
}

/// The scalar registers of a wave that has been given nothing.
pub fn scalars() -> [u32; FILE_SIZE] {
    let mut scalars: [u32; FILE_SIZE] = std::array::from_fn(word);
    scalars[usize::from(Reg::NULL.index())] = 0;
    scalars[usize::from(Reg::SCC.index())] &= 1;
    scalars
}

/// One of its vector registers.
pub fn row(row: usize) -> Lanes {
    std::array::from_fn(|lane| word(FILE_SIZE + row * MAX_LANES + lane))
}
