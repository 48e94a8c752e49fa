//! What a function's author says about it and about its parameters.

use gcn_isa::eval::{has_denormal, moves_bits};
use gcn_isa::{Inputs, Operator, Target, Type};

use crate::Space;

/// What happens to denormal numbers.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub struct Denormals {
    /// Sources are read as zero.
    pub flush_sources: bool,
    /// Results become zero.
    pub flush_results: bool,
    /// Either may happen all the same, since the mode is whatever the caller's is.
    pub is_dynamic: bool,
}

impl Denormals {
    /// Whether a source or a result may be flushed.
    pub fn may_flush(self) -> bool {
        self.flush_sources || self.flush_results || self.is_dynamic
    }

    /// Whether code for this mode is right as a part of a function in another.
    pub fn suits(self, caller: Self) -> bool {
        self.is_dynamic || self == caller
    }
}

/// When the runtime launches a kernel.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub enum KernelKind {
    /// When the program asks.
    #[default]
    Normal,
    /// When it loads the code object.
    Init,
    /// When it unloads it.
    Fini,
}

/// How a parameter is passed.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub enum Passing {
    /// As a value that is not a pointer.
    #[default]
    Value,
    /// As a pointer.
    Pointer(Space),
    /// In memory, of which the function sees the address: `byref` in a kernel, `byval` elsewhere.
    InMemory,
}

/// What a function does with the memory behind a pointer.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
#[allow(missing_docs)]
pub enum Access {
    #[default]
    ReadWrite,
    ReadOnly,
    WriteOnly,
    Untouched,
}

/// What OpenCL's `kernel_arg_*` metadata says of an argument. A string is empty where it says nothing.
#[derive(Clone, PartialEq, Eq, Debug, Default)]
pub struct OpenClArgument {
    /// The type as written, such as `float4*`.
    pub type_name: String,
    /// The type with typedefs resolved, such as `image2d_t`.
    pub base_type: String,
    /// `read_only`, `write_only`, `read_write` or `none`.
    pub access: String,
    /// Words out of `const`, `restrict`, `volatile` and `pipe`.
    pub qualifiers: String,
}

/// One parameter as the source declares it. `G_ARGUMENT` reads it, or a part of an aggregate.
#[derive(Clone, PartialEq, Eq, Debug, Default)]
pub struct Parameter {
    /// The name that the metadata gives it. Empty if it has none.
    pub name: String,
    /// How it is passed.
    pub passing: Passing,
    /// Its size in memory, padding included. For [`Passing::InMemory`], that of the memory.
    pub bytes: u32,
    /// Its alignment in memory, as a power of two.
    pub align_log2: u8,
    /// The alignment of what a pointer points at, as a power of two.
    pub pointee_align_log2: u8,
    /// What the function does through a pointer.
    pub access: Access,
    /// No other pointer reaches the same memory.
    pub no_alias: bool,
    /// It is wanted in scalar registers.
    pub in_register: bool,
    /// It is one of the runtime's hidden arguments, named as a parameter so that it can be preloaded.
    pub is_hidden: bool,
    /// OpenCL's description of it.
    pub opencl: Option<Box<OpenClArgument>>,
}

impl Parameter {
    /// A number or a vector, with the size and the alignment that LLVM gives it.
    pub fn value(name: &str, ty: Type) -> Self {
        let bytes = ty.bits().div_ceil(8).next_power_of_two();
        Self { name: name.into(), bytes, align_log2: bytes.ilog2() as u8, ..Self::default() }
    }

    /// A pointer. Its value is an integer of [`Space::pointer_bits`].
    pub fn pointer(name: &str, space: Space) -> Self {
        Self { passing: Passing::Pointer(space), ..Self::value(name, Type::int(space.pointer_bits())) }
    }
}

