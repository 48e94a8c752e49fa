//! Tests of single instructions, and what they share.

mod encoding;
mod errors;
mod round_trips;
mod text;

use gcn_isa::Target;

use crate::{Constants, ParseError, Parsed, decode, parse, print};

/// `gfx1100`, or with options `gfx1100 +wavefrontsize64`.
fn target(name: &str) -> Target {
    let (cpu, options) = name.split_once(' ').unwrap_or((name, ""));
    Target::new(cpu, options).unwrap()
}

fn read(cpu: &str, text: &str) -> Result<Parsed, ParseError> {
    parse(target(cpu), text, &mut Constants)
}

/// What the disassembler prints for bytes.
fn text_of(target: Target, bytes: &[u8]) -> String {
    let (packet, size) = decode(target, bytes).expect("the bytes are an instruction");
    assert_eq!(size, bytes.len());
    let mut text = String::new();
    print(target, &packet, &mut text).unwrap();
    text
}
