//! LLVM IR as text, through the whole compiler.

#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    if !gcn::mir::text::is_mir(input) {
        gcn_fuzz::compile(input);
    }
});
