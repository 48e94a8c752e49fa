//! Values: their types, their definitions and their banks.

use std::hash::BuildHasher;

use gcn_isa::{Bank, RegFile, Target, Type};
use rustc_hash::FxBuildHasher;

use crate::{Function, Graph, Inst, Symbol, Value};

/// Where a value comes from. Only the first kind has a place in the code.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum ValueDef {
    /// A result of an instruction.
    Inst(Inst),
    /// These bits, widened with zeros. In a vector every element has them.
    Constant(u64),
    /// A constant vector, or a constant of over 64 bits: see [`Function::elements`].
    Elements(u32),
    /// The address of a symbol, plus a number of bytes.
    Address(Symbol, i32),
    /// Any bits at all: LLVM's `undef` and `poison`.
    Undef,
    /// Made, but not yet the result of an instruction.
    Pending,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
enum Origin {
    Inst,
    Constant,
    Elements,
    Address,
    Undef,
    Pending,
}

/// A value. Its [`ValueDef`] is taken apart, which saves a third of the space.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ValueData {
    detail: u64,
    origin: Origin,
    bank: Option<Bank>,
    ty: Type,
}

impl ValueData {
    #[inline]
    fn new(def: ValueDef, ty: Type, bank: Option<Bank>) -> Self {
        let (origin, detail) = match def {
            ValueDef::Inst(inst) => (Origin::Inst, inst.index() as u64),
            ValueDef::Constant(bits) => (Origin::Constant, bits),
            ValueDef::Elements(start) => (Origin::Elements, start.into()),
            ValueDef::Address(symbol, offset) => (Origin::Address, symbol.index() as u64 | (offset as u64) << 32),
            ValueDef::Undef => (Origin::Undef, 0),
            ValueDef::Pending => (Origin::Pending, 0),
        };
        Self { detail, origin, bank, ty }
    }

    /// What tells one constant from another.
    #[inline]
    fn key(&self) -> (Origin, u64, Type) {
        (self.origin, self.detail, self.ty)
    }

    #[inline]
    pub fn define_by(&mut self, inst: Inst) {
        self.origin = Origin::Inst;
        self.detail = inst.index() as u64;
    }

    #[inline]
    fn def(&self) -> ValueDef {
        let low = self.detail as u32;
        match self.origin {
            Origin::Inst => ValueDef::Inst(Inst::at(low as usize)),
            Origin::Constant => ValueDef::Constant(self.detail),
            Origin::Elements => ValueDef::Elements(low),
            Origin::Address => ValueDef::Address(Symbol::at(low as usize), (self.detail >> 32) as i32),
            Origin::Undef => ValueDef::Undef,
            Origin::Pending => ValueDef::Pending,
        }
    }
}

/// How much of which register file a value takes.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Footprint {
    /// The file.
    pub file: RegFile,
    /// The size in 16-bit units.
    pub units: u16,
}

impl Footprint {
    /// That of values of this bank and type. An `i16` in a VGPR takes half of it. Whatever else is narrower than
    /// a register takes a whole one.
    #[inline]
    pub fn of(bank: Bank, ty: Type, target: Target) -> Self {
        let units = 2 * ty.bits().div_ceil(32) as u16;
        match bank {
            Bank::Sgpr => Self { file: RegFile::Scalar, units },
            Bank::Vcc => Self { file: RegFile::Scalar, units: target.wave_size() as u16 / 16 },
            Bank::Vgpr => Self { file: RegFile::Vector, units: if ty == Type::I16 { 1 } else { units } },
            Bank::Agpr => Self { file: RegFile::Accumulator, units },
        }
    }
}

impl Function {
    /// A value that an instruction has yet to define.
    #[inline]
    pub fn new_value(&mut self, ty: Type) -> Value {
        self.values.push(ValueData::new(ValueDef::Pending, ty, None))
    }

    /// The same, with its bank chosen.
    #[inline]
    pub fn new_value_in(&mut self, bank: Bank, ty: Type) -> Value {
        self.values.push(ValueData::new(ValueDef::Pending, ty, Some(bank)))
    }

    fn intern(&mut self, ty: Type, def: ValueDef) -> Value {
        let new = ValueData::new(def, ty, None);
        let values = &mut self.values;
        let hash = |data: &ValueData| FxBuildHasher.hash_one(data.key());
        let entry = self.interned.entry(hash(&new), |&old| values[old].key() == new.key(), |&old| hash(&values[old]));
        *entry.or_insert_with(|| values.push(new)).get()
    }

    pub(crate) fn reserve_constants(&mut self, count: usize) {
        let more = count.saturating_sub(self.interned.len());
        self.interned.reserve(more, |&old| FxBuildHasher.hash_one(self.values[old].key()));
    }

    /// The constant with these bits, less those beyond the width of a scalar. Equal constants are one value.
    #[inline]
    pub fn constant(&mut self, ty: Type, bits: u64) -> Value {
        let spare = 64u32.saturating_sub(ty.scalar_bits()).min(63);
        let detail = bits << spare >> spare;
        let is_it = |guess: &ValueData| guess.key() == (Origin::Constant, detail, ty);
        let place = FxBuildHasher.hash_one((ty, bits)) as usize % self.recent_constants.len();
        if !self.values.get(self.recent_constants[place]).is_some_and(is_it) {
            self.recent_constants[place] = self.intern(ty, ValueDef::Constant(detail));
        }
        self.recent_constants[place]
    }

    /// The undefined value of a type.
    pub fn undef(&mut self, ty: Type) -> Value {
        self.intern(ty, ValueDef::Undef)
    }

    /// The address of a symbol plus `offset` bytes, as an integer of the pointer's width.
    pub fn address(&mut self, ty: Type, symbol: Symbol, offset: i32) -> Value {
        self.intern(ty, ValueDef::Address(symbol, offset))
    }

