//! The movable instructions of a block, what each waits for, and the registers that each touches.

use std::ops::Range;

use gcn_isa::{Flags, Modifier, Opcode, Reg};
use gcn_mir::{Block, Function, Head, Inst, MemoryFlags, Operand, Space, Table, Value};

use super::timing::Times;
use crate::atoms::{Atom, Atoms, Pool, is_renaming};
use crate::liveness::Liveness;

/// Numbers of 32-bit registers.
#[derive(Clone, Copy, Default)]
pub struct Demand {
    pub scalar: i32,
    pub vector: i32,
}

impl Demand {
    pub fn combined(self, other: Self, combine: impl Fn(i32, i32) -> i32) -> Self {
        Self { scalar: combine(self.scalar, other.scalar), vector: combine(self.vector, other.vector) }
    }

    pub fn fits(self, limit: Self) -> bool {
        self.scalar <= limit.scalar && self.vector <= limit.vector
    }
}

impl std::ops::Add for Demand {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        self.combined(other, |a, b| a + b)
    }
}

impl std::ops::Sub for Demand {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self.combined(other, |a, b| a - b)
    }
}

/// The [`Demand`] of one instruction, in half the room.
#[derive(Clone, Copy)]
pub struct SmallDemand([u16; 2]);

impl SmallDemand {
    fn new(demand: Demand) -> Self {
        Self([demand.scalar, demand.vector].map(|count| count.try_into().unwrap_or(u16::MAX)))
    }

    #[inline]
    pub fn get(self) -> Demand {
        Demand { scalar: self.0[0].into(), vector: self.0[1].into() }
    }
}

/// The kinds of memory that cannot overlap. As a set, each has a bit.
const SPACES: [Space; 3] = [Space::Global, Space::Local, Space::Private];
/// In a set of memories: the order of all instructions, whether they touch memory or not.
pub const EVERYTHING: u8 = 1 << SPACES.len();

/// A node of the same body, or none. A table by link has an entry for none too, so that a lookup needs no branch.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Link(u32);

impl Link {
    pub const NONE: Self = Self(0);

    #[inline]
    pub fn to(node: u32) -> Self {
        Self(node + 1)
    }

    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }

    #[inline]
    fn node(self) -> Option<u32> {
        self.0.checked_sub(1)
    }
}

pub struct Node {
    pub inst: Inst,
    pub opcode: Opcode,
    /// The nodes that define its sources, as a run of [`Body::edges`].
    sources: Range<u32>,
    /// The same, unless it `is_irregular`: it has more, or `follows` one.
    pub few_sources: [Link; 3],
    pub is_irregular: bool,
    /// Where in [`Body::touches`] the atoms that it reads start, where those that it writes do, and where they end.
    touches: [u32; 3],
    /// The registers that its results take.
    pub results: SmallDemand,
    /// Those of them that something reads.
    pub kept: SmallDemand,
    /// Found once the order is to be improved.
    pub times: Times,
    /// The memories that it must see as they are here.
    pub observes: u8,
    /// The memories in whose order it is a fixed point. A node that has any does not move.
    pub orders: u8,
    /// The last such node that it cannot rise above.
    pub after: Link,
    /// The load whose result this one adds a half to. They arrive in order, so it need not wait for that.
    pub follows: Link,
    pub is_load: bool,
    /// Whether it goes to vector memory, which is slow.
    pub is_far: bool,
    pub is_matrix: bool,
    pub is_dpp: bool,
    pub scc: Scc,
}

bitflags::bitflags! {
    /// What a node does with SCC. There is only one, so whatever comes between its writer and a reader costs copies.
    #[derive(Clone, Copy, PartialEq, Eq)]
    pub struct Scc: u8 {
        const READS = 1;
        const OVERWRITES = 2;
        /// What it writes is read.
        const DEFINES = 4;
    }
}

/// An atom that a node reads or writes: its number within the body, and in the lowest bit whether it is scalar.
#[derive(Clone, Copy)]
pub struct Touch(u32);

impl Touch {
    #[inline]
    pub fn number(self) -> usize {
        self.0 as usize / 2
    }

    /// The register that it takes.
    #[inline]
    pub fn demand(self) -> Demand {
        Demand { scalar: (self.0 & 1) as i32, vector: (!self.0 & 1) as i32 }
    }
}

/// What is known of the instructions between a block's phis and its ending, and where in [`Bodies`] the rest is.
#[derive(Clone)]
pub struct Outline {
    /// The place in the block of the first.
    pub first: usize,
    /// The node whose SCC the terminator branches on.
    pub condition: Option<u32>,
    /// The demand before the first.
    pub at_start: Demand,
    /// The registers that all results take together.
    pub results: Demand,
    /// The words that come from vector memory.
    pub words_from_afar: i32,
    /// Whether any is a `SCHED_GROUP`.
    pub has_groups: bool,
    nodes: Range<u32>,
    atoms: Range<u32>,
}

