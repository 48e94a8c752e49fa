//! Marks the instructions that run with all lanes active: those that a `STRICT_WWM` depends on.
//!
//! Requires selected SSA. The search stops at `SET_INACTIVE`'s first source, at phis and at whatever has an effect or
//! reads memory; what those leave in inactive lanes is unspecified.
//!
//! The vector results of marked instructions are *whole-wave values*. They are assigned on the wave's graph, to
//! registers that no lane's own values use. So a value that must share a register with one of the other kind is copied.

use gcn_isa::{Bank, Flags, Opcode, Target};
use gcn_mir::{Block, Constraint, Error, Function, Head, Inst, InstFlags, Result, Structure};

use crate::strict_quads;

/// Marks a function's whole-wave instructions.
pub fn mark_whole_wave(func: &mut Function, target: Target) -> Result<()> {
    let is_marker = |opcode| matches!(opcode, Opcode::STRICT_WWM | Opcode::SET_INACTIVE);
    let is_shader = func.attributes.shader.is_some();
    let mut pending =
        func.find_insts(|inst| is_marker(func.opcode(inst)) || strict_quads::starts_search(func.opcode(inst)));
    if pending.is_empty() && !is_shader {
        return Ok(());
    }
    let structure = Structure::new(func);
    strict_quads::mark(func, &structure, target)?;
    pending.retain(|&inst| is_marker(func.opcode(inst)));
    let blocks = func.blocks_of_insts();
    let mut is_seen = func.inst_table(false);
    while let Some(user) = pending.pop() {
        let skipped = usize::from(func.opcode(user) == Opcode::SET_INACTIVE);
        for index in skipped..func.uses(user).len() {
            let Some(def) = func.uses(user)[index].as_value().and_then(|value| func.def_inst(value)) else { continue };
            let is_boundary = ends_search(func, def)
                || func.opcode(def).flags().contains(Flags::MAY_LOAD)
                || !structure.encloses(blocks[def], blocks[user]);
            if !is_boundary && !std::mem::replace(&mut is_seen[def], true) {
                let is_widened = depends_on_exec(func, def, target);
                func[def].flags -= InstFlags::WHOLE_QUADS;
                func[def].flags.set(InstFlags::WHOLE_WAVE, is_widened);
                pending.push(def);
            }
        }
    }
    for block in func.blocks() {
        for inst in std::mem::take(&mut func[block].insts) {
            separate(func, block, inst, target);
            func[block].insts.push(inst);
        }
    }
    for block in func.blocks() {
        for phi in func.phis(block).to_vec() {
            for index in 0..func.uses(phi).len() {
                if let Some(copy) = copy_if_apart(func, phi, index) {
                    func.insert_at_end(func[block].lanes.preds[index], copy);
                }
            }
        }
    }
    check_loops(func, &structure)
}

/// Whether an instruction must run in the lanes that the program gives it, whoever reads its results.
pub fn ends_search(func: &Function, inst: Inst) -> bool {
    func[inst].has_effect()
        || matches!(func.opcode(inst), Opcode::PHI | Opcode::STRICT_WWM | Opcode::STRICT_WQM | Opcode::SET_INACTIVE)
}

pub fn depends_on_exec(func: &Function, inst: Inst, target: Target) -> bool {
    func.results(inst).any(|result| func.bank(result) == Some(Bank::Vgpr))
        || func.opcode(inst).flags().contains(Flags::VALU) && func.opcode(inst) != Opcode::V_READLANE_B32
        || func.uses(inst).contains(&target.exec().into())
}

/// Appends the copies that an instruction needs before it.
fn separate(func: &mut Function, block: Block, inst: Inst, target: Target) {
    let opcode = func.opcode(inst);
    let result_count = func.defs(inst).len();
    if opcode == Opcode::SPLIT {
        let is_whole_wave = func.is_whole_wave(func.arg(inst, 0));
        return func[inst].flags.set(InstFlags::WHOLE_WAVE, is_whole_wave);
    }
    for index in 0..func.uses(inst).len() {
        let constraint = func.constraint(inst, result_count + index, target);
        if opcode == Opcode::COLLECT
            || matches!(constraint, Constraint::Tied(_) | Constraint::Fixed(_) | Constraint::Within(_))
        {
            let copy = copy_if_apart(func, inst, index);
            func[block].insts.extend(copy);
        }
    }
}

/// Replaces a vector source with a copy, if it is not of the same kind as the instruction's result.
fn copy_if_apart(func: &mut Function, inst: Inst, index: usize) -> Option<Inst> {
    let source = func.uses(inst)[index].as_value().filter(|&source| func.bank(source) == Some(Bank::Vgpr))?;
    let is_wanted_whole = func.results(inst).next().is_some_and(|result| func.is_whole_wave(result));
    if func.is_whole_wave(source) == is_wanted_whole {
        return None;
    }
    let copy = func.new_value_in(Bank::Vgpr, func.ty(source));
    func.replace_arg(inst, index, copy);
    let mut head = Head::new(Opcode::COPY, func[inst].source);
    head.flags.set(InstFlags::WHOLE_WAVE, is_wanted_whole);
    Some(func.new_inst(head, [copy], [source]))
}

/// After a loop, the lanes that left it early would see a whole-wave value of a later iteration.
fn check_loops(func: &Function, structure: &Structure) -> Result<()> {
    let blocks = func.blocks_of_insts();
    for block in func.blocks() {
        for &inst in &func[block].insts {
            let mut defs =
                func.args(inst).filter(|&value| func.is_whole_wave(value)).filter_map(|value| func.def_inst(value));
            if defs.any(|def| !structure.encloses(blocks[def], block)) {
                return Err(Error::unsupported(
                    func[inst].source,
                    "a whole-wave value is used after the loop that computes it",
                )
                .with_help("use the result of `llvm.amdgcn.strict.wwm` there"));
            }
        }
    }
    Ok(())
}
