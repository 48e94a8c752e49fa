//! What the text leaves unsaid. The parser fills it in and the printer leaves it out by the same rules.

use gcn_isa::encoding::Field;
use gcn_isa::{Flags, Opcode, Target, Type};

use crate::{Block, Function, Graph, Inst, Operand, Phase};

/// The type that an operation usually works in.
pub fn working_type(func: &Function, inst: Inst) -> Type {
    let opcode = func.opcode(inst);
    let mut args = func.args(inst);
    let is_atomic = opcode.name().starts_with("G_ATOMIC_");
    let value = match opcode {
        Opcode::G_LOAD => func.results(inst).next(),
        Opcode::G_SELECT | Opcode::G_STORE => args.nth(1),
        _ if is_atomic => args.nth(1),
        _ => args.next(),
    };
    value.filter(|_| !opcode.is_instruction()).map_or(Type::VOID, |value| func.ty(value))
}

/// The type in which an immediate that is the source of this index is written.
pub fn immediate_type(func: &Function, opcode: Opcode, results: &[Operand], index: usize) -> Type {
    let ty = match results.get(index).or(results.first()) {
        _ if opcode.is_instruction() => opcode.operands().get(opcode.def_count() + index).map(|info| info.ty),
        _ if opcode == Opcode::COLLECT => None,
        Some(&Operand::Value { value, .. }) => Some(Type::int(func.ty(value).bits().min(64))),
        Some(Operand::Reg { reg, .. }) => Some(Type::int(32 * u32::from(reg.dwords().min(2)))),
        _ => None,
    };
    match ty.unwrap_or(Type::I32) {
        ty if ty.is_vector() || ty.bits() < 16 => Type::I32,
        ty => ty,
    }
}

/// The named parts of a wait instruction's immediate, which is its last operand. All ones waits for nothing.
pub fn wait_fields(opcode: Opcode, target: Target) -> Vec<(&'static str, Field)> {
    if opcode == Opcode::S_WAITCNT_DEPCTR {
        let notation = target.encodings(opcode).map(|encoding| encoding.layout.slot(0).notation);
        return notation
            .take(1)
            .flat_map(|it| it.subfields(target))
            .map(|part| (part.name().trim_start_matches("depctr_"), part.field))
            .collect();
    }
    target.wait_fields(opcode).iter().map(|&(counter, field)| (counter.name(target), field)).collect()
}

/// The immediate in which all these fields wait for nothing.
pub fn no_wait(fields: &[(&str, Field)]) -> u32 {
    fields.iter().fold(0, |word, &(_, field)| field.insert(word, field.max()))
}

/// The successors of a block that lists none: the targets of its branches, and the next block if it may go on there.
pub fn successors(func: &Function, block: Block) -> Vec<Block> {
    let insts = &func[block].insts;
    let operands = insts.iter().filter(|&&inst| func.opcode(inst).is_instruction()).flat_map(|&inst| func.uses(inst));
    let targets =
        operands.filter_map(|operand| if let Operand::Block(target) = *operand { Some(target) } else { None });
    let goes_on = insts.last().map(|&last| func.opcode(last)).is_none_or(|last| {
        let is_conditional = last.is_instruction() && last.flags().contains(Flags::BRANCH) && last != Opcode::S_BRANCH;
        !last.flags().contains(Flags::TERMINATOR) || is_conditional || last == Opcode::JUMP
    });
    let next = Block::at(block.index() + 1);
    targets.chain((goes_on && next.index() < func.block_count()).then_some(next)).collect()
}

/// The predecessors of each block in a graph, in the order of the blocks.
pub fn predecessors(func: &Function, graph: Graph) -> crate::Table<Block, Vec<Block>> {
    let mut preds = func.block_table(Vec::new());
    for block in func.blocks() {
        for &succ in func.edges(graph, block).succs.iter() {
            preds[succ].push(block);
        }
    }
    preds
}

/// The graph whose edges a phi's sources belong to.
pub fn graph_of_phi(func: &Function, phi: Inst) -> Graph {
    func.results(phi).next().map_or(Graph::Lanes, |result| func.graph_of(result))
}

/// The phase of a function that states none: the earliest that its instructions allow, but for machine code.
pub fn phase(func: &Function, has_wave_edges: bool) -> Phase {
    let opcodes = || func.all_insts().map(|inst| func.opcode(inst));
    let mut results = func.all_insts().flat_map(|inst| func.results(inst)).peekable();
    let has_values = results.peek().is_some();
    if opcodes().any(|opcode| opcode.flags().contains(Flags::GENERIC)) {
        let is_banked = has_values && results.all(|result| func.bank(result).is_some());
        if is_banked { Phase::Banked } else { Phase::Generic }
    } else if has_values {
        if has_wave_edges { Phase::Structurized } else { Phase::Selected }
    } else if opcodes().all(Opcode::is_instruction) {
        Phase::Finalized
    } else {
        Phase::Assigned
    }
}
