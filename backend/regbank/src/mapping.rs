//! The mappings of an operation: which unit does it, and what that asks of its operands.

use gcn_isa::{Bank, Flags, Opcode, OpcodeMap, Target, Type, Unit};
use gcn_mir::{Block, Function, Inst, InstFlags, MemoryFlags, Space, Table, Value};

use crate::cost::Cost;
use crate::repair::Repairs;
use crate::uniformity::Uniformity;

/// Through how many operations on tuples a phi looks for the bank of its next value.
const TUPLE_DEPTH: u32 = 4;

/// Where an operation needs a source.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Need {
    /// An SGPR or a VGPR will do.
    Either,
    In(Bank),
}

pub struct Mapper<'a> {
    pub uniformity: &'a Uniformity<'a>,
    pub target: Target,
    /// How often each block runs. Fast mode does without.
    pub frequencies: Option<Table<Block, u64>>,
}

impl Mapper<'_> {
    /// The unit of the mapping that the mode chooses.
    #[inline]
    pub fn unit(&self, func: &Function, repairs: &Repairs<'_>, block: Block, inst: Inst) -> Unit {
        let opcode = func.opcode(inst);
        match opcode {
            _ if opcode.flags().contains(Flags::UNIFORM) => return Unit::Scalar,
            _ if self.uniformity.is_divergent(inst) => return Unit::Vector,
            Opcode::G_BRANCH => return Unit::Scalar,
            _ if !self.has_scalar_form(func, inst) => return Unit::Vector,
            _ => {}
        }
        // Both mappings are possible. The default is the one that needs no value taken out of the lanes.
        if func.args(inst).all(|source| self.expected_bank(func, source).is_none_or(|bank| bank == Bank::Sgpr)) {
            return Unit::Scalar;
        }
        let Some(frequencies) = &self.frequencies else { return Unit::Vector };
        let cost = |&unit: &Unit| self.cost(func, repairs, frequencies, block, inst, unit);
        [Unit::Vector, Unit::Scalar].into_iter().min_by_key(cost).unwrap_or(Unit::Vector)
    }

    /// The bank of a source. What a latch gives a phi has none yet, so its operation stands in for it.
    fn expected_bank(&self, func: &Function, source: Value) -> Option<Bank> {
        func.bank(source).or_else(|| {
            let unit =
                if self.stays_scalar(func, func.def_inst(source)?, TUPLE_DEPTH) { Unit::Scalar } else { Unit::Vector };
            Some(bank_of(unit, func.ty(source)))
        })
    }

    /// Whether an operation further down looks set for the scalar unit. A tuple is in the bank of what is put into it.
    fn stays_scalar(&self, func: &Function, inst: Inst, depth: u32) -> bool {
        let looks_inside = depth > 0 && matches!(func.opcode(inst), Opcode::SPLIT | Opcode::G_INSERT_WORD);
        let is_scalar = |source: Value| match (func.bank(source), func.def_inst(source)) {
            (Some(bank), _) => bank == Bank::Sgpr,
            (None, Some(def)) if looks_inside => self.stays_scalar(func, def, depth - 1),
            (None, _) => true,
        };
        self.has_scalar_form(func, inst) && func.args(inst).all(is_scalar)
    }

    fn cost(
        &self,
        func: &Function,
        repairs: &Repairs<'_>,
        frequencies: &Table<Block, u64>,
        block: Block,
        inst: Inst,
        unit: Unit,
    ) -> Cost {
        let is_phi = func.opcode(inst) == Opcode::PHI;
        let slow = func.opcode(inst).related(OpcodeMap::SlowOnLanes).filter(|_| unit == Unit::Vector);
        let slowness = slow.map_or(1, |instruction| instruction.cost().issue());
        let own = Cost::Finite((slowness * bank_of(unit, func.operator(inst).result).mapping_cost()).into())
            .times(frequencies[block]);
        func.uses(inst).iter().enumerate().fold(own, |sum, (index, source)| {
            let place = if is_phi { func[block].lanes.preds[index] } else { block };
            let (Some(value), Need::In(wanted)) = (source.as_value(), need(func, inst, index, unit)) else {
                return sum;
            };
            // A latch's operation follows the phi to the vector unit by itself.
            let Some(bank) =
                self.expected_bank(func, value).filter(|_| func.bank(value).is_some() || unit == Unit::Scalar)
            else {
                return sum;
            };
            let repair = repairs.cost(func, value, bank, wanted, place);
            let is_edge = is_phi && func[place].insts.len() == 1;
            sum + if is_edge { repair.on_edge() } else { repair }.times(frequencies[place])
        })
    }

    fn has_scalar_form(&self, func: &Function, inst: Inst) -> bool {
        let head = &func[inst];
        match head.opcode {
            Opcode::G_LOAD => {
                // The scalar cache does not see what vector instructions store.
                let is_unchanged = head.memory.is_invariant() || head.memory.flags.contains(MemoryFlags::NOT_CLOBBERED);
                let is_words = head.memory.align_log2 >= 2 && head.ty.bits() >= 32;
                matches!(head.memory.space, Space::Global | Space::Constant)
                    && head.memory.is_simple()
                    && is_unchanged
                    && is_words
            }
            Opcode::G_S_BUFFER_LOAD => self.target.scalar_buffer_load(head.ty.bits()).is_some(),
            Opcode::G_SYMBOL_ADDRESS
            | Opcode::G_RELOC_CONSTANT
            | Opcode::G_STRICT_WWM
            | Opcode::G_STRICT_WQM
            | Opcode::G_EXTRACT_WORD
            | Opcode::G_INSERT_WORD => true,
            opcode => {
                opcode.flags().contains(Flags::PSEUDO) || func.operator(inst).is_selectable(Unit::Scalar, self.target)
            }
        }
    }
}

