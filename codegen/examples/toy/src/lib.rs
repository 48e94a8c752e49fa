//! A toy machine whose instructions `build.rs` generates from `toy.td`.

include!(concat!(env!("OUT_DIR"), "/toy.rs"));

/// The `width` bits of `word` from `position` up.
fn extract(word: u16, position: usize, width: usize) -> u8 {
    (word >> position & ((1 << width) - 1)) as u8
}

#[cfg(test)]
mod tests {
    use super::Instruction;

    #[test]
    fn decodes_both_forms() {
        assert_eq!(Instruction::decode(0x2143), Some(Instruction::Sub { dst: 1, src: 2, other: 3 }));
        assert_eq!(Instruction::decode(0x295f), Some(Instruction::SubImm { dst: 1, src: 2, immediate: 31 }));
        assert_eq!(Instruction::decode(0xf000), None);
    }

    #[test]
    fn runs_a_program() {
        let mut registers = [0; 8];
        // r1 = r0 + 7; r2 = r1 * r1; r2 = r2 - 7
        for word in [0x1907, 0x3221, 0x2a47] {
            Instruction::decode(word).unwrap().execute(&mut registers);
        }
        assert_eq!(registers[2], 42);
    }
}
