//! Layouts: a form applied to a list of operands, with a check that every bit has one use and every operand a place.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::Model;
use super::condition::{Condition, Subject};
use super::field::Field;
use super::instruction::{Encoding, Operand};
use super::part::{Kind, Part, Parts, Place, Setting};
use crate::Type;
use crate::tablegen::{Error, Record};

/// The place of one operand. `gcn_isa::encoding::Slot` explains the fields.
#[derive(Clone, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub struct Slot<'r> {
    pub codec: Record<'r>,
    pub field: Field,
    pub ty: Type,
    pub accepts: u8,
    pub sizing: Record<'r>,
    pub dwords: [u8; 2],
    pub mods: u8,
    pub mod_bits: [u8; 8],
    pub extra_bit: Option<u8>,
    pub same_as: u8,
    pub notation: Record<'r>,
    pub is_half: bool,
    pub half_in_field: bool,
    pub refused: Vec<Record<'r>>,
}

/// The place of one modifier. `gcn_isa::encoding::ModifierSlot` explains the fields.
#[derive(Clone, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub struct ModifierSlot<'r> {
    pub modifier: usize,
    pub field: Field,
    pub notation: Record<'r>,
    pub is_signed: bool,
    pub is_always_shown: bool,
    pub implied: u8,
    pub listed: u8,
    pub operands: Vec<u8>,
}

/// The bits of an instruction in one form. `gcn_isa::encoding::Layout` explains the fields.
#[derive(Clone, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub struct Layout<'r> {
    pub form: Record<'r>,
    pub words: u8,
    pub base: u128,
    pub mask: u128,
    pub key_mask: u32,
    pub opcode: Field,
    pub rules: u8,
    pub suffix: &'r str,
    pub slots: Vec<Slot<'r>>,
    pub modifiers: Vec<ModifierSlot<'r>>,
    pub addresses: Vec<u8>,
}

/// All that a condition can tell about an instruction, so that instructions with the same key have the same layouts.
#[derive(PartialEq, Eq, Hash)]
struct Key<'r> {
    form: Record<'r>,
    generation: Record<'r>,
    /// The family and the profile, which decide the operands.
    shape: [Record<'r>; 2],
    traits: Vec<Record<'r>>,
    number_ranges: u64,
}

/// Makes the layouts of instructions, each only once.
pub(super) struct Layouts<'m, 'r> {
    model: &'m Model<'r>,
    parts: Parts<'r>,
    number_ranges: Vec<Condition<'r>>,
    known: FxHashMap<Key<'r>, Rc<[(usize, i64)]>>,
    indices: FxHashMap<Layout<'r>, usize>,
    defaults: Defaults<'r>,
}

/// The records that stand where a form says nothing.
#[derive(Clone, Copy)]
struct Defaults<'r> {
    form: Record<'r>,
    sizing: Record<'r>,
    implicit: Record<'r>,
    same_register: Record<'r>,
    high: usize,
}

impl<'m, 'r> Layouts<'m, 'r> {
    pub fn new(model: &'m Model<'r>) -> Result<Self, Error> {
        let records = model.records;
        let form = records.require("PlainForm")?;
        let defaults = Defaults {
            form,
            sizing: records.require("ByType")?,
            implicit: records.require("AsImplicit")?,
            same_register: records.require("AsSameRegister")?,
            high: model.source_modifiers.named("HIGH", form)?,
        };
        let number_ranges = super::all(records.derived_from("NumberIn").map(|it| Condition::new(model, it)))?;
        let (known, indices) = Default::default();
        Ok(Self { model, parts: Parts::default(), number_ranges, known, indices, defaults })
    }

