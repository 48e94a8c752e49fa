//! The rules for the halves of VOPD3. It has three sources, signs and any two results, but no literal.

use gcn_isa::encoding::Form;
use gcn_isa::hazards::Special;
use gcn_isa::hazards::figures::VGPR_BANKS;
use gcn_isa::{Modifier, Opcode, Reg, RegFile, SourceMods, Target, is_inline_constant};
use gcn_mir::{Function, Inst, Operand};

/// The operations that pair only as `v_dual_bitop2_b32`, each with its truth table.
const BITWISE: [(Opcode, i32); 3] = [(Opcode::V_AND_B32, 0x40), (Opcode::V_OR_B32, 0x54), (Opcode::V_XOR_B32, 0x14)];

/// An instruction that can be such a half. It has one SGPR at most, so the constant bus has room for any two.
#[derive(Clone, Copy)]
pub(crate) struct LongHalf {
    can_be_x: bool,
    /// An operation on doubles can only be the X half.
    pub is_double: bool,
    /// Whether it may read the last VGPR of the allocation, where that is an erratum.
    may_read_last: bool,
    /// The VGPRs that it reads through each source field, if any.
    vectors: [Option<Reg>; 3],
    /// Whether it can be encoded as it is, and with its first two sources exchanged.
    orders: [bool; 2],
}

impl LongHalf {
    pub fn of(func: &Function, inst: Inst, target: Target) -> Option<Self> {
        let opcode = func.opcode(inst);
        let operands = func.operands(inst);
        let is_bitwise = BITWISE.iter().any(|entry| entry.0 == opcode);
        let can_be_x = opcode.has_form(target, Form::Dual3X);
        let can_be_y = is_bitwise || opcode.has_form(target, Form::Dual3Y);
        if !(can_be_x || can_be_y) || operands.len() != opcode.operands().len() || !operands[0].mods().is_empty() {
            return None;
        }
        let mut vectors = [None; 3];
        let mut has_scalar = false;
        for (index, (info, &operand)) in opcode.operands().iter().zip(operands).skip(1).enumerate() {
            let takes_sign = info.tied.is_none() && info.mods.contains(SourceMods::NEG) && operand.as_reg().is_some();
            if !(operand.mods().is_empty() || takes_sign && operand.mods() == SourceMods::NEG) {
                return None;
            }
            match operand.as_reg() {
                Some(reg) if reg.file() == RegFile::Vector => vectors[index] = Some(reg),
                _ if index == 2 && !info.is_mask => return None,
                Some(_) if has_scalar => return None,
                Some(_) => has_scalar = true,
                None if !info.is_mask && is_inline_constant(target, info.ty, operand.as_imm()?) => {}
                None => return None,
            }
        }
        let is_alone = operands.len() == 2;
        let orders = [is_alone || vectors[1].is_some(), opcode.swapped() == Some(opcode) && vectors[0].is_some()];
        let ends_granule = |reg: &Reg| u32::from(reg.index() + 1).is_multiple_of(target.vgpr_granule());
        let may_read_last = Special::DualLastVgpr.exists_on(target) && vectors.iter().flatten().any(ends_granule);
        (orders != [false; 2]).then_some(Self { can_be_x, is_double: !can_be_y, may_read_last, vectors, orders })
    }

    /// Whether it can be the X half, with another as the Y half.
    pub fn can_precede(&self, other: &Self) -> bool {
        self.can_be_x && !other.is_double && !(self.is_double && other.may_read_last)
    }

    /// Whether the two read different banks through each field, if those of them exchange their sources that `swaps` says.
    pub fn fits_beside(&self, other: &Self, swaps: [bool; 2]) -> bool {
        let banks =
            |reg: Reg| (0..reg.dwords()).fold(0, |all, word| all | 1 << (u32::from(reg.index() + word) % VGPR_BANKS));
        let clash = |(ours, theirs): (Option<Reg>, Option<Reg>)| {
            ours.zip(theirs).is_some_and(|(a, b)| a != b && banks(a) & banks(b) != 0)
        };
        let ports = self.ports(swaps[0]).zip(other.ports(swaps[1]));
        ports.is_some_and(|(ours, theirs)| !ours.into_iter().zip(theirs).any(clash))
    }

    fn ports(&self, swaps: bool) -> Option<[Option<Reg>; 3]> {
        let [a, b, c] = self.vectors;
        self.orders[usize::from(swaps)].then_some(if swaps { [b, a, c] } else { [a, b, c] })
    }
}

/// Gives the second half of a VOPD3 pair the opcode that it has there.
pub(crate) fn respell_second(func: &mut Function, inst: Inst) {
    if let Some(&(_, table)) = BITWISE.iter().find(|entry| entry.0 == func.opcode(inst)) {
        let uses = [func.uses(inst), &[Operand::Modifier(Modifier::Bitop3, table)]].concat();
        func[inst].opcode = Opcode::V_BITOP2_B32;
        func.set_uses(inst, uses);
    }
}
