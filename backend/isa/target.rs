//! Processors, and the choice of one with its options.

use std::fmt;
use std::ops::RangeInclusive;

use crate::reg::RegFile;
use crate::table::generated;

generated!("processors");

/// A set of features, with the bit of each at its number.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Default)]
pub(crate) struct Features(pub(crate) [u64; 2]);

impl Features {
    #[inline]
    fn has(self, feature: Feature) -> bool {
        self.0[feature as usize / 64] >> (feature as usize % 64) & 1 != 0
    }

    fn set(&mut self, feature: Feature, on: bool) {
        let word = &mut self.0[feature as usize / 64];
        let bit = 1 << (feature as usize % 64);
        *word = if on { *word | bit } else { *word & !bit };
    }

    #[inline]
    pub(crate) fn includes(self, other: Self) -> bool {
        other.0[0] & !self.0[0] | other.0[1] & !self.0[1] == 0
    }
}

/// The figures of one GPU. [`Target`] has the ones that depend on the wave size.
#[derive(Debug)]
pub struct Processor {
    /// Its name, such as `gfx942`.
    pub name: &'static str,
    /// Its `EF_AMDGPU_MACH` number in the flags of a code object.
    pub elf_machine: u8,
    /// Major, minor and stepping.
    pub version: [u8; 3],
    /// The version in the flags of a generic processor's code objects, and 0 for a real one.
    pub generic_version: u8,
    /// How many distinct SGPRs and literals one vector instruction can read.
    pub constant_bus_limit: u32,
    /// How many SGPRs an instruction can name.
    pub addressable_sgprs: u32,
    /// The most SGPRs that are allocated beyond those in use, for VCC, XNACK_MASK and FLAT_SCRATCH.
    pub extra_sgprs: u32,
    /// The most SGPRs that a wave can have, with those.
    pub most_sgprs: u32,
    /// The step in which the descriptor counts SGPRs, or 0 if it does not.
    pub sgpr_granule: u32,
    /// SGPR counts, ascending, each with the waves that a SIMD holds with up to that many. Empty if there is no limit.
    pub sgpr_occupancy: &'static [(u32, u32)],
    /// VGPRs for each lane of a SIMD, in wave64.
    pub vgpr_file: u32,
    /// The step in which the hardware allocates VGPRs, in wave64.
    pub vgpr_granule: u32,
    /// The step in which the descriptor counts VGPRs, in wave64.
    pub vgpr_descriptor_granule: u32,
    /// The most waves that a SIMD holds.
    pub max_waves_per_simd: u32,
    /// How many SIMDs share an LDS, unless [`Feature::CuMode`] halves them.
    pub simds_per_unit: u32,
    /// The most bytes of scratch memory for one lane.
    pub max_scratch_bytes: u32,
    /// The most user SGPRs of a kernel.
    pub max_user_sgprs: u32,
    /// The most work-items of a workgroup.
    pub max_workgroup_size: u32,
    /// The most bytes of LDS for one workgroup.
    pub lds_size: u32,
    /// The step in which LDS is allocated.
    pub lds_granule: u32,
    /// The bytes of LDS that four SIMDs share.
    pub lds_per_unit: u32,
    /// The immediate offsets of global and scratch instructions.
    pub global_offset: RangeInclusive<i32>,
    /// The immediate offsets of flat instructions.
    pub flat_offset: RangeInclusive<i32>,
    /// The immediate offsets of buffer instructions.
    pub buffer_offset: RangeInclusive<i32>,
    /// The immediate offsets of scalar memory instructions. Those through a descriptor take no negative ones.
    pub smem_offset: RangeInclusive<i32>,
    /// The bytes that one step of such an offset stands for in the instruction.
    pub smem_offset_unit: u32,
    /// The immediate offsets of LDS instructions with one address.
    pub lds_offset: RangeInclusive<i32>,
    /// A buffer resource starts with so many bits of its base address, and then has the stride.
    pub resource_base_bits: u32,
    /// The alignment to which the end of the code is padded.
    pub code_end_alignment: u32,
    /// How many bytes of padding follow that.
    pub code_end_padding: u32,
    /// The features that `--mattr` may turn on or off.
    pub options: &'static [Feature],
    index: u8,
    generation: u8,
    features: Features,
    members: &'static [u8],
    /// The features that a generic processor lacks and a member has.
    member_features: Features,
}

impl Processor {
    /// How many processors there are.
    pub const COUNT: usize = PROCESSOR_COUNT;

    /// Its position in [`Self::all`].
    #[inline]
    pub fn index(&self) -> usize {
        self.index.into()
    }