impl Outline {
    #[inline]
    fn nodes(&self) -> Range<usize> {
        self.nodes.start as usize..self.nodes.end as usize
    }

    #[inline]
    fn atoms(&self) -> Range<usize> {
        self.atoms.start as usize..self.atoms.end as usize
    }
}

/// Those instructions.
pub struct Body<'a> {
    pub outline: &'a Outline,
    pub nodes: &'a mut [Node],
    /// How often each atom that they touch is read. One that is needed afterwards has a read that never comes.
    pub read_counts: &'a [u32],
    atoms: &'a [Atom],
    edges: &'a [u32],
    touches: &'a [Touch],
}

#[inline]
fn run<'a, T>(items: &'a [T], range: &Range<u32>) -> &'a [T] {
    &items[range.start as usize..range.end as usize]
}

impl Body<'_> {
    #[inline]
    pub fn sources(&self, node: u32) -> &[u32] {
        self.sources_of(&self.nodes[node as usize])
    }

    #[inline]
    pub fn sources_of(&self, node: &Node) -> &[u32] {
        run(self.edges, &node.sources)
    }

    #[inline]
    pub fn reads(&self, node: u32) -> &[Touch] {
        let [start, end, _] = self.nodes[node as usize].touches;
        run(self.touches, &(start..end))
    }

    #[inline]
    pub fn writes(&self, node: u32) -> &[Touch] {
        let [_, start, end] = self.nodes[node as usize].touches;
        run(self.touches, &(start..end))
    }

    #[inline]
    pub fn atom(&self, touch: Touch) -> Atom {
        self.atoms[touch.number()]
    }
}

/// The bodies of all blocks of a function.
pub struct Bodies<'a> {
    atoms: &'a Atoms,
    liveness: &'a Liveness,
    nodes: Vec<Node>,
    edges: Vec<u32>,
    touches: Vec<Touch>,
    touched: Vec<Atom>,
    read_counts: Vec<u32>,
    /// One more than the place in `nodes` of each instruction.
    places: Table<Inst, u32>,
    /// The number of each atom in the last body that had it, plus what `numbered` was for that body.
    numbers: Table<Atom, u32>,
    numbered: u32,
}

impl<'a> Bodies<'a> {
    pub fn new(func: &Function, atoms: &'a Atoms, liveness: &'a Liveness) -> Self {
        let count = func.listed_inst_count();
        Self {
            atoms,
            liveness,
            nodes: Vec::with_capacity(count),
            edges: Vec::with_capacity(2 * count),
            touches: Vec::with_capacity(4 * count),
            touched: Vec::with_capacity(2 * count),
            read_counts: Vec::with_capacity(2 * count),
            places: func.inst_table(0),
            numbers: Table::new(atoms.data.len(), 0),
            numbered: 1,
        }
    }

    pub fn body<'b>(&'b mut self, outline: &'b Outline) -> Body<'b> {
        Body {
            outline,
            nodes: &mut self.nodes[outline.nodes()],
            read_counts: &self.read_counts[outline.atoms()],
            atoms: &self.touched[outline.atoms()],
            edges: &self.edges,
            touches: &self.touches,
        }
    }

