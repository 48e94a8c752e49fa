//! The rules of `defs/hazards/operands.td`: operands that can be encoded, but that the hardware gets wrong.

use gcn_isa::hazards::{Groups, Special, figures};
use gcn_isa::{Accepts, Flags, Modifier, Opcode, OperandInfo, Reg, RegFile, SourceMods, is_inline_constant};
use gcn_mc::{Inst, Operand, Packet};

use super::Checks;

type Test = fn(&Checks, &Inst) -> bool;
type PairTest = fn(&Checks, &Inst, &Inst) -> bool;

const SINGLES: [(Special, Test); 16] = [
    (Special::InterpolationOverlap, interpolation_overlaps),
    (Special::MadOverlap, mad_overlaps),
    (Special::MatrixOverlap, matrix_overlaps),
    (Special::ScalarLoadOverlap, scalar_load_overlaps),
    (Special::MaskOverlap, mask_overlaps),
    (Special::ShiftAmountInLastVgpr, shifts_by_last_vgpr),
    (Special::ShiftAmountInLastVgprGfx94, shifts_by_last_vgpr),
    (Special::TranscendentalToVcc, is_transcendental_to_vcc),
    (Special::MaskInUpperHalf, has_mask_in_upper_half),
    (Special::PackedSelect, selects_upper_word),
    (Special::DotSelect, dot_selects),
    (Special::UncertainInline, has_uncertain_inline),
    (Special::LiteralOfTwoSizes, overfills_bus_with_literal),
    (Special::BranchDistance, has_bad_distance),
    (Special::OffsetInFlat, |_, inst| {
        inst.opcode.flags().contains(Flags::FLAT) && inst.modifier(Modifier::Offset) != 0
    }),
    (Special::PrefetchMode, |_, inst| inst.opcode == Opcode::S_SET_INST_PREFETCH_DISTANCE),
];

const PAIRS: [(Special, PairTest); 4] = [
    (Special::DualParity, |_, x, y| have_same_parity(x, y)),
    (Special::DualLastVgpr, reads_last_vgpr_beside_double),
    (Special::DualOverwrite, |_, x, y| overlap(x.results(), y.sources())),
    (Special::DualScalars, |_, x, y| reads_two_scalars(x) || reads_two_scalars(y)),
];

/// The first rule that a packet breaks, of those that are checked.
pub(super) fn broken_rule(checks: &Checks, packet: &Packet) -> Option<Special> {
    let single = SINGLES.iter().find(|(rule, test)| checks.has(*rule) && packet.insts().any(|inst| test(checks, inst)));
    match (single, packet) {
        (Some(&(rule, _)), _) => Some(rule),
        (None, Packet::Dual(x, y)) => {
            PAIRS.iter().find(|(rule, test)| checks.has(*rule) && test(checks, x, y)).map(|it| it.0)
        }
        (None, Packet::Single(_)) => None,
    }
}

fn registers(operands: &[Operand]) -> impl Iterator<Item = Reg> {
    operands.iter().filter_map(|operand| operand.as_reg()).filter(|&reg| reg != Reg::NULL)
}

fn overlap(ours: &[Operand], theirs: &[Operand]) -> bool {
    registers(ours).any(|reg| registers(theirs).any(|other| reg.overlaps(other)))
}

fn described(inst: &Inst) -> impl Iterator<Item = (&'static OperandInfo, Operand)> + Clone {
    inst.opcode.operands().iter().zip(inst.operands.iter().copied())
}

fn is_in(checks: &Checks, inst: &Inst, group: Groups) -> bool {
    checks.target.role(inst.opcode).groups.contains(group)
}

fn interpolation_overlaps(_: &Checks, inst: &Inst) -> bool {
    inst.opcode == Opcode::V_INTERP_P1_F32 && inst.operand("d") == inst.operand("b")
}

fn mad_overlaps(_: &Checks, inst: &Inst) -> bool {
    matches!(inst.opcode, Opcode::V_MAD_U64_U32 | Opcode::V_MAD_I64_I32)
        && overlap(&inst.results()[..1], inst.sources())
}

fn matrix_overlaps(_: &Checks, inst: &Inst) -> bool {
    if !inst.opcode.flags().intersects(Flags::MFMA | Flags::WMMA) {
        return false;
    }
    let (factors, others) = inst.sources().split_at(2);
    let result = inst.results();
    let is_apart_or_same = |other: &Operand| other.kind == result[0].kind || !overlap(result, &[*other]);
    overlap(result, factors) || !others.iter().all(is_apart_or_same)
}

fn scalar_load_overlaps(_: &Checks, inst: &Inst) -> bool {
    let flags = inst.opcode.flags();
    flags.contains(Flags::SMEM)
        && !flags.contains(Flags::ATOMIC)
        && registers(inst.results()).any(|result| result.dwords() > 1)
        && overlap(inst.results(), inst.sources())
}

