//! What a function needs from the hardware and the runtime.

use gcn_isa::Inputs;

/// Filled in as the passes learn it. A kernel's descriptor and metadata are made from it.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub struct Resources {
    /// What it finds in registers when it starts.
    pub inputs: Inputs,
    /// The LDS that its variables take, in bytes.
    pub lds_bytes: u32,
    /// Whether it uses LDS whose size the launch decides.
    pub has_dynamic_lds: bool,
    /// The scratch memory of one lane, in bytes.
    pub scratch_bytes: u32,
    /// One more than the highest numbered SGPR that it uses.
    pub sgprs: u16,
    /// One more than the highest VGPR that it uses.
    pub vgprs: u16,
    /// One more than the highest AGPR that it uses.
    pub agprs: u16,
    /// How many SGPRs were spilled.
    pub sgpr_spills: u32,
    /// How many VGPRs were spilled.
    pub vgpr_spills: u32,
}
