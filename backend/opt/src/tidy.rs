//! Cleans up after a [walk](crate::rebuild): drops dead code and empty blocks, and turns small branches into selects.
//!
//! Keeps loop order, with each loop's preheader and latch. It goes through the blocks once, and each time that it gets to
//! a join, the branches within that one's arms have been dealt with.

use gcn_isa::{Opcode, Type};
use gcn_mir::{Block, Function, Head, Inst, Operand, Value};
use gcn_simplify::cfg::{edges, sort_predecessors};

use crate::cost;
use crate::threading::deciding_phi;

/// The most that a block may cost to run for all lanes, and that all that one branch takes in may with its selects.
const MOST_SPECULATED: u32 = 8;
const MOST_PER_BRANCH: u32 = 16;
/// The most instructions of such a block, free ones included.
const MOST_SPECULATED_INSTS: usize = 48;
/// A block with more predecessors keeps them all.
const MOST_PREDECESSORS: usize = 16;

/// Tidies a function. It makes selects only if it `speculates`, and says whether it has made any.
pub fn tidy(func: &mut Function, speculates: bool) -> bool {
    func.remove_dead_code();
    if func.block_count() == 1 {
        return false;
    }
    let mut tidier = Tidier {
        kept: vec![Block::ENTRY],
        most: if speculates { MOST_SPECULATED } else { 0 },
        has_selects: false,
        func,
    };
    for block in tidier.func.blocks().skip(1) {
        tidier.visit(block);
    }
    let Tidier { mut kept, has_selects, .. } = tidier;
    kept.retain(|&block| !func[block].insts.is_empty());
    if kept.len() < func.block_count() {
        func.reorder_blocks(&kept);
        sort_predecessors(func);
        func.remove_dead_code();
    }
    has_selects
}

struct Tidier<'a> {
    func: &'a mut Function,
    /// The blocks so far. One that has been removed has no instructions.
    kept: Vec<Block>,
    /// The most that a block may cost to be speculated.
    most: u32,
    has_selects: bool,
}

