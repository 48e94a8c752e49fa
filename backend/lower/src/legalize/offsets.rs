//! Brings the constant terms of an address outermost, where accesses can share the rest and absorb them.
//!
//! `p[i + 1]` becomes `p[i]` and four bytes. That needs the flags and extensions of the old function, which the new one
//! no longer has. What is left of an index is made again; equal remainders are one value, and the first form dies.

use gcn_isa::{Opcode, Type};
use gcn_mir::{Inst, InstFlags, Result, Space, Value};

use super::Legalizer;
use super::arithmetic::Extension;

/// How many operations deep an index is searched.
const MOST_DEPTH: u32 = 6;
const NEVER_WRAPS: InstFlags = InstFlags::NUW.union(InstFlags::NSW);

/// A value as a sum. `rest` belongs to the new function.
#[derive(Clone, Copy)]
struct Terms {
    rest: Value,
    constant: i64,
}

/// What an extension asks of the terms below it.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Need {
    Nothing,
    /// Each operation has these flags, and each constant is positive.
    NoWrap(InstFlags),
    /// Whatever wraps, the constant only fills low bits that the rest lacks.
    NoCarry,
}

impl Need {
    fn flags(self) -> InstFlags {
        if let Self::NoWrap(flags) = self { flags } else { InstFlags::empty() }
    }

    fn allows(self, constant: i64) -> bool {
        constant > 0 || constant < 0 && self.flags().is_empty()
    }
}

