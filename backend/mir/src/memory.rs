//! What an instruction says about the memory that it touches.

/// Where a pointer points. The discriminants are LLVM's address spaces.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Default)]
pub enum Space {
    /// Global, local or private memory, told apart at run time.
    #[default]
    Flat = 0,
    /// Device memory.
    Global = 1,
    /// The GDS.
    Region = 2,
    /// The LDS, which a workgroup shares.
    Local = 3,
    /// Device memory that does not change while the kernel runs.
    Constant = 4,
    /// A lane's scratch memory.
    Private = 5,
    /// Constant memory behind a 32-bit pointer.
    Constant32 = 6,
    /// A buffer resource and an offset.
    BufferFat = 7,
    /// A buffer resource.
    Buffer = 8,
    /// A buffer resource, an index and an offset.
    BufferStrided = 9,
}

impl Space {
    /// Every space, in the order of their numbers.
    pub const ALL: [Self; 10] = {
        use Space::{Buffer, BufferFat, BufferStrided, Constant, Constant32, Flat, Global, Local, Private, Region};
        [Flat, Global, Region, Local, Constant, Private, Constant32, BufferFat, Buffer, BufferStrided]
    };

    /// The width of a pointer, which MIR holds as an integer.
    pub const fn pointer_bits(self) -> u32 {
        match self {
            Self::Flat | Self::Global | Self::Constant => 64,
            Self::Region | Self::Local | Self::Private | Self::Constant32 => 32,
            Self::Buffer => 128,
            Self::BufferFat => 160,
            Self::BufferStrided => 192,
        }
    }

    /// The width of the offsets that are added to a pointer. A buffer resource takes none.
    pub const fn offset_bits(self) -> Option<u32> {
        match self {
            Self::Buffer => None,
            Self::BufferFat | Self::BufferStrided => Some(32),
            _ => Some(self.pointer_bits()),
        }
    }

    /// The bits of a null pointer. Zero is a valid address in the LDS and in scratch memory.
    pub const fn null(self) -> u64 {
        if matches!(self, Self::Local | Self::Private | Self::Region) { u32::MAX as u64 } else { 0 }
    }

    /// Whether pointers into the two spaces can reach the same bytes.
    pub fn may_overlap(self, other: Self) -> bool {
        let is_apart = |space| matches!(space, Self::Region | Self::Local | Self::Private);
        self == other || self == Self::Flat || other == Self::Flat || !(is_apart(self) || is_apart(other))
    }
}

/// LLVM's atomic orderings.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Debug, Default)]
#[allow(missing_docs)]
pub enum Ordering {
    #[default]
    NotAtomic,
    Unordered,
    Monotonic,
    Acquire,
    Release,
    AcquireRelease,
    SequentiallyConsistent,
}

/// Which work-items an atomic operation or a fence synchronizes with.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Debug, Default)]
#[allow(missing_docs)]
pub enum Scope {
    SingleThread,
    Wavefront,
    Workgroup,
    Agent,
    #[default]
    System,
}

