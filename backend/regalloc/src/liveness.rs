//! Which atoms are live at the start of each block, each on the graph of its register file.
//!
//! Every use outside the defining block is followed back to the definition, so the work is the size of the answer. A
//! phi reads its sources at the ends of the predecessors, and its result is not live into its block.

use std::ops::Range;

use gcn_mir::{Block, Function, Graph, Rows};

use crate::agenda::Agenda;
use crate::atoms::{Atom, AtomData, Atoms, Pool, Span};

pub struct Liveness {
    pub agenda: Agenda,
    /// A row for each block, pool after pool, as far as the pools have atoms.
    pub live_in: Rows<Atom>,
    /// The index of each block among the predecessors of its only successor, on the lanes' graph and on the wave's.
    pred_indices: Vec<[u32; 2]>,
}

#[inline]
fn row(block: Block, pool: Pool, block_count: usize) -> usize {
    pool as usize * block_count + block.index()
}

/// A block on the way back from uses to a definition, on one graph.
#[derive(Clone, Copy)]
struct Step {
    last_seen: Atom,
    first_pred: Block,
    has_other_preds: bool,
}

/// Adds to `rows` that of each block into which an atom is live. `pending` has the blocks that use it.
#[inline(never)]
fn follow(func: &Function, atom: Atom, pool: Pool, steps: &mut [Step], pending: &mut Vec<Block>, rows: &mut Vec<u32>) {
    let block_count = steps.len();
    while let Some(mut block) = pending.pop() {
        while let step = &mut steps[block.index()]
            && std::mem::replace(&mut step.last_seen, atom) != atom
        {
            rows.push(row(block, pool, block_count) as u32);
            if step.has_other_preds {
                func.edges(pool.graph(), block).preds[1..].iter().for_each(|&other| pending.push(other));
            }
            block = step.first_pred;
        }
    }
}

impl Liveness {
    pub fn new(func: &Function, atoms: &Atoms, mut agenda: Agenda) -> Self {
        let mut pred_indices = vec![[0; 2]; func.block_count()];
        let mut steps = [Graph::Lanes, Graph::Wave].map(|graph| {
            let step = |block| {
                let preds = &func.edges(graph, block).preds[..];
                (0..).zip(preds).for_each(|(index, pred)| pred_indices[pred.index()][graph as usize] = index);
                let first_pred = preds.first().copied().unwrap_or(block);
                Step { last_seen: Atom(u32::MAX), first_pred, has_other_preds: preds.len() > 1 }
            };
            func.blocks().map(step).collect::<Vec<_>>()
        });

        // Each far use gives up its atom for one more than the place of the last one before it of the same atom.
        let (mut links, mut heads) = (std::mem::take(&mut agenda.far_uses), vec![0u32; atoms.data.len()]);
        for (place, (atom, _)) in (1..).zip(&mut links) {
            atom.0 = std::mem::replace(&mut heads[atom.index()], place);
        }
        let (mut rows, mut runs) = (Vec::with_capacity(8 * links.len()), Vec::with_capacity(links.len()));
        let mut pending = Vec::new();
        for (atom, mut link) in (0..).map(Atom).zip(heads).filter(|&(_, head)| head != 0) {
            let AtomData { pool, block: home, .. } = atoms.data[atom.index()];
            while link != 0 {
                let (earlier, user) = links[link as usize - 1];
                pending.push(user);
                link = earlier.0;
            }
            let (steps, start) = (&mut steps[pool.graph() as usize], rows.len());
            steps[home.index()].last_seen = atom;
            follow(func, atom, pool, steps, &mut pending, &mut rows);
            runs.push((atom, start as u32, rows.len() as u32));
        }
        let pairs = runs
            .iter()
            .flat_map(|&(atom, start, end)| rows[start as usize..end as usize].iter().map(move |&row| (row, atom)));
        let pools = atoms.has_pool.iter().rposition(|&has| has).map_or(0, |last| last + 1);
        Self { live_in: Rows::new(pools * func.block_count(), pairs), pred_indices, agenda }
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
        self.pred_indices[block.index()][pool.graph() as usize] as usize
    }

    /// What a block gives the phis of its successor. A block that has several has none with phis.
    #[inline]
    pub fn phi_sources(
        &self,
        func: &Function,
        atoms: &Atoms,
        block: Block,
        pool: Pool,
    ) -> impl Iterator<Item = Span> + Clone {
        let phis = func.edges(pool.graph(), block).succs.first().map_or(&[][..], |&succ| self.agenda.phis(succ, pool));
        phis.iter()
            .filter_map(move |phi| Some(atoms.span(func.uses(phi.inst)[self.phi_index(block, pool)].as_value()?)))
    }

    /// Calls `visit` on each atom that is live at the end of a block, perhaps more than once.
    pub fn at_end(&self, func: &Function, atoms: &Atoms, block: Block, pool: Pool, mut visit: impl FnMut(Atom)) {
        for &succ in &func.edges(pool.graph(), block).succs {
            self.at_start(succ, pool).iter().copied().for_each(&mut visit);
        }
        self.phi_sources(func, atoms, block, pool).for_each(|span| atoms.for_each(span, &mut visit));
    }
}
