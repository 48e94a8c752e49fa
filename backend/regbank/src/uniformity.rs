//! Which values are the same in all active lanes.
//!
//! Divergence starts at the operations that differ by lane, and spreads in three ways:
//!
//! - to the results of whatever reads a divergent value;
//! - from a branch to the phis of the blocks that it makes [guarded](Guards), where lanes meet that came by different
//!   edges;
//! - out of a loop that lanes leave at different times, to every use after it of a value made in it.

use gcn_isa::{Bank, Flags, Opcode};
use gcn_mir::{Block, Function, Guards, Inst, Rows, Space, Structure, Table, Value};

pub struct Uniformity<'a> {
    structure: &'a Structure,
    /// The instructions whose results, or whose choice of successor, may differ between lanes.
    divergent: Table<Inst, bool>,
    blocks: Table<Inst, Block>,
    /// For each loop header, whether its lanes leave at different times.
    has_divergent_exit: Table<Block, bool>,
    pub has_any_divergent_exit: bool,
}

impl<'a> Uniformity<'a> {
    pub fn new(func: &Function, structure: &'a Structure) -> Self {
        let mut this = Self {
            structure,
            divergent: func.inst_table(false),
            blocks: func.blocks_of_insts(),
            has_divergent_exit: func.block_table(false),
            has_any_divergent_exit: false,
        };
        // One walk finds nearly all. Only the instructions that it leaves open must be found from their sources.
        let mut uses = Vec::with_capacity(func.inst_count());
        let mut tainted = Vec::new();
        let mut varies = func.value_table(false);
        func.all_insts().for_each(|inst| {
            let opcode = func.opcode(inst);
            if matches!(opcode, Opcode::LIVE_IN | Opcode::INLINE_ASM) {
                for value in func.results(inst) {
                    varies[value] = func.bank(value) == Some(Bank::Vgpr);
                }
            }
            if opcode.flags().contains(Flags::UNIFORM) {
                return;
            }
            if !func.args(inst).any(|value| varies[value]) && !is_source_of_divergence(func, inst) {
                for value in func.args(inst).filter(|&value| func.def_inst(value).is_some()) {
                    uses.push((value.as_u32(), inst));
                }
            } else if opcode == Opcode::G_BRANCH {
                tainted.push(inst);
            } else {
                this.divergent[inst] = true;
                for value in func.results(inst) {
                    varies[value] = true;
                }
            }
        });
        tainted.extend(uses.iter().filter(|&&(value, _)| varies[Value::from_u32(value)]).map(|&(_, user)| user));
        if tainted.is_empty() {
            return this;
        }
        let users = Rows::new(func.value_count(), uses.iter().copied());

        let mut guards = Guards::new(func);
        while let Some(inst) = tainted.pop() {
            if std::mem::replace(&mut this.divergent[inst], true) {
                continue;
            }
            for result in func.results(inst) {
                tainted.extend(users.row(result.index()));
            }
            if func.opcode(inst) == Opcode::G_BRANCH {
                guards.diverge(func, structure, this.blocks[inst], |guarded| {
                    tainted.extend(func.phis(guarded));
                    if let Some(header) = structure.loop_before(guarded) {
                        this.mark_divergent_exit(func, header, &users, &mut tainted);
                    }
                });
            }
        }
        this
    }

    fn mark_divergent_exit(&mut self, func: &Function, header: Block, users: &Rows<Inst>, tainted: &mut Vec<Inst>) {
        if std::mem::replace(&mut self.has_divergent_exit[header], true) {
            return;
        }
        self.has_any_divergent_exit = true;
        let insts = self.structure.region(header).flat_map(|block| &func[Block::at(block)].insts);
        let uses = insts.flat_map(|&inst| func.results(inst)).flat_map(|value| users.row(value.index()));
        tainted.extend(uses.filter(|&&user| !self.structure.encloses(header, self.blocks[user])));
    }

    #[inline]
    pub fn is_divergent(&self, inst: Inst) -> bool {
        self.divergent[inst]
    }

    /// Whether a value may differ between the lanes that use it in `block`.
    pub fn is_divergent_in(&self, func: &Function, value: Value, block: Block) -> bool {
        func.def_inst(value).is_some_and(|def| match func.opcode(def) {
            Opcode::LIVE_IN => func.bank(value) == Some(Bank::Vgpr),
            Opcode::INLINE_ASM if func.bank(value) == Some(Bank::Vgpr) => true,
            _ => self.is_divergent(def) || self.escapes(func, value, block).is_some(),
        })
    }

    /// The block that defines a value, if it is in a loop that the lanes in `block` have left at different times.
    #[inline]
    pub fn escapes(&self, func: &Function, value: Value, block: Block) -> Option<Block> {
        let def = func.def_inst(value).filter(|_| self.has_any_divergent_exit)?;
        let home = self.blocks[def];
        self.structure.loops_left(home, block).any(|header| self.has_divergent_exit[header]).then_some(home)
    }
}

fn is_source_of_divergence(func: &Function, inst: Inst) -> bool {
    // Each lane has its own scratch memory, which a flat address may point into.
    let reads_own_memory =
        func.opcode(inst) == Opcode::G_LOAD && matches!(func[inst].memory.space, Space::Private | Space::Flat);
    reads_own_memory || func.opcode(inst).flags().contains(Flags::DIVERGENT)
}
