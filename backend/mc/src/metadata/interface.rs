//! What a kernel's caller must know about it: its arguments, and the launches that it allows.

/// Defines an enum whose variants the metadata spells as words.
macro_rules! words {
    ($(#[$doc:meta])* $name:ident { $($(#[$attribute:meta])* $variant:ident = $word:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Default)]
        pub enum $name {
            $($(#[$attribute])* #[doc = concat!("`", $word, "`")] $variant,)*
        }

        impl $name {
            /// Its spelling in metadata.
            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $word,)* }
            }

            /// The value that is spelled so.
            pub fn from_name(name: &str) -> Option<Self> {
                match name { $($word => Some(Self::$variant),)* _ => None }
            }
        }
    };
}

words! {
    /// What the runtime puts into an argument.
    ValueKind {
        #[default]
        ByValue = "by_value",
        GlobalBuffer = "global_buffer",
        DynamicSharedPointer = "dynamic_shared_pointer",
        Sampler = "sampler",
        Image = "image",
        Pipe = "pipe",
        Queue = "queue",
        HiddenBlockCountX = "hidden_block_count_x",
        HiddenBlockCountY = "hidden_block_count_y",
        HiddenBlockCountZ = "hidden_block_count_z",
        HiddenGroupSizeX = "hidden_group_size_x",
        HiddenGroupSizeY = "hidden_group_size_y",
        HiddenGroupSizeZ = "hidden_group_size_z",
        HiddenRemainderX = "hidden_remainder_x",
        HiddenRemainderY = "hidden_remainder_y",
        HiddenRemainderZ = "hidden_remainder_z",
        HiddenGlobalOffsetX = "hidden_global_offset_x",
        HiddenGlobalOffsetY = "hidden_global_offset_y",
        HiddenGlobalOffsetZ = "hidden_global_offset_z",
        HiddenGridDims = "hidden_grid_dims",
        HiddenNone = "hidden_none",
        HiddenPrintfBuffer = "hidden_printf_buffer",
        HiddenHostcallBuffer = "hidden_hostcall_buffer",
        HiddenMultigridSyncArg = "hidden_multigrid_sync_arg",
        HiddenHeapV1 = "hidden_heap_v1",
        HiddenDefaultQueue = "hidden_default_queue",
        HiddenCompletionAction = "hidden_completion_action",
        HiddenDynamicLdsSize = "hidden_dynamic_lds_size",
        HiddenPrivateBase = "hidden_private_base",
        HiddenSharedBase = "hidden_shared_base",
        HiddenQueuePtr = "hidden_queue_ptr",
    }
}

impl ValueKind {
    /// Whether the runtime adds the argument by itself.
    pub fn is_hidden(self) -> bool {
        self.name().starts_with("hidden_")
    }
}

words! {
    /// The memory that a pointer argument points into.
    AddressSpace {
        #[default]
        Generic = "generic",
        Global = "global",
        Region = "region",
        Local = "local",
        Constant = "constant",
        Private = "private",
    }
}

words! {
    /// What a kernel does to the memory behind an argument.
    Access {
        ReadOnly = "read_only",
        WriteOnly = "write_only",
        #[default]
        ReadWrite = "read_write",
    }
}

words! {
    /// When a kernel runs: on request, or when the code object is loaded or unloaded.
    KernelKind {
        #[default]
        Normal = "normal",
        Init = "init",
        Fini = "fini",
    }
}

/// One argument of a kernel, explicit or hidden.
#[derive(Clone, PartialEq, Eq, Debug, Default)]
pub struct Argument {
    /// Its offset in the kernarg segment.
    pub offset: u32,
    /// Its size in bytes.
    pub size: u32,
    /// What the runtime puts there.
    pub kind: ValueKind,
    /// Its name in the source.
    pub name: Option<String>,
    /// Its type in the source.
    pub type_name: Option<String>,
    /// What a pointer points into.
    pub address_space: Option<AddressSpace>,
    /// The alignment of the LDS that a [`ValueKind::DynamicSharedPointer`] gets.
    pub pointee_align: Option<u32>,
    /// The access that the source declares.
    pub access: Option<Access>,
    /// The access that the compiler found.
    pub actual_access: Option<Access>,
    /// Whether the source says `const`.
    pub is_const: bool,
    /// Whether the source says `restrict`.
    pub is_restrict: bool,
    /// Whether the source says `volatile`.
    pub is_volatile: bool,
    /// Whether the source says `pipe`.
    pub is_pipe: bool,
}

/// A kernel's arguments, and the launches that it allows.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Interface {
    /// The explicit arguments, then the hidden ones.
    pub arguments: Vec<Argument>,
    /// The size of the kernarg segment.
    pub kernarg_size: u32,
    /// The alignment of the kernarg segment.
    pub kernarg_align: u32,
    /// The most work-items in a workgroup.
    pub max_workgroup_size: u32,
    /// The only workgroup size that is allowed.
    pub required_workgroup_size: Option<[u32; 3]>,
    /// The workgroup size that the source expects.
    pub workgroup_size_hint: Option<[u32; 3]>,
    /// The most workgroups in each dimension.
    pub max_workgroups: [Option<u32>; 3],
    /// The workgroups of a cluster in each dimension, if the kernel is launched in clusters of one shape.
    pub cluster_size: Option<[u32; 3]>,
    /// Whether the grid must be a multiple of the workgroup size.
    pub uniform_workgroup_size: bool,
    /// The source language, such as `OpenCL C`.
    pub language: Option<String>,
    /// Its major and minor version.
    pub language_version: Option<[u32; 2]>,
    /// OpenCL's `vec_type_hint`.
    pub vector_type_hint: Option<String>,
    /// The symbol through which other kernels enqueue it.
    pub device_enqueue_symbol: Option<String>,
    /// When it runs.
    pub kind: KernelKind,
}

impl Default for Interface {
    /// No arguments, and any launch.
    fn default() -> Self {
        Self {
            arguments: Vec::new(),
            kernarg_size: 0,
            kernarg_align: 4,
            max_workgroup_size: 1024,
            required_workgroup_size: None,
            workgroup_size_hint: None,
            max_workgroups: [None; 3],
            cluster_size: None,
            uniform_workgroup_size: false,
            language: None,
            language_version: None,
            vector_type_hint: None,
            device_enqueue_symbol: None,
            kind: KernelKind::Normal,
        }
    }
}
