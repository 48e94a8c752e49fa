//! Follows the bits of a value back through the operations that only move them.

use gcn_isa::{Opcode, Type};
use gcn_mir::{Function, Value, ValueDef};

use crate::known_bits::ones;
use crate::{Emitter, Values};

/// The most operations that bits are followed through.
const MOST_STEPS: usize = 64;
/// The most elements of a constant that is made.
const MOST_ELEMENTS: u32 = 256;

/// Where some bits of a value were before the operation that defines it, if they were all in one source.
fn step_back(func: &Function, value: Value, first: u32, bits: u32) -> Option<(Value, u32)> {
    let element_bits = func.ty(value).scalar_bits();
    let lane = first / element_bits;
    let within = first % element_bits;
    let is_in_one_lane = within + bits <= element_bits;
    let Some(def) = func.def_inst(value) else {
        let parts = func.elements(value);
        return parts
            .get(lane as usize)
            .filter(|_| is_in_one_lane && func.ty(value).is_vector())
            .map(|&it| (it, within));
    };
    let constant = |index: usize| u32::try_from(func.constant_bits(func.arg(def, index))?).ok();
    let (source, start) = match func.opcode(def) {
        Opcode::G_BITCAST => (func.arg(def, 0), first),
        Opcode::G_EXTRACT_BITS => (func.arg(def, 0), first.checked_add(constant(1)?)?),
        Opcode::G_EXTRACT_ELEMENT => (func.arg(def, 0), constant(1)?.checked_mul(element_bits)?.checked_add(first)?),
        Opcode::G_ZEXT | Opcode::G_SEXT if !func.ty(value).is_vector() && func[def].ty != Type::I1 => {
            (func.arg(def, 0), first)
        }
        Opcode::G_INSERT_ELEMENT => match constant(2)? {
            inserted if inserted < lane || inserted > (first + bits - 1) / element_bits => (func.arg(def, 0), first),
            _ if is_in_one_lane => (func.arg(def, 1), within),
            _ => return None,
        },
        Opcode::G_SHUFFLE if is_in_one_lane => {
            let mask = func.arg(def, 2);
            let picked = func.constant_bits(func.elements(mask).get(lane as usize).copied().unwrap_or(mask))?;
            let lanes = u64::from(func[def].ty.lanes());
            (func.arg(def, usize::from(picked >= lanes)), (picked % lanes) as u32 * element_bits + within)
        }
        Opcode::G_CONCAT => {
            let mut start = first;
            let mut parts = func.args(def);
            loop {
                let part = parts.next()?;
                match start.checked_sub(func.ty(part).bits()) {
                    Some(rest) => start = rest,
                    None => break (part, start),
                }
            }
        }
        _ => return None,
    };
    (start.checked_add(bits)? <= func.ty(source).bits()).then_some((source, start))
}

/// The earliest value that has all of some bits, or one on the way that is just those as a `ty`.
fn origin(func: &Function, mut value: Value, mut first: u32, ty: Type) -> (Value, u32) {
    let mut exact = None;
    for _ in 0..MOST_STEPS {
        if func.ty(value) == ty {
            exact = Some((value, 0));
        }
        let Some(earlier) = step_back(func, value, first, ty.bits()) else { break };
        (value, first) = earlier;
    }
    exact.unwrap_or((value, first))
}

/// At most 64 bits of a constant that is a number. Undefined parts are zero.
fn constant_bits(func: &Function, value: Value, first: u32, bits: u32) -> Option<u64> {
    let ty = func.ty(value);
    let is_list = matches!(func.def(value), ValueDef::Elements(_));
    let step = if is_list && !ty.is_vector() { 64 } else { ty.scalar_bits() };
    let mut all = 0;
    let mut done = 0;
    while done < bits {
        let index = (first + done) / step;
        let within = (first + done) % step;
        let count = (step - within).min(bits - done);
        let some = match func.def(value) {
            ValueDef::Constant(each) => each.unbounded_shr(within) & ones(count),
            ValueDef::Elements(_) => constant_bits(func, *func.elements(value).get(index as usize)?, within, count)?,
            ValueDef::Undef => 0,
            _ => return None,
        };
        all |= some << done;
        done += count;
    }
    Some(all)
}

