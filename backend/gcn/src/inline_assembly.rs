//! Assembles inline assembly into ordinary instructions, so that waits and hazards are placed around and within it.
//!
//! Requires blocks that are laid out. A statement's branches and their targets split its block.

use std::collections::BTreeMap;
use std::fmt::Write;

use gcn_isa::{Accepts, Feature, Flags, Msbs, Opcode, Reg, RegFile, Target};
use gcn_mc as mc;
use gcn_mc::assembler::Assembler;
use gcn_mir::{Block, Error, Function, Head, Inst, InstFlags, Operand, Result};
use smallvec::SmallVec;

/// Replaces each `INLINE_ASM` of a function with its instructions.
pub(crate) fn assemble_inline(func: &mut Function, target: Target) -> Result<()> {
    if func.attributes.assembly.is_empty() {
        return Ok(());
    }
    let mut inliner = Inliner { block: Block::ENTRY, source: func.source, order: Vec::new(), func, target };
    for first in inliner.func.blocks() {
        let data = std::mem::take(&mut inliner.func[first]);
        inliner.block = first;
        inliner.order.push(first);
        for inst in data.insts {
            match inliner.func.opcode(inst) {
                Opcode::INLINE_ASM => inliner.statement(inst)?,
                _ => inliner.func[inliner.block].insts.push(inst),
            }
        }
        inliner.func[inliner.block].wave.succs.extend(data.wave.succs);
    }
    let order = inliner.order;
    func.reorder_blocks(&order);
    for block in func.blocks() {
        for succ in func[block].wave.succs.clone() {
            func[succ].wave.preds.push(block);
        }
    }
    func.attributes.assembly.clear();
    Ok(())
}

struct Inliner<'a> {
    func: &'a mut Function,
    target: Target,
    /// Where instructions go, and their source offset.
    block: Block,
    source: u32,
    order: Vec<Block>,
}

