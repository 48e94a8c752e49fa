//! Hands a statement to the instruction parser, with the file's symbols for its expressions.

use std::fmt::Write;
use std::ops::Range;

use gcn_isa::RegFile;

use super::cursor::Cursor;
use super::diagnostic::{Fault, Result};
use super::expression::{Expression, Parser};
use super::fixup::{Field, Fixup};
use super::symbols::Symbols;
use super::{Deferred, State};
use crate::object::Place;
use crate::{Expressions, Packet, ParseError, Value, parse, print};

/// The expressions of one instruction. Offsets are from its start.
struct Operands<'a> {
    symbols: &'a mut Symbols,
    here: Place,
    /// Those that are not numbers yet, by the number that the parser was given for each.
    symbolic: Vec<(Expression, Range<usize>)>,
}

impl Expressions for Operands<'_> {
    fn parse(
        &mut self,
        text: &str,
        start: usize,
        primary_only: bool,
    ) -> std::result::Result<(Value, usize), ParseError> {
        let mut cursor = Cursor::new(&text[start..], start);
        let expression = Parser { cursor: &mut cursor, symbols: self.symbols, here: self.here }.parse(primary_only);
        let expression = expression.map_err(|fault| {
            let Fault { message, range, help, notes } = *fault;
            ParseError { message, range, notes, help }
        })?;
        let range = cursor.since(start);
        // As in `llvm-mc`, a distance between labels takes a literal even if it is known and small.
        let value = self.symbols.is_free_of_labels(&expression).then(|| self.symbols.evaluate(&expression).ok());
        if let Some(number) = value.flatten().and_then(|value| value.as_number()) {
            return Ok((Value::Constant(number), range.end));
        }
        self.symbolic.push((expression, range.clone()));
        Ok((Value::Symbol(self.symbolic.len() as u32 - 1), range.end))
    }
}

impl State<'_> {
    #[inline]
    pub(super) fn instruction(&mut self, cursor: Cursor) -> Result {
        let text = cursor.rest();
        let base = cursor.offset();
        let in_source = |range: Range<usize>| base + range.start..base + range.end;
        let mut operands = Operands { here: self.here(), symbols: &mut self.symbols, symbolic: Vec::new() };
        let parsed = parse(self.options.target, text, &mut operands);
        let parsed = match &parsed {
            Ok(parsed) => parsed,
            Err(error) => {
                let ParseError { message, range, notes, help } = error.clone();
                let notes = notes.into_iter().map(|(range, note)| (in_source(range), note)).collect();
                return Err(Box::new(Fault { message, range: in_source(range), notes, help }));
            }
        };
        let mut symbolic = operands.symbolic;

        let id = self.section;
        let size = parsed.code.size();
        let section = &mut self.object[id];
        if section.is_zeros() {
            return Err(self.only_zeros(in_source(0..text.len())));
        }
        let start = section.data.len();
        parsed.code.append_to(&mut section.data);
        let mut unknown = 0..0;
        if let Some((number, is_branch)) = parsed.symbol {
            let (expression, range) = symbolic.swap_remove(number as usize);
            let literal = Field::Literal(if parsed.code.has_wide_literal() { 8 } else { 4 });
            let (field, at) = if is_branch { (Field::Branch, 0) } else { (literal, size - literal.size()) };
            let fixup = Fixup { section: id, offset: (start + at) as u64, field, expression };
            self.deferred.push((self.span(in_source(range.clone())), Deferred::Fixup(fixup)));
            if is_branch {
                self.pad_branch(start, self.span(in_source(range)));
            }
            unknown = at..at + field.size();
        }
        self.count_registers(&parsed.packet);
        if self.options.list_encodings {
            self.list_encoding(text, &parsed.packet, start..start + size, unknown);
        }
        Ok(())
    }

    /// Keeps `.amdgcn.next_free_sgpr` and `.amdgcn.next_free_vgpr` beyond the registers that were named.
    #[inline]
    fn count_registers(&mut self, packet: &Packet) {
        let numbered_sgprs = self.options.target.processor().addressable_sgprs;
        let mut ends = [0; 2];
        for inst in packet.insts() {
            for reg in inst.operands.iter().filter_map(|operand| operand.as_reg()).chain(inst.addresses.iter()) {
                let end = u32::from(reg.index() + reg.dwords());
                match reg.file() {
                    RegFile::Scalar if end <= numbered_sgprs => ends[0] = end.max(ends[0]),
                    RegFile::Vector => ends[1] = end.max(ends[1]),
                    _ => {}
                }
            }
        }
        self.symbols.note_registers(ends);
    }

    /// Lists the instruction that has the bytes at `place` in the current section. Its `unknown` bytes depend on a symbol.
    fn list_encoding(&mut self, text: &str, packet: &Packet, place: Range<usize>, unknown: Range<usize>) {
        let listing = &mut self.listing;
        let line_start = listing.len();
        if !unknown.is_empty() || print(self.options.target, packet, listing).is_err() {
            listing.replace_range(line_start.., text);
        }
        for (index, byte) in self.object[self.section].data[place].iter().enumerate() {
            listing.push_str(if index == 0 { " ; encoding: [" } else { "," });
            let _ = if unknown.contains(&index) { write!(listing, "A") } else { write!(listing, "{byte:#04x}") };
        }
        listing.push_str("]\n");
    }
}
