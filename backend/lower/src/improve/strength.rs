//! Turns the products of a loop's counter into counters of their own, which an addition keeps up.
//!
//! A multiplication of words takes the vector unit four times as long as an addition. Each new counter takes a
//! register throughout the loop, and their number is bounded for that reason.

use gcn_isa::{Opcode, Type};
use gcn_mir::{Block, Function, Head, Inst, InstFlags, Table, Value};
use gcn_simplify::Counter;

const MOST_COUNTERS: usize = 3;

/// Reduces the strength of each loop that holds no other.
pub fn reduce_strength(func: &mut Function) {
    let mut homes = None;
    let mut header = None;
    for block in func.blocks() {
        header = if matches!(func[block].lanes.preds[..], [_, latch] if latch > block) { Some(block) } else { header };
        if let Some(header) = header.take_if(|header| func[*header].lanes.preds[1] == block) {
            let homes = homes.get_or_insert_with(|| func.blocks_of_insts());
            Loop { func, homes, header, latch: block }.reduce();
        }
    }
}

struct Loop<'a> {
    func: &'a mut Function,
    homes: &'a Table<Inst, Block>,
    header: Block,
    latch: Block,
}

impl Loop<'_> {
    fn reduce(&mut self) {
        let mut phis = Vec::new();
        for block in (self.header.index()..=self.latch.index()).map(Block::at) {
            let mut insts = std::mem::take(&mut self.func[block].insts);
            insts.retain(|&mut inst| {
                let phi = (phis.len() < MOST_COUNTERS).then(|| self.make_counter(inst)).flatten();
                phis.extend(phi);
                phi.is_none()
            });
            self.func[block].insts = insts;
        }
        // The latch stays empty, so that the way back needs no jump of its own.
        let mut last = self.latch;
        while let [pred] = self.func[last].lanes.preds[..]
            && self.func[last].insts.len() == 1
        {
            last = pred;
        }
        for (phi, step) in phis {
            self.func[self.header].insts.insert(0, phi);
            self.func.insert_at_end(last, step);
        }
    }

    /// The block of the instruction that defined a value at the start. A constant is in the entry.
    fn home(&self, value: Value) -> Option<Block> {
        self.func.def_inst(value).map_or(Some(Block::ENTRY), |def| self.homes.get(def).copied())
    }

    /// The start and the constant step of a counter of this loop.
    fn counter(&self, value: Value) -> Option<[Value; 2]> {
        let phi = self.func.def_inst(value).filter(|_| self.home(value) == Some(self.header))?;
        Counter::of(self.func, phi).map(|counter| [counter.start, self.func.arg(counter.sum, 1)])
    }

    /// Makes a phi of a product of a counter and an invariant. Gives it with its step, which no block lists yet.
    fn make_counter(&mut self, inst: Inst) -> Option<(Inst, Inst)> {
        let head = self.func[inst];
        // A product of short factors is as quick as a sum.
        if (head.opcode, head.ty) != (Opcode::G_MUL, Type::I32) || head.flags.contains(InstFlags::SHORT_FACTORS) {
            return None;
        }
        let product = self.func.result(inst);
        let [a, b] = [0, 1].map(|index| self.func.arg(inst, index));
        let (counter, factor) = [(a, b), (b, a)].into_iter().find_map(|(counter, factor)| {
            self.counter(counter).zip(self.home(factor).filter(|&home| home < self.header).map(|_| factor))
        })?;
        let [start, step] = counter.map(|value| self.scaled(value, factor, head.source));
        let (sum, next) = self.func.new_operation(
            Head::new(Opcode::G_ADD, head.source).typed(Type::I32),
            Type::I32,
            &[product, step],
        );
        self.func[inst] = Head::new(Opcode::PHI, head.source);
        self.func.set_uses(inst, [start.into(), next.into()]);
        Some((inst, sum))
    }

    /// A product that is computed before the loop.
    fn scaled(&mut self, value: Value, factor: Value, source: u32) -> Value {
        match [value, factor].map(|it| self.func.constant_bits(it)) {
            [Some(0), _] => value,
            [Some(1), _] => factor,
            [Some(a), Some(b)] => self.func.constant(Type::I32, a.wrapping_mul(b)),
            _ => {
                let preheader = self.func[self.header].lanes.preds[0];
                self.func.add_at_end(preheader, Opcode::G_MUL, Type::I32, &[factor, value], source)
            }
        }
    }
}
