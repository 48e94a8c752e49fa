//! Pure operations: element by element, in the types that the hardware computes in.

use gcn_isa::{Opcode, Operator, Type, Unit};
use gcn_mir::{Error, Head, Inst, InstFlags, Result, Value};

use super::pieces::{container, pieces_per_element};
use super::{Legalizer, Values};

/// The most sources of an operation that works element by element.
const MOST_SOURCES: usize = 8;

/// What the bits above a narrow integer must be.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Extension {
    Any,
    Zeros,
    Sign,
}

fn is_comparison(opcode: Opcode) -> bool {
    opcode.operands()[0].ty == Type::I1
}

fn extension_of_sources(opcode: Opcode) -> Extension {
    use Opcode as O;
    match opcode {
        O::G_UDIV
        | O::G_UREM
        | O::G_LSHR
        | O::G_UMIN
        | O::G_UMAX
        | O::G_EQ
        | O::G_NE
        | O::G_ULT
        | O::G_ULE
        | O::G_UGT
        | O::G_UGE
        | O::G_UITOFP
        | O::G_ZEXT
        | O::G_CTPOP
        | O::G_CTLZ
        | O::G_USUBSAT
        | O::G_UADDSAT => Extension::Zeros,
        O::G_SDIV
        | O::G_SREM
        | O::G_ASHR
        | O::G_SMIN
        | O::G_SMAX
        | O::G_SLT
        | O::G_SLE
        | O::G_SGT
        | O::G_SGE
        | O::G_SITOFP
        | O::G_SEXT
        | O::G_IABS
        | O::G_SADDSAT
        | O::G_SSUBSAT => Extension::Sign,
        _ => Extension::Any,
    }
}

