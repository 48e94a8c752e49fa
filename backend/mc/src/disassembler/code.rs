//! Prints instructions, with labels for their branches and symbols for their literals.

use std::fmt::{self, Write};

use gcn_isa::{Accepts, Msbs, Reg, RegFile, SourceMods, Target};
use rustc_hash::FxHashMap;

use super::names::Reference;
use super::{Piece, Printer};
use crate::object::{Relocation, RelocationKind, TEMPORARY_PREFIX};
use crate::{Operand, OperandKind, Packet, decode, print_with};

/// The column of the comment with an instruction's address.
const COMMENT_COLUMN: usize = 60;

/// The instructions of a piece, each with its offset in the piece and its size. A word that is none is skipped.
fn walk(target: Target, bytes: &[u8]) -> impl Iterator<Item = (usize, Option<Packet>, usize)> {
    let mut at = 0;
    std::iter::from_fn(move || {
        let rest = bytes.get(at..).filter(|rest| !rest.is_empty())?;
        let (packet, size) =
            decode(target, rest).map_or((None, rest.len().min(4)), |(packet, size)| (Some(packet), size));
        at += size;
        Some((at - size, packet, size))
    })
}

/// The position of the operand that is a branch's distance.
fn label_operand(packet: &Packet) -> Option<usize> {
    packet.first().opcode.operands().iter().position(|operand| operand.accepts.contains(Accepts::LABEL))
}

/// Where a branch that ends at `next` goes.
fn destination(packet: &Packet, next: usize) -> Option<usize> {
    let words = packet.first().operands[label_operand(packet)?].as_imm()? as i16;
    next.checked_add_signed(4 * isize::from(words))
}

/// Makes the operands that a relocation fills in symbolic, and says whether there are any.
fn mark_relocated(packet: &mut Packet, relocation: &Relocation, start: u64, size: usize) -> bool {
    let (label, Packet::Single(inst)) = (label_operand(packet), &mut *packet) else { return false };
    let is_branch = relocation.kind == RelocationKind::Rel16 && relocation.offset == start;
    let is_wide = inst.operands.iter().any(|operand| operand.mods.contains(SourceMods::WIDE_LITERAL));
    let literal = if is_wide { 8 } else { 4 };
    let is_literal = (4..=literal).contains(&relocation.kind.size())
        && size > literal
        && relocation.offset + literal as u64 == start + size as u64;
    let mut found = false;
    for (index, (operand, info)) in inst.operands.iter_mut().zip(inst.opcode.operands()).enumerate() {
        // A literal of zero could have been an inline constant, which the decoder notes.
        let was_literal = operand.mods.contains(SourceMods::LITERAL) || info.accepts == Accepts::LITERAL;
        if (is_branch && label == Some(index)) || (is_literal && was_literal) {
            *operand =
                Operand { kind: OperandKind::Symbol(0), mods: operand.mods.difference(SourceMods::WIDE_LITERAL) };
            found = true;
        }
    }
    found
}

