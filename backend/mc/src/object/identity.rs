//! How an object says what it is for: the ABI version, the ELF flags and the target id.

use ::object::elf;
use gcn_isa::{Feature, Processor, Target};

/// The only triple that code objects are made for.
pub const TRIPLE: &str = "amdgcn-amd-amdhsa";

pub(super) const OS_ABI: elf::OsAbi = elf::OsAbi(64);

/// The features that the flags record, with the shift of their two bits.
const SETTINGS: [(Feature, u32); 2] = [(Feature::Xnack, 8), (Feature::SramEcc, 10)];
const ANY: u32 = 1;
const OFF: u32 = 2;
const ON: u32 = 3;
const GENERIC_VERSION_SHIFT: u32 = 24;

/// The version of the HSA code object ABI.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug, Default)]
pub enum CodeObjectVersion {
    /// Read and assembled, but never compiled for.
    V4 = 4,
    /// Lays hidden arguments out at fixed offsets.
    V5 = 5,
    /// Adds generic processors.
    #[default]
    V6 = 6,
}

impl CodeObjectVersion {
    /// The version with this number.
    pub fn from_number(number: u32) -> Option<Self> {
        [Self::V4, Self::V5, Self::V6].into_iter().find(|&version| version as u32 == number)
    }

    /// Checks that it has a way to name the target.
    pub fn check_for(self, target: Target) -> Result<(), String> {
        let processor = target.processor();
        if processor.generic_version > 0 && self < Self::V6 {
            return Err(format!("{} needs code object version 6, and this is version {}", processor.name, self as u32));
        }
        Ok(())
    }

    /// The `amdhsa.version` of its metadata.
    pub fn metadata_version(self) -> [u32; 2] {
        [1, if self == Self::V4 { 1 } else { 2 }]
    }

    pub(super) fn abi_version(self) -> u8 {
        self as u8 - 2
    }

    pub(super) fn from_ident(ident: &elf::Ident) -> Result<Self, String> {
        if ident.os_abi != OS_ABI {
            return Err(format!("the file is not for HSA; compile it for the triple {TRIPLE}"));
        }
        let number = u32::from(ident.abi_version) + 2;
        Self::from_number(number).ok_or_else(|| format!("code object version {number} is not supported, only 4 to 6"))
    }
}

/// The target id in full, such as `amdgcn-amd-amdhsa--gfx942:xnack-`.
pub fn target_id(target: Target) -> String {
    format!("{TRIPLE}--{target}")
}

/// The processor with its settings in a target id. LLVM 23 spells the triple as `amdgpu9.42-amd-amdhsa-unknown`.
pub fn processor_of_id(id: &str) -> Option<&str> {
    let (architecture, rest) = id.split_once("-amd-amdhsa-")?;
    let is_known = architecture == "amdgcn" || architecture.starts_with("amdgpu");
    rest.trim_start_matches("unknown").strip_prefix('-').filter(|_| is_known)
}

pub(super) fn flags_of(target: Target) -> u32 {
    let setting = |&(feature, shift): &(Feature, u32)| match target.setting(feature) {
        None => u32::from(target.has(feature)) * (ANY << shift),
        Some(false) => OFF << shift,
        Some(true) => ON << shift,
    };
    let processor = target.processor();
    u32::from(processor.elf_machine)
        | u32::from(processor.generic_version) << GENERIC_VERSION_SHIFT
        | SETTINGS.iter().map(setting).sum::<u32>()
}

/// The target that ELF flags describe.
pub(super) fn target_of(flags: u32) -> Result<Target, String> {
    let machine = flags as u8;
    let processor = Processor::from_elf_machine(machine);
    let processor =
        processor.ok_or_else(|| format!("the code object is for an unsupported processor ({machine:#x})"))?;
    SETTINGS.iter().try_fold(processor.target(), |target, &(feature, shift)| match flags >> shift & 3 {
        setting @ (OFF | ON) => target.with(feature, setting == ON).ok_or_else(|| {
            format!(
                "the code object needs `{}`, which {} lacks",
                feature.attribute().unwrap_or_default(),
                processor.name
            )
        }),
        _ => Ok(target),
    })
}
