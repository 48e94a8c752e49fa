//! What sets a graphics shader apart from a kernel.

use gcn_isa::{Reg, RegFile};

/// The place of a shader in the graphics pipeline.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub enum Stage {
    /// `amdgpu_cs`.
    #[default]
    Compute,
    /// `amdgpu_vs`.
    Vertex,
    /// `amdgpu_ps`.
    Pixel,
}

/// What a shader's author says about it.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub struct Shader {
    /// Its stage.
    pub stage: Stage,
    /// Whether an address comes before its arguments, as with the triple `amdgcn-mesa-mesa3d`.
    pub has_implicit_pointer: bool,
    /// The pixel inputs that have their VGPRs even if they are not read: `InitialPSInputAddr`.
    pub placed_inputs: u32,
    /// Whether the hardware expects no export of a colour from it.
    pub has_no_color: bool,
    /// Whether the hardware expects an export of the depth.
    pub has_depth: bool,
    /// Whether the VGPRs that it returns are read in the helper lanes too.
    pub returns_whole_quads: bool,
}

impl Shader {
    /// Where the address before the arguments is.
    pub const IMPLICIT_POINTER: Reg = Reg::new(RegFile::Scalar, 0, 2);
}

/// The registers through which a shader meets the hardware and its epilog. Lowering the ABI chooses them.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub struct ShaderRegisters {
    /// How many SGPRs it starts with. The next one has the wave's offset into scratch memory, where that is a buffer.
    pub input_sgprs: u16,
    /// How many VGPRs it starts with.
    pub input_vgprs: u16,
    /// One more than the highest SGPR that has a fixed purpose.
    pub fixed_sgprs: u16,
    /// The same for VGPRs.
    pub fixed_vgprs: u16,
    /// The first SGPR of the scratch resource, if the processor has one.
    pub scratch_sgpr: u16,
    /// Where the prologue leaves the first lanes, if it then activates whole quads.
    pub live_sgpr: Option<u16>,
    /// The pixel inputs that have VGPRs.
    pub placed_inputs: u32,
    /// Those of them that the hardware must fill in.
    pub enabled_inputs: u32,
}
