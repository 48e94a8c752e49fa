//! Which atoms are live at the start of each block, each on the graph of its register file.
//!
//! Every use outside the defining block is followed back to the definition, so the work is the size of the answer. A
//! phi reads its sources at the ends of the predecessors, and its result is not live into its block.

use std::ops::Range;

use gcn_mir::{Block, Function, Graph, Inst, Rows, Table};

use crate::atoms::{Atom, AtomData, Atoms, Pool, Span};
use crate::by_block::ByBlock;

/// A read of an atom outside the block that defines it.
pub type FarUse = (Atom, Block);

#[derive(Clone, Copy)]
pub struct Phi {
    pub inst: Inst,
    pub span: Span,
}

/// Those of each pool.
pub type Phis = [ByBlock<Phi>; Pool::ALL.len()];

pub struct Liveness {
    /// A row for each block, pool after pool, as far as the pools have atoms.
    pub live_in: Rows<Atom>,
    phis: Phis,
    /// The index of each block among the predecessors of its last successor, on the lanes' graph and on the wave's.
    pred_indices: Table<Block, [u32; 2]>,
}

#[inline]
fn row(block: Block, pool: Pool, block_count: usize) -> usize {
    pool as usize * block_count + block.index()
}

/// A block on the way back from uses to a definition, on one graph.
#[derive(Clone, Copy)]
struct Node {
    last_seen: Atom,
    first_pred: Block,
    has_other_preds: bool,
}

/// Lists an atom with the row of each block into which it is live. `pending` has the blocks that use it.
fn follow(
    func: &Function,
    (atom, pool): (Atom, Pool),
    nodes: &mut Table<Block, Node>,
    pending: &mut Vec<Block>,
    entries: &mut Vec<(u32, Atom)>,
) {
    let block_count = nodes.len();
    while let Some(mut block) = pending.pop() {
        while let node = &mut nodes[block]
            && node.last_seen != atom
        {
            node.last_seen = atom;
            entries.push((row(block, pool, block_count) as u32, atom));
            if node.has_other_preds {
                for &other in &func.edges(pool.graph(), block).preds[1..] {
                    pending.push(other);
                }
            }
            block = node.first_pred;
        }
    }
}

impl Liveness {
    pub fn new(func: &Function, atoms: &Atoms, phis: Phis, far_uses: &[FarUse]) -> Self {
        let mut pred_indices = func.block_table([0; 2]);
        let mut nodes = [Graph::Lanes, Graph::Wave].map(|graph| {
            let node = |block| {
                let preds = &func.edges(graph, block).preds[..];
                for (index, &pred) in (0..).zip(preds) {
                    pred_indices[pred][graph as usize] = index;
                }
                let first_pred = preds.first().copied().unwrap_or(block);
                Node { last_seen: Atom(u32::MAX), first_pred, has_other_preds: preds.len() > 1 }
            };
            func.blocks().map(node).collect::<Table<Block, _>>()
        });

        // The uses of each atom form a linked list. A link is one more than a place in `far_uses`, or zero at the end.
        let mut heads = Table::new(atoms.data.len(), 0u32);
        let links: Vec<u32> =
            (1..).zip(far_uses).map(|(link, &(atom, _))| std::mem::replace(&mut heads[atom], link)).collect();
        let mut entries = Vec::with_capacity(4 * far_uses.len());
        let mut pending = Vec::new();
        for (atom, mut link) in (0..).map(Atom).zip(heads.values().iter().copied()).filter(|&(_, head)| head != 0) {
            let AtomData { pool, block: home, .. } = atoms[atom];
            while link != 0 {
                pending.push(far_uses[link as usize - 1].1);
                link = links[link as usize - 1];
            }
            let nodes = &mut nodes[pool.graph() as usize];
            nodes[home].last_seen = atom;
            follow(func, (atom, pool), nodes, &mut pending, &mut entries);
        }
        let pools = atoms.has_pool.iter().rposition(|&has| has).map_or(0, |last| last + 1);
        Self { live_in: Rows::new(pools * func.block_count(), entries.iter().copied()), phis, pred_indices }
    }

    #[inline]
    pub fn phis(&self, block: Block, pool: Pool) -> &[Phi] {
        self.phis[pool as usize].of(block)
    }

    /// Where the atoms that are live into a block are among all, to index a parallel vector.
    #[inline]
    pub fn places(&self, block: Block, pool: Pool) -> Range<usize> {
        self.live_in.span(row(block, pool, self.pred_indices.len()))
    }

    #[inline]
    pub fn at_start(&self, block: Block, pool: Pool) -> &[Atom] {
        self.live_in.row(row(block, pool, self.pred_indices.len()))
    }

    /// Which source of a successor's phis belongs to this block.
    #[inline]
    pub fn phi_index(&self, block: Block, pool: Pool) -> usize {
        self.pred_indices[block][pool.graph() as usize] as usize
    }

    /// What a block gives the phis of its last successor. No other has phis.
    #[inline]
    pub fn phi_sources(
        &self,
        func: &Function,
        atoms: &Atoms,
        block: Block,
        pool: Pool,
    ) -> impl Iterator<Item = Span> + Clone {
        let phis = func.edges(pool.graph(), block).succs.last().map_or(&[][..], |&succ| self.phis(succ, pool));
        phis.iter()
            .filter_map(move |phi| Some(atoms.span(func.uses(phi.inst)[self.phi_index(block, pool)].as_value()?)))
    }

    /// Calls `visit` on each atom that is live at the end of a block, perhaps more than once.
    pub fn at_end(&self, func: &Function, atoms: &Atoms, block: Block, pool: Pool, mut visit: impl FnMut(Atom)) {
        for &succ in &func.edges(pool.graph(), block).succs {
            for &atom in self.at_start(succ, pool) {
                visit(atom);
            }
        }
        for span in self.phi_sources(func, atoms, block, pool) {
            atoms.for_each(span, &mut visit);
        }
    }
}
