//! Keeps the VGPRs behind the result of a 16-bit gather inside the wave's allocation.
//!
//! gfx900 and gfx906 check the result's range as if its values had 32 bits. They write only the registers that it has.

use gcn_isa::hazards::Special;
use gcn_isa::{Flags, Modifier, Target};
use gcn_mir::Function;

use super::register_at;

/// Raises the function's count of VGPRs as far as its gathers need.
pub(super) fn cover_results(func: &mut Function, target: Target) {
    if !Special::GatherPastAllocation.exists_on(target) {
        return;
    }
    let mut needed = func.resources.vgprs;
    for inst in func.all_insts().filter(|&inst| func.opcode(inst).flags().contains(Flags::IMAGE)) {
        if func.opcode(inst).image_shape().is_some_and(|shape| shape.gathers)
            && func.modifier(inst, Modifier::D16).is_some()
            && let Some(result) = register_at(func.defs(inst), 0)
        {
            needed = needed.max(result.index() + result.dwords() + 2);
        }
    }
    func.resources.vgprs = needed.min(target.addressable_vgprs());
}
