//! AMD GPU machine code: encoder, decoder, assembler, disassembler and code objects.
