//! Code objects, as the disassembler and the emulator read them.

#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let _ = gcn::disassemble(input);
    let _ = gcn::mc::object::Image::load(input, 1 << 32);
});
