//! Keeps the amount of a 64-bit shift out of the last VGPR of a wave's allocation, where CDNA misreads it.
//!
//! The fix uses other registers, so it comes before waits are placed.

use gcn_isa::hazards::{Groups, Special};
use gcn_isa::{Opcode, Reg, RegFile, Target};
use gcn_mir::{Function, Head, Inst, Operand};

use crate::machine::{DWORDS, dwords, registers};

/// Moves the amount of every shift that could be misread.
pub(crate) fn move_shift_amounts(func: &mut Function, target: Target) {
    if !Special::ShiftAmountInLastVgpr.exists_on(target) && !Special::ShiftAmountInLastVgprGfx94.exists_on(target) {
        return;
    }
    let granule = target.vgpr_granule() as u16;
    let ends_granule = |func: &Function, inst| {
        let amount = func.uses(inst).first()?.as_reg()?;
        let is_shift = target.role(func.opcode(inst)).groups.contains(Groups::WIDE_SHIFTS);
        (is_shift && amount.file() == RegFile::Vector && (amount.index() + 1) % granule == 0).then_some(amount)
    };
    if !func.all_insts().any(|inst| ends_granule(func, inst).is_some()) {
        return;
    }
    // The allocation surely goes on if the function uses the next register.
    let mut is_used = [false; DWORDS];
    for reg in func.all_insts().flat_map(|inst| registers(func.operands(inst))) {
        is_used[dwords(reg)].fill(true);
    }
    for block in func.blocks() {
        let mut insts = Vec::with_capacity(func[block].insts.len());
        for inst in std::mem::take(&mut func[block].insts) {
            match ends_granule(func, inst) {
                Some(amount) if !is_used[dwords(amount).end] => shift_from_elsewhere(func, inst, amount, &mut insts),
                _ => insts.push(inst),
            }
        }
        func.put_insts(block, &mut insts);
    }
}

fn shift_from_elsewhere(func: &mut Function, shift: Inst, amount: Reg, out: &mut Vec<Inst>) {
    let source = func[shift].source;
    let result = func.defs(shift)[0].as_reg().expect("a shift has a result");
    if func.uses(shift)[1].as_reg() != Some(result) {
        let free = result.part(0, 2);
        out.extend([func.new_inst(Head::new(Opcode::V_MOV_B32, source), [free], [amount]), shift]);
        func.uses_mut(shift)[0] = free.into();
        return;
    }

    // No register is free. For the time of the shift, the amount's pair trades places with another.
    let home = Reg::new(RegFile::Vector, amount.index() - 1, 2);
    let away = Reg::new(RegFile::Vector, if result.index() == 0 { 2 } else { 0 }, 2);
    let moved = if result == home { 0..4 } else { 2..4 };
    let exchange = |func: &mut Function, out: &mut Vec<Inst>| {
        for [ours, theirs] in moved.clone().step_by(2).map(|unit| [home.part(unit, 2), away.part(unit, 2)]) {
            out.push(swap(func, ours, theirs, source));
        }
    };
    exchange(func, out);
    for operand in func.operands_mut(shift).iter_mut().filter(|operand| operand.as_reg() == Some(home)) {
        *operand = away.into();
    }
    func.uses_mut(shift)[0] = away.part(2, 2).into();
    out.push(shift);
    exchange(func, out);
}

fn swap(func: &mut Function, first: Reg, second: Reg, source: u32) -> Inst {
    let tied = Opcode::V_SWAP_B32.operands()[2..].iter().map(|info| if info.tied == Some(0) { first } else { second });
    func.new_inst(Head::new(Opcode::V_SWAP_B32, source), [first, second], tied.map(Operand::from))
}
