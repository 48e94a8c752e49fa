//! Gives a kernel's VGPRs back before its last stores have finished, so that the next wave can start sooner.

use gcn_isa::{Counter, Feature, Flags, Notation, Opcode, Target};
use gcn_mir::{Function, Head, Operand};

use crate::machine::with_immediate;
use crate::waits::counters_of;

/// Sends the message before each `s_endpgm`, if VGPRs limit the waves of a SIMD and the kernel stores, but not to
/// scratch: the message gives that away too.
pub(super) fn release_vgprs(func: &mut Function, target: Target) {
    let is_limited = target.waves_with_vgprs(func.resources.vgprs.into()) < target.processor().max_waves_per_simd;
    let is_kernel = func.attributes.is_kernel && func.attributes.shader.is_none();
    if !target.has(Feature::EarlyVgprRelease) || !is_kernel || !is_limited {
        return;
    }
    let may_use_scratch = |inst| {
        let opcode = func.opcode(inst);
        opcode == Opcode::S_SWAPPC_B64 || opcode.flags().intersects(Flags::SCRATCH | Flags::FLAT)
    };
    let stores = |inst| counters_of(func, inst, target).contains(Counter::Vs);
    if !func.all_insts().rev().any(stores) || func.all_insts().any(may_use_scratch) {
        return;
    }
    let message = Notation::Message.value(target, "MSG_DEALLOC_VGPRS").expect("the feature comes with the message");
    for block in func.blocks() {
        let Some(&end) = func[block].insts.last().filter(|&&last| func.opcode(last) == Opcode::S_ENDPGM) else {
            continue;
        };
        let source = func[end].source;
        let fixed = Opcode::S_SENDMSG
            .operands()
            .iter()
            .map(|info| info.fixed.map_or(Operand::imm(message as u32), Operand::from));
        // The hardware needs an instruction between the last store and the message.
        let nop = with_immediate(func, Opcode::S_NOP, 0, source);
        let send = func.new_inst(Head::new(Opcode::S_SENDMSG, source), None::<Operand>, fixed);
        for inst in [nop, send] {
            func.insert_at_end(block, inst);
        }
    }
}
