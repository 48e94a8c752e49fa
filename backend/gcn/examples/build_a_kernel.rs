//! Builds a kernel in which each work-item stores the square of its id.

use gcn::emulator::{Argument, Launch};
use gcn::isa::{Opcode, Type};
use gcn::mir::{Builder, Memory, Module, Parameter, Space};
use gcn::{Compiler, Options};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut module = Module::default();
    let mut code = Builder::new(module.declare_kernel("squares", vec![Parameter::pointer("out", Space::Global)]));
    let out = code.argument(Type::I64, 0, 0);
    let id = code.op(Opcode::G_WORKITEM_ID_X, Type::I32, &[]);
    let square = code.op(Opcode::G_MUL, Type::I32, &[id, id]);
    let address = code.element_address(out, id, Type::I32);
    code.store(Memory::plain(Space::Global, 2), address, square);
    code.ret(&[]);
    module.functions.push(code.finish()?);

    let compiled = Compiler::new(Options::for_cpu("gfx942")).compile_module(module)?;
    let mut launch = Launch::new(&[4], &[4], vec![Argument::Buffer(vec![0; 16])]);
    launch.run(&compiled.bytes)?;
    assert_eq!(launch.arguments[0].as_buffer(), Some([0, 1, 4, 9].map(i32::to_le_bytes).as_flattened()));
    Ok(())
}
