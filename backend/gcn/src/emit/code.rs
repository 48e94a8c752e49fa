//! Encodes the instructions of one function.

use gcn_isa::encoding::Form;
use gcn_isa::{Feature, Flags, Inputs, Modifier, Opcode, Reg, RegFile, Target};
use gcn_mc as mc;
use gcn_mc::emit::{CodeBuilder, Label};
use gcn_mc::object::RelocationKind;
use gcn_mir::{Block, Error, Function, Inst, InstFlags, Operand, Result, Symbols};

use super::Encoded;

/// How far a branch goes under stress: just past the code that loads preloaded arguments, which must not move.
const STRESSED_REACH: u32 = 320;

pub(crate) fn encode(func: &Function, symbols: &Symbols, target: Target, has_lines: bool) -> Result<Encoded> {
    let mut builder = CodeBuilder::with_capacity(target, func.listed_inst_count());
    let mut uses_vcc = false;
    let mut named = Vec::new();
    if has_lines {
        builder.mark(func.source);
    }
    if func.resources.preloaded_words > 0 && mc::descriptor::preload_entry_offset(target) > 0 {
        load_preloaded_words(&mut builder, func, target).map_err(|cause| Error::invalid(func.source, cause))?;
    }
    for block in func.blocks() {
        builder.bind(Label(block.as_u32()));
        let mut insts = func[block].insts.iter().copied();
        while let Some(inst) = insts.next() {
            if has_lines {
                builder.mark(func[inst].source);
            }
            let partner = func[inst].flags.contains(InstFlags::DUAL).then(|| insts.next()).flatten();
            let has_vcc =
                |inst| func.operands(inst).iter().filter_map(|it| it.as_reg()).any(|reg| reg.overlaps(Reg::VCC));
            uses_vcc = uses_vcc || has_vcc(inst) || partner.is_some_and(has_vcc);
            if let [_, Operand::Symbol(symbol), ..] = *func.uses(inst) {
                named.push(symbol);
            }
            push(&mut builder, func, symbols, target, inst, partner).map_err(|cause| {
                Error::invalid(func[inst].source, format!("{} cannot be encoded: {cause}", func.opcode(inst)))
            })?;
        }
    }
    let reach = if func.stress.forces("long jumps") { STRESSED_REACH } else { CodeBuilder::BRANCH_REACH };
    let pair = func.resources.long_jump_pair();
    let short_size = builder.size();
    let code = builder.finish_with_reach(pair, reach).map_err(|error| Error::unsupported(func.source, error))?;
    let used_pair = pair.filter(|_| code.bytes().len() > short_size);
    let sgprs = func.resources.sgprs.max(used_pair.map_or(0, |pair| pair.index() + pair.dwords()));
    Ok(Encoded { code, target, uses_vcc, sgprs, symbols: named })
}

fn push(
    builder: &mut CodeBuilder,
    func: &Function,
    symbols: &Symbols,
    target: Target,
    inst: Inst,
    partner: Option<Inst>,
) -> Result<(), mc::EncodeError> {
    let opcode = func.opcode(inst);
    let mut machine = mc::Inst::new(opcode);
    fill(&mut machine, func, inst, target);
    if let Some(partner) = partner {
        let mut second = mc::Inst::new(func.opcode(partner));
        fill(&mut second, func, partner, target);
        return builder.push_dual(&machine, &second);
    }
    match *func.uses(inst) {
        [Operand::Block(block), ..] => builder.branch(opcode, Label(block.as_u32())),
        [_, Operand::Symbol(symbol), ..] => {
            let kind = match (symbols[symbol].is_preemptible(), opcode == Opcode::S_ADDC_U32) {
                (false, false) => RelocationKind::Rel32Lo,
                (false, true) => RelocationKind::Rel32Hi,
                (true, false) => RelocationKind::GotPcRel32Lo,
                (true, true) => RelocationKind::GotPcRel32Hi,
            };
            // With a symbol, the offset is the addend.
            let addend = machine.modifiers.get(Modifier::Offset);
            machine.modifiers.set(Modifier::Offset, 0);
            builder.push_with_symbol(&machine, kind, super::id(symbol), addend.into())
        }
        [Operand::Symbol(symbol)] => builder.push_with_symbol(&machine, RelocationKind::Abs32Lo, super::id(symbol), 0),
        _ => {
            if opcode.flags().contains(Flags::IMAGE) {
                gather_address(&mut machine, func, inst, target);
            }
            builder.push(&machine)
        }
    }
}

/// Firmware that cannot preload arguments enters a kernel at its start. Newer firmware skips this code.
fn load_preloaded_words(builder: &mut CodeBuilder, func: &Function, target: Target) -> Result<(), mc::EncodeError> {
    let resources = &func.resources;
    let first = resources.inputs.user_sgpr_count(target);
    let base = resources.register_of(Inputs::KERNARG_PTR, target);
    let loads = [(8, Opcode::S_LOAD_B256), (4, Opcode::S_LOAD_B128), (2, Opcode::S_LOAD_B64), (1, Opcode::S_LOAD_B32)];
    let mut done = 0;
    while let Some(&(words, opcode)) = loads.iter().find(|(words, _)| {
        done + words <= resources.preloaded_words && (first + done).is_multiple_of(u16::min(*words, 4))
    }) {
        let mut load = mc::Inst::new(opcode);
        load.operands[0] = Reg::new(RegFile::Scalar, first + done, words).into();
        load.operands[1] = base.map_or(mc::Operand::OFF, Into::into);
        load.modifiers.set(Modifier::Offset, 4 * i32::from(done));
        builder.push(&load)?;
        done += words;
    }
    let mut wait = mc::Inst::new(Opcode::S_WAITCNT);
    wait.operands[0] = mc::Operand::imm(0);
    builder.push(&wait)?;
    builder.branch(Opcode::S_BRANCH, Label(Block::ENTRY.as_u32()))?;
    builder.pad_to(mc::descriptor::Descriptor::PRELOAD_ENTRY_OFFSET as usize);
    Ok(())
}