    /// The symbols whose addresses were ever made, in no certain order.
    pub fn symbols(&self) -> impl Iterator<Item = Symbol> {
        let symbol = |&value| if let ValueDef::Address(symbol, _) = self.def(value) { Some(symbol) } else { None };
        self.interned.iter().filter_map(symbol)
    }

    /// Gives each symbol's address another meaning: some bytes past another symbol, or none if it is no longer used.
    pub fn map_symbols(&mut self, mut map: impl FnMut(Symbol) -> Option<(Symbol, i32)>) {
        let values = &mut self.values;
        let mut addresses: Vec<Value> =
            self.interned.extract_if(|&mut it| values[it].origin == Origin::Address).collect();
        addresses.sort_unstable();
        for value in addresses {
            let data = &mut values[value];
            let ValueDef::Address(old, offset) = data.def() else { continue };
            let new = map(old).map(|(new, more)| ValueDef::Address(new, offset.wrapping_add(more)));
            *data = ValueData::new(new.unwrap_or(ValueDef::Undef), data.ty, None);
            let hash = |&value: &Value| FxBuildHasher.hash_one(values[value].key());
            if new.is_some() {
                self.interned.insert_unique(hash(&value), value, hash);
            }
        }
    }

    /// The constant of this function that is equal to one of another.
    pub fn copy_constant(&mut self, other: &Self, value: Value) -> Value {
        let ty = other.ty(value);
        match other.def(value) {
            ValueDef::Constant(bits) => self.constant(ty, bits),
            ValueDef::Address(symbol, offset) => self.address(ty, symbol, offset),
            ValueDef::Elements(_) => {
                let parts: Vec<Value> =
                    other.elements(value).iter().map(|&part| self.copy_constant(other, part)).collect();
                self.constant_of(ty, &parts)
            }
            ValueDef::Undef | ValueDef::Inst(_) | ValueDef::Pending => self.undef(ty),
        }
    }

    /// A constant of other constants: a vector's elements, or a wide scalar's `i64` words, the lowest first.
    pub fn constant_of(&mut self, ty: Type, elements: &[Value]) -> Value {
        debug_assert_eq!(elements.len(), element_count(ty));
        let def = ValueDef::Elements(self.elements.len() as u32);
        self.elements.extend_from_slice(elements);
        self.values.push(ValueData::new(def, ty, None))
    }

    /// The parts of a constant that [`Self::constant_of`] made. Any other value has none.
    pub fn elements(&self, value: Value) -> &[Value] {
        match self.def(value) {
            ValueDef::Elements(start) => &self.elements[start as usize..][..element_count(self.ty(value))],
            _ => &[],
        }
    }

    /// How many values there are, constants included.
    #[inline]
    pub fn value_count(&self) -> usize {
        self.values.len()
    }

    /// The type that a value was made with.
    #[inline]
    pub fn ty(&self, value: Value) -> Type {
        self.values[value].ty
    }

    /// Where a value comes from.
    #[inline]
    pub fn def(&self, value: Value) -> ValueDef {
        self.values[value].def()
    }

    /// The instruction that defines a value, if one does.
    #[inline]
    pub fn def_inst(&self, value: Value) -> Option<Inst> {
        let data = &self.values[value];
        (data.origin == Origin::Inst).then_some(Inst::at(data.detail as usize))
    }

    /// The bits of a scalar constant, or of each element of a uniform vector.
    #[inline]
    pub fn constant_bits(&self, value: Value) -> Option<u64> {
        let data = &self.values[value];
        (data.origin == Origin::Constant).then_some(data.detail)
    }

    /// Whether a value is [undefined](ValueDef::Undef).
    #[inline]
    pub fn is_undef(&self, value: Value) -> bool {
        self.values[value].origin == Origin::Undef
    }

    /// The bank of a value, once one is chosen. Constants have none.
    #[inline]
    pub fn bank(&self, value: Value) -> Option<Bank> {
        self.values[value].bank
    }

    /// Whether a value is in a VGPR whose inactive lanes matter too.
    #[inline]
    pub fn is_whole_wave(&self, value: Value) -> bool {
        self.bank(value) == Some(Bank::Vgpr) && self.def_inst(value).is_some_and(|def| self[def].writes_all_lanes())
    }

    /// The graph on which a value flows.
    pub fn graph_of(&self, value: Value) -> Graph {
        let is_scalar = matches!(self.bank(value), Some(Bank::Sgpr | Bank::Vcc));
        if is_scalar || self.is_whole_wave(value) { Graph::Wave } else { Graph::Lanes }
    }

    /// Changes the type of a value. Its definition and its users must suit the new one.
    pub fn set_type(&mut self, value: Value, ty: Type) {
        self.values[value].ty = ty;
    }

    /// Chooses the bank of a value.
    #[inline]
    pub fn set_bank(&mut self, value: Value, bank: Bank) {
        self.values[value].bank = Some(bank);
    }

    /// The class of a value that has a bank. An operand that it stands in may ask for [fewer](Self::constraint) registers.
    pub fn class(&self, value: Value, target: Target) -> Option<gcn_isa::RegClass> {
        gcn_isa::RegClass::new(self.bank(value)?, 16 * u32::from(self.footprint(value, target)?.units))
    }

    /// What a value that has a bank takes of the registers.
    #[inline]
    pub fn footprint(&self, value: Value, target: Target) -> Option<Footprint> {
        self.bank(value).map(|bank| Footprint::of(bank, self.ty(value), target))
    }
}

fn element_count(ty: Type) -> usize {
    (if ty.is_vector() { ty.lanes() } else { ty.bits().div_ceil(64) }) as usize
}
