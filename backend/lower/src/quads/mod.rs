//! Turns a shader's helper lanes and killed lanes into ordinary control flow.
//!
//! Requires generic SSA, and writes it. A shader that needs whole quads starts with them active, and has a boolean
//! that is true in the lanes that are no helpers. Helpers follow the program like any lane, but branch round whatever
//! the world could see. Where no later operation needs them, they branch to the end. So does a lane that is killed.
//!
//! Later passes see only divergent branches, so the two graphs keep every value right in the lanes that need it.

mod needs;

use gcn_isa::{Opcode as O, Type};
use gcn_mir::{Block, Builder, Error, Function, Graph, Head, Inst, Result, Shader, Stage, Value};
use gcn_simplify::cfg::edges;
use rustc_hash::FxHashMap;

use self::needs::Needs;
use crate::cfg::exits;

/// Lowers the operations on helper lanes in a shader. Any other function stays as it is.
pub fn lower_quads(func: &mut Function) -> Result<()> {
    let Some(shader) = func.attributes.shader else { return Ok(()) };
    let is_concerned = |inst| {
        needs::asks_for_quads(func, inst)
            || is_kill(func, inst)
            || matches!(func.opcode(inst), O::G_SOFTWQM | O::G_LIVE_MASK)
    };
    if !func.all_insts().any(is_concerned) {
        return Ok(());
    }
    let dominators = edges::keep_reachable(func)?;
    exits::merge(func, dominators.order());
    edges::split_critical(func);
    move_allocas_to_the_front(func);
    let first_kill = func.all_insts().find(|&inst| is_kill(func, inst));
    if let Some(kill) = first_kill.filter(|_| shader.returns_whole_quads) {
        return Err(Error::unsupported(func[kill].source, "a kill in a shader with `amdgpu-ps-wqm-outputs`"));
    }

    let needs = Needs::new(func);
    let order = func.reverse_postorder(Graph::Lanes);
    let end = func.new_block();
    let truth = func.constant(Type::I1, 1);
    let placeholder = Function::new(func.symbol, Default::default());
    let mut rewriter = Rewriter {
        b: Builder::resume(std::mem::replace(func, placeholder)),
        needs,
        end,
        truth,
        live: None,
        live_at_end: FxHashMap::default(),
        phis: Vec::new(),
        exit: None,
    };
    for block in order {
        rewriter.rewrite(block);
    }
    rewriter.complete_phis();
    rewriter.end_shader(shader, first_kill.is_some());
    *func = rewriter.b.finish()?;
    let order = func.reverse_postorder(Graph::Lanes);
    func.reorder_blocks(&order);
    // An atomic whose result is not read must be seen to be one.
    func.remove_dead_code();
    Ok(())
}

fn is_kill(func: &Function, inst: Inst) -> bool {
    matches!(func.opcode(inst), O::G_KILL | O::G_WQM_DEMOTE)
}

/// An alloca has a fixed place only in the entry block, which is about to be split.
fn move_allocas_to_the_front(func: &mut Function) {
    let mut insts = std::mem::take(&mut func[Block::ENTRY].insts);
    insts.sort_by_key(|&inst| match func.opcode(inst) {
        O::G_ARGUMENT => 0,
        O::G_ALLOCA if func.constant_bits(func.arg(inst, 0)).is_some() => 1,
        _ => 2,
    });
    func[Block::ENTRY].insts = insts;
}

struct Rewriter {
    b: Builder,
    needs: Needs,
    /// The new last block, where all lanes meet.
    end: Block,
    truth: Value,
    /// Which lanes are no helpers. `None` where all helpers have left.
    live: Option<Value>,
    /// The same at the end of each block so far.
    live_at_end: FxHashMap<Block, Option<Value>>,
    /// The phis that merge it, with their blocks.
    phis: Vec<(Block, Inst)>,
    /// The old exit's terminator, and the block that leads to the end in its place.
    exit: Option<(Inst, Block)>,
}

impl Rewriter {
    fn rewrite(&mut self, block: Block) {
        let phi_count = self.b.func.phis(block).len();
        let insts = self.b.func[block].insts.drain(phi_count..).collect::<Vec<_>>();
        let succs = std::mem::take(&mut self.b.func[block].lanes.succs);
        self.b.block = block;
        self.b.source = self.b.func[insts[0]].source;
        self.enter(block);

        let (&terminator, body) = insts.split_last().expect("a block ends with a terminator");
        let (with_helpers, without) = body.split_at(self.needs.helped_count(&self.b.func, block, body));
        self.rewrite_run(with_helpers);
        if !self.needs.has_helpers_at_end(block)
            && let Some(live) = self.live.take()
        {
            self.leave_unless(live);
        }
        self.rewrite_run(without);

        if succs.is_empty() {
            self.exit = Some((terminator, self.b.block));
            self.b.jump(self.end);
        } else {
            self.b.func[self.b.block].insts.push(terminator);
            self.b.func.give_successors(block, self.b.block, succs);
            self.live_at_end.insert(self.b.block, self.live);
        }
    }

    fn enter(&mut self, block: Block) {
        let preds = &self.b.func[block].lanes.preds;
        if block == Block::ENTRY {
            self.live = self.needs.has_quads().then(|| self.b.op(O::G_LIVE_AT_START, Type::I1, &[]));
            return;
        }
        let is_join = preds.len() > 1;
        self.live = preds.iter().find_map(|pred| *self.live_at_end.get(pred)?);
        if is_join && self.live.is_some() && self.needs.follows_demotion(block) {
            let merged = self.b.func.new_value(Type::I1);
            self.phis.push((block, self.b.push(Head::new(O::PHI, self.b.source), &[merged], &[])));
            self.live = Some(merged);
        }
    }

