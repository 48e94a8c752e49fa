//! What the compiler knows about a kernel, and the descriptor and metadata that follow from it.

use gcn_isa::{Feature, Target};

use crate::descriptor::{self, Descriptor, DescriptorError, DescriptorField as Field, Directives};
use crate::metadata::{Interface, Usage};

/// All that a kernel has besides its code.
#[derive(Clone, PartialEq, Eq, Debug, Default)]
pub struct Kernel {
    /// Its arguments, and the launches that it allows.
    pub interface: Interface,
    /// What it takes of the GPU.
    pub resources: Resources,
    /// What its waves start with.
    pub inputs: Inputs,
    /// How it computes with floating-point numbers.
    pub modes: FloatModes,
}

/// What a kernel takes of the GPU, together with all that it calls.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub struct Resources {
    /// One more than the highest numbered SGPR. The [`Inputs`] count as used.
    pub sgprs: u32,
    /// One more than the highest VGPR.
    pub vgprs: u32,
    /// One more than the highest AGPR.
    pub agprs: u32,
    /// Whether VCC is used.
    pub uses_vcc: bool,
    /// Whether FLAT_SCRATCH is used.
    pub uses_flat_scratch: bool,
    /// Bytes of LDS, without what the launch adds.
    pub lds_bytes: u32,
    /// How many named barriers it has.
    pub named_barriers: u32,
    /// Bytes of scratch memory for each lane.
    pub scratch_bytes: u32,
    /// Whether the stack may need more: there is recursion, an indirect call or an `alloca` of unknown size.
    pub dynamic_stack: bool,
    /// How many SGPRs were spilled. It is only reported.
    pub spilled_sgprs: u32,
    /// How many VGPRs were spilled. It is only reported.
    pub spilled_vgprs: u32,
}

/// The values that the hardware puts into a wave's registers. The enabled ones are packed from s0, in this order.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub struct Inputs {
    /// Four SGPRs. Not with [`Feature::ArchitectedFlatScratch`].
    pub private_segment_buffer: bool,
    /// Two SGPRs.
    pub dispatch_ptr: bool,
    /// Two SGPRs.
    pub queue_ptr: bool,
    /// Two SGPRs.
    pub kernarg_segment_ptr: bool,
    /// Two SGPRs.
    pub dispatch_id: bool,
    /// Two SGPRs. Not with [`Feature::ArchitectedFlatScratch`].
    pub flat_scratch_init: bool,
    /// One SGPR.
    pub private_segment_size: bool,
    /// How many dwords of the arguments are preloaded, one into each SGPR. Only with [`Feature::KernargPreload`].
    pub preload_dwords: u32,
    /// The first of those dwords.
    pub preload_offset: u32,
    /// The first system SGPR, where it is not simply the next one.
    pub user_sgpr_count: Option<u32>,
    /// One system SGPR for each of X, Y and Z, unless the ids are in trap temporaries.
    pub workgroup_ids: [bool; 3],
    /// One system SGPR.
    pub workgroup_info: bool,
    /// Scratch memory: without [`Feature::ArchitectedFlatScratch`], one system SGPR with the wave's offset. A kernel
    /// whose [`Resources`] have scratch memory gets it in any case.
    pub private_segment: bool,
    /// The last dimension whose work-item id the lanes get: 0 for X, up to 2 for Z.
    pub last_work_item_id: u32,
}

/// The initial value of the MODE register. Rounding is to the nearest even value.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct FloatModes {
    /// What happens to f32 denormals.
    pub f32_denormals: Denormals,
    /// What happens to f16 and f64 denormals.
    pub f16_f64_denormals: Denormals,
    /// Whether signalling NaNs are quieted and propagated, where the processor has the choice.
    pub ieee: bool,
    /// Whether clamping turns a NaN into 0, where the processor has the choice.
    pub dx10_clamp: bool,
}

impl Default for FloatModes {
    fn default() -> Self {
        Self { f32_denormals: Denormals::Keep, f16_f64_denormals: Denormals::Keep, ieee: true, dx10_clamp: true }
    }
}

/// Where denormals are replaced by zero.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Denormals {
    /// In sources and in results.
    Flush = 0,
    /// In results.
    FlushResults = 1,
    /// In sources.
    FlushSources = 2,
    /// Nowhere.
    Keep = 3,
}

impl Resources {
    /// The SGPRs that a wave is given for them, before rounding.
    pub fn total_sgprs(&self, target: Target) -> u32 {
        descriptor::allocated_sgprs(
            target,
            self.sgprs + descriptor::extra_sgprs(target, self.uses_vcc, self.uses_flat_scratch),
        )
    }

