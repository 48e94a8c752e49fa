//! What a kernel takes of the GPU, and how many of its waves that lets run at once.

use std::fmt;

use gcn_isa::{Feature, Target};
use gcn_mc::emit::{Kernel, Resources};

/// What a kernel takes of the GPU. It displays as `gcn compile --report` prints it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct KernelReport {
    /// Its name.
    pub name: String,
    /// The GPU and its options.
    pub target: Target,
    /// Its registers and memory, with those of the functions that it calls.
    pub resources: Resources,
    /// The size of its own instructions.
    pub code_bytes: usize,
    /// How many waves share a SIMD when workgroups have the largest size that it allows, and the expected dynamic LDS.
    pub occupancy: u32,
    /// What keeps that from being higher.
    pub limit: Limit,
}

/// What bounds a kernel's occupancy.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Limit {
    /// A SIMD holds no more waves of any kernel.
    Hardware,
    /// The VGPRs and AGPRs.
    Vgprs,
    /// The SGPRs.
    Sgprs,
    /// The LDS.
    Lds,
}

impl KernelReport {
    pub(crate) fn new(name: &str, target: Target, kernel: &Kernel, dynamic_lds: u32, code_bytes: usize) -> Self {
        let resources = kernel.resources;
        let processor = target.processor();
        let lds_bytes = resources.lds_bytes.saturating_add(dynamic_lds);
        let bounds = [
            (processor.max_waves_per_simd, Limit::Hardware),
            (target.waves_with_vgprs(resources.total_vgprs(target)), Limit::Vgprs),
            (target.waves_with_sgprs(resources.total_sgprs(target)), Limit::Sgprs),
            (target.waves_with_lds(lds_bytes, kernel.interface.max_workgroup_size), Limit::Lds),
        ];
        let (occupancy, limit) = bounds.into_iter().min_by_key(|bound| bound.0).unwrap_or(bounds[0]);
        Self { name: name.into(), target, resources, code_bytes, occupancy, limit }
    }
}

impl Limit {
    /// How a report names it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Hardware => "hardware",
            Self::Vgprs => "VGPRs",
            Self::Sgprs => "SGPRs",
            Self::Lds => "LDS",
        }
    }
}

impl fmt::Display for KernelReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { name, target, resources, code_bytes, occupancy, limit } = self;
        writeln!(f, "{name} ({}, wave{})", target.processor().name, target.wave_size())?;
        writeln!(f, "  code       {code_bytes} bytes")?;
        writeln!(f, "  SGPRs      {}, {} spilled", resources.total_sgprs(*target), resources.spilled_sgprs)?;
        writeln!(f, "  VGPRs      {}, {} spilled", resources.vgprs, resources.spilled_vgprs)?;
        if target.has(Feature::Agprs) {
            writeln!(f, "  AGPRs      {}", resources.agprs)?;
        }
        writeln!(f, "  LDS        {} bytes", resources.lds_bytes)?;
        let stack = if resources.dynamic_stack { ", and a dynamic stack" } else { "" };
        writeln!(f, "  scratch    {} bytes a lane{stack}", resources.scratch_bytes)?;
        let most = target.processor().max_waves_per_simd;
        writeln!(f, "  occupancy  {occupancy} of {most} waves a SIMD, limited by {}", limit.name())
    }
}
