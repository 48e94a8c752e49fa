//! From an instruction to its text, exactly as `llvm-mc` prints it.

mod notations;

use gcn_isa::encoding::{Codec, Layout, ModifierSlot, Slot};
use gcn_isa::{
    Feature, InlineConstant, Modifier, Notation, Reg, RegFile, SourceMods, Target, Type, inline_code, literal_word,
};

use super::decode::decode_with;
use super::encode::{choose, choose_dual, is_wide};
use super::error::EncodeError;
use super::{DUAL_PREFIX, Inst, Operand, OperandKind, Packet, VECTOR_PREFIX};

/// Appends the text of an instruction. Nothing is appended if it has no encoding. A symbol is printed as its number.
pub fn print(target: Target, packet: &Packet, out: &mut String) -> Result<(), EncodeError> {
    let printer = Printer { target, out, names_halves: false, repeats_halves: true };
    print_packet(printer, packet, &mut |symbol, out| out.push_str(&format!("symbol{symbol}")))
}

/// The same for a file that is to be assembled, with a function that appends the text of each [`OperandKind::Symbol`].
///
/// `op_sel` is left out where it only repeats `v0.h`: `llvm-mc` prints it there, but does not always accept it.
pub fn print_with(
    target: Target,
    packet: &Packet,
    out: &mut String,
    symbols: &mut dyn FnMut(u32, &mut String),
) -> Result<(), EncodeError> {
    print_packet(Printer { target, out, names_halves: false, repeats_halves: false }, packet, symbols)
}

/// Appends the text of the instruction at the start of `bytes`, and returns its size. Unlike `decode` and then `print`,
/// this need not look for the layout again. With `None`, some text may have been appended.
pub(crate) fn print_bytes(target: Target, bytes: &[u8], out: &mut String) -> Option<usize> {
    let mut printer = Printer { target, out, names_halves: false, repeats_halves: true };
    decode_with(target, bytes, |inst, row| printer.inst(inst, row.mnemonic, row.layout, &mut |_, _| {}))
}

fn print_packet(
    mut printer: Printer,
    packet: &Packet,
    symbols: &mut dyn FnMut(u32, &mut String),
) -> Result<(), EncodeError> {
    let target = printer.target;
    match packet {
        Packet::Single(inst) => printer.inst(inst, inst.opcode.mnemonic(target), choose(target, inst)?.0, symbols),
        Packet::Dual(x, y) => {
            let (layouts, _) = choose_dual(target, x, y)?;
            printer.inst(x, x.opcode.mnemonic(target), layouts[0], symbols);
            printer.inst(y, y.opcode.mnemonic(target), layouts[1], symbols);
        }
    }
    Ok(())
}

struct Printer<'a> {
    target: Target,
    out: &'a mut String,
    /// Whether the instruction's 16-bit VGPRs have `.l` and `.h`.
    names_halves: bool,
    /// Whether `op_sel` is printed even so.
    repeats_halves: bool,
}