/// The signature and the attributes of a function.
#[derive(Clone, PartialEq, Eq, Debug, Default)]
pub struct Attributes {
    /// Whether the hardware starts it. That holds for shaders too.
    pub is_kernel: bool,
    /// What kind of shader it is, if it is one.
    pub shader: Option<crate::Shader>,
    /// When it does.
    pub kind: KernelKind,
    /// The least alignment of its code, as a power of two.
    pub align_log2: u8,
    /// Its parameters.
    pub parameters: Vec<Parameter>,
    /// The processor that it asks for. Empty if it names none.
    pub cpu: String,
    /// The features that it asks for, as in `--mattr`.
    pub features: String,
    /// The inputs that `amdgpu-no-*` attributes say it does without.
    pub unused_inputs: Inputs,
    /// The size of the hidden arguments, if not the usual one.
    pub hidden_bytes: Option<u32>,
    /// The least and the most work-items in a workgroup.
    pub workgroup_size: Option<(u32, u32)>,
    /// The only shape that a workgroup may have.
    pub required_workgroup_size: Option<[u32; 3]>,
    /// The most workgroups that a grid may have along each axis.
    pub max_workgroups: Option<[u32; 3]>,
    /// The workgroups of a cluster along each axis. Zeros promise that there is none, and 1024s that there is one.
    pub cluster_size: Option<[u32; 3]>,
    /// Whether the grid is a whole number of workgroups.
    pub has_uniform_workgroups: bool,
    /// The least and the most waves that should share a SIMD.
    pub waves_per_simd: Option<(u32, u32)>,
    /// The most SGPRs that it may use.
    pub max_sgprs: Option<u32>,
    /// The most VGPRs that it may use.
    pub max_vgprs: Option<u32>,
    /// The denormal mode of `float`.
    pub denormals_f32: Denormals,
    /// The denormal mode of `half` and `double`.
    pub denormals_f16_f64: Denormals,
    /// Whether IEEE mode is off, so that signalling NaNs pass through.
    pub no_ieee_mode: bool,
    /// Whether clamping passes NaN through in place of making it zero.
    pub no_dx10_clamp: bool,
    /// Whether calls of it should be replaced with its body.
    pub always_inline: bool,
    /// Whether they must not be.
    pub never_inline: bool,
    /// The bytes of LDS that are taken before any variable is placed.
    pub reserved_lds_bytes: u32,
    /// The upper half of the addresses that 32-bit pointers to constant memory stand for.
    pub upper_address_bits: u32,
    /// The most AGPRs that it may use.
    pub max_agprs: Option<u32>,
    /// Whether the functions that it calls do without AGPRs.
    pub callees_need_no_agprs: bool,
    /// The LDS that launches are expected to add. The code is right with any amount.
    pub dynamic_lds_bytes: u32,
    /// Its statements of inline assembly.
    pub assembly: Vec<crate::Assembly>,
    /// What [`Memory::scopes`](crate::Memory::scopes) refers to.
    pub alias_scopes: Vec<crate::AliasScopes>,
}

impl Attributes {
    /// The scopes of an access.
    pub fn scopes_of(&self, memory: crate::Memory) -> crate::AliasScopes {
        self.alias_scopes.get(usize::from(memory.scopes).wrapping_sub(1)).copied().unwrap_or_default()
    }

    /// The number by which an access refers to these scopes. Once the numbers have run out it says nothing.
    pub fn number_scopes(&mut self, scopes: crate::AliasScopes) -> u8 {
        let known = self.alias_scopes.iter().position(|&known| known == scopes);
        let Ok(number) = u8::try_from(known.unwrap_or(self.alias_scopes.len()) + 1) else { return 0 };
        if known.is_none() {
            self.alias_scopes.push(scopes);
        }
        number
    }

    /// The workgroups of a cluster along each axis, if launches have clusters of one shape.
    pub fn fixed_cluster_size(&self) -> Option<[u32; 3]> {
        self.cluster_size.filter(|size| size.iter().all(|count| (1..1024).contains(count)))
    }

    /// The most work-items in a workgroup.
    pub fn max_workgroup_size(&self, target: Target) -> u32 {
        let limit = target.processor().max_workgroup_size;
        // Vertices and pixels come a wave at a time.
        let is_one_wave = self.shader.is_some_and(|shader| shader.stage != crate::Stage::Compute);
        self.workgroup_size.map_or(if is_one_wave { target.wave_size() } else { limit }, |(_, most)| most.min(limit))
    }

    /// The most work-items along one axis of a workgroup.
    pub fn most_work_items(&self, axis: usize, target: Target) -> u32 {
        self.required_workgroup_size.map_or(self.max_workgroup_size(target), |sizes| sizes[axis])
    }