impl Printer<'_> {
    pub(super) fn code(&mut self, piece: &Piece) -> fmt::Result {
        let target = self.object.target;
        let bytes = piece.bytes();
        let labels = self.branch_labels(bytes);
        let mut relocations = piece.relocations;
        let rows = self.lines.rows.get(&piece.id).map_or(&[][..], Vec::as_slice);
        let [first, end] = [piece.range.start, piece.range.end].map(|at| rows.partition_point(|row| row.offset < at));
        let own_rows = rows[first..end].to_vec();
        let mut rows = own_rows.into_iter().peekable();
        let mut msbs = Msbs::default();
        for (at, mut packet, size) in walk(target, bytes) {
            if let Some(label) = labels.get(&at) {
                writeln!(self.out, "{label}:")?;
            }
            let range = piece.range.start + at as u64..piece.range.start + (at + size) as u64;
            while let Some(row) = rows.next_if(|row| row.offset < range.end) {
                self.location(row)?;
            }
            let inside =
                relocations.split_off(..relocations.partition_point(|it| it.offset < range.end)).unwrap_or(&[]);
            let symbol = match (&mut packet, inside) {
                (None, _) => None,
                (Some(packet), []) => {
                    let label = destination(packet, at + size).and_then(|to| labels.get(&to));
                    if let (Some(index), Packet::Single(inst), Some(_)) = (label_operand(packet), packet, label) {
                        inst.operands[index].kind = OperandKind::Symbol(0);
                    }
                    Some(label.cloned().unwrap_or_default())
                }
                (Some(packet), [relocation]) => mark_relocated(packet, relocation, range.start, size)
                    .then(|| Reference { object: self.object, relocation, is_operand: true }.to_string()),
                (Some(_), _) => None,
            };

            let line_start = self.out.len();
            self.out.push('\t');
            let is_printed = packet.zip(symbol).is_some_and(|(packet, symbol)| {
                print_with(target, &packet, &mut self.out, &mut |_, out| out.push_str(&symbol)).is_ok()
            });
            if !is_printed {
                self.out.truncate(line_start);
                self.data(&Piece { range, relocations: inside, ..*piece })?;
                continue;
            }
            msbs = packet.and_then(|packet| packet.new_msbs()).unwrap_or(msbs);
            if let Some(packet) = packet.filter(|_| msbs != Msbs::default()) {
                self.meant_registers(packet.with_msbs(msbs))?;
            }
            if let Some(file) = self.file {
                let gap = COMMENT_COLUMN.saturating_sub(self.out.len() - line_start);
                write!(self.out, "{:gap$} ; {:06x}:", "", file.section_address(piece.id).wrapping_add(range.start))?;
                for &word in bytes[at..at + size].as_chunks().0 {
                    write!(self.out, " {:08x}", u32::from_le_bytes(word))?;
                }
            }
            self.out.push('\n');
        }
        labels.get(&bytes.len()).map_or(Ok(()), |label| writeln!(self.out, "{label}:"))
    }

    /// A comment with the VGPRs of an instruction by their whole numbers, if any is beyond v255.
    fn meant_registers(&mut self, packet: Packet) -> fmt::Result {
        let shown = packet.insts().flat_map(|inst| inst.operands.iter().zip(inst.opcode.operands()));
        let registers = shown.filter(|(_, info)| info.tied.is_none()).filter_map(|(operand, _)| operand.as_reg());
        let vgprs: Vec<Reg> = registers.filter(|reg| reg.file() == RegFile::Vector).collect();
        if vgprs.iter().all(|reg| reg.msbs() == 0) {
            return Ok(());
        }
        write!(self.out, " ; {}", vgprs.iter().map(Reg::to_string).collect::<Vec<_>>().join(", "))
    }

    fn location(&mut self, row: crate::debug::LineRow) -> fmt::Result {
        write!(self.out, "\t.loc {} {} {}", row.position.file, row.position.line, row.position.column)?;
        if row.ends_prologue {
            self.out += " prologue_end";
        }
        if std::mem::replace(&mut self.is_statement, row.is_statement) != row.is_statement {
            write!(self.out, " is_stmt {}", u8::from(row.is_statement))?;
        }
        writeln!(self.out)
    }

    /// Makes up a label for each instruction that a branch of the same piece goes to.
    fn branch_labels(&mut self, bytes: &[u8]) -> FxHashMap<usize, String> {
        let mut starts = Vec::new();
        let mut destinations = Vec::new();
        for (at, packet, size) in walk(self.object.target, bytes) {
            starts.push(at);
            destinations.extend(packet.and_then(|packet| destination(&packet, at + size)));
        }
        starts.push(bytes.len());
        destinations.retain(|to| starts.binary_search(to).is_ok());
        destinations.sort_unstable();
        destinations.dedup();
        let names = (&mut self.label_numbers).map(|number| format!("{TEMPORARY_PREFIX}{number}"));
        destinations.into_iter().zip(names.filter(|name| !self.by_name.contains_key(name.as_str()))).collect()
    }
}
