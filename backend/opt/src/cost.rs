//! Rough sizes of operations, in machine instructions, for decisions that are made long before selection.

use gcn_isa::{Flags, Opcode};
use gcn_mir::{Block, Function, Inst};

/// About how many instructions an operation becomes.
pub fn of_inst(func: &Function, inst: Inst) -> u32 {
    use Opcode as O;
    let head = &func[inst];
    let is_constant = |index: usize| func.def_inst(func.arg(inst, index)).is_none();
    let words = head.ty.lanes().max(1) * head.ty.scalar_bits().div_ceil(32).max(1);
    match head.opcode {
        O::PHI | O::COPY | O::JUMP | O::G_RETURN | O::G_UNREACHABLE | O::G_ARGUMENT | O::G_ALLOCA => 0,
        _ if head.is_hint() => 0,
        O::G_LIFETIME_START
        | O::G_LIFETIME_END
        | O::G_FREEZE
        | O::G_BITCAST
        | O::G_EXTRACT_BITS
        | O::G_CONCAT
        | O::G_SHUFFLE => 0,
        O::G_TRUNC | O::G_ZEXT | O::G_FNEG | O::G_FABS | O::G_ADDRSPACECAST => 0,
        O::G_PTRADD | O::G_EXTRACT_ELEMENT if is_constant(1) => 0,
        O::G_INSERT_ELEMENT if is_constant(2) => 0,
        O::G_BRANCH => 2,
        O::G_SWITCH => 2 * func.uses(inst).len() as u32,
        O::G_CALL => 8,
        O::G_UDIV | O::G_SDIV | O::G_UREM | O::G_SREM => words * words.min(2) * if is_constant(1) { 4 } else { 20 },
        O::G_FDIV | O::G_FSQRT | O::G_FEXP | O::G_FEXP10 | O::G_FLOG | O::G_FLOG10 | O::G_FPOW => 8 * words,
        opcode if opcode.flags().contains(Flags::EXPANDED) => 4 * words,
        opcode if opcode.flags().intersects(Flags::MAY_LOAD | Flags::MAY_STORE) => words.div_ceil(4),
        opcode if opcode.flags().contains(Flags::WHOLE) => 1,
        _ => words,
    }
}

/// The same for a block.
pub fn of_block(func: &Function, block: Block) -> u32 {
    func[block].insts.iter().fold(0, |sum, &inst| sum.saturating_add(of_inst(func, inst)))
}

/// Whether an instruction may run where the program does not run it, or for other lanes than it does.
pub fn can_speculate(func: &Function, inst: Inst) -> bool {
    let head = &func[inst];
    !head.has_effect() && !head.opcode.flags().intersects(Flags::MAY_LOAD | Flags::CONVERGENT)
}
