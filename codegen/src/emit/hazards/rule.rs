//! One rule about a pair of instructions: where it holds, and who can take part in it.

use proc_macro2::TokenStream;
use quote::quote;

use crate::emit::tables::{int, option, variant};
use crate::model::{Condition, Generations, Instruction, Model, Subject, all};
use crate::tablegen::{Error, Record};

/// As in `hazards::Clocks`.
pub(super) const CLOCKS: usize = 8;
pub(super) const NEVER: u8 = u8::MAX;
/// As in `hazards::OperandSet`.
const EXEC_BIT: usize = 15;

/// A record of class `Participant`.
struct Participant<'r> {
    instructions: Condition<'r>,
    results: bool,
    sources: bool,
    names: Vec<&'r str>,
    reads_exec: bool,
}

/// A record of class `RegisterSpan`.
struct Span {
    dwords: std::ops::Range<u16>,
    /// The operand kinds that can be one of its registers.
    kinds: u8,
    has_exec: bool,
}

impl Span {
    fn new<'r>(model: &Model<'r>, record: Record<'r>) -> Result<Self, Error> {
        let first: u16 = record.get("First")?;
        let dwords = first..first + record.get::<u16>("Count")?;
        let kinds = model.operand_kinds.bits(&record.get::<Vec<_>>("Kinds")?) as u8;
        Ok(Self { has_exec: dwords.contains(&model.records.require("EXEC")?.get("Index")?), dwords, kinds })
    }

    fn tokens(&self) -> TokenStream {
        let first = int(2 * self.dwords.start);
        let count = int(2 * self.dwords.len());
        quote!(Reg::from_units(#first, #count))
    }
}

/// A record of class `Gap`.
struct Gap {
    clock: usize,
    count: i64,
    adds_passes: bool,
}

/// A record of class `PairRule`. Its parts are the first instruction, the second, and the one between.
pub(super) struct PairRule<'r> {
    pub record: Record<'r>,
    /// The generations in which some processor can have the features that it needs.
    pub generations: Generations,
    /// What it asks of the first and of the second instruction.
    pub conditions: [Vec<Record<'r>>; 2],
    parts: Vec<(Vec<Participant<'r>>, Span)>,
    gaps: Vec<Gap>,
}

impl<'r> PairRule<'r> {
    pub fn new(model: &Model<'r>, clocks: &[Record<'r>], record: Record<'r>) -> Result<Self, Error> {
        let needs = model.features.bits(&record.get::<Vec<_>>("Needs")?);
        let mut generations = 0;
        for processor in &model.processors {
            let possible = processor.features | model.features.bits(&processor.record.get::<Vec<_>>("Options")?);
            generations |= Generations::from(needs & !possible == 0) << processor.generation;
        }
        let participant = |it: Record<'r>| {
            Ok(Participant {
                instructions: Condition::new(model, it.get("Instructions")?)?,
                results: it.get("Results")?,
                sources: it.get("Sources")?,
                names: it.get("Names")?,
                reads_exec: it.get("ReadsExec")?,
            })
        };
        let parts =
            all([("First", "Through"), ("Second", "Through"), ("Across", "AcrossThrough")].map(|(part, span)| {
                Ok((
                    all(record.get::<Vec<Record>>(part)?.into_iter().map(participant))?,
                    Span::new(model, record.get(span)?)?,
                ))
            }))?;
        let gaps = all(record.get::<Vec<Record>>("Gaps")?.into_iter().map(|gap| {
            let on: Record = gap.get("On")?;
            let clock = clocks.iter().position(|&clock| clock == on).unwrap_or_default();
            Ok(Gap { clock, count: gap.get("Count")?, adds_passes: gap.get("AddsPasses")? })
        }))?;
        if gaps.is_empty() || gaps.iter().any(|gap| gap.count > 100 || gap.count < 1 && !gap.adds_passes) {
            return Err(record.error("a rule needs a gap, of 1 to 100 instructions"));
        }
        Ok(Self { record, generations, conditions: [record.get("FirstIf")?, record.get("SecondIf")?], parts, gaps })
    }

    pub fn takes_across(&self) -> bool {
        !self.parts[2].0.is_empty()
    }

    /// The most that may come between on each clock for the hazard to exist, after an instruction of so many passes.
    pub fn limits(&self, passes: u8) -> [u8; CLOCKS] {
        let mut limits = [NEVER; CLOCKS];
        for gap in &self.gaps {
            limits[gap.clock] = (gap.count - 1 + if gap.adds_passes { passes.into() } else { 0 }) as u8;
        }
        limits
    }

    /// The set of operands through which an instruction plays a part, if it does.
    pub fn operands(
        &self,
        part: usize,
        instruction: &Instruction<'r>,
        subject: &Subject<'_, 'r>,
    ) -> Result<Option<u16>, Error> {
        let (participants, span) = &self.parts[part];
        let mut set = 0;
        let mut needs_none = false;
        for it in participants.iter().filter(|it| it.instructions.holds(subject)) {
            needs_none |= !(it.results || it.sources || it.reads_exec);
            if span.has_exec && (it.reads_exec || it.results && instruction.has_trait("WritesExec")) {
                set |= 1 << EXEC_BIT;
            }
            for (index, operand) in instruction.operands.iter().enumerate() {
                let is_chosen = if index < instruction.result_count { it.results } else { it.sources }
                    && (it.names.is_empty() || it.names.contains(&operand.name));
                if is_chosen && operand.accepts & span.kinds != 0 {
                    if index >= EXEC_BIT {
                        return Err(self
                            .record
                            .error(format!("`{}` has too many operands for a rule", instruction.name)));
                    }
                    set |= 1 << index;
                }
            }
        }
        Ok((needs_none || set != 0).then_some(set))
    }

    /// Its `hazards::Rule`.
    pub fn tokens(&self, horizon: [u8; CLOCKS]) -> Result<TokenStream, Error> {
        let record = self.record;
        let [operands, opcodes, fix] = ["Operands", "Opcodes", "FixedBy"].map(|field| record.get(field).map(variant));
        let operands = operands?;
        let opcodes = opcodes?;
        let fix = fix?;
        let hazard = super::hazard(record)?;
        let is_precaution: bool = record.get("IsPrecaution")?;
        let through = self.parts[0].1.tokens();
        let across_through = self.parts[2].1.tokens();
        let takes_across = self.takes_across();
        let other_write = option(match record.get::<Vec<u8>>("OtherWrite")?[..] {
            [] => None,
            [after_first, before_second] => {
                let clock = int(self.gaps[0].clock);
                Some(quote!(OtherWrite { clock: #clock, after_first: #after_first, before_second: #before_second }))
            }
            _ => return Err(record.error("`OtherWrite` has two numbers, or none")),
        });
        let limits = self.limits(0).map(int);
        let horizon = horizon.map(int);
        let adds_passes = self.gaps.iter().any(|gap| gap.adds_passes);
        Ok(quote!(Rule {
            hazard: #hazard,
            through: #through,
            across_through: #across_through,
            operands: Relation::#operands,
            opcodes: Opcodes::#opcodes,
            fix: Fix::#fix,
            takes_across: #takes_across,
            horizon: Clocks([#(#horizon),*]),
            other_write: #other_write,
            limits: Clocks([#(#limits),*]),
            adds_passes: #adds_passes,
            is_precaution: #is_precaution,
        }))
    }
}
