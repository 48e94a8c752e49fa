//! Operations that rearrange the pieces of values.

use gcn_isa::{Opcode, Type};
use gcn_mir::{Error, Inst, InstFlags, Result, Value, ValueDef};
use smallvec::SmallVec;

use super::pieces::{Piece, is_packed, pieces_per_element};
use super::{Legalizer, Values};

/// Whether a vector is a tuple of words that a relative move reaches faster than a choice among them all.
fn is_indexed(ty: Type) -> bool {
    ty.scalar_bits() == 32 && (9..=32).contains(&ty.lanes())
}

impl Legalizer<'_> {
    pub(super) fn freeze(&mut self, inst: Inst) -> Result<()> {
        let span = self.span(self.old.arg(inst, 0))?;
        let start = self.pieces.len();
        for index in span {
            let piece = self.pieces[index];
            // A sum that wraps is no longer poison, so an address must not be taken apart as if it could not.
            if let Some(def) = self.out.func.def_inst(piece.value) {
                self.out.func[def].flags -= InstFlags::NUW | InstFlags::NSW;
            }
            self.pieces.push(Piece { value: self.out.defined(piece.value), ..piece });
        }
        self.bind(self.old.result(inst), start);
        Ok(())
    }

    /// Defines `result` as the bits of `source` from `first` on.
    pub(super) fn extract_bits(&mut self, result: Value, source: Value, first: u32) -> Result<()> {
        let from = self.old.ty(source);
        let to = self.old.ty(result);
        if first.saturating_add(to.bits()) > from.bits() {
            return Err(Error::invalid(self.out.source, format!("{from} has too few bits for {to}")));
        }
        let span = self.span(source)?;
        let from_bits = from.scalar_bits();
        let to_bits = to.scalar_bits();
        if first == 0 && (from_bits == to_bits || (from_bits | to_bits).is_multiple_of(32)) {
            self.bind(result, span.start);
            return Ok(());
        }
        if from_bits.is_multiple_of(32) {
            let words = SmallVec::<[Piece; 16]>::from_slice(&self.pieces[span]);
            return self.define_bits(result, |offset| {
                let word = words[(first + offset) as usize / 32];
                Piece { offset: word.offset + (first + offset) % 32, ..word }
            });
        }
        let words = self.words(source)?;
        self.define_words(result, &words, first)
    }

    /// The choice of one of two pieces of an element of this type.
    fn choose(&mut self, condition: Value, ty: Type, then: Piece, otherwise: Piece) -> Piece {
        let ty = if ty.scalar() == Type::I1 { Type::I1 } else { Type::I32 };
        let args = [condition, self.cut(then), self.cut(otherwise)];
        self.out.op(Opcode::G_SELECT, ty, &args).into()
    }

    pub(super) fn select(&mut self, inst: Inst) -> Result<()> {
        let [condition, then, otherwise] = [0, 1, 2].map(|index| self.old.arg(inst, index));
        let result = self.old.result(inst);
        let ty = self.old.ty(then);
        if is_packed(ty) && !self.old.ty(condition).is_vector() {
            let condition = self.element(condition, 0)?;
            let then = self.words(then)?;
            let otherwise = self.words(otherwise)?;
            let choose = |(&then, &otherwise)| self.out.op(Opcode::G_SELECT, Type::I32, &[condition, then, otherwise]);
            let words: Vec<Value> = then.iter().zip(&otherwise).map(choose).collect();
            return self.define_words(result, &words, 0);
        }
        let then = self.span(then)?;
        let otherwise = self.span(otherwise)?;
        self.span(condition)?;
        let start = self.pieces.len();
        for (index, (then, otherwise)) in then.zip(otherwise).enumerate() {
            let condition = self.element(condition, index / pieces_per_element(ty))?;
            let chosen = self.choose(condition, ty, self.pieces[then], self.pieces[otherwise]);
            self.pieces.push(chosen);
        }
        self.bind(result, start);
        Ok(())
    }

    /// The index of an element as a word. One out of range gives poison, so any element will do.
    fn index(&mut self, old: Value) -> Result<Value> {
        let start = self.span(old)?.start;
        let word = self.cut(self.pieces[start]);
        Ok(match self.old.ty(old).bits() {
            1 => self.out.widen_boolean(word, 1),
            bits => self.out.zero_extend(word, bits.min(32)),
        })
    }

    fn is_index(&mut self, index: Value, lane: usize) -> Value {
        let lane = self.out.word_constant(lane as u32);
        self.out.convert(Opcode::G_EQ, Type::I32, Type::I1, &[index, lane])
    }

    /// Which word of a packed vector has an element, and at which bit it starts there.
    fn place_of_element(&mut self, ty: Type, index: Value) -> [Value; 2] {
        let bits = ty.scalar_bits();
        let word = self.out.with_constant(Opcode::G_LSHR, index, (32 / bits).ilog2().into());
        let bit = self.out.with_constant(Opcode::G_SHL, index, bits.ilog2().into());
        [word, self.out.with_constant(Opcode::G_AND, bit, 31)]
    }

    fn extract_packed(&mut self, vector: Value, index: Value) -> Result<Value> {
        let [wanted, bit] = self.place_of_element(self.old.ty(vector), index);
        let words = self.words(vector)?;
        let mut chosen = words[0];
        for (position, &word) in words.iter().enumerate().skip(1) {
            let is_wanted = self.is_index(wanted, position);
            chosen = self.out.op(Opcode::G_SELECT, Type::I32, &[is_wanted, word, chosen]);
        }
        Ok(self.out.op(Opcode::G_LSHR, Type::I32, &[chosen, bit]))
    }

    fn insert_packed(&mut self, vector: Value, element: Value, index: Value) -> Result<Values> {
        let ty = self.old.ty(vector);
        let [wanted, bit] = self.place_of_element(ty, index);
        let [ones, zero] = [(1 << ty.scalar_bits()) - 1, 0].map(|bits| self.out.word_constant(bits));
        let [field, new] = [ones, element].map(|value| self.out.op(Opcode::G_SHL, Type::I32, &[value, bit]));
        let mut words = self.words(vector)?;
        for (position, word) in words.iter_mut().enumerate() {
            let is_wanted = self.is_index(wanted, position);
            let mask = self.out.op(Opcode::G_SELECT, Type::I32, &[is_wanted, field, zero]);
            let difference = self.out.op(Opcode::G_XOR, Type::I32, &[new, *word]);
            let change = self.out.op(Opcode::G_AND, Type::I32, &[difference, mask]);
            *word = self.out.op(Opcode::G_XOR, Type::I32, &[change, *word]);
        }
        Ok(words)
    }

    pub(super) fn extract_element(&mut self, inst: Inst) -> Result<()> {
        let result = self.old.result(inst);
        let vector = self.old.arg(inst, 0);
        let ty = self.old.ty(vector);
        let span = self.span(vector)?;
        let index = self.index(self.old.arg(inst, 1))?;
        let size = pieces_per_element(ty);
        if let Some(lane) = self.out.func.constant_bits(index) {
            self.bind(result, span.start + size * lane.min(u64::from(ty.lanes()) - 1) as usize);
            return Ok(());
        }
        if is_packed(ty) {
            let element = self.extract_packed(vector, index)?;
            return self.define_whole(result, element);
        }
        if is_indexed(ty) {
            let tuple = self.join(span);
            let word = self.out.convert(Opcode::G_EXTRACT_WORD, self.out.func.ty(tuple), Type::I32, &[tuple, index]);
            return self.define_whole(result, word);
        }
        let start = self.pieces.len();
        self.pieces.extend_from_within(span.start..span.start + size);
        for (position, piece) in span.enumerate().skip(size) {
            let is_wanted = self.is_index(index, position / size);
            let chosen = start + position % size;
            self.pieces[chosen] = self.choose(is_wanted, ty, self.pieces[piece], self.pieces[chosen]);
        }
        self.bind(result, start);
        Ok(())
    }

    pub(super) fn insert_element(&mut self, inst: Inst) -> Result<()> {
        let [vector, element, index] = [0, 1, 2].map(|index| self.old.arg(inst, index));
        let ty = self.old.ty(vector);
        let vector = self.span(vector)?;
        let element = self.span(element)?;
        let index = self.index(index)?;
        if is_indexed(ty) && self.out.func.constant_bits(index).is_none() {
            let args = [self.join(vector), self.join(element), index];
            let tuple = self.out.op(Opcode::G_INSERT_WORD, self.out.func.ty(args[0]), &args);
            return self.define_whole(self.old.result(inst), tuple);
        }
        if is_packed(ty) && self.out.func.constant_bits(index).is_none() {
            let element = self.cut(self.pieces[element.start]);
            let words = self.insert_packed(self.old.arg(inst, 0), element, index)?;
            return self.define_words(self.old.result(inst), &words, 0);
        }
        let size = element.len();
        let start = self.pieces.len();
        self.pieces.extend_from_within(vector.clone());
        match self.out.func.constant_bits(index) {
            Some(lane) if lane < ty.lanes().into() => self.pieces.copy_within(element, start + size * lane as usize),
            Some(_) => {}
            None => {
                for position in 0..vector.len() {
                    let is_wanted = self.is_index(index, position / size);
                    let new = self.pieces[element.start + position % size];
                    self.pieces[start + position] = self.choose(is_wanted, ty, new, self.pieces[start + position]);
                }
            }
        }
        self.bind(self.old.result(inst), start);
        Ok(())
    }

    pub(super) fn shuffle(&mut self, inst: Inst) -> Result<()> {
        let old = self.old;
        let [first, second, mask] = [0, 1, 2].map(|index| old.arg(inst, index));
        let ty = old.ty(first);
        let result = old.result(inst);
        self.check_size(old.ty(result))?;
        let starts = [self.span(first)?.start, self.span(second)?.start];
        let size = pieces_per_element(ty);
        let lanes = ty.lanes() as usize;
        let start = self.pieces.len();
        let undefined = self.out.func.undef(if ty.scalar() == Type::I1 { Type::I1 } else { Type::I32 });
        for lane in 0..old.ty(result).lanes() as usize {
            match old.def(old.elements(mask).get(lane).copied().unwrap_or(mask)) {
                ValueDef::Constant(picked) if picked < 2 * lanes as u64 => {
                    let from = starts[picked as usize / lanes] + size * (picked as usize % lanes);
                    self.pieces.extend_from_within(from..from + size);
                }
                ValueDef::Undef => self.pieces.resize(self.pieces.len() + size, undefined.into()),
                _ => return Err(Error::invalid(self.out.source, "a shuffle needs constant indices into its vectors")),
            }
        }
        self.bind(result, start);
        Ok(())
    }
}
