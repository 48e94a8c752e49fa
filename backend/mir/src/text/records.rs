//! The properties of modules, symbols and functions, and the words for MIR's enums. A property has its field's name.

use gcn_isa::{Inputs, RegFile, System};

use super::lexer::Cursor;
use super::properties::{
    Field, Output, Property, Record, Word, read_fields, read_flags, record, words, write_fields, write_flags,
};
use crate::{
    Access, Alias, AliasScopes, Assembly, Attributes, Binding, Denormals, Global, KernelKind, Linkage, Module,
    OpenClArgument, Ordering, Parameter, Passing, Phase, Resources, Result, Scope, Shader, ShaderRegisters, Space,
    Stage, Symbol, SymbolData, Visibility,
};

record!(Module { system, code_object_version, features, opencl_version, printf_formats, aliases } except { symbols, functions, lines });
record!(SymbolData { linkage, visibility, is_equivalent, is_discardable, is_copy, is_retained, section } except {
    name,
    kind,
    is_defined,
    refusal,
    source
});
record!(Alias { name, symbol, offset, linkage, visibility });
record!(Global { space, bytes, align_log2, is_constant, is_barrier, contents, pointers });
record!(Assembly { text, bindings });
record!(Binding { is_scalar, is_early, is_half, tied, agpr });
record!(AliasScopes { within, apart });
record!(Denormals { flush_sources, flush_results, is_dynamic });
record!(OpenClArgument { type_name, base_type, access, qualifiers });
record!(Parameter {
    name,
    passing,
    bytes,
    align_log2,
    pointee_align_log2,
    access,
    no_alias,
    in_register,
    is_hidden,
    opencl
});
record!(Shader { stage, has_implicit_pointer, placed_inputs, has_no_color, has_depth, returns_whole_quads });
record!(ShaderRegisters {
    input_sgprs,
    input_vgprs,
    fixed_sgprs,
    fixed_vgprs,
    scratch_sgpr,
    live_sgpr,
    placed_inputs,
    enabled_inputs
});
record!(Attributes {
    shader,
    kind,
    align_log2,
    parameters,
    cpu,
    features,
    unused_inputs,
    hidden_bytes,
    workgroup_size,
    required_workgroup_size,
    max_workgroups,
    cluster_size,
    has_uniform_workgroups,
    waves_per_simd,
    max_sgprs,
    max_vgprs,
    denormals_f32,
    denormals_f16_f64,
    no_ieee_mode,
    no_dx10_clamp,
    always_inline,
    never_inline,
    reserved_lds_bytes,
    upper_address_bits,
    max_agprs,
    callees_need_no_agprs,
    dynamic_lds_bytes,
    assembly,
    alias_scopes,
} except { is_kernel });
record!(Resources {
    inputs,
    preloaded_words,
    lds_bytes,
    has_dynamic_lds,
    named_barriers,
    scratch_bytes,
    has_dynamic_stack,
    has_calls,
    has_indirect_calls,
    has_tail_call,
    sgprs,
    vgprs,
    agprs,
    sgpr_spills,
    vgpr_spills,
    most_lane_vgprs,
    long_jump_sgpr,
    shader
});

words!(Linkage { External = "external", Weak = "weak", Internal = "internal" });
words!(System { Hsa = "hsa", Mesa = "mesa", Unknown = "unknown" });
words!(Stage { Compute = "compute", Vertex = "vertex", Pixel = "pixel" });
words!(KernelKind { Normal = "normal", Init = "init", Fini = "fini" });
words!(Visibility { Default = "default", Hidden = "hidden", Protected = "protected" });
words!(Access { ReadWrite = "read_write", ReadOnly = "read_only", WriteOnly = "write_only", Untouched = "untouched" });
words!(RegFile { Scalar = "scalar", Vector = "vector", Accumulator = "accumulator" });
words!(Phase {
    Generic = "generic",
    Normalized = "normalized",
    Lowered = "lowered",
    Legalized = "legalized",
    Banked = "banked",
    Selected = "selected",
    Structurized = "structurized",
    Assigned = "assigned",
    Finalized = "finalized",
});
words!(Space {
    Flat = "flat",
    Global = "global",
    Region = "region",
    Local = "local",
    Constant = "constant",
    Private = "private",
    Constant32 = "constant32",
    BufferFat = "buffer_fat",
    Buffer = "buffer",
    BufferStrided = "buffer_strided",
});
words!(Ordering {
    NotAtomic = "not_atomic",
    Unordered = "unordered",
    Monotonic = "monotonic",
    Acquire = "acquire",
    Release = "release",
    AcquireRelease = "acq_rel",
    SequentiallyConsistent = "seq_cst",
});
words!(Scope {
    SingleThread = "singlethread",
    Wavefront = "wavefront",
    Workgroup = "workgroup",
    Agent = "agent",
    System = "system",
});

impl Property for Passing {
    fn write(&self, out: &mut Output) {
        match self {
            Self::Value => out.put("value"),
            Self::Pointer(space) => out.put(format_args!("pointer({})", space.word())),
            Self::InMemory => out.put("in_memory"),
        }
    }

    fn read(cursor: &mut Cursor) -> Result<Self> {
        if cursor.eat("pointer") {
            return cursor.in_parentheses(Space::read).map(Self::Pointer);
        }
        cursor.take("`value`, `pointer` or `in_memory`", |word| match word {
            "value" => Some(Self::Value),
            "in_memory" => Some(Self::InMemory),
            _ => None,
        })
    }
}

impl Property for Inputs {
    fn write(&self, out: &mut Output) {
        write_flags(*self, out);
    }

    fn read(cursor: &mut Cursor) -> Result<Self> {
        read_flags(cursor)
    }
}

/// Its symbol is none of the module's, so that the text must give one.
impl Default for Alias {
    fn default() -> Self {
        let (name, linkage, visibility) = Default::default();
        Self { name, symbol: Symbol::at(u32::MAX as usize - 1), offset: 0, linkage, visibility }
    }
}
