//! Conversions between floating-point numbers and integers of over 64 bits. All go through double precision.

use gcn_isa::{Opcode, Type};
use gcn_mir::Value;

use super::Expander;

/// The bits of a double's fraction, and the exponent field of the numbers whose last place is one.
const FRACTION_BITS: i64 = 52;
const WHOLE_EXPONENT: i64 = 1023 + FRACTION_BITS;

impl Expander {
    /// Keeps the leading bits, with the last of them set if any below is. So only the final step rounds.
    pub(super) fn wide_to_float(&mut self, value: Value, is_signed: bool, to: Type) -> Value {
        use Opcode as O;
        let bits = self.ty(value).bits();
        let kept = if to == Type::F64 { 64 } else { 32 };
        let magnitude = if is_signed { self.with_sign_of(value, value) } else { value };
        let nonzero = self.with(O::G_OR, magnitude, 1);
        let zeros = self.by_halves(O::G_CTLZ, nonzero);
        let top = self.op(O::G_SHL, &[magnitude, zeros]);
        let leading = self.with(O::G_LSHR, top, (bits - kept).into());
        let rest = self.with(O::G_SHL, top, kept.into());
        let is_inexact = self.compare_with(O::G_NE, rest, 0);
        let parts = [leading, is_inexact].map(|part| self.resize(O::G_ZEXT, part, kept));
        let leading = self.op(O::G_OR, &parts);
        let parts = [self.b.func.constant(Type::I32, (bits - kept).into()), self.resize(O::G_ZEXT, zeros, 32)];
        let parts = [self.b.op(O::G_UITOFP, Type::F64, &[leading]), self.op(O::G_SUB, &parts)];
        let mut result = self.op(O::G_LDEXP, &parts);
        if is_signed {
            let is_negative = self.compare_with(O::G_SLT, value, 0);
            let negated = self.op(O::G_FNEG, &[result]);
            result = self.select(is_negative, negated, result);
        }
        if to == Type::F64 { result } else { self.b.op(O::G_FPTRUNC, to, &[result]) }
    }

    /// Shifts the significand to its place. Out of range it saturates, which will do for poison too.
    pub(super) fn float_to_wide(&mut self, value: Value, is_signed: bool, to: Type) -> Value {
        use Opcode as O;
        let value = if self.ty(value) == Type::F64 { value } else { self.b.op(O::G_FPEXT, Type::F64, &[value]) };
        let raw = self.bitcast(value, Type::I64);
        let fraction = self.with(O::G_AND, raw, (1 << FRACTION_BITS) - 1);
        let field = self.with(O::G_LSHR, raw, FRACTION_BITS);
        let significand = self.with(O::G_OR, fraction, 1 << FRACTION_BITS);
        let field = self.with(O::G_AND, field, 0x7ff);
        let exponent = self.with(O::G_SUB, field, WHOLE_EXPONENT);
        let zero = self.like(raw, 0);
        let left = self.with(O::G_SMAX, exponent, 0);
        let right = self.op(O::G_SUB, &[zero, exponent]);
        let right = self.with(O::G_SMAX, right, 0);
        let right = self.with(O::G_UMIN, right, 63);
        let whole = self.op(O::G_LSHR, &[significand, right]);
        let parts = [whole, left].map(|part| self.resize(O::G_ZEXT, part, to.bits()));
        let mut result = self.op(O::G_SHL, &parts);

        let limit = 2f64.powi((to.bits() - u32::from(is_signed)) as i32);
        let [above, below] =
            [limit, if is_signed { -limit } else { 0.0 }].map(|it| self.b.func.constant(Type::F64, it.to_bits()));
        let mut most = self.like(result, -1);
        let mut least = self.like(result, 0);
        let none = self.like(result, 0);
        if is_signed {
            let sign = self.resize(O::G_SEXT, raw, to.bits());
            result = self.with_sign_of(result, sign);
            most = self.with(O::G_LSHR, most, 1);
            least = self.with(O::G_XOR, most, -1);
        }
        for (comparison, bound, answer) in
            [(O::G_FOGE, above, most), (O::G_FOLE, below, least), (O::G_FUNO, value, none)]
        {
            let holds = self.compare(comparison, value, bound);
            result = self.select(holds, answer, result);
        }
        result
    }
}