impl Legalizer<'_> {
    pub(super) fn arithmetic(&mut self, inst: Inst) -> Result<()> {
        let old = self.old;
        let mut head = old[inst];
        let result = old.result(inst);
        let ty = old.ty(result);
        if head.ty == Type::I64 && !self.needs_high[result] && self.low_word_only(inst)? {
            return Ok(());
        }
        if head.opcode == Opcode::G_PTRADD {
            if self.optimizes && self.pointer_sum(inst)? {
                return Ok(());
            }
            head.opcode = Opcode::G_ADD;
        }
        if ty.scalar_bits().max(head.ty.scalar_bits()) > 64 {
            return self.wide_arithmetic(inst);
        }
        if ty.is_vector() || head.ty.is_vector() {
            return self.vector_arithmetic(head, inst);
        }
        let value = self.scalar(head, ty, inst, 0)?;
        let start = self.pieces.len();
        self.push_scalar(value, ty);
        self.bind(result, start);
        Ok(())
    }

    fn vector_arithmetic(&mut self, head: Head, inst: Inst) -> Result<()> {
        let old = self.old;
        let result = self.old.result(inst);
        let ty = old.ty(result);
        if head.opcode.operands()[0].ty.bits() > 1 {
            return self.whole_operation(inst);
        }
        self.check_size(ty)?;

        let is_logic = matches!(head.opcode, Opcode::G_AND | Opcode::G_OR | Opcode::G_XOR);
        if is_logic && ty.is_vector() && matches!(ty.scalar_bits(), 8 | 16) {
            let a = self.words(old.arg(inst, 0))?;
            let b = self.words(old.arg(inst, 1))?;
            let words: Values =
                a.into_iter().zip(b).map(|(a, b)| self.out.op(head.opcode, Type::I32, &[a, b])).collect();
            return self.define_words(result, &words, 0);
        }

        let pair = ty.with_lanes(2);
        let lanes = 0..ty.lanes() as usize;
        let mut results = Values::new();
        if matches!(ty.scalar(), Type::F16 | Type::I16)
            && ty.is_vector()
            && old.args(inst).all(|arg| old.ty(arg) == ty)
            && self.has_packed(head.opcode, pair)
        {
            for lane in lanes.step_by(2) {
                let mut args = Values::new();
                for arg in old.args(inst) {
                    let span = self.span(arg)?;
                    args.push(self.pack(span.start + lane..span.end.min(span.start + lane + 2), 16));
                }
                results.push(self.out.op_with(head.opcode, pair, pair, &args, head.flags));
            }
            return self.define_words(result, &results, 0);
        }
        for lane in lanes {
            results.push(self.scalar(Head { ty: head.ty.scalar(), ..head }, ty.scalar(), inst, lane)?);
        }
        // One instruction narrows two numbers, if nothing else reads either.
        let narrows = (head.opcode, head.ty.scalar(), ty.scalar()) == (Opcode::G_FPTRUNC, Type::F32, Type::BF16);
        if narrows && results.len().is_multiple_of(2) && self.out.target.supports(Opcode::V_CVT_PK_BF16_F32) {
            let words: Values = results.chunks(2).map(|two| self.pack_halves(two[0], two[1])).collect();
            return self.define_words(result, &words, 0);
        }
        let start = self.pieces.len();
        for &value in results.iter() {
            self.push_scalar(value, ty);
        }
        self.bind(result, start);
        Ok(())
    }

    /// Computes a 64-bit operation in one word if its low word allows that, and says whether it did.
    fn low_word_only(&mut self, inst: Inst) -> Result<bool> {
        let old = self.old;
        let opcode = self.old.opcode(inst);
        let is_short_shift = opcode == Opcode::G_SHL && old.constant_bits(old.arg(inst, 1)).is_some_and(|by| by < 32);
        if !is_short_shift && !super::demand::carries_upwards(opcode) {
            return Ok(false);
        }
        let args = [self.element(old.arg(inst, 0), 0)?, self.element(old.arg(inst, 1), 0)?];
        let args = args.map(|arg| self.out.word_of(arg, 0));
        let words = [self.out.op(opcode, Type::I32, &args), self.out.word_constant(0)];
        self.define_words(old.result(inst), &words, 0).map(|()| true)
    }

    fn has_packed(&self, opcode: Opcode, pair: Type) -> bool {
        let opcode = if opcode == Opcode::G_FSUB { Opcode::G_FADD } else { opcode };
        Operator { opcode, ty: pair, result: pair }.is_selectable(Unit::Vector, self.out.target)
    }

    /// An integer of `bits` in a word or a pair, with the bits above it as asked.
    #[inline]
    pub(super) fn extend(&mut self, value: Value, bits: u32, extension: Extension) -> Value {
        match (bits, extension) {
            (1, Extension::Sign) => self.out.widen_boolean(value, u32::MAX),
            (1, _) => self.out.widen_boolean(value, 1),
            (32 | 64, _) | (_, Extension::Any) => value,
            (..32, Extension::Zeros) => self.out.zero_extend(value, bits),
            (..32, Extension::Sign) => self.out.sign_extend(value, bits),
            _ => {
                let low = self.out.word_of(value, 0);
                let high = self.out.word_of(value, 1);
                let high = if bits == 33 { self.out.lowest_bit(high) } else { high };
                let high = self.extend(high, bits - 32, extension);
                self.out.collect(&[low, high])
            }
        }
    }

    /// One element of an operation. `head.ty` and `result` are scalars.
    fn scalar(&mut self, head: Head, result: Type, inst: Inst, lane: usize) -> Result<Value> {
        let Head { opcode, ty, mut flags, .. } = head;
        if flags.contains(InstFlags::DISJOINT) {
            flags |= InstFlags::NUW | InstFlags::NSW;
        }
        let is_word = |ty: Type| matches!(ty, Type::I32 | Type::F32);
        let mut args = [Value::at(0); MOST_SOURCES];
        let sources = self.old.uses(inst);
        let args =
            args.get_mut(..sources.len()).ok_or_else(|| Error::invalid(head.source, "this has too many sources"))?;
        let mut are_words = is_word(ty);
        for (index, arg) in args.iter_mut().enumerate() {
            let old = self.old.arg(inst, index);
            are_words &= is_word(self.old.ty(old).scalar());
            *arg = self.element(old, lane)?;
        }
        if are_words && (is_word(result) || result == Type::I1 && is_comparison(opcode)) {
            return Ok(self.out.op_with(opcode, ty, result, args, flags));
        }
        self.converted_scalar(Head { flags, ..head }, result, inst, args)
    }

    /// The same where some operand is not a word. It has the elements of its sources.
    fn converted_scalar(&mut self, head: Head, result: Type, inst: Inst, args: &mut [Value]) -> Result<Value> {
        let Head { opcode, ty, mut flags, .. } = head;
        let is_logic = matches!(opcode, Opcode::G_AND | Opcode::G_OR | Opcode::G_XOR);
        if ty == Type::I1 && is_logic {
            return Ok(self.out.op(opcode, ty, args));
        }
        let extension = extension_of_sources(opcode);
        let is_shift = matches!(opcode, Opcode::G_SHL | Opcode::G_LSHR | Opcode::G_ASHR);
        for (index, arg) in args.iter_mut().enumerate() {
            let source = self.old.ty(self.old.arg(inst, index)).scalar();
            if source.is_float() || source == Type::I32 || opcode.operands()[index + 1].ty == Type::I1 {
                continue;
            }
            *arg = match (index, opcode) {
                (1, _) if is_shift => {
                    let amount = self.extend(*arg, source.bits(), Extension::Zeros);
                    self.out.word_of(amount, 0)
                }
                (1, Opcode::G_LDEXP) if source.bits() > 32 => {
                    let exponent = self.extend(*arg, source.bits(), Extension::Sign);
                    let clamped = self.saturate(exponent, Type::I64, 32, true);
                    self.out.word_of(clamped, 0)
                }
                (1, Opcode::G_LDEXP) => self.extend(*arg, source.bits(), Extension::Sign),
                _ => self.extend(*arg, source.bits(), extension),
            };
        }

        let widened = |ty: Type| if ty == Type::I1 { Type::I32 } else { container(ty) };
        let is_comparison = is_comparison(opcode);
        let working = widened(ty);
        let holder = if is_comparison { Type::I1 } else { widened(result) };
        if working != ty {
            flags -= InstFlags::NUW | InstFlags::NSW | InstFlags::DISJOINT;
        }
        let value = match opcode {
            Opcode::G_ZEXT | Opcode::G_SEXT | Opcode::G_TRUNC => self.resize(args[0], working, holder, extension),
            // A negative number is poison here. LLVM wraps it where it has no instruction of the width, and programs
            // rely on that.
            Opcode::G_FPTOUI if holder != result && result != Type::I16 => {
                self.out.convert(Opcode::G_FPTOSI, working, holder, args)
            }
            Opcode::G_FPTOSI_SAT | Opcode::G_FPTOUI_SAT if holder != result => {
                let value = self.out.convert(opcode, working, holder, args);
                self.saturate(value, holder, result.bits(), opcode == Opcode::G_FPTOSI_SAT)
            }
            Opcode::G_FREXP_EXP if holder == Type::I64 => {
                let exponent = self.out.convert(opcode, working, Type::I32, args);
                self.resize(exponent, Type::I32, holder, Extension::Sign)
            }
            _ if working != ty
                && let Some(value) = self.narrow(opcode, working, ty.bits(), args) =>
            {
                value
            }
            _ => self.out.op_with(opcode, working, holder, args, flags),
        };
        Ok(if result == Type::I1 && !is_comparison { self.out.lowest_bit(value) } else { value })
    }

    fn resize(&mut self, value: Value, from: Type, to: Type, extension: Extension) -> Value {
        match (from.bits(), to.bits()) {
            (64, 32) => self.out.word_of(value, 0),
            (32, 64) => {
                let high = self.fill(value, extension);
                self.out.collect(&[value, high])
            }
            _ => value,
        }
    }

    /// The word above the top word of an extended integer.
    pub(super) fn fill(&mut self, top: Value, extension: Extension) -> Value {
        if extension == Extension::Sign {
            self.out.with_constant(Opcode::G_ASHR, top, 31)
        } else {
            self.out.word_constant(0)
        }
    }

    /// Clamps a value of type `ty` to the range of a narrower integer.
    fn saturate(&mut self, value: Value, ty: Type, bits: u32, is_signed: bool) -> Value {
        let mut limit = |opcode, value, bound| {
            let bound = self.out.func.constant(ty, bound);
            self.out.op(opcode, ty, &[value, bound])
        };
        if !is_signed {
            return limit(Opcode::G_UMIN, value, (1 << bits) - 1);
        }
        let capped = limit(Opcode::G_SMIN, value, (1 << (bits - 1)) - 1);
        limit(Opcode::G_SMAX, capped, u64::MAX << (bits - 1))
    }

    /// The operations whose results depend on the width, for an integer of `bits` that is held in `ty`.
    fn narrow(&mut self, opcode: Opcode, ty: Type, bits: u32, args: &[Value]) -> Option<Value> {
        debug_assert!(pieces_per_element(ty) <= 2);
        let spare = ty.bits() - bits;
        let apply = |this: &mut Self, opcode, value, constant: u64| {
            let is_shift = matches!(opcode, Opcode::G_SHL | Opcode::G_LSHR);
            let constant = this.out.func.constant(if is_shift { Type::I32 } else { ty }, constant);
            this.out.op(opcode, ty, &[value, constant])
        };
        Some(match opcode {
            Opcode::G_MUL if bits <= 24 => self.out.short_product(args[0], args[1]),
            Opcode::G_CTLZ => {
                let zeros = self.out.op(opcode, ty, args);
                apply(self, Opcode::G_SUB, zeros, spare.into())
            }
            Opcode::G_CTTZ => {
                let stopped = apply(self, Opcode::G_OR, args[0], 1 << bits);
                self.out.op(opcode, ty, &[stopped])
            }
            Opcode::G_BITREVERSE | Opcode::G_BSWAP => {
                let reversed = self.out.op(opcode, ty, args);
                apply(self, Opcode::G_LSHR, reversed, spare.into())
            }
            Opcode::G_UADDSAT | Opcode::G_SADDSAT | Opcode::G_SSUBSAT => {
                let exact =
                    self.out.op(if opcode == Opcode::G_SSUBSAT { Opcode::G_SUB } else { Opcode::G_ADD }, ty, args);
                self.saturate(exact, ty, bits, opcode != Opcode::G_UADDSAT)
            }
            Opcode::G_FSHL | Opcode::G_FSHR => {
                // With the lower operand at the top of its register, the two are adjacent, as in a wide funnel.
                let low = apply(self, Opcode::G_SHL, args[1], spare.into());
                let amount = apply(self, Opcode::G_AND, args[2], (1 << bits) - 1);
                let amount = apply(self, Opcode::G_UREM, amount, bits.into());
                let amount =
                    if opcode == Opcode::G_FSHR { apply(self, Opcode::G_ADD, amount, spare.into()) } else { amount };
                self.out.op(opcode, ty, &[args[0], low, amount])
            }
            _ => return None,
        })
    }
}

#[cfg(test)]
mod tests {
    use gcn_isa::Flags;

    use super::*;

    #[test]
    fn every_pure_operation_has_room_for_its_sources() {
        let others = Flags::WHOLE | Flags::MAY_LOAD | Flags::MAY_STORE | Flags::PER_WORD | Flags::EXPANDED;
        for opcode in Opcode::all().filter(|opcode| opcode.flags() & (Flags::GENERIC | others) == Flags::GENERIC) {
            assert!(opcode.operands().len() - opcode.def_count() <= MOST_SOURCES, "{opcode}");
        }
    }
}
