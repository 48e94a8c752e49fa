//! The rules for the halves of VOPD3. It has three sources, signs and any two results, but no literal.

use gcn_isa::encoding::Form;
use gcn_isa::hazards::figures::VGPR_BANKS;
use gcn_isa::{Modifier, Opcode, RegFile, SourceMods, Target, is_inline_constant};
use gcn_mir::{Function, Inst, Operand};

/// The operations that pair only as `v_dual_bitop2_b32`, each with its truth table.
const BITWISE: [(Opcode, i32); 3] = [(Opcode::V_AND_B32, 0x40), (Opcode::V_OR_B32, 0x54), (Opcode::V_XOR_B32, 0x14)];

/// An instruction that can be such a half. It has one SGPR at most, so the constant bus has room for any two.
#[derive(Clone, Copy)]
pub(crate) struct LongHalf {
    pub can_be_x: bool,
    /// The VGPR that it reads through each source field, if any.
    vectors: [Option<u8>; 3],
    /// Whether it can be encoded as it is, and with its first two sources exchanged.
    orders: [bool; 2],
}

impl LongHalf {
    pub fn of(func: &Function, inst: Inst, target: Target) -> Option<Self> {
        let opcode = func.opcode(inst);
        let operands = func.operands(inst);
        let is_bitwise = BITWISE.iter().any(|entry| entry.0 == opcode);
        let fits = is_bitwise || opcode.has_form(target, Form::Dual3Y);
        if !fits || operands.len() != opcode.operands().len() || !operands[0].mods().is_empty() {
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
                Some(reg) if reg.file() == RegFile::Vector => vectors[index] = Some(reg.index() as u8),
                _ if index == 2 && !info.is_mask => return None,
                Some(_) if has_scalar => return None,
                Some(_) => has_scalar = true,
                None if !info.is_mask && is_inline_constant(target, info.ty, operand.as_imm()?) => {}
                None => return None,
            }
        }
        let is_alone = operands.len() == 2;
        let orders = [is_alone || vectors[1].is_some(), opcode.swapped() == Some(opcode) && vectors[0].is_some()];
        (orders != [false; 2]).then(|| Self { can_be_x: opcode.has_form(target, Form::Dual3X), vectors, orders })
    }

    /// Which of two must exchange their sources to be a pair, if they can be one.
    pub fn swaps_with(&self, other: &Self) -> Option<[bool; 2]> {
        let clash = |(ours, theirs): (Option<u8>, Option<u8>)| {
            ours.zip(theirs).is_some_and(|(a, b)| a != b && u32::from(a ^ b).is_multiple_of(VGPR_BANKS))
        };
        [[false, false], [false, true], [true, false], [true, true]].into_iter().find(|&[ours, theirs]| {
            self.ports(ours)
                .zip(other.ports(theirs))
                .is_some_and(|(ours, theirs)| !ours.into_iter().zip(theirs).any(clash))
        })
    }

    fn ports(&self, swaps: bool) -> Option<[Option<u8>; 3]> {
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
