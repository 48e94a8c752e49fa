//! Gives each alloca its place in the kernel's scratch memory.

use gcn_isa::{Opcode, Target};
use gcn_mir::{Block, Error, Function, Result};

pub fn place_allocas(func: &mut Function, target: Target) -> Result<()> {
    let (mut end, most) = (0u64, target.processor().max_scratch_bytes);
    for block in func.blocks() {
        for index in 0..func[block].insts.len() {
            let inst = func[block].insts[index];
            if func.opcode(inst) != Opcode::G_ALLOCA {
                continue;
            }
            let Some(bytes) = func.constant_bits(func.arg(inst, 0)).filter(|_| block == Block::ENTRY) else {
                return Err(Error::unsupported(func[inst].source, "an alloca whose size or number is not fixed"));
            };
            let address = end.next_multiple_of(1 << func[inst].memory.align_log2.clamp(2, 32));
            end = address.saturating_add(bytes);
            if end > most.into() {
                let message = format!("this takes the kernel's private memory beyond {most} bytes");
                return Err(Error::invalid(func[inst].source, message));
            }
            let address = func.constant(func.ty(func.result(inst)), address);
            func.replace_with_copy(inst, address);
        }
    }
    func.resources.scratch_bytes = end.next_multiple_of(4) as u32;
    Ok(())
}
