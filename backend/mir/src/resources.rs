//! What a function needs from the hardware and the runtime.

use gcn_isa::{Convention, Inputs, Reg, RegFile, Target};

/// Filled in as the passes learn it. A kernel's descriptor and metadata are made from it.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub struct Resources {
    /// What it finds in registers when it starts.
    pub inputs: Inputs,
    /// How many words of its arguments a kernel finds in the SGPRs after the other user ones.
    pub preloaded_words: u16,
    /// The LDS that its variables take, in bytes.
    pub lds_bytes: u32,
    /// Whether it uses LDS whose size the launch decides.
    pub has_dynamic_lds: bool,
    /// The highest number of a named barrier that it, or a function that it calls, may use.
    pub named_barriers: u8,
    /// The scratch memory of one lane, in bytes.
    pub scratch_bytes: u32,
    /// Whether it has allocas whose size or number is not fixed.
    pub has_dynamic_stack: bool,
    /// Whether it calls any function.
    pub has_calls: bool,
    /// Whether it calls one through a pointer.
    pub has_indirect_calls: bool,
    /// Whether it ends with a jump to another function, which is no call as far as its own frame goes.
    pub has_tail_call: bool,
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
    /// How many VGPRs may hold spilled SGPRs in their lanes, if that is limited. The others go to scratch memory.
    pub most_lane_vgprs: Option<u16>,
    /// The first of two SGPRs that hold nothing at any branch, and that a long jump may overwrite.
    pub long_jump_sgpr: Option<u16>,
    /// The fixed registers of a shader.
    pub shader: Option<crate::ShaderRegisters>,
}

impl Resources {
    /// The sizes of the runs of SGPRs that assignment leaves unused: for copies and long jumps, to save exec in, and
    /// for a far offset into the frame.
    pub const TEMPORARY_SGPRS: [u16; 3] = [2, 2, 1];
    /// The VGPRs that it leaves unused: to move a spilled word, and to open a cycle of copies.
    pub const TEMPORARY_VGPRS: u32 = 2;

    /// Whether a register may be one of those temporaries. Where there are calls, it is one that nobody has to save.
    pub fn suits_temporary(&self, is_kernel: bool, reg: Reg) -> bool {
        is_kernel && !self.has_calls || !Convention::is_preserved(reg)
    }

    /// Whether a VGPR may hold spilled SGPRs in its lanes.
    pub fn suits_lanes(&self, is_kernel: bool, reg: Reg) -> bool {
        if self.has_calls { Convention::is_preserved(reg) } else { self.suits_temporary(is_kernel, reg) }
    }

    /// The SGPRs that a long jump may overwrite.
    pub fn long_jump_pair(&self) -> Option<Reg> {
        self.long_jump_sgpr.filter(|&first| first < Reg::VCC.index()).map(|first| Reg::new(RegFile::Scalar, first, 2))
    }

    /// The resource of scratch memory, where that is a buffer. A shader has its arguments in the usual place.
    pub fn scratch_resource(&self, target: Target) -> Option<Reg> {
        let usual = target.convention().scratch_resource()?;
        Some(self.shader.map_or(usual, |shader| Reg::new(RegFile::Scalar, shader.scratch_sgpr, usual.dwords())))
    }

    /// Where a shader's prologue leaves the lanes that it started with, if it then activates whole quads.
    pub fn first_lanes(&self, target: Target) -> Option<Reg> {
        Some(Reg::new(RegFile::Scalar, self.shader?.live_sgpr?, target.exec().dwords()))
    }

    /// The SGPRs that hold the scratch resource and the stack, and are never allocated.
    pub fn reserved_sgprs(&self, is_kernel: bool, target: Target) -> impl Iterator<Item = Reg> + use<> {
        let stack = (!is_kernel || self.moves_stack_pointer()).then_some(Convention::STACK_POINTER);
        [self.scratch_resource(target), stack, (!is_kernel).then_some(Convention::FRAME_POINTER)].into_iter().flatten()
    }

    /// The register in which a kernel finds one of its inputs. Preloaded arguments push the system SGPRs up.
    pub fn register_of(&self, input: Inputs, target: Target) -> Option<Reg> {
        let reg = self.inputs.register_of(input, target)?;
        let is_system =
            reg.file() == RegFile::Scalar && reg.is_numbered() && reg.index() >= self.inputs.user_sgpr_count(target);
        Some(if is_system { Reg::new(reg.file(), reg.index() + self.preloaded_words, reg.dwords()) } else { reg })
    }

    /// Whether the stack pointer must point beyond the frame.
    pub fn moves_stack_pointer(&self) -> bool {
        self.has_calls || self.has_dynamic_stack
    }

    /// The register that points at the frame of a callable function.
    pub fn frame_register(&self) -> Reg {
        if self.moves_stack_pointer() { Convention::FRAME_POINTER } else { Convention::STACK_POINTER }
    }
}
