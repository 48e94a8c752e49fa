//! Gives a kernel its arguments, its ids and its memory.
//!
//! The entry block gets a prologue that takes the inputs from their registers and loads the arguments. Each operation
//! that asked for one of them becomes a copy. LDS variables and allocas get their addresses.

mod frame;
mod inputs;
mod kernarg;
mod lds;

use gcn_isa::{Inputs, Opcode, Target, Type};
use gcn_mir::{Block, Error, Function, Head, Inst, Phase, Result, Symbols, Value};

pub use self::kernarg::KernargLayout;

/// Lowers the interface of a kernel. Requires generic SSA.
pub fn lower_abi(func: &mut Function, symbols: &Symbols, target: Target) -> Result<()> {
    if !func.attributes.is_kernel {
        let what = format!("`{}` is a function that is not a kernel", symbols[func.symbol].name);
        return Err(Error::unsupported(func.source, what).with_help("inline it into its callers, and remove it"));
    }
    lds::place_variables(func, symbols, target)?;
    frame::place_allocas(func, target)?;

    let layout = KernargLayout::new(&func.attributes);
    let (mut requests, mut arguments) = (Vec::new(), Vec::new());
    let mut wanted = Inputs::empty();
    func.remove_dead_code();
    for inst in func.all_insts() {
        if let Some(input) = inputs::requested_by(func.opcode(inst)) {
            wanted |= input;
            requests.push((inst, input));
        } else if func.opcode(inst) == Opcode::G_ARGUMENT {
            arguments.push(inst);
        }
    }
    if !arguments.is_empty() || wanted.contains(Inputs::IMPLICITARG_PTR) {
        wanted |= Inputs::KERNARG_PTR;
    }

    let mut prologue = Prologue { func, insts: Vec::new() };
    let live_ins = inputs::LiveIns::new(&mut prologue, wanted, target);
    for (inst, input) in requests {
        let value = live_ins.value(&mut prologue, input, &layout, target);
        prologue.replace(inst, value);
    }
    if !arguments.is_empty() {
        let base = live_ins.value(&mut prologue, Inputs::KERNARG_PTR, &layout, target);
        layout.load(&mut prologue, base, &arguments)?;
    }
    let Prologue { func, insts } = prologue;
    func[Block::ENTRY].insts.splice(..0, insts);
    func.phase = Phase::Lowered;
    Ok(())
}

/// The instructions that go before all others.
struct Prologue<'a> {
    func: &'a mut Function,
    insts: Vec<Inst>,
}

impl Prologue<'_> {
    fn head(&self, opcode: Opcode, ty: Type) -> Head {
        Head::new(opcode, self.func.source).typed(ty)
    }

    fn push(&mut self, head: Head, ty: Type, args: &[Value]) -> Value {
        let result = self.func.new_value(ty);
        self.insts.push(self.func.new_inst(head, [result], args.iter().copied()));
        result
    }

    /// An operation on a value and a constant of its type.
    fn with_constant(&mut self, opcode: Opcode, value: Value, constant: u64) -> Value {
        let ty = self.func.ty(value);
        let constant = self.func.constant(ty, constant);
        self.push(self.head(opcode, ty), ty, &[value, constant])
    }

    fn replace(&mut self, inst: Inst, value: Value) {
        self.func.replace_with_copy(inst, value);
    }
}