    /// The encodings that `form` gives an instruction, whose circumstances are its generation and that one's ancestors.
    pub fn encodings(
        &mut self,
        instruction: Record<'r>,
        form: Record<'r>,
        shape: [Record<'r>; 2],
        subject: &Subject<'_, 'r>,
    ) -> Result<Vec<Encoding>, Error> {
        let generation = subject.circumstances[0];
        let number_ranges = self.number_ranges.iter().fold(0, |bits, it| bits << 1 | u64::from(it.holds(subject)));
        let key = Key { form, generation, shape, traits: subject.traits.to_vec(), number_ranges };
        let layouts = match self.known.get(&key) {
            Some(known) => Rc::clone(known),
            None => {
                let made = self.make(instruction, form, subject)?;
                self.known.insert(key, Rc::clone(&made));
                made
            }
        };
        if layouts.is_empty() {
            let message = format!("`{}` has a number in {}, but no form there", instruction.name(), generation.name());
            return Err(instruction.error(message).with_note(form, "no alternative of this form applies"));
        }
        Ok(layouts.iter().map(|&(layout, offset)| Encoding { layout, number: subject.number + offset }).collect())
    }

    fn make(
        &mut self,
        instruction: Record<'r>,
        form: Record<'r>,
        subject: &Subject<'_, 'r>,
    ) -> Result<Rc<[(usize, i64)]>, Error> {
        let form = self.parts.get(self.model, form)?;
        let mut lists = vec![Vec::new()];
        form.expand(subject, &mut lists);
        let mut layouts = Vec::new();
        for parts in lists {
            let draft = Draft::new(self.model, self.defaults, instruction, subject.operands);
            layouts.extend(draft.build(&parts)?);
        }
        layouts.sort_by_key(|(layout, _)| self.model.forms.position(layout.form));
        let mut made = Vec::new();
        for (layout, offset) in layouts {
            let next = self.indices.len();
            let entry = (*self.indices.entry(layout).or_insert(next), offset);
            if !made.contains(&entry) {
                made.push(entry);
            }
        }
        Ok(made.into())
    }

    pub fn finish(self) -> Vec<Layout<'r>> {
        let mut layouts: Vec<_> = self.indices.into_iter().collect();
        layouts.sort_by_key(|entry| entry.1);
        layouts.into_iter().map(|entry| entry.0).collect()
    }
}

/// A layout while its parts are put in.
struct Draft<'a, 'r> {
    model: &'a Model<'r>,
    defaults: Defaults<'r>,
    instruction: Record<'r>,
    operands: &'a [Operand<'r>],
    layout: Layout<'r>,
    slots: Vec<Option<Slot<'r>>>,
    /// The part that uses each bit.
    users: [Option<Record<'r>>; Field::LIMIT],
    number_offset: i64,
}

