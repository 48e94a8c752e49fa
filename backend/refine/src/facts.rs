//! What is known of each value from its users.

use gcn_isa::{Flags, MemoryOp, Opcode, SourceMods};
use gcn_mir::{Function, Inst, Operand, Table, Value};

/// A place in a tuple. A word that is wanted in two costs a copy.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct TupleSlot {
    pub tuple: Value,
    pub index: u8,
}

#[derive(Clone, Copy, Default)]
pub struct Facts {
    pub uses: u32,
    /// The value that its users read in its place.
    pub alias: Option<Value>,
    /// The tuple that it is a word of, or else the first that it goes into.
    pub slot: Option<TupleSlot>,
    /// A phi that it flows into.
    pub phi: Option<Value>,
    /// Whether it goes into a tuple, or a word of it does.
    pub is_collected: bool,
    /// Whether anything reads more than its lowest 16 bits.
    pub needs_upper_half: bool,
    /// The rest is found on the way forward. Whether a user has been reached.
    pub is_read: bool,
    pub is_constant: bool,
    /// Whether its definition only takes a part of a word, or a word from another lane.
    pub is_foldable: bool,
}

impl Facts {
    pub fn with_users_of(self, other: Self) -> Self {
        Self {
            uses: self.uses + other.uses,
            slot: self.slot.or(other.slot),
            phi: self.phi.or(other.phi),
            is_collected: self.is_collected | other.is_collected,
            needs_upper_half: self.needs_upper_half | other.needs_upper_half,
            ..self
        }
    }
}

pub fn find(func: &Function) -> Table<Value, Facts> {
    // Refinement adds a few values.
    let mut facts = Table::with_capacity(func.value_count() * 5 / 4);
    facts.resize(func.value_count(), Facts::default());
    // Only a phi comes before what it reads.
    for &phi in func.blocks().flat_map(|block| func.phis(block)) {
        for source in func.args(phi) {
            let facts = &mut facts[source];
            facts.phi = facts.phi.or(Some(func.result(phi)));
            facts.needs_upper_half = true;
        }
    }
    let mut phis = Vec::new();
    for inst in func.all_insts().rev() {
        match func.opcode(inst) {
            Opcode::COLLECT => {
                for (index, word) in (0..).zip(func.args(inst)) {
                    let facts = &mut facts[word];
                    facts.slot = Some(TupleSlot { tuple: func.result(inst), index });
                    facts.is_collected = true;
                }
            }
            Opcode::SPLIT => {
                let tuple = func.arg(inst, 0);
                for (index, word) in (0..).zip(func.results(inst)) {
                    facts[word].slot = Some(TupleSlot { tuple, index });
                    facts[tuple].is_collected |= facts[word].is_collected;
                }
            }
            _ => {}
        }
        if func.opcode(inst) == Opcode::PHI {
            phis.push(inst);
        }
        for (index, source) in func.uses(inst).iter().enumerate() {
            let Some(value) = source.as_value() else { continue };
            facts[value].uses += 1;
            if !facts[value].needs_upper_half {
                facts[value].needs_upper_half = !reads_lower_half(func, &facts, inst, index);
            }
        }
    }
    // Assignment keeps the words of a load together in their phis.
    for phi in phis {
        let is_loaded = |slot: &TupleSlot| {
            func.def_inst(slot.tuple).is_some_and(|def| func.opcode(def).flags().contains(Flags::VMEM))
        };
        if let Some(slot) = func.args(phi).find_map(|word| facts[word].slot.filter(is_loaded)) {
            facts[func.result(phi)].slot = Some(slot);
        }
    }
    facts
}

/// The bits of a constant source, which may have been copied to a register.
#[inline]
pub fn constant(func: &Function, source: Operand) -> Option<u64> {
    let copy = |def: &Inst| func.opcode(*def) == Opcode::COPY;
    source.as_imm().or_else(|| func.uses(func.def_inst(source.as_value()?).filter(copy)?)[0].as_imm())
}

/// Whether an instruction would do the same whatever the upper half of a source were.
#[inline]
fn reads_lower_half(func: &Function, facts: &Table<Value, Facts>, inst: Inst, index: usize) -> bool {
    let opcode = func.opcode(inst);
    let sources = func.uses(inst);
    let Some(info) = opcode.operands().get(opcode.def_count() + index) else { return false };
    match opcode {
        _ if opcode.flags().contains(Flags::MAY_STORE) => {
            let is_narrow =
                opcode.access().is_some_and(|access| access.op == MemoryOp::Store && access.ty.bits() <= 16);
            is_narrow && matches!(info.name(), "vdata" | "data0")
        }
        Opcode::V_CNDMASK_B32 => index < 2 && !facts[func.result(inst)].needs_upper_half,
        Opcode::V_PERM_B32 if let Some(selector) = constant(func, sources[2]).filter(|_| index < 2) => {
            // The second source has the bytes 0 to 3. From 8 on, a choice is a sign or a constant.
            let upper = if index == 0 { [6, 7, 11] } else { [2, 3, 9] };
            (selector as u32).to_le_bytes().iter().all(|choice| !upper.contains(choice))
        }
        _ => {
            info.ty.bits() == 16
                && info.tied.is_none()
                && opcode.flags().contains(Flags::VALU)
                && !sources[index].mods().contains(SourceMods::HIGH)
                && sources.len() + opcode.def_count() == opcode.operands().len()
        }
    }
}
