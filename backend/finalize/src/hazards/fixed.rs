//! The fixes of `defs/hazards/cdna5.td` that go with an instruction wherever it is, and those at a kernel's start.

use gcn_isa::encoding::Field;
use gcn_isa::hazards::{Special, figures};
use gcn_isa::{Flags, Modifier, Notation, Opcode, Reg, RegFile, Target};
use gcn_mir::{Block, Function, Head, Inst, Operand};

use super::{AluWrites, Repair};
use crate::machine::{MODE, names_hardware_register, packets, registers};

/// The hardware registers that the ALUs write.
const UNSETTLED: [&str; 4] =
    ["HW_REG_WAVE_STATUS", "HW_REG_WAVE_STATE_PRIV", "HW_REG_WAVE_EXCP_FLAG_PRIV", "HW_REG_WAVE_EXCP_FLAG_USER"];

pub(super) fn add_fixed_repairs(func: &mut Function, target: Target) {
    if !Special::UnsettledState.exists_on(target) {
        return;
    }
    for block in func.blocks() {
        let old = std::mem::take(&mut func[block].insts);
        let mut new = Vec::with_capacity(old.len());
        let repairs: Vec<_> =
            packets(func, &old).map(|it| (it.position, it.insts.len(), around(func, target, it.insts))).collect();
        for (position, count, [before, after]) in repairs {
            let source = func[old[position]].source;
            if let Some(repair) = before {
                repair.append(func, target, source, &mut new);
            }
            new.extend(&old[position..][..count]);
            if let Some(repair) = after {
                repair.append(func, target, source, &mut new);
            }
        }
        func.put_insts(block, &mut new);
    }
    let may_access =
        |inst| func.opcode(inst).flags().contains(Flags::VMEM) || func.opcode(inst) == Opcode::S_SWAPPC_B64;
    if func.attributes.is_kernel && func.all_insts().any(may_access) {
        start_kernel(func, target);
    }
}

/// What goes before a packet, and what after it.
fn around(func: &Function, target: Target, packet: &[Inst]) -> [Option<Repair>; 2] {
    let opcode = func.opcode(packet[0]);
    let names = |name: &str| names_hardware_register(func, target, packet[0], name);
    let is_base =
        |reg: Reg| [Reg::SRC_FLAT_SCRATCH_BASE_LO, Reg::SRC_FLAT_SCRATCH_BASE_HI].iter().any(|it| it.overlaps(reg));
    match opcode {
        Opcode::S_GETREG_B32 if UNSETTLED.into_iter().any(names) => [Some(Repair::AwaitAlus), None],
        Opcode::S_SETREG_B32 if names(MODE) => [Some(Repair::VectorNops(2)), None],
        Opcode::DS_ATOMIC_ASYNC_BARRIER_ARRIVE_B64 => [Some(Repair::Await(AluWrites::VM_VSRC)); 2],
        _ if packet.iter().any(|&inst| registers(func.uses(inst)).any(is_base)) => {
            [Some(Repair::Await(AluWrites::SA_SDST | AluWrites::VA_SDST)), None]
        }
        _ => [None; 2],
    }
}

/// Makes the wave's first access to vector memory one that is in no clause, and then sets the mode of replays.
fn start_kernel(func: &mut Function, target: Target) {
    let base = Reg::new(RegFile::Scalar, figures::SPARE_SGPR_PAIR as u16, 2);
    let scope = Notation::CacheScope.value(target, "SCOPE_SE").expect("the processor has scopes");
    let mode = target.hardware_bits(MODE, Field::new(figures::REPLAY_MODE_BIT as u8, 1)).expect("it has a mode");
    let address = [Reg::new(RegFile::Vector, 0, 1).into(), base.into(), Operand::Modifier(Modifier::Scope, scope)];
    let source = func.source;
    let head = |opcode| Head::new(opcode, source);
    let start = [
        func.new_inst(head(Opcode::S_MOV_B64), [base], [Operand::imm(0)]),
        func.new_bare_inst(head(Opcode::V_NOP)),
        func.new_inst(head(Opcode::GLOBAL_PREFETCH_B8), None::<Operand>, address),
        func.new_inst(head(Opcode::S_SETREG_IMM32_B32), None::<Operand>, [mode, 1].map(Operand::imm)),
    ];
    func[Block::ENTRY].insts.insert_many(0, start);
    func.resources.sgprs = func.resources.sgprs.max(base.index() + base.dwords());
}
