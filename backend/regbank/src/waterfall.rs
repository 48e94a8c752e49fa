//! Waterfall loops, for instructions that need in an SGPR what differs between lanes.
//!
//! Each round takes the first lane's values, and the lanes that have the same ones leave the loop through a block that
//! holds the instruction. That is an ordinary loop in normal form, so no later pass knows about waterfalls.

use gcn_isa::{Bank, Flags, Opcode, Type, Unit};
use gcn_mir::{Block, Function, Head, Inst, Value};

use crate::mapping::{self, Need};
use crate::uniformity::Uniformity;

/// The instructions that need a loop, in order, each with the sources that it needs in SGPRs and that may differ
/// between lanes.
pub fn find(func: &Function, uniformity: &Uniformity) -> Vec<(Inst, Vec<usize>)> {
    let mut found = Vec::new();
    for block in func.blocks() {
        for &inst in &func[block].insts {
            let opcode = func.opcode(inst);
            // An operation across lanes needs them all at once. It is given the first lane's values, as in LLVM.
            if opcode.scalar_sources() != 0 && !opcode.flags().contains(Flags::CONVERGENT) || opcode == Opcode::CALL {
                let offends = |&index: &usize| {
                    mapping::need(func, inst, index, Unit::Vector) == Need::In(Bank::Sgpr)
                        && uniformity.is_divergent_in(func, func.arg(inst, index), block)
                };
                let sources: Vec<usize> = (0..func.uses(inst).len()).filter(offends).collect();
                if !sources.is_empty() {
                    found.push((inst, sources));
                }
            }
        }
    }
    found
}

/// Puts each instruction that [`find`] gave into a loop.
pub fn wrap(func: &mut Function, found: &[(Inst, Vec<usize>)]) {
    let mut found = found.iter().peekable();
    let mut order = Vec::new();
    for first in func.blocks() {
        let insts = std::mem::take(&mut func[first].insts);
        let succs = std::mem::take(&mut func[first].lanes.succs);
        let mut block = first;
        order.push(block);
        for inst in insts {
            match found.next_if(|next| next.0 == inst) {
                Some((_, sources)) => {
                    let blocks = build_loop(func, block, inst, sources);
                    order.extend(blocks);
                    block = blocks[3];
                }
                None => func[block].insts.push(inst),
            }
        }
        func.give_successors(first, block, succs);
    }
    func.reorder_blocks(&order);
}

/// Ends `before`, and returns the header, the instruction's block, the latch and the empty block after the loop.
fn build_loop(func: &mut Function, before: Block, inst: Inst, sources: &[usize]) -> [Block; 4] {
    let source = func[inst].source;
    let blocks @ [header, body, latch, after] =
        [func.new_block(), func.new_jump_block(source), func.new_jump_block(source), func.new_block()];
    for (from, to) in [(before, header), (header, body), (header, latch), (latch, header), (body, after)] {
        func.add_edge(from, to);
    }
    let jump = func.new_bare_inst(Head::new(Opcode::JUMP, source));
    func[before].insts.push(jump);
    func.insert_at_end(body, inst);

    let push = |func: &mut Function, opcode, ty, results: &[Type], args: &[Value]| {
        let results: Vec<Value> = results.iter().map(|&ty| func.new_value(ty)).collect();
        let new = func.new_plain(Head::new(opcode, source).typed(ty), &results, args);
        func[header].insts.push(new);
        results
    };
    let mut matches = Vec::new();
    for &index in sources {
        let value = func.arg(inst, index);
        let ty = func.ty(func.arg(inst, index));
        let count = ty.bits().div_ceil(32) as usize;
        let mut words = if count > 1 {
            push(func, Opcode::SPLIT, Type::VOID, &vec![Type::I32; count], &[value])
        } else {
            vec![value]
        };
        for word in &mut words {
            let first = push(func, Opcode::G_READFIRSTLANE, Type::I32, &[Type::I32], &[*word])[0];
            matches.extend(push(func, Opcode::G_EQ, Type::I32, &[Type::I1], &[first, std::mem::replace(word, first)]));
        }
        let uniform = if count > 1 { push(func, Opcode::COLLECT, Type::VOID, &[ty], &words)[0] } else { words[0] };
        func.replace_arg(inst, index, uniform);
    }
    let all = matches.into_iter().reduce(|all, next| push(func, Opcode::G_AND, Type::I1, &[Type::I1], &[all, next])[0]);
    push(func, Opcode::G_BRANCH, Type::I1, &[], all.as_slice());
    blocks
}
