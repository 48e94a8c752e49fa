//! The software that loads compiled code, as a target triple names it.

/// The third part of a triple.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub enum System {
    /// HSA, which runs kernels.
    #[default]
    Hsa,
    /// Mesa, which runs shaders, and gives each an address before its arguments.
    Mesa,
    /// None. Shaders are then for Mesa too, but do without that address. Kernels are for HSA.
    Unknown,
}

impl System {
    /// The symbols whose values start the scratch resource of a shader that gets no address before its arguments.
    pub const SCRATCH_SYMBOLS: [&str; 2] = ["SCRATCH_RSRC_DWORD0", "SCRATCH_RSRC_DWORD1"];

    /// The system of a triple or of a target id. `None` if it is another one.
    pub fn of_triple(triple: &str) -> Option<Self> {
        match triple.split('-').nth(2).unwrap_or("") {
            "amdhsa" => Some(Self::Hsa),
            "mesa3d" => Some(Self::Mesa),
            "" | "unknown" => Some(Self::Unknown),
            _ => None,
        }
    }

    /// Its triple in full.
    pub fn triple(self) -> &'static str {
        match self {
            Self::Hsa => "amdgcn-amd-amdhsa",
            Self::Mesa => "amdgcn-mesa-mesa3d",
            Self::Unknown => "amdgcn-unknown-unknown",
        }
    }
}
