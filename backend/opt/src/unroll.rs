//! Decides which loops to unroll, and which to rotate. The [walk](crate::rebuild) does it.

use cranelift_entity::SecondaryMap;
use gcn_isa::{Flags, Opcode};
use gcn_mir::{Block, Function, Space, Unroll};
use gcn_simplify::{Aliasing, Loops, Object};

use crate::cost;
use crate::trips::{self, Test, Trips};

/// The most that a loop may cost once it is unrolled fully: any loop, one that waits for global memory in each turn,
/// one that indexes the LDS, one that indexes what could then be in registers, and one that asks for it.
const MOST_UNROLLED: u32 = 300;
const MOST_WITH_LOADS: u32 = 600;
const MOST_WITH_LDS: u32 = 1000;
const MOST_WITH_PRIVATE: u32 = 2700;
const MOST_WHEN_ASKED: u32 = 32_000;
/// The largest alloca that unrolling tries to bring into registers.
const MOST_PRIVATE_BYTES: u64 = 1024;
/// The limits on a loop that is unrolled in part: its cost, that of one which waits for global memory, and its copies.
const MOST_REPEATED: u32 = 200;
const MOST_REPEATED_WITH_LOADS: u32 = 300;
const MOST_COPIES: u32 = 32;
/// What a turn spends on its counter and its branch, which unrolling saves.
const OVERHEAD: u32 = 4;
/// The most that a header may cost to be copied before its loop.
const MOST_ROTATED: u32 = 24;

/// What the walk does with a loop.
#[derive(Clone, Copy, Default)]
pub enum Action {
    #[default]
    Keep,
    /// Copies it for this many turns. What is left, if anything can be, stays a loop.
    Peel(u32),
    /// Gives it this many copies of its body, of which only one makes a test.
    Repeat { times: u32, test: Test, testing_copy: u32 },
    /// Copies its header before it, so that the test comes last.
    Rotate,
}

pub struct Decision {
    pub action: Action,
    /// Why the loop is not unrolled fully.
    pub reason: &'static str,
    /// How often its header runs at most.
    pub most_turns: Option<u64>,
}

/// What to try.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Aim {
    /// Unrolling fully, or else rotation.
    Remove,
    /// Unrolling in part.
    Repeat,
}

/// The size of a loop once those within it are unrolled.
#[derive(Clone, Copy, Default)]
struct Size {
    cost: u32,
    insts: u32,
    /// The limit that its accesses earn it.
    most_unrolled: u32,
    has_loop: bool,
    /// Whether one of those stays although its turns are known, so that unrolling this one would only copy it.
    has_long_loop: bool,
}

/// Decides about each loop of a function.
pub struct Unroller<'a> {
    pub aliasing: Aliasing<'a>,
    pub loops: &'a Loops,
    /// How many instructions the function may still grow by.
    pub room: &'a mut u32,
    pub aim: Aim,
}

