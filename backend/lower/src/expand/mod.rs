//! Spells out the operations that no pattern can: those that need a loop or a branch, or that have several results.
//!
//! Requires generic SSA, and writes it, on the same types. So legalization still decides how each type is computed.

mod arithmetic;
mod atomics;
mod combining;
mod conversions;
mod lanes;
mod library;
mod transfers;

use gcn_isa::{Flags, Opcode, Target, Type};
use gcn_mir::{Block, Builder, Error, Function, Inst, Result, Value};
use smallvec::SmallVec;

type Values = SmallVec<[Value; 5]>;

fn one(value: Value) -> Option<Values> {
    Some([value].into_iter().collect())
}

/// Expands a function's operations. If it `combines`, one lane does the atomic updates that all lanes make of one address.
pub fn expand_operations(func: &mut Function, target: Target, combines: bool) -> Result<()> {
    let mut chosen = func.find_insts(|inst| needs_expansion(func, inst, target, combines));
    atomics::leave_out_unread(func, target, &mut chosen);
    while !chosen.is_empty() {
        let first_new = func.inst_count();
        expand_those(func, target, combines, &chosen)?;
        // The steps of an operation on wide integers may need expansion in their turn.
        chosen.clear();
        if (first_new..func.inst_count()).any(|inst| arithmetic::is_too_wide(func, Inst::at(inst))) {
            chosen = func.find_insts(|inst| arithmetic::is_too_wide(func, inst));
        }
    }
    Ok(())
}

/// `chosen` is in the order of the function.
fn expand_those(func: &mut Function, target: Target, combines: bool, mut chosen: &[Inst]) -> Result<()> {
    let placeholder = Function::new(func.symbol, Default::default());
    let mut expander = Expander { b: Builder::resume(std::mem::replace(func, placeholder)), target, combines };
    for block in expander.b.func.blocks() {
        expander.expand_block(block, &mut chosen)?;
    }
    *func = expander.b.finish()?;
    Ok(())
}

fn needs_expansion(func: &Function, inst: Inst, target: Target, combines: bool) -> bool {
    let head = &func[inst];
    head.opcode.flags().contains(Flags::EXPANDED)
        || head.opcode.flags().contains(Flags::ATOMIC)
            && (!atomics::is_native(func, head, target) || combines && combining::is_worthwhile(func, inst, target))
        || arithmetic::is_too_wide(func, inst)
}

struct Expander {
    b: Builder,
    target: Target,
    combines: bool,
}

impl Expander {
    fn expand_block(&mut self, block: Block, chosen: &mut &[Inst]) -> Result<()> {
        let func = &mut self.b.func;
        if !chosen.first().is_some_and(|next| func[block].insts.contains(next)) {
            return Ok(());
        }
        let insts = std::mem::take(&mut func[block].insts);
        let succs = std::mem::take(&mut func[block].lanes.succs);
        self.b.block = block;
        for inst in insts {
            if let Some(rest) = chosen.strip_prefix(&[inst]) {
                *chosen = rest;
                self.b.source = self.b.func[inst].source;
                let args: Values = self.b.func.args(inst).collect();
                let results: Values = self.b.func.results(inst).collect();
                for (result, value) in results.iter().zip(self.expand(inst, &args, &results)?) {
                    self.b.push(self.b.head(Opcode::COPY, Type::VOID), &[*result], &[value]);
                }
            } else {
                self.b.func[self.b.block].insts.push(inst);
            }
        }
        self.b.func.give_successors(block, self.b.block, succs);
        Ok(())
    }

    /// Gives a value for each result.
    fn expand(&mut self, inst: Inst, args: &[Value], results: &[Value]) -> Result<Values> {
        let head = self.b.func[inst];
        let types: SmallVec<[Type; 2]> = results.iter().map(|&result| self.ty(result)).collect();
        let first = types.first().copied().unwrap_or_default();
        let expanded = match head.opcode {
            Opcode::G_LIFETIME_START | Opcode::G_LIFETIME_END => Some(Values::new()),
            Opcode::G_S_CLUSTER_BARRIER => self.cluster_barrier(),
            Opcode::G_PREFETCH => self.prefetch(head, args[0], args[1]).map(|()| Values::new()),
            Opcode::G_MEMCPY | Opcode::G_MEMMOVE | Opcode::G_MEMSET => {
                self.transfer(head, args).map(|()| Values::new())
            }
            opcode
                if opcode.flags().contains(Flags::ATOMIC)
                    && self.combines
                    && combining::is_worthwhile(&self.b.func, inst, self.target) =>
            {
                self.combined_atomic(head, args[0], args[1]).and_then(one)
            }
            opcode if opcode.flags().contains(Flags::ATOMIC) => {
                self.atomic(head, args).map(|old| [old].into_iter().collect())
            }
            opcode if opcode.flags().contains(Flags::CONVERGENT) => self.across_lanes(head, args, &types),
            _ => self.library(head, args, first).or_else(|| self.arithmetic(head, args, &types)),
        };
        let has_types = |values: &Values| values.iter().map(|&value| self.ty(value)).eq(types.iter().copied());
        expanded.filter(has_types).ok_or_else(|| {
            Error::unsupported(head.source, format!("{} on `{}`", head.opcode.in_llvm(), head.ty.in_llvm()))
        })
    }

