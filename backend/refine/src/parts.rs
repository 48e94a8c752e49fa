//! Lets an instruction read a byte or a half of a word itself, in place of a shift or a mask before it.

use gcn_isa::encoding::{Codec, Form, Slot};
use gcn_isa::{Accepts, Access, Feature, Flags, Half, MemoryOp, Modifier, Notation, Opcode, SourceMods};
use gcn_mir::{Inst, Operand};

use crate::{Operands, Refiner, facts};

/// Bits of a word that are brought down and widened.
#[derive(Clone, Copy)]
struct Part {
    word: Operand,
    offset: u32,
    bits: u32,
    is_signed: bool,
}

impl Part {
    fn is_upper_half(self) -> bool {
        (self.offset, self.bits) == (16, 16)
    }
}

impl Refiner<'_> {
    /// The aligned byte or half of a VGPR that an instruction extracts.
    fn part(&self, inst: Inst) -> Option<Part> {
        let opcode = self.func.opcode(inst);
        let number = |source| Some(facts::constant(self.func, source)? as u32);
        let (word, offset, bits) = match (opcode, self.func.uses(inst)) {
            (Opcode::V_AND_B32, &[mask, word]) => {
                (word, 0, number(mask)?.checked_add(1).filter(|it| it.is_power_of_two())?.ilog2())
            }
            (Opcode::V_LSHRREV_B32 | Opcode::V_ASHRREV_I32, &[by, word]) => {
                (word, number(by)?, 32u32.checked_sub(number(by)?)?)
            }
            (Opcode::V_BFE_U32 | Opcode::V_BFE_I32, &[word, offset, bits]) => (word, number(offset)?, number(bits)?),
            _ => return None,
        };
        let is_signed = matches!(opcode, Opcode::V_ASHRREV_I32 | Opcode::V_BFE_I32);
        (matches!(bits, 8 | 16) && offset % bits == 0 && offset < 32 && self.is_vgpr(word)).then_some(Part {
            word,
            offset,
            bits,
            is_signed,
        })
    }

    fn part_in(&self, source: Operand) -> Option<Part> {
        self.part(self.near(source)?)
    }

    /// Takes a field from the word that its source was shifted out of.
    fn skip_shift(&mut self, inst: Inst) -> Option<()> {
        let part = self.part(inst)?;
        let (word, by) = self.shifted_bytes(part.word)?;
        let offset = Some(part.offset + 8 * by).filter(|offset| offset + part.bits <= 32 && offset % part.bits == 0)?;
        let opcode = if part.is_signed { Opcode::V_BFE_I32 } else { Opcode::V_BFE_U32 };
        self.rewrite(inst, opcode, &[word, Operand::imm(offset), Operand::imm(part.bits)]);
        Some(())
    }

    /// The VGPR that a source is shifted down from by whole bytes, and by how many.
    pub(crate) fn shifted_bytes(&self, source: Operand) -> Option<(Operand, u32)> {
        let shift = self.near(source).filter(|&def| self.func.opcode(def) == Opcode::V_LSHRREV_B32)?;
        let [by, word] = *self.func.uses(shift) else { return None };
        let by = facts::constant(self.func, by).filter(|by| matches!(by, 8 | 16 | 24) && self.is_vgpr(word))?;
        Some((word, by as u32 / 8))
    }

    /// Drops an extraction that changes no bit that is read, or that a load does by itself. Offers any other.
    pub(crate) fn refine_extraction(&mut self, inst: Inst) -> Option<()> {
        self.skip_shift(inst);
        let part = self.part(inst)?;
        let result = self.func.result(inst);
        let word = part.word.as_value()?;
        let load = self.func.def_inst(word).and_then(|def| Some((def, self.func.opcode(def).access()?)));
        let load = load.filter(|(_, it)| (it.op, it.half, it.ty.bits()) == (MemoryOp::Load, None, part.bits));
        let is_unseen = part.bits == 16 && !self.facts[result].needs_upper_half;
        if part.offset == 0 && (is_unseen || load.is_some() && !part.is_signed) {
            self.alias(inst, word);
        } else if let Some((load, access)) = load.filter(|_| part.offset == 0 && self.is_read_once(part.word))
            && let Some(signed) =
                self.target.sibling(self.func.opcode(load), Access { op: MemoryOp::LoadSigned, ..access })
        {
            self.func[load].opcode = signed;
            self.alias(inst, word);
        } else {
            self.facts[result].is_foldable = true;
        }
        Some(())
    }

    pub(crate) fn store_upper_half(&mut self, inst: Inst) -> Option<()> {
        let opcode = self.func.opcode(inst);
        let access = opcode.access().filter(|access| access.op == MemoryOp::Store && access.ty.bits() <= 16)?;
        let index = opcode.operand_index("vdata").or_else(|| opcode.operand_index("data0"))?;
        let mut sources: Operands = self.func.uses(inst).into();
        let part = self.part_in(sources[index]).filter(|part| part.offset == 16 && part.bits >= access.ty.bits())?;
        sources[index] = part.word;
        self.rewrite(inst, self.target.sibling(opcode, Access { half: Some(Half::High), ..access })?, &sources);
        Some(())
    }

    pub(crate) fn fold_parts(&mut self, inst: Inst) {
        if !self.is_plain(inst) {
            return;
        }
        if self.target.has(Feature::RealTrue16) {
            self.read_upper_halves(inst);
        } else if self.takes_sdwa(inst) {
            self.select_parts(inst);
        }
    }

    /// The opcode with which an instruction does its work on halves. A choice has one if its users allow it.
    pub(crate) fn on_halves(&self, inst: Inst) -> Opcode {
        let is_short =
            |source: &Operand| source.mods().is_empty() && source.as_imm().is_none_or(|bits| bits >> 16 == 0);
        let is_choice = self.func.opcode(inst) == Opcode::V_CNDMASK_B32
            && !self.facts[self.func.result(inst)].needs_upper_half
            && self.func.uses(inst).iter().all(is_short);
        if is_choice { Opcode::V_CNDMASK_B16 } else { self.func.opcode(inst) }
    }

    fn read_upper_halves(&mut self, inst: Inst) {
        let opcode = self.on_halves(inst);
        let mut sources: Operands = self.func.uses(inst).into();
        for (source, info) in sources.iter_mut().zip(&opcode.operands()[opcode.def_count()..]) {
            let can_choose =
                info.ty.bits() == 16 && info.tied.is_none() && (info.mods - source.mods()).contains(SourceMods::HIGH);
            if let Some(part) = self.part_in(*source).filter(|part| can_choose && part.is_upper_half()) {
                *source = part.word.with_mods(source.mods() | SourceMods::HIGH);
            }
        }
        if sources[..] != *self.func.uses(inst) {
            self.rewrite(inst, opcode, &sources);
        }
    }

    /// Whether an instruction has an SDWA form that takes its sources, which LLVM allows no constant among, and that needs no mask to be in VCC.
    fn takes_sdwa(&self, inst: Inst) -> bool {
        let opcode = self.func.opcode(inst);
        let target = self.target;
        let is_compare = opcode.flags().contains(Flags::COMPARE);
        let holds = |(slot, &source): (&Slot, &Operand)| slot.accepts.contains(Accepts::SGPR) || self.is_vgpr(source);
        let is_general = |encoding: gcn_isa::encoding::Encoding| {
            encoding.layout.form == Form::Sdwa
                && (is_compare || encoding.layout.modifiers().any(|slot| slot.modifier == Modifier::DstSel))
                && encoding.layout.slot(0).codec != Codec::ShownVcc
                && encoding.layout.slots().skip(1).zip(self.func.uses(inst)).all(holds)
        };
        let fits = |(info, source): (&gcn_isa::OperandInfo, &Operand)| {
            !info.is_mask
                && info.fixed.is_none()
                && info.tied.is_none()
                && (SourceMods::NEG | SourceMods::ABS).contains(source.mods())
                && source.as_value().is_some()
        };
        target.has(Feature::Sdwa)
            && opcode.def_count() == 1
            && !opcode.flags().intersects(Flags::CONVERGENT | Flags::SIDE_EFFECTS | Flags::WRITES_EXEC)
            && opcode.operands()[1..].iter().zip(self.func.uses(inst)).all(fits)
            && target.encodings(opcode).any(is_general)
    }

    fn named(&self, notation: Notation, name: &str) -> i32 {
        notation.value(self.target, name).expect("a processor with SDWA has these names")
    }

    fn select_parts(&mut self, inst: Inst) {
        let opcode = self.func.opcode(inst);
        let mut sources: Operands = self.func.uses(inst).into();
        for (index, selector) in [Modifier::Src0Sel, Modifier::Src1Sel].into_iter().enumerate().take(sources.len()) {
            let source = sources[index];
            let info = &opcode.operands()[1 + index];
            let Some(part) = self.part_in(source) else { continue };
            let needs_sign = part.is_signed && part.bits < info.ty.bits();
            if needs_sign && (!info.mods.contains(SourceMods::SEXT) || info.mods.contains(SourceMods::NEG)) {
                continue;
            }
            let first = self.named(Notation::SdwaSelect, if part.bits == 16 { "WORD_0" } else { "BYTE_0" });
            sources[index] = part.word.with_mods(if needs_sign { SourceMods::SEXT } else { source.mods() });
            sources.push(Operand::Modifier(selector, first + (part.offset / part.bits) as i32));
        }
        if sources.len() > self.func.uses(inst).len() {
            if !opcode.flags().contains(Flags::COMPARE) {
                sources.push(Operand::Modifier(Modifier::DstUnused, self.named(Notation::SdwaUnused, "UNUSED_PAD")));
            }
            self.rewrite(inst, opcode, &sources);
        }
    }
}