    /// Adds the body of a block, if that has two instructions to order.
    pub fn describe(&mut self, func: &Function, block: Block) -> Option<Outline> {
        let (&terminator, insts) = func[block].insts.split_last().filter(|(_, insts)| insts.len() > 1)?;
        let mask_work = insts.iter().rev().take_while(|&&inst| is_mask_work(func, inst)).count();
        let (insts, ending) = func[block].insts.split_at(insts.len() - mask_work);
        let first =
            insts.iter().take_while(|&&inst| matches!(func.opcode(inst), Opcode::PHI | Opcode::LIVE_IN)).count();
        let insts = Some(&insts[first..]).filter(|insts| insts.len() > 1)?;
        let mut outline = Outline {
            first,
            condition: None,
            at_start: Demand::default(),
            results: Demand::default(),
            words_from_afar: 0,
            has_groups: false,
            nodes: self.nodes.len() as u32..(self.nodes.len() + insts.len()) as u32,
            atoms: self.touched.len() as u32..0,
        };
        let mut last_ordering = [Link::NONE; SPACES.len() + 1];
        for &inst in insts.iter() {
            self.add_node(func, inst, &mut outline, &mut last_ordering);
        }
        outline.atoms.end = self.touched.len() as u32;

        let atoms = self.atoms;
        let liveness = self.liveness;
        // Those that no node touches all get the number after the last.
        let passing = self.numbered + outline.atoms.len() as u32;
        let mut outlive = |atom: Atom, pool: Pool| match self.numbers[atom] {
            number if number < self.numbered => {
                self.numbers[atom] = passing;
                outline.at_start = outline.at_start + Touch((pool == Pool::Scalar).into()).demand();
            }
            number if number < passing => {
                self.read_counts[outline.atoms().start + (number - self.numbered) as usize] += 1
            }
            _ => {}
        };
        for pool in Pool::ALL.into_iter().filter(|&pool| atoms.has_pool[pool as usize]) {
            liveness.at_end(func, atoms, block, pool, |atom| outlive(atom, pool));
        }
        for &inst in ending {
            for span in func.args(inst).map(|value| atoms.span(value)) {
                atoms.for_each(span, |atom| outlive(atom, span.pool));
            }
        }
        self.numbered = passing + 1;
        self.drop_unread_results(&outline);

        let condition = func.args(terminator).next().filter(|_| func.opcode(terminator) == Opcode::BRANCH_SCC);
        outline.condition = condition.and_then(|value| self.link_to(func, value, &outline).node());
        if let Some(writer) = outline.condition {
            self.nodes[outline.nodes().start + writer as usize].scc |= Scc::DEFINES;
        }
        Some(outline)
    }

    /// Takes what nothing reads out of what the nodes of a body keep. That is rare.
    fn drop_unread_results(&mut self, outline: &Outline) {
        let counts = &self.read_counts[outline.atoms()];
        if counts.contains(&0) {
            for node in &mut self.nodes[outline.nodes()] {
                let unread = run(&self.touches, &(node.touches[1]..node.touches[2]))
                    .iter()
                    .filter(|it| counts[it.number()] == 0);
                node.kept = SmallDemand::new(unread.fold(node.kept.get(), |kept, touch| kept - touch.demand()));
            }
        }
    }

    /// The node of a body that defines a value.
    #[inline]
    fn link_to(&self, func: &Function, value: Value, outline: &Outline) -> Link {
        let place = func.def_inst(value).map_or(0, |def| self.places[def]);
        Link(place.saturating_sub(outline.nodes.start))
    }

    /// Lists the atoms of a value as read, or as written. Gives the registers of those that are new to the body.
    #[inline]
    fn touch(&mut self, value: Value, is_read: bool, outline: &Outline) -> Demand {
        let span = self.atoms.span(value);
        let is_scalar = span.pool == Pool::Scalar;
        let mut new = 0;
        for &atom in &self.atoms.list[span.range()] {
            let number = &mut self.numbers[atom];
            if !is_read || *number < self.numbered {
                *number = self.numbered + (self.touched.len() - outline.atoms().start) as u32;
                self.touched.push(atom);
                self.read_counts.push(is_read.into());
                new += 1;
            } else {
                self.read_counts[outline.atoms().start + (*number - self.numbered) as usize] += 1;
            }
            self.touches.push(Touch(2 * (*number - self.numbered) + u32::from(is_scalar)));
        }
        Demand { scalar: new * i32::from(is_scalar), vector: new * i32::from(!is_scalar) }
    }