/// The bank of a value of this type that a unit computes.
pub fn bank_of(unit: Unit, ty: Type) -> Bank {
    match unit {
        Unit::Scalar => Bank::Sgpr,
        Unit::Vector if ty == Type::I1 => Bank::Vcc,
        Unit::Vector => Bank::Vgpr,
    }
}

/// A quick test that is false only if every source will do as it is, for an instruction other than a phi.
#[inline]
pub fn may_have_needs(func: &Function, inst: Inst, unit: Unit) -> bool {
    let opcode = func.opcode(inst);
    opcode.flags().intersects(Flags::PSEUDO | Flags::UNIFORM)
        || opcode.scalar_sources() != 0
        || func.args(inst).any(|value| match func.bank(value) {
            None => false,
            Some(bank) if unit == Unit::Scalar => bank != Bank::Sgpr,
            Some(bank) => func.ty(value) == Type::I1 && bank != Bank::Vcc,
        })
}

#[inline]
pub fn need(func: &Function, inst: Inst, index: usize, unit: Unit) -> Need {
    let source = func.uses(inst)[index];
    let Some(value) = source.as_value() else { return Need::Either };
    let opcode = func.opcode(inst);
    if func.ty(value) == Type::I1 {
        // What makes one value of all lanes reads a mask, although its result is scalar.
        return Need::In(bank_of(if opcode.flags().contains(Flags::UNIFORM) { Unit::Vector } else { unit }, Type::I1));
    }
    if opcode == Opcode::PHI {
        return Need::In(bank_of(unit, func.ty(value)));
    }
    let is_scalar = match opcode {
        _ if unit == Unit::Scalar
            && !opcode.flags().contains(Flags::UNIFORM)
            && !source.is_fixed_to_vgpr()
            && func.results(inst).next().is_some() =>
        {
            true
        }
        Opcode::CALL | Opcode::RETURN | Opcode::SET_REGISTER => !source.is_fixed_to_vgpr(),
        Opcode::INLINE_ASM => func.binding(inst, func.defs(inst).len() + index).is_scalar,
        _ => index < 8 && opcode.scalar_sources() >> index & 1 != 0,
    };
    if is_scalar { Need::In(Bank::Sgpr) } else { Need::Either }
}

pub fn set_result_banks(func: &mut Function, inst: Inst, unit: Unit) {
    // Only the vector unit is quicker on short factors.
    if unit == Unit::Vector && func.opcode(inst) == Opcode::G_MUL && func[inst].flags.contains(InstFlags::SHORT_FACTORS)
    {
        func[inst].opcode = Opcode::G_MUL_U24;
    }
    for index in 0..func.defs(inst).len() {
        if let Some(result) = func.defs(inst)[index].as_value().filter(|&result| func.bank(result).is_none()) {
            func.set_bank(result, bank_of(unit, func.ty(result)));
        }
    }
}
