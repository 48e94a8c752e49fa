//! Arithmetic with two results, reductions of vectors, exact remainders, and the harder operations on wide integers.

use gcn_isa::{Opcode, Type};
use gcn_mir::{Function, Head, Inst, Value};

use super::{Expander, Values, one};

/// Whether an operation has an integer of over 64 bits, and is not one that legalization does word by word.
pub fn is_too_wide(func: &Function, inst: Inst) -> bool {
    use Opcode as O;
    match func.opcode(inst) {
        O::G_UDIV
        | O::G_SDIV
        | O::G_UREM
        | O::G_SREM
        | O::G_SMIN
        | O::G_SMAX
        | O::G_UMIN
        | O::G_UMAX
        | O::G_IABS
        | O::G_UADDSAT
        | O::G_USUBSAT
        | O::G_SADDSAT
        | O::G_SSUBSAT
        | O::G_FSHL
        | O::G_FSHR
        | O::G_CTPOP
        | O::G_CTLZ
        | O::G_CTTZ
        | O::G_BSWAP
        | O::G_BITREVERSE
        | O::G_SITOFP
        | O::G_UITOFP => func[inst].ty.scalar_bits() > 64,
        O::G_FPTOSI | O::G_FPTOUI | O::G_FPTOSI_SAT | O::G_FPTOUI_SAT => func.ty(func.result(inst)).scalar_bits() > 64,
        _ => false,
    }
}

impl Expander {
    /// `types` are those of the results.
    pub(super) fn arithmetic(&mut self, head: Head, args: &[Value], types: &[Type]) -> Option<Values> {
        use Opcode as O;
        let opcode = head.opcode;
        let &a = args.first()?;
        let &b = args.last()?;
        match opcode {
            O::G_UADDO | O::G_SADDO | O::G_USUBO | O::G_SSUBO | O::G_UMULO | O::G_SMULO => {
                Some(self.with_overflow(opcode, a, b).into_iter().collect())
            }
            O::G_FREXP => Some(
                [self.op(O::G_FREXP_MANT, &[a]), self.b.op(O::G_FREXP_EXP, *types.get(1)?, &[a])].into_iter().collect(),
            ),
            O::G_SINCOS => Some(
                [O::G_FSIN, O::G_FCOS]
                    .map(|part| self.b.op_with(part, head.flags, head.ty, &[a]))
                    .into_iter()
                    .collect(),
            ),
            O::G_UCMP | O::G_SCMP => {
                let [above, below] = [(b, a), (a, b)].map(|(x, y)| {
                    let holds = self.compare(if opcode == O::G_UCMP { O::G_ULT } else { O::G_SLT }, x, y);
                    self.resize(O::G_ZEXT, holds, types[0].scalar_bits())
                });
                one(self.op(O::G_SUB, &[above, below]))
            }
            O::G_IS_SHARED => one(self.is_in_aperture(O::G_LOCAL_BASE, a)),
            O::G_IS_PRIVATE => one(self.is_in_aperture(O::G_PRIVATE_BASE, a)),
            _ if let Some(step) = opcode.repeated_op() => {
                let elements: Vec<Value> = args[..args.len() - 1].iter().copied().chain(self.elements(b)).collect();
                one(elements
                    .into_iter()
                    .reduce(|sum, next| self.b.op_with(step, head.flags, types[0], &[sum, next]))?)
            }
            _ if head.ty.is_vector() => {
                let columns: Vec<Vec<Value>> = args.iter().map(|&arg| self.elements(arg)).collect();
                let head = Head { ty: head.ty.scalar(), ..head };
                let ty = *types.first()?;
                let element = |lane: usize| {
                    let args: Values = columns.iter().map(|column| column[lane.min(column.len() - 1)]).collect();
                    Some(self.arithmetic(head, &args, &[ty.scalar()])?[0])
                };
                let elements = (0..ty.lanes() as usize).map(element).collect::<Option<Vec<Value>>>()?;
                one(self.vector_of(ty, elements))
            }
            O::G_SITOFP | O::G_UITOFP => one(self.wide_to_float(a, opcode == O::G_SITOFP, types[0])),
            O::G_FPTOSI | O::G_FPTOSI_SAT => one(self.float_to_wide(a, true, types[0])),
            O::G_FPTOUI | O::G_FPTOUI_SAT => one(self.float_to_wide(a, false, types[0])),
            O::G_FREM => one(self.remainder(a, b)),
            O::G_POWI => one(self.power(a, b)),
            _ => one(self.wide(opcode, args)?),
        }
    }

