//! The kernel descriptor, and its relation to the `.amdhsa_` directives in both directions.
//!
//! `defs/descriptor.td` has the fields. What is here is the arithmetic between them: register counts become granules,
//! and the enabled user SGPRs a total.

pub use gcn_isa::DescriptorField;
use gcn_isa::DescriptorField as Field;
use gcn_isa::{Feature, Target};

/// AGPRs start at a multiple of this many VGPRs.
const ACCUM_GRANULE: u32 = 4;
/// How many VGPRs, or AGPRs, an instruction can name.
const ADDRESSABLE_VGPRS: u32 = 256;

/// The bytes from which the hardware starts a kernel's waves.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Descriptor([u8; Self::SIZE]);

impl Descriptor {
    /// Firmware that preloads arguments skips this many bytes of a kernel, in which that loads them itself.
    pub const PRELOAD_ENTRY_OFFSET: u64 = 256;
    /// Its size, and its alignment.
    pub const SIZE: usize = 64;
    /// The alignment of a kernel's first instruction.
    pub const ENTRY_ALIGNMENT: u64 = 256;
    /// Where it holds the distance from itself to the kernel's first instruction.
    pub const ENTRY_OFFSET_AT: usize = 16;

    /// The descriptor with these bytes.
    pub fn from_bytes(bytes: [u8; Self::SIZE]) -> Self {
        Self(bytes)
    }

    /// The descriptor that has as many registers as a shader with this setting of `RSRC1`.
    pub fn of_shader(target: Target, rsrc1: u32) -> Self {
        let mut descriptor = Self([0; _]);
        descriptor.put(Field::VgprBlocks, rsrc1);
        descriptor.put(Field::WavefrontSize32, target.has(Feature::Wave32).into());
        // It does not say where AGPRs start, so all are VGPRs.
        descriptor.put(Field::AccumBlocks, Field::AccumBlocks.max_value());
        descriptor
    }

    /// Its bytes.
    pub fn as_bytes(&self) -> &[u8; Self::SIZE] {
        &self.0
    }

    fn word(&self, bit: usize) -> u32 {
        u32::from_le_bytes(self.0.as_chunks().0[bit / 32])
    }

    /// The bits of a field, whichever processor has it. A directive that is not stored reads as 0.
    pub fn get(&self, field: Field) -> u32 {
        field.first_bit().map_or(0, |bit| self.word(bit) >> (bit % 32) & field.max_value())
    }

    /// The settings of the registers `COMPUTE_PGM_RSRC1` and `COMPUTE_PGM_RSRC2`.
    pub(crate) fn program_resources(&self) -> [u32; 2] {
        [Field::VgprBlocks, Field::UserSgprCount].map(|member| member.first_bit().map_or(0, |bit| self.word(bit)))
    }

    /// The word that these fields are in, without its others.
    pub(crate) fn only(&self, fields: &[Field]) -> u32 {
        fields.iter().filter_map(|&field| Some(self.get(field) << (field.first_bit()? % 32))).sum()
    }

    /// Stores a value that fits into a field that is 0.
    fn put(&mut self, field: Field, value: u32) {
        if let Some(bit) = field.first_bit() {
            self.0.as_chunks_mut().0[bit / 32] = (self.word(bit) | value << (bit % 32)).to_le_bytes();
        }
    }

    /// The distance from the descriptor to the kernel's first instruction. It is 0 until the object is linked.
    pub fn entry_offset(&self) -> i64 {
        i64::from_le_bytes(self.0.as_chunks().0[Self::ENTRY_OFFSET_AT / 8])
    }

    /// What the user SGPRs hold: each enabled field, with its first SGPR and their number.
    pub fn user_sgprs(&self) -> impl Iterator<Item = (Field, u32, u32)> {
        let counts = Field::ALL.into_iter().map(|field| (field, field.user_sgprs() * self.get(field)));
        counts.filter(|&(_, count)| count > 0).scan(0, |next, (field, count)| {
            *next += count;
            Some((field, *next - count, count))
        })
    }

    /// How many user SGPRs the wave starts with.
    pub fn user_sgpr_count(&self, target: Target) -> u32 {
        self.get(Field::UserSgprCount) & most_user_sgprs(target)
    }

    /// How many VGPRs each lane owns, with the AGPRs that share their file.
    pub fn vgpr_count(&self, target: Target) -> u32 {
        (self.get(Field::VgprBlocks) + 1) * self.vgpr_granule(target)
    }

    /// How many SGPRs the wave owns, with those reserved for VCC and the like where the descriptor counts them.
    pub fn sgpr_count(&self, target: Target) -> u32 {
        match target.processor().sgpr_granule {
            0 => target.processor().addressable_sgprs,
            granule => (self.get(Field::SgprBlocks) + 1) * granule,
        }
    }