fn mask_overlaps(checks: &Checks, inst: &Inst) -> bool {
    let masks = described(inst).take(inst.opcode.def_count()).filter(|(info, _)| info.is_mask);
    let data = described(inst).skip(inst.opcode.def_count()).filter(|(info, _)| !info.is_mask);
    checks.target.writes_mask_early(inst.opcode)
        && masks.into_iter().any(|(_, mask)| data.clone().any(|(_, source)| overlap(&[mask], &[source])))
}

fn last_vgpr(checks: &Checks) -> Reg {
    Reg::new(RegFile::Vector, checks.vgprs.clamp(1, checks.target.addressable_vgprs().into()) as u16 - 1, 1)
}

fn shifts_by_last_vgpr(checks: &Checks, inst: &Inst) -> bool {
    is_in(checks, inst, Groups::WIDE_SHIFTS) && inst.sources()[0].as_reg() == Some(last_vgpr(checks))
}

fn reads_last_vgpr_beside_double(checks: &Checks, x: &Inst, y: &Inst) -> bool {
    registers(x.results()).any(|result| result.dwords() == 2) && overlap(y.sources(), &[last_vgpr(checks).into()])
}

fn is_transcendental_to_vcc(checks: &Checks, inst: &Inst) -> bool {
    is_in(checks, inst, Groups::SCALAR_TRANSCENDENTALS) && overlap(inst.results(), &[Reg::VCC.into()])
}

fn has_mask_in_upper_half(_: &Checks, inst: &Inst) -> bool {
    let is_upper = |operand: Operand| matches!(operand.as_reg(), Some(Reg::VCC_HI | Reg::EXEC_HI));
    inst.opcode.flags().contains(Flags::VALU)
        && described(inst).any(|(info, operand)| info.is_mask && is_upper(operand))
}

fn selects_upper_word(checks: &Checks, inst: &Inst) -> bool {
    is_in(checks, inst, Groups::PACKED_SINGLE_FMA) && inst.sources().iter().any(|it| it.mods.contains(SourceMods::HIGH))
}

fn dot_selects(checks: &Checks, inst: &Inst) -> bool {
    let selects = |source: &Operand| source.mods.intersects(SourceMods::HIGH | SourceMods::LOW_FOR_HIGH);
    is_in(checks, inst, Groups::DOT_PRODUCTS) && inst.sources()[..2].iter().any(selects)
}

fn has_uncertain_inline(checks: &Checks, inst: &Inst) -> bool {
    described(inst).filter(|(info, _)| info.accepts.contains(Accepts::INLINE)).any(|(info, operand)| {
        operand.as_imm().is_some_and(|bits| {
            is_inline_constant(checks.target, info.ty, bits)
                && !checks.target.reads_inline_as_written(inst.opcode, info.ty, bits)
        })
    })
}

fn overfills_bus_with_literal(checks: &Checks, inst: &Inst) -> bool {
    let sources = || described(inst).skip(inst.opcode.def_count());
    let is_literal = |(info, operand): &(&OperandInfo, Operand)| {
        info.accepts.contains(Accepts::INLINE)
            && operand.as_imm().is_some_and(|bits| !is_inline_constant(checks.target, info.ty, bits))
    };
    let mut sizes = sources().filter(is_literal).map(|(info, _)| info.ty.constant_bits());
    let has_two_sizes = sizes.next().is_some_and(|first| sizes.any(|size| size != first));
    inst.opcode.flags().contains(Flags::VALU)
        && has_two_sizes
        && registers(inst.sources()).any(|reg| reg.file() == RegFile::Scalar)
}

fn has_bad_distance(_: &Checks, inst: &Inst) -> bool {
    inst.opcode.flags().contains(Flags::BRANCH)
        && inst.operand("k").and_then(Operand::as_imm) == Some(figures::BAD_BRANCH_WORDS.into())
}

/// Two moves read through different ports, and a literal factor has none.
fn have_same_parity(x: &Inst, y: &Inst) -> bool {
    let ports = |inst: &Inst| {
        let mut sources = described(inst).skip(1).filter(|(info, _)| info.name() != "k");
        [sources.next(), sources.next()].map(|source| source?.1.as_reg().filter(|reg| reg.file() == RegFile::Vector))
    };
    ports(x).into_iter().zip(ports(y)).any(|(a, b)| a.zip(b).is_some_and(|(a, b)| a.index() % 2 == b.index() % 2))
}

fn reads_two_scalars(half: &Inst) -> bool {
    registers(half.sources()).filter(|reg| reg.file() == RegFile::Scalar).count() > 1
}
