//! Has a comparison write exec itself, where its result does nothing but restrict that.
//!
//! On RDNA a scalar instruction that reads a vector comparison's result waits for the whole vector pipeline. With
//! `v_cmpx` the saving of exec comes first, and nothing waits.

use gcn_isa::{Feature, Opcode, Reg, Target};
use gcn_mir::{Block, Function, Head, Operand};
use smallvec::{SmallVec, smallvec};

use crate::machine::registers;

/// How many instructions are searched for the end of the result's life.
const MOST_STEPS: usize = 96;

/// Turns each comparison and the `s_and_saveexec` after it into a move and a `v_cmpx`, if it can. The structurizer
/// never reads the SCC that this loses.
pub(crate) fn compare_into_exec(func: &mut Function, block: Block, target: Target) {
    if target.has(Feature::CompareIntoExec) {
        let restrict = target.mask_opcodes().and_save_exec;
        for place in 1..func[block].insts.len() {
            if func.opcode(func[block].insts[place]) == restrict {
                fuse(func, block, place, target);
            }
        }
    }
}

fn fuse(func: &mut Function, block: Block, place: usize, target: Target) -> Option<()> {
    let [compare, restrict] = [place - 1, place].map(|place| func[block].insts[place]);
    let opcode = func.opcode(compare).writing_exec().filter(|&opcode| target.supports(opcode))?;
    let [Operand::Reg { reg: saved, .. }, _, Operand::Reg { reg: mask, .. }] = *func.operands(restrict) else {
        return None;
    };
    let is_fit = func.operands(compare).len() == opcode.operands().len()
        && func.defs(compare) == [mask.into()]
        && !registers(func.uses(compare)).any(|source| source.overlaps(saved))
        && is_dead(func, mask, block, place + 1);
    is_fit.then(|| {
        let save = func.new_inst(Head::new(target.mask_opcodes().mov, func[restrict].source), [saved], [target.exec()]);
        func[compare].opcode = opcode;
        func.operands_mut(compare)[0] = Operand::Off;
        func[block].insts[place - 1..=place].copy_from_slice(&[save, compare]);
    })
}

/// Whether every path from a place is seen to overwrite a register, or to end, before it reads it.
fn is_dead(func: &Function, reg: Reg, block: Block, place: usize) -> bool {
    let mut pending: SmallVec<[(Block, usize); 8]> = smallvec![(block, place)];
    let mut steps = 0;
    'paths: while let Some((block, place)) = pending.pop() {
        for &inst in &func[block].insts[place..] {
            steps += 1;
            let leaves = matches!(func.opcode(inst), Opcode::S_SWAPPC_B64 | Opcode::S_SETPC_B64);
            if steps > MOST_STEPS || leaves || registers(func.uses(inst)).any(|source| source.overlaps(reg)) {
                return false;
            }
            if func.defs(inst).contains(&reg.into()) {
                continue 'paths;
            }
        }
        steps += 1;
        if steps > MOST_STEPS {
            return false;
        }
        pending.extend(func[block].wave.succs.iter().map(|&succ| (succ, 0)));
    }
    true
}
