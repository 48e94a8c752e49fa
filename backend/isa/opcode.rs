//! Opcodes: the generic operations, followed by the instructions of all processors.

use std::fmt;

use crate::encoding::Form;
use crate::operand::{Accepts, OperandInfo, SourceMods};
use crate::reg::Reg;
use crate::table::{Span, Text, generated, row_named};
use crate::target::{Features, Target};
use crate::types::{Type, TypeKind};

generated!("opcodes");
generated!("variants");

/// An operation or an instruction. An instruction has one opcode for all its forms and generations.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Opcode(pub(crate) u16);

struct OpcodeRow {
    flags: u64,
    name: Text,
    operands: Span,
    def_count: u8,
    /// One bit for each generation that has the instruction by itself, and not only as half of a pair.
    generations: crate::target::Generations,
    /// An index into `NEEDS`.
    needs: u8,
    /// An index into `PASSES`.
    passes: u8,
    swapped: Option<Opcode>,
}

/// What passes would otherwise search an opcode's operands for.
#[derive(Clone, Copy)]
struct Summary {
    /// How many are fixed or tied.
    bound: u8,
    writes_scc: bool,
    writes_mask: bool,
    /// Whether its first result is always written before its sources are read.
    writes_early: bool,
    mask_source: Option<u8>,
}

static SUMMARIES: [Summary; Opcode::COUNT] = {
    let mut summaries =
        [Summary { bound: 0, writes_scc: false, writes_mask: false, writes_early: false, mask_source: None }; _];
    let mut opcode = 0;
    while opcode < Opcode::COUNT {
        let OpcodeRow { operands: Span(first, mut index), def_count, .. } = OPCODES[opcode];
        let summary: &mut Summary = &mut summaries[opcode];
        while index > 0 {
            index -= 1;
            let info = &OPERANDS[first as usize + index as usize];
            summary.bound += (info.fixed.is_some() || info.tied.is_some() || info.class.is_some()) as u8;
            summary.writes_scc |= index + 1 == def_count && matches!(info.fixed, Some(Reg::SCC));
            summary.writes_mask |= info.is_mask && index < def_count;
            summary.writes_early |= index == 0 && info.early_clobber;
            if info.is_mask && index >= def_count {
                summary.mask_source = Some(index - def_count);
            }
        }
        opcode += 1;
    }
    summaries
};

impl Opcode {
    /// How many opcodes there are.
    pub const COUNT: usize = OPCODES.len();

    /// Every opcode, in the order of their indices.
    pub fn all() -> impl ExactSizeIterator<Item = Self> + Clone {
        (0..Self::COUNT as u16).map(Self)
    }

    /// Its number, below [`Self::COUNT`].
    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    /// The opcode with this number.
    #[inline]
    pub const fn from_index(index: usize) -> Option<Self> {
        if index < Self::COUNT { Some(Self(index as u16)) } else { None }
    }

