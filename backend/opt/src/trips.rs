//! How often a loop goes round.

use gcn_isa::{Opcode, Operator};
use gcn_mir::{Block, Function, Inst, Table, Value};
use gcn_simplify::{Counter, Loops};
use smallvec::SmallVec;

use crate::cost;

/// The most tests of one loop that are looked at.
const MOST_TESTS: usize = 4;
/// The limits on trying a loop out: its instructions that decide the test, and its turns.
const MOST_TRIED_INSTS: usize = 16;
const MOST_TRIED_TURNS: u32 = 72;

/// A test that every turn of a loop makes, unless another has ended the loop.
#[derive(Clone, Copy)]
pub struct Test {
    /// The block that ends with it.
    pub block: Block,
    /// The outcome on which the loop goes on.
    pub stays_if: bool,
}

/// When a loop ends at the latest.
#[derive(Clone, Copy)]
pub struct Trips {
    pub test: Test,
    /// How often the test runs.
    pub count: u64,
    /// Whether that is proved. Otherwise it is a guess that folding has to confirm.
    pub is_sure: bool,
}

/// The first few such tests of a loop.
pub fn tests(func: &Function, loops: &Loops, header: Block) -> SmallVec<[Test; 2]> {
    let mut tests = SmallVec::new();
    // The furthest block of the loop that an edge so far leads to.
    let mut furthest = header;
    for block in loops.members(header) {
        if block != header && loops.is_header(block) {
            let targets = loops.blocks(block).flat_map(|inner| func[inner].lanes.succs.iter().copied());
            furthest = targets.filter(|&target| loops.contains(header, target)).fold(furthest, Block::max);
            continue;
        }
        let succs = &func[block].lanes.succs;
        if let [then, otherwise] = succs[..]
            && func.opcode(func.terminator(block)) == Opcode::G_BRANCH
            && loops.contains(header, then) != loops.contains(header, otherwise)
            && furthest <= block
            && tests.len() < MOST_TESTS
        {
            tests.push(Test { block, stays_if: loops.contains(header, then) });
        }
        furthest = succs.iter().copied().filter(|&target| loops.contains(header, target)).fold(furthest, Block::max);
    }
    tests
}

/// The soonest end that one of some tests gives a loop with a preheader and a latch.
pub fn count(func: &Function, homes: &Table<Inst, Block>, header: Block, tests: &[Test]) -> Option<Trips> {
    let of_test = |&test: &Test| match by_formula(func, homes, header, test) {
        Some(count) => Some(Trips { test, count, is_sure: true }),
        None => by_trial(func, homes, header, test).map(|count| Trips { test, count, is_sure: false }),
    };
    tests.iter().filter_map(of_test).min_by_key(|trips| trips.count)
}

/// A comparison of a counter plus a constant with a bound.
pub struct CounterTest {
    pub counter: Counter,
    /// How far what is compared is past the counter.
    pub lead: i64,
    /// The comparison that holds while the loop goes on, with the counter first.
    pub opcode: Opcode,
    pub bound: Value,
}

impl CounterTest {
    pub fn of(func: &Function, homes: &Table<Inst, Block>, header: Block, test: Test) -> Option<Self> {
        let compare = func.def_inst(func.arg(func.terminator(test.block), 0))?;
        let relation = crate::relation::Relation::of(func.opcode(compare))?;
        let relation = if test.stays_if { relation } else { relation.opposite() };
        [(0, relation), (1, relation.swapped())].into_iter().find_map(|(index, relation)| {
            let tested = func.arg(compare, index);
            let (base, lead) = func.constant_term(tested).map_or((tested, 0), |term| (term.base, term.constant));
            let phi = func.def_if(base, Opcode::PHI).filter(|phi| homes[*phi] == header)?;
            let counter = Counter::of(func, phi)?;
            let bound = func.arg(compare, 1 - index);
            Some(Self { counter, lead, opcode: relation.opcode(), bound })
        })
    }
}

fn by_formula(func: &Function, homes: &Table<Inst, Block>, header: Block, test: Test) -> Option<u64> {
    use Opcode as O;
    let CounterTest { counter, lead, opcode, bound, .. } = CounterTest::of(func, homes, header, test)?;
    let bits = func.ty(bound).bits();
    let is_signed = !matches!(opcode, O::G_ULT | O::G_ULE | O::G_UGT | O::G_UGE);
    let least: i128 = if is_signed { -1 << (bits - 1) } else { 0 };
    let wrapped = |number: i128| (number - least).rem_euclid(1 << bits) + least;
    let first = wrapped(i128::from(func.signed_constant(counter.start)?) + i128::from(lead));
    let bound = wrapped(func.signed_constant(bound)?.into());
    let step = i128::from(counter.step);

    let distance = match opcode {
        O::G_NE if step != 0 && (bound - first) % step == 0 && (bound - first) / step >= 0 => (bound - first).abs(),
        O::G_SLT | O::G_ULT if step > 0 => bound - first,
        O::G_SLE | O::G_ULE if step > 0 => bound - first + 1,
        O::G_SGT | O::G_UGT if step < 0 => first - bound,
        O::G_SGE | O::G_UGE if step < 0 => first - bound + 1,
        _ => return None,
    };
    let steps = (distance.max(0) + step.abs() - 1) / step.abs();
    let last = first + steps * step;
    (wrapped(last) == last).then(|| u64::try_from(steps + 1).ok())?
}

