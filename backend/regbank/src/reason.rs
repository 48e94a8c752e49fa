//! Says why each result of banked code has its bank, for `gcn explain`. No compilation runs this.

use gcn_isa::{Bank, Flags, Opcode, Target, Unit};
use gcn_mir::{Block, Function, Inst, Structure, Table};

use crate::uniformity::Uniformity;

/// For each instruction, by its index, the bank of its first result and the reason for it.
pub fn explain_banks(func: &Function, target: Target) -> Table<Inst, Option<(Bank, String)>> {
    let structure = Structure::new(func);
    let uniformity = Uniformity::new(func, &structure);
    let mut reasons = func.inst_table(None);
    for block in func.blocks() {
        for &inst in &func[block].insts {
            let bank = func.results(inst).next().and_then(|result| func.bank(result));
            reasons[inst] = bank.map(|bank| (bank, reason(func, &uniformity, target, (block, inst), bank)));
        }
    }
    reasons
}

fn reason(
    func: &Function,
    uniformity: &Uniformity<'_>,
    target: Target,
    (block, inst): (Block, Inst),
    bank: Bank,
) -> String {
    let opcode = func.opcode(inst);
    let is_vector = |source| func.bank(source).is_some_and(|bank| bank != Bank::Sgpr);
    let lacks_pattern =
        || opcode.flags().contains(Flags::GENERIC) && !func.operator(inst).is_selectable(Unit::Scalar, target);
    let uniform = "it is the same in all lanes";
    match opcode {
        Opcode::LIVE_IN | Opcode::CALL | Opcode::GET_REGISTER => "the calling convention puts it there".into(),
        Opcode::COPY | Opcode::G_TO_MASK => "a user needs the value in this bank".into(),
        _ if opcode.flags().contains(Flags::UNIFORM) => "the operation makes one value of all lanes".into(),
        _ if bank == Bank::Sgpr => uniform.into(),
        _ if let Some(index) = func.args(inst).position(|source| uniformity.is_divergent_in(func, source, block)) => {
            format!("source {} differs between lanes", index + 1)
        }
        Opcode::PHI if uniformity.is_divergent(inst) => "lanes arrive by different edges".into(),
        _ if uniformity.is_divergent(inst) => "the operation gives each lane its own value".into(),
        _ if let Some(index) = func.args(inst).position(is_vector) => {
            format!("{uniform}, but source {} is in a vector bank", index + 1)
        }
        Opcode::G_LOAD => format!("{uniform}, but scalar loads are for aligned words that the kernel does not write"),
        _ if lacks_pattern() => format!("{uniform}, but no scalar pattern always matches"),
        _ => format!("{uniform}, but the vector unit costs less here"),
    }
}
