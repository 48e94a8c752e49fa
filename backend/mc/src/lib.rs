//! AMD GPU machine code: encoder, decoder, assembler, disassembler and code objects.

pub mod descriptor;
mod integer;
pub mod metadata;
pub mod object;