impl Inliner<'_> {
    fn statement(&mut self, inst: Inst) -> Result<()> {
        self.source = self.func[inst].source;
        let malformed = || Error::invalid(self.source, "this INLINE_ASM does not fit its statement");
        let bytes = self.assemble(&self.text(inst).ok_or_else(malformed)?)?;
        let result_count = self.func.defs(inst).len();
        let count = self.func.operands(inst).len();
        for index in result_count..count {
            self.move_agprs(inst, index, Opcode::V_ACCVGPR_WRITE_B32);
        }
        self.decode(&bytes)?;
        for index in 0..result_count {
            self.move_agprs(inst, index, Opcode::V_ACCVGPR_READ_B32);
        }
        Ok(())
    }

    /// The register that the text has for an operand.
    fn register(&self, inst: Inst, index: usize) -> Option<Reg> {
        let reg = self.func.operands(inst).get(index)?.as_reg()?;
        let binding = self.func.binding(inst, index);
        Some(match binding.agpr {
            Some(first) => Reg::new(RegFile::Accumulator, first % RegFile::Accumulator.dwords(), reg.dwords()),
            None if binding.is_half && !binding.is_scalar && self.target.has(Feature::RealTrue16) => reg.part(0, 1),
            None => reg,
        })
    }

    fn text(&self, inst: Inst) -> Option<String> {
        let mut rest = self.func.statement(inst)?.text.as_str();
        let mut text = String::with_capacity(2 * rest.len());
        while let Some((before, after)) = rest.split_once('$') {
            text.push_str(before);
            if let Some(after) = after.strip_prefix('$') {
                text.push('$');
                rest = after;
            } else {
                let (index, after) = after.strip_prefix('{')?.split_once('}')?;
                write!(text, "{}", self.register(inst, index.parse().ok()?)?).ok()?;
                rest = after;
            }
        }
        Some(text + rest)
    }

    fn assemble(&self, text: &str) -> Result<Vec<u8>> {
        let object = Assembler::new(self.target).assemble("inline assembly", text).object.map_err(|faults| {
            let (message, line) = faults.first().map_or(("", ""), |fault| (&fault.message, fault.text.trim()));
            Error::invalid(self.source, format!("in inline assembly: {message}"))
                .with_help(format!("the line is `{line}`"))
        })?;
        let mut code = Vec::new();
        for section in object.sections {
            if !section.relocations.is_empty() {
                return Err(Error::unsupported(self.source, "inline assembly that refers to a symbol outside it"));
            } else if section.name == ".text" {
                code = section.data;
            } else if !section.data.is_empty() || section.zeros > 0 {
                return Err(Error::unsupported(self.source, "inline assembly that fills another section"));
            }
        }
        Ok(code)
    }

    /// Moves an operand between its VGPRs and the AGPRs that stand in for them, if any do.
    fn move_agprs(&mut self, inst: Inst, index: usize, opcode: Opcode) {
        let regs = self.func.operands(inst)[index].as_reg().zip(self.register(inst, index));
        let Some((own, agprs)) = regs.filter(|(own, shown)| own.file() != shown.file()) else { return };
        for word in 0..own.dwords() {
            let [own, agpr] = [own, agprs].map(|reg| Operand::from(reg.part(2 * word, 2)));
            let operands = if opcode == Opcode::V_ACCVGPR_READ_B32 { [own, agpr] } else { [agpr, own] };
            self.push(Head::new(opcode, self.source), &operands);
        }
    }

    fn decode(&mut self, bytes: &[u8]) -> Result<()> {
        let mut packets: SmallVec<[_; 1]> = SmallVec::new();
        let mut labels = BTreeMap::new();
        let mut end = 0;
        while end < bytes.len() {
            let Some((packet, size)) = mc::decode(self.target, &bytes[end..]) else {
                return Err(Error::unsupported(self.source, "inline assembly with data that is not an instruction"));
            };
            end += size;
            let destination = branch_distance(packet.first()).map(|distance| end.wrapping_add_signed(distance));
            for start in destination.into_iter().flat_map(|destination| [destination, end]) {
                labels.entry(start).or_insert_with(|| self.func.new_block());
            }
            packets.push((packet, end, destination));
        }
        if labels.keys().any(|&start| start != 0 && packets.binary_search_by_key(&start, |it| it.1).is_err()) {
            return Err(Error::unsupported(self.source, "a branch out of inline assembly"));
        }
        if let Some(&block) = labels.get(&0) {
            self.fall_into(block);
        }
        // Operands get their whole numbers, from which the high bits of VGPRs are set again later.
        let mut msbs = Msbs::default();
        for (packet, end, destination) in packets {
            let destination = destination.map(|start| labels[&start]);
            msbs = packet.new_msbs().unwrap_or(msbs);
            if msbs != Msbs::default() && labels.contains_key(&end) {
                let what = "a branch or a label of inline assembly while `s_set_vgpr_msb` is not 0";
                return Err(Error::unsupported(self.source, what));
            }
            let packet = packet.with_msbs(msbs);
            let mut flags = if let mc::Packet::Dual(..) = packet { InstFlags::DUAL } else { InstFlags::empty() };
            for machine in packet.insts().filter(|machine| machine.opcode != Opcode::S_SET_VGPR_MSB) {
                let operands = operands(self.func, machine, destination).ok_or_else(|| {
                    Error::unsupported(
                        self.source,
                        format!("{} with these operands in inline assembly", machine.opcode),
                    )
                })?;
                self.push(
                    Head { flags: std::mem::take(&mut flags), ..Head::new(machine.opcode, self.source) },
                    &operands,
                );
            }
            self.func[self.block].wave.succs.extend(destination);
            if let Some(&block) = labels.get(&end) {
                self.fall_into(block);
            }
        }
        Ok(())
    }

    fn fall_into(&mut self, block: Block) {
        let succs = &mut self.func[self.block].wave.succs;
        if !succs.contains(&block) {
            succs.push(block);
        }
        self.order.push(block);
        self.block = block;
    }

    /// Appends an instruction. The function is given its registers even if the constraints do not mention them.
    fn push(&mut self, head: Head, operands: &[Operand]) {
        for reg in operands.iter().filter_map(|operand| operand.as_reg()).filter(|reg| reg.is_numbered()) {
            let count = match reg.file() {
                RegFile::Scalar => &mut self.func.resources.sgprs,
                RegFile::Vector => &mut self.func.resources.vgprs,
                RegFile::Accumulator => &mut self.func.resources.agprs,
            };
            *count = (reg.index() + reg.dwords()).max(*count);
        }
        let (results, sources) = operands.split_at(head.opcode.def_count());
        let inst = self.func.new_inst(head, results.iter().copied(), sources.iter().copied());
        self.func[self.block].insts.push(inst);
    }
}

/// How many bytes beyond its end a branch goes.
fn branch_distance(machine: &mc::Inst) -> Option<isize> {
    let dwords = machine.opcode.flags().contains(Flags::BRANCH).then(|| machine.operands[0].as_imm())??;
    Some(4 * isize::from(dwords as i16))
}

/// An instruction's operands in MIR, if it can hold them.
fn operands(func: &mut Function, machine: &mc::Inst, destination: Option<Block>) -> Option<Vec<Operand>> {
    let convert = |(operand, info): (&mc::Operand, &gcn_isa::OperandInfo)| match operand.kind {
        _ if info.accepts.contains(Accepts::LABEL) => destination.map(Operand::Block),
        mc::OperandKind::Off => Some(Operand::Off),
        mc::OperandKind::Reg(reg) => Some(Operand::Reg { reg, mods: operand.mods }),
        mc::OperandKind::Imm(bits) => Some(func.imm_or_wide_literal(bits).with_mods(operand.mods)),
        mc::OperandKind::Symbol(_) | mc::OperandKind::List => None,
    };
    let modifiers = machine.modifiers.iter().map(|(modifier, value)| Some(Operand::Modifier(modifier, value)));
    machine.operands.iter().zip(machine.opcode.operands()).map(convert).chain(modifiers).collect()
}
