//! Which atoms are live at the start of each block, each on the graph of its register file.
//!
//! Every use outside the defining block is followed back to the definition, so the work is the size of the answer. A
//! phi reads its sources at the ends of the predecessors, and its result is not live into its block.

use gcn_isa::Opcode;
use gcn_mir::{Block, Function, Graph, Rows};

use crate::atoms::{Atom, Atoms, Pool, is_renaming};

pub struct Liveness {
    /// A row for each block and pool.
    pub live_in: Rows<Atom>,
    /// The index of each block among the predecessors of its only successor, on the lanes' graph and on the wave's.
    pred_indices: Vec<[u32; 2]>,
}

impl Liveness {
    pub fn new(func: &Function, atoms: &Atoms) -> Self {
        let mut pred_indices = vec![[0; 2]; func.block_count()];
        let mut far_uses: Vec<(Atom, Block)> = Vec::new();
        for block in func.blocks().skip(1) {
            for graph in [Graph::Lanes, Graph::Wave] {
                for (index, pred) in (0..).zip(&func.edges(graph, block).preds) {
                    pred_indices[pred.index()][graph as usize] = index;
                }
            }
            for &inst in func[block].insts.iter().filter(|&&inst| !is_renaming(func.opcode(inst))) {
                let is_phi = func.opcode(inst) == Opcode::PHI;
                for (index, source) in func.uses(inst).iter().enumerate() {
                    for &atom in source.as_value().map_or(&[][..], |value| atoms.of(value)) {
                        let data = &atoms.data[atom.index()];
                        let user = if is_phi { func.edges(data.pool.graph(), block).preds[index] } else { block };
                        if user != data.block {
                            far_uses.push((atom, user));
                        }
                    }
                }
            }
        }
        far_uses.sort_unstable();

        let mut last_seen = vec![None; func.block_count()];
        let (mut pairs, mut pending) = (Vec::new(), Vec::new());
        for (atom, user) in far_uses {
            let data = &atoms.data[atom.index()];
            pending.push(user);
            while let Some(block) = pending.pop() {
                if block != data.block && last_seen[block.index()].replace(atom) != Some(atom) {
                    pairs.push((Self::row(block, data.pool) as u32, atom));
                    pending.extend(&func.edges(data.pool.graph(), block).preds);
                }
            }
        }
        Self { live_in: Rows::new(Pool::ALL.len() * func.block_count(), &pairs), pred_indices }
    }

    #[inline]
    pub fn row(block: Block, pool: Pool) -> usize {
        Pool::ALL.len() * block.index() + pool as usize
    }

    #[inline]
    pub fn at_start(&self, block: Block, pool: Pool) -> &[Atom] {
        self.live_in.row(Self::row(block, pool))
    }

    /// Which source of a successor's phis belongs to this block.
    #[inline]
    pub fn phi_index(&self, block: Block, pool: Pool) -> usize {
        self.pred_indices[block.index()][pool.graph() as usize] as usize
    }

    /// Calls `visit` on each atom that is live at the end of a block, perhaps more than once.
    pub fn at_end(&self, func: &Function, atoms: &Atoms, block: Block, pool: Pool, mut visit: impl FnMut(Atom)) {
        for &succ in &func.edges(pool.graph(), block).succs {
            self.at_start(succ, pool).iter().copied().for_each(&mut visit);
            for &phi in func.phis(succ).iter().filter(|&&phi| atoms.pool_of(func.result(phi)) == pool) {
                let source = func.uses(phi)[self.phi_index(block, pool)].as_value();
                source.into_iter().flat_map(|value| atoms.of(value)).copied().for_each(&mut visit);
            }
        }
    }
}
