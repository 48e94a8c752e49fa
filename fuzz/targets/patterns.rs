//! A file of patterns, loaded and checked, and then files of LLVM IR that are compiled with it.

#![no_main]

use std::path::Path;

use gcn::check::Source;
use gcn::{Compiler, Input, Options, PatternFiles};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let mut files = gcn_fuzz::files(input);
    let text = String::from_utf8_lossy(files.next().unwrap_or_default());
    // `include` would open files.
    if text.contains("include") {
        return;
    }
    let loaded = match PatternFiles::load(&[Source::Text(Path::new("input.td"), &text)]) {
        Ok(loaded) => loaded,
        Err(error) => return assert!(!error.to_string().is_empty()),
    };
    let options = Options { verify: true, optimize_ir: input.len().is_multiple_of(2), ..gcn_fuzz::options(input) };
    let compiler = Compiler::new(options).with_patterns(&loaded.patterns);
    for bytes in files {
        gcn_fuzz::compile_all(&compiler, &[Input { name: "", bytes }]);
    }
});
