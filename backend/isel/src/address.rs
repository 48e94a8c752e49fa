//! Address modes: splits an address into the registers and the offset that a family of instructions adds up.

use std::ops::RangeInclusive;

use gcn_isa::hazards::Special;
use gcn_isa::{Addressing, Bank, Context, Feature, Opcode, Source, SourceMods, Type};
use gcn_mir::{InstFlags, Value};

use crate::Selection;

/// Through how many operations an index is followed to see that it has no sign.
const SIGN_DEPTH: u32 = 6;

/// The parts of an address. What a family does not have, or this address does not need, is off.
#[derive(Clone, Copy)]
pub struct Address {
    pub vector: Source<Value>,
    pub scalar: Source<Value>,
    pub offset: i32,
}

pub fn plain(value: Value) -> Source<Value> {
    Source::Value(value, SourceMods::empty())
}

impl Selection<'_> {
    /// The two terms of a sum that has all of `flags`.
    fn terms(&self, value: Value, flags: InstFlags) -> Option<[Value; 2]> {
        let def = self.visible_def(value).filter(|&def| self.func.opcode(def) == Opcode::G_ADD)?;
        self.func[def].flags.contains(flags).then(|| [self.func.arg(def, 0), self.func.arg(def, 1)])
    }

    /// Takes a constant term off a value, if all of `bytes` from there on can be reached by an offset.
    pub(crate) fn base_and_offset(
        &self,
        value: Value,
        range: &RangeInclusive<i32>,
        bytes: u32,
        flags: InstFlags,
    ) -> (Value, i32) {
        let split = self.terms(value, flags).and_then(|[base, constant]| {
            let offset = i32::try_from(self.func.signed_constant(constant)?).ok()?;
            (range.contains(&offset) && range.contains(&offset.saturating_add_unsigned(bytes - 1)))
                .then_some((base, offset))
        });
        split.unwrap_or((value, 0))
    }

    fn is_scalar(&self, value: Value) -> bool {
        self.func.bank(value).is_none_or(|bank| bank == Bank::Sgpr)
    }

    /// A scalar base and a word that is added to it without a sign.
    fn base_and_index(&mut self, value: Value) -> Option<(Value, Value)> {
        let [a, b] = self.terms(value, InstFlags::empty())?;
        [(a, b), (b, a)].into_iter().find_map(|(base, index)| {
            let [low, high] = self.halves(index)?;
            (self.is_scalar(base) && self.func.constant_bits(high) == Some(0)).then_some((base, low))
        })
    }

    /// The first source of a shift by a constant.
    fn shifted(&self, value: Value, opcode: Opcode, amount: u32) -> Option<Value> {
        let def = self.visible_def(value).filter(|&def| self.func.opcode(def) == opcode)?;
        (self.func.constant_bits(self.func.arg(def, 1)) == Some(amount.into())).then(|| self.func.arg(def, 0))
    }

    /// Whether a word comes from a shift to the left that loses no set bit, and keeps the sign of those that it loses.
    fn is_shifted_without_sign(&self, word: Value) -> bool {
        self.func.def_inst(word).is_some_and(|def| {
            self.func.opcode(def) == Opcode::G_SHL
                && self.func[def].flags.contains(InstFlags::NUW | InstFlags::NSW)
                && self.func.constant_bits(self.func.arg(def, 1)).is_some_and(|amount| amount > 0)
        })
    }

    /// A scalar base and a word that is added to it with its sign, after a shift to the left.
    fn base_and_signed_index(&mut self, value: Value, shift: u32) -> Option<(Value, Value)> {
        let [a, b] = self.terms(value, InstFlags::empty())?;
        [(a, b), (b, a)].into_iter().find_map(|(base, index)| {
            let [low, high] = self.halves(index).filter(|_| self.is_scalar(base))?;
            let word = if shift == 0 { low } else { self.shifted(low, Opcode::G_SHL, shift)? };
            // The bits that the shift moves out of the lower word, and the sign.
            let top = !(u32::MAX >> shift.max(1));
            let are_clear = |bits: u32| gcn_simplify::known_zeros(self.func, word, SIGN_DEPTH) as u32 & bits == bits;
            let loses_nothing =
                || self.func.def_inst(low).is_some_and(|def| self.func[def].flags.contains(InstFlags::NUW));
            let is_extended = match self.func.constant_bits(high) {
                Some(0) => shift > 0 && loses_nothing() || are_clear(top) || self.is_shifted_without_sign(low),
                _ if self.shifted(high, Opcode::G_ASHR, 32 - shift.max(1)) == Some(word) => true,
                _ => shift > 0 && self.shifted(high, Opcode::G_LSHR, 32 - shift) == Some(word) && are_clear(1 << 31),
            };
            is_extended.then_some((base, word))
        })
    }

    /// A global address whose VGPR counts elements of the access's size, for `scale_offset`.
    pub(crate) fn scaled_address(&mut self, pointer: Value, bytes: u32) -> Option<Address> {
        let (base, offset) =
            self.base_and_offset(pointer, &self.target.processor().global_offset, bytes, InstFlags::empty());
        let (base, index) =
            self.base_and_signed_index(base, matches!(bytes, 2 | 4 | 8 | 16).then(|| bytes.ilog2())?)?;
        Some(Address { vector: plain(index), scalar: plain(base), offset })
    }

    fn is_multiple_of_four(&self, value: Value) -> bool {
        gcn_simplify::known_zeros(self.func, value, 3) & 3 == 3
    }

    /// The SGPR and the VGPR whose sum a private address is, if a scratch instruction can add them itself.
    fn scratch_terms(&self, address: Value, flags: InstFlags) -> Option<[Value; 2]> {
        let [a, b] = self.terms(address, flags).filter(|_| self.target.has(Feature::ScratchSvs))?;
        [[a, b], [b, a]].into_iter().find(|terms| {
            terms.map(|term| self.func.bank(term)) == [Some(Bank::Sgpr), Some(Bank::Vgpr)]
                && (!self.target.has(Feature::ScratchSwizzleBug) || self.is_multiple_of_four(terms[1]))
        })
    }

    /// A global address whose constant term has been taken off.
    pub(crate) fn global_address(&mut self, base: Value, offset: i32) -> Address {
        let is_signed = self.target.has(Feature::SignedGlobalIndex);
        let parts = if is_signed { self.base_and_signed_index(base, 0) } else { self.base_and_index(base) };
        let parts = parts.or_else(|| self.is_scalar(base).then(|| (base, self.constant(Type::I32, 0))));
        let (vector, scalar) = parts.map_or((base, Source::Off), |(base, index)| (index, plain(base)));
        Address { vector: plain(vector), scalar, offset }
    }

    pub(crate) fn has_flat_offsets(&self) -> bool {
        *self.target.processor().flat_offset.end() > 0 && !Special::OffsetInFlat.exists_on(self.target)
    }

    /// A flat pointer that is `bytes` further on.
    pub(crate) fn advanced(&mut self, pointer: Value, bytes: u32) -> Value {
        let words = self.words(pointer);
        let [step, zero] = [bytes, 0].map(|bits| plain(self.constant(Type::I32, bits.into())));
        let low = self.build(Opcode::V_ADD_CO_U32, &[plain(words[0]), step], &[]);
        let [low, carry] = [0, 1].map(|index| self.func.results(low).nth(index).expect("a sum has a carry"));
        let high = self.build(Opcode::V_ADD_CO_CI_U32, &[plain(words[1]), zero, plain(carry)], &[]);
        let high = self.func.results(high).next().expect("a sum has a result");
        self.collect(&[low, high], Bank::Vgpr)
    }

    /// The address of an access to `bytes`, for any family but buffers.
    pub(crate) fn address(&mut self, addressing: Addressing, pointer: Value, bytes: u32) -> Address {
        let processor = self.target.processor();
        let any = InstFlags::empty();
        match addressing {
            Addressing::Scalar => {
                // The hardware drops the low bits of each term before it adds them.
                let split = self.base_and_offset(pointer, &(0..=*processor.smem_offset.end()), bytes, any);
                let (base, offset) = if split.1 % 4 == 0 { split } else { (pointer, 0) };
                // Each further load of a long access has an offset too.
                let has_room = !self.target.has(Feature::OneSmemOffset) || offset == 0 && bytes.is_power_of_two();
                let parts = self.base_and_index(base).filter(|&(_, index)| has_room && self.is_multiple_of_four(index));
                let (base, index) = parts.map_or((base, Source::Off), |(base, index)| (base, plain(index)));
                Address { vector: index, scalar: plain(base), offset }
            }
            Addressing::Global => {
                let (base, offset) = self.base_and_offset(pointer, &processor.global_offset, bytes, any);
                self.global_address(base, offset)
            }
            Addressing::Flat if !self.has_flat_offsets() => {
                Address { vector: plain(pointer), scalar: Source::Off, offset: 0 }
            }
            Addressing::Flat => {
                // The base alone may decide which memory is meant, so it must point into the same object.
                let (base, offset) = self.base_and_offset(pointer, &processor.flat_offset, bytes, InstFlags::NSW);
                Address { vector: plain(base), scalar: Source::Off, offset }
            }
            Addressing::Scratch => {
                let (range, flags) = match self.target.has(Feature::SignedScratchBase) {
                    true => (processor.global_offset.clone(), any),
                    false => (0..=*processor.global_offset.end(), InstFlags::NUW),
                };
                let constant = self.func.constant_bits(pointer).and_then(|bits| i32::try_from(bits).ok());
                if let Some(offset) = constant.filter(|offset| range.contains(&offset.saturating_add_unsigned(bytes))) {
                    return Address { vector: Source::Off, scalar: Source::Off, offset };
                }
                let (base, offset) = self.base_and_offset(pointer, &range, bytes, flags);
                if let Some([scalar, vector]) = self.scratch_terms(base, flags) {
                    return Address { vector: plain(vector), scalar: plain(scalar), offset };
                }
                let (vector, scalar) =
                    if self.is_scalar(base) { (Source::Off, plain(base)) } else { (plain(base), Source::Off) };
                Address { vector, scalar, offset }
            }
            Addressing::Lds | Addressing::Buffer => {
                let (base, offset) = match self.func.constant_bits(pointer) {
                    Some(bits) if bits + u64::from(bytes) <= *self.target.processor().lds_offset.end() as u64 => {
                        (self.constant(Type::I32, 0), bits as i32)
                    }
                    _ => self.base_and_offset(pointer, &self.target.processor().lds_offset, bytes, any),
                };
                Address { vector: plain(base), scalar: Source::Off, offset }
            }
        }
    }
}
