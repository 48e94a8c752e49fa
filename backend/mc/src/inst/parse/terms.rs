//! The operands of a statement as they are written, before any form gives them a meaning.

use std::ops::Range;

use gcn_isa::encoding::Codec;
use gcn_isa::{Accepts, Modifier, NamedRegister, Notation, Opcode, Reg, RegFile, RegisterRange, SourceMods};
use smallvec::SmallVec;

use super::cursor::{Cursor, Number};
use super::mnemonic::Mnemonic;
use super::modifiers::{self, Written};
use super::{Result, error, notations};
use crate::inst::Addresses;

#[derive(Clone, Copy)]
pub(super) enum TermKind {
    Off,
    Reg(Reg),
    Number(Number),
    /// The statement's list of registers.
    List,
}

/// An operand.
#[derive(Clone)]
pub(super) struct Term {
    pub kind: TermKind,
    pub mods: SourceMods,
    pub range: Range<usize>,
}

/// An instruction, or half of a pair.
pub(super) struct Statement {
    pub mnemonic: Mnemonic,
    pub terms: SmallVec<[Term; Opcode::MAX_OPERANDS + 1]>,
    pub modifiers: SmallVec<[Written; 8]>,
    /// The bit of each of those modifiers.
    pub modifier_set: u128,
    pub addresses: Addresses,
    /// Whether an operand is half of a register. Then all 16-bit VGPRs must be.
    pub names_halves: bool,
}

impl Statement {
    #[inline]
    pub fn new(mnemonic: Mnemonic) -> Self {
        let (terms, modifiers, addresses) = Default::default();
        Self { mnemonic, terms, modifiers, modifier_set: 0, addresses, names_halves: false }
    }

    /// Reads up to the end of the text or a `::`. Commas may be left out.
    pub fn read(&mut self, cursor: &mut Cursor<'_>) -> Result<()> {
        // The encodings of a mnemonic agree on where their immediates are, so the first can say how to read them.
        let guide = self.mnemonic.entry.has_immediates.then(|| self.mnemonic.candidates().next()).flatten();
        let mut slots = guide.map(|guide| guide.layout.slots().filter(|slot| slot.codec.is_shown()));
        while !cursor.is_at_end() && cursor.byte(0) != b':' {
            let start = cursor.position();
            let name = cursor.peek_name();
            if !modifiers::read(cursor, name, self)? {
                // Only the old spelling of a typed buffer's format comes before an operand.
                if self.modifier_set & !(1 << Modifier::Format as u8) != 0 {
                    return cursor.expected("a modifier");
                }
                let (kind, mods) =
                    match slots.as_mut().and_then(Iterator::next).filter(|slot| slot.codec == Codec::Number) {
                        Some(slot) if slot.accepts.contains(Accepts::LABEL) && !is_register(cursor, 0) => {
                            (TermKind::Number(cursor.number(false)?), SourceMods::empty())
                        }
                        Some(slot) if !is_register(cursor, 0) || slot.notation == Notation::ExportTarget => {
                            let opcode = guide.map(|guide| guide.opcode);
                            let value = notations::immediate(cursor, opcode, slot.notation)?;
                            (TermKind::Number(Number::Int(value)), SourceMods::empty())
                        }
                        _ => self.term(cursor, name)?,
                    };
                if self.terms.len() > Opcode::MAX_OPERANDS {
                    return error(cursor.since(start), "too many operands");
                }
                self.names_halves |= matches!(kind, TermKind::Reg(reg) if reg.unit_count() == 1);
                self.terms.push(Term { kind, mods, range: cursor.since(start) });
            }
            cursor.eat(b',');
        }
        Ok(())
    }

    #[inline]
    fn term(&mut self, cursor: &mut Cursor<'_>, name: &str) -> Result<(TermKind, SourceMods)> {
        if let Some(reg) = register(cursor, name)? {
            return Ok((TermKind::Reg(reg), SourceMods::empty()));
        }
        if name == "off" {
            cursor.advance(name.len());
            return Ok((TermKind::Off, SourceMods::empty()));
        }
        if cursor.byte(0) == b'[' {
            return Ok((self.list(cursor)?, SourceMods::empty()));
        }
        modified(cursor)
    }

    /// `[v1, v5, v2]`: an image address, or else another way to write a tuple.
    fn list(&mut self, cursor: &mut Cursor<'_>) -> Result<TermKind> {
        let start = cursor.position();
        let is_image = self.mnemonic.entry.modifier_set >> Modifier::A16 as u8 & 1 != 0;
        let mut registers = SmallVec::<[Reg; 16]>::new();
        cursor.expect(b'[')?;
        while registers.is_empty() || cursor.eat(b',') {
            let is_nested = is_image && cursor.eat(b'[');
            let Some(reg) = register(cursor, cursor.peek_name())? else { return cursor.expected("a register") };
            registers.push(reg);
            if is_nested {
                cursor.expect(b']')?;
            }
        }
        cursor.expect(b']')?;
        if is_image && registers.len() > 1 && registers[0].file() == RegFile::Vector {
            self.addresses = Addresses::default();
            return match registers.into_iter().try_for_each(|reg| self.addresses.push(reg)) {
                Some(()) => Ok(TermKind::List),
                None => error(cursor.since(start), format!("an address is at most {} VGPRs", Addresses::CAPACITY)),
            };
        }
        let tuple = Reg::new(registers[0].file(), registers[0].index(), registers.len().min(256) as u16);
        match registers.iter().zip(0..256).all(|(&reg, position)| reg == tuple.part(2 * position, 2)) {
            true if registers.len() == tuple.dwords().into() => Ok(TermKind::Reg(tuple)),
            _ if is_image && registers.len() == 1 => Ok(TermKind::Reg(registers[0])),
            _ => error(cursor.since(start), "the registers of a list must be consecutive, and 32 bits each"),
        }
    }
}