    /// How many numbered SGPRs a wave can use, whichever extra ones it needs.
    #[inline]
    pub fn usable_sgprs(&self) -> u32 {
        self.most_sgprs - self.extra_sgprs
    }

    /// Every processor, in the order of their versions. The generic ones come last.
    pub fn all() -> &'static [Processor] {
        &PROCESSORS
    }

    /// The processor with this name.
    pub fn from_name(name: &str) -> Option<&'static Processor> {
        PROCESSORS.iter().find(|processor| processor.name == name)
    }

    /// The processor with this `EF_AMDGPU_MACH` number.
    pub fn from_elf_machine(machine: u8) -> Option<&'static Processor> {
        PROCESSORS.iter().find(|processor| processor.elf_machine == machine)
    }

    /// The processors that run the code of a generic one. A real one has none.
    pub fn members(&self) -> impl Iterator<Item = &'static Processor> + use<> {
        self.members.iter().map(|&index| &PROCESSORS[usize::from(index)])
    }

    /// The processor with no option given.
    pub fn target(&self) -> Target {
        Target {
            features: self.features,
            given: Features::default(),
            processor: self.index,
            generation: self.generation,
        }
    }
}

/// Why a processor and its options name no target.
#[derive(Clone, PartialEq, Eq, Debug, thiserror::Error)]
pub enum TargetError {
    /// `defs/` has no such processor.
    #[error("unknown processor `{0}`{advice}", advice = advice_on_processor(.0))]
    UnknownProcessor(String),
    /// An option has no sign, or is not a feature's name.
    #[error("unknown feature `{0}`; write + or - and then one of {all}", all = list(OPTIONS.iter().map(|it| it.0)))]
    UnknownFeature(String),
    /// The processor is fixed the other way.
    #[error("{processor} does not support `{option}`")]
    Unsupported {
        /// The processor's name.
        processor: &'static str,
        /// The option as it was written.
        option: String,
    },
    /// The code of one processor is to run on another.
    #[error("code for {processor} does not run on {other}, only on {}", runners(.processor))]
    Foreign {
        /// The processor that the code is for.
        processor: &'static str,
        /// The other one.
        other: &'static str,
    },
}

fn runners(name: &str) -> String {
    let generic = Processor::from_name(name).filter(|processor| processor.generic_version > 0);
    generic.map_or(name.into(), |generic| list(generic.members().map(|member| member.name)))
}

fn advice_on_processor(unknown: &str) -> String {
    if unknown.starts_with("gfx60") {
        return "; gfx6 is not supported, because it has no HSA".into();
    }
    let names = || PROCESSORS.iter().map(|processor| processor.name);
    let guess = crate::spelling::suggestion(unknown, names());
    format!("{guess}{} processors are {}", if guess.is_empty() { "; the" } else { " The" }, list(names()))
}

fn list<'a>(names: impl Iterator<Item = &'a str>) -> String {
    names.collect::<Vec<_>>().join(", ")
}

impl Feature {
    /// The feature that `--mattr` calls by this name.
    pub fn from_attribute(name: &str) -> Option<Self> {
        OPTIONS.iter().find(|option| option.0 == name).map(|option| option.1)
    }

    /// The instructions or the encoding that `--mattr` turns off by this name.
    pub fn removable(name: &str) -> Option<Self> {
        REMOVABLE.iter().find(|row| row.0 == name).map(|row| row.1)
    }

    /// What `--mattr` calls the feature, if it is an option of any processor.
    pub fn attribute(self) -> Option<&'static str> {
        OPTIONS.iter().find(|option| option.1 == self).map(|option| option.0)
    }
}

/// A processor with its wave size and other options.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Target {
    pub(crate) features: Features,
    /// The options that were turned on or off, as opposed to left alone.
    given: Features,
    pub(crate) processor: u8,
    generation: u8,
}

/// A set of generations, with the bit of each at [its number](Target::generation).
pub(crate) type Generations = u32;

impl Target {
    /// How many sets of encodings there are.
    pub const GENERATIONS: usize = GENERATION_COUNT;

