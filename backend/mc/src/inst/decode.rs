//! From bytes to an instruction.
//!
//! The top bits of the first word tell which formats it can have, and each format where its opcode is. A hash table
//! then gives the few encodings with that opcode, and the one with the most fixed bits that fits wins. Bits that no
//! field covers are ignored. The table is made when a processor first needs it.

use std::cmp::Reverse;
use std::ops::Range;
use std::sync::OnceLock;

use gcn_isa::encoding::{Codec, FIRST_VGPR_CODE, Field, Form, LITERAL_CODE, Layout, Sizing, Slot};
use gcn_isa::{Accepts, Feature, Notation, Opcode, Processor, Reg, RegFile, SourceMods, Target};
use gcn_isa::{inline_code, inline_value, literal_value};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::encode::{Code, has_dual, is_known};
use super::{Inst, Operand, OperandKind, Packet, image, registers};

/// The instruction at the start of `bytes` and its size, or `None` if the target has no such instruction.
pub fn decode(target: Target, bytes: &[u8]) -> Option<(Packet, usize)> {
    let mut reader = Reader { target, words: [0; Code::MAX_WORDS], available: bytes.len() / 4, size: 0 };
    for (word, bytes) in reader.words.iter_mut().zip(bytes.as_chunks().0) {
        *word = u32::from_le_bytes(*bytes);
    }
    let index = Index::of(target);
    let first = reader.first_match(index, |form| form != Form::DualY && (form != Form::DualX || has_dual(target)))?;
    let first_size = reader.size;
    let packet = match first.form {
        Some(Form::DualX) => Packet::Dual(first, reader.first_match(index, |form| form == Form::DualY)?),
        _ => Packet::Single(first),
    };
    Some((packet, 4 * first_size.max(reader.size)))
}

/// One encoding, with the bits that identify it.
struct Row {
    bits: [u32; 4],
    mask: [u32; 4],
    opcode: Opcode,
    layout: &'static Layout,
}

impl Row {
    fn key(&self) -> (u32, u32) {
        (self.layout.key_mask, self.bits[0] & self.layout.key_mask)
    }
}

/// The encodings of one processor.
struct Index {
    /// For each value of the top bits, the masks of format and opcode that can apply, the longest first.
    masks: Vec<SmallVec<[u32; 4]>>,
    by_key: FxHashMap<(u32, u32), Range<u32>>,
    rows: Vec<Row>,
}

impl Index {
    /// The longest prefix of a format ends here.
    const TOP_SHIFT: u32 = 23;

    fn of(target: Target) -> &'static Self {
        static INDICES: [OnceLock<Index>; Processor::COUNT] = [const { OnceLock::new() }; Processor::COUNT];
        INDICES[target.processor().index()].get_or_init(|| Self::new(target))
    }

    fn new(target: Target) -> Self {
        let mut rows = Vec::new();
        for opcode in Opcode::all() {
            for encoding in target.encodings(opcode) {
                let layout = encoding.layout;
                let mut row = Row { bits: layout.base, mask: layout.mask, opcode, layout };
                layout.opcode.write(&mut row.bits, encoding.number.into());
                layout.opcode.write(&mut row.mask, u32::MAX);
                rows.push(row);
            }
        }
        rows.sort_by_cached_key(|row| (row.key(), Reverse(row.mask.map(u32::count_ones).iter().sum::<u32>())));

        let mut masks = vec![SmallVec::new(); 1 << (32 - Self::TOP_SHIFT)];
        let (mut by_key, mut start) = (FxHashMap::default(), 0);
        for group in rows.chunk_by(|a, b| a.key() == b.key()) {
            let (mask, key) = group[0].key();
            by_key.insert((mask, key), start..start + group.len() as u32);
            start += group.len() as u32;
            let (top, free) = (key >> Self::TOP_SHIFT, !mask >> Self::TOP_SHIFT);
            for rest in (0..=free).filter(|rest| rest & !free == 0) {
                let masks: &mut SmallVec<_> = &mut masks[(top | rest) as usize];
                if !masks.contains(&mask) {
                    masks.insert(0, mask);
                }
            }
        }
        Self { masks, by_key, rows }
    }

    fn candidates(&self, word: u32) -> impl Iterator<Item = &Row> {
        let ranges = self.masks[(word >> Self::TOP_SHIFT) as usize]
            .iter()
            .filter_map(move |&mask| self.by_key.get(&(mask, word & mask)));
        ranges.flat_map(|range| &self.rows[range.start as usize..range.end as usize])
    }
}

