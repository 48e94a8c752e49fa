//! Phis: one for each word, or for each boolean. The register allocator keeps the words of a tuple together.

use gcn_isa::{Opcode, Type};
use gcn_mir::{Block, Function, Head, Inst, Result, Table, Value};
use gcn_simplify::Counter;
use smallvec::SmallVec;

use super::pieces::{Piece, is_packed};
use super::{Legalizer, Values};

pub struct Phis {
    /// What each block gives the phis of its successor, word by word, starts here in `words`.
    outgoing: Table<Block, u32>,
    words: Vec<Value>,
    /// Which source of those phis that is.
    indices: Table<Block, u32>,
    /// The new phis of the loops that are still open, whose latches have yet to be seen.
    open: Vec<Vec<Inst>>,
}

impl Phis {
    pub fn new(func: &Function) -> Self {
        let mut indices = func.block_table(0);
        for block in func.blocks() {
            for (index, pred) in (0..).zip(&func[block].lanes.preds) {
                indices[*pred] = index;
            }
        }
        Self { outgoing: func.block_table(0), words: Vec::new(), indices, open: Vec::new() }
    }
}

fn is_boolean(ty: Type) -> bool {
    ty.scalar() == Type::I1
}

/// The bits that a loop's phi never has, given those that it lacks at the start.
fn zeros_of_counter(func: &Function, phi: Inst, at_start: u32) -> u32 {
    let counter = Counter::of(func, phi).filter(|counter| func[counter.sum].ty == Type::I32);
    counter.map_or(0, |counter| counter.low_zeros(at_start.into()) as u32)
}

impl Legalizer<'_> {
    /// Before a jump: prepares the sources of the successor's phis.
    pub(super) fn leave_to_phis(&mut self) -> Result<()> {
        let old = self.old;
        let block = self.out.block();
        let succ = self.out.func[block].lanes.succs[0];
        // A latch closes its loop even if that has no phi.
        if self.out.func[succ].lanes.preds.len() < 2 || succ > block && old.phis(succ).is_empty() {
            return Ok(());
        }
        let mut sources = std::mem::take(&mut self.phis.words);
        let start = sources.len();
        for &phi in old.phis(succ) {
            let source = old.arg(phi, self.phis.indices[block] as usize);
            if is_packed(old.ty(source)) {
                sources.extend(self.words(source)?);
            } else {
                sources.extend(self.span(source)?.map(|index| self.cut(self.pieces[index])));
            }
        }
        if succ > block {
            self.phis.outgoing[block] = start as u32;
        } else {
            for (phi, source) in
                self.phis.open.pop().expect("a latch closes a loop").into_iter().zip(sources.drain(start..))
            {
                self.out.func.uses_mut(phi)[1] = source.into();
            }
        }
        self.phis.words = sources;
        Ok(())
    }

    pub(super) fn enter_phis(&mut self, block: Block) -> Result<()> {
        let old = self.old;
        let preds = &self.out.func[block].lanes.preds;
        if preds.len() < 2 {
            return old.phis(block).iter().try_for_each(|&phi| self.alias(old.result(phi), old.arg(phi, 0)));
        }
        let is_header = preds[1] > block;
        // A latch has given nothing yet. Its source is filled in later.
        let column = |&pred: &Block| self.phis.outgoing[if pred > block { preds[0] } else { pred }] as usize;
        let columns: SmallVec<[usize; 4]> = preds.iter().map(column).collect();
        let mut made = Vec::new();
        let mut row = 0;
        for &phi in old.phis(block) {
            let result = old.result(phi);
            let ty = old.ty(old.result(phi));
            let count = if is_packed(ty) { ty.bits().div_ceil(32) as usize } else { super::pieces::piece_count(ty) };
            let mut words = Values::new();
            for row in row..row + count {
                let sources = columns.iter().map(|column| self.phis.words[column + row]);
                let first = self.phis.words[columns[0] + row];
                if !is_header && sources.clone().all(|source| source == first) {
                    words.push(first);
                    continue;
                }
                let zeros = sources.clone().fold(u32::MAX, |all, each| all & self.out.zeros(each));
                let zeros = if is_header { zeros_of_counter(old, phi, zeros) } else { zeros };
                let word = self.out.new_value(if is_boolean(ty) { Type::I1 } else { Type::I32 });
                let inst = self.out.func.new_inst(Head::new(Opcode::PHI, old[phi].source), [word], sources);
                self.out.append(inst);
                if is_header {
                    made.push(inst);
                }
                words.push(self.out.assume_zeros(word, zeros));
            }
            row += count;
            if is_packed(ty) {
                self.define_words(result, &words, 0)?;
            } else {
                self.pieces.extend(words.into_iter().map(Piece::from));
                self.bind(result, self.pieces.len() - count);
            }
        }
        if is_header {
            self.phis.open.push(made);
        }
        Ok(())
    }
}
