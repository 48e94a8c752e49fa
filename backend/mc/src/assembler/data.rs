//! The directives that put data or padding into a section.

use std::ops::{Range, RangeInclusive};

use super::cursor::Cursor;
use super::diagnostic::{Fault, Result};
use super::expression::Expression;
use super::fixup::{Field, Fixup};
use super::{Deferred, Flow, State};
use crate::object::{Object, Place};

/// The largest alignment, as a power of two.
const MAX_ALIGNMENT_LOG2: i64 = 20;

/// The values that fit `size` bytes, signed or not.
pub(super) fn values_of_size(size: usize) -> RangeInclusive<i64> {
    if size < 8 { -1 << (8 * size - 1)..=(1 << (8 * size)) - 1 } else { i64::MIN..=i64::MAX }
}

impl State<'_> {
    /// Counts bytes against the limit on all sections together, before they are allocated.
    pub(super) fn make_room(&mut self, bytes: u64, range: Range<usize>) -> Result {
        self.room_left = self.room_left.checked_sub(bytes).ok_or_else(|| {
            self.flow = Flow::Stop;
            Fault::new(range, format!("the sections come to more than {} GiB", Object::MAX_FILE_BYTES >> 30))
        })?;
        Ok(())
    }

    /// The error for contents in a section that has none.
    pub(super) fn only_zeros(&self, range: Range<usize>) -> Box<Fault> {
        Fault::new(range, format!("`{}` holds only zeros", self.object[self.section].name))
    }

    /// Appends `count` copies of `bytes` for the text at `range`.
    pub(super) fn append(&mut self, bytes: &[u8], count: u64, range: Range<usize>) -> Result {
        let size = count.saturating_mul(bytes.len() as u64);
        self.make_room(size, range.clone())?;
        let section = &mut self.object[self.section];
        if bytes.iter().all(|&byte| byte == 0) {
            section.append_zeros(size);
        } else if section.is_zeros() {
            return Err(self.only_zeros(range));
        } else {
            for _ in 0..count {
                section.data.extend_from_slice(bytes);
            }
        }
        Ok(())
    }

    /// Appends zeros, whose value is filled in at the end.
    pub(super) fn reserve(&mut self, size: usize, range: Range<usize>) -> Result<u64> {
        if self.object[self.section].is_zeros() {
            return Err(self.only_zeros(range));
        }
        let offset = self.object[self.section].size();
        self.append(&[0], size as u64, range).map(|()| offset)
    }

    pub(super) fn integers(&mut self, cursor: &mut Cursor, size: usize) -> Result {
        self.list(cursor, |state, cursor| match state.spanned_expression(cursor)? {
            (Expression::Constant(value), span) if values_of_size(size).contains(&value) => {
                state.append(&value.to_le_bytes()[..size], 1, span.range)
            }
            (expression, span) => {
                let section = state.section;
                let offset = state.reserve(size, span.range.clone())?;
                let fixup = Fixup { section, offset, field: Field::Data(size), expression };
                state.deferred.push((span, Deferred::Fixup(fixup)));
                Ok(())
            }
        })
    }

    pub(super) fn floats<const N: usize>(&mut self, cursor: &mut Cursor, parse: fn(&str) -> Option<[u8; N]>) -> Result {
        self.list(cursor, |state, cursor| {
            let start = cursor.offset();
            let bytes = parse(cursor.take_while(|byte| byte != b',').trim_ascii_end());
            let bytes = bytes.ok_or_else(|| Fault::new(cursor.since(start), "expected a decimal number"))?;
            state.append(&bytes, 1, cursor.since(start))
        })
    }

    /// `.uleb128` and `.sleb128`.
    pub(super) fn variable_integers(&mut self, cursor: &mut Cursor, is_signed: bool) -> Result {
        self.list(cursor, |state, cursor| {
            let start = cursor.offset();
            let (expression, span) = state.spanned_expression(cursor)?;
            let number = match state.evaluate_in(&expression, i64::MIN..=i64::MAX, span.range.clone()) {
                // DWARF has lengths before what they measure.
                Err(_) if state.in_debug_section() => {
                    let offset = state.reserve(Field::PaddedNumber.size(), span.range.clone())?;
                    let fixup = Fixup { section: state.section, offset, field: Field::PaddedNumber, expression };
                    state.deferred.push((span, Deferred::Fixup(fixup)));
                    return Ok(());
                }
                number => number?,
            };
            let mut rest = if is_signed { i128::from(number) } else { i128::from(number as u64) };
            let last = if is_signed { -64..64 } else { 0..128 };
            while !last.contains(&rest) {
                state.append(&[rest as u8 | 0x80], 1, cursor.since(start))?;
                rest >>= 7;
            }
            state.append(&[rest as u8 & 0x7f], 1, cursor.since(start))
        })
    }

    pub(super) fn strings(&mut self, cursor: &mut Cursor, terminator: &[u8]) -> Result {
        self.list(cursor, |state, cursor| {
            let start = cursor.offset();
            let mut bytes = cursor.string()?;
            while cursor.peek() == Some(b'"') {
                bytes.extend(cursor.string()?);
            }
            bytes.extend_from_slice(terminator);
            state.append(&bytes, 1, cursor.since(start))
        })
    }

    /// The byte after an optional comma.
    fn fill_byte(&mut self, cursor: &mut Cursor) -> Result<u8> {
        Ok(if cursor.eat(",") { self.number_in(cursor, values_of_size(1))? as u8 } else { 0 })
    }

    /// `.space COUNT[, BYTE]`
    pub(super) fn space(&mut self, cursor: &mut Cursor) -> Result {
        let start = cursor.offset();
        let count = self.number_in(cursor, 0..=i64::MAX)?;
        let byte = self.fill_byte(cursor)?;
        self.append(&[byte], count as u64, cursor.since(start))
    }

    /// `.fill COUNT[, SIZE[, VALUE]]`, where only the low 32 bits of the value count.
    pub(super) fn fill(&mut self, cursor: &mut Cursor) -> Result {
        let start = cursor.offset();
        let count = self.number_in(cursor, 0..=i64::MAX)?;
        let size = if cursor.eat(",") { self.number_in(cursor, 0..=8)? } else { 1 };
        let value = if cursor.eat(",") { self.number(cursor)? } else { 0 };
        self.append(&u64::from(value as u32).to_le_bytes()[..size as usize], count as u64, cursor.since(start))
    }

    /// `.org PLACE[, BYTE]`
    pub(super) fn advance_to(&mut self, cursor: &mut Cursor) -> Result {
        let (expression, span) = self.spanned_expression(cursor)?;
        let value = self.evaluate(&expression, span.range.clone())?;
        let goal = match value.plus.map(|symbol| self.symbols[symbol].place) {
            _ if value.minus.is_some() => None,
            None => u64::try_from(value.constant).ok(),
            Some(Place::In(section, offset)) if section == self.section => offset.checked_add_signed(value.constant),
            Some(_) => None,
        };
        let gap = goal.and_then(|goal| goal.checked_sub(self.object[self.section].size()));
        let gap = gap.ok_or_else(|| Fault::new(span.range.clone(), "expected a place further on in this section"))?;
        let byte = self.fill_byte(cursor)?;
        self.append(&[byte], gap, span.range)
    }

    /// Takes an alignment in bytes.
    pub(super) fn alignment(&mut self, cursor: &mut Cursor) -> Result<u64> {
        let start = cursor.offset();
        let bytes = self.number_in(cursor, 0..=1 << MAX_ALIGNMENT_LOG2)?.max(1) as u64;
        if !bytes.is_power_of_two() {
            return Err(Fault::new(cursor.since(start), "an alignment must be a power of two"));
        }
        Ok(bytes)
    }

    /// An alignment that is written as its logarithm.
    pub(super) fn alignment_by_log2(&mut self, cursor: &mut Cursor) -> Result<u64> {
        Ok(1 << self.number_in(cursor, 0..=MAX_ALIGNMENT_LOG2)?)
    }

    /// `.p2align LOG2[, [VALUE][, MOST]]` and `.balign BYTES...`. A last `w` or `l` makes the value 2 or 4 bytes.
    pub(super) fn align(&mut self, name: &str, cursor: &mut Cursor) -> Result {
        let start = cursor.offset();
        let is_log2 = name.starts_with(".p2");
        let alignment = if is_log2 { self.alignment_by_log2(cursor)? } else { self.alignment(cursor)? };
        let size = match name.as_bytes() {
            [.., b'l'] => 4,
            [.., b'w'] => 2,
            _ => 1,
        };
        let has_value = cursor.eat(",") && cursor.peek() != Some(b',');
        let value = if has_value { Some(self.number_in(cursor, values_of_size(size))?) } else { None };
        let most = if cursor.eat(",") { self.number_in(cursor, 1..=i64::MAX)? as u64 } else { u64::MAX };

        let range = cursor.since(start);
        let section = &mut self.object[self.section];
        section.alignment = section.alignment.max(alignment);
        let gap = section.size().next_multiple_of(alignment) - section.size();
        match value {
            _ if gap > most => Ok(()),
            Some(_) if !gap.is_multiple_of(size as u64) => {
                Err(Fault::new(range, format!("a gap of {gap} bytes cannot be filled with values of {size}")))
            }
            Some(value) => self.append(&value.to_le_bytes()[..size], gap / size as u64, range),
            None => {
                let word = if section.is_code() { crate::emit::nop_word(self.options.target) } else { [0; 4] };
                self.make_room(gap, range)?;
                self.object[self.section].align_to(alignment, word);
                Ok(())
            }
        }
    }
}
