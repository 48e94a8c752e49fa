//! How an object says what it is for: the ABI version, the ELF flags and the target id.

use ::object::elf;
use gcn_isa::{Feature, Processor, System, Target};

use super::Object;

/// The triple of the code objects that hold kernels.
pub const TRIPLE: &str = "amdgcn-amd-amdhsa";

const OS_ABIS: [(System, u8); 3] = [(System::Hsa, 64), (System::Mesa, 66), (System::Unknown, 0)];

/// The features that the flags record, with the shift of their two bits.
const SETTINGS: [(Feature, u32); 2] = [(Feature::Xnack, 8), (Feature::SramEcc, 10)];
const ANY: u32 = 1;
const OFF: u32 = 2;
const ON: u32 = 3;
const FIRST_SETTING_BIT: u32 = 8;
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
}

impl Object {
    /// The OS ABI, its version and the flags of the ELF header.
    pub(super) fn identity(&self) -> (elf::OsAbi, u8, u32) {
        let os_abi = elf::OsAbi(OS_ABIS.iter().find(|row| row.0 == self.system).map_or(0, |row| row.1));
        if self.system == System::Hsa {
            return (os_abi, self.version as u8 - 2, flags_of(self.target));
        }
        // Elsewhere each feature has one bit, which is set unless it is off.
        let bits = SETTINGS.iter().zip(FIRST_SETTING_BIT..).map(|(it, bit)| u32::from(self.target.has(it.0)) << bit);
        (os_abi, 0, u32::from(self.target.processor().elf_machine) | bits.sum::<u32>())
    }

    /// An empty object for what an ELF header says.
    pub(super) fn with_identity(ident: &elf::Ident, flags: u32) -> Result<Self, String> {
        let system = OS_ABIS.iter().find(|row| row.1 == ident.os_abi.0).map(|row| row.0);
        let system =
            system.ok_or_else(|| format!("the file is not for HSA or Mesa; compile it for the triple {TRIPLE}"))?;
        if system != System::Hsa {
            let any = target_of(flags & u32::from(u8::MAX))?;
            let cleared = SETTINGS.iter().zip(FIRST_SETTING_BIT..).filter(|(_, bit)| flags >> bit & 1 == 0);
            let target = cleared.fold(any, |target, (it, _)| target.with(it.0, false).unwrap_or(target));
            return Ok(Self { system, ..Self::new(target, CodeObjectVersion::default()) });
        }
        let number = u32::from(ident.abi_version) + 2;
        let version = CodeObjectVersion::from_number(number)
            .ok_or_else(|| format!("code object version {number} is not supported, only 4 to 6"))?;
        Ok(Self::new(target_of(flags)?, version))
    }

    /// Its target id in full, with the triple of its system.
    pub fn target_id(&self) -> String {
        format!("{}--{}", self.system.triple(), self.target)
    }
}

/// The target id in full, such as `amdgcn-amd-amdhsa--gfx942:xnack-`.
pub fn target_id(target: Target) -> String {
    format!("{TRIPLE}--{target}")
}

/// The processor with its settings in a target id. LLVM 23 spells the triple as `amdgpu9.42-amd-amdhsa-unknown`.
pub fn processor_of_id(id: &str) -> Option<&str> {
    let (architecture, rest) =
        ["-amd-amdhsa-", "-mesa-mesa3d-", "-unknown-unknown-"].into_iter().find_map(|system| id.split_once(system))?;
    let is_known = architecture == "amdgcn" || architecture.starts_with("amdgpu");
    rest.trim_start_matches("unknown").strip_prefix('-').filter(|_| is_known)
}

fn flags_of(target: Target) -> u32 {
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
fn target_of(flags: u32) -> Result<Target, String> {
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