/// Gathers the address of an image, which is one tuple where its registers and the encoding allow that.
#[cold]
fn gather_address(machine: &mut mc::Inst, func: &Function, inst: Inst, target: Target) {
    let opcode = machine.opcode;
    let Some(place) = opcode.operand_index("vaddr") else { return };
    let others = func.operands(inst).iter().skip(opcode.operands().len() + 1).filter_map(|operand| operand.as_reg());
    let mut parts: Vec<Reg> = machine.operands[place].as_reg().into_iter().chain(others).collect();
    // Assembly counts the word of status in the result only with `tfe`.
    if machine.modifiers.has(Modifier::Lwe)
        && !machine.modifiers.has(Modifier::Tfe)
        && let Some(reg) = machine.operands[0].as_reg()
    {
        machine.operands[0] = reg.part(0, reg.unit_count().max(4) - 2).into();
    }
    // The origin and the direction of a ray may be the end of the result.
    let own_units = 2 * (opcode.operands()[0].ty.bits() / 32) as u16;
    if let Some(result) = machine.operands[0].as_reg().filter(|result| result.dwords() == 16 && parts.len() == 3) {
        machine.operands[0] = result.part(0, own_units).into();
        parts.splice(2..2, [0, 6].map(|offset| result.part(own_units + offset, 6)));
    }
    let [first, .., last] = parts[..] else { return };
    if parts.array_windows().all(|[a, b]| a.index() + a.dwords() == b.index()) {
        machine.operands[place] =
            Reg::new(first.file(), first.index(), last.index() + last.dwords() - first.index()).into();
        if mc::check(target, machine).is_ok() {
            return;
        }
    }
    machine.operands[place] = mc::Operand::new(mc::OperandKind::List);
    for part in parts {
        machine.addresses.push(part);
    }
}

/// An instruction of `gcn-mc` is large, and so is made in its place.
fn fill(machine: &mut mc::Inst, func: &Function, inst: Inst, target: Target) {
    let operands = func.operands(inst);
    for (slot, &operand) in machine.operands.iter_mut().zip(operands) {
        match operand {
            Operand::Reg { reg, mods } => *slot = mc::Operand::reg(reg).with(mods),
            Operand::Imm { mods, .. } => *slot = mc::Operand::imm(operand.as_imm().unwrap_or_default()).with(mods),
            Operand::WideLiteral { constant, mods } => {
                *slot = mc::Operand::imm(func.constant_bits(constant).unwrap_or_default()).with(mods);
            }
            Operand::Symbol(_) => *slot = mc::Operand::new(mc::OperandKind::Symbol(0)),
            Operand::Modifier(modifier, value) => machine.modifiers.set(modifier, value),
            Operand::Off | Operand::Block(_) | Operand::Value { .. } | Operand::Slot(..) => {}
        }
    }
    for &operand in operands.iter().skip(machine.operands.len()) {
        if let Operand::Modifier(modifier, value) = operand {
            machine.modifiers.set(modifier, value);
        }
    }
    if target.has(Feature::HighVgprs) {
        drop_msbs(machine, target);
    }
    if is_indexed_move(machine.opcode) {
        for slot in machine.operands.iter_mut() {
            if let Some(tuple) = slot.as_reg().filter(|reg| reg.dwords() > 2) {
                slot.kind = mc::OperandKind::Reg(tuple.part(0, 2));
            }
        }
    }
}

/// Leaves the low bits of each VGPR's number. LLVM gives the short forms of 16-bit operands no VGPR beyond v127,
/// whatever the high bits are, so those get the long form.
fn drop_msbs(machine: &mut mc::Inst, target: Target) {
    let mut operands = machine.operands.iter().zip(machine.opcode.operands());
    if operands.any(|(operand, info)| operand.as_reg().is_some_and(|reg| reg.msbs() != 0) && info.ty.bits() <= 16) {
        let long = match () {
            () if machine.modifiers.has(Modifier::DppCtrl) => Form::E64Dpp,
            () if machine.modifiers.has(Modifier::Dpp8) => Form::E64Dpp8,
            () => Form::E64,
        };
        machine.form = machine.opcode.has_form(target, long).then_some(long);
    }
    machine.change_registers(|_, reg| reg.without_msbs());
}

/// Whether an instruction may have a tuple in the place of the word from which M0 counts.
fn is_indexed_move(opcode: Opcode) -> bool {
    use Opcode as O;
    matches!(opcode, O::V_MOV_B32 | O::V_MOVRELS_B32 | O::V_MOVRELD_B32 | O::S_MOVRELS_B32 | O::S_MOVRELD_B32)
}
