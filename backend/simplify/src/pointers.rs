//! The optimizer's form of addresses: the constant term comes last, where accesses can share the rest and absorb it.
//!
//! So `p[i + 1]` becomes `p[i]` and four bytes.

use gcn_isa::{Opcode, Type};
use gcn_mir::{Function, Head, InstFlags, Space, Value, ValueDef};

use crate::Emitter;
use crate::emitter::NEVER_WRAPS;

/// How many operations deep an index is searched.
const MOST_DEPTH: u32 = 7;

/// A number as a sum.
#[derive(Clone, Copy)]
struct Terms {
    rest: Option<Value>,
    constant: i64,
}

/// A pointer without its constant term, and that.
fn split(func: &Function, pointer: Value) -> (Value, i64) {
    let term = func.constant_term(pointer).filter(|term| func.opcode(term.sum) == Opcode::G_PTRADD);
    term.map_or((pointer, 0), |term| (term.base, term.constant))
}

/// The pointer that a flat one was cast from, apart from a constant, and its space.
fn before_cast(func: &Function, pointer: Value) -> Option<(Value, Space)> {
    let cast = func.def_if(split(func, pointer).0, Opcode::G_ADDRSPACECAST)?;
    Some((func.arg(cast, 0), func.space_arg(cast, 1)?))
}

fn is_alloca(func: &Function, pointer: Value) -> bool {
    func.def_if(split(func, pointer).0, Opcode::G_ALLOCA).is_some()
}