/// A register or a number within `-`, `neg()`, `||`, `abs()`, `sext()` and `lit()`, in that order.
fn modified(cursor: &mut Cursor<'_>) -> Result<(TermKind, SourceMods)> {
    let mut mods = SourceMods::empty();
    let mut closers = SmallVec::<[u8; 4]>::new();
    let mut open = |mod_: SourceMods, closer: Option<u8>| {
        mods |= mod_;
        closers.extend(closer);
    };
    if cursor.byte(0) == b'-' {
        // Before a number the sign belongs to the number.
        let next = cursor.past_blanks(1);
        if cursor.byte(next) == b'-' {
            return cursor.expected("one minus sign; negate a negative number with `neg()`");
        }
        if cursor.byte(next) == b'|' || cursor.name_at(next) == "abs" || is_register(cursor, next) {
            cursor.advance(1);
            open(SourceMods::NEG, None);
        }
    } else if cursor.eat_call("neg") {
        open(SourceMods::NEG, Some(b')'));
    }
    let has_bars = cursor.eat(b'|');
    if has_bars || cursor.eat_call("abs") {
        open(SourceMods::ABS, Some(if has_bars { b'|' } else { b')' }));
    }
    for (name, mod_) in [("sext", SourceMods::SEXT), ("lit", SourceMods::LITERAL), ("lit64", SourceMods::WIDE_LITERAL)]
    {
        if cursor.eat_call(name) {
            open(mod_, Some(b')'));
        }
    }
    let kind = match register(cursor, cursor.peek_name())? {
        Some(_) if mods.contains(SourceMods::LITERAL) => return cursor.expected("a number within `lit()`"),
        Some(reg) => TermKind::Reg(reg),
        None => TermKind::Number(cursor.number(closers.last() == Some(&b'|'))?),
    };
    closers.into_iter().rev().try_for_each(|closer| cursor.expect(closer))?;
    Ok((kind, mods))
}

/// How a name can be a register.
enum Spelling {
    Named(Reg),
    /// The number, and the offset of the half if it has `.l` or `.h`.
    Numbered(&'static RegisterRange, u16, Option<u16>),
    /// Brackets follow.
    Bracketed(&'static RegisterRange),
}

#[inline]
fn spelling(name: &str, next: u8) -> Option<Spelling> {
    let letters = name.bytes().position(|byte| !byte.is_ascii_lowercase()).unwrap_or(name.len());
    let (prefix, rest) = name.split_at(letters);
    // Nearly all registers have one of the first two prefixes, which are quicker to compare as constants.
    let range = match prefix {
        "v" => RegisterRange::from_prefix("v"),
        "s" => RegisterRange::from_prefix("s"),
        "acc" => RegisterRange::from_prefix("a"),
        _ => RegisterRange::from_prefix(prefix),
    };
    let Some(range) = range else {
        let is_called = |named: &&NamedRegister| named.name == name || named.aliases.contains(&name);
        // SCC is no operand, and its name is short for `src_scc`.
        return NamedRegister::all().iter().rfind(is_called).map(|named| Spelling::Named(named.reg));
    };
    let (digits, half) = match rest.as_bytes() {
        [] => return (next == b'[').then_some(Spelling::Bracketed(range)),
        [digits @ .., b'.', b'l'] => (digits, Some(0)),
        [digits @ .., b'.', b'h'] => (digits, Some(1)),
        digits => (digits, None),
    };
    let digit = |number: u16, byte: &u8| {
        byte.is_ascii_digit().then(|| number.saturating_mul(10).saturating_add((byte - b'0').into()))
    };
    Some(Spelling::Numbered(range, digits.iter().try_fold(0, digit).filter(|_| !digits.is_empty())?, half))
}

fn is_register(cursor: &Cursor<'_>, ahead: usize) -> bool {
    let name = cursor.name_at(ahead);
    !name.is_empty() && spelling(name, cursor.byte(cursor.past_blanks(ahead + name.len()))).is_some()
}

/// Reads a register, if `name`, which is next, starts one.
#[inline]
fn register(cursor: &mut Cursor<'_>, name: &str) -> Result<Option<Reg>> {
    let start = cursor.position();
    let is_word = name.as_bytes().first().is_some_and(u8::is_ascii_lowercase);
    let Some(spelling) = is_word.then(|| spelling(name, cursor.byte(cursor.past_blanks(name.len())))).flatten() else {
        return Ok(None);
    };
    cursor.advance(name.len());
    let (range, reg) = match spelling {
        Spelling::Named(reg) => return Ok(Some(reg)),
        Spelling::Numbered(range, number, None) => (range, range.get(number, number)),
        Spelling::Numbered(range, number, Some(half)) => {
            (range, range.get(number, number).map(|reg| reg.part(half, 1)))
        }
        Spelling::Bracketed(range) => {
            cursor.expect(b'[')?;
            let first = cursor.integer()?;
            let last = if cursor.eat(b':') { cursor.integer()? } else { first };
            cursor.expect(b']')?;
            (
                range,
                u16::try_from(first)
                    .ok()
                    .zip(u16::try_from(last).ok())
                    .and_then(|(first, last)| range.get(first, last)),
            )
        }
    };
    match reg.filter(|&reg| crate::inst::registers::is_within_file(cursor.target, reg)) {
        Some(reg) => Ok(Some(reg)),
        None => {
            let prefix = range.prefix;
            let last = range.count.min(RegFile::NAMEABLE) - 1;
            error(
                cursor.since(start),
                format!("there is no such register; they go up from {prefix}0 to {prefix}{last}"),
            )
        }
    }
}