    fn ty(&self, value: Value) -> Type {
        self.b.func.ty(value)
    }

    /// An operation whose result has the type of its last source, or of its first for a shift or a pointer.
    fn op(&mut self, opcode: Opcode, args: &[Value]) -> Value {
        self.b.op(opcode, self.b.working_type(opcode, args), args)
    }

    /// A constant of the same type as a value. It may be negative.
    fn like(&mut self, value: Value, number: i64) -> Value {
        let ty = self.ty(value);
        if number >= 0 || ty.scalar_bits() <= 64 {
            return self.b.func.constant(ty, number as u64);
        }
        let narrow = self.b.func.constant(Type::I64.with_lanes(ty.lanes()), number as u64);
        self.b.op(Opcode::G_SEXT, ty, &[narrow])
    }

    fn with(&mut self, opcode: Opcode, value: Value, number: i64) -> Value {
        let constant = self.like(value, number);
        self.op(opcode, &[value, constant])
    }

    fn compare(&mut self, opcode: Opcode, a: Value, b: Value) -> Value {
        self.b.op(opcode, Type::I1.with_lanes(self.ty(a).lanes()), &[a, b])
    }

    fn compare_with(&mut self, opcode: Opcode, value: Value, number: i64) -> Value {
        let constant = self.like(value, number);
        self.compare(opcode, value, constant)
    }

    fn select(&mut self, condition: Value, then: Value, otherwise: Value) -> Value {
        self.op(Opcode::G_SELECT, &[condition, then, otherwise])
    }

    /// An integer with another width. `widen` is `G_ZEXT` or `G_SEXT`.
    fn resize(&mut self, widen: Opcode, value: Value, bits: u32) -> Value {
        let ty = self.ty(value);
        let opcode = match bits.cmp(&ty.scalar_bits()) {
            std::cmp::Ordering::Less => Opcode::G_TRUNC,
            std::cmp::Ordering::Equal => return value,
            std::cmp::Ordering::Greater => widen,
        };
        self.b.op(opcode, Type::int(bits).with_lanes(ty.lanes()), &[value])
    }

    fn bitcast(&mut self, value: Value, ty: Type) -> Value {
        if self.ty(value) == ty { value } else { self.b.op(Opcode::G_BITCAST, ty, &[value]) }
    }

    /// A loop that runs at least once. `body` gives the next state, and whether to go round again with it.
    fn repeat(&mut self, initial: &[Value], body: impl FnOnce(&mut Self, &[Value]) -> (Values, Value)) -> Values {
        let before = self.b.block;
        let [header, first, after] = [(); 3].map(|()| self.b.func.new_block());
        self.b.jump(header);
        let state: Values = initial.iter().map(|&value| self.b.func.new_value(self.b.func.ty(value))).collect();
        self.b.block = first;
        let (next, goes_on) = body(self, &state);
        let latch = self.b.block;
        self.b.branch(goes_on, header, after);
        self.b.block = header;
        for ((&phi, &initial), &next) in state.iter().zip(initial).zip(&next) {
            self.b.phi(phi, [(before, initial), (latch, next)]);
        }
        self.b.jump(first);
        self.b.block = after;
        next
    }

    /// Builds `way` for both values of a condition, and merges what the two give.
    fn fork(&mut self, condition: Value, mut way: impl FnMut(&mut Self, bool) -> Values) -> Values {
        let [then, otherwise, join] = [(); 3].map(|()| self.b.func.new_block());
        self.b.branch(condition, then, otherwise);
        let [(then, first), (otherwise, second)] = [(then, true), (otherwise, false)].map(|(block, holds)| {
            self.b.block = block;
            let values = way(self, holds);
            self.b.jump(join);
            (self.b.block, values)
        });
        self.b.block = join;
        let merge = |(&a, &b): (&Value, &Value)| {
            let merged = self.b.func.new_value(self.ty(a));
            self.b.phi(merged, [(then, a), (otherwise, b)]);
            merged
        };
        first.iter().zip(&second).map(merge).collect()
    }
}
