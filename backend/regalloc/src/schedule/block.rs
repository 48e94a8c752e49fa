//! The movable instructions of a block, what each waits for, and the registers that an order needs.

use std::ops::Range;

use gcn_isa::{Flags, Modifier, Opcode, Reg};
use gcn_mir::{Block, Function, Head, Inst, MemoryFlags, Space, Value};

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

/// The kinds of memory that cannot overlap. As a set, each has a bit.
const SPACES: [Space; 3] = [Space::Global, Space::Local, Space::Private];
/// In a set of memories: the order of all instructions, whether they touch memory or not.
pub const EVERYTHING: u8 = 1 << SPACES.len();

pub struct Node {
    pub inst: Inst,
    /// The nodes that define its sources, as a run of [`Body::edges`].
    pub sources: Range<u32>,
    /// The atoms that it reads and then those that it writes, as runs of [`Body::atoms`].
    pub reads: Range<u32>,
    pub writes: Range<u32>,
    /// The memories that it must see as they are here.
    pub observes: u8,
    /// The memories in whose order it is a fixed point. A node that has any does not move.
    pub orders: u8,
    /// The last such node that it cannot rise above.
    pub after: Option<u32>,
    /// The load whose result this one adds a half to. They arrive in order, so it need not wait for that.
    pub follows: Option<u32>,
    pub is_load: bool,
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

/// The instructions between a block's phis and its terminator.
#[derive(Default)]
pub struct Body {
    /// The place in the block of the first.
    pub first: usize,
    pub nodes: Vec<Node>,
    pub opcodes: Vec<Opcode>,
    pub edges: Vec<u32>,
    /// The node whose SCC the terminator branches on.
    pub condition: Option<u32>,
    /// Each with whether it is scalar.
    atoms: Vec<(Atom, bool)>,
    /// The atoms that are needed after the last.
    outliving: Vec<(Atom, bool)>,
}

fn run<'a, T>(items: &'a [T], range: &Range<u32>) -> impl Iterator<Item = T> + use<'a, T>
where
    T: Copy,
{
    items[range.start as usize..range.end as usize].iter().copied()
}

impl Body {
    #[inline]
    pub fn sources(&self, node: u32) -> &[u32] {
        let range = &self.nodes[node as usize].sources;
        &self.edges[range.start as usize..range.end as usize]
    }

    pub fn reads(&self, node: u32) -> impl Iterator<Item = Atom> {
        run(&self.atoms, &self.nodes[node as usize].reads).map(|atom| atom.0)
    }

    pub fn writes(&self, node: u32) -> impl Iterator<Item = Atom> {
        run(&self.atoms, &self.nodes[node as usize].writes).map(|atom| atom.0)
    }

    /// The words that come from vector memory, which is slow.
    pub fn words_from_afar(&self) -> i32 {
        let nodes = (0..).zip(&self.opcodes).filter(|(_, opcode)| opcode.flags().contains(Flags::VMEM));
        nodes.map(|(node, _)| self.results(node).vector).sum()
    }

    /// The registers that a node's results take.
    pub fn results(&self, node: u32) -> Demand {
        let writes = &self.nodes[node as usize].writes;
        let scalar = run(&self.atoms, writes).filter(|atom| atom.1).count() as i32;
        Demand { scalar, vector: writes.len() as i32 - scalar }
    }
}

/// Follows the live atoms through an order of a body.
pub struct Tracker {
    /// The node of each instruction in its own body, plus the number of nodes in the bodies before it.
    nodes: Vec<u32>,
    described: u32,
    /// How many reads of each atom are still to come. Zero between walks.
    reads_left: Vec<u32>,
    pub demand: Demand,
}

impl Tracker {
    pub fn new(func: &Function, atoms: &Atoms) -> Self {
        Self {
            nodes: vec![0; func.inst_count()],
            described: 1,
            reads_left: vec![0; atoms.data.len()],
            demand: Demand::default(),
        }
    }

    /// The node of the body being described that defines a value.
    #[inline]
    fn node_of(&self, func: &Function, value: Value) -> Option<u32> {
        self.nodes[func.def_inst(value)?.index()].checked_sub(self.described)
    }