/// A number, or one that is added to a value from before the loop.
#[derive(Clone, Copy)]
struct Sum {
    base: Option<Value>,
    bits: u64,
}

/// Runs the instructions that a test depends on, which handles any step such as a shift.
fn by_trial(func: &Function, homes: &Table<Inst, Block>, header: Block, test: Test) -> Option<u64> {
    let condition = func.arg(func.terminator(test.block), 0);
    let mut slice =
        Slice { func, homes, header, phis: SmallVec::new(), insts: SmallVec::new(), values: SmallVec::new() };
    slice.add(condition, MOST_TRIED_INSTS)?;
    let mut done = 0;
    while let Some(&phi) = slice.phis.get(done) {
        slice.add(func.arg(phi, 1), MOST_TRIED_INSTS)?;
        done += 1;
    }

    for turn in 0..MOST_TRIED_TURNS {
        let entering = slice.phis.iter().map(|&phi| (func.result(phi), slice.value(func.arg(phi, (turn > 0).into()))));
        slice.values = entering.collect();
        for index in 0..slice.insts.len() {
            let inst = slice.insts[index];
            let sum = slice.evaluate(inst)?;
            slice.values.push((func.result(inst), sum));
        }
        let outcome = slice.value(condition);
        if outcome.base.is_some() || (outcome.bits != 0) != test.stays_if {
            return outcome.base.is_none().then_some(u64::from(turn) + 1);
        }
    }
    None
}

/// The part of a loop that decides a test.
struct Slice<'a> {
    func: &'a Function,
    homes: &'a Table<Inst, Block>,
    header: Block,
    phis: SmallVec<[Inst; 2]>,
    /// Each after those that it reads.
    insts: SmallVec<[Inst; 8]>,
    /// What they give in this turn.
    values: SmallVec<[(Value, Sum); 8]>,
}

impl Slice<'_> {
    fn add(&mut self, value: Value, depth: usize) -> Option<()> {
        let func = self.func;
        let Some(def) = func.def_inst(value).filter(|def| self.homes[*def] >= self.header) else {
            return Some(());
        };
        if self.phis.contains(&def) || self.insts.contains(&def) {
            return Some(());
        }
        let is_scalar = !func.ty(value).is_vector() && func.ty(value).bits() <= 64;
        if !is_scalar || depth == 0 || self.phis.len() + self.insts.len() >= MOST_TRIED_INSTS {
            return None;
        }
        match func.opcode(def) {
            Opcode::PHI if self.homes[def] == self.header => self.phis.push(def),
            opcode if opcode != Opcode::PHI && cost::can_speculate(func, def) && func.defs(def).len() == 1 => {
                func.args(def).try_for_each(|arg| self.add(arg, depth - 1))?;
                self.insts.push(def);
            }
            _ => return None,
        }
        Some(())
    }

    fn value(&self, value: Value) -> Sum {
        if let Some(&(_, sum)) = self.values.iter().find(|known| known.0 == value) {
            return sum;
        }
        match (self.func.constant_bits(value), self.func.constant_term(value)) {
            (Some(bits), _) => Sum { base: None, bits },
            (_, Some(term)) => Sum { base: Some(term.base), bits: term.constant as u64 },
            _ => Sum { base: Some(value), bits: 0 },
        }
    }

    fn evaluate(&self, inst: Inst) -> Option<Sum> {
        let args: SmallVec<[Sum; 3]> = self.func.args(inst).map(|arg| self.value(arg)).collect();
        let mut operator = self.func.operator(inst);
        let base = match (operator.opcode, &args[..]) {
            (Opcode::COPY, &[same]) => return Some(same),
            (Opcode::G_ADD | Opcode::G_PTRADD, &[a, b]) if a.base.and(b.base).is_none() => {
                operator.opcode = Opcode::G_ADD;
                a.base.or(b.base)
            }
            (opcode, &[a, b]) if a.base.is_some() && a.base == b.base => {
                operator = Operator { opcode: crate::relation::Relation::of(opcode)?.signed().opcode(), ..operator };
                None
            }
            _ if args.iter().all(|arg| arg.base.is_none()) => None,
            _ => return None,
        };
        let bits: SmallVec<[u64; 3]> = args.iter().map(|arg| arg.bits).collect();
        Some(Sum { base, bits: self.func.attributes.fold(operator, &bits)? })
    }
}