impl Emitter<'_> {
    /// A pointer some bytes on, within its object.
    pub fn pointer_plus(&mut self, pointer: Value, bytes: i64) -> Value {
        let ty = self.func.ty(pointer);
        let offset = self.func.constant(if ty == Type::I64 { ty } else { Type::I32 }, bytes as u64);
        let flags = if bytes >= 0 { NEVER_WRAPS } else { InstFlags::NSW };
        self.simplify(Head { flags, ..self.head(Opcode::G_PTRADD, ty) }, ty, &[pointer, offset])
    }

    pub(crate) fn pointer_sum(&mut self, base: Value, bytes: Value, flags: InstFlags) -> Option<Value> {
        let ty = self.func.ty(base);
        if self.func.constant_bits(bytes) == Some(0) {
            return Some(base);
        }
        if ty != self.func.ty(bytes) || !matches!(ty, Type::I32 | Type::I64) {
            return None;
        }
        let Terms { rest, constant: outer } =
            self.terms(bytes, ty, Opcode::G_SEXT, MOST_DEPTH).unwrap_or(Terms { rest: Some(bytes), constant: 0 });
        let (mut pointer, inner) = match self.func.def(base) {
            ValueDef::Address(symbol, offset) => (self.func.address(ty, symbol, 0), offset.into()),
            _ => split(self.func, base),
        };

        // In another order, the terms still stay within the object if they all go the same way.
        let is_upwards = inner >= 0 && outer >= 0 && rest.is_none_or(|rest| self.is_positive(rest));
        let mut flags = match self.func.def_inst(base) {
            Some(sum) if inner != 0 => flags & self.func[sum].flags,
            _ => flags,
        };
        if is_upwards && flags.contains(InstFlags::NSW) {
            flags |= InstFlags::NUW;
        } else if !is_upwards && [inner != 0, outer != 0, rest.is_some()].iter().filter(|&&it| it).count() > 1 {
            flags = InstFlags::empty();
        }

        let head = Head { flags, ..self.head(Opcode::G_PTRADD, ty) };
        if let Some(rest) = rest {
            pointer = self.once(head, ty, &[pointer, rest]);
        }
        let constant = self.func.constant(ty, inner.wrapping_add(outer) as u64);
        Some(match (self.func.def(pointer), self.func.signed_constant(constant)?) {
            (_, 0) => pointer,
            (ValueDef::Address(symbol, _), sum) if let Ok(sum) = sum.try_into() => self.func.address(ty, symbol, sum),
            (ValueDef::Constant(bits), sum) => self.func.constant(ty, bits.wrapping_add_signed(sum)),
            _ => self.once(head, ty, &[pointer, constant]),
        })
    }

    /// The terms of an integer once it has been cut to `ty` or widened by `widen`, if one is constant.
    fn terms(&mut self, value: Value, ty: Type, widen: Opcode, depth: u32) -> Option<Terms> {
        let func = &*self.func;
        if let Some(bits) = func.constant_bits(value) {
            let constant = if widen == Opcode::G_SEXT { func.signed_constant(value)? } else { bits as i64 };
            return Some(Terms { rest: None, constant });
        }
        let def = func.def_inst(value).filter(|_| depth > 0 && func.ty(value).bits() <= 64)?;
        let Head { opcode, mut flags, .. } = func[def];
        let is_widened = func.ty(value).bits() < ty.bits();
        match opcode {
            Opcode::G_ZEXT => return self.terms(func.arg(def, 0), ty, opcode, depth - 1),
            Opcode::G_SEXT if !is_widened || widen == opcode => {
                return self.terms(func.arg(def, 0), ty, opcode, depth - 1);
            }
            Opcode::G_TRUNC if !is_widened => return self.terms(func.arg(def, 0), ty, widen, depth - 1),
            Opcode::G_ADD | Opcode::G_SUB | Opcode::G_MUL | Opcode::G_SHL | Opcode::G_OR | Opcode::G_XOR => {}
            _ => return None,
        }

        let (a, b) = (func.arg(def, 0), func.arg(def, 1));
        if matches!(opcode, Opcode::G_OR | Opcode::G_XOR) {
            let is_disjoint = flags.contains(InstFlags::DISJOINT) || self.known(a).maybe & self.known(b).maybe == 0;
            flags = is_disjoint.then_some(NEVER_WRAPS)?;
        }
        // Widening may come before an operation that does not wrap.
        if is_widened && !flags.contains(if widen == Opcode::G_SEXT { InstFlags::NSW } else { InstFlags::NUW }) {
            return None;
        }
        if matches!(opcode, Opcode::G_MUL | Opcode::G_SHL) {
            let factor = match func.constant_bits(b)? {
                amount @ ..63 if opcode == Opcode::G_SHL => 1 << amount,
                _ if opcode == Opcode::G_SHL => return None,
                _ => self.terms(b, ty, widen, 0)?.constant,
            };
            let Terms { rest, constant } = self.terms(a, ty, widen, depth - 1)?;
            let scale = self.func.constant(ty, factor as u64);
            let rest = rest.map(|rest| self.narrowest(Opcode::G_MUL, ty, rest, scale));
            return Some(Terms { rest, constant: constant.wrapping_mul(factor) });
        }

        let of_a = self.terms(a, ty, widen, depth - 1);
        let of_b = self.terms(b, ty, widen, depth - 1);
        of_a.or(of_b)?;
        let [a, b] = [(of_a, a), (of_b, b)].map(|(terms, whole)| {
            terms.unwrap_or_else(|| Terms { rest: Some(self.resize(whole, ty, widen)), constant: 0 })
        });
        let (opcode, constant) = match opcode {
            Opcode::G_SUB => (opcode, a.constant.wrapping_sub(b.constant)),
            _ => (Opcode::G_ADD, a.constant.wrapping_add(b.constant)),
        };
        let rest = b.rest.map(|b| {
            let a = a.rest.unwrap_or_else(|| self.func.constant(ty, 0));
            self.narrowest(opcode, ty, a, b)
        });
        Some(Terms { rest: rest.or(a.rest), constant })
    }

    /// A sum, a difference or a product. It is computed in one word if its sources were words and it is known to fit.
    fn narrowest(&mut self, opcode: Opcode, ty: Type, a: Value, b: Value) -> Value {
        let most_a = u128::from(self.known(a).maybe);
        let most_b = u128::from(self.known(b).maybe);
        let most = if opcode == Opcode::G_MUL { most_a * most_b } else { most_a + most_b };
        if ty != Type::I64 || opcode == Opcode::G_SUB || (most | most_a | most_b) >> 32 != 0 {
            return self.build(opcode, ty, &[a, b]);
        }
        let words = [a, b].map(|value| self.resize(value, Type::I32, Opcode::G_ZEXT));
        let word = self.build(opcode, Type::I32, &words);
        self.resize(word, ty, Opcode::G_ZEXT)
    }

    pub(crate) fn cast_pointer(&mut self, pointer: Value, args: &[Value], result: Type) -> Option<Value> {
        let space = |index: usize| Space::ALL.get(self.func.constant_bits(args[index])? as usize).copied();
        let from = space(1)?;
        let to = space(2)?;
        if result.is_vector() || from.pointer_bits().max(to.pointer_bits()) > 64 {
            return None;
        }
        if self.func.is_undef(pointer) {
            return Some(self.func.undef(result));
        }
        if self.func.constant_bits(pointer) == Some(from.null()) {
            return Some(self.func.constant(result, to.null()));
        }
        let inner = self.func.def_if(pointer, Opcode::G_ADDRSPACECAST)?;
        let is_way_back = from == Space::Flat && self.func.space_arg(inner, 1)? == to && self.func[inner].ty == result;
        is_way_back.then(|| self.func.arg(inner, 0))
    }

    pub(crate) fn is_in_space(&mut self, pointer: Value, wanted: Space) -> Option<Value> {
        let (source, space) = before_cast(self.func, pointer)?;
        // Null is in no space.
        let is_object = is_alloca(self.func, source) || matches!(self.func.def(source), ValueDef::Address(..));
        (space != wanted || is_object).then(|| self.func.constant(Type::I1, (space == wanted).into()))
    }

    /// How far one pointer is past another, if that is a constant.
    pub(crate) fn distance(&self, a: Value, b: Value) -> Option<i64> {
        if let (ValueDef::Address(first, from), ValueDef::Address(second, to)) = (self.func.def(b), self.func.def(a)) {
            return (first == second).then(|| i64::from(to) - i64::from(from));
        }
        let (a, b) = (split(self.func, a), split(self.func, b));
        (a.0 == b.0).then(|| a.1.wrapping_sub(b.1))
    }

    /// An equality or an unsigned comparison of pointers, if its outcome is known.
    pub(crate) fn compare_pointers(&mut self, opcode: Opcode, a: Value, b: Value) -> Option<Value> {
        let func = &*self.func;
        let is_equality = matches!(opcode, Opcode::G_EQ | Opcode::G_NE);
        let stays_within =
            |pointer| func.def_if(pointer, Opcode::G_PTRADD).is_none_or(|sum| func[sum].flags.contains(InstFlags::NSW));
        let is_never_null = |pointer: Value, null: u64| match before_cast(func, pointer) {
            Some((source, _)) => null == 0 && is_alloca(func, source) && stays_within(pointer),
            None => null == Space::Private.null() && is_alloca(func, pointer) && stays_within(pointer),
        };
        let order = match self.distance(a, b) {
            Some(distance) if is_equality => (distance << (64 - func.ty(a).bits())).cmp(&0),
            Some(distance) if stays_within(a) && stays_within(b) => distance.cmp(&0),
            None if is_equality && is_never_null(a, func.constant_bits(b)?) => std::cmp::Ordering::Greater,
            _ => return None,
        };
        let holds = match opcode {
            Opcode::G_EQ => order.is_eq(),
            Opcode::G_NE => order.is_ne(),
            Opcode::G_ULT => order.is_lt(),
            Opcode::G_ULE => order.is_le(),
            Opcode::G_UGT => order.is_gt(),
            _ => order.is_ge(),
        };
        Some(self.func.constant(Type::I1, holds.into()))
    }
}
