//! Which unit does an operation, and what that asks of its operands.

use gcn_isa::{Bank, Flags, Opcode, Target, Type, Unit};
use gcn_mir::{Block, Function, Inst, MemoryFlags, Space, Value};

use crate::uniformity::Uniformity;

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
}

impl Mapper<'_> {
    pub fn unit(&self, func: &Function, block: Block, inst: Inst) -> Unit {
        let opcode = func.opcode(inst);
        let is_scalar = match opcode {
            _ if opcode.flags().contains(Flags::UNIFORM) => true,
            _ if self.uniformity.is_divergent(inst) => false,
            Opcode::G_BRANCH => true,
            // What a latch gives has no bank yet, so its operation stands in for it.
            Opcode::PHI => func.args(inst).all(|source| match func.bank(source) {
                Some(bank) => bank == Bank::Sgpr,
                None => func.def_inst(source).is_none_or(|def| self.has_scalar_form(func, def)),
            }),
            _ => {
                let is_in_sgpr = |source: Value| func.bank(source).is_none_or(|bank| bank == Bank::Sgpr);
                func.args(inst).all(is_in_sgpr) && self.has_scalar_form(func, inst)
            }
        };
        debug_assert!(
            !is_scalar
                || opcode.flags().contains(Flags::UNIFORM)
                || opcode == Opcode::PHI
                || func.args(inst).all(|source| !self.uniformity.is_divergent_in(func, source, block))
        );
        if is_scalar { Unit::Scalar } else { Unit::Vector }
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
            Opcode::G_SYMBOL_ADDRESS | Opcode::G_STRICT_WWM => true,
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

pub fn need(func: &Function, inst: Inst, index: usize, unit: Unit) -> Need {
    let source = func.uses(inst)[index];
    let Some(value) = source.as_value() else { return Need::Either };
    let opcode = func.opcode(inst);
    if func.ty(value) == Type::I1 {
        // What makes one value of all lanes reads a mask, although its result is scalar.
        return Need::In(bank_of(if opcode.flags().contains(Flags::UNIFORM) { Unit::Vector } else { unit }, Type::I1));
    }
    let is_scalar = match opcode {
        Opcode::CALL | Opcode::RETURN | Opcode::SET_REGISTER => !source.is_fixed_to_vgpr(),
        _ => index < 8 && opcode.scalar_sources() >> index & 1 != 0,
    };
    if is_scalar { Need::In(Bank::Sgpr) } else { Need::Either }
}

pub fn set_result_banks(func: &mut Function, inst: Inst, unit: Unit) {
    for index in 0..func.defs(inst).len() {
        if let Some(result) = func.defs(inst)[index].as_value().filter(|&result| func.bank(result).is_none()) {
            func.set_bank(result, bank_of(unit, func.ty(result)));
        }
    }
}
