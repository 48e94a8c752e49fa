//! Which bits of an operation's 32-bit result are certainly clear.
//!
//! It rests on what the instructions compute and not on flags, so it holds for frozen poison too.

use gcn_isa::{Opcode, Type};
use gcn_mir::InstFlags;

/// What is known of one source.
#[derive(Clone, Copy)]
pub struct Known {
    pub zeros: u32,
    pub constant: Option<u32>,
}

impl Known {
    fn most(self) -> u64 {
        (!self.zeros).into()
    }
}

/// The bits that no number up to `most` has.
fn above(most: u64) -> u32 {
    u32::MAX.unbounded_shl(u64::BITS - most.leading_zeros())
}

/// The lowest `count` bits.
fn below(count: u32) -> u32 {
    !u32::MAX.unbounded_shl(count)
}

/// `ty` is the type that the operation works in, and `source` tells of each source by its index.
#[inline(always)]
pub fn zeros(opcode: Opcode, ty: Type, source: impl Fn(usize) -> Known) -> u32 {
    match opcode {
        // Nothing is promised of a `G_LOAD`, since a narrow one may become part of a wider one.
        Opcode::G_BUFFER_LOAD => !below(ty.bits()),
        _ if ty == Type::I32 || opcode == Opcode::G_PACK => zeros_of_word(opcode, source),
        _ => 0,
    }
}

#[inline(never)]
fn zeros_of_word(opcode: Opcode, source: impl Fn(usize) -> Known) -> u32 {
    let (a, b) = (|| source(0), || source(1));
    match opcode {
        Opcode::G_PACK => a().zeros & 0xffff | b().zeros << 16,
        Opcode::G_AND => a().zeros | b().zeros,
        Opcode::G_OR | Opcode::G_XOR | Opcode::G_UMAX => a().zeros & b().zeros,
        Opcode::G_SELECT => b().zeros & source(2).zeros,
        Opcode::G_ADD if a().zeros | b().zeros == u32::MAX => a().zeros & b().zeros,
        Opcode::G_ADD => above(a().most() + b().most()) | below((a().zeros & b().zeros).trailing_ones()),
        Opcode::G_SUB => below((a().zeros & b().zeros).trailing_ones()),
        Opcode::G_MUL => above(a().most() * b().most()) | below(a().zeros.trailing_ones() + b().zeros.trailing_ones()),
        Opcode::G_UMULH => above((a().most() * b().most()) >> 32),
        Opcode::G_UMIN => above(a().most().min(b().most())),
        Opcode::G_SHL => b().constant.map_or(below(a().zeros.trailing_ones()), |amount| !(!a().zeros << (amount % 32))),
        Opcode::G_LSHR => b().constant.map_or(above(a().most()), |amount| !(!a().zeros >> (amount % 32))),
        Opcode::G_UBFE => source(2).constant.map_or(0, |width| !below(width % 32)),
        Opcode::G_CTPOP | Opcode::G_CTLZ | Opcode::G_CTTZ => above(32),
        Opcode::G_READFIRSTLANE => a().zeros,
        _ => 0,
    }
}

/// What an operation can be seen not to do: wrap, or lose bits as a 24-bit multiplication.
#[inline(always)]
pub fn flags(opcode: Opcode, ty: Type, source: impl Fn(usize) -> Known) -> InstFlags {
    if ty == Type::I32 { flags_of_word(opcode, source) } else { InstFlags::empty() }
}

#[inline(never)]
fn flags_of_word(opcode: Opcode, source: impl Fn(usize) -> Known) -> InstFlags {
    let mut flags = InstFlags::empty();
    let most = match opcode {
        Opcode::G_ADD if source(0).zeros | source(1).zeros == u32::MAX => return InstFlags::NUW | InstFlags::NSW,
        Opcode::G_ADD => source(0).most() + source(1).most(),
        Opcode::G_SHL if let Some(amount @ ..32) = source(1).constant => source(0).most() << amount,
        Opcode::G_MUL => {
            flags.set(InstFlags::EXACT, (source(0).most() | source(1).most()) >> 24 == 0);
            source(0).most() * source(1).most()
        }
        _ => return flags,
    };
    flags.set(InstFlags::NUW, most >> 32 == 0);
    flags.set(InstFlags::NSW, most >> 31 == 0 && (source(0).most() | source(1).most()) >> 31 == 0);
    flags
}

#[cfg(test)]
mod tests {
    use gcn_isa::{Opcode, Operator, Type};

    use super::{Known, zeros};

    #[test]
    fn no_result_has_a_bit_that_is_known_to_be_clear() {
        let mut state = 0x2545_f491_4f6c_dd1d_u64;
        let mut random = || {
            state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            ((state >> 32) as u32).unbounded_shr((state >> 20) as u32 % 33)
        };
        let opcodes = Opcode::all().filter(|opcode| !opcode.is_instruction() && *opcode != Opcode::G_PACK);
        let mut checked = 0;
        for opcode in opcodes.filter(|opcode| opcode.def_count() == 1 && opcode.operands().len() <= 4) {
            for round in 0..400 {
                let masks = [random() << (round % 5), random(), random()];
                let values = masks.map(|mask| mask & (random() | random() << 16));
                let sources = &values.map(u64::from)[..opcode.operands().len() - 1];
                let Some(result) = Operator { opcode, ty: Type::I32, result: Type::I32 }.fold(sources) else {
                    continue;
                };
                let known =
                    |index: usize| Known { zeros: !masks[index], constant: (round % 2 == 0).then_some(values[index]) };
                assert_eq!(
                    result as u32 & zeros(opcode, Type::I32, known),
                    0,
                    "{opcode} of {values:x?} within {masks:x?}"
                );
                checked += 1;
            }
        }
        assert!(checked > 5000);
    }
}
