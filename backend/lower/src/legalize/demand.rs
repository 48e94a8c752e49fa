//! Finds the 64-bit integers of which only the low word matters, such as a `size_t` on its way to an `int`.

use gcn_isa::{Opcode, Type};
use gcn_mir::{Function, Table, Value};

/// Whether the low word of an operation's result follows from the low words of its sources.
pub fn carries_upwards(opcode: Opcode) -> bool {
    matches!(opcode, Opcode::G_ADD | Opcode::G_SUB | Opcode::G_MUL | Opcode::G_AND | Opcode::G_OR | Opcode::G_XOR)
}

/// For each value, whether anything reads more of it than its low word.
pub fn needs_high_words(func: &Function) -> Table<Value, bool> {
    let mut needs_high = func.value_table(false);
    // Only a phi comes before what it reads.
    for &phi in func.blocks().flat_map(|block| func.phis(block)) {
        for arg in func.args(phi) {
            needs_high[arg] = true;
        }
    }
    for &inst in func.blocks().rev().flat_map(|block| func[block].insts.iter().rev()) {
        let constant = || func.constant_bits(func.arg(inst, 1));
        let is_all_low = func[inst].ty == Type::I64
            && match func.opcode(inst) {
                Opcode::G_TRUNC => func.ty(func.result(inst)).bits() <= 32,
                Opcode::G_SHL => constant().is_some_and(|by| by >= 32 || !needs_high[func.result(inst)]),
                Opcode::G_AND if constant().is_some_and(|mask| mask >> 32 == 0) => true,
                opcode => carries_upwards(opcode) && !needs_high[func.result(inst)],
            };
        if !is_all_low {
            for arg in func.args(inst) {
                needs_high[arg] = true;
            }
        }
    }
    needs_high
}
