//! What the fuzz targets share.

use gcn::{Compiler, Input, Options};

const PROCESSORS: [&str; 5] = ["gfx900", "gfx942", "gfx1030", "gfx1100", "gfx1201"];

/// Options that the input's length picks, so that any file can be a seed as it is.
pub fn options(input: &[u8]) -> Options {
    let cpu = PROCESSORS[input.len() / 4 % PROCESSORS.len()];
    Options { optimize: !input.len().is_multiple_of(7), threads: 1.try_into().ok(), ..Options::for_cpu(cpu) }
}

/// Splits an input that stands for several files, at form feeds.
pub fn files(input: &[u8]) -> impl Iterator<Item = &[u8]> {
    input.split(|&byte| byte == b'\x0c')
}

/// Compiles with every check on.
pub fn compile(input: &[u8]) {
    let compiler = Compiler::new(Options { verify: true, ..options(input) });
    compile_all(&compiler, &[Input { name: "", bytes: input }]);
}

/// A refusal must be printable, and must not blame a pass. Gives the output or the refusal.
pub fn compile_all(compiler: &Compiler, inputs: &[Input<'_>]) -> Vec<u8> {
    match compiler.compile_all(inputs) {
        Ok(compiled) => compiled.bytes,
        Err(error) => {
            let text = error.render("input", inputs[0].bytes);
            assert!(!text.contains("= help: this is a fault of the pass"), "{text}");
            text.into_bytes()
        }
    }
}
