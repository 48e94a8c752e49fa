//! Finds shorter spellings that depend on the registers that were assigned.
//!
//! An instruction that accumulates in place gets its short form, which VOPD can also pair. Two moves into the words of
//! an aligned pair become one, and so do the spills of neighbouring words.

use gcn_isa::{Addressing, Feature, MemoryOp, Modifier, Opcode, Reg, RegFile, Target, Type, is_inline_constant};
use gcn_mir::{Function, Inst, Operand};

/// Shrinks the instructions of a function.
pub fn shrink_instructions(func: &mut Function, target: Target) {
    for block in func.blocks() {
        let mut insts = std::mem::take(&mut func[block].insts);
        for &inst in insts.iter() {
            accumulate_in_place(func, inst, target);
        }
        insts.dedup_by(|&mut second, &mut first| {
            join_moves(func, first, second, target).or_else(|| join_spills(func, first, second, target)).is_some()
        });
        func[block].insts = insts;
    }
    // The text of inline assembly may use registers in ways that its instructions do not show.
    if func.attributes.assembly.is_empty() {
        for block in func.blocks() {
            crate::compares::compare_into_exec(func, block, target);
        }
    }
}

fn accumulate_in_place(func: &mut Function, inst: Inst, target: Target) {
    let is_vgpr = |operand: Operand| operand.as_reg().is_some_and(|reg| reg.file() == RegFile::Vector);
    if let Some(short) = func.opcode(inst).in_place().filter(|&short| target.supports(short))
        && let [result, a, b, addend] = *func.operands(inst)
        && result == addend
        && (a.mods() | b.mods() | addend.mods()).is_empty()
        && (is_vgpr(a) || is_vgpr(b))
    {
        func[inst].opcode = short;
        // The short encoding needs a VGPR as its second source.
        if !is_vgpr(b) {
            func.uses_mut(inst).swap(0, 1);
        }
    }
}

/// Makes `first` do the work of both, if it can.
fn join_moves(func: &mut Function, first: Inst, second: Inst, target: Target) -> Option<()> {
    let wide = match (func.opcode(first), func.opcode(second)) {
        (Opcode::S_MOV_B32, Opcode::S_MOV_B32) => Opcode::S_MOV_B64,
        (Opcode::V_MOV_B32, Opcode::V_MOV_B32) if target.supports(Opcode::V_MOV_B64) => Opcode::V_MOV_B64,
        _ => return None,
    };
    let (&[to_low, low], &[to_high, high]) = (func.operands(first), func.operands(second)) else { return None };
    let result = pair(to_low, to_high)?;
    let source = match low.as_imm().zip(high.as_imm()).map(|(low, high)| high << 32 | low & 0xffff_ffff) {
        None => pair(low, high)?,
        Some(bits) if is_inline_constant(target, Type::I64, bits) => Operand::wide_imm(bits)?,
        Some(bits) if target.has(Feature::WideLiterals) => func.wide_literal(bits),
        Some(_) => return None,
    };
    func.operands_mut(first).copy_from_slice(&[result, source]);
    func[first].opcode = wide;
    Some(())
}

/// The same for accesses to the frame, of which the second is of one word.
fn join_spills(func: &mut Function, first: Inst, second: Inst, target: Target) -> Option<()> {
    let (op, data, vector) = match func.opcode(second) {
        Opcode::SCRATCH_LOAD_B32 => (MemoryOp::Load, 0, 1),
        Opcode::SCRATCH_STORE_B32 => (MemoryOp::Store, 1, 0),
        _ => return None,
    };
    let ours = func.operands(first);
    let theirs = func.operands(second);
    let reg = ours.get(data)?.as_reg()?;
    let next = theirs[data].as_reg()?;
    let sized =
        |words: u16| target.memory_opcode(Addressing::Scratch, op, Type::I32.with_lanes(words.into()), data == 0);
    let offset = |inst| func.modifier(inst, Modifier::Offset).unwrap_or(0);
    let joined = Reg::new(reg.file(), reg.index(), reg.dwords() + 1);
    let are_neighbours = sized(reg.dwords()) == Some(func.opcode(first))
        && [ours[vector], theirs[vector], ours[2]] == [Operand::Off, Operand::Off, theirs[2]]
        && func[first].memory == func[second].memory
        && func[first].memory.is_simple()
        && offset(second) == offset(first) + 4 * i32::from(reg.dwords())
        && next == joined.part(reg.unit_count(), 2)
        && joined.first_unit().is_multiple_of(target.alignment(joined.file(), joined.unit_count()));
    func[first].opcode = are_neighbours.then(|| sized(joined.dwords()))??;
    func.operands_mut(first)[data] = joined.into();
    Some(())
}

/// The aligned pair whose words these are.
fn pair(low: Operand, high: Operand) -> Option<Operand> {
    if [low, high] == [Reg::VCC_LO, Reg::VCC_HI].map(Operand::from) {
        return Some(Reg::VCC.into());
    }
    let reg = low.as_reg().filter(|reg| reg.is_numbered() && reg.index() % 2 == 0)?;
    let word = |offset| Operand::from(Reg::new(reg.file(), reg.index() + offset, 1));
    ([low, high] == [word(0), word(1)]).then(|| Reg::new(reg.file(), reg.index(), 2).into())
}