impl<'a, 'r> Draft<'a, 'r> {
    fn new(model: &'a Model<'r>, defaults: Defaults<'r>, instruction: Record<'r>, operands: &'a [Operand<'r>]) -> Self {
        let layout = Layout {
            form: defaults.form,
            words: 0,
            base: 0,
            mask: 0,
            key_mask: 0,
            opcode: Field::default(),
            rules: 0,
            suffix: "",
            slots: Vec::new(),
            modifiers: Vec::new(),
            addresses: Vec::new(),
        };
        let slots = vec![None; operands.len()];
        Self { model, defaults, instruction, operands, layout, slots, users: [None; Field::LIMIT], number_offset: 0 }
    }

    /// The layout and what it adds to the instruction's number, or `None` if it leaves an operand nothing to be.
    fn build(mut self, parts: &[&Part<'r>]) -> Result<Option<(Layout<'r>, i64)>, Error> {
        for part in parts {
            self.put(part)?;
        }
        for index in 0..self.slots.len() {
            if self.slots[index].is_none() {
                self.slots[index] = Some(self.hidden_slot(index)?);
            }
        }
        self.layout.slots = std::mem::take(&mut self.slots).into_iter().flatten().collect();
        // These refine the slots, and may read the constants.
        for part in parts {
            self.refine(part)?;
        }
        let vgpr = self.kind("VGPR");
        let agpr = self.kind("AGPR");
        for slot in self.layout.slots.iter_mut().filter(|slot| slot.accepts & vgpr != 0 && slot.extra_bit.is_none()) {
            slot.accepts &= !agpr;
        }
        let beyond = self.users.iter().skip(32 * usize::from(self.layout.words)).flatten().next();
        match beyond {
            Some(&part) => Err(self.blame("has a field beyond its end").with_note(part, "this part")),
            None if self.layout.key_mask == 0 => Err(self.blame("has a form without a `Format`")),
            None if self.layout.slots.iter().any(|slot| slot.accepts == 0) => Ok(None),
            None => Ok(Some((self.layout, self.number_offset))),
        }
    }

    fn blame(&self, fault: &str) -> Error {
        self.instruction.error(format!("`{}` {fault}", self.instruction.name()))
    }

    fn kind(&self, name: &str) -> u8 {
        self.model.operand_kinds.bit(name)
    }

    fn operand(&self, name: &str) -> Option<usize> {
        self.operands.iter().position(|operand| operand.name == name)
    }

    fn claim(&mut self, field: Field, part: Record<'r>) -> Result<(), Error> {
        for bit in field.bits() {
            let Some(user) = self.users.get_mut(bit) else {
                return Err(self.blame("has a field beyond its end").with_note(part, "this part"));
            };
            if let Some(other) = user.replace(part) {
                let error = self.blame(&format!("has overlapping fields at bit {bit}"));
                return Err(error.with_note(other, "this part uses the bit").with_note(part, "and so does this one"));
            }
        }
        Ok(())
    }

    fn set(&mut self, field: Field, value: i64, identifies: bool) {
        let mask = field.spread(-1);
        self.layout.base = self.layout.base & !mask | field.spread(value);
        self.layout.mask |= if identifies { mask } else { 0 };
    }

    fn put(&mut self, part: &Part<'r>) -> Result<(), Error> {
        match &part.kind {
            &Kind::Constant { field, value, identifies, is_shared } => {
                self.set(field, value, identifies);
                if !is_shared {
                    self.claim(field, part.record)?;
                }
            }
            &Kind::Format { words, prefix_field, prefix, opcode } => {
                self.claim(prefix_field, part.record)?;
                self.claim(opcode, part.record)?;
                self.set(prefix_field, prefix, true);
                self.layout.words += words;
                self.layout.opcode = opcode;
                self.layout.key_mask = (prefix_field.spread(-1) | opcode.spread(-1)) as u32;
            }
            Kind::MoreWords(count) => self.layout.words += count,
            Kind::NumberOffset(offset) => self.number_offset += offset,
            Kind::Suffix(text) => self.layout.suffix = text,
            Kind::Form => self.layout.form = part.record,
            Kind::Rule(bit) => self.layout.rules |= bit,
            Kind::Place(place) => self.place(place, part.record)?,
            Kind::AddressBytes(lows) => {
                lows.iter().try_for_each(|&low| self.claim(Field::new(low, 8), part.record))?;
                self.layout.addresses.clone_from(lows);
            }
            _ => {}
        }
        Ok(())
    }

    fn new_slot(&self, index: usize, codec: Record<'r>) -> Slot<'r> {
        let operand = &self.operands[index];
        let dwords = |ty: Type| ty.bits().div_ceil(32) as u8;
        Slot {
            codec,
            field: Field::default(),
            ty: operand.ty,
            accepts: operand.accepts,
            sizing: self.defaults.sizing,
            dwords: if operand.is_mask { [1, 2] } else { [dwords(operand.ty), dwords(operand.wave64_ty)] },
            mods: 0,
            mod_bits: [0; 8],
            extra_bit: None,
            same_as: 0,
            notation: operand.notation,
            is_half: false,
            half_in_field: false,
            refused: operand.refused.clone(),
        }
    }

    fn place(&mut self, place: &Place<'r>, part: Record<'r>) -> Result<(), Error> {
        let Some(index) = self.operand(place.operand).filter(|&index| !self.operands[index].is_hidden) else {
            return Ok(());
        };
        if self.slots[index].is_some() {
            return Err(self.blame(&format!("has two places for `${}`", place.operand)).with_note(part, "the second"));
        }
        // Operands with bits that enable them may be the same register in one field.
        let is_repeat =
            |slot: &Slot| slot.field == place.field && slot.extra_bit.is_some() && place.extra_bit.is_some();
        if !self.slots.iter().flatten().any(is_repeat) {
            self.claim(place.field, part)?;
        }
        let mut slot = self.new_slot(index, place.codec);
        slot.accepts = if place.holds == self.kind("OFF") { place.holds } else { slot.accepts & place.holds };
        // An operand code has the scalar registers first, then the constants, and then the VGPRs.
        if place.holds & self.kind("INLINE") != 0 {
            let vector = self.kind("VGPR") | self.kind("AGPR");
            let constant = self.kind("INLINE") | self.kind("LITERAL");
            slot.accepts &= !match place.field.width() {
                ..8 => vector | constant,
                8 => vector,
                _ => 0,
            };
        }
        slot.refused.extend(&place.refused);
        let dwords = place.dwords.or((place.sizing.name() == "ByImageAddress").then_some(0));
        slot.dwords = dwords.map_or(slot.dwords, |dwords| [dwords; 2]);
        self.slots[index] = Some(Slot { field: place.field, extra_bit: place.extra_bit, sizing: place.sizing, ..slot });
        Ok(())
    }

    /// The slot of an operand that no part has placed.
    fn hidden_slot(&self, index: usize) -> Result<Slot<'r>, Error> {
        let operand = &self.operands[index];
        let sharer = self.operands.iter().position(|source| !source.is_hidden && source.tied == Some(index));
        match (operand.fixed, operand.tied.filter(|_| operand.is_hidden).or(sharer)) {
            (Some(_), _) => Ok(self.new_slot(index, self.defaults.implicit)),
            (None, Some(other)) => {
                Ok(Slot { same_as: other as u8, ..self.new_slot(index, self.defaults.same_register) })
            }
            (None, None) => Err(self
                .blame(&format!("has no field for `${}`", operand.name))
                .with_help("the forms in defs/formats place operands by their names")),
        }
    }

    fn refine(&mut self, part: &Part<'r>) -> Result<(), Error> {
        match &part.kind {
            &Kind::AccumulatorBit { ref operands, position } => {
                self.claim(Field::new(position, 1), part.record)?;
                for index in operands.iter().filter_map(|name| self.operand(name)).collect::<Vec<_>>() {
                    self.layout.slots[index].extra_bit = Some(position);
                }
            }
            &Kind::Flip { operand, modifier, position } => {
                let Some(index) = self.operand(operand) else { return Ok(()) };
                let slot = &mut self.layout.slots[index];
                slot.mods |= 1 << modifier;
                slot.mod_bits[modifier] = position;
                let is_high = modifier == self.defaults.high;
                slot.is_half |= is_high && self.operands[index].is_half;
                if is_high && slot.field.bits().nth(7) == Some(position.into()) {
                    slot.half_in_field = true;
                } else {
                    self.claim(Field::new(position, 1), part.record)?;
                }
            }
            Kind::Setting(setting) => {
                self.claim(setting.field, part.record)?;
                let slot = self.modifier_slot(setting);
                self.layout.modifiers.push(slot);
            }
            _ => {}
        }
        Ok(())
    }

    fn modifier_slot(&self, setting: &Setting<'r>) -> ModifierSlot<'r> {
        let entry =
            |name: &&str| if name.is_empty() { Some(u8::MAX) } else { self.operand(name).map(|index| index as u8) };
        ModifierSlot {
            modifier: setting.modifier,
            field: setting.field,
            notation: setting.notation,
            is_signed: setting.is_signed,
            is_always_shown: setting.is_always_shown,
            implied: setting.field.gather(self.layout.base & self.layout.mask) as u8,
            listed: setting.listed,
            operands: setting.operands.iter().filter_map(entry).collect(),
        }
    }
}
