//! AMD GPU machine code: encoder, decoder, assembler, disassembler and code objects.

pub mod assembler;
pub mod debug;
pub mod descriptor;
pub mod disassembler;
pub mod emit;
mod inst;
mod integer;
pub mod metadata;
pub mod object;

pub use inst::{
    Addresses, Code, Constants, Culprit, EncodeError, Expressions, Inst, Modifiers, Operand, OperandKind, Operands,
    Packet, ParseError, Parsed, Problem, Value, check, check_dual, decode, encode, encode_dual, lookup_mnemonic, parse,
    print, print_with,
};
