//! What a kernel is given when it starts.

use crate::table::{Text, generated, row_named};
use crate::{Feature, Modifier, Opcode, Reg, RegFile, Target};

generated!("abi");

impl Inputs {
    /// The work-item's ids, by dimension.
    pub const WORKITEM_IDS: [Self; 3] = [Self::WORKITEM_ID_X, Self::WORKITEM_ID_Y, Self::WORKITEM_ID_Z];
    /// The workgroup's ids, by dimension.
    pub const WORKGROUP_IDS: [Self; 3] = [Self::WORKGROUP_ID_X, Self::WORKGROUP_ID_Y, Self::WORKGROUP_ID_Z];

    /// The input that an operation reads.
    pub fn read_by(opcode: Opcode) -> Option<Self> {
        Some(match opcode {
            Opcode::G_WORKITEM_ID_X => Self::WORKITEM_ID_X,
            Opcode::G_WORKITEM_ID_Y => Self::WORKITEM_ID_Y,
            Opcode::G_WORKITEM_ID_Z => Self::WORKITEM_ID_Z,
            Opcode::G_WORKGROUP_ID_X | Opcode::G_CLUSTER_ID_X => Self::WORKGROUP_ID_X,
            Opcode::G_WORKGROUP_ID_Y | Opcode::G_CLUSTER_ID_Y => Self::WORKGROUP_ID_Y,
            Opcode::G_WORKGROUP_ID_Z | Opcode::G_CLUSTER_ID_Z => Self::WORKGROUP_ID_Z,
            Opcode::G_DISPATCH_PTR => Self::DISPATCH_PTR,
            Opcode::G_DISPATCH_ID => Self::DISPATCH_ID,
            Opcode::G_QUEUE_PTR => Self::QUEUE_PTR,
            Opcode::G_KERNARG_SEGMENT_PTR => Self::KERNARG_PTR,
            Opcode::G_IMPLICITARG_PTR => Self::IMPLICITARG_PTR,
            _ => return None,
        })
    }

    /// Those that an attribute can rule out.
    pub fn with_attributes() -> Self {
        INPUT_NAMES.iter().map(|row| row.1).collect()
    }

    /// The input that an attribute such as `amdgpu-no-queue-ptr` rules out.
    pub fn from_attribute(attribute: &str) -> Option<Self> {
        let name = attribute.strip_prefix("amdgpu-no-")?;
        row_named!(INPUT_NAMES, 0, name).map(|row| INPUT_NAMES[row].1)
    }

    /// Those of some inputs that are in this set and come in SGPRs, with their sizes.
    fn in_sgprs(self, table: &'static [(Self, u16)], target: Target) -> impl Iterator<Item = (Self, u16)> {
        let elsewhere = if target.has(Feature::ArchitectedWorkgroupIds) {
            Self::from_iter(Self::WORKGROUP_IDS)
        } else {
            Self::empty()
        };
        table.iter().copied().filter(move |row| (self - elsewhere).contains(row.0))
    }

    /// The first system SGPR of a kernel with these inputs.
    pub fn user_sgpr_count(self, target: Target) -> u16 {
        let count = |table| self.in_sgprs(table, target).map(|row| row.1).sum::<u16>();
        let is_padded = target.has(Feature::UserSgprInit16Bug) && target.has(Feature::Wave32);
        let least = if is_padded { target.processor().max_user_sgprs as u16 - count(&SYSTEM_SGPRS) } else { 0 };
        count(&USER_SGPRS).max(least)
    }

    /// The register in which a kernel with these inputs finds one of them. It may hold others too.
    pub fn register_of(self, input: Self, target: Target) -> Option<Reg> {
        if let Some(axis) = Self::WORKITEM_IDS.iter().position(|&id| id == input) {
            return Some(Reg::new(
                RegFile::Vector,
                if target.has(Feature::PackedWorkItemIds) { 0 } else { axis as u16 },
                1,
            ));
        }
        let axis = Self::WORKGROUP_IDS.iter().position(|&id| id == input);
        if let Some(axis) = axis.filter(|_| target.has(Feature::ArchitectedWorkgroupIds)) {
            return Some(Reg::new(RegFile::Scalar, ARCHITECTED_WORKGROUP_IDS[axis], 1));
        }
        [(&USER_SGPRS[..], 0), (&SYSTEM_SGPRS[..], self.user_sgpr_count(target))].into_iter().find_map(
            |(table, first)| {
                let size = self.in_sgprs(table, target).find(|row| row.0 == input)?.1;
                let before: u16 = self.in_sgprs(table, target).take_while(|row| row.0 != input).map(|row| row.1).sum();
                Some(Reg::new(RegFile::Scalar, first + before, size))
            },
        )
    }
}

impl Target {
    /// The modifiers that the cache policy of a buffer intrinsic sets.
    pub fn cache_policy(self, policy: u64) -> impl Iterator<Item = (Modifier, u64)> {
        let fields = POLICY_FIELDS.iter().filter(move |field| field.3 >> self.generation() & 1 != 0);
        fields
            .map(move |&(modifier, shift, width, _)| (modifier, policy >> shift & ((1 << width) - 1)))
            .filter(|set| set.1 != 0)
    }

    /// The cache policy that sets only this modifier, if one can.
    pub fn policy_with(self, modifier: Modifier, value: u64) -> Option<u64> {
        let field = POLICY_FIELDS.iter().find(|field| field.0 == modifier && field.3 >> self.generation() & 1 != 0)?;
        Some(value << field.1)
    }
}

/// An argument that the runtime adds after a kernel's own.
#[derive(Clone, Copy, Debug)]
pub struct HiddenArgument {
    /// Its `.value_kind` in the metadata.
    pub kind: &'static str,
    /// Its offset from the first hidden argument.
    pub offset: u32,
    /// Its size.
    pub bytes: u32,
    /// The metadata lists it only if the kernel may use these.
    pub needs: Inputs,
}

impl HiddenArgument {
    /// The one with this `.value_kind`.
    pub fn of_kind(kind: &str) -> Option<&'static Self> {
        Self::ALL.iter().find(|hidden| hidden.kind == kind)
    }
}
