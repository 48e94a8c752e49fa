//! What a shader's register settings say.

use gcn_isa::Target;
use gcn_mc::emit::{Kernel, ShaderStage};
use gcn_mir::{Function, Shader, Stage};

/// Fits the description of a kernel to a function that is a shader, and gives its stage.
pub(super) fn adapt(func: &Function, kernel: &mut Kernel, target: Target) -> Option<ShaderStage> {
    let shader = func.attributes.shader?;
    let registers = func.resources.shader.unwrap_or_default();
    // The hardware writes the inputs whether or not they are read.
    let has_scratch_offset = func.resources.scratch_resource(target).is_some();
    let resources = &mut kernel.resources;
    resources.sgprs = resources.sgprs.max(u32::from(registers.input_sgprs) + u32::from(has_scratch_offset));
    resources.vgprs = resources.vgprs.max(registers.input_vgprs.into());
    // The driver knows how many of the arguments are user SGPRs.
    kernel.inputs.user_sgpr_count = shader.has_implicit_pointer.then(|| Shader::IMPLICIT_POINTER.dwords().into());
    Some(match shader.stage {
        Stage::Compute => ShaderStage::Compute,
        Stage::Vertex => ShaderStage::Vertex,
        Stage::Pixel => {
            ShaderStage::Pixel { placed_inputs: registers.placed_inputs, enabled_inputs: registers.enabled_inputs }
        }
    })
}
