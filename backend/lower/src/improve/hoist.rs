//! Moves what a loop computes afresh each time round, always with the same result, to its preheader.
//!
//! Front ends have done this for their own operations, so most of what is found comes from expansions. Each value that
//! moves may take a register throughout the loop, and their number is bounded for that reason.

use gcn_isa::{Flags, Opcode};
use gcn_mir::{Function, Inst, Structure};

/// The most words that one loop's hoisted instructions may leave for the loop to read.
const MOST_WORDS: u32 = 12;

/// Hoists the invariant instructions of each loop out of it.
pub fn hoist_invariants(func: &mut Function) {
    let structure = Structure::new(func);
    if func.blocks().all(|block| structure.loop_of(block).is_none()) {
        return;
    }
    let mut homes = func.blocks_of_insts();
    let mut uses_left = func.use_counts();
    let mut words_kept = vec![0u32; func.block_count()];
    for block in func.blocks() {
        let Some(header) = structure.loop_of(block) else { continue };
        let preheader = structure.parent(header);
        let mut insts = std::mem::take(&mut func[block].insts);
        insts.retain(|&inst| {
            let is_outside = |def: Inst| homes[def.index()] < header;
            if !is_worth_moving(func, inst) || !func.args(inst).filter_map(|arg| func.def_inst(arg)).all(is_outside) {
                return true;
            }
            // A source that has no other use gives up its register.
            let words = |value| func.ty(value).bits().div_ceil(32);
            let freed: u32 = func
                .args(inst)
                .filter(|&arg| uses_left[arg.index()] == 1 && func.def_inst(arg).is_some())
                .map(words)
                .sum();
            let kept = (words_kept[header.index()] + func.results(inst).map(words).sum::<u32>()).saturating_sub(freed);
            if kept > MOST_WORDS {
                return true;
            }
            words_kept[header.index()] = kept;
            func.args(inst).for_each(|arg| uses_left[arg.index()] -= 1);
            homes[inst.index()] = preheader;
            func.insert_at_end(preheader, inst);
            false
        });
        func[block].insts = insts;
    }
}

fn is_worth_moving(func: &Function, inst: Inst) -> bool {
    let head = &func[inst];
    // Selection folds these into their users for nothing: into an offset, a source modifier or an inline matrix.
    let is_free = match head.opcode {
        Opcode::G_ADD => func.def_inst(func.arg(inst, 1)).is_none(),
        Opcode::COLLECT => func.args(inst).all(|word| func.def_inst(word).is_none()),
        opcode => matches!(opcode, Opcode::G_FNEG | Opcode::G_FABS | Opcode::PHI),
    };
    !is_free && !head.has_effect() && !head.opcode.flags().intersects(Flags::MAY_LOAD | Flags::CONVERGENT)
}
