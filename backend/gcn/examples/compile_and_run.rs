//! Compiles LLVM IR from memory, and runs the kernel on the emulator.

use gcn::emulator::{Argument, Launch};
use gcn::{Compiler, Options};

const SOURCE: &str = "
    define amdgpu_kernel void @answer(ptr addrspace(1) %out) {
      store i32 42, ptr addrspace(1) %out
      ret void
    }";

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let compiled = Compiler::new(Options::for_cpu("gfx1100")).compile(SOURCE.as_bytes())?;
    print!("{}{}", compiled.kernels[0], gcn::disassemble(&compiled.bytes)?);

    let mut launch = Launch::new(&[1], &[1], vec![Argument::Buffer(vec![0; 4])]);
    launch.run(&compiled.bytes)?;
    assert_eq!(launch.arguments[0].as_buffer(), Some(&42_i32.to_le_bytes()[..]));
    Ok(())
}
