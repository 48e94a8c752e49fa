//! Copies terminators, with only the edges that can be taken.

use gcn_isa::{Opcode, Type};
use gcn_mir::{Block, Function, Head, Inst, Value};
use gcn_simplify::Values;

use super::{Frame, Walk};

/// Whether getting to a block is undefined, so that no branch need lead there.
fn is_never_reached(func: &Function, block: Block) -> bool {
    matches!(func[block].insts[func.phis(block).len()..], [only] if func.opcode(only) == Opcode::G_UNREACHABLE)
}

impl Walk<'_> {
    pub(super) fn copy_terminator(&mut self, frame: &mut Frame<'_>, inst: Inst, head: Head) {
        let succs = &frame.old[frame.block].lanes.succs[..];
        let args = self.args(frame, inst);
        match (head.opcode, succs) {
            (Opcode::JUMP, &[target]) => self.jump_to(frame, target),
            (Opcode::G_BRANCH, &[then, otherwise]) => self.branch(frame, args[0], then, otherwise),
            (Opcode::G_SWITCH, _) => self.switch(frame, head, &args, succs),
            (Opcode::G_RETURN, _) if let Some(call) = &mut frame.call => {
                let first = self.sources.len();
                self.sources.extend(args);
                self.jump();
                call.returns.push(self.new_edge(first));
            }
            (Opcode::G_RETURN, _) => _ = self.out.effect(head, None, &args),
            _ => _ = self.out.effect(Head { opcode: Opcode::G_UNREACHABLE, ..head }, None, &[]),
        }
    }

    /// Ends the block with a terminator that leads to some old blocks. On the edges of a branch, its condition is known.
    fn leave(&mut self, frame: &mut Frame<'_>, head: Head, args: &[Value], targets: impl IntoIterator<Item = Block>) {
        let old = frame.old;
        for (slot, target) in targets.into_iter().enumerate() {
            let first = self.sources.len();
            let index = old[target].lanes.preds.partition_point(|&pred| pred < frame.block);
            for &phi in old.phis(target) {
                let value = self.value(frame, old.arg(phi, index));
                let is_condition = head.opcode == Opcode::G_BRANCH && value == args[0];
                self.sources.push(if is_condition {
                    self.out.func.constant(Type::I1, (slot == 0).into())
                } else {
                    value
                });
            }
            let edge = self.new_edge(first);
            frame.incoming[target].push(edge);
        }
        self.out.effect(head, None, args);
    }

    fn jump_to(&mut self, frame: &mut Frame<'_>, target: Block) {
        self.leave(frame, self.out.head(Opcode::JUMP, Type::VOID), &[], [target]);
    }

    fn branch(&mut self, frame: &mut Frame<'_>, condition: Value, then: Block, otherwise: Block) {
        let condition = self.decided(condition);
        let func = &*self.out.func;
        let outcome = match func.constant_bits(condition) {
            _ if frame.outcome.is_some() => frame.outcome,
            Some(bits) => Some(bits != 0),
            None if then == otherwise || is_never_reached(frame.old, otherwise) => Some(true),
            None if func.is_undef(condition) || is_never_reached(frame.old, then) => Some(false),
            None => None,
        };
        if let Some(holds) = outcome {
            return self.jump_to(frame, if holds { then } else { otherwise });
        }
        if let Some(negation) =
            func.def_if(condition, Opcode::G_XOR).filter(|&xor| func.constant_bits(func.arg(xor, 1)) == Some(1))
        {
            return self.branch(frame, func.arg(negation, 0), otherwise, then);
        }
        self.leave(frame, self.out.head(Opcode::G_BRANCH, Type::I1), &[condition], [then, otherwise]);
    }

    fn switch(&mut self, frame: &mut Frame<'_>, head: Head, args: &[Value], succs: &[Block]) {
        let func = &*self.out.func;
        let selector = args[0];
        let mut default = succs[0];
        let cases = args[1..].iter().copied().zip(succs[1..].iter().copied());
        if func.constant_bits(selector).is_some() || func.is_undef(selector) {
            let chosen = cases.clone().find(|case| case.0 == selector);
            return self.jump_to(frame, chosen.map_or(default, |case| case.1));
        }

        let zeros = if head.ty.bits() <= 64 { self.out.known_zeros(selector) } else { 0 };
        let can_occur = |&(value, target): &(Value, Block)| {
            func.constant_bits(value).is_none_or(|bits| bits & zeros == 0) && !is_never_reached(frame.old, target)
        };
        let mut cases: Vec<(Value, Block)> = cases.filter(can_occur).collect();
        if is_never_reached(frame.old, default) {
            default = cases.pop().map_or(default, |case| case.1);
        }
        cases.retain(|case| case.1 != default);
        match cases[..] {
            [] => self.jump_to(frame, default),
            [(value, target)] => {
                let is_it = self.out.build(Opcode::G_EQ, Type::I1, &[selector, value]);
                self.branch(frame, is_it, target, default);
            }
            _ => {
                let args: Values = [selector].into_iter().chain(cases.iter().map(|case| case.0)).collect();
                self.leave(frame, head, &args, [default].into_iter().chain(cases.iter().map(|case| case.1)));
            }
        }
    }
}
