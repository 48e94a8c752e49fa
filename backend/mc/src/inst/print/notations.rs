//! The text of modifiers, and of immediates that have a notation of their own.

use gcn_isa::encoding::ModifierSlot;
use gcn_isa::{Modifier, Notation};

use super::Printer;
use crate::inst::Inst;
use crate::inst::packed::{self, Message, QUAD_PERM, Swizzle};

impl Printer<'_> {
    pub(super) fn modifier(&mut self, inst: &Inst, slot: &ModifierSlot, value: i32) {
        let lanes =
            move |count: u32, bits: u32| (0..count).map(move |lane| value as u32 >> (lane * bits) & ((1 << bits) - 1));
        // Some notations have their own words in place of the modifier's name.
        match (slot.notation, slot.notation.word(self.target, value)) {
            (Notation::DppControl | Notation::WideDppControl | Notation::OutputScale, Some(word)) => {
                self.text(word.text());
                if word.numbers.is_some() {
                    self.char(':');
                    self.signed(value - word.value);
                }
            }
            (Notation::DppControl, None) => {
                self.text(QUAD_PERM);
                self.numbers(lanes(4, 2));
            }
            (Notation::Negations, _) => {
                self.word(Notation::Negations, 0);
                self.numbers(lanes(3, 1));
            }
            (Notation::Presence, _) => self.text(slot.modifier.name()),
            (Notation::LaneList, _) => {
                self.text(slot.modifier.name());
                self.numbers(lanes(8, 3));
            }
            (notation, word) => {
                self.text(slot.modifier.name());
                self.char(':');
                match (notation, word) {
                    (Notation::Hex, _) => self.signed_hex(value),
                    (Notation::Minterms, _) if value > 10 => self.hex(value as u32),
                    (Notation::Swizzle, _) => self.swizzle(value as u32),
                    (Notation::BufferFormat, _) => self.buffer_format(value),
                    (Notation::LoadHint | Notation::StoreHint | Notation::AtomicHint, _) => {
                        match packed::hint(self.target, notation, value, inst.modifier(Modifier::Scope)) {
                            Some(name) => self.text(name),
                            None => self.hex(value as u32),
                        }
                    }
                    (_, Some(word)) => self.text(word.text()),
                    (_, None) => self.signed(value),
                }
            }
        }
    }

    /// The name of a value, with its number if it has one, or else the value.
    fn word(&mut self, notation: Notation, value: u32) {
        let Some(word) = notation.word(self.target, value as i32) else { return self.unsigned(value) };
        self.text(word.text());
        if word.numbers.is_some() {
            self.signed(value as i32 - word.value);
        }
    }

    fn buffer_format(&mut self, value: i32) {
        if let Some(word) = Notation::BufferFormat.word(self.target, value) {
            return self.out.extend(["[", word.text(), "]"]);
        }
        let default = Modifier::Format.default_value() as u32;
        let parts = Notation::BufferFormat.subfields(self.target);
        let mut count = 0;
        for part in parts.filter(|part| part.field.extract(value as u32) != part.field.extract(default)) {
            self.char(if count == 0 { '[' } else { ',' });
            self.word(part.notation, part.field.extract(value as u32));
            count += 1;
        }
        if count == 0 { self.signed(value) } else { self.char(']') }
    }

    fn swizzle(&mut self, value: u32) {
        let Some(swizzle) = Swizzle::unpack(self.target, value) else { return self.unsigned(value) };
        self.text("swizzle(");
        self.text(swizzle.mode());
        if let Swizzle::Bitmask(letters) = swizzle {
            self.text(",\"");
            self.out.extend(letters.map(char::from));
            self.char('"');
        }
        for argument in swizzle.arguments() {
            self.char(',');
            self.unsigned(argument);
        }
        self.char(')');
    }

    pub(super) fn immediate(&mut self, inst: &Inst, notation: Notation, value: u32) {
        match notation {
            Notation::Hex | Notation::UnsignedHex => self.hex(value),
            Notation::SignedHex => self.signed_hex(value as i32),
            Notation::Compact if value > 64 => self.hex(value),
            Notation::WaitCounts => {
                let fields = self.target.wait_fields(inst.opcode).iter();
                if fields.clone().fold(value, |rest, (_, field)| field.insert(rest, 0)) != 0 {
                    return self.hex(value);
                }
                self.counts(fields.map(|&(counter, field)| (counter.short_name(), field.extract(value), field.max())));
            }
            Notation::Dependences | Notation::Delay if !packed::is_covered(self.target, notation, value) => {
                self.hex(value);
            }
            Notation::Dependences => {
                let parts = notation.subfields(self.target);
                self.counts(parts.map(|part| (part.name(), part.field.extract(value), part.field.max())));
            }
            Notation::Delay => self.delay(value),
            Notation::HardwareRegister => self.hardware_register(value),
            Notation::Message => self.message(value),
            Notation::IndexMode => {
                self.text("gpr_idx(");
                let words = notation.words(self.target).filter(|word| value >> word.value & 1 != 0);
                for (position, word) in words.enumerate() {
                    self.out.extend([if position == 0 { "" } else { "," }, word.text()]);
                }
                self.char(')');
            }
            Notation::Version => self.version(value),
            Notation::Attribute => {
                let [channel, attribute] = packed::fields(self.target, notation).map(|field| field.extract(value));
                self.text("attr");
                self.unsigned(attribute);
                self.char('.');
                self.word(notation, channel);
            }
            _ => self.word(notation, value),
        }
    }

    /// `name(count)` for each that is below its greatest value, or for all if none is.
    fn counts(&mut self, counts: impl Iterator<Item = (&'static str, u32, u32)> + Clone) {
        let waits = counts.clone().any(|(_, count, most)| count != most);
        for (position, (name, count, _)) in counts.filter(|&(_, count, most)| count != most || !waits).enumerate() {
            self.out.extend([if position == 0 { "" } else { " " }, name, "("]);
            self.unsigned(count);
            self.char(')');
        }
    }

    fn delay(&mut self, value: u32) {
        let parts = Notation::Delay.subfields(self.target).filter(|part| part.field.extract(value) != 0);
        for (position, part) in parts.enumerate() {
            self.out.extend([if position == 0 { "" } else { " | " }, part.name(), "("]);
            self.word(part.notation, part.field.extract(value));
            self.char(')');
        }
        self.text(if value == 0 { "0" } else { "" });
    }

    fn hardware_register(&mut self, value: u32) {
        let fields @ [_, _, size_field] = packed::fields(self.target, Notation::HardwareRegister);
        let [id, offset, size] = fields.map(|field| field.extract(value));
        self.text("hwreg(");
        self.word(Notation::HardwareRegister, id);
        if offset != 0 || size != size_field.max() {
            for number in [offset, size + 1] {
                self.text(", ");
                self.unsigned(number);
            }
        }
        self.char(')');
    }

    fn message(&mut self, value: u32) {
        let message = Message::unpack(self.target, value);
        if message.pack(self.target) != Some(value) {
            return self.unsigned(value);
        }
        self.text("sendmsg(");
        match message.named_parts(self.target) {
            Some((operation, has_stream)) => {
                self.word(Notation::Message, message.id);
                if let Some(operations) = operation {
                    self.text(", ");
                    self.word(operations, message.operation);
                }
                if has_stream {
                    self.text(", ");
                    self.unsigned(message.stream);
                }
            }
            None => {
                for (position, number) in [message.id, message.operation, message.stream].into_iter().enumerate() {
                    self.text(if position == 0 { "" } else { ", " });
                    self.unsigned(number);
                }
            }
        }
        self.char(')');
    }

    /// The version and its single bits, joined by `|` with parentheses from the left.
    fn version(&mut self, value: u32) {
        let [field] = packed::fields(self.target, Notation::Version);
        let is_set = move |word: &&gcn_isa::Word| word.value as u32 > field.max() && value & word.value as u32 != 0;
        let bits = Notation::Version.words(self.target).filter(is_set);
        if bits.clone().fold(field.extract(value), |known, word| known | word.value as u32) != value {
            return self.hex(value);
        }
        self.out.extend(bits.clone().skip(1).map(|_| '('));
        self.word(Notation::Version, field.extract(value));
        for (position, word) in bits.enumerate() {
            self.out.extend([if position == 0 { "|" } else { ")|" }, word.text()]);
        }
    }
}
