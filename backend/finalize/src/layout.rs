//! Removes the blocks that stayed empty, and turns terminators into machine branches.
//!
//! Requires that copies are lowered. Blocks keep their order, but for dead ends. Afterwards only the wave's graph is left.
//!
//! A guard whose block is empty goes with it: both its ways lead to the same place, where exec is set again.

use gcn_isa::{Flags, Opcode, Reg, RegFile, Target};
use gcn_mir::{Block, Edges, Function, Head, Inst, Operand, Phase, Table};

use crate::machine::registers;

const SHORTER_THAN_A_BRANCH: usize = 4;

/// Lays out a function.
pub fn lay_out_blocks(func: &mut Function, target: Target) {
    bypass_empty_blocks(func, target);
    let mut order = merge_blocks(func, target);
    // Dead ends go after the exit, out of the way of the code that runs. But a shader's epilog must come there.
    let exit = order[order.len() - 1];
    if func.attributes.shader.is_none() || func.opcode(func.terminator(exit)) != Opcode::S_SETPC_B64 {
        order.sort_by_key(|&block| block != exit && func[block].wave.succs.is_empty());
    }
    func.reorder_blocks(&order);
    for block in func.blocks() {
        for succ in func[block].wave.succs.clone() {
            func[succ].wave.preds.push(block);
        }
        drop_unseen_exec(func, block, target);
        write_branches(func, block);
    }
    func.phase = Phase::Finalized;
}

/// Whether an instruction writes exec, and besides that only an SCC that nothing reads.
fn sets_exec(func: &Function, inst: Inst, target: Target) -> bool {
    let exec = Operand::from(target.exec());
    func.opcode(inst).flags().contains(Flags::SALU)
        && func.defs(inst).first() == Some(&exec)
        && !func.uses(inst).contains(&exec)
}

/// Drops each write of exec that only scalar arithmetic separates from the next.
fn drop_unseen_exec(func: &mut Function, block: Block, target: Target) {
    let mut insts = std::mem::take(&mut func[block].insts);
    let mut is_overwritten = false;
    let mut kept = insts.len();
    for index in (0..insts.len()).rev() {
        let inst = insts[index];
        if !func.opcode(inst).flags().contains(Flags::SALU) {
            is_overwritten = false;
        } else if !sets_exec(func, inst, target) {
            is_overwritten &=
                !func[inst].has_effect() && !registers(func.operands(inst)).any(|reg| reg.overlaps(Reg::EXEC));
        } else if std::mem::replace(&mut is_overwritten, true) {
            continue;
        }
        kept -= 1;
        insts[kept] = inst;
    }
    insts.drain(..kept);
    func[block].insts = insts;
}

/// A branch round a few instructions that do nothing without lanes costs more than they do.
fn drop_needless_skip(func: &mut Function, block: Block) {
    let [then, join] = func[block].wave.succs[..] else { return };
    let is_harmless = |&inst: &Inst| {
        let is_vgpr = |result: &Operand| result.as_reg().is_some_and(|reg| reg.file() == RegFile::Vector);
        let flags = func.opcode(inst).flags();
        flags.contains(Flags::VALU)
            && !flags.intersects(Flags::CONVERGENT | Flags::SIDE_EFFECTS)
            && func.defs(inst).iter().all(is_vgpr)
    };
    if let [body @ .., _] = &func[then].insts[..]
        && func.opcode(func.terminator(block)) == Opcode::BRANCH_EXEC
        && then > block
        && func[then].wave.succs[..] == [join]
        && body.len() <= SHORTER_THAN_A_BRANCH
        && body.iter().all(is_harmless)
    {
        func[block].wave.succs.pop();
    }
}

