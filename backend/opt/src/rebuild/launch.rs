//! What a kernel's attributes promise about its launch: the range of its ids, and the size of its workgroups.

use gcn_isa::{HiddenArgument, Inputs, Opcode, Type};
use gcn_mir::{Function, Value};
use gcn_simplify::Location;

use super::Walk;

/// The hidden argument at some bytes past the first, without its axis, and that.
fn hidden_by_axis(offset: i64, bytes: u32) -> Option<(&'static str, usize)> {
    let hidden = HiddenArgument::ALL.iter().find(|it| i64::from(it.offset) == offset && it.bytes == bytes)?;
    let (name, axis) = hidden.kind.rsplit_once('_')?;
    Some((name, ["x", "y", "z"].iter().position(|&it| it == axis)?))
}

fn axis_of(func: &Function, value: Value, ids: [Inputs; 3]) -> Option<usize> {
    let input = Inputs::read_by(func.opcode(func.def_inst(value)?))?;
    ids.iter().position(|&id| id == input)
}

impl Walk<'_> {
    /// A new value, or a simpler one that the launch makes it.
    #[inline]
    pub(super) fn with_launch_facts(&mut self, value: Value) -> Value {
        let func = &*self.out.func;
        let Some(def) = func.def_inst(value) else { return value };
        match func.opcode(def) {
            Opcode::G_WORKITEM_ID_X | Opcode::G_WORKITEM_ID_Y | Opcode::G_WORKITEM_ID_Z => {
                let axis = axis_of(func, value, Inputs::WORKITEM_IDS).expect("it is an id");
                let size = func.attributes.most_work_items(axis, self.out.target);
                self.out.assume_zeros(value, u64::from(size).next_power_of_two().wrapping_neg())
            }
            Opcode::G_ULT if self.is_whole_workgroup(func.arg(def, 0), func.arg(def, 1)) => {
                self.out.func.constant(Type::I1, 1)
            }
            _ => value,
        }
    }

    /// Whether a workgroup's id is compared with the number of whole workgroups, and there are no others.
    fn is_whole_workgroup(&self, id: Value, count: Value) -> bool {
        let func = &*self.out.func;
        let Some((axis, load)) = axis_of(func, id, Inputs::WORKGROUP_IDS).zip(func.def_if(count, Opcode::G_LOAD))
        else {
            return false;
        };
        let location = self.aliasing().location(&func[load], func.arg(load, 0));
        func.attributes.has_uniform_workgroups && self.hidden_argument(&location) == Some(("hidden_block_count", axis))
    }

    fn hidden_argument(&self, location: &Location) -> Option<(&'static str, usize)> {
        let func = &*self.out.func;
        func.def_if(location.base?, Opcode::G_IMPLICITARG_PTR).filter(|_| func.attributes.is_kernel)?;
        hidden_by_axis(location.offset, location.bytes)
    }

    /// The hidden argument at a location, if it is the same in every launch.
    pub(super) fn fixed_hidden_argument(&self, location: &Location) -> Option<u64> {
        let attributes = &self.out.func.attributes;
        match self.hidden_argument(location)? {
            ("hidden_remainder", _) if attributes.has_uniform_workgroups => Some(0),
            ("hidden_group_size", axis) => attributes.required_workgroup_size.map(|sizes| sizes[axis].into()),
            _ => None,
        }
    }
}
