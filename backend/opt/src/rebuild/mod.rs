//! The optimizer's one walk: it writes a function anew, block by block, through the [`Emitter`].
//!
//! Requires [loop order](gcn_simplify::Loops), and keeps it. It follows only the edges that can be taken, joins a block to
//! its only predecessor, and gives each loop a preheader and a latch. Inlining, unrolling, rotation and jump threading
//! are all this walk going over some blocks once more, with another map from old values to new ones.

mod branches;
mod calls;
mod cells;
mod facts;
mod launch;
mod loops;
mod memory;
mod merge;
mod variables;

use cranelift_entity::packed_option::PackedOption;
use gcn_isa::rules::Stage;
use gcn_isa::{Flags, Opcode};
use gcn_mir::{Block, Function, Head, Inst, MemoryFlags, Operand, Result, Table, Value};
use gcn_simplify::{Aliasing, Emitter, Values};
use smallvec::SmallVec;

use self::calls::CallSite;
use self::facts::Facts;
use self::memory::History;
use self::merge::{Edge, Incoming};
use self::variables::Variables;
use crate::Context;
use crate::plan::Plan;

/// Rebuilds a function by a plan. What it inlines comes out of `room`.
pub fn rebuild(func: &mut Function, plan: &Plan, context: &Context<'_>, room: &mut u32) -> Result<()> {
    let mut new = Function::new(func.symbol, std::mem::take(&mut func.attributes));
    new.source = func.source;
    new.resources = func.resources;
    new.stress = func.stress;
    new.inlined = std::mem::take(&mut func.inlined);
    let size = func.listed_inst_count();
    new.reserve(size);
    new.reserve_blocks(func.block_count());
    new.new_block();

    let mut walk = Walk {
        out: Emitter::new(&mut new, context.target, Stage::Canonical, size),
        variables: Variables::new(&plan.variables),
        sources: Vec::new(),
        facts: Facts::default(),
        history: History::default(),
        allocas: Vec::new(),
        context,
        room,
    };
    walk.out.rules = context.settings.rules;
    walk.copy_blocks(&mut Frame::new(func, plan, None));
    let outcome = walk.finish();
    *func = new;
    outcome
}

struct Walk<'a> {
    out: Emitter<'a>,
    context: &'a Context<'a>,
    room: &'a mut u32,
    variables: Variables<'a>,
    /// What each edge gives the phis of its target.
    sources: Vec<Value>,
    facts: Facts,
    history: History,
    /// Those that have a fixed size, which go to the entry block.
    allocas: Vec<Inst>,
}

/// A function that is being copied: the one that is rebuilt, or one that is inlined into it.
struct Frame<'a> {
    old: &'a Function,
    plan: &'a Plan,
    /// What each old value is now, unless it is a variable.
    values: Table<Value, PackedOption<Value>>,
    /// The new edges that wait for each old block.
    incoming: Table<Block, Incoming>,
    /// The old block that is being copied.
    block: Block,
    /// The outcome that its branch is known to have.
    outcome: Option<bool>,
    call: Option<CallSite>,
}

impl<'a> Frame<'a> {
    fn new(old: &'a Function, plan: &'a Plan, call: Option<CallSite>) -> Self {
        let values = old.value_table(None.into());
        let incoming = old.block_table(Incoming::new());
        Self { old, plan, values, incoming, block: Block::ENTRY, outcome: None, call }
    }

    fn take_edges(&mut self, block: Block) -> SmallVec<[Edge; 2]> {
        std::mem::take(&mut self.incoming[block])
    }
}