    /// The VGPR that is AGPR 0, where there are AGPRs.
    pub fn accum_offset(&self, target: Target) -> Option<u32> {
        Field::AccumBlocks.exists_on(target).then(|| (self.get(Field::AccumBlocks) + 1) * ACCUM_GRANULE)
    }

    fn vgpr_granule(&self, target: Target) -> u32 {
        target.processor().vgpr_descriptor_granule << self.get(Field::WavefrontSize32)
    }

    /// Directives that give this descriptor but for its entry offset, or `None` if it has bits that no directive sets.
    ///
    /// A descriptor rounds its register counts up. The metadata's SGPR and VGPR `counts` are used if they agree with it.
    pub fn directives(&self, target: Target, counts: Option<(u32, u32)>) -> Option<Directives> {
        let mut directives = Directives::default();
        for field in Field::ALL.into_iter().filter(|it| it.exists_on(target) && it.directive().is_some()) {
            directives.0[field as usize] = field.first_bit().map(|_| self.get(field));
        }
        directives.0[Field::AccumOffset as usize] = self.accum_offset(target);
        let mut wanted = *self;
        wanted.0[Self::ENTRY_OFFSET_AT..][..8].fill(0);
        let rounded = (self.sgpr_count(target), self.vgpr_count(target));
        let candidates = counts.into_iter().chain([rounded]).flat_map(|counts| [(counts, true), (counts, false)]);
        candidates.into_iter().find_map(|((sgprs, vgprs), reserve)| {
            let mut directives = directives.clone();
            let numbered = sgprs.saturating_sub(extra_sgprs(target, reserve, reserve));
            directives.set(Field::NextFreeSgpr, numbered.min(target.processor().addressable_sgprs));
            directives.set(Field::NextFreeVgpr, vgprs);
            for field in [Field::ReserveVcc, Field::ReserveFlatScratch].into_iter().filter(|it| it.exists_on(target)) {
                directives.set(field, reserve.into());
            }
            (directives.build(target) == Ok(wanted)).then_some(directives)
        })
    }
}

/// The greatest count that the target's field for user SGPRs holds.
fn most_user_sgprs(target: Target) -> u32 {
    (target.processor().max_user_sgprs + 1).next_power_of_two() - 1
}

/// Where firmware that preloads arguments enters a kernel that has some.
pub fn preload_entry_offset(target: Target) -> u64 {
    if target.has(Feature::AlwaysPreloads) { 0 } else { Descriptor::PRELOAD_ENTRY_OFFSET }
}

/// How many cache lines of a kernel of this size are fetched before it starts.
pub fn prefetch_size(target: Target, code_bytes: usize) -> u32 {
    const LINE_BYTES: usize = 128;
    let field = [Field::InstPrefSizeGfx11, Field::InstPrefSizeGfx12].into_iter().find(|field| field.exists_on(target));
    field.map_or(0, |field| code_bytes.div_ceil(LINE_BYTES).min(field.max_value() as usize) as u32)
}

/// How many SGPRs a wave needs beyond the numbered ones that it uses.
pub fn extra_sgprs(target: Target, uses_vcc: bool, uses_flat_scratch: bool) -> u32 {
    // VCC, XNACK_MASK and FLAT_SCRATCH follow the last SGPR in that order, and each needs room for those before it.
    let needed = if uses_flat_scratch || target.has(Feature::ArchitectedFlatScratch) {
        if Field::ReserveXnackMask.exists_on(target) { 6 } else { 4 }
    } else if target.has(Feature::Xnack) {
        4
    } else {
        0
    };
    let most = target.processor().extra_sgprs;
    (if needed <= most { needed } else { 0 }).max(2 * u32::from(uses_vcc))
}

/// How many SGPRs a wave must be given, if it uses so many with the extra ones.
pub fn allocated_sgprs(target: Target, used: u32) -> u32 {
    if target.has(Feature::SgprInitBug) { target.processor().most_sgprs } else { used }
}

/// How many registers of the vector file a wave needs for its VGPRs and AGPRs together.
pub fn total_vgprs(target: Target, vgprs: u32, agprs: u32) -> u32 {
    if agprs == 0 || target.has(Feature::SeparateAgprs) {
        vgprs.max(agprs)
    } else {
        accum_offset(vgprs).saturating_add(agprs)
    }
}

/// The VGPR that is AGPR 0, in a kernel that uses this many VGPRs.
pub fn accum_offset(vgprs: u32) -> u32 {
    vgprs.max(1).div_ceil(ACCUM_GRANULE).saturating_mul(ACCUM_GRANULE)
}

/// Why directives make no descriptor.
#[derive(Clone, PartialEq, Eq, Debug, thiserror::Error)]
#[error("`{}` {problem}", field.directive().unwrap_or_default())]
pub struct DescriptorError {
    /// The directive at fault.
    pub field: Field,
    problem: String,
}

