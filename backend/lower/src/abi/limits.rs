//! Hands the limits on registers down from kernels to the functions that they call.

use gcn_isa::{Feature, Target};
use gcn_mir::{Attributes, Linkage, Module, Reach};

/// Lowers each function's limits until it fits every kernel that reaches it. `roots` has the reach of each kernel,
/// and of each function that other objects may call.
pub fn hand_down(module: &mut Module, roots: &[Reach], target: Target) {
    for reach in roots {
        let root = &module.functions[reach.functions[0]];
        let workgroup_size = root.attributes.max_workgroup_size(target);
        let is_exported = !root.attributes.is_kernel && module.symbols[root.symbol].linkage != Linkage::Internal;
        let most_vgprs = (is_exported || reach.has_foreign).then(|| vgprs_beside_agprs(&root.attributes, target));
        for &index in &reach.functions {
            let attributes = &mut module.functions[index].attributes;
            if let Some((_, most)) = &mut attributes.workgroup_size {
                *most = workgroup_size.max(*most);
            }
            attributes.max_vgprs = attributes.max_vgprs.into_iter().chain(most_vgprs.flatten()).min();
        }
    }
}

/// The VGPRs that leave room for the AGPRs of a function in another object, if that is a limit.
fn vgprs_beside_agprs(attributes: &Attributes, target: Target) -> Option<u32> {
    let [_, agprs] = attributes.foreign_registers(target);
    let room = target.vector_registers_for(attributes.waves_for_workgroup(target));
    (agprs > 0 && !target.has(Feature::SeparateAgprs)).then(|| room - agprs)
}
