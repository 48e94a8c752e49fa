//! Prints what is not code: data, padding and kernel descriptors.

use std::fmt::{self, Write};

use super::hex::write_numbers;
use super::names::{Name, Reference};
use super::{Piece, Printer};
use crate::emit::nop_word;
use crate::object::{CONFIG_SECTION, DESCRIPTOR_SUFFIX, Relocation, SymbolId};

const BYTES_PER_LINE: usize = 16;

impl Printer<'_> {
    /// Prints a piece as `.amdhsa_kernel`, if that gives the same bytes.
    pub(super) fn descriptor(&mut self, symbol: SymbolId, piece: &Piece) -> Result<bool, fmt::Error> {
        let name = &self.object[symbol].name;
        let kernel = name.strip_suffix(DESCRIPTOR_SUFFIX).and_then(|kernel| self.by_name.get(kernel).copied());
        let Some((kernel, descriptor)) = kernel.zip(self.object.descriptor(symbol)) else { return Ok(false) };
        let entry = Relocation::of_entry(piece.range.start, kernel);
        let directives = descriptor.directives(self.object.target, self.counts.get(name).copied());
        // The relocation may name the kernel's section instead of the kernel.
        let is_entry = |it: &Relocation| (it.offset, it.kind) == (entry.offset, entry.kind);
        let Some(directives) = directives.filter(|_| piece.relocations.iter().all(is_entry)) else { return Ok(false) };

        writeln!(self.out, "\t.amdhsa_kernel {}", Name(&self.object[kernel].name))?;
        for (field, value) in directives.iter() {
            writeln!(self.out, "\t\t{} {value}", field.directive().unwrap_or_default())?;
        }
        writeln!(self.out, "\t.end_amdhsa_kernel").map(|()| true)
    }

    /// Prints the piece after a function or variable as padding, if it is one word repeated.
    pub(super) fn padding(&mut self, piece: &Piece) -> Result<bool, fmt::Error> {
        let bytes = piece.bytes();
        let size = piece.range.end - piece.range.start;
        let repeats = |word: [u8; 4]| bytes.iter().zip(word.iter().cycle()).all(|(byte, wanted)| byte == wanted);
        let usual = if piece.section.is_code() { nop_word(self.object.target) } else { [0; 4] };
        let log2 = piece.range.end.trailing_zeros().min(piece.section.alignment.trailing_zeros());
        let whole_words = size.is_multiple_of(4);
        match bytes.first_chunk() {
            _ if !piece.relocations.is_empty() => return Ok(false),
            _ if size < 1 << log2 && repeats(usual) && (whole_words || usual == [0; 4]) => {
                writeln!(self.out, "\t.p2align {log2}")?;
            }
            Some(&word) if whole_words && repeats(word) => {
                writeln!(self.out, "\t.fill {}, 4, {:#010x}", size / 4, u32::from_le_bytes(word))?;
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    pub(super) fn data(&mut self, piece: &Piece) -> fmt::Result {
        if piece.section.is_zeros() {
            return writeln!(self.out, "\t.zero {}", piece.range.end - piece.range.start);
        }
        let bytes = piece.bytes();
        if let (settings, []) = bytes.as_chunks::<8>()
            && piece.section.name == CONFIG_SECTION
            && piece.relocations.is_empty()
        {
            return settings.iter().try_for_each(|&pair| self.setting(u64::from_le_bytes(pair)));
        }
        let mut done = 0;
        for relocation in piece.relocations {
            let start = (relocation.offset - piece.range.start) as usize;
            let size = relocation.kind.size();
            if start >= done && start + size <= bytes.len() {
                self.bytes(&bytes[done..start])?;
                let directive = match size {
                    2 => ".short",
                    4 => ".long",
                    _ => ".quad",
                };
                writeln!(
                    self.out,
                    "\t{directive} {}",
                    Reference { object: self.object, relocation, is_operand: false }
                )?;
                done = start + size;
            }
        }
        self.bytes(&bytes[done..])
    }

    /// The address of a shader's register, and above that its setting.
    fn setting(&mut self, pair: u64) -> fmt::Result {
        let register = gcn_isa::Notation::ShaderRegister.word(self.object.target, pair as i32);
        let name = register.map_or("?", |word| word.text());
        writeln!(self.out, "\t.long {:#x}, {:#x} ; {name}", pair as u32, pair >> 32)
    }

    fn bytes(&mut self, mut bytes: &[u8]) -> fmt::Result {
        while !bytes.is_empty() {
            let zeros = bytes.iter().take_while(|&&byte| byte == 0).count();
            let line = if zeros == bytes.len() || zeros >= BYTES_PER_LINE {
                write!(self.out, "\t.zero {zeros}")?;
                zeros
            } else {
                let line = &bytes[..bytes.len().min(BYTES_PER_LINE)];
                self.out.push('\t');
                write_numbers(&mut self.out, line);
                line.len()
            };
            self.out.push('\n');
            bytes = &bytes[line..];
        }
        Ok(())
    }
}