    /// `cpu` is a processor's name or a target id, such as `gfx942:xnack-`. `mattr` is a list such as
    /// `+wavefrontsize64,-xnack`, in which later entries win.
    pub fn new(cpu: &str, mattr: &str) -> Result<Self, TargetError> {
        let mut id = cpu.split(':');
        let name = id.next().unwrap_or_default();
        let mut target = Processor::from_name(name).ok_or_else(|| TargetError::UnknownProcessor(name.into()))?.target();
        for option in id {
            let on = option.strip_suffix('+').map(|name| (name, true));
            target = target.with_option(option, on.or(option.strip_suffix('-').map(|name| (name, false))))?;
        }
        for option in mattr.split(',').map(str::trim).filter(|option| !option.is_empty()) {
            let on = option.strip_prefix('+').map(|name| (name, true));
            target = target.with_option(option, on.or(option.strip_prefix('-').map(|name| (name, false))))?;
        }
        Ok(target)
    }

    fn with_option(mut self, text: &str, option: Option<(&str, bool)>) -> Result<Self, TargetError> {
        if let Some((name, false)) = option
            && let Some(feature) = Feature::removable(name)
        {
            self.features.set(feature, false);
            return Ok(self);
        }
        let known = option.and_then(|(name, on)| Some((Feature::from_attribute(name)?, on)));
        let (feature, on) = known.ok_or_else(|| TargetError::UnknownFeature(text.into()))?;
        let unsupported = || TargetError::Unsupported { processor: self.processor().name, option: text.into() };
        self.with(feature, on).ok_or_else(unsupported)
    }

    /// The target with an option turned on or off, or `None` if the processor is fixed the other way.
    pub fn with(mut self, feature: Feature, on: bool) -> Option<Self> {
        if !self.processor().options.contains(&feature) {
            // Where a workgroup cannot span two compute units, the mode makes no difference.
            return (self.has(feature) == on || feature == Feature::CuMode).then_some(self);
        }
        self.features.set(feature, on);
        match feature {
            Feature::Wave32 => self.features.set(Feature::Wave64, !on),
            Feature::Wave64 => self.features.set(Feature::Wave32, !on),
            Feature::Xnack | Feature::SramEcc => self.given.set(feature, true),
            _ => {}
        }
        Some(self)
    }

    /// Whether the feature holds. XNACK and SRAM ECC hold unless they are turned off, since code must allow for them.
    #[inline]
    pub fn has(self, feature: Feature) -> bool {
        self.features.has(feature)
    }

    /// Whether the feature holds on some processor that runs the target's code.
    #[inline]
    pub fn may_have(self, feature: Feature) -> bool {
        self.has(feature) || self.processor().member_features.has(feature)
    }

    /// The target that runs this one's code on a processor: its own, or a member if it is generic.
    pub fn running_on(self, other: &'static Processor) -> Result<Self, TargetError> {
        let own = self.processor();
        if other.index != own.index && !own.members.contains(&other.index) {
            return Err(TargetError::Foreign { processor: own.name, other: other.name });
        }
        let mut target = other.target();
        for &option in own.options.iter().filter(|&&it| self.given.has(it) || self.has(it) != own.features.has(it)) {
            target = target.with(option, self.has(option)).unwrap_or(target);
        }
        Ok(target)
    }

    /// How XNACK or SRAM ECC was set, or `None` if the code is to run either way.
    pub fn setting(self, feature: Feature) -> Option<bool> {
        self.given.has(feature).then(|| self.has(feature))
    }

    /// The processor's figures.
    #[inline]
    pub fn processor(self) -> &'static Processor {
        &PROCESSORS[usize::from(self.processor)]
    }

    /// The number of the processor's set of encodings, below [`Self::GENERATIONS`].
    #[inline]
    pub fn generation(self) -> usize {
        usize::from(self.generation)
    }

    /// The target id, such as `gfx942:xnack-`.
    pub fn name(self) -> String {
        self.to_string()
    }

    /// The number of lanes in a wave.
    #[inline]
    pub fn wave_size(self) -> u32 {
        if self.has(Feature::Wave64) { 64 } else { 32 }
    }

    /// VGPRs for each lane of a SIMD.
    #[inline]
    pub fn vgpr_file(self) -> u32 {
        self.processor().vgpr_file * 64 / self.wave_size()
    }

    /// The step in which the hardware allocates VGPRs.
    #[inline]
    pub fn vgpr_granule(self) -> u32 {
        self.processor().vgpr_granule * 64 / self.wave_size()
    }

    /// The most scratch memory of one lane.
    pub fn max_scratch_bytes(self) -> u32 {
        self.processor().max_scratch_bytes * 64 / self.wave_size()
    }

    /// The step in which the descriptor counts VGPRs.
    #[inline]
    pub fn vgpr_descriptor_granule(self) -> u32 {
        self.processor().vgpr_descriptor_granule * 64 / self.wave_size()
    }

    /// How many waves a SIMD holds if each has this many VGPRs, AGPRs included.
    pub fn waves_with_vgprs(self, vgprs: u32) -> u32 {
        let allocated = vgprs.max(1).next_multiple_of(self.vgpr_granule());
        (self.vgpr_file() / allocated).min(self.processor().max_waves_per_simd)
    }

    /// How many waves a SIMD holds if each has this many SGPRs, the extra ones included.
    pub fn waves_with_sgprs(self, sgprs: u32) -> u32 {
        let Processor { sgpr_occupancy: steps, max_waves_per_simd: most, .. } = *self.processor();
        let step = steps.iter().find(|step| sgprs <= step.0).or(steps.last());
        step.map_or(most, |step| step.1.min(most))
    }

    /// The multiple of units at which a register of `units` units must start.
    #[inline]
    pub fn alignment(self, file: RegFile, units: u16) -> u16 {
        crate::RegClass::in_file(file, units).alignment(self)
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.processor().name)?;
        for feature in [Feature::SramEcc, Feature::Xnack] {
            if let (Some(on), Some(name)) = (self.setting(feature), feature.attribute()) {
                write!(f, ":{name}{}", if on { '+' } else { '-' })?;
            }
        }
        Ok(())
    }
}

