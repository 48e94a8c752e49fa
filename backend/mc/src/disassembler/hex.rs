//! Disassembles a list of bytes in text, one instruction a line.

use std::fmt::Write;

use gcn_isa::Target;

use crate::assembler::Diagnostic;
use crate::{decode, print};

/// Prints one line for each line of `text` that has bytes, such as `0x00 0x00 0xb0 0xbf`.
///
/// Commas and brackets may separate them, and `#`, `;` or `//` start a comment. A line that is not exactly one
/// instruction is printed as `.long` or `.byte`. Errors call the text `file`.
pub fn disassemble_hex(target: Target, file: &str, text: &str) -> Result<String, Box<Diagnostic>> {
    let mut out = String::with_capacity(text.len() + text.len() / 2);
    let mut bytes = Vec::new();
    let mut rest = text.as_bytes();
    while !rest.is_empty() {
        bytes.clear();
        rest = read_line(rest, &mut bytes).map_err(|rest| not_a_byte(file, text, text.len() - rest.len()))?;
        let line_start = out.len();
        match decode(target, &bytes) {
            _ if bytes.is_empty() => continue,
            Some((ref packet, size)) if size == bytes.len() && print(target, packet, &mut out).is_ok() => {}
            _ => {
                out.truncate(line_start);
                write_numbers(&mut out, &bytes);
            }
        }
        out.push('\n');
    }
    Ok(out)
}

/// Prints bytes as `.long`, or as `.byte` if they are not whole words.
pub(super) fn write_numbers(out: &mut String, bytes: &[u8]) {
    let (directive, size) = if bytes.len().is_multiple_of(4) { (".long ", 4) } else { (".byte ", 1) };
    for (index, value) in bytes.chunks(size).enumerate() {
        out.extend([if index == 0 { directive } else { ", " }, "0x"]);
        let _ = value.iter().rev().try_for_each(|byte| write!(out, "{byte:02x}"));
    }
}

/// Reads the bytes of one line. Returns the text after it, or from the first thing that is no byte.
#[inline]
fn read_line<'a>(mut rest: &'a [u8], bytes: &mut Vec<u8>) -> Result<&'a [u8], &'a [u8]> {
    let digit = |byte: u8| char::from(byte).to_digit(16).map(|digit| digit as u8);
    loop {
        rest = match rest {
            [b'0', b'x' | b'X', high, after @ ..] => {
                let high = digit(*high).ok_or(rest)?;
                let low = after.first().and_then(|&low| digit(low));
                let after = &after[usize::from(low.is_some())..];
                bytes.push(low.map_or(high, |low| high << 4 | low));
                match after {
                    [b' ', after @ ..] => after,
                    [next, ..] if next.is_ascii_alphanumeric() => return Err(rest),
                    _ => after,
                }
            }
            [b'\n', after @ ..] => return Ok(after),
            [b' ' | b'\t' | b'\r' | b',' | b'[' | b']', after @ ..] => after,
            [b'#' | b';', ..] | [b'/', b'/', ..] => &rest[memchr::memchr(b'\n', rest).unwrap_or(rest.len())..],
            [] => return Ok(rest),
            _ => return Err(rest),
        };
    }
}

fn not_a_byte(file: &str, text: &str, offset: usize) -> Box<Diagnostic> {
    let length = text[offset..].find([' ', '\t', '\r', '\n', ',']).unwrap_or(text.len() - offset);
    Box::new(Diagnostic::at(file, text, offset..offset + length, "expected a byte such as `0x7e`"))
}