    /// The VGPRs and AGPRs together, before rounding.
    pub fn total_vgprs(&self, target: Target) -> u32 {
        descriptor::total_vgprs(target, self.vgprs, self.agprs)
    }
}

impl Kernel {
    /// The descriptor of this kernel, whose code has `code_bytes`.
    pub(super) fn descriptor(&self, target: Target, code_bytes: usize) -> Result<Descriptor, DescriptorError> {
        let Self { interface, resources, inputs, modes } = self;
        let has_scratch = inputs.private_segment || resources.scratch_bytes > 0 || resources.dynamic_stack;
        let prefetch = |field: Field| (field, descriptor::prefetch_size(target, code_bytes));
        let where_they_exist = [
            (Field::GroupSegmentFixedSize, resources.lds_bytes),
            (Field::PrivateSegmentFixedSize, resources.scratch_bytes),
            (Field::NamedBarrierCount, resources.named_barriers.div_ceil(4)),
            (Field::KernargSize, interface.kernarg_size),
            (Field::UsesDynamicStack, resources.dynamic_stack.into()),
            (Field::EnablePrivateSegment, has_scratch.into()),
            (Field::SystemSgprPrivateSegmentWavefrontOffset, has_scratch.into()),
            (Field::SystemSgprWorkgroupIdX, inputs.workgroup_ids[0].into()),
            (Field::NextFreeVgpr, resources.total_vgprs(target)),
            (Field::NextFreeSgpr, resources.sgprs),
            (Field::AccumOffset, descriptor::accum_offset(resources.vgprs)),
            (Field::ReserveVcc, resources.uses_vcc.into()),
            (Field::ReserveFlatScratch, resources.uses_flat_scratch.into()),
            (Field::FloatDenormMode32, modes.f32_denormals as u32),
            (Field::FloatDenormMode16And64, modes.f16_f64_denormals as u32),
            (Field::IeeeMode, modes.ieee.into()),
            (Field::Dx10Clamp, modes.dx10_clamp.into()),
            prefetch(Field::InstPrefSizeGfx11),
            prefetch(Field::InstPrefSizeGfx12),
        ];
        // Asking for one of these where it does not exist is an error: it would move the registers after it.
        let where_asked_for = [
            (Field::UserSgprPrivateSegmentBuffer, inputs.private_segment_buffer.into()),
            (Field::UserSgprDispatchPtr, inputs.dispatch_ptr.into()),
            (Field::UserSgprQueuePtr, inputs.queue_ptr.into()),
            (Field::UserSgprKernargSegmentPtr, inputs.kernarg_segment_ptr.into()),
            (Field::UserSgprDispatchId, inputs.dispatch_id.into()),
            (Field::UserSgprFlatScratchInit, inputs.flat_scratch_init.into()),
            (Field::UserSgprPrivateSegmentSize, inputs.private_segment_size.into()),
            (Field::UserSgprKernargPreloadLength, inputs.preload_dwords),
            (Field::UserSgprKernargPreloadOffset, inputs.preload_offset),
            (Field::UserSgprCount, inputs.user_sgpr_count.unwrap_or(0)),
            (Field::SystemSgprWorkgroupIdY, inputs.workgroup_ids[1].into()),
            (Field::SystemSgprWorkgroupIdZ, inputs.workgroup_ids[2].into()),
            (Field::SystemSgprWorkgroupInfo, inputs.workgroup_info.into()),
            (Field::SystemVgprWorkitemId, inputs.last_work_item_id),
        ];
        let mut directives = Directives::default();
        let existing = where_they_exist.into_iter().filter(|(field, _)| field.exists_on(target));
        for (field, value) in existing.chain(where_asked_for.into_iter().filter(|&(_, value)| value != 0)) {
            directives.set(field, value);
        }
        directives.build(target)
    }

    pub(super) fn usage(&self, target: Target, descriptor: &Descriptor) -> Usage {
        let resources = &self.resources;
        let mode = Field::WorkgroupProcessorMode;
        Usage {
            sgprs: resources.total_sgprs(target),
            vgprs: resources.total_vgprs(target),
            agprs: target.has(Feature::Agprs).then_some(resources.agprs),
            spilled_sgprs: resources.spilled_sgprs,
            spilled_vgprs: resources.spilled_vgprs,
            lds_bytes: resources.lds_bytes,
            scratch_bytes: resources.scratch_bytes,
            dynamic_stack: resources.dynamic_stack,
            wave_size: target.wave_size(),
            workgroup_processor_mode: mode.exists_on(target).then(|| descriptor.get(mode)),
        }
    }
}
