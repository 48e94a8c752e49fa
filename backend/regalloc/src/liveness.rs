//! Which atoms are live at the start of each block, each on the graph of its register file.
//!
//! Every use outside the defining block is followed back to the definition, so the work is the size of the answer. A
//! phi reads its sources at the ends of the predecessors, and its result is not live into its block.

use gcn_isa::Opcode;
use gcn_mir::{Block, Function, Graph, Rows};

use crate::atoms::{Atom, AtomData, Atoms, Pool, is_renaming};

pub struct Liveness {
    /// A row for each block and pool.
    pub live_in: Rows<Atom>,
    /// The index of each block among the predecessors of its only successor, on the lanes' graph and on the wave's.
    pred_indices: Vec<[u32; 2]>,
}

impl Liveness {
    pub fn new(func: &Function, atoms: &Atoms) -> Self {
        let mut pred_indices = vec![[0; 2]; func.block_count()];
        // The blocks that use each atom from afar, as a list through `links`. Place zero is its end.
        let mut heads = vec![0u32; atoms.data.len()];
        let mut links: Vec<(Block, u32)> = Vec::with_capacity(atoms.data.len());
        links.push((Block::ENTRY, 0));
        for block in func.blocks().skip(1) {
            for graph in [Graph::Lanes, Graph::Wave] {
                for (index, pred) in (0..).zip(&func.edges(graph, block).preds) {
                    pred_indices[pred.index()][graph as usize] = index;
                }
            }
            let mut note_use = |value, user: Block| {
                for &atom in atoms.of(value) {
                    let head = &mut heads[atom.index()];
                    if user != atoms.data[atom.index()].block && (*head == 0 || links[*head as usize].0 != user) {
                        links.push((user, *head));
                        *head = links.len() as u32 - 1;
                    }
                }
            };
            for &inst in &func[block].insts {
                match func.opcode(inst) {
                    Opcode::PHI => {
                        let preds = &func.edges(atoms.pool_of(func.result(inst)).graph(), block).preds;
                        let sources = func.uses(inst).iter().zip(preds);
                        sources.for_each(|(source, &pred)| _ = source.as_value().map(|value| note_use(value, pred)));
                    }
                    opcode if is_renaming(opcode) => {}
                    _ => func.args(inst).for_each(|value| note_use(value, block)),
                }
            }
        }

        let mut last_seen = vec![Atom(u32::MAX); func.block_count()];
        let (mut pairs, mut pending) = (Vec::with_capacity(8 * links.len()), Vec::new());
        for (atom, mut link) in (0..).map(Atom).zip(heads).filter(|&(_, head)| head != 0) {
            let AtomData { pool, block: home, .. } = atoms.data[atom.index()];
            last_seen[home.index()] = atom;
            while link != 0 {
                pending.push(links[link as usize].0);
                link = links[link as usize].1;
            }
            while let Some(mut block) = pending.pop() {
                while std::mem::replace(&mut last_seen[block.index()], atom) != atom {
                    pairs.push((Self::row(block, pool) as u32, atom));
                    let Some((&first, others)) = func.edges(pool.graph(), block).preds.split_first() else { break };
                    others.iter().for_each(|&other| pending.push(other));
                    block = first;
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
                if let Some(source) = func.uses(phi)[self.phi_index(block, pool)].as_value() {
                    atoms.of(source).iter().copied().for_each(&mut visit);
                }
            }
        }
    }
}