    pub(super) fn elements(&mut self, vector: Value) -> Vec<Value> {
        let ty = self.ty(vector);
        let element = |lane: u32| {
            let index = self.b.func.constant(Type::I32, lane.into());
            if ty.is_vector() { self.b.op(Opcode::G_EXTRACT_ELEMENT, ty.scalar(), &[vector, index]) } else { vector }
        };
        (0..ty.lanes()).map(element).collect()
    }

    fn with_overflow(&mut self, opcode: Opcode, a: Value, b: Value) -> [Value; 2] {
        use Opcode as O;
        let plain = match opcode {
            O::G_UADDO | O::G_SADDO => O::G_ADD,
            O::G_USUBO | O::G_SSUBO => O::G_SUB,
            _ => O::G_MUL,
        };
        let result = self.op(plain, &[a, b]);
        let overflows = match opcode {
            O::G_UADDO => self.compare(O::G_ULT, result, a),
            O::G_USUBO => self.compare(O::G_ULT, a, b),
            O::G_SADDO | O::G_SSUBO => {
                let should_fall = self.compare_with(if opcode == O::G_SADDO { O::G_SLT } else { O::G_SGT }, b, 0);
                let falls = self.compare(O::G_SLT, result, a);
                self.op(O::G_XOR, &[should_fall, falls])
            }
            _ => {
                let widen = if opcode == O::G_UMULO { O::G_ZEXT } else { O::G_SEXT };
                let bits = (2 * self.ty(a).scalar_bits()).min(Type::LIMIT);
                let [a, b, wrapped] = [a, b, result].map(|value| self.resize(widen, value, bits));
                let exact = self.op(O::G_MUL, &[a, b]);
                self.compare(O::G_NE, exact, wrapped)
            }
        };
        [result, overflows]
    }

    /// Subtracts the largest power of two times the divisor that fits, until none does. Each step is exact.
    fn remainder(&mut self, x: Value, y: Value) -> Value {
        use Opcode as O;
        let ty = self.ty(x);
        if ty.bits() < 64 {
            // Its denormals are normal there, whatever the mode.
            let [x, y] = [x, y].map(|value| self.b.op(O::G_FPEXT, Type::F64, &[value]));
            let rest = self.remainder(x, y);
            return self.b.op(O::G_FPTRUNC, ty, &[rest]);
        }
        let [dividend, divisor] = [x, y].map(|value| self.op(O::G_FABS, &[value]));
        let [zero, infinity, nan] =
            [0.0, f64::INFINITY, f64::NAN].map(|number| self.b.func.constant(ty, number.to_bits()));
        let conditions = [self.compare(O::G_FOLT, dividend, infinity), self.compare(O::G_FOGT, divisor, zero)];
        let is_defined = self.op(O::G_AND, &conditions);
        let start = self.select(is_defined, dividend, nan);
        let step = |this: &mut Self, state: &[Value]| {
            let rest = state[0];
            let exponents = [rest, divisor].map(|value| this.b.op(O::G_FREXP_EXP, Type::I32, &[value]));
            let distance = this.op(O::G_SUB, &exponents);
            let level = this.op(O::G_LDEXP, &[divisor, distance]);
            let is_too_large = this.compare(O::G_FOGT, level, rest);
            let closer = this.with(O::G_SUB, distance, 1);
            let half = this.op(O::G_LDEXP, &[divisor, closer]);
            let multiple = this.select(is_too_large, half, level);
            let fits = this.compare(O::G_FOGE, rest, divisor);
            let less = this.op(O::G_FSUB, &[rest, multiple]);
            ([this.select(fits, less, rest)].into_iter().collect(), fits)
        };
        let rest = self.repeat(&[start], step)[0];
        self.op(O::G_FCOPYSIGN, &[rest, x])
    }