impl Emitter<'_> {
    /// A constant from the bits that `read` gives for a position and a count of at most 64.
    pub fn constant_from(&mut self, ty: Type, read: impl Fn(&Function, u32, u32) -> Option<u64>) -> Option<Value> {
        let width = ty.scalar_bits();
        if width > 64 || ty.lanes() > MOST_ELEMENTS {
            return None;
        }
        let mut elements = Values::new();
        for lane in 0..ty.lanes() {
            let bits = read(self.func, lane * width, width)?;
            elements.push(self.func.constant(ty.scalar(), bits));
        }
        Some(match self.func.constant_bits(elements[0]) {
            Some(bits) if elements.iter().all(|&element| element == elements[0]) => self.func.constant(ty, bits),
            _ => self.func.constant_of(ty, &elements),
        })
    }

    pub(crate) fn try_extract_bits(&mut self, value: Value, first: u64, ty: Type) -> Option<Value> {
        let end = first.checked_add(ty.bits().into())?;
        (ty.bits() > 0 && end <= self.func.ty(value).bits().into()).then(|| self.extract_bits(value, first as u32, ty))
    }

    /// The bits of a value from `first` on, as a `ty`.
    pub fn extract_bits(&mut self, value: Value, first: u32, ty: Type) -> Value {
        if self.func.ty(value) == ty {
            return value;
        }
        let (value, first) = origin(self.func, value, first, ty);
        let from = self.func.ty(value);
        if from == ty {
            return value;
        }
        if self.func.is_undef(value) {
            return self.func.undef(ty);
        }
        if self.func.def_inst(value).is_none()
            && let Some(constant) =
                self.constant_from(ty, |func, at, bits| constant_bits(func, value, first + at, bits))
        {
            return constant;
        }
        let is_whole_bytes = (first | ty.scalar_bits()).is_multiple_of(8);
        if let Some(concat) = self.func.def_if(value, Opcode::G_CONCAT).filter(|_| is_whole_bytes) {
            let parts: Values = self.func.args(concat).collect();
            let cut = self.cut_parts(&parts, first, ty.bits());
            return self.concat(&cut, ty);
        }

        let is_integer = |ty: Type| !ty.is_float() && !ty.is_vector() && ty.bits() <= 64;
        let (opcode, position) = match ty {
            _ if from.bits() == ty.bits() => return self.once(self.head(Opcode::G_BITCAST, from), ty, &[value]),
            // The algebra knows these.
            _ if is_integer(from) && is_integer(ty) && from.bits() <= 32 => {
                let amount = self.func.constant(Type::I32, first.into());
                let shifted = self.build(Opcode::G_LSHR, from, &[value, amount]);
                return self.build(Opcode::G_TRUNC, ty, &[shifted]);
            }
            _ if from.scalar() == ty && first.is_multiple_of(ty.bits()) => {
                (Opcode::G_EXTRACT_ELEMENT, first / ty.bits())
            }
            _ => (Opcode::G_EXTRACT_BITS, first),
        };
        let position = self.func.constant(Type::I32, position.into());
        self.once(self.head(opcode, from), ty, &[value, position])
    }

    /// The parts that hold some whole bytes of a list of parts.
    fn cut_parts(&mut self, parts: &[Value], first: u32, bits: u32) -> Values {
        let mut cut = Values::new();
        let mut start = 0;
        for &part in parts {
            let ty = self.func.ty(part);
            let from = first.max(start);
            let to = (first + bits).min(start + ty.bits());
            if from < to {
                let piece = if to - from == ty.bits() { ty } else { bytes_type((to - from) / 8) };
                cut.push(self.extract_bits(part, from - start, piece));
            }
            start += ty.bits();
        }
        cut
    }

    pub(crate) fn try_concat(&mut self, parts: &[Value], ty: Type) -> Option<Value> {
        let are_bytes = parts.iter().all(|&part| self.func.ty(part).scalar_bits().is_multiple_of(8));
        let bits: u64 = parts.iter().map(|&part| u64::from(self.func.ty(part).bits())).sum();
        (are_bytes && bits == ty.bits().into() && bits > 0).then(|| self.concat(parts, ty))
    }

    /// The value that has the bytes of some parts, from the lowest.
    pub fn concat(&mut self, parts: &[Value], ty: Type) -> Value {
        let func = &*self.func;
        let mut flat = Values::new();
        for &part in parts {
            match func.def_if(part, Opcode::G_CONCAT) {
                Some(inner) => flat.extend(func.args(inner)),
                None => flat.push(part),
            }
        }

        // The parts may be those of one value, in their order.
        let place = |part: Value| {
            let mut place = (part, 0);
            if let Some(narrowed) = func.def_if(part, Opcode::G_TRUNC).filter(|_| !func.ty(part).is_vector()) {
                let wide = func.arg(narrowed, 0);
                let shift = func.def_if(wide, Opcode::G_LSHR);
                let amount =
                    shift.and_then(|shift| Some((func.arg(shift, 0), func.constant_bits(func.arg(shift, 1))? as u32)));
                place = amount
                    .filter(|it| it.1.saturating_add(func.ty(part).bits()) <= func.ty(wide).bits())
                    .unwrap_or((wide, 0));
            }
            step_back(func, place.0, place.1, func.ty(part).bits()).unwrap_or(place)
        };
        let (whole, first) = if flat.len() == 1 { (flat[0], 0) } else { place(flat[0]) };
        let mut next = first + func.ty(flat[0]).bits();
        let is_intact = flat[1..].iter().all(|&part| {
            let start = next;
            next += func.ty(part).bits();
            place(part) == (whole, start) || func.is_undef(part)
        });
        if is_intact && next <= func.ty(whole).bits() && func.def_if(whole, Opcode::G_CONCAT).is_none() {
            return self.extract_bits(whole, first, ty);
        }

        if flat.iter().all(|&part| func.is_undef(part)) {
            return self.func.undef(ty);
        }
        if flat.iter().all(|&part| func.def_inst(part).is_none())
            && let Some(constant) = self.constant_from(ty, |func, at, bits| bits_of_parts(func, &flat, at, bits))
        {
            return constant;
        }
        self.once(self.head(Opcode::G_CONCAT, self.func.ty(flat[0])), ty, &flat)
    }

    /// A constant vector with a constant in one lane.
    pub(crate) fn insert_constant(&mut self, vector: Value, element: Value, lane: u64) -> Option<Value> {
        let ty = self.func.ty(vector);
        let are_constants = self.func.def_inst(vector).is_none() && self.func.constant_bits(element).is_some();
        if !are_constants || lane >= ty.lanes().into() || ty.scalar_bits() > 64 || ty.lanes() > 32 || !ty.is_vector() {
            return None;
        }
        let mut elements: Values =
            (0..ty.lanes()).map(|at| self.extract_bits(vector, at * ty.scalar_bits(), ty.scalar())).collect();
        elements[lane as usize] = element;
        Some(match self.func.constant_bits(element) {
            Some(bits) if elements.iter().all(|&other| other == element) => self.func.constant(ty, bits),
            _ => self.func.constant_of(ty, &elements),
        })
    }
}

/// At most 64 bits of a list of constants.
fn bits_of_parts(func: &Function, parts: &[Value], first: u32, bits: u32) -> Option<u64> {
    let mut all = 0;
    let mut start = 0;
    for &part in parts {
        let from = first.max(start);
        let to = (first + bits).min(start + func.ty(part).bits());
        if from < to {
            all |= constant_bits(func, part, from - start, to - from)? << (from - first);
        }
        start += func.ty(part).bits();
    }
    Some(all)
}

/// A type of this many bytes, for data that has none of its own.
pub fn bytes_type(bytes: u32) -> Type {
    match bytes {
        1 | 2 | 4 | 8 => Type::int(8 * bytes),
        _ if bytes.is_multiple_of(4) => Type::I32.with_lanes(bytes / 4),
        _ if bytes.is_multiple_of(2) => Type::I16.with_lanes(bytes / 2),
        _ => Type::I8.with_lanes(bytes),
    }
}