impl Unroller<'_> {
    /// Hands over the decision on each loop, from the innermost.
    pub fn decide(&mut self, mut report: impl FnMut(Block, Decision)) {
        let func = self.aliasing.func;
        let loops = self.loops;
        if loops.headers().is_empty() {
            return;
        }
        let homes = func.blocks_of_insts();
        let mut sizes: SecondaryMap<Block, Size> = SecondaryMap::new();
        // How many levels of loops each has within it. Deep nests are left alone, which keeps this linear.
        let mut heights: SecondaryMap<Block, u8> = SecondaryMap::new();
        for &header in loops.headers().iter().rev() {
            let mut size = sizes[header];
            for block in loops.members(header).filter(|&block| loops.of(block) == Some(header)) {
                size.cost = size.cost.saturating_add(cost::of_block(func, block));
                size.insts = size.insts.saturating_add(func[block].insts.len() as u32);
                size.most_unrolled = size.most_unrolled.max(self.limit_earned_by(block));
            }

            let is_plain = loops.ends(func, header).is_some() && heights[header] < 16;
            let tests = if is_plain { trips::tests(func, loops, header) } else { Default::default() };
            let trips = trips::count(func, &homes, header, &tests);
            let (action, reason) = match self.peel(header, size, trips) {
                Ok(turns) if self.aim == Aim::Remove => (Action::Peel(turns), ""),
                Ok(_) => (Action::Keep, "the optimizer has run out of rounds"),
                Err(reason) if self.aim == Aim::Repeat => {
                    (self.repeat(header, size, trips).unwrap_or_default(), reason)
                }
                Err(reason) if self.can_rotate(header, &tests) => (Action::Rotate, reason),
                Err(reason) => (Action::Keep, reason),
            };
            let most_turns = trips.filter(|trips| trips.is_sure).map(|trips| trips.count);
            report(header, Decision { action, reason, most_turns });

            let (copies, is_left) = match (action, trips) {
                (Action::Peel(_), Some(trips)) => (turns(self.aliasing.func, loops, header, trips) as u32, false),
                (Action::Repeat { times, .. }, _) => (times, true),
                _ => (1, true),
            };
            *self.room = self.room.saturating_sub(size.insts.saturating_mul(copies.saturating_sub(1)));
            if let Some(outer) = loops.outer(header) {
                let cost = if is_left { size.cost } else { size.cost.saturating_sub(OVERHEAD) };
                let sum = &mut sizes[outer];
                sum.cost = sum.cost.saturating_add(cost.saturating_mul(copies));
                sum.insts = sum.insts.saturating_add(size.insts.saturating_mul(copies));
                sum.most_unrolled = sum.most_unrolled.max(size.most_unrolled);
                sum.has_loop |= is_left || size.has_loop;
                sum.has_long_loop |= is_left && trips.is_some() || size.has_long_loop;
                heights[outer] = heights[outer].max(heights[header].saturating_add(1));
            }
        }
    }

    fn limit_earned_by(&self, block: Block) -> u32 {
        let func = self.aliasing.func;
        let is_small = |alloca| {
            let bytes = func.def_inst(alloca).and_then(|def| func.constant_bits(func.arg(def, 0)));
            bytes.is_some_and(|bytes| bytes <= MOST_PRIVATE_BYTES)
        };
        let earned = |&inst: &gcn_mir::Inst| match func.opcode(inst) {
            Opcode::G_LOAD | Opcode::G_STORE if func[inst].memory.space == Space::Local => MOST_WITH_LDS,
            Opcode::G_LOAD if func[inst].memory.space == Space::Global => MOST_WITH_LOADS,
            Opcode::G_PTRADD | Opcode::PHI
                if func.def_inst(func.arg(inst, func.uses(inst).len() - 1)).is_some()
                    && let Object::Alloca(alloca) = self.aliasing.object(func.result(inst))
                    && is_small(alloca) =>
            {
                MOST_WITH_PRIVATE
            }
            Opcode::G_EXTRACT_ELEMENT | Opcode::G_INSERT_ELEMENT if cost::of_inst(func, inst) > 0 => MOST_WITH_PRIVATE,
            _ => MOST_UNROLLED,
        };
        func[block].insts.iter().map(earned).max().unwrap_or(0)
    }

    fn peel(&self, header: Block, size: Size, trips: Option<Trips>) -> Result<u32, &'static str> {
        let func = self.aliasing.func;
        let trips = trips.ok_or("its number of turns is not a constant")?;
        let turns = turns(func, self.loops, header, trips);
        let most = match func[header].unroll {
            _ if turns <= 1 => return Ok(trips.count as u32),
            Unroll::Never => return Err("it asks not to be"),
            Unroll::Fully => MOST_WHEN_ASKED,
            Unroll::By(times) if turns <= times.into() => MOST_WHEN_ASKED,
            Unroll::By(_) => return Err("it asks to be unrolled in part"),
            Unroll::IfWorthwhile if size.has_long_loop && size.most_unrolled < MOST_WITH_PRIVATE => {
                return Err("it holds a loop that stays");
            }
            Unroll::IfWorthwhile => func.stress.limit("unrolled cost", 0, size.most_unrolled),
        };
        if turns.saturating_mul(size.cost.saturating_sub(OVERHEAD).max(1).into()) > most.into() {
            return Err("it would be too large");
        }
        if (turns - 1) * u64::from(size.insts) > (*self.room).into() {
            return Err("the function has grown too much already");
        }
        Ok(trips.count as u32)
    }

    fn repeat(&self, header: Block, size: Size, trips: Option<Trips>) -> Option<Action> {
        let func = self.aliasing.func;
        let trips = trips.filter(|trips| trips.is_sure && !size.has_loop)?;
        let fitting = |most: u32| (most / size.cost.saturating_sub(OVERHEAD).max(1)).min(MOST_COPIES);
        let most = match func[header].unroll {
            Unroll::Never => return None,
            Unroll::By(times) => u32::from(times).min(MOST_WHEN_ASKED / size.cost.max(1)),
            Unroll::Fully | Unroll::IfWorthwhile => {
                let most = if size.most_unrolled == MOST_WITH_LOADS { MOST_REPEATED_WITH_LOADS } else { MOST_REPEATED };
                fitting(func.stress.limit("repeated cost", 0, most))
            }
        };
        let most = most.min(1 + *self.room / size.insts).min(u32::try_from(trips.count / 2).unwrap_or(u32::MAX));
        // With a divisor, the test stays at the end.
        let divisor = (most.div_ceil(3).max(2)..=most).rev().find(|&times| trips.count.is_multiple_of(times.into()));
        let times = if matches!(func[header].unroll, Unroll::By(_)) { most } else { divisor.unwrap_or(most) };
        let testing_copy = ((trips.count - 1) % u64::from(times.max(1))) as u32;
        (times > 1).then_some(Action::Repeat { times, test: trips.test, testing_copy })
    }

    fn can_rotate(&self, header: Block, tests: &[Test]) -> bool {
        let func = self.aliasing.func;
        let body = Block::at(header.index() + 1);
        let can_copy = |&inst: &gcn_mir::Inst| !func.opcode(inst).flags().contains(Flags::CONVERGENT);
        tests.first().is_some_and(|test| test.block == header)
            && !tests.iter().any(|test| is_last(func, self.loops, header, test.block))
            && func[body].lanes.preds[..] == [header]
            && cost::of_block(func, header) <= MOST_ROTATED
            && func[header].insts.iter().all(can_copy)
    }
}

/// Whether nothing of a turn comes after the test that ends a block.
fn is_last(func: &Function, loops: &Loops, header: Block, block: Block) -> bool {
    let latch = loops.last(header);
    func[block].lanes.succs.contains(&latch) && func[latch].insts.len() == 1
}

/// How often the greater part of a loop runs. A test in the header runs once more than that.
fn turns(func: &Function, loops: &Loops, header: Block, trips: Trips) -> u64 {
    let tests_first = trips.test.block == header && !is_last(func, loops, header, header);
    trips.count - u64::from(tests_first && cost::of_block(func, header) <= MOST_ROTATED)
}