impl Walk<'_> {
    fn finish(mut self) -> Result<()> {
        self.out.finish()?;
        let func = &mut *self.out.func;
        func[Block::ENTRY].insts.insert_many(0, self.allocas);
        self.history.remove_dead_stores(func);
        Ok(())
    }

    fn aliasing(&self) -> Aliasing<'_> {
        Aliasing { func: self.out.func, symbols: self.context.symbols }
    }

    /// What an old value is here.
    #[inline]
    fn value(&mut self, frame: &mut Frame<'_>, old: Value) -> Value {
        frame.values[old].expand().unwrap_or_else(|| self.variable_or_constant(frame, old))
    }

    fn variable_or_constant(&mut self, frame: &mut Frame<'_>, old: Value) -> Value {
        if let Some(variable) = frame.plan.variable_of[old].expand() {
            return self.variables.read(variable, self.out.func);
        }
        if let Some(def) = frame.old.def_inst(old).filter(|_| frame.plan.is_remade[old]) {
            let args = self.args(frame, def);
            return self.out.simplify(Head { source: self.out.source, ..frame.old[def] }, frame.old.ty(old), &args);
        }
        let constant = self.out.func.copy_constant(frame.old, old);
        frame.values[old] = constant.into();
        constant
    }

    #[inline]
    fn define(&mut self, frame: &mut Frame<'_>, old: Value, new: Value) {
        match frame.plan.variable_of[old].expand() {
            Some(variable) => self.variables.write(variable, new),
            None if frame.plan.is_remade[old] => {}
            None => frame.values[old] = new.into(),
        }
    }

    fn args(&mut self, frame: &mut Frame<'_>, inst: Inst) -> Values {
        let old = frame.old;
        old.args(inst).map(|arg| self.value(frame, arg)).collect()
    }

    /// The head that the copy of an instruction has.
    fn head_of(&mut self, frame: &mut Frame<'_>, inst: Inst) -> Head {
        let mut head = frame.old[inst];
        if let Some(call) = &mut frame.call {
            if call.hides_callee {
                head.source = call.source;
            } else if self.context.settings.tracks_inlining {
                head.source =
                    self.out.func.inlined.copy(&frame.old.inlined, head.source, call.source, &mut call.copies);
            }
            // Scopes hold within one call. And a pointer may now be into the frame that a tail call would leave.
            head.memory.scopes = 0;
            head.memory.flags -= MemoryFlags::TAIL;
        }
        self.out.source = head.source;
        head
    }

    /// Copies all of an old block but its phis to the current one.
    fn copy_block(&mut self, frame: &mut Frame<'_>, block: Block) {
        frame.block = block;
        let old = frame.old;
        for &inst in &old[block].insts[old.phis(block).len()..] {
            let head = self.head_of(frame, inst);
            if !frame.plan.allocas.list.is_empty() && self.copy_to_cells(frame, inst, head) {
                continue;
            }
            match head.opcode {
                Opcode::G_LOAD => {
                    let address = self.value(frame, old.arg(inst, 0));
                    let loaded = self.load(head, address);
                    self.define(frame, old.result(inst), loaded);
                }
                Opcode::G_STORE => {
                    let args = self.args(frame, inst);
                    self.store(head, args[0], args[1]);
                }
                Opcode::G_CALL if frame.call.is_none() => {
                    if !self.copy_call(frame, inst, head) {
                        return;
                    }
                }
                Opcode::G_ARGUMENT if let Some(call) = &mut frame.call => {
                    let argument = call.next_argument();
                    self.define(frame, old.result(inst), argument);
                }
                Opcode::G_ALLOCA
                    if block == Block::ENTRY
                        && let Some(bytes) = old.constant_bits(old.arg(inst, 0)) =>
                {
                    let address = self.fixed_alloca(head, bytes, frame.call.is_some());
                    self.define(frame, old.result(inst), address);
                }
                opcode if opcode.flags().contains(Flags::TERMINATOR) => self.copy_terminator(frame, inst, head),
                _ if is_plain(old, inst) => {
                    let mut args = self.args(frame, inst);
                    if head.opcode == Opcode::G_SELECT {
                        args[0] = self.decided(args[0]);
                        if let Some(chosen) = self.chosen_by_phi(args[0], [args[1], args[2]]) {
                            self.define(frame, old.result(inst), chosen);
                            continue;
                        }
                    }
                    let value = self.out.simplify(head, old.ty(old.result(inst)), &args);
                    let value = self.with_launch_facts(value);
                    self.define(frame, old.result(inst), value);
                }
                _ => self.copy_as_it_is(frame, inst, head),
            }
        }
    }

    /// Its operands keep their registers, and its results their banks.
    fn copy_as_it_is(&mut self, frame: &mut Frame<'_>, inst: Inst, head: Head) {
        let old = frame.old;
        let mut operands: SmallVec<[Operand; 8]> = old.operands(inst).into();
        let (results, sources) = operands.split_at_mut(old.defs(inst).len());
        for source in sources.iter_mut() {
            if let Operand::Value { value, .. } = source {
                *value = self.value(frame, *value);
            }
        }
        for result in results.iter_mut() {
            if let Operand::Value { value, .. } = result {
                let new = self.out.new_value(old.ty(*value));
                if let Some(bank) = old.bank(*value) {
                    self.out.func.set_bank(new, bank);
                }
                self.define(frame, std::mem::replace(value, new), new);
            }
        }
        // A statement of inline assembly is kept by the function that has it. That which is rebuilt has passed its own on.
        if let Some((index, statement)) =
            sources.last_mut().zip(old.statement(inst)).filter(|_| head.opcode == Opcode::INLINE_ASM)
        {
            let statements = &mut self.out.func.attributes.assembly;
            *index = Operand::imm(statements.len() as u32);
            statements.push(statement.clone());
        }
        let copy = self.out.func.new_inst(head, results.iter().copied(), sources.iter().copied());
        self.append(copy);
    }

    /// Lists a new instruction, and notes what it does to memory.
    fn append(&mut self, inst: Inst) {
        self.out.append(inst);
        let aliasing = Aliasing { func: self.out.func, symbols: self.context.symbols };
        self.history.note(aliasing, inst, self.out.block());
    }
}

/// Whether an instruction is a generic operation that only computes one result.
#[inline]
fn is_plain(func: &Function, inst: Inst) -> bool {
    let head = &func[inst];
    let flags = head.opcode.flags();
    (flags.contains(Flags::GENERIC) || head.opcode == Opcode::COPY)
        && !flags.intersects(Flags::MAY_LOAD | Flags::MAY_STORE | Flags::SIDE_EFFECTS)
        && !matches!(head.opcode, Opcode::G_BY_VALUE | Opcode::G_IN_REGISTER)
        && func.defs(inst).len() == 1
}