    /// Squares and multiplies.
    fn power(&mut self, base: Value, exponent: Value) -> Value {
        use Opcode as O;
        let unit = self.b.func.constant(Type::I32, 1);
        let count = self.op(O::G_IABS, &[exponent]);
        let unit = self.b.op(O::G_UITOFP, self.ty(base), &[unit]);
        let step = |this: &mut Self, state: &[Value]| {
            let [product, square, count] = [state[0], state[1], state[2]];
            let is_odd = this.resize(O::G_ZEXT, count, 1);
            let more = this.op(O::G_FMUL, &[product, square]);
            let next = [
                this.select(is_odd, more, product),
                this.op(O::G_FMUL, &[square, square]),
                this.with(O::G_LSHR, count, 1),
            ];
            (next.into_iter().collect(), this.compare_with(O::G_NE, next[2], 0))
        };
        let product = self.repeat(&[unit, base, count], step)[0];
        let is_negative = self.compare_with(O::G_SLT, exponent, 0);
        let inverse = self.op(O::G_FDIV, &[unit, product]);
        self.select(is_negative, inverse, product)
    }

    fn wide(&mut self, opcode: Opcode, args: &[Value]) -> Option<Value> {
        use Opcode as O;
        let a = args[0];
        let b = args[args.len().min(2) - 1];
        let bits = self.ty(a).bits();
        let mut choose = |comparison| {
            let holds = self.compare(comparison, a, b);
            self.select(holds, a, b)
        };
        Some(match opcode {
            O::G_SMIN => choose(O::G_SLT),
            O::G_SMAX => choose(O::G_SGT),
            O::G_UMIN => choose(O::G_ULT),
            O::G_UMAX => choose(O::G_UGT),
            O::G_IABS => self.with_sign_of(a, a),
            O::G_UDIV | O::G_UREM => self.long_division(a, b)[usize::from(opcode == O::G_UREM)],
            O::G_SDIV | O::G_SREM => {
                let x = self.with_sign_of(a, a);
                let y = self.with_sign_of(b, b);
                let signs = self.op(O::G_XOR, &[a, b]);
                let [quotient, rest] = self.long_division(x, y);
                if opcode == O::G_SDIV { self.with_sign_of(quotient, signs) } else { self.with_sign_of(rest, a) }
            }
            O::G_UADDSAT | O::G_USUBSAT | O::G_SADDSAT | O::G_SSUBSAT => {
                let checked = [
                    (O::G_UADDSAT, O::G_UADDO),
                    (O::G_USUBSAT, O::G_USUBO),
                    (O::G_SADDSAT, O::G_SADDO),
                    (O::G_SSUBSAT, O::G_SSUBO),
                ];
                let [result, overflows] = self.with_overflow(checked.iter().find(|pair| pair.0 == opcode)?.1, a, b);
                let limit = match opcode {
                    O::G_UADDSAT => self.like(a, -1),
                    O::G_USUBSAT => self.like(a, 0),
                    _ => self.limit_towards(a),
                };
                self.select(overflows, limit, result)
            }
            O::G_FSHL | O::G_FSHR => {
                let width = self.like(a, bits.into());
                let amount = if bits.is_power_of_two() {
                    self.with(O::G_AND, args[2], i64::from(bits) - 1)
                } else {
                    self.long_division(args[2], width)[1]
                };
                let [high, low, amount] =
                    [a, b, amount].map(|value| self.resize(O::G_ZEXT, value, (2 * bits).min(Type::LIMIT)));
                let high = self.with(O::G_SHL, high, bits.into());
                let both = self.op(O::G_OR, &[high, low]);
                let shifted = self.op(if opcode == O::G_FSHL { O::G_SHL } else { O::G_LSHR }, &[both, amount]);
                let result = self.with(O::G_LSHR, shifted, if opcode == O::G_FSHL { bits.into() } else { 0 });
                self.resize(O::G_ZEXT, result, bits)
            }
            O::G_CTPOP | O::G_CTLZ | O::G_CTTZ | O::G_BSWAP | O::G_BITREVERSE => self.by_halves(opcode, a),
            _ => return None,
        })
    }

    /// The signed number furthest from zero that has the sign of a value.
    pub(super) fn limit_towards(&mut self, value: Value) -> Value {
        let ones = self.like(value, -1);
        let top = i64::from(self.ty(value).scalar_bits()) - 1;
        let parts = [self.with(Opcode::G_LSHR, ones, 1), self.with(Opcode::G_ASHR, value, top)];
        self.op(Opcode::G_XOR, &parts)
    }