impl fmt::Debug for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{self} (wave{})", self.wave_size())
    }
}

#[cfg(test)]
mod tests {
    use super::{Feature, Processor, Target, TargetError};

    #[test]
    fn the_target_id_lists_what_was_set() {
        assert_eq!(Target::new("gfx942", "").unwrap().name(), "gfx942");
        let target = Target::new("gfx942:xnack+", "-xnack, +sramecc").unwrap();
        assert_eq!(target.name(), "gfx942:sramecc+:xnack-");
        assert!(!target.has(Feature::Xnack));
    }

    #[test]
    fn wave64_halves_the_register_file() {
        let narrow = Target::new("gfx1100", "").unwrap();
        let wide = Target::new("gfx1100", "+wavefrontsize64").unwrap();
        assert_eq!((narrow.wave_size(), narrow.vgpr_file(), narrow.vgpr_granule()), (32, 1536, 24));
        assert_eq!((wide.wave_size(), wide.vgpr_file(), wide.vgpr_granule()), (64, 768, 12));
        assert_eq!((narrow.waves_with_vgprs(96), narrow.waves_with_vgprs(97)), (16, 12));
    }

    #[test]
    fn sgprs_limit_occupancy_only_before_gfx10() {
        assert_eq!(Target::new("gfx900", "").unwrap().waves_with_sgprs(81), 9);
        assert_eq!(Target::new("gfx1030", "").unwrap().waves_with_sgprs(106), 16);
    }

    #[test]
    fn a_generic_processor_has_no_more_than_any_member() {
        for generic in Processor::all() {
            for member in generic.members() {
                let lacks =
                    |&opcode: &crate::Opcode| generic.target().supports(opcode) && !member.target().supports(opcode);
                assert_eq!(crate::Opcode::all().find(lacks), None, "{}", member.name);
                assert!(generic.lds_size <= member.lds_size, "{}", member.name);
                for waves in 1..=generic.max_waves_per_simd {
                    let vgprs = generic.target().vector_registers_for(waves);
                    assert!(member.target().waves_with_vgprs(vgprs) >= waves, "{} with {vgprs}", member.name);
                }
            }
        }
    }

    #[test]
    fn generic_code_runs_on_members_with_its_options() {
        let on = |name| {
            Target::new("gfx10-1-generic:xnack-", "+wavefrontsize64")?.running_on(Processor::from_name(name).unwrap())
        };
        assert_eq!(on("gfx1012"), Target::new("gfx1012:xnack-", "+wavefrontsize64"));
        let refusal = "code for gfx10-1-generic does not run on gfx1030, only on gfx1010, gfx1011, gfx1012, gfx1013";
        assert_eq!(on("gfx1030").unwrap_err().to_string(), refusal);
    }

    #[test]
    fn bad_choices_are_refused() {
        assert!(matches!(Target::new("gfx999", ""), Err(TargetError::UnknownProcessor(_))));
        assert!(Target::new("gfx600", "").unwrap_err().to_string().contains("gfx6 is not supported"));
        assert!(matches!(Target::new("gfx900", "xnack"), Err(TargetError::UnknownFeature(_))));
        assert!(matches!(Target::new("gfx900", "+wavefrontsize32"), Err(TargetError::Unsupported { .. })));
        assert!(Target::new("gfx900", "+wavefrontsize64").is_ok());
    }
}
