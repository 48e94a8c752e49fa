//! Several files of LLVM IR, linked and compiled. They are inputs and libraries by turns.

#![no_main]

use gcn::{Compiler, Input, Library, Options};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let optimize_ir = input.len().is_multiple_of(2);
    let mut compiler = Compiler::new(Options { verify: true, optimize_ir, ..gcn_fuzz::options(input) });
    let mut inputs = Vec::new();
    for (index, bytes) in gcn_fuzz::files(input).enumerate() {
        if index % 2 == 0 {
            inputs.push(Input { name: "input", bytes });
        } else if let Ok(library) = Library::new("library", bytes.to_vec()) {
            compiler = compiler.with_library(&library);
        }
    }
    // A library keeps what it has read, which must not change what the next compilation gives.
    let first = gcn_fuzz::compile_all(&compiler, &inputs);
    let second = gcn_fuzz::compile_all(&compiler, &inputs);
    assert!(first == second, "{}\n{}", String::from_utf8_lossy(&first), String::from_utf8_lossy(&second));
});
