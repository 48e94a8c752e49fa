//! What gfx7 and gfx8 need from the runtime in place of registers: the apertures, and the queue for a trap.
//!
//! As in LLVM, they come from the hidden arguments. A function that has none falls back on the queue's address.

use gcn_isa::hazards::figures::{QUEUE_PRIVATE_BASE, QUEUE_SHARED_BASE};
use gcn_isa::{Feature, HiddenArgument, Inputs, Opcode, Reg, RegFile, Target, Type};
use gcn_mir::{Error, Function, Head, Inst, Memory, Module, Reach, Result, Space, Value};

use super::{Abi, KernargLayout};

/// Where the handler of a trap finds the queue.
const QUEUE_FOR_TRAP: Reg = Reg::new(RegFile::Scalar, 0, 2);

/// The space whose aperture an instruction must load.
pub(super) fn loaded_aperture(func: &Function, inst: Inst, target: Target) -> Option<Space> {
    let space = match func.opcode(inst) {
        _ if !target.has(Feature::AperturesInMemory) => return None,
        Opcode::G_LOCAL_BASE => Space::Local,
        Opcode::G_PRIVATE_BASE => Space::Private,
        Opcode::G_ADDRSPACECAST if func.space_arg(inst, 2) == Some(Space::Flat) => func.space_arg(inst, 1)?,
        _ => return None,
    };
    matches!(space, Space::Local | Space::Private).then_some(space)
}

/// Only HSA has a queue.
pub(super) fn traps_with_queue(func: &Function, target: Target) -> bool {
    target.has(Feature::TrapNeedsQueue) && func.attributes.shader.is_none()
}

fn hidden(kind: &str) -> &'static HiddenArgument {
    HiddenArgument::of_kind(kind).expect("`defs/abi.td` has this argument")
}

/// Whether a function can read a hidden argument.
fn has_hidden(func: &Function, argument: &HiddenArgument) -> bool {
    let attributes = &func.attributes;
    !attributes.unused_inputs.intersects(Inputs::IMPLICITARG_PTR | argument.needs)
        && (!attributes.is_kernel || KernargLayout::new(attributes).hidden_bytes >= argument.offset + argument.bytes)
}

/// The input through which a function finds the apertures.
pub(super) fn source_of_apertures(func: &Function) -> Inputs {
    if has_hidden(func, hidden("hidden_shared_base")) { Inputs::IMPLICITARG_PTR } else { Inputs::QUEUE_PTR }
}

/// Passes the queue to the functions that need an aperture although their attributes deny both of its sources. IR that
/// was made for a later processor has such attributes.
pub(super) fn hand_down_queue(module: &mut Module, roots: &[Reach], target: Target) {
    let lacks_source = |func: &Function| {
        !func.attributes.is_kernel
            && func.attributes.unused_inputs.contains(Inputs::IMPLICITARG_PTR | Inputs::QUEUE_PTR)
            && !func.inputs_for_apertures(target).is_empty()
    };
    let is_needy: Vec<bool> = module.functions.iter().map(lacks_source).collect();
    for reach in roots.iter().filter(|reach| reach.functions.iter().any(|&index| is_needy[index])) {
        for &index in &reach.functions {
            module.functions[index].attributes.unused_inputs -= Inputs::QUEUE_PTR;
        }
    }
}

impl Abi<'_> {
    /// A kernel can ask for the queue whatever its attributes say.
    fn has_queue(&self) -> bool {
        self.func.attributes.is_kernel || !self.func.attributes.unused_inputs.contains(Inputs::QUEUE_PTR)
    }

    fn load_from(&mut self, input: Inputs, offset: u32, ty: Type) -> Value {
        let base = self.input(input);
        let address = self.with_constant(Opcode::G_PTRADD, base, offset.into());
        self.push(Head { memory: Memory::plain(Space::Constant, 2), ..self.head(Opcode::G_LOAD, ty) }, ty, &[address])
    }

    /// Gives an instruction the aperture that it asks for, or casts with.
    pub(super) fn load_aperture(&mut self, inst: Inst, space: Space) -> Result<()> {
        let source = source_of_apertures(self.func);
        let offset = match (source == Inputs::QUEUE_PTR, space) {
            (false, Space::Local) => hidden("hidden_shared_base").offset,
            (false, _) => hidden("hidden_private_base").offset,
            _ if !self.has_queue() => {
                let what =
                    format!("a flat address of the LDS or of scratch memory in this function on {}", self.target);
                return Err(Error::unsupported(self.source, what).with_help("remove its `amdgpu-no-implicitarg-ptr`"));
            }
            (true, Space::Local) => QUEUE_SHARED_BASE,
            (true, _) => QUEUE_PRIVATE_BASE,
        };
        let aperture = self.load_from(source, offset, Type::I32);
        if self.func.opcode(inst) == Opcode::G_ADDRSPACECAST {
            let sources = [&self.func.uses(inst)[..3], &[aperture.into()]].concat();
            self.func.set_uses(inst, sources);
            self.insts.push(inst);
        } else {
            self.copy(self.func.result(inst), aperture);
        }
        Ok(())
    }

    /// The registers are those of the scratch resource, which nothing needs after a trap. A function that has no
    /// queue still traps, with a null address.
    pub(super) fn trap_with_queue(&mut self, trap: Inst) {
        let queue = if self.has_queue() { self.input(Inputs::QUEUE_PTR) } else { self.func.constant(Type::I64, 0) };
        self.append(Opcode::SET_REGISTER, [QUEUE_FOR_TRAP.into()], [queue.into()]);
        self.insts.push(trap);
    }
}