impl Tidier<'_> {
    fn visit(&mut self, block: Block) {
        if self.func[block].insts.is_empty() {
            return;
        }
        if self.is_header(block) {
            return self.kept.push(block);
        }
        while self.func[block].lanes.preds.len() <= MOST_PREDECESSORS && self.take_in_an_arm(block) {}
        while self.kept.pop_if(|last| self.func[*last].insts.is_empty()).is_some() {}

        let mut block = block;
        match self.func[block].lanes.preds[..] {
            [pred] if self.kept.last() == Some(&pred) && self.func[pred].lanes.succs.len() == 1 => {
                self.join(pred, block);
                block = pred;
            }
            _ => self.kept.push(block),
        }
        while self.most > 0
            && let Some(head) = self.join_conditions(block)
        {
            block = head;
        }
    }

    fn is_header(&self, block: Block) -> bool {
        self.func[block].lanes.preds.iter().any(|&pred| pred >= block)
    }

    /// Appends a block to its only predecessor.
    fn join(&mut self, pred: Block, block: Block) {
        for phi in self.func.phis(block).to_vec() {
            self.func[phi].opcode = Opcode::COPY;
        }
        self.func[pred].insts.pop();
        let data = std::mem::take(&mut self.func[block]);
        self.func[pred].insts.extend(data.insts);
        self.func.give_successors(block, pred, data.lanes.succs);
    }

    /// The cost of all but the terminator of a block, if it can run before the branch that is its only predecessor.
    fn as_arm(&self, block: Block) -> Option<(Block, u32)> {
        let func = &*self.func;
        let [head] = func[block].lanes.preds[..] else { return None };
        let body = func[block].insts.split_last()?.1;
        let can_move = |&inst: &Inst| func.opcode(inst) != Opcode::PHI && cost::can_speculate(func, inst);
        if func.opcode(func.terminator(head)) != Opcode::G_BRANCH
            || body.len() > MOST_SPECULATED_INSTS
            || !body.iter().all(can_move)
        {
            return None;
        }
        let cost = body.iter().map(|&inst| cost::of_inst(func, inst)).sum();
        (cost <= func.stress.limit("speculated cost", 0, self.most)).then_some((head, cost))
    }

    /// Moves all but the terminator of an arm before the branch of `head`, and removes the arm.
    fn speculate(&mut self, arm: Block, head: Block) {
        let mut body = std::mem::take(&mut self.func[arm]).insts;
        body.pop();
        let insts = &mut self.func[head].insts;
        insts.insert_from_slice(insts.len() - 1, &body);
    }

    /// Makes one edge of two that lead from one branch to `join`, each at once or through an arm.
    fn take_in_an_arm(&mut self, join: Block) -> bool {
        let preds = self.func[join].lanes.preds.clone();
        // For each edge: the branch that it comes from, the successor of that by which it does, and the cost on the way.
        let way = |&pred: &Block| match self.func[pred].lanes.succs.len() {
            1 => self.as_arm(pred).map(|(head, cost)| (head, pred, cost)),
            _ => Some((pred, join, 0)).filter(|_| self.func.opcode(self.func.terminator(pred)) == Opcode::G_BRANCH),
        };
        let ways: Vec<Option<(Block, Block, u32)>> = preds.iter().map(way).collect();
        for (second, way) in ways.iter().enumerate().rev() {
            let Some((head, arm, cost)) = *way else { continue };
            let Some((first, Some((_, other, other_cost)))) =
                ways[..second].iter().copied().enumerate().find(|it| it.1.is_some_and(|it| it.0 == head))
            else {
                continue;
            };
            let selects = self.cost_of_selects(join, first, second);
            if cost + other_cost + selects > MOST_PER_BRANCH.max(selects * u32::from(cost + other_cost == 0))
                || self.most == 0 && selects > 0
            {
                continue;
            }

            let is_then_first = self.func[head].lanes.succs[0] == other;
            for arm in [other, arm].into_iter().filter(|&arm| arm != join) {
                self.speculate(arm, head);
            }
            let branch = self.func.terminator(head);
            let (then, otherwise) = if is_then_first { (first, second) } else { (second, first) };
            self.choose(head, self.func.arg(branch, 0), join, then, otherwise);
            self.func[branch] = Head::new(Opcode::JUMP, self.func[branch].source);
            self.func.set_uses(branch, []);
            self.func[head].lanes.succs = [join].into_iter().collect();
            return true;
        }
        false
    }

    fn cost_of_selects(&self, join: Block, first: usize, second: usize) -> u32 {
        let func = &*self.func;
        let differing = func.phis(join).iter().filter(|&&phi| func.arg(phi, first) != func.arg(phi, second));
        differing.map(|&phi| func.ty(func.result(phi)).bits().div_ceil(32)).sum()
    }

    /// Replaces two edges into a block with one from `head`, on which a condition chooses between their values.
    fn choose(&mut self, head: Block, condition: Value, join: Block, then: usize, otherwise: usize) {
        for phi in self.func.phis(join).to_vec() {
            let values = [then, otherwise].map(|index| self.func.arg(phi, index));
            if values[0] != values[1] {
                let chosen = self.select(head, [condition, values[0], values[1]]);
                self.func.uses_mut(phi)[then] = Operand::from(chosen);
            }
        }
        self.func[join].lanes.preds[then] = head;
        let is_kept: Vec<bool> = (0..self.func[join].lanes.preds.len()).map(|index| index != otherwise).collect();
        edges::retain_edges(self.func, join, &is_kept);
    }

    fn select(&mut self, block: Block, args: [Value; 3]) -> Value {
        let ty = self.func.ty(args[1]);
        let source = self.func[self.func.terminator(block)].source;
        self.has_selects = true;
        self.func.add_at_end(block, Opcode::G_SELECT, ty, &args, source)
    }

    /// Makes one branch of two that share a target, as those of `a && b` do. Gives the block that then has it.
    fn join_conditions(&mut self, block: Block) -> Option<Block> {
        let func = &*self.func;
        let branch = Some(func.terminator(block)).filter(|&branch| func.opcode(branch) == Opcode::G_BRANCH)?;
        let (head, cost) = self.as_arm(block)?;
        // Threading removes such a branch altogether. clang makes one of each `break` that leaves a scope.
        if !self.is_header(head) && deciding_phi(func, head).is_some() {
            return None;
        }
        let enters_if = func[head].lanes.succs[0] == block;
        let outside = func[head].lanes.succs[usize::from(enters_if)];
        // The way to the shared target may be through an empty block.
        let is_empty = |block: Block| {
            func[block].insts.len() == 1 && func[block].lanes.preds.len() == 1 && func[block].lanes.succs.len() == 1
        };
        let past = |block: Block| {
            Some(block)
                .filter(|&it| is_empty(it))
                .map(|it| func[it].lanes.succs[0])
                .filter(|&next| next > block)
                .unwrap_or(block)
        };
        let slot = func[block].lanes.succs.iter().position(|&succ| past(succ) == past(outside))?;
        let inside = func[block].lanes.succs[slot];
        let other = func[block].lanes.succs[1 - slot];
        let shared = past(outside);
        let preds = &func[shared].lanes.preds;
        let is_next = self
            .kept
            .iter()
            .rev()
            .filter(|&&it| it != block && it != outside && !func[it].insts.is_empty())
            .take(1)
            .eq([&head]);
        if !is_next || past(other) == shared || preds.len() > MOST_PREDECESSORS || self.is_header(shared) {
            return None;
        }
        let place = |from: Block, through: Block| {
            preds.iter().position(|&pred| pred == if through == shared { from } else { through })
        };
        let from_head = place(head, outside)?;
        let from_block = place(block, inside)?;
        if cost + self.cost_of_selects(shared, from_head, from_block) > MOST_SPECULATED {
            return None;
        }

        let first = func.arg(func.terminator(head), 0);
        let second = func.arg(branch, 0);
        let succs = func[block].lanes.succs.clone();
        self.speculate(block, head);
        // Where the first condition skips the block, the second takes the way to the shared target.
        let skipped = self.func.constant(Type::I1, (slot == 0).into());
        let both = self.select(head, if enters_if { [first, second, skipped] } else { [first, skipped, second] });
        let (then, otherwise) = if enters_if { (from_block, from_head) } else { (from_head, from_block) };
        self.choose(head, first, shared, then, otherwise);
        for empty in [outside, inside].into_iter().filter(|&it| it != shared) {
            self.func[empty] = Default::default();
        }
        let own = self.func.terminator(head);
        self.func.replace_arg(own, 0, both);
        self.func.give_successors(
            block,
            head,
            succs.iter().map(|&succ| if succ == inside { shared } else { succ }).collect(),
        );
        Some(head)
    }
}
