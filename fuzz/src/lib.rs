//! What the fuzz targets share.

use gcn::{Compiler, Options};

const PROCESSORS: [&str; 5] = ["gfx900", "gfx942", "gfx1030", "gfx1100", "gfx1201"];

/// Options that the input's length picks, so that any file can be a seed as it is.
pub fn options(input: &[u8]) -> Options {
    let cpu = PROCESSORS[input.len() / 4 % PROCESSORS.len()];
    Options { optimize: !input.len().is_multiple_of(7), threads: 1.try_into().ok(), ..Options::for_cpu(cpu) }
}

/// Compiles with every check on. A refusal must be printable, and must not blame a pass.
pub fn compile(input: &[u8]) {
    if let Err(error) = Compiler::new(Options { verify: true, ..options(input) }).compile(input) {
        let text = error.render("input", input);
        assert!(!text.contains("= help: this is a fault of the pass"), "{text}");
    }
}