impl Legalizer<'_> {
    /// Legalizes a `G_PTRADD` if it has a constant term that is not yet outermost, and says whether it did.
    pub(super) fn pointer_sum(&mut self, inst: Inst) -> Result<bool> {
        let result = self.old.result(inst);
        let index = self.old.arg(inst, 1);
        let ty = self.old.ty(result);
        if ty != self.old.ty(index) || self.old.constant_bits(index).is_some() {
            return Ok(false);
        }
        let Some(Terms { rest, constant }) = self.terms_of(inst, Need::Nothing, MOST_DEPTH)? else {
            return Ok(false);
        };
        let sum = self.out.offset(rest, constant);
        self.define_whole(result, sum).map(|()| true)
    }

    /// The terms of an old value, if one is constant.
    fn terms(&mut self, old: Value, needed: Need, depth: u32) -> Result<Option<Terms>> {
        let new = self.element(old, 0)?;
        let ty = self.old.ty(old);
        let signed = |bits: u64| if ty == Type::I32 { (bits as i32).into() } else { bits as i64 };
        if let Some(constant) = self.out.func.constant_bits(new).map(signed) {
            return Ok(needed.allows(constant).then(|| Terms { rest: self.out.func.constant(ty, 0), constant }));
        }
        // In another block, what is made again might run more often than what it replaces.
        let def = self.old.def_inst(old).filter(|def| depth > 0 && self.homes[*def] == self.out.block());
        let terms = match def.filter(|&def| self.old.opcode(def) != Opcode::G_PTRADD) {
            Some(def) if let Some(terms) = self.terms_of(def, needed, depth - 1)? => Some(terms),
            _ => self.outer_terms(new, needed.flags()).filter(|terms| needed.allows(terms.constant)),
        };
        Ok(match terms {
            Some(terms) if needed == Need::NoCarry => self.without_carry(terms, new),
            _ => terms,
        })
    }

    /// Gives the rest that part of the constant which could cause a carry. No terms are left if that makes it `whole`.
    fn without_carry(&mut self, Terms { rest, constant }: Terms, whole: Value) -> Option<Terms> {
        let room = 1i64 << self.out.zeros(rest).trailing_ones().min(31);
        if room == 1 {
            return None;
        }
        let low = constant & (room - 1);
        let rest = self.out.offset(rest, constant.wrapping_sub(low));
        (rest != whole).then_some(Terms { rest, constant: low })
    }

    /// The terms of a new value that is a sum with a constant.
    fn outer_terms(&self, new: Value, needed: InstFlags) -> Option<Terms> {
        let term = self.out.func.constant_term(new).filter(|term| self.out.func[term.sum].flags.contains(needed))?;
        Some(Terms { rest: term.base, constant: term.constant })
    }

    /// With `NUW` needed, every constant is positive, so no remainder wraps either. With `NSW` too, it keeps its sign.
    fn terms_of(&mut self, inst: Inst, needed: Need, depth: u32) -> Result<Option<Terms>> {
        let old = self.old;
        let opcode = old.opcode(inst);
        let ty = old.ty(old.result(inst));
        let is_plain = |ty| ty == Type::I32 || ty == Type::I64;
        if !is_plain(ty) || !is_plain(old[inst].ty) {
            return Ok(None);
        }
        let (a, b) = match opcode {
            Opcode::G_ZEXT | Opcode::G_SEXT => return self.extended_terms(inst, needed, depth),
            Opcode::G_ADD | Opcode::G_PTRADD | Opcode::G_OR | Opcode::G_XOR | Opcode::G_SHL | Opcode::G_MUL => {
                (old.arg(inst, 0), old.arg(inst, 1))
            }
            _ => return Ok(None),
        };
        let new_a = self.element(a, 0)?;
        let new_b = self.element(b, 0)?;
        let is_disjoint = opcode == Opcode::G_OR && old[inst].flags.contains(InstFlags::DISJOINT)
            || ty == Type::I32 && self.out.zeros(new_a) | self.out.zeros(new_b) == u32::MAX;
        let flags = match opcode {
            Opcode::G_OR | Opcode::G_XOR if is_disjoint => NEVER_WRAPS,
            Opcode::G_OR | Opcode::G_XOR => return Ok(None),
            _ => old[inst].flags | self.out.proven_flags(opcode, ty, &[new_a, new_b]),
        };
        if !flags.contains(needed.flags()) {
            return Ok(None);
        }
        if matches!(opcode, Opcode::G_SHL | Opcode::G_MUL) {
            let factor = match self.out.func.constant_bits(new_b) {
                Some(amount @ ..31) if opcode == Opcode::G_SHL => 1 << amount,
                Some(factor @ ..0x8000_0000) if opcode == Opcode::G_MUL => factor as i64,
                _ => return Ok(None),
            };
            let Some(Terms { rest, constant }) = self.terms(a, needed, depth)? else { return Ok(None) };
            let by = if opcode == Opcode::G_SHL { self.out.word_of(new_b, 0) } else { new_b };
            let constant = constant.wrapping_mul(factor);
            return Ok(Some(Terms { rest: self.out.op(opcode, ty, &[rest, by]), constant }));
        }
        let of_a = self.terms(a, needed, depth)?;
        let of_b = self.terms(b, needed, depth)?;
        if of_a.or(of_b).is_none() {
            return Ok(None);
        }
        let [a, b] = [(of_a, new_a), (of_b, new_b)].map(|(terms, rest)| terms.unwrap_or(Terms { rest, constant: 0 }));
        let rest = self.out.op(Opcode::G_ADD, ty, &[a.rest, b.rest]);
        Ok(Some(Terms { rest, constant: a.constant.wrapping_add(b.constant) }))
    }

    fn extended_terms(&mut self, inst: Inst, needed: Need, depth: u32) -> Result<Option<Terms>> {
        let word = self.old.arg(inst, 0);
        let is_signed = self.old.opcode(inst) == Opcode::G_SEXT;
        debug_assert!(needed == Need::Nothing, "only what is below an extension has needs, and that is a word");
        let flags = if is_signed { NEVER_WRAPS } else { InstFlags::NUW };
        let mut terms = self.terms(word, Need::NoWrap(flags), depth)?;
        if terms.is_none() && is_signed {
            let new = self.element(word, 0)?;
            terms = self.outer_terms(new, InstFlags::NSW);
        }
        if terms.is_none() {
            terms = self.terms(word, Need::NoCarry, depth)?;
        }
        Ok(terms.map(|Terms { rest, constant }| {
            let high = self.fill(rest, if is_signed { Extension::Sign } else { Extension::Zeros });
            Terms { rest: self.out.collect(&[rest, high]), constant }
        }))
    }

    /// Splits a constant term that no instruction can absorb. Nearby accesses share the sum with its larger part.
    pub(super) fn within_reach(&mut self, address: Value, space: Space) -> Value {
        let reach = &self.out.target.processor().global_offset;
        let least = i64::from(*reach.start());
        let span = i64::from(*reach.end()) + 1 - i64::from(*reach.start());
        match self.outer_terms(address, InstFlags::empty()).filter(|_| space == Space::Global) {
            Some(Terms { rest, constant }) if !(least..least + span).contains(&constant) => {
                let near = constant.wrapping_sub(least).rem_euclid(span) + least;
                let anchor = self.out.offset(rest, constant.wrapping_sub(near));
                self.out.offset(anchor, near)
            }
            _ => address,
        }
    }

    /// If an address is a known number of bytes past an input pointer, which is aligned, that number.
    pub(super) fn past_an_input(&self, address: Value) -> Option<i64> {
        let terms = self.outer_terms(address, InstFlags::empty()).unwrap_or(Terms { rest: address, constant: 0 });
        // An argument's words come in one by one, so a pair is an input.
        self.out.func.def_inst(terms.rest).filter(|&def| self.out.func.opcode(def) == Opcode::LIVE_IN)?;
        Some(terms.constant)
    }
}
