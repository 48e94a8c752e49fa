//! Moves what a loop computes afresh each time round, always with the same result, to its preheader.
//!
//! Requires loop order. Each value that moves may take a register throughout the loop, so their number is bounded.

use cranelift_entity::SecondaryMap;
use gcn_isa::{Flags, Opcode};
use gcn_mir::{Block, Function, Inst, Symbols, Table, Value};

use crate::{Accesses, Aliasing, Loops, Spaces};

/// The longest chain of free operations that an instruction takes along.
const MOST_TAKEN_ALONG: u32 = 3;

/// How far to go.
#[derive(Clone, Copy)]
pub struct Hoisting<'a> {
    /// The most words that one loop's hoisted instructions may leave for the loop to read.
    pub most_words: u32,
    /// The most loops that one instruction may leave.
    pub most_loops: u8,
    /// The module's symbols, if loads are to move too.
    pub symbols: Option<&'a Symbols>,
}

/// Hoists the invariant instructions of each loop out of it, from the innermost.
pub fn hoist(func: &mut Function, loops: &Loops, limits: Hoisting<'_>) {
    if loops.headers().is_empty() {
        return;
    }
    let loads = limits.symbols.map(|symbols| Loads {
        symbols,
        writers: Accesses::new(Aliasing { func, symbols }, loops, Spaces::written_by),
        is_unavoidable: loops.unavoidable_blocks(func),
    });
    let mut hoister = Hoister {
        homes: func.blocks_of_insts(),
        uses_left: func.use_counts(),
        loops_left: SecondaryMap::new(),
        func,
        loops,
        limits,
        loads,
    };
    for &header in loops.headers().iter().rev() {
        if let Some((preheader, _)) = loops.ends(hoister.func, header) {
            hoister.hoist_from(header, preheader);
        }
    }
}

/// What it takes to move loads.
struct Loads<'a> {
    symbols: &'a Symbols,
    writers: Accesses,
    is_unavoidable: SecondaryMap<Block, bool>,
}

struct Hoister<'a> {
    func: &'a mut Function,
    loops: &'a Loops,
    limits: Hoisting<'a>,
    loads: Option<Loads<'a>>,
    homes: Table<Inst, Block>,
    uses_left: Table<Value, u32>,
    loops_left: SecondaryMap<Inst, u8>,
}

impl Hoister<'_> {
    fn hoist_from(&mut self, header: Block, preheader: Block) {
        let own_blocks = self.loops.members(header).filter(|&block| self.loops.of(block) == Some(header));
        let mut words_kept = 0;
        let mut moving = Vec::new();
        let mut has_moved = false;
        for block in own_blocks.clone() {
            for index in 0..self.func[block].insts.len() {
                let inst = self.func[block].insts[index];
                moving.clear();
                let is_invariant = !is_free(self.func, inst)
                    && self.loops_left[inst] < self.limits.most_loops
                    && self.gather(inst, header, MOST_TAKEN_ALONG, &mut moving)
                    && (is_pure(self.func, inst) || self.can_load_earlier(inst, block, header));
                if !is_invariant {
                    continue;
                }
                let kept = self.words_after(words_kept, &moving);
                if kept > self.limits.most_words {
                    continue;
                }
                words_kept = kept;
                has_moved = true;
                for &inst in &moving {
                    for arg in self.func.args(inst).filter(|_| self.loops_left[inst] == 0) {
                        self.uses_left[arg] -= 1;
                    }
                    self.homes[inst] = preheader;
                    self.loops_left[inst] = self.loops_left[inst].saturating_add(1);
                    self.func.insert_at_end(preheader, inst);
                }
            }
        }
        for block in own_blocks.filter(|_| has_moved) {
            self.func[block].insts.retain(|inst| self.homes[*inst] == block);
        }
    }

    /// Lists an instruction after the free ones in the loop that it reads, if all else that they read is outside.
    fn gather(&self, inst: Inst, header: Block, depth: u32, moving: &mut Vec<Inst>) -> bool {
        for def in self.func.args(inst).filter_map(|arg| self.func.def_inst(arg)) {
            let is_there = self.homes[def] < header || moving.contains(&def);
            let may_come = || depth > 0 && is_free(self.func, def) && self.loops.of(self.homes[def]) == Some(header);
            if !(is_there || may_come() && self.gather(def, header, depth - 1, moving)) {
                return false;
            }
        }
        moving.push(inst);
        true
    }

    /// A source that has no other use gives up its register.
    fn words_after(&self, kept: u32, moving: &[Inst]) -> u32 {
        let words = |value: Value| self.func.ty(value).bits().div_ceil(32);
        let is_freed = |&arg: &Value| self.uses_left[arg] == 1 && self.func.def_inst(arg).is_some();
        let freed: u32 = moving.iter().flat_map(|&inst| self.func.args(inst)).filter(is_freed).map(words).sum();
        (kept + moving.iter().flat_map(|&inst| self.func.results(inst)).map(words).sum::<u32>()).saturating_sub(freed)
    }

    fn can_load_earlier(&self, inst: Inst, block: Block, header: Block) -> bool {
        let head = &self.func[inst];
        let Some(loads) = self.loads.as_ref().filter(|_| head.opcode == Opcode::G_LOAD && head.memory.is_simple())
        else {
            return false;
        };
        let aliasing = Aliasing { func: self.func, symbols: loads.symbols };
        let location = aliasing.location(head, self.func.arg(inst, 0));
        let range = (header, self.loops.last(header));
        (loads.is_unavoidable[block] || aliasing.always_readable(&location) >= Some(head.memory.align_log2))
            && (head.memory.is_invariant() || loads.writers.all_that_alias(aliasing, range, &location, |_| false))
    }
}

fn is_pure(func: &Function, inst: Inst) -> bool {
    let head = &func[inst];
    head.opcode != Opcode::PHI
        && !head.has_effect()
        && !head.opcode.flags().intersects(Flags::MAY_LOAD | Flags::CONVERGENT)
}

/// Selection folds these into their users for nothing: into an offset, a source modifier or an inline matrix.
fn is_free(func: &Function, inst: Inst) -> bool {
    match func.opcode(inst) {
        Opcode::G_ADD | Opcode::G_PTRADD => func.def_inst(func.arg(inst, 1)).is_none(),
        Opcode::COLLECT => func.args(inst).all(|word| func.def_inst(word).is_none()),
        opcode => matches!(opcode, Opcode::G_FNEG | Opcode::G_FABS),
    }
}
