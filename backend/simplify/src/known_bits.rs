//! Which bits of an integer result are certainly clear.

use gcn_isa::{Opcode, Operator, Type};
use gcn_mir::{Function, InstFlags, Value};

use crate::emitter::NEVER_WRAPS;

/// What is known of one source.
#[derive(Clone, Copy)]
pub struct Known {
    /// The bits that it may have. So this is also the most that it can be.
    pub maybe: u64,
    /// Whether it has them all.
    pub is_constant: bool,
}

impl Known {
    fn constant(self) -> Option<u64> {
        self.is_constant.then_some(self.maybe)
    }

    fn most(self) -> u128 {
        self.maybe.into()
    }
}

/// The lowest `count` bits.
#[inline]
pub fn ones(count: u32) -> u64 {
    !u64::MAX.unbounded_shl(count)
}

/// The bits that the numbers up to `most` have.
fn up_to(most: u128) -> u64 {
    ones(u128::BITS - most.leading_zeros())
}

/// In legalized code only whole words are known. That never rests on flags, so it holds for frozen poison too.
#[inline]
pub fn zeros_when_legal(operator: Operator, source: impl Fn(usize) -> Known) -> u64 {
    match operator.opcode {
        // Nothing is promised of a `G_LOAD`, since a narrow one may become part of a wider one.
        Opcode::G_BUFFER_LOAD => !ones(operator.ty.bits()) & ones(32),
        Opcode::G_PACK => !(source(0).maybe & 0xffff | source(1).maybe << 16) & ones(32),
        _ if operator.ty == Type::I32 => zeros(operator, InstFlags::empty(), source),
        _ => 0,
    }
}

/// The clear bits of a word of legalized code, as far as the last `depth` operations tell.
pub fn known_zeros(func: &Function, value: Value, depth: u32) -> u64 {
    let source = |value| Known {
        maybe: !known_zeros(func, value, depth - 1) & ones(32),
        is_constant: func.constant_bits(value).is_some(),
    };
    match (func.constant_bits(value), func.def_inst(value)) {
        (Some(bits), _) => !bits,
        (_, Some(def)) if depth > 0 && func.defs(def).len() == 1 => {
            zeros_when_legal(func.operator(def), |index| source(func.arg(def, index)))
        }
        _ => 0,
    }
}

/// `source` tells of each source by its index. A result that its flags make poison may be taken to be anything.
pub fn zeros(operator: Operator, flags: InstFlags, source: impl Fn(usize) -> Known) -> u64 {
    let Operator { opcode, ty, result } = operator;
    let is_plain = |ty: Type| !ty.is_float() && !ty.is_vector() && ty.bits() <= 64;
    if !is_plain(ty) || !is_plain(result) || result.bits() < 2 {
        return 0;
    }
    let (a, b) = (|| source(0), || source(1));
    let width = ty.bits().max(1);
    let sign = 1 << (width - 1);
    let amount = || b().constant().map(|amount| amount as u32 % width);
    let are_positive = || (a().maybe | b().maybe) & sign == 0;
    let keeps_sign = |is_positive: bool| if is_positive && flags.contains(InstFlags::NSW) { !sign } else { u64::MAX };
    let from_lowest = |bits: u64| !ones(bits.trailing_zeros());
    let maybe = match opcode {
        Opcode::G_AND => a().maybe & b().maybe,
        Opcode::G_OR | Opcode::G_XOR | Opcode::G_UMAX => a().maybe | b().maybe,
        Opcode::G_SELECT => b().maybe | source(2).maybe,
        Opcode::G_ADD if a().maybe & b().maybe == 0 => a().maybe | b().maybe,
        Opcode::G_ADD => {
            up_to(a().most() + b().most()) & from_lowest(a().maybe | b().maybe) & keeps_sign(are_positive())
        }
        Opcode::G_SUB if a().is_constant && b().maybe <= a().maybe => {
            up_to(a().most()) & from_lowest(a().maybe | b().maybe)
        }
        Opcode::G_SUB => from_lowest(a().maybe | b().maybe),
        Opcode::G_MUL => {
            let low = ones(a().maybe.trailing_zeros() + b().maybe.trailing_zeros());
            up_to(a().most() * b().most()) & !low & keeps_sign(are_positive())
        }
        Opcode::G_UMULH => up_to((a().most() * b().most()) >> width),
        Opcode::G_UDIV => b().constant().map_or(u64::MAX, |divisor| up_to(a().most() / u128::from(divisor.max(1)))),
        Opcode::G_UREM if b().constant().is_some_and(|divisor| divisor > 0) => up_to(a().most().min(b().most() - 1)),
        Opcode::G_UMIN => up_to(a().most().min(b().most())),
        Opcode::G_SMIN if are_positive() => up_to(a().most().min(b().most())),
        Opcode::G_SMAX if a().maybe & b().maybe & sign == 0 => (a().maybe | b().maybe) & !sign,
        Opcode::G_SHL => {
            amount().map_or(from_lowest(a().maybe), |by| a().maybe << by) & keeps_sign(a().maybe & sign == 0)
        }
        Opcode::G_LSHR => amount().map_or(up_to(a().most()), |by| a().maybe >> by),
        Opcode::G_UBFE if width == 32 => source(2).constant().map_or(u64::MAX, |bits| ones(bits as u32 % 32)),
        Opcode::G_CTPOP | Opcode::G_CTLZ | Opcode::G_CTTZ => up_to(width.into()),
        Opcode::G_MBCNT_LO | Opcode::G_MBCNT_HI => {
            up_to(b().most() + if opcode == Opcode::G_MBCNT_LO { 32 } else { 31 })
        }
        Opcode::G_READFIRSTLANE | Opcode::G_ZEXT | Opcode::G_TRUNC => a().maybe,
        Opcode::G_SEXT => a().maybe | if a().maybe & sign == 0 { 0 } else { !ones(width) },
        _ => u64::MAX,
    };
    !maybe & ones(result.bits())
}