    pub fn describe(&mut self, func: &Function, atoms: &Atoms, liveness: &Liveness, block: Block) -> Body {
        let insts = &func[block].insts;
        let first =
            insts.iter().take_while(|&&inst| matches!(func.opcode(inst), Opcode::PHI | Opcode::LIVE_IN)).count();
        let count = insts.len() - 1 - first;
        let mut body = Body { first, ..Body::default() };
        if count < 2 {
            return body;
        }
        let tagged = |&atom: &Atom| (atom, atoms.data[atom.index()].pool == Pool::Scalar);
        for pool in Pool::ALL.into_iter().filter(|&pool| atoms.has_pool[pool as usize]) {
            liveness.at_end(func, atoms, block, pool, |atom| body.outliving.push(tagged(&atom)));
        }
        body.outliving.extend(func.args(func.terminator(block)).flat_map(|value| atoms.of(value)).map(tagged));
        body.nodes.reserve(count);
        body.edges.reserve(2 * count);
        body.atoms.reserve(4 * count);

        let mut last_ordering = [None; SPACES.len() + 1];
        for (node, &inst) in (0..).zip(&insts[first..first + count]) {
            self.nodes[inst.index()] = self.described + node;
            let (head, first_edge, first_atom) = (&func[inst], body.edges.len() as u32, body.atoms.len() as u32);
            body.edges.extend(func.args(inst).filter_map(|value| self.node_of(func, value)));
            let is_real = !is_renaming(head.opcode);
            body.atoms.extend(func.args(inst).filter(|_| is_real).flat_map(|value| atoms.of(value)).map(tagged));
            let first_write = body.atoms.len() as u32;
            // SCC is no register that assignment could run out of.
            let takes_register = |&(index, _): &(usize, _)| {
                is_real && head.opcode.operands().get(index).is_none_or(|info| info.fixed != Some(Reg::SCC))
            };
            let results =
                func.defs(inst).iter().enumerate().filter(takes_register).filter_map(|(_, result)| result.as_value());
            body.atoms.extend(results.flat_map(|value| atoms.of(value)).map(tagged));

            let (observes, orders) = memory_order(head);
            let blocking = if head.memory.flags.contains(MemoryFlags::NOT_CLOBBERED) { EVERYTHING } else { observes };
            let after =
                (0..).zip(last_ordering).filter(|(bit, _)| blocking >> bit & 1 != 0).filter_map(|(_, node)| node).max();
            (0..)
                .zip(&mut last_ordering)
                .filter(|(bit, _)| orders >> bit & 1 != 0)
                .for_each(|(_, last)| *last = Some(node));
            let flags = head.opcode.flags();
            let mut scc = Scc::empty();
            if flags.contains(Flags::SALU) {
                let (results, sources) = head.opcode.operands().split_at(head.opcode.def_count());
                scc.set(Scc::OVERWRITES, results.last().is_some_and(|info| info.fixed == Some(Reg::SCC)));
                scc.set(Scc::READS, sources.last().is_some_and(|info| info.fixed == Some(Reg::SCC)));
            }
            if let Some(writer) =
                func.args(inst).next_back().filter(|_| scc.contains(Scc::READS)).and_then(|it| self.node_of(func, it))
            {
                body.nodes[writer as usize].scc |= Scc::DEFINES;
            }
            body.opcodes.push(head.opcode);
            body.nodes.push(Node {
                inst,
                sources: first_edge..body.edges.len() as u32,
                reads: first_atom..first_write,
                writes: first_write..body.atoms.len() as u32,
                observes,
                orders,
                after,
                follows: (flags.contains(Flags::VMEM)
                    && head.opcode.access().is_some_and(|access| access.half.is_some()))
                .then(|| self.node_of(func, func.args(inst).next_back()?))
                .flatten()
                .filter(|&earlier| body.opcodes[earlier as usize].flags().contains(Flags::VMEM)),
                is_load: orders == 0 && flags.intersects(Flags::MAY_LOAD | Flags::LDS),
                is_matrix: flags.intersects(Flags::MFMA | Flags::WMMA),
                is_dpp: flags.contains(Flags::VALU) && func.modifier(inst, Modifier::DppCtrl).is_some(),
                scc,
            });
        }
        let branch = Some(func.terminator(block)).filter(|&branch| func.opcode(branch) == Opcode::BRANCH_SCC);
        body.condition = branch.and_then(|branch| self.node_of(func, func.args(branch).next()?));
        body.condition.inspect(|&writer| body.nodes[writer as usize].scc |= Scc::DEFINES);
        self.described += count as u32;
        body
    }