    #[inline]
    fn row(self) -> &'static OpcodeRow {
        &OPCODES[self.index()]
    }

    /// The name of its constant, such as `V_ADD_F32` or `G_ADD`.
    #[inline]
    pub fn name(self) -> &'static str {
        self.row().name.get()
    }

    /// The opcode with this name.
    pub fn from_name(name: &str) -> Option<Self> {
        row_named!(OPCODES, name, name).map(|row| Self(row as u16))
    }

    /// Whether it is an instruction of some processor, and not a generic operation or a pseudo-instruction.
    #[inline]
    pub const fn is_instruction(self) -> bool {
        self.index() >= FIRST_INSTRUCTION
    }

    /// How the target's assembly text spells it, without the suffix of a form.
    #[inline]
    pub fn mnemonic(self, target: Target) -> &'static str {
        Text(MNEMONICS[self.index() * Target::GENERATIONS + target.generation()]).get()
    }

    /// What passes need to know about it.
    #[inline]
    pub fn flags(self) -> Flags {
        Flags::from_bits_retain(self.row().flags)
    }

    /// Its results and then its sources. For a variadic operation, those that every use has.
    #[inline]
    pub fn operands(self) -> &'static [OperandInfo] {
        self.row().operands.of(&OPERANDS)
    }

    /// How many [operands](Self::operands) it has.
    #[inline]
    pub fn operand_count(self) -> usize {
        self.row().operands.1.into()
    }

    /// Whether a lane mask is among its results.
    #[inline]
    pub(crate) fn writes_mask(self) -> bool {
        SUMMARIES[self.index()].writes_mask
    }

    /// Whether its first result is marked as an early clobber.
    #[inline]
    pub(crate) fn has_early_clobber(self) -> bool {
        SUMMARIES[self.index()].writes_early
    }

    /// Whether any of its operands is fixed or tied.
    #[inline]
    pub fn binds_operands(self) -> bool {
        SUMMARIES[self.index()].bound > 0
    }

    /// Whether its last result is SCC.
    #[inline]
    pub fn writes_scc(self) -> bool {
        SUMMARIES[self.index()].writes_scc
    }

    /// Whether it is of the scalar ALU, and that result is the only operand that is fixed or tied.
    #[inline]
    pub fn binds_only_scc(self) -> bool {
        SUMMARIES[self.index()].bound == 1 && self.writes_scc() && self.flags().contains(Flags::SALU)
    }

    /// The index among its sources of the first that is a lane mask.
    #[inline]
    pub fn mask_source(self) -> Option<usize> {
        SUMMARIES[self.index()].mask_source.map(usize::from)
    }

    /// How many of its operands are results.
    #[inline]
    pub fn def_count(self) -> usize {
        self.row().def_count.into()
    }

    /// The position of the operand with this name.
    pub fn operand_index(self, name: &str) -> Option<usize> {
        self.operands().iter().position(|operand| operand.name() == name)
    }

    /// The opcode that gives the same result with the first two sources exchanged: itself if it is commutative.
    /// A target may have only one of the two.
    #[inline]
    pub fn swapped(self) -> Option<Self> {
        self.row().swapped
    }

    /// Whether the target has a 32-bit vector encoding of it.
    #[inline]
    pub fn has_short_form(self, target: Target) -> bool {
        self.has_form(target, Form::E32)
    }
}

impl fmt::Display for Opcode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl fmt::Debug for Opcode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl Target {
    /// Whether the target has the instruction.
    #[inline]
    pub fn supports(self, opcode: Opcode) -> bool {
        opcode.row().generations >> self.generation() & 1 != 0 && self.meets_needs(opcode)
    }

    #[inline]
    pub(crate) fn meets_needs(self, opcode: Opcode) -> bool {
        self.features.includes(NEEDS[usize::from(opcode.row().needs)])
    }

    /// How many passes a matrix instruction keeps its unit busy for. 0 for other instructions.
    #[inline]
    pub fn passes(self, opcode: Opcode) -> u32 {
        PASSES[usize::from(opcode.row().passes)][usize::from(self.processor)].into()
    }

    /// The spellings that the assembler takes besides those of [`Opcode::mnemonic`].
    pub fn aliases(self) -> impl Iterator<Item = (&'static str, Opcode)> {
        let here = ALIASES.iter().filter(move |(_, _, generations)| generations >> self.generation() & 1 != 0);
        here.map(|&(text, opcode, _)| (Text(text).get(), Opcode(opcode)))
    }
}

#[cfg(test)]
mod tests {
    use crate::{Flags, Opcode, Reg, Target};

    #[test]
    fn every_name_leads_back_to_its_opcode() {
        for opcode in Opcode::all() {
            assert_eq!(Opcode::from_name(opcode.name()), Some(opcode));
        }
        assert!(!Opcode::G_ADD.is_instruction() && Opcode::G_ADD.flags().contains(Flags::GENERIC));
    }

    #[test]
    fn one_opcode_has_the_spelling_of_each_generation() {
        let spelling = |cpu| Opcode::GLOBAL_LOAD_B32.mnemonic(Target::new(cpu, "").unwrap());
        assert_eq!([spelling("gfx942"), spelling("gfx1100")], ["global_load_dword", "global_load_b32"]);
    }

    #[test]
    fn features_tell_processors_of_one_generation_apart() {
        let supports = |cpu| Target::new(cpu, "").unwrap().supports(Opcode::DS_READ_B64_TR_B16);
        assert!(supports("gfx950") && !supports("gfx942"));
    }

    #[test]
    fn operands_include_those_that_the_syntax_hides() {
        let fixed: Vec<_> = Opcode::S_CBRANCH_SCC0.operands().iter().map(|operand| operand.fixed).collect();
        assert_eq!(fixed, [None, Some(Reg::SCC)]);
    }
}
