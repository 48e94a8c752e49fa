//! Encodes the instructions of one function.

use gcn_isa::{Modifier, Opcode, Reg, RegFile, Target};
use gcn_mc as mc;
use gcn_mc::emit::{CodeBuilder, Label};
use gcn_mc::object::RelocationKind;
use gcn_mir::{Error, Function, Inst, InstFlags, Operand, Result, Symbols};

use super::Encoded;

/// A function of fewer bytes has no branch that needs a long jump.
const BRANCH_REACH: usize = 1 << 17;

pub(crate) fn encode(func: &Function, symbols: &Symbols, target: Target) -> Result<Encoded> {
    let mut builder = CodeBuilder::with_capacity(target, func.blocks().map(|block| func[block].insts.len()).sum());
    let (mut uses_vcc, mut named) = (false, Vec::new());
    for block in func.blocks() {
        builder.bind(Label(block.as_u32()));
        let mut insts = func[block].insts.iter().copied();
        while let Some(inst) = insts.next() {
            let partner = func[inst].flags.contains(InstFlags::DUAL).then(|| insts.next()).flatten();
            let mut operands = [inst].into_iter().chain(partner).flat_map(|inst| func.operands(inst));
            uses_vcc = uses_vcc || operands.any(|operand| operand.as_reg().is_some_and(|reg| reg.overlaps(Reg::VCC)));
            if let [_, Operand::Symbol(symbol), ..] = *func.uses(inst) {
                named.push(symbol);
            }
            push(&mut builder, func, symbols, inst, partner).map_err(|cause| {
                Error::invalid(func[inst].source, format!("{} cannot be encoded: {cause}", func.opcode(inst)))
            })?;
        }
    }
    let mut sgprs = func.resources.sgprs;
    let spare = Reg::new(RegFile::Scalar, sgprs.next_multiple_of(2), 2);
    let has_spare =
        builder.size() >= BRANCH_REACH && u32::from(spare.index() + 2) <= target.processor().addressable_sgprs;
    if has_spare {
        sgprs = spare.index() + 2;
    }
    let code = builder.finish(has_spare.then_some(spare)).map_err(|error| Error::unsupported(func.source, error))?;
    Ok(Encoded { code, target, uses_vcc, sgprs, symbols: named })
}

fn push(
    builder: &mut CodeBuilder,
    func: &Function,
    symbols: &Symbols,
    inst: Inst,
    partner: Option<Inst>,
) -> Result<(), mc::EncodeError> {
    let (opcode, uses) = (func.opcode(inst), func.uses(inst));
    if let Some(partner) = partner {
        return builder.push_dual(&convert(func, inst), &convert(func, partner));
    }
    match *uses {
        [Operand::Block(block), ..] => builder.branch(opcode, Label(block.as_u32())),
        [_, Operand::Symbol(symbol), ..] => {
            let kind = match (symbols[symbol].is_preemptible(), opcode == Opcode::S_ADDC_U32) {
                (false, false) => RelocationKind::Rel32Lo,
                (false, true) => RelocationKind::Rel32Hi,
                (true, false) => RelocationKind::GotPcRel32Lo,
                (true, true) => RelocationKind::GotPcRel32Hi,
            };
            // With a symbol, the offset is the addend.
            let mut machine = convert(func, inst);
            let addend = machine.modifiers.get(Modifier::Offset);
            machine.modifiers.set(Modifier::Offset, 0);
            builder.push_with_symbol(&machine, kind, super::id(symbol), addend.into())
        }
        _ => builder.push(&convert(func, inst)),
    }
}

#[inline]
fn convert(func: &Function, inst: Inst) -> mc::Inst {
    let mut machine = mc::Inst::new(func.opcode(inst));
    for (index, &operand) in func.operands(inst).iter().enumerate() {
        let kind = match operand {
            Operand::Reg { reg, .. } if reg.dwords() > 2 && is_indexed_move(machine.opcode) => {
                mc::OperandKind::Reg(reg.part(0, 2))
            }
            Operand::Reg { reg, .. } => mc::OperandKind::Reg(reg),
            Operand::Imm { .. } => mc::OperandKind::Imm(operand.as_imm().unwrap_or_default()),
            Operand::Symbol(_) => mc::OperandKind::Symbol(0),
            Operand::Modifier(modifier, value) => {
                machine.modifiers.set(modifier, value);
                continue;
            }
            Operand::Off | Operand::Block(_) | Operand::Value { .. } | Operand::Slot(..) => mc::OperandKind::Off,
        };
        if let Some(slot) = machine.operands.get_mut(index) {
            *slot = mc::Operand { kind, mods: operand.mods() };
        }
    }
    machine
}

/// Whether an instruction may have a tuple in the place of the word from which M0 counts.
fn is_indexed_move(opcode: Opcode) -> bool {
    use Opcode as O;
    matches!(opcode, O::V_MOV_B32 | O::V_MOVRELS_B32 | O::V_MOVRELD_B32 | O::S_MOVRELS_B32 | O::S_MOVRELD_B32)
}