/// What an operation can be seen not to do: wrap, or lose bits as a 24-bit multiplication.
#[inline]
pub fn flags(opcode: Opcode, ty: Type, source: impl Fn(usize) -> Known) -> InstFlags {
    if !matches!(opcode, Opcode::G_ADD | Opcode::G_SHL | Opcode::G_MUL)
        || ty.is_vector()
        || !(2..=64).contains(&ty.bits())
    {
        return InstFlags::empty();
    }
    let (a, b) = (source(0), source(1));
    let mut flags = InstFlags::empty();
    let most = match opcode {
        Opcode::G_ADD if a.maybe & b.maybe == 0 => return NEVER_WRAPS,
        Opcode::G_ADD => a.most() + b.most(),
        Opcode::G_SHL if b.is_constant && b.maybe < ty.bits().into() => a.most() << b.maybe,
        Opcode::G_MUL => {
            flags.set(InstFlags::SHORT_FACTORS, (a.maybe | b.maybe) >> 24 == 0);
            a.most() * b.most()
        }
        _ => return flags,
    };
    flags.set(InstFlags::NUW, most >> ty.bits() == 0);
    flags.set(InstFlags::NSW, (most | a.most() | b.most()) >> (ty.bits() - 1) == 0);
    flags
}

#[cfg(test)]
mod tests {
    use gcn_isa::{Opcode, Operator, Type};
    use gcn_mir::InstFlags;

    use super::{Known, ones, zeros};

    #[test]
    fn no_result_has_a_bit_that_is_known_to_be_clear() {
        let mut state = 0x2545_f491_4f6c_dd1d_u64;
        let mut random = |bits: u32| {
            state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            (state.rotate_left(29) & ones(bits)).unbounded_shr((state >> 50) as u32 % (bits + 1))
        };
        let opcodes = Opcode::all().filter(|opcode| !opcode.is_instruction() && *opcode != Opcode::G_PACK);
        let mut checked = 0;
        for opcode in opcodes.filter(|opcode| opcode.def_count() == 1 && opcode.operands().len() <= 4) {
            for round in 0..900 {
                let ty = [Type::I8, Type::I32, Type::I64][round % 3];
                let result = match opcode {
                    Opcode::G_ZEXT | Opcode::G_SEXT => Type::I64,
                    Opcode::G_TRUNC => Type::I8,
                    _ => ty,
                };
                let bits = ty.bits();
                let masks = [random(bits) << (round % 5) & ones(bits), random(bits), random(bits)];
                let values = masks.map(|mask| mask & (random(bits) | random(bits) << (bits / 2)));
                let operator = Operator { opcode, ty, result };
                let Some(found) = operator.fold(&values[..opcode.operands().len() - 1]) else { continue };
                let is_constant = |index: usize| round >> index & 1 == 0;
                let known = |index: usize| Known {
                    maybe: if is_constant(index) { values[index] } else { masks[index] },
                    is_constant: is_constant(index),
                };
                assert_eq!(
                    found & zeros(operator, InstFlags::empty(), known),
                    0,
                    "{opcode} of {values:x?} within {masks:x?}"
                );
                checked += 1;
            }
        }
        assert!(checked > 5000);
    }
}
