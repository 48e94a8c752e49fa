//! Gives a number of 16 bits only half a VGPR, where its definition and all its users can choose either half.

use gcn_isa::{Feature, Flags, Modifier, SourceMods, Target, Type};
use gcn_mir::{Function, Inst, InstFlags, Operand};

/// Makes each such value an `i16`. Requires selected SSA.
pub fn narrow_values(func: &mut Function, target: Target) {
    if !target.has(Feature::RealTrue16) {
        return;
    }
    let can_choose = |inst: Inst| {
        let is_dpp = |operand: &Operand| matches!(operand, Operand::Modifier(Modifier::DppCtrl | Modifier::Dpp8, _));
        func.opcode(inst).flags() & (Flags::VALU | Flags::PACKED) == Flags::VALU
            && !func[inst].flags.contains(InstFlags::WHOLE_WAVE)
            && !func.uses(inst).iter().any(is_dpp)
    };
    let makes_half = |&inst: &Inst| {
        func.opcode(inst).can_write_upper_half()
            && func.operands(inst).len() == func.opcode(inst).operands().len()
            && func.defs(inst)[0].mods().is_empty()
            && can_choose(inst)
    };
    let candidates: Vec<_> = func.all_insts().filter(makes_half).flat_map(|inst| func.results(inst)).collect();
    if candidates.is_empty() {
        return;
    }
    let mut needs_word = func.value_table(false);
    for inst in func.all_insts() {
        let infos =
            func.opcode(inst).operands().get(func.defs(inst).len()..).filter(|_| can_choose(inst)).unwrap_or(&[]);
        for (index, source) in func.uses(inst).iter().enumerate() {
            let takes_half = infos.get(index).is_some_and(|info| {
                info.ty.bits() == 16 && info.tied.is_none() && (info.mods - source.mods()).contains(SourceMods::HIGH)
            });
            if let Some(value) = source.as_value() {
                needs_word[value] |= !takes_half;
            }
        }
    }
    for value in candidates.into_iter().filter(|value| !needs_word[*value]) {
        func.set_type(value, Type::I16);
    }
}
