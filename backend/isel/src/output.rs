//! The modifiers of a result: an instruction can clamp it to [0, 1], or scale it by a small power of two.

use gcn_isa::{Context, Modifier, Opcode, Source, Type, Unit};
use gcn_mir::{InstFlags, Value};
use smallvec::SmallVec;

use crate::Selection;
use crate::address::plain;

/// The factors that `omod` stands for, from 1 on.
const FACTORS: [f32; 3] = [2.0, 4.0, 0.5];

impl Selection<'_> {
    /// Selects a clamp or a scaling of single precision together with the arithmetic that it applies to.
    #[inline]
    pub(crate) fn modify_output(&mut self, args: &[Value]) -> Option<Value> {
        if self.root.ty != Type::F32 || self.unit != Unit::Vector {
            return None;
        }
        let attributes = &self.func.attributes;
        let number = |value| Some(f32::from_bits(self.bits(value)? as u32));
        let is = |value, wanted: f32| number(value).is_some_and(|number| number.to_bits() == wanted.to_bits());
        let (inner, modifier) = match (self.root.opcode, args) {
            // The maximum with zero makes zero of a NaN, as the clamp does in its usual mode.
            (Opcode::G_FMINNUM, &[floored, one]) if is(one, 1.0) && !attributes.no_dx10_clamp => {
                let [inner, zero] = self.sources(
                    floored,
                    gcn_isa::Operator { opcode: Opcode::G_FMAXNUM, ty: Type::F32, result: Type::F32 },
                )?;
                (is(zero, 0.0).then_some(inner)?, (Modifier::Clamp, 1))
            }
            // The hardware scales only outside IEEE mode and without denormals, and then loses the sign of zero.
            (Opcode::G_FMUL, &[inner, factor])
                if attributes.no_ieee_mode
                    && attributes.denormals_f32.flush_results
                    && self.root.flags.contains(InstFlags::NSZ) =>
            {
                (inner, (Modifier::Omod, 1 + FACTORS.iter().position(|&known| is(factor, known))? as u64))
            }
            _ => return None,
        };
        let def = self
            .func
            .def_inst(inner)
            .filter(|&def| self.func[def].ty == Type::F32 && self.obstacle_to_folding(inner).is_none())?;
        let opcode = match self.func.opcode(def) {
            Opcode::G_FADD => Opcode::V_ADD_F32,
            Opcode::G_FSUB => Opcode::V_SUB_F32,
            Opcode::G_FMUL => Opcode::V_MUL_F32,
            Opcode::G_FMA => Opcode::V_FMA_F32,
            _ => return None,
        };
        let sources: SmallVec<[Source<Value>; 3]> = self.func.args(def).map(plain).collect();
        // The instructions that mix precisions cannot scale.
        let is_widened =
            |source: Value| self.func.def_inst(source).is_some_and(|def| self.func.opcode(def) == Opcode::G_FPEXT);
        if modifier.0 == Modifier::Omod && self.func.args(def).any(is_widened) {
            return None;
        }
        let inst = self.build(opcode, &sources, &[modifier]);
        Some(self.func.result(inst))
    }
}