    /// A value, negated if another is negative.
    pub(super) fn with_sign_of(&mut self, value: Value, other: Value) -> Value {
        let sign = self.with(Opcode::G_ASHR, other, i64::from(self.ty(other).bits()) - 1);
        let flipped = self.op(Opcode::G_XOR, &[value, sign]);
        self.op(Opcode::G_SUB, &[flipped, sign])
    }

    /// The quotient and the remainder, a bit at a time. The dividend's bits leave its register as the quotient's enter.
    fn long_division(&mut self, x: Value, y: Value) -> [Value; 2] {
        use Opcode as O;
        let bits = self.ty(x).bits();
        // The quotient has one bit more than the lengths differ by. The bits before those are a remainder already.
        let [zeros_of_x, zeros_of_y] = [x, y].map(|value| {
            let zeros = self.by_halves(O::G_CTLZ, value);
            self.resize(O::G_ZEXT, zeros, 32)
        });
        let difference = self.op(O::G_SUB, &[zeros_of_y, zeros_of_x]);
        let difference = self.with(O::G_SMAX, difference, 0);
        let difference = self.with(O::G_SMIN, difference, i64::from(bits) - 1);
        let last_bit = self.b.func.constant(Type::I32, (bits - 1).into());
        let unused = self.op(O::G_SUB, &[last_bit, difference]);
        let [down, up] = [difference, unused].map(|amount| self.resize(O::G_ZEXT, amount, bits));
        let above = self.op(O::G_LSHR, &[x, down]);
        let initial = [self.op(O::G_SHL, &[x, up]), self.with(O::G_LSHR, above, 1), self.with(O::G_ADD, difference, 1)];
        let step = |this: &mut Self, state: &[Value]| {
            let [quotient, rest, count] = [state[0], state[1], state[2]];
            let parts = [this.with(O::G_SHL, rest, 1), this.with(O::G_LSHR, quotient, i64::from(bits) - 1)];
            let doubled = this.op(O::G_OR, &parts);
            let reasons = [this.compare(O::G_UGE, doubled, y), this.compare_with(O::G_SLT, rest, 0)];
            let fits = this.op(O::G_OR, &reasons);
            let less = this.op(O::G_SUB, &[doubled, y]);
            let parts = [this.with(O::G_SHL, quotient, 1), this.resize(O::G_ZEXT, fits, bits)];
            let next = [this.op(O::G_OR, &parts), this.select(fits, less, doubled), this.with(O::G_SUB, count, 1)];
            (next.into_iter().collect(), this.compare_with(O::G_NE, next[2], 0))
        };
        let end = self.repeat(&initial, step);
        [end[0], end[1]]
    }

    /// Counts or reverses the bits of two parts, and puts the answers together.
    pub(super) fn by_halves(&mut self, opcode: Opcode, value: Value) -> Value {
        use Opcode as O;
        let bits = self.ty(value).bits();
        if bits <= 64 {
            return if opcode == O::G_BSWAP && bits == 8 { value } else { self.op(opcode, &[value]) };
        }
        let low_bits = bits.next_power_of_two() / 2;
        let high_bits = bits - bits.next_power_of_two() / 2;
        let upper = self.with(O::G_LSHR, value, low_bits.into());
        let [low, high] = [(value, low_bits), (upper, high_bits)].map(|(part, width)| {
            let part = self.resize(O::G_ZEXT, part, width);
            let answer = self.by_halves(opcode, part);
            self.resize(O::G_ZEXT, answer, bits)
        });
        if matches!(opcode, O::G_BSWAP | O::G_BITREVERSE) {
            let low = self.with(O::G_SHL, low, high_bits.into());
            return self.op(O::G_OR, &[low, high]);
        }
        let sum = self.op(O::G_ADD, &[low, high]);
        if opcode == O::G_CTPOP {
            return sum;
        }
        let (first, width) = if opcode == O::G_CTLZ { (high, high_bits) } else { (low, low_bits) };
        let goes_through = self.compare_with(O::G_EQ, first, width.into());
        self.select(goes_through, sum, first)
    }
}