    /// The denormal mode of a floating-point type. `bfloat` is computed in single precision.
    pub fn denormals(&self, ty: Type) -> Denormals {
        if matches!(ty.scalar(), Type::F16 | Type::F64) { self.denormals_f16_f64 } else { self.denormals_f32 }
    }

    /// The result of an operation on constants in this function. `None` also where the denormal mode has a say in it.
    pub fn fold(&self, operator: Operator, sources: &[u64]) -> Option<u64> {
        let result = operator.fold(sources)?;
        let may_be_flushed =
            |ty: Type, bits: u64| ty.is_float() && self.denormals(ty).may_flush() && has_denormal(ty, bits);
        // Sources of a fixed type are exponents, conditions and the like.
        let operands = &operator.opcode.operands()[operator.opcode.def_count()..];
        let mut numbers = sources.iter().zip(operands).filter(|(_, operand)| operand.ty == Type::VOID);
        let depends_on_mode =
            numbers.any(|(&bits, _)| may_be_flushed(operator.ty, bits)) || may_be_flushed(operator.result, result);
        (!depends_on_mode || moves_bits(operator.opcode)).then_some(result)
    }

    /// The VGPRs and the AGPRs that the functions of other objects may use when this kernel calls them.
    ///
    /// LLVM gives such a function a quarter of the file: all of it in VGPRs if it promises to do without AGPRs, and
    /// else half of each. A kernel with large workgroups has room for only one kind, and expects its own. Separate
    /// AGPRs cost nothing beside the VGPRs.
    pub fn foreign_registers(&self, target: Target) -> [u32; 2] {
        let most = target.vgprs_for(Self::default().waves_for_workgroup(target)).max(Self::LEAST_FOREIGN_VGPRS);
        let is_separate = target.has(gcn_isa::Feature::SeparateAgprs);
        if is_separate
            || !target.has(gcn_isa::Feature::Agprs)
            || self.callees_need_no_agprs
            || self.max_agprs == Some(0)
        {
            let vgprs = Self::LEAST_FOREIGN_VGPRS.min(target.vgprs_for(self.waves_for_workgroup(target)));
            return [vgprs, if is_separate { vgprs } else { 0 }];
        }
        let has_room = target.vector_registers_for(self.waves_for_workgroup(target)) >= most + most / 2;
        [if has_room { most } else { most / 2 }, most / 2]
    }

    /// What LLVM assumes of a callee that it cannot see.
    const LEAST_FOREIGN_VGPRS: u32 = 128;

    /// How many AGPRs fit beside all the VGPRs that the function may have.
    pub fn agpr_budget(&self, target: Target) -> u32 {
        let waves = self.least_waves_per_simd(target);
        if target.has(gcn_isa::Feature::SeparateAgprs) {
            return target.vgprs_for(waves);
        }
        let spare = target.vector_registers_for(waves) - target.vgprs_for(waves);
        if target.has(gcn_isa::Feature::Agprs) { self.max_agprs.map_or(spare, |most| most.min(spare)) } else { 0 }
    }

    /// The fewest waves that must fit on one SIMD: enough for a whole workgroup, and as many as are asked for.
    pub fn least_waves_per_simd(&self, target: Target) -> u32 {
        let asked = self.waves_per_simd.map_or(1, |(least, _)| least);
        self.waves_for_workgroup(target).max(asked.min(target.processor().max_waves_per_simd))
    }

    /// The most waves on one SIMD that are of any use, for a kernel with so much LDS of its own.
    pub fn most_waves_per_simd(&self, target: Target, lds_bytes: u32) -> u32 {
        let lds_bytes = lds_bytes.saturating_add(self.dynamic_lds_bytes);
        let with_lds = target.waves_with_lds(lds_bytes, self.max_workgroup_size(target));
        with_lds.min(target.processor().max_waves_per_simd).max(self.least_waves_per_simd(target))
    }

    /// The waves that one SIMD must hold for a whole workgroup to be resident.
    pub fn waves_for_workgroup(&self, target: Target) -> u32 {
        let waves = self.max_workgroup_size(target).div_ceil(target.wave_size() * target.simds_per_workgroup());
        waves.clamp(1, target.processor().max_waves_per_simd)
    }
}