bitflags::bitflags! {
    /// Promises and demands about an access.
    #[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Default)]
    pub struct MemoryFlags: u16 {
        /// It must happen exactly as written.
        const VOLATILE = 1 << 0;
        /// The data is unlikely to be used again.
        const NONTEMPORAL = 1 << 1;
        /// Nothing writes these bytes between the kernel's start and this load.
        const NOT_CLOBBERED = 1 << 2;
        /// Nothing writes these bytes while the kernel runs.
        const INVARIANT = 1 << 3;
        /// It orders its own address space only.
        const ONE_SPACE = 1 << 4;
        /// A fence that need not order the LDS.
        const SKIPS_LOCAL = 1 << 5;
        /// A fence that need not order global memory.
        const SKIPS_GLOBAL = 1 << 6;
        /// An atomic operation that is not on fine-grained memory.
        const NOT_FINE_GRAINED = 1 << 7;
        /// An atomic operation that is not on another device's memory.
        const NOT_REMOTE = 1 << 8;
        /// An atomic operation that may flush denormals whatever the mode.
        const ANY_DENORMALS = 1 << 9;
        /// A flat access that is not to private memory.
        const NOT_PRIVATE = 1 << 10;
        /// A call whose callee does not touch the caller's frame, so that it may be a jump.
        const TAIL = 1 << 11;
        /// A call that must be a jump.
        const MUST_TAIL = 1 << 12;
        /// It is in the alias scope of Triton's asynchronous copies to the LDS.
        const ASYNC_COPY = 1 << 13;
        /// It touches nothing that an access in that scope does.
        const APART_FROM_COPIES = 1 << 14;
        /// A load to the LDS that the program waits for itself, by marks.
        const AWAITED_BY_MARKS = 1 << 15;
    }
}

/// The type that C's or C++'s rules say an access has, as far as it tells accesses apart. Zero stands for any.
///
/// The top bit is the language, and the others are a hash of the type's name. So it means the same in every module.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Default)]
pub struct TypeClass(pub u8);

impl TypeClass {
    /// The class of the type with this name, and of the types that refine it.
    pub fn new(name: &str, is_c_plus_plus: bool) -> Self {
        let hash = name.bytes().fold(0, |hash, byte| (hash * 31 + u32::from(byte)) % 127);
        Self(u8::from(is_c_plus_plus) << 7 | (hash as u8 + 1))
    }

    /// Whether accesses of the two classes never touch the same object.
    pub fn is_apart_from(self, other: Self) -> bool {
        self.0 != 0 && other.0 != 0 && self != other && self.0 >> 7 == other.0 >> 7
    }
}

/// The alias scopes of an access, with a bit for each scope of its function.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub struct AliasScopes {
    /// Those that it is in.
    pub within: u64,
    /// Those whose accesses it touches nothing of.
    pub apart: u64,
}

/// A memory access or a fence. Selection hands it on to the machine instruction.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Default)]
pub struct Memory {
    /// Where the address points.
    pub space: Space,
    /// The address is a multiple of two to this power.
    pub align_log2: u8,
    /// How it is ordered with other accesses.
    pub ordering: Ordering,
    /// With whom, if it is atomic.
    pub scope: Scope,
    /// Everything else.
    pub flags: MemoryFlags,
    /// The type in the source language.
    pub type_class: TypeClass,
    /// Its place among the function's [alias scopes](crate::Attributes::alias_scopes), from one. Zero if it has none.
    pub scopes: u8,
}

impl Memory {
    /// An ordinary access.
    pub fn plain(space: Space, align_log2: u8) -> Self {
        Self { space, align_log2, ..Self::default() }
    }

    /// The same access, `bytes` further on.
    pub fn offset_by(self, bytes: u32) -> Self {
        Self { align_log2: self.align_log2.min(bytes.trailing_zeros() as u8), ..self }
    }

    /// The same access, with only those promises about aliasing that another one makes too.
    pub fn joined_with(self, other: Self) -> Self {
        Self {
            type_class: if self.type_class == other.type_class { self.type_class } else { TypeClass::default() },
            scopes: if self.scopes == other.scopes { self.scopes } else { 0 },
            ..self
        }
    }

    /// Whether it is neither volatile nor atomic, and so may be moved, split or dropped.
    #[inline]
    pub fn is_simple(self) -> bool {
        self.ordering == Ordering::NotAtomic && !self.flags.contains(MemoryFlags::VOLATILE)
    }

    /// Whether a load gives the same value wherever it stands.
    #[inline]
    pub fn is_invariant(self) -> bool {
        let is_constant = matches!(self.space, Space::Constant | Space::Constant32);
        self.is_simple() && (is_constant || self.flags.contains(MemoryFlags::INVARIANT))
    }
}
