//! Disassembles a list of bytes in text, one instruction a line.

use std::fmt::Write;

use gcn_isa::Target;

use crate::assembler::Diagnostic;
use crate::inst::print_bytes;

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
        if bytes.is_empty() {
            continue;
        }
        let line_start = out.len();
        if print_bytes(target, &bytes, &mut out) != Some(bytes.len()) {
            out.truncate(line_start);
            write_numbers(&mut out, &bytes);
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

const NO_DIGIT: u8 = u8::MAX;

/// The value of each byte as a hexadecimal digit.
static DIGITS: [u8; 256] = {
    let mut digits = [NO_DIGIT; 256];
    let mut byte = 0;
    while byte < 256 {
        if let Some(digit) = (byte as u8 as char).to_digit(16) {
            digits[byte] = digit as u8;
        }
        byte += 1;
    }
    digits
};

/// Reads the bytes of one line. Returns the text after it, or from the first thing that is no byte.
#[inline]
fn read_line<'a>(mut rest: &'a [u8], bytes: &mut Vec<u8>) -> Result<&'a [u8], &'a [u8]> {
    let digit = |byte: u8| Some(DIGITS[usize::from(byte)]).filter(|&digit| digit != NO_DIGIT);
    loop {
        // Nearly all of the input is two digits and a space or the end of the line.
        while let [b'0', b'x', high, low, separator @ (b' ' | b'\n'), after @ ..] = rest {
            let high = DIGITS[usize::from(*high)];
            let low = DIGITS[usize::from(*low)];
            if high | low == NO_DIGIT {
                break;
            }
            bytes.push(high << 4 | low);
            if *separator == b'\n' {
                return Ok(after);
            }
            rest = after;
        }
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