impl Printer<'_> {
    #[inline]
    fn text(&mut self, text: &str) {
        self.out.push_str(text);
    }

    #[inline]
    fn char(&mut self, char: char) {
        self.out.push(char);
    }

    // `fmt` would take most of the time of printing.
    #[inline]
    fn digits<const RADIX: u32>(&mut self, value: u32) {
        if value >= RADIX {
            self.more_digits::<RADIX>(value / RADIX);
        }
        self.char(char::from(b"0123456789abcdef"[(value % RADIX) as usize] & 0x7f));
    }

    #[inline(never)]
    fn more_digits<const RADIX: u32>(&mut self, value: u32) {
        self.digits::<RADIX>(value);
    }

    #[inline]
    fn unsigned(&mut self, value: impl Into<u32>) {
        self.digits::<10>(value.into());
    }

    fn sign(&mut self, value: i32) {
        if value < 0 {
            self.char('-');
        }
    }

    fn signed(&mut self, value: i32) {
        self.sign(value);
        self.unsigned(value.unsigned_abs());
    }

    fn hex(&mut self, value: u32) {
        self.text("0x");
        self.digits::<16>(value);
    }

    fn signed_hex(&mut self, value: i32) {
        self.sign(value);
        self.hex(value.unsigned_abs());
    }

    fn inst(&mut self, inst: &Inst, mnemonic: &str, layout: &Layout, symbols: &mut dyn FnMut(u32, &mut String)) {
        if layout.form.is_dual() {
            let separator = if layout.form.is_second() { " :: " } else { "" };
            self.out.extend([separator, DUAL_PREFIX, mnemonic.strip_prefix(VECTOR_PREFIX).unwrap_or(mnemonic)]);
        } else {
            self.text(mnemonic);
        }
        self.text(layout.suffix());
        let high = |operand: &Operand| if operand.is_high() { SourceMods::HIGH } else { SourceMods::empty() };
        let all_mods = inst.operands.iter().fold(SourceMods::empty(), |mods, it| mods | it.mods | high(it));
        // Where no `op_sel` shows a high half, only its name can.
        let is_unlisted_high = |(slot, operand): (&Slot, &Operand)| slot.is_half && operand.is_high();
        self.names_halves = self.target.has(Feature::RealTrue16)
            || self.target.has(Feature::True16)
                && (all_mods - layout.listed).contains(SourceMods::HIGH)
                && layout.slots().zip(inst.operands.iter()).any(is_unlisted_high);
        let mut needs_comma = false;
        let mut shown_offset = false;
        for (slot, &operand) in layout.slots().zip(inst.operands.iter()).filter(|(slot, _)| slot.codec.is_shown()) {
            if slot.notation == Notation::OptionalInteger && operand.kind == OperandKind::Imm(0) {
                continue;
            }
            if needs_comma {
                self.char(',');
            }
            self.char(' ');
            needs_comma = slot.notation != Notation::ExportTarget;
            shown_offset |= slot.codec == Codec::OffsetInstead;
            self.modified_operand(inst, layout, slot, operand, symbols);
        }
        for slot in layout.modifiers().filter(|slot| !shown_offset || slot.modifier != Modifier::Offset) {
            if all_mods.intersects(slot.listed) {
                self.list(inst, slot);
            } else if slot.is_always_shown || slot.implied != 0 || inst.modifiers.has(slot.modifier) {
                self.char(' ');
                self.modifier(inst, slot, inst.modifier(slot.modifier) | i32::from(slot.implied));
            }
        }
    }

    #[inline]
    fn modified_operand(
        &mut self,
        inst: &Inst,
        layout: &Layout,
        slot: &Slot,
        operand: Operand,
        symbols: &mut dyn FnMut(u32, &mut String),
    ) {
        if is_wide(self.target, layout, slot, operand) {
            return self.wide_constant(slot, operand);
        }
        let mods = (operand.mods - layout.listed) & (SourceMods::NEG | SourceMods::ABS | SourceMods::SEXT);
        if mods.is_empty() {
            return self.operand(inst, slot, operand, symbols);
        }
        let (before, after) = match (mods.contains(SourceMods::NEG), mods.contains(SourceMods::ABS)) {
            (true, true) => ("-|", "|"),
            (false, true) => ("|", "|"),
            // A minus sign would make another constant of it.
            (true, false) if operand.as_reg().is_none() => ("neg(", ")"),
            (true, false) => ("-", ""),
            (false, false) => ("sext(", ")"),
        };
        self.text(before);
        self.operand(inst, slot, operand, symbols);
        self.text(after);
    }

    fn operand(&mut self, inst: &Inst, slot: &Slot, operand: Operand, symbols: &mut dyn FnMut(u32, &mut String)) {
        match operand.kind {
            OperandKind::Reg(reg) => {
                self.register(reg.whole());
                if slot.is_half && self.names_halves && reg.file() == RegFile::Vector {
                    self.text(if operand.is_high() { ".h" } else { ".l" });
                }
            }
            OperandKind::Imm(bits) if slot.codec == Codec::Number => {
                let value =
                    if slot.notation == Notation::SignedHex { bits as u32 } else { bits as u32 & slot.field.max() };
                self.immediate(inst, slot.notation, value);
            }
            OperandKind::Imm(bits) => self.constant(slot, bits, operand.mods.contains(SourceMods::LITERAL)),
            OperandKind::Off if slot.codec == Codec::OffsetInstead => match inst.modifier(Modifier::Offset) {
                offset if *self.target.processor().smem_offset.start() < 0 => self.signed_hex(offset),
                offset => self.hex(offset as u32),
            },
            OperandKind::Off => self.text("off"),
            OperandKind::Symbol(symbol) => symbols(symbol, self.out),
            OperandKind::List => {
                for (position, reg) in inst.addresses.iter().enumerate() {
                    self.text(if position == 0 { "[" } else { ", " });
                    self.register(reg);
                }
                self.char(']');
            }
        }
    }

    fn register(&mut self, reg: Reg) {
        let Some(range) = reg.range().or_else(|| reg.part(0, 2).range().filter(|_| reg.file() == RegFile::Vector))
        else {
            return self.text(reg.named().map_or("", |named| named.name));
        };
        for letter in range.prefix.chars() {
            self.char(letter);
        }
        let first = reg.index() - range.first;
        if reg.dwords() == 1 {
            return self.unsigned(first);
        }
        self.char('[');
        self.unsigned(first);
        self.char(':');
        self.unsigned(first + reg.dwords() - 1);
        self.char(']');
    }

    fn constant(&mut self, slot: &Slot, bits: u64, is_forced_literal: bool) {
        let is_inline = inline_code(self.target, slot.ty, bits).is_some();
        let is_always_literal = slot.codec == Codec::Literal;
        if is_inline && if is_always_literal { slot.notation == Notation::Compact } else { !is_forced_literal } {
            return match InlineConstant::find(slot.ty, bits) {
                Some(float) => self.text(float.text[usize::from(slot.ty.constant_bits() == 64)]),
                None if slot.ty.constant_bits() == 16 => self.signed((bits as i16).into()),
                None => self.signed(bits as i32),
            };
        }
        // `lit()` marks a literal that would be read back as an inline constant.
        let word = literal_word(slot.ty, bits).unwrap_or_default();
        let word = if slot.ty.bits() == 16 { word & 0xffff } else { word };
        let looks_wide = is_forced_literal && slot.ty == Type::I64;
        let looks_inline = word <= 64 || is_inline && slot.ty != Type::I16 || looks_wide;
        let (before, after) = if looks_inline && !is_always_literal { ("lit(", ")") } else { ("", "") };
        self.text(before);
        self.hex(word);
        self.text(after);
    }

    /// `lit64()` marks a literal of 64 bits that would be read back as something shorter.
    #[cold]
    fn wide_constant(&mut self, slot: &Slot, operand: Operand) {
        let bits = operand.as_imm().unwrap_or_default();
        let is_marked = operand.mods.contains(SourceMods::LITERAL) || slot.ty.is_float() && bits >> 32 == 0;
        match literal_word(slot.ty, bits) {
            _ if is_marked => self.text(&format!("lit64({bits:#x})")),
            Some(word) => self.hex(word),
            None => self.text(&format!("{bits:#x}")),
        }
    }

    /// A list such as `op_sel:[1,0,0]`, if any of its operands has the modifier.
    fn list(&mut self, inst: &Inst, slot: &ModifierSlot) {
        let has = |&index: &u8| {
            let operand = inst.operands.get(usize::from(index)).copied().unwrap_or_default();
            // A tied source has the result's register, but a bit of its own.
            let is_tied = inst.opcode.operands().get(usize::from(index)).is_some_and(|info| info.tied.is_some());
            operand.mods.contains(slot.listed) || slot.listed == SourceMods::HIGH && !is_tied && operand.is_high()
        };
        let is_redundant = !self.repeats_halves
            && self.names_halves
            && !inst.operands.iter().any(|operand| operand.mods.contains(slot.listed));
        if !is_redundant && slot.operands().iter().any(has) {
            self.char(' ');
            self.text(slot.modifier.name());
            let is_inverted = slot.listed == SourceMods::LOW_FOR_HIGH;
            self.numbers(slot.operands().iter().map(|index| u32::from(has(index) != is_inverted)));
        }
    }

    /// `:[1,2,3]`
    fn numbers(&mut self, numbers: impl Iterator<Item = u32>) {
        self.char(':');
        for (position, number) in numbers.enumerate() {
            self.char(if position == 0 { '[' } else { ',' });
            self.unsigned(number);
        }
        self.char(']');
    }
}
