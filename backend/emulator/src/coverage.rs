//! Tests that every compute instruction of every processor is emulated.

use gcn_isa::{Accepts, Feature, Flags, Opcode, OperandInfo, Processor, Reg, RegFile, Target};
use gcn_mc::{Inst, Operand, Packet};

use crate::program::Action;

/// The beginnings of the names of what is left out on purpose, besides images and exports.
const LEFT_OUT: [&str; 26] = [
    // Graphics.
    "V_INTERP_",
    "LDS_PARAM_",
    "LDS_DIRECT_",
    "DS_PARAM_",
    "DS_DIRECT_",
    "DS_ADD_GS_REG",
    "DS_SUB_GS_REG",
    "V_SCREEN_PARTITION_",
    // The first half of `v_mfma_scale_*` and `v_wmma_scale_*`, which means nothing alone.
    "V_MFMA_LD_SCALE_",
    "V_WMMA_LD_SCALE",
    // Ray tracing, and the dynamic VGPRs that only its shaders get.
    "DS_BVH_",
    "S_ALLOC_VGPR",
    // The global data share, which HSA gives no kernel.
    "DS_GWS_",
    "DS_ORDERED_COUNT",
    // The trap handler.
    "S_RFE_",
    "TENSOR_SAVE",
    // Barriers in LDS, for which the manual does not say how wide the count is.
    "DS_ATOMIC_ASYNC_BARRIER_",
    "DS_ATOMIC_BARRIER_",
    // The manual of gfx1250 has no layout for these.
    "DS_LOAD_TR4_",
    "DS_LOAD_TR6_",
    "GLOBAL_LOAD_TR4_",
    "GLOBAL_LOAD_TR6_",
    // Named barriers, which the assembler takes but the manual of gfx12 does not have.
    "S_BARRIER_INIT",
    "S_BARRIER_JOIN",
    "S_BARRIER_LEAVE",
    // The same holds for this one and the manual of gfx10.1.
    "S_GET_WAVEID_IN_WORKGROUP",
];

/// Some operand that may stand in this place.
pub fn example(target: Target, info: &OperandInfo) -> Operand {
    let bits = if info.is_mask { target.wave_size() } else { info.type_on(target).bits() };
    let files =
        [(Accepts::VGPR, RegFile::Vector), (Accepts::AGPR, RegFile::Accumulator), (Accepts::SGPR, RegFile::Scalar)];
    let file = files.into_iter().find(|(kind, _)| info.accepts.contains(*kind));
    let register = info
        .fixed
        .or(info.class.and_then(|class| class.members(target).next()))
        .or(file.map(|(_, file)| Reg::new(file, 0, bits.div_ceil(32).max(1) as u16)));
    register.map_or(Operand::imm(0), Operand::reg)
}

#[test]
fn every_compute_instruction_has_semantics() {
    let targets = Processor::all().iter().map(Processor::target);
    let mut missing = std::collections::BTreeSet::new();
    for target in targets.flat_map(|target| [Some(target), target.with(Feature::Wave64, true)]).flatten() {
        for opcode in Opcode::all().filter(|&opcode| opcode.is_instruction() && target.supports(opcode)) {
            let is_left_out = opcode.flags().intersects(Flags::IMAGE | Flags::EXPORT)
                || LEFT_OUT.iter().any(|prefix| opcode.name().starts_with(prefix));
            let inst = Inst::with_operands(opcode, opcode.operands().iter().map(|info| example(target, info)));
            if Action::new(target, &Packet::Single(inst)).is_none() && !is_left_out {
                missing.insert(opcode.name());
            }
        }
    }
    assert!(missing.is_empty(), "{missing:?}");
}
