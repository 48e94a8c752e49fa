//! Moves the sums of matrix multiplications to AGPRs, for a function that has too few VGPRs.
//!
//! The words of such a sum stay there through phis and tuples on their way to the next multiplication. Whatever else
//! reads or makes one gets a copy.

use gcn_isa::{Bank, Flags, Opcode};
use gcn_mir::{Block, Function, Head, Inst, InstFlags, Value};
use rustc_hash::FxHashMap;

use crate::assign::Webs;
use crate::atoms::Atoms;

/// Room for one sum that is not made in place.
const SPARE_AGPRS: u16 = 32;

fn is_matrix(func: &Function, inst: Inst) -> bool {
    func.opcode(inst).flags().contains(Flags::MFMA)
        && func.results(inst).next().is_some()
        && !func[inst].flags.contains(InstFlags::WHOLE_WAVE)
}

/// Whether a function has any such sum.
pub fn has_sums(func: &Function) -> bool {
    func.all_insts().any(|inst| is_matrix(func, inst))
}

/// The index among the sources of a multiplication of the matrix that it adds to.
fn addend(func: &Function, inst: Inst) -> Option<usize> {
    let opcode = func.opcode(inst);
    let tied = opcode.operands().iter().position(|info| info.tied.is_some());
    Some(tied.or_else(|| opcode.operand_index("c")).filter(|_| is_matrix(func, inst))? - opcode.def_count())
}

/// Marks the multiplications whose sums move: whole chains, as long as there are AGPRs for them.
fn choose(func: &Function, atoms: &Atoms, agprs: u16) -> Vec<bool> {
    let (webs, mut chains) = (Webs::new(atoms), FxHashMap::default());
    let (mut is_chosen, mut left) = (vec![false; func.inst_count()], usize::from(agprs - SPARE_AGPRS));
    for inst in func.all_insts().filter(|&inst| is_matrix(func, inst)) {
        let sum = atoms.of(func.result(inst));
        let fits = || left.checked_sub(sum.len()).inspect(|&rest| left = rest).is_some();
        is_chosen[inst.index()] = *chains.entry(webs.root(sum[0])).or_insert_with(fits);
    }
    is_chosen
}

pub fn move_sums(func: &mut Function, atoms: &Atoms, agprs: u16) {
    let is_chosen = choose(func, atoms, agprs);
    let addend = |func: &Function, inst: Inst| addend(func, inst).filter(|_| is_chosen[inst.index()]);
    let insts: Vec<Inst> = func.all_insts().collect();
    let mut pending: Vec<Value> =
        insts.iter().filter_map(|&inst| func.uses(inst)[addend(func, inst)?].as_value()).collect();
    while let Some(value) = pending.pop() {
        let joins = |def: &Inst| matches!(func.opcode(*def), Opcode::COLLECT | Opcode::PHI | Opcode::COPY);
        if let Some(def) = func.def_inst(value).filter(joins)
            && func.bank(value) == Some(Bank::Vgpr)
            && !func.is_whole_wave(value)
        {
            func.set_bank(value, Bank::Agpr);
            pending.extend(func.args(def).filter(|_| func.opcode(def) != Opcode::COPY));
        }
    }
    for inst in insts {
        let is_sum = |value| func.bank(value) == Some(Bank::Agpr);
        let follows = match func.opcode(inst) {
            Opcode::SPLIT | Opcode::PHI => func.args(inst).any(is_sum),
            _ => is_chosen[inst.index()],
        };
        for result in func.results(inst).filter(|_| follows).collect::<Vec<_>>() {
            func.set_bank(result, Bank::Agpr);
        }
    }

    for block in func.blocks() {
        for inst in std::mem::take(&mut func[block].insts) {
            if func.opcode(inst) != Opcode::PHI {
                let copies: Vec<Inst> =
                    (0..func.uses(inst).len()).filter_map(|index| repair(func, inst, index)).collect();
                func[block].insts.extend(copies);
            }
            func[block].insts.push(inst);
        }
    }
    func.blocks().for_each(|block| repair_phis(func, block));
}

fn repair_phis(func: &mut Function, block: Block) {
    for phi in func.phis(block).to_vec() {
        for index in 0..func.uses(phi).len() {
            repair(func, phi, index).inspect(|&copy| func.insert_at_end(func[block].lanes.preds[index], copy));
        }
    }
}

/// The copy that a source needs to be in the right one of the two files.
fn repair(func: &mut Function, inst: Inst, index: usize) -> Option<Inst> {
    let source = func.uses(inst)[index].as_value()?;
    let wanted = match func.opcode(inst) {
        Opcode::COPY => return None,
        Opcode::COLLECT | Opcode::SPLIT | Opcode::PHI => func.bank(func.result(inst))?,
        _ if addend(func, inst) == Some(index) => func.bank(func.result(inst))?,
        _ => Bank::Vgpr,
    };
    matches!((func.bank(source)?, wanted), (Bank::Agpr, Bank::Vgpr) | (Bank::Vgpr, Bank::Agpr)).then(|| {
        let copy = func.new_value_in(wanted, func.ty(source));
        func.replace_arg(inst, index, copy);
        func.new_inst(Head::new(Opcode::COPY, func[inst].source), [copy], [source])
    })
}