    fn complete_phis(&mut self) {
        for &(block, phi) in &self.phis {
            let live = |pred| self.live_at_end[pred].unwrap_or(self.truth).into();
            let sources: Vec<_> = self.b.func[block].lanes.preds.iter().map(live).collect();
            self.b.func.set_uses(phi, sources);
        }
    }

    fn rewrite_run(&mut self, mut insts: &[Inst]) {
        while let Some(&first) = insts.first() {
            self.b.source = self.b.func[first].source;
            let mut count = 1;
            match self.live.filter(|_| self.needs.is_exact(first)) {
                Some(live) => {
                    // Neighbours share a branch, as far as the first that has a result.
                    let goes_on = |pair: &&[Inst]| self.b.func.defs(pair[0]).is_empty() && self.needs.is_exact(pair[1]);
                    count += insts.windows(2).take_while(goes_on).count();
                    self.run_without_helpers(&insts[..count], live);
                }
                None => self.rewrite_inst(first),
            }
            insts = &insts[count..];
        }
    }

    fn rewrite_inst(&mut self, inst: Inst) {
        let func = &mut self.b.func;
        match (func.opcode(inst), self.live) {
            (O::G_WQM_DEMOTE, Some(live)) => {
                let stays = func.arg(inst, 0);
                let live = self.b.op(O::G_AND, Type::I1, &[live, stays]);
                self.live = Some(live);
                let is_needed = self.b.op(O::G_QUAD_MAY_LIVE, Type::I1, &[live]);
                return self.leave_unless(is_needed);
            }
            (O::G_KILL | O::G_WQM_DEMOTE, _) => {
                let stays = func.arg(inst, 0);
                return self.leave_unless(stays);
            }
            (O::G_WQM | O::G_SOFTWQM, _) => func.replace_with_copy(inst, func.arg(inst, 0)),
            (O::G_LIVE_MASK, live) => func.replace_with_copy(inst, live.unwrap_or(self.truth)),
            _ => {}
        }
        func[self.b.block].insts.push(inst);
    }

    fn leave_unless(&mut self, stays: Value) {
        let rest = self.b.func.new_block();
        self.b.branch(stays, rest, self.end);
        self.b.block = rest;
    }

    /// The results of the last instruction are undefined in helpers.
    fn run_without_helpers(&mut self, insts: &[Inst], live: Value) {
        let before = self.b.block;
        let [exact, join] = [(); 2].map(|()| self.b.func.new_block());
        self.b.branch(live, exact, join);
        self.b.block = exact;
        self.b.func[exact].insts.extend_from_slice(insts);
        self.b.jump(join);
        self.b.block = join;
        let last = insts[insts.len() - 1];
        for (index, result) in self.b.func.results(last).enumerate().collect::<Vec<_>>() {
            let ty = self.b.func.ty(result);
            let own = self.b.func.new_value(ty);
            self.b.func.set_result(last, index, own);
            let undefined = self.b.func.undef(ty);
            self.b.phi(result, [(before, undefined), (exact, own)]);
        }
    }

    /// A value that only the lanes from `from` bring to the end. The others have `otherwise`.
    fn at_end(&mut self, from: Block, value: Value, otherwise: Value) -> Value {
        let merged = self.b.func.new_value(self.b.func.ty(value));
        let preds = self.b.func[self.end].lanes.preds.clone();
        self.b.phi(merged, preds.iter().map(|&pred| (pred, if pred == from { value } else { otherwise })));
        merged
    }

    /// An epilog gets only the lanes that have run the whole shader. If there are none, the wave ends here.
    fn end_shader(&mut self, shader: Shader, has_kills: bool) {
        let (terminator, from) = self.exit.expect("a function has one exit");
        self.b.block = self.end;
        self.b.source = self.b.func[terminator].source;
        let returned: Vec<Value> = self.b.func.args(terminator).collect();
        for (index, &value) in returned.iter().enumerate() {
            if self.b.func.def_inst(value).is_some_and(|def| self.b.func.opcode(def) != O::G_ARGUMENT) {
                let undefined = self.b.func.undef(self.b.func.ty(value));
                let merged = self.at_end(from, value, undefined);
                self.b.func.replace_arg(terminator, index, merged);
            }
        }
        if has_kills || !returned.is_empty() && !shader.returns_whole_quads {
            let falsehood = self.b.func.constant(Type::I1, 0);
            let stays = self.at_end(from, self.truth, falsehood);
            let lanes = self.b.op(O::G_BALLOT, Type::I64, &[stays]);
            self.b.push(self.b.head(O::G_KEEP_LANES, Type::I1), &[], &[stays]);
            if has_kills {
                self.end_if_empty(lanes, shader.stage);
            }
        }
        self.b.func[self.b.block].insts.push(terminator);
    }

    fn end_if_empty(&mut self, lanes: Value, stage: Stage) {
        let none = self.b.func.constant(Type::I64, 0);
        let has_any = self.b.op(O::G_NE, Type::I1, &[lanes, none]);
        let [empty, rest] = [(); 2].map(|()| self.b.func.new_block());
        self.b.branch(has_any, rest, empty);
        self.b.block = empty;
        if stage == Stage::Pixel {
            self.b.push(self.b.head(O::G_EXPORT_NOTHING, Type::VOID), &[], &[]);
        }
        self.b.push(self.b.head(O::G_DEAD_END, Type::VOID), &[], &[]);
        self.b.block = rest;
    }
}