fn bypass_empty_blocks(func: &mut Function, target: Target) {
    let mut destinations: Table<Block, Block> = func.blocks().collect();
    for block in func.blocks().rev() {
        let is_header = func[block].wave.preds.iter().any(|&pred| pred >= block);
        let data = &mut func[block];
        data.lanes = Edges::default();
        data.wave.preds = Default::default();
        for succ in data.wave.succs.iter_mut() {
            *succ = destinations[*succ];
        }
        let mut last = None;
        data.wave.succs.retain(|succ| last.replace(*succ) != Some(*succ));
        drop_needless_skip(func, block);
        let [succ] = func[block].wave.succs[..] else { continue };

        let terminator = func.terminator(block);
        func[terminator].opcode = Opcode::JUMP;
        let first = func[succ].insts[0];
        let is_exec_dead = succ > block && (sets_exec(func, first, target) || func.opcode(first) == Opcode::S_ENDPGM);
        if let [.., last, _] = func[block].insts[..]
            && is_exec_dead
            && sets_exec(func, last, target)
        {
            let insts = &mut func[block].insts;
            insts.swap_remove(insts.len() - 2);
        }
        if func[block].insts.len() == 1 && !is_header {
            destinations[block] = succ;
        }
    }
}

/// Joins each block to the one before it where nothing else leads to it. Returns the blocks that are left.
fn merge_blocks(func: &mut Function, target: Target) -> Vec<Block> {
    let mut pred_counts = func.block_table(0);
    let mut pending = vec![Block::ENTRY];
    while let Some(block) = pending.pop() {
        for &succ in &func[block].wave.succs {
            pred_counts[succ] += 1;
            if pred_counts[succ] == 1 {
                pending.push(succ);
            }
        }
    }
    let mut order = vec![Block::ENTRY];
    for block in func.blocks().filter(|block| pred_counts[*block] > 0) {
        let previous = order[order.len() - 1];
        if pred_counts[block] > 1 || func[previous].wave.succs[..] != [block] {
            order.push(block);
            continue;
        }
        let data = std::mem::take(&mut func[block]);
        func[previous].insts.pop();
        let fused =
            func[previous].insts.last().copied().and_then(|last| save_and_restrict(func, last, data.insts[0], target));
        if let Some(fused) = fused {
            func[previous].insts.pop();
            func[previous].insts.push(fused);
        }
        func[previous].insts.extend_from_slice(&data.insts[usize::from(fused.is_some())..]);
        func[previous].wave.succs = data.wave.succs;
    }
    order
}

/// The one instruction that saves exec and then restricts it, if these two do that.
fn save_and_restrict(func: &mut Function, save: Inst, restrict: Inst, target: Target) -> Option<Inst> {
    let opcodes = target.mask_opcodes();
    let exec = Operand::from(target.exec());
    let (&[saved, from], &[to, scc, lanes, condition]) = (func.operands(save), func.operands(restrict)) else {
        return None;
    };
    let fusions = [(opcodes.and, opcodes.and_save_exec), (opcodes.and_not, opcodes.and_not_save_exec)];
    let (_, fused) =
        fusions.into_iter().find(|fusion| fusion.0 == func.opcode(restrict) && target.supports(fusion.1))?;
    (func.opcode(save) == opcodes.mov && [from, to, lanes] == [exec, exec, saved] && condition != saved)
        .then(|| func.new_inst(Head::new(fused, func[restrict].source), [saved, scc], [condition]))
}

fn write_branches(func: &mut Function, block: Block) {
    let terminator = func.terminator(block);
    let Head { opcode, source, .. } = func[terminator];
    let next = Block::at(block.index() + 1);
    let (if_set, if_clear, condition) = match opcode {
        Opcode::BRANCH_SCC => (Opcode::S_CBRANCH_SCC1, Opcode::S_CBRANCH_SCC0, Some(Reg::SCC.into())),
        Opcode::BRANCH_EXEC | Opcode::JUMP => (Opcode::S_CBRANCH_EXECNZ, Opcode::S_CBRANCH_EXECZ, None),
        _ => return,
    };
    func[block].insts.pop();
    let (conditional, otherwise) = match func[block].wave.succs[..] {
        [then, otherwise] if then == next => (Some((if_clear, otherwise)), then),
        [then, otherwise] => (Some((if_set, then)), otherwise),
        _ => (None, func[block].wave.succs[0]),
    };
    let conditional = conditional.map(|(opcode, target)| (opcode, target, condition));
    for (opcode, target, condition) in
        conditional.into_iter().chain((otherwise != next).then_some((Opcode::S_BRANCH, otherwise, None)))
    {
        let branch = func.new_inst::<Operand, _>(
            Head::new(opcode, source),
            [],
            [Operand::Block(target)].into_iter().chain(condition),
        );
        func[block].insts.push(branch);
    }
}