struct Reader {
    target: Target,
    words: [u32; Code::MAX_WORDS],
    /// How many words the input has.
    available: usize,
    /// How many words the instruction has, with its literal.
    size: usize,
}

impl Reader {
    #[inline]
    fn first_match(&mut self, index: &Index, is_wanted: impl Fn(Form) -> bool) -> Option<Inst> {
        for row in index.candidates(self.words[0]) {
            let differing = (0..4).fold(0, |bits, at| bits | (self.words[at] ^ row.bits[at]) & row.mask[at]);
            if differing == 0 && is_wanted(row.layout.form) {
                let mut inst = Inst::new(row.opcode);
                if self.read(&mut inst, row.layout).is_some() {
                    return Some(inst);
                }
            }
        }
        None
    }

    fn read(&mut self, inst: &mut Inst, layout: &Layout) -> Option<()> {
        inst.form = Some(layout.form);
        self.size = layout.words.into();
        for slot in layout.modifiers().filter(|slot| slot.listed.is_empty()) {
            let value = if slot.is_signed { self.signed(slot.field) } else { slot.field.read(&self.words) as i32 };
            is_known(self.target, slot.notation, value).then(|| inst.set_modifier(slot.modifier, value))?;
        }
        for (index, slot) in layout.slots().enumerate() {
            let mut operand = self.operand(inst, layout, slot)?;
            if !slot.mods.is_empty() {
                self.read_mods(layout, slot, &mut operand);
            }
            inst.operands[index] = operand;
        }
        registers::fill_hidden(self.target, inst, layout);
        (self.size <= self.available).then_some(())
    }

    fn signed(&self, field: Field) -> i32 {
        let unused = 32 - field.width();
        (field.read(&self.words) << unused) as i32 >> unused
    }

    #[inline]
    fn operand(&mut self, inst: &mut Inst, layout: &Layout, slot: &Slot) -> Option<Operand> {
        let value = slot.field.read(&self.words);
        let extra = slot.extra_bit.map(|bit| Field::new(bit, 1).read(&self.words));
        match slot.codec {
            Codec::Code => self.code(inst, layout, slot, value),
            Codec::SdwaCode => self.code(inst, layout, slot, value ^ FIRST_VGPR_CODE),
            Codec::SdwaMask if value & 0x80 == 0 => Some(registers::vcc(self.target).into()),
            Codec::SdwaMask => self.code(inst, layout, slot, value & 0x7f),
            Codec::PairCode | Codec::QuadCode => {
                let code = value * if slot.codec == Codec::PairCode { 2 } else { 4 };
                let operand = self.code(inst, layout, slot, code)?;
                (operand.as_reg() != Some(Reg::NULL) || slot.dwords[0] == 2).then_some(operand)
            }
            Codec::EnabledIndex if extra == Some(0) => Some(Operand::OFF),
            Codec::Index | Codec::EnabledIndex => self.vector(inst, slot, value),
            Codec::DualIndex => self.vector(inst, slot, 2 * value + 1 - extra?),
            Codec::AddressList => {
                let sizes = image::list_dwords(self.target, inst, layout.address_fields().len())?;
                for (field, dwords) in layout.address_fields().zip(sizes) {
                    inst.addresses.push(Reg::new(RegFile::Vector, field.read(&self.words) as u16, dwords))?;
                }
                Some(Operand::new(OperandKind::List))
            }
            Codec::Number if slot.notation == Notation::SignedHex => {
                Some(Operand::imm((self.signed(slot.field) as u32).into()))
            }
            Codec::Number => is_known(self.target, slot.notation, value as i32).then(|| Operand::imm(value.into())),
            Codec::Literal => Some(Operand::imm(self.literal(layout, slot))),
            Codec::ShownOff | Codec::OffsetInstead | Codec::Absent => Some(Operand::OFF),
            Codec::ShownVcc | Codec::HiddenVcc | Codec::Implicit | Codec::SameRegister => Some(Operand::OFF),
        }
    }