    /// `last_ordering` has the last fixed point in the order of each memory.
    fn add_node(&mut self, func: &Function, inst: Inst, outline: &mut Outline, last_ordering: &mut [Link; 4]) {
        let head = &func[inst];
        let first_edge = self.edges.len() as u32;
        let first_read = self.touches.len() as u32;
        let opcode = head.opcode;
        let flags = head.opcode.flags();
        let is_real = !is_renaming(head.opcode);
        let mut few_sources = [Link::NONE; 3];
        let mut last_source = Link::NONE;
        let mut count = 0;
        for value in func.args(inst) {
            last_source = self.link_to(func, value, outline);
            if let Some(source) = last_source.node() {
                self.edges.push(source);
                few_sources = [last_source, few_sources[0], few_sources[1]];
                count += 1;
            }
            if is_real {
                outline.at_start = outline.at_start + self.touch(value, true, outline);
            }
        }
        // SCC is no register that assignment could run out of.
        let defs = func.defs(inst);
        let writes_scc = opcode.writes_scc();
        let first_write = self.touches.len() as u32;
        let mut results = Demand::default();
        for result in &defs[..if is_real { defs.len() - usize::from(writes_scc) } else { 0 }] {
            if let Some(value) = result.as_value() {
                results = results + self.touch(value, false, outline);
            }
        }
        outline.results = outline.results + results;

        let mut observes = EVERYTHING;
        let mut orders = 0;
        let mut after = last_ordering[SPACES.len()];
        let is_barrier = is_barrier(opcode) || defs.first().is_some_and(|&result| is_exec(result));
        if opcode == Opcode::SCHED_GROUP {
            outline.has_groups = true;
        } else if flags.contains(Flags::MAY_LOAD) || head.has_effect() || is_barrier {
            (observes, orders) = memory_order(head, is_barrier);
            let blocking = if head.memory.flags.contains(MemoryFlags::NOT_CLOBBERED) { EVERYTHING } else { observes };
            let node = (self.nodes.len() - outline.nodes().start) as u32;
            for (bit, last) in last_ordering.iter_mut().enumerate() {
                after = if blocking >> bit & 1 != 0 { after.max(*last) } else { after };
                *last = if orders >> bit & 1 != 0 { Link::to(node) } else { *last };
            }
        }
        let nodes = &mut self.nodes[outline.nodes().start..];
        let mut scc = Scc::empty();
        if flags.contains(Flags::SALU) {
            let last = opcode.operands()[opcode.def_count()..].last();
            scc.set(Scc::OVERWRITES, writes_scc);
            scc.set(Scc::READS, last.is_some_and(|info| info.fixed == Some(Reg::SCC)));
            let writer = last_source.node().filter(|_| scc.contains(Scc::READS));
            if let Some(writer) = writer {
                nodes[writer as usize].scc |= Scc::DEFINES;
            }
        }
        let is_far = flags.contains(Flags::VMEM);
        let adds_half = is_far && opcode.access().is_some_and(|access| access.half.is_some());
        let follows = adds_half && last_source.node().is_some_and(|earlier| nodes[earlier as usize].is_far);
        outline.words_from_afar += if is_far { results.vector } else { 0 };
        self.nodes.push(Node {
            inst,
            opcode,
            sources: first_edge..self.edges.len() as u32,
            few_sources,
            is_irregular: count > few_sources.len() || follows,
            touches: [first_read, first_write, self.touches.len() as u32],
            results: SmallDemand::new(results),
            kept: SmallDemand::new(results),
            times: Times::default(),
            observes,
            orders,
            after,
            follows: if follows { last_source } else { Link::NONE },
            is_load: orders == 0 && flags.intersects(Flags::MAY_LOAD | Flags::LDS),
            is_far,
            is_matrix: flags.intersects(Flags::MFMA | Flags::WMMA),
            is_dpp: flags.contains(Flags::VALU)
                && func.operands(inst).len() > opcode.operands().len()
                && func.modifier(inst, Modifier::DppCtrl).is_some(),
            scc,
        });
        self.places[inst] = self.nodes.len() as u32;
    }
}

/// Whether an instruction is of the kind that the structurizer puts before a terminator.
fn is_mask_work(func: &Function, inst: Inst) -> bool {
    let opcode = func.opcode(inst);
    opcode.flags().contains(Flags::SALU)
        && (opcode.binds_only_scc() || !opcode.binds_operands())
        && func.operands(inst).iter().any(|&operand| is_exec(operand) || operand == Reg::SCC.into())
}

fn is_exec(operand: Operand) -> bool {
    operand.as_reg().is_some_and(|reg| reg.overlaps(Reg::EXEC))
}

/// Whether nothing moves past an instruction.
#[inline]
fn is_barrier(opcode: Opcode) -> bool {
    matches!(
        opcode,
        Opcode::SCHED_BARRIER | Opcode::S_SETPRIO | Opcode::S_SETREG_B32 | Opcode::CALL | Opcode::INLINE_ASM
    ) || opcode.flags().contains(Flags::WRITES_EXEC)
}

/// What an instruction observes, and what it orders.
fn memory_order(head: &Head, is_barrier: bool) -> (u8, u8) {
    let flags = head.opcode.flags();
    let overlapping = || {
        (0..)
            .zip(SPACES)
            .filter(|(_, space)| head.memory.space.may_overlap(*space))
            .map(|(bit, _)| 1u8 << bit)
            .sum::<u8>()
    };
    let all_memory = EVERYTHING - 1;
    match head {
        _ if is_barrier => (EVERYTHING, EVERYTHING | all_memory),
        _ if head.has_effect() && (flags.contains(Flags::SIDE_EFFECTS) || !head.memory.is_simple()) => {
            (EVERYTHING, all_memory)
        }
        _ if head.has_effect() => (EVERYTHING, overlapping()),
        _ if flags.contains(Flags::MAY_LOAD) && !head.memory.is_invariant() => (EVERYTHING | overlapping(), 0),
        _ => (EVERYTHING, 0),
    }
}