    /// Starts a walk, in which every node must be stepped once.
    pub fn start(&mut self, body: &Body) {
        self.demand = Demand::default();
        for (atom, is_scalar) in
            body.outliving.iter().copied().chain(body.nodes.iter().flat_map(|node| run(&body.atoms, &node.reads)))
        {
            self.reads_left[atom.index()] += 1;
            self.count(is_scalar, i32::from(self.reads_left[atom.index()] == 1));
        }
        for (atom, is_scalar) in body.nodes.iter().flat_map(|node| run(&body.atoms, &node.writes)) {
            self.count(is_scalar, -i32::from(self.reads_left[atom.index()] > 0));
        }
    }

    #[inline]
    fn count(&mut self, is_scalar: bool, change: i32) {
        *(if is_scalar { &mut self.demand.scalar } else { &mut self.demand.vector }) += change;
    }

    #[inline]
    pub fn step(&mut self, body: &Body, node: u32) -> Demand {
        let node = &body.nodes[node as usize];
        for (atom, is_scalar) in run(&body.atoms, &node.reads) {
            self.reads_left[atom.index()] -= 1;
            self.count(is_scalar, -i32::from(self.reads_left[atom.index()] == 0));
        }
        for (atom, is_scalar) in run(&body.atoms, &node.writes) {
            self.count(is_scalar, i32::from(self.reads_left[atom.index()] > 0));
        }
        self.demand
    }

    pub fn end(&mut self, body: &Body) {
        body.outliving.iter().for_each(|(atom, _)| self.reads_left[atom.index()] = 0);
    }

    /// How many words from vector memory are live after some steps of an order.
    pub fn words_from_afar_after(&mut self, body: &Body, order: &[u32], steps: usize) -> i32 {
        let (before, after) = order.split_at(steps);
        self.start(body);
        before.iter().for_each(|&node| _ = self.step(body, node));
        let loads = before.iter().filter(|&&node| body.opcodes[node as usize].flags().contains(Flags::VMEM));
        let live = loads.flat_map(|&node| body.writes(node)).filter(|atom| self.reads_left[atom.index()] > 0).count();
        after.iter().for_each(|&node| _ = self.step(body, node));
        self.end(body);
        live as i32
    }

    /// The demand before the first node of an order, and after each.
    pub fn profile(&mut self, body: &Body, order: &[u32]) -> Vec<Demand> {
        self.start(body);
        let mut profile = Vec::with_capacity(order.len() + 1);
        profile.push(self.demand);
        profile.extend(order.iter().map(|&node| self.step(body, node)));
        self.end(body);
        profile
    }
}

/// What an instruction observes, and what it orders.
fn memory_order(head: &Head) -> (u8, u8) {
    let flags = head.opcode.flags();
    let overlapping = || {
        (0..)
            .zip(SPACES)
            .filter(|(_, space)| head.memory.space.may_overlap(*space))
            .map(|(bit, _)| 1u8 << bit)
            .sum::<u8>()
    };
    let all_memory = EVERYTHING - 1;
    match head.opcode {
        Opcode::SCHED_BARRIER | Opcode::S_SETPRIO | Opcode::S_SETREG_B32 | Opcode::CALL | Opcode::INLINE_ASM => {
            (EVERYTHING, EVERYTHING | all_memory)
        }
        _ if flags.contains(Flags::WRITES_EXEC) => (EVERYTHING, EVERYTHING | all_memory),
        _ if head.has_effect() && (flags.contains(Flags::SIDE_EFFECTS) || !head.memory.is_simple()) => {
            (EVERYTHING, all_memory)
        }
        _ if head.has_effect() => (EVERYTHING, overlapping()),
        _ if flags.contains(Flags::MAY_LOAD) && !head.memory.is_invariant() => (EVERYTHING | overlapping(), 0),
        _ => (EVERYTHING, 0),
    }
}