    #[inline]
    fn code(&mut self, inst: &Inst, layout: &Layout, slot: &Slot, code: u32) -> Option<Operand> {
        if code >= FIRST_VGPR_CODE {
            return self.vector(inst, slot, code - FIRST_VGPR_CODE);
        }
        if code == LITERAL_CODE {
            let bits = slot.accepts.contains(Accepts::LITERAL).then(|| self.literal(layout, slot))?;
            let forced = if inline_code(slot.ty, bits).is_some() { SourceMods::LITERAL } else { SourceMods::empty() };
            return Some(Operand::imm(bits).with(forced));
        }
        match inline_value(slot.ty, code as u8) {
            Some(bits) => slot.accepts.contains(Accepts::INLINE).then(|| Operand::imm(bits)),
            None => {
                let dwords = registers::dwords(self.target, inst, slot);
                let reg = registers::scalar_register(self.target, slot, code, dwords)?;
                (slot.accepts.contains(Accepts::SGPR) || registers::is_like_constant(slot, reg)).then(|| reg.into())
            }
        }
    }

    fn literal(&mut self, layout: &Layout, slot: &Slot) -> u64 {
        self.size = usize::from(layout.words) + 1;
        literal_value(slot.ty, self.words[usize::from(layout.words)])
    }

    #[inline]
    fn vector(&self, inst: &Inst, slot: &Slot, number: u32) -> Option<Operand> {
        let is_flagged = slot.extra_bit.is_some_and(|bit| Field::new(bit, 1).read(&self.words) != 0);
        let file = match (slot.accepts.contains(Accepts::VGPR), slot.accepts.contains(Accepts::AGPR)) {
            (true, true) if is_flagged => RegFile::Accumulator,
            (true, _) => RegFile::Vector,
            (false, true) => RegFile::Accumulator,
            (false, false) => return None,
        };
        let (index, dwords) =
            (number as u16 & if slot.half_in_field { 0x7f } else { 0xff }, registers::dwords(self.target, inst, slot));
        let is_too_long = slot.sizing == Sizing::ImageAddress && slot.dwords[0] != 0 && dwords > slot.dwords[0].into();
        let reg = Reg::new(file, index, dwords);
        let is_valid = dwords != 0 && !is_too_long && index + dwords <= RegFile::UNITS / 2;
        (is_valid && registers::check_alignment(self.target, slot, reg).is_ok()).then(|| reg.into())
    }

    fn read_mods(&self, layout: &Layout, slot: &Slot, operand: &mut Operand) {
        let mut remaining = slot.mods.bits();
        while remaining != 0 {
            let position = remaining.trailing_zeros();
            let (word, bit) =
                (usize::from(slot.mod_bits[position as usize] / 32), slot.mod_bits[position as usize] % 32);
            let is_flipped = (self.words[word] ^ layout.base[word]) >> bit & 1;
            operand.mods |= SourceMods::from_bits_retain((is_flipped << position) as u8);
            remaining &= remaining - 1;
        }
        match operand.as_reg().filter(|reg| reg.file() == RegFile::Vector) {
            Some(reg) if slot.is_half && slot.ty.bits() == 16 && self.target.has(Feature::True16) => {
                operand.kind = OperandKind::Reg(reg.part(operand.mods.contains(SourceMods::HIGH).into(), 1));
                operand.mods -= SourceMods::HIGH;
            }
            // Without `op_sel` the bit means nothing, or is part of the code of a scalar or a constant.
            None => operand.mods -= SourceMods::HIGH - layout.listed,
            _ => {}
        }
    }
}
