//! A workgroup's ids where it may be in a cluster. The hardware then gives the cluster's ids, and the place within it.

use gcn_isa::{Feature, Inputs, Notation, Opcode, Type};
use gcn_mir::{Error, Inst, Result, Value};

use super::Abi;

const PLACE_REGISTER: &str = "ttmp6";
const STATUS_REGISTER: &str = "HW_REG_IB_STS2";
/// The fields of [`Notation::ClusterPlace`] for each axis: the workgroup's place, and the last one.
const AXES: [[&str; 2]; 3] = [["x", "last_x"], ["y", "last_y"], ["z", "last_z"]];

/// Whether an operation asks about the cluster.
#[inline]
pub(super) fn is_question(opcode: Opcode) -> bool {
    use Opcode as O;
    matches!(
        opcode,
        O::G_CLUSTER_ID_X
            | O::G_CLUSTER_ID_Y
            | O::G_CLUSTER_ID_Z
            | O::G_CLUSTER_WORKGROUP_ID_X
            | O::G_CLUSTER_WORKGROUP_ID_Y
            | O::G_CLUSTER_WORKGROUP_ID_Z
            | O::G_CLUSTER_WORKGROUP_MAX_ID_X
            | O::G_CLUSTER_WORKGROUP_MAX_ID_Y
            | O::G_CLUSTER_WORKGROUP_MAX_ID_Z
            | O::G_CLUSTER_WORKGROUP_FLAT_ID
            | O::G_CLUSTER_WORKGROUP_MAX_FLAT_ID
    )
}

impl Abi<'_> {
    /// Lowers an operation for which [`is_question`] holds.
    pub(super) fn ask_cluster(&mut self, inst: Inst) -> Result<()> {
        let opcode = self.func.opcode(inst);
        if !self.target.has(Feature::Clusters) {
            return Err(Error::unsupported(self.source, format!("{} on {}", opcode.in_llvm(), self.target)));
        }
        let value = match opcode {
            Opcode::G_CLUSTER_WORKGROUP_ID_X => self.place_field(AXES[0][0]),
            Opcode::G_CLUSTER_WORKGROUP_ID_Y => self.place_field(AXES[1][0]),
            Opcode::G_CLUSTER_WORKGROUP_ID_Z => self.place_field(AXES[2][0]),
            Opcode::G_CLUSTER_WORKGROUP_MAX_ID_X => self.place_field(AXES[0][1]),
            Opcode::G_CLUSTER_WORKGROUP_MAX_ID_Y => self.place_field(AXES[1][1]),
            Opcode::G_CLUSTER_WORKGROUP_MAX_ID_Z => self.place_field(AXES[2][1]),
            Opcode::G_CLUSTER_WORKGROUP_MAX_FLAT_ID => self.place_field("last"),
            _ if let Some(input) = Inputs::read_by(opcode) => self.input(input),
            _ => self.status_field("place"),
        };
        self.copy(self.func.result(inst), value);
        Ok(())
    }

    /// What an operation means by an input whose register has this value.
    pub(super) fn across_cluster(&mut self, input: Inputs, value: Value) -> Value {
        let attributes = &self.func.attributes;
        let may_have_cluster = self.target.has(Feature::Clusters) && attributes.cluster_size != Some([0; 3]);
        let axis = Inputs::WORKGROUP_IDS.iter().position(|&id| id == input);
        let Some(axis) = axis.filter(|_| may_have_cluster) else { return value };
        let is_certain = attributes.cluster_size.is_some();
        let fixed = attributes.fixed_cluster_size().map(|size| size[axis]);
        if fixed == Some(1) {
            return value;
        }
        let word = self.place_word();
        let count = match fixed {
            Some(count) => self.func.constant(Type::I32, count.into()),
            None => {
                let last = self.field_of(word, AXES[axis][1]);
                self.with_constant(Opcode::G_ADD, last, 1)
            }
        };
        let first = self.op(Opcode::G_MUL, Type::I32, &[value, count]);
        let place = self.field_of(word, AXES[axis][0]);
        let id = self.op(Opcode::G_ADD, Type::I32, &[first, place]);
        if is_certain {
            return id;
        }
        let args = [self.status_field("cluster"), self.func.constant(Type::I32, 0)];
        let is_alone = self.op(Opcode::G_EQ, Type::I1, &args);
        self.op(Opcode::G_SELECT, Type::I32, &[is_alone, value, id])
    }

    fn place_word(&mut self) -> Value {
        self.read_register(PLACE_REGISTER.parse().expect("it is a register"))
    }

    fn place_field(&mut self, name: &str) -> Value {
        let word = self.place_word();
        self.field_of(word, name)
    }

    fn field_of(&mut self, word: Value, name: &str) -> Value {
        let field = Notation::ClusterPlace.subfield(self.target, name).expect("clusters come with their fields");
        let shifted = self.with_constant(Opcode::G_LSHR, word, field.insert(0, 1).ilog2().into());
        self.with_constant(Opcode::G_AND, shifted, field.max().into())
    }

    fn status_field(&mut self, name: &str) -> Value {
        let field = Notation::ClusterStatus.subfield(self.target, name).expect("clusters come with their fields");
        let bits = self.target.hardware_bits(STATUS_REGISTER, field).expect("clusters come with their register");
        let bits = self.func.constant(Type::I32, bits.into());
        self.op(Opcode::G_FIXED_REGISTER, Type::I32, &[bits])
    }
}
