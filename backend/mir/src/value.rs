//! Values: their types, their definitions and their banks.

use std::hash::BuildHasher;

use gcn_isa::{Bank, Opcode, RegFile, Target, Type};
use rustc_hash::FxBuildHasher;

use crate::{Function, Graph, Inst, InstFlags, Symbol, Value};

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

#[derive(Clone, Copy, Debug)]
pub(crate) struct ValueData {
    pub def: ValueDef,
    pub ty: Type,
    pub bank: Option<Bank>,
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
        self.values.push(ValueData { def: ValueDef::Pending, ty, bank: None })
    }

    /// The same, with its bank chosen.
    #[inline]
    pub fn new_value_in(&mut self, bank: Bank, ty: Type) -> Value {
        self.values.push(ValueData { def: ValueDef::Pending, ty, bank: Some(bank) })
    }

    #[inline(never)]
    fn intern(&mut self, ty: Type, def: ValueDef) -> Value {
        *self.interned.entry((ty, def)).or_insert_with(|| self.values.push(ValueData { def, ty, bank: None }))
    }

    /// The constant with these bits, less those beyond the width of a scalar. Equal constants are one value.
    #[inline]
    pub fn constant(&mut self, ty: Type, bits: u64) -> Value {
        let spare = 64u32.saturating_sub(ty.scalar_bits()).min(63);
        let def = ValueDef::Constant(bits << spare >> spare);
        let place = FxBuildHasher.hash_one((ty, bits)) as usize % self.recent_constants.len();
        if !self.values.get(self.recent_constants[place]).is_some_and(|guess| guess.def == def && guess.ty == ty) {
            self.recent_constants[place] = self.intern(ty, def);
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
        self.interned
            .keys()
            .filter_map(|key| if let ValueDef::Address(symbol, _) = key.1 { Some(symbol) } else { None })
    }

    /// A constant of other constants: a vector's elements, or a wide scalar's `i64` words, the lowest first.
    pub fn constant_of(&mut self, ty: Type, elements: &[Value]) -> Value {
        debug_assert_eq!(elements.len(), element_count(ty));
        let def = ValueDef::Elements(self.elements.len() as u32);
        self.elements.extend_from_slice(elements);
        self.values.push(ValueData { def, ty, bank: None })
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
        self.values[value].def
    }

    /// The instruction that defines a value, if one does.
    #[inline]
    pub fn def_inst(&self, value: Value) -> Option<Inst> {
        if let ValueDef::Inst(inst) = self.def(value) { Some(inst) } else { None }
    }

    /// The bits of a scalar constant, or of each element of a uniform vector.
    #[inline]
    pub fn constant_bits(&self, value: Value) -> Option<u64> {
        if let ValueDef::Constant(bits) = self.def(value) { Some(bits) } else { None }
    }

    /// The bank of a value, once one is chosen. Constants have none.
    #[inline]
    pub fn bank(&self, value: Value) -> Option<Bank> {
        self.values[value].bank
    }

    /// Whether a value is in a VGPR whose inactive lanes matter too.
    #[inline]
    pub fn is_whole_wave(&self, value: Value) -> bool {
        let is_made_so =
            |def: Inst| self[def].flags.contains(InstFlags::WHOLE_WAVE) || self.opcode(def) == Opcode::SET_INACTIVE;
        self.bank(value) == Some(Bank::Vgpr) && self.def_inst(value).is_some_and(is_made_so)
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

    /// What a value that has a bank takes of the registers.
    #[inline]
    pub fn footprint(&self, value: Value, target: Target) -> Option<Footprint> {
        self.bank(value).map(|bank| Footprint::of(bank, self.ty(value), target))
    }
}

fn element_count(ty: Type) -> usize {
    (if ty.is_vector() { ty.lanes() } else { ty.bits().div_ceil(64) }) as usize
}
