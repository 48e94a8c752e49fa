//! LLVM bitcode, through the whole compiler.

#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    if input.starts_with(b"BC") {
        gcn_fuzz::compile(input);
    }
});
