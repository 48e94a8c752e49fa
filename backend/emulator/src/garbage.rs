//! What registers and memory hold before anything writes them: bits that look random, and are the same in every run.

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