/// The values of the directives between `.amdhsa_kernel` and `.end_amdhsa_kernel`.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Directives([Option<u32>; Field::ALL.len()]);

impl Default for Directives {
    fn default() -> Self {
        Self([None; _])
    }
}

impl Directives {
    /// Gives a directive a value.
    #[inline]
    pub fn set(&mut self, field: Field, value: u32) {
        self.0[field as usize] = Some(value);
    }

    /// The directives that have a value.
    pub fn iter(&self) -> impl Iterator<Item = (Field, u32)> {
        Field::ALL.into_iter().zip(self.0).filter_map(|(field, value)| Some((field, value?)))
    }

    /// Checks the values, and makes the descriptor. Its entry offset is left to a relocation.
    pub fn build(&self, target: Target) -> Result<Descriptor, DescriptorError> {
        let refuse = |field, problem: String| Err(DescriptorError { field, problem });
        let mut descriptor = Descriptor([0; _]);
        let mut values = [0; Field::ALL.len()];
        for (field, given) in Field::ALL.into_iter().zip(self.0) {
            let value = match given.or(field.default_on(target)) {
                _ if !field.exists_on(target) && given.is_none() => continue,
                _ if !field.exists_on(target) => {
                    return refuse(field, format!("is not for {}", target.processor().name));
                }
                None => return refuse(field, "is required".into()),
                Some(value) => value,
            };
            if value > field.max_value() {
                return refuse(field, format!("is {value}, but the most is {}", field.max_value()));
            }
            values[field as usize] = value;
            descriptor.put(field, value);
        }
        let value = |field: Field| values[field as usize];
        let at_most = |field, most: u32| match value(field) {
            value if value > most => refuse(field, format!("is {value}, but the most is {most}")).map(drop),
            _ => Ok(()),
        };
        let processor = target.processor();

        let enabled = descriptor.user_sgprs().map(|(_, _, count)| count).sum();
        let user_sgprs = self.0[Field::UserSgprCount as usize].unwrap_or(enabled);
        if enabled > user_sgprs.min(processor.max_user_sgprs) {
            let room = user_sgprs.min(processor.max_user_sgprs);
            return refuse(Field::UserSgprCount, format!("has room for {room} SGPRs, but {enabled} are enabled"));
        }
        at_most(Field::UserSgprCount, most_user_sgprs(target))?;
        descriptor.put(Field::UserSgprCount, user_sgprs);
        let preloaded = value(Field::UserSgprKernargPreloadLength);
        let preload_end = 4 * (value(Field::UserSgprKernargPreloadOffset) + preloaded);
        if preloaded > 0 && (1..preload_end).contains(&value(Field::KernargSize)) {
            return refuse(Field::UserSgprKernargPreloadLength, "reaches past the end of the arguments".into());
        }
        if value(Field::ReserveXnackMask) != u32::from(target.has(Feature::Xnack)) {
            return refuse(Field::ReserveXnackMask, format!("does not agree with the target {}", target.name()));
        }

        let blocks = |count: u32, granule| count.max(1).div_ceil(granule) - 1;
        let vgprs = value(Field::NextFreeVgpr);
        let granule = descriptor.vgpr_granule(target);
        at_most(Field::NextFreeVgpr, (Field::VgprBlocks.max_value() + 1) * granule)?;
        descriptor.put(Field::VgprBlocks, blocks(vgprs, granule));
        let shareable = (Field::VgprBlocks.max_value() - blocks(vgprs, granule)) / 2;
        at_most(Field::SharedVgprCount, if value(Field::WavefrontSize32) == 1 { 0 } else { shareable })?;
        if Field::AccumOffset.exists_on(target) {
            let offset = value(Field::AccumOffset);
            if offset != accum_offset(offset) {
                return refuse(Field::AccumOffset, format!("must be a positive multiple of {ACCUM_GRANULE}"));
            }
            at_most(Field::AccumOffset, accum_offset(vgprs).min(ADDRESSABLE_VGPRS))?;
            descriptor.put(Field::AccumBlocks, blocks(offset, ACCUM_GRANULE));
        }
        if processor.sgpr_granule > 0 {
            let numbered = value(Field::NextFreeSgpr).max(if preloaded > 0 { user_sgprs } else { 0 });
            let extra = extra_sgprs(target, value(Field::ReserveVcc) == 1, value(Field::ReserveFlatScratch) == 1);
            at_most(Field::NextFreeSgpr, processor.addressable_sgprs.min(processor.most_sgprs - extra))?;
            descriptor
                .put(Field::SgprBlocks, blocks(allocated_sgprs(target, numbered + extra), processor.sgpr_granule));
        }
        Ok(descriptor)
    }
}
