//! Replaces the branches that cannot reach their labels by jumps through an SGPR pair, and pads those whose
//! distance the processor gets wrong.
//!
//! Making one branch longer can put others out of reach. Rather than repeat that to a fixed point, a branch stays short
//! only if it would reach with every branch in between made long. That takes one walk, and costs a few bytes at worst.

use gcn_isa::hazards::Special;
use gcn_isa::{Feature, Opcode, Reg, SourceMods, Target};

use super::code::{Code, CodeBuilder, CodeError, is_bad_distance, nop_word};
use crate::object::{Relocation, RelocationKind};
use crate::{EncodeError, Inst, Operand, encode};

const BRANCH_BYTES: usize = 4;

/// The code of `builder`, with its far branches going through `spare`. Without that, all are known to be near.
pub(super) fn lay_out(builder: &CodeBuilder, spare: Option<Reg>, reach: u32) -> Result<Code, CodeError> {
    let CodeBuilder { target, code, branches, .. } = builder;
    let jump = spare.map(|spare| LongJump::new(*target, spare)).transpose()?;
    let may_pad = Special::BranchDistance.exists_on(*target);
    let branches_before = |offset: usize| branches.partition_point(|branch| (branch.offset as usize) < offset);

    // The jump of each far branch, and how many bytes are added from each branch on. Whether a branch needs padding
    // depends only on those after it.
    let mut jumps = vec![None; branches.len()];
    let mut added = vec![0; branches.len() + 1];
    for (index, branch) in branches.iter().enumerate().rev() {
        let from = branch.offset as usize;
        let to = builder.offset_of(branch.label)? as usize;
        let passed = branches_before(to);
        let is_far =
            |jump: &&LongJump| to.abs_diff(from) + passed.abs_diff(index) * (jump.size + BRANCH_BYTES) > reach as usize;
        jumps[index] = jump.as_ref().filter(is_far);
        let is_bad = may_pad && to > from && is_bad_distance(from, to + added[index + 1] - added[passed]);
        let growth = match jumps[index] {
            Some(jump) => jump.size + guard_bytes(branch.opcode) - BRANCH_BYTES,
            None if is_bad => nop_word(*target).len(),
            None => 0,
        };
        added[index] = added[index + 1] + growth;
    }
    let moved = |offset: usize| offset + added[0] - added[branches_before(offset)];

    let mut bytes = Vec::with_capacity(moved(code.bytes.len()));
    let mut copied = 0;
    for ((branch, jump), added) in branches.iter().zip(jumps).zip(added.windows(2)) {
        let from = branch.offset as usize;
        let to = moved(builder.offset_of(branch.label)? as usize);
        bytes.extend_from_slice(&code.bytes[copied..from]);
        copied = from + BRANCH_BYTES;
        let mut short = |opcode, to: Option<usize>, skipped: usize| {
            let at = bytes.len();
            encode(*target, &Inst::with_operands(opcode, [Operand::imm(0)]), &mut bytes)?;
            let to = to.unwrap_or(bytes.len() + skipped);
            RelocationKind::Rel16.apply(&mut bytes[at..], at as u64, to as u64).ok_or(CodeError::BranchTooFar)
        };
        let Some(jump) = jump else {
            short(branch.opcode, Some(to), 0)?;
            if added[0] != added[1] {
                bytes.extend(nop_word(*target));
            }
            continue;
        };
        if guard_bytes(branch.opcode) > 0 {
            short(branch.opcode, None, BRANCH_BYTES)?;
            short(Opcode::S_BRANCH, None, jump.size)?;
        }
        jump.append(to, &mut bytes)?;
    }
    bytes.extend_from_slice(&code.bytes[copied..]);
    let relocations = code.relocations.iter().map(|it| Relocation { offset: moved(it.offset as usize) as u64, ..*it });
    let marks = code.marks.iter().map(|&(offset, number)| (moved(offset as usize) as u32, number));
    Ok(Code { bytes, relocations: relocations.collect(), marks: marks.collect() })
}

/// A conditional branch goes to the jump, and a second branch around it.
fn guard_bytes(opcode: Opcode) -> usize {
    if opcode == Opcode::S_BRANCH { 0 } else { 2 * BRANCH_BYTES }
}

/// The sequence that jumps any distance.
struct LongJump {
    target: Target,
    pair: Reg,
    size: usize,
}

impl LongJump {
    fn new(target: Target, pair: Reg) -> Result<Self, EncodeError> {
        let mut bytes = Vec::new();
        Self { target, pair, size: 0 }.append(0, &mut bytes)?;
        Ok(Self { target, pair, size: bytes.len() })
    }

    /// Appends a jump to the offset `to`.
    ///
    /// Adding the distance overwrites SCC, which may be live. An address is even, so the addition also puts SCC into
    /// bit 0, from where it is restored.
    fn append(&self, to: usize, bytes: &mut Vec<u8>) -> Result<(), EncodeError> {
        let target = self.target;
        let [pair, low, high] = [self.pair, self.pair.part(0, 2), self.pair.part(2, 2)].map(Operand::reg);
        let scc = Operand::reg(Reg::SCC);
        let zero = Operand::imm(0);
        let distance = to as i64 - (bytes.len() + 4) as i64;
        let [distance_low, distance_high] = [distance, distance >> 32].map(|word| Operand::imm((word as u32).into()));
        let wait = wait_for_sgpr_writes(target);
        let mut push = |opcode, operands: &[Operand]| {
            encode(target, &Inst::with_operands(opcode, operands.iter().copied()), bytes)?;
            let writes_pair = opcode.def_count() > 0 && operands[0] != scc;
            wait.filter(|_| writes_pair).map_or(Ok(()), |wait| encode(target, &wait, bytes))
        };
        push(Opcode::S_GETPC_B64, &[pair])?;
        if target.has(Feature::GetPcZeroExtends) {
            push(Opcode::S_SEXT_I32_I16, &[high, high])?;
        }
        push(Opcode::S_ADDC_U32, &[low, scc, low, distance_low.with(SourceMods::LITERAL)])?;
        push(Opcode::S_ADDC_U32, &[high, scc, high, distance_high])?;
        push(Opcode::S_BITCMP1_B32, &[scc, low, zero])?;
        push(Opcode::S_BITSET0_B32, &[low, zero])?;
        push(Opcode::S_SETPC_B64, &[pair])
    }
}

/// The wait after a scalar write of an SGPR, where vector instructions that read it earlier can make that a hazard.
fn wait_for_sgpr_writes(target: Target) -> Option<Inst> {
    let opcode = Opcode::S_WAITCNT_DEPCTR;
    let notation = target.encodings(opcode).next()?.layout.slot(0).notation;
    let immediate = notation.subfield(target, "depctr_sa_sdst")?.insert(u16::MAX.into(), 0);
    Some(Inst::with_operands(opcode, [Operand::imm(immediate.into())]))
}
