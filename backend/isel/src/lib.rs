//! Instruction selection.
//!
//! Requires banked code. The walk goes backwards, so that every use of a value has been seen before its definition.
//! Each operation that is still needed goes to the matchers that `defs/patterns/` generates. What a pattern folds in
//! loses its last use, and is skipped when the walk reaches it.
//!
//! Patterns say which instructions to use. [`operands`] makes their sources legal, and [`memory`] chooses address modes.

mod address;
mod buffers;
mod context;
mod exports;
mod images;
mod indexing;
mod memory;
mod modifiers;
mod namesakes;
mod operands;
mod output;
mod patterns;
mod pseudo;
mod special;
mod standing;

use gcn_isa::rules::{Event, RuleSet};
use gcn_isa::{Bank, Opcode, Operator, Target, Type, Unit};
use gcn_mir::{Block, Error, Function, Head, Inst, Operand, Phase, Result, Structure, Table, Value};

use crate::operands::RecentCopies;
pub use crate::patterns::PATTERNS;
use crate::standing::Standing;

/// Selects the instructions of a function. `rules` are tried first, and take the place of [`PATTERNS`].
pub fn select_instructions(func: &mut Function, target: Target, rules: Option<&RuleSet>) -> Result<()> {
    if func.phase != Phase::Banked {
        return Err(Error::invalid(func.source, "instructions are selected only once every value has a bank"));
    }
    let mut selector = Selection {
        structure: Structure::new(func),
        blocks: func.blocks_of_insts(),
        block: Block::ENTRY,
        root: Head::new(Opcode::COPY, func.source),
        unit: Unit::Scalar,
        pending: Vec::new(),
        operands: Vec::with_capacity(2 * Opcode::MAX_OPERANDS),
        copies: RecentCopies::default(),
        standing: Standing::default(),
        fault: None,
        use_counts: func.use_counts(),
        func,
        target,
        rules,
    };
    let mut args = Vec::new();
    let mut reversed = Vec::new();
    for block in selector.func.blocks().rev() {
        selector.select_block(block, &mut args, &mut reversed)?;
    }
    selector.place_standing();
    func.phase = Phase::Selected;
    Ok(())
}

struct Selection<'a> {
    func: &'a mut Function,
    target: Target,
    rules: Option<&'a RuleSet>,
    structure: Structure,
    /// The block of each generic instruction.
    blocks: Table<Inst, Block>,
    /// How many selected or still unselected instructions read each value that there was at the start.
    use_counts: Table<Value, u32>,
    block: Block,
    /// The operation that is being selected.
    root: Head,
    unit: Unit,
    /// Its instructions so far, in order.
    pending: Vec<Inst>,
    /// The sources of the instruction that is being built.
    operands: Vec<Operand>,
    copies: RecentCopies,
    standing: Standing,
    /// Why they are not right, which a pattern has no way to say.
    fault: Option<&'static str>,
}

impl Selection<'_> {
    /// `args` and `reversed` are spare room.
    fn select_block(&mut self, block: Block, args: &mut Vec<Value>, reversed: &mut Vec<Inst>) -> Result<()> {
        self.block = block;
        self.copies.clear();
        reversed.reserve(2 * self.func[block].insts.len());
        for place in (0..self.func[block].insts.len()).rev() {
            let inst = self.func[block].insts[place];
            args.clear();
            for value in self.func.args(inst) {
                args.push(value);
            }
            if self.func.results(inst).any(|result| self.is_used(result)) || self.func[inst].has_effect() {
                self.select(inst, args)?;
            }
            while let Some(new) = self.pending.pop() {
                for value in self.func.args(new) {
                    if let Some(count) = self.use_counts.get_mut(value) {
                        *count += 1;
                    }
                }
                reversed.push(new);
            }
            for &value in args.iter() {
                self.use_counts[value] -= 1;
            }
            self.copies.advance();
        }
        reversed.reverse();
        self.copies.keep_first_of_each(reversed);
        self.func.put_insts(block, reversed);
        Ok(())
    }

    fn is_used(&self, value: Value) -> bool {
        self.use_counts[value] > 0
    }

    fn select(&mut self, inst: Inst, args: &[Value]) -> Result<()> {
        if let Some(rules) = self.rules {
            rules.record(Event::Selecting { operation: inst.index(), first_built: self.func.inst_count() });
        }
        self.root = self.func[inst];
        let result = self.func.results(inst).next();
        let bank = result.and_then(|result| self.func.bank(result));
        self.unit = if matches!(bank, None | Some(Bank::Sgpr)) { Unit::Scalar } else { Unit::Vector };
        let result = result.map(|result| self.func.ty(result)).unwrap_or_default();
        let operator = Operator { opcode: self.root.opcode, ty: self.root.ty, result };
        let is_selected = if self.select_pseudo(inst, args) || self.select_memory(inst, args) {
            true
        } else if let Some(value) = self.modify_output(args).or_else(|| self.select_by_pattern(operator, args)) {
            self.hand_over(value, inst);
            true
        } else {
            self.select_special(inst, args).is_some()
        };
        if let Some(fault) = self.fault.take().or((!is_selected).then_some("it has no instruction for that")) {
            let types =
                if operator.ty == Type::VOID { String::new() } else { format!(" on `{}`", operator.ty.in_llvm()) };
            return Err(Error::unsupported(
                self.root.source,
                format!("{}{types} for {}: {fault}", operator.opcode.in_llvm(), self.target),
            ));
        }
        Ok(())
    }

    /// Makes the results of `root` those of the instruction that was built for `value`, or else a copy of it.
    fn hand_over(&mut self, value: Value, root: Inst) {
        let Some(result) = self.func.results(root).next() else { return };
        let func = &*self.func;
        let count = self.func.defs(root).len();
        let is_alike = (func.bank(value), func.ty(value)) == (func.bank(result), func.ty(result))
            || func.footprint(value, self.target) == func.footprint(result, self.target);
        // Nothing can read the result of the last instruction yet, unless that is a shared copy.
        match func.def_inst(value).filter(|def| self.pending.last() == Some(def)) {
            Some(def) if is_alike && !self.copies.is_shared(def) => {
                let first = func.results(def).position(|result| result == value).expect("it defines the value");
                self.func.set_result(def, first, result);
                for index in 1..count {
                    let result = self.func.defs(root)[index].as_value().expect("a generic operation defines values");
                    self.func.set_result(def, first + index, result);
                }
            }
            _ => {
                self.check_size(value, self.func.ty(result));
                self.copy_into(result, value);
            }
        }
    }

    fn push(&mut self, opcode: Opcode, results: &[Operand], sources: &[Operand]) -> Inst {
        let memory = if opcode == Opcode::FENCE { self.root.memory } else { Default::default() };
        let head = Head { memory, ..Head::new(opcode, self.root.source) };
        let inst = self.func.new_inst(head, results.iter().copied(), sources.iter().copied());
        self.pending.push(inst);
        inst
    }

    /// The generic operation that defines a value, if its sources may be used here in its place.
    #[inline]
    fn visible_def(&self, value: Value) -> Option<Inst> {
        let def = self.func.def_inst(value)?;
        self.blocks.get(def).filter(|&&home| self.structure.encloses(home, self.block)).map(|_| def)
    }
}
