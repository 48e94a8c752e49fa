//! The one walk that gives a function's values their [`Atoms`]. It inserts the copies that tuples need.

use gcn_isa::{Flags, Opcode, Target};
use gcn_mir::{Block, Function, Head, Inst, Value};
use smallvec::SmallVec;

use crate::atoms::{Atom, Atoms, Pool};
use crate::by_block::ByBlock;
use crate::liveness::{FarUse, Liveness, Phi, Phis};

/// Finds the atoms of a structurized function, and where they are live.
pub fn coalesce(func: &mut Function, target: Target) -> (Atoms, Liveness) {
    let count = func.listed_inst_count();
    let mut walk = Walk {
        atoms: Atoms::with_capacity(func, 3 * count / 2, target),
        far_uses: Vec::with_capacity(if func.block_count() > 1 { count } else { 0 }),
        phis: Pool::ALL.map(|_| ByBlock::with_capacity(0, 0)),
        loaded_words: Vec::new(),
        copies: Vec::new(),
        block: Block::ENTRY,
        first_local: Atom(0),
    };
    for block in func.blocks() {
        walk.visit_block(func, block);
    }
    walk.connect_phis(func);
    let liveness = Liveness::new(func, &walk.atoms, walk.phis, &walk.far_uses);
    (walk.atoms, liveness)
}

/// A phi that takes a word of a loaded tuple.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct LoadedWord {
    split: Inst,
    word: usize,
    word_count: usize,
    phi: Atom,
}

struct Walk {
    atoms: Atoms,
    far_uses: Vec<FarUse>,
    phis: Phis,
    loaded_words: Vec<LoadedWord>,
    /// The new copies of the block, each with the place of the instruction that it goes before.
    copies: Vec<(usize, Inst)>,
    block: Block,
    /// The first atom that the block defines.
    first_local: Atom,
}

impl Walk {
    fn visit_block(&mut self, func: &mut Function, block: Block) {
        self.block = block;
        self.first_local = Atom(self.atoms.data.len() as u32);
        let phi_count = self.visit_phis(func);
        let insts = std::mem::take(&mut func[block].insts);
        for (place, &inst) in insts.iter().enumerate().skip(phi_count) {
            match func.opcode(inst) {
                Opcode::SPLIT => self.atoms.split(func, inst),
                Opcode::COLLECT => self.collect(func, inst, place),
                Opcode::JUMP => {}
                _ => self.visit(func, inst),
            }
        }
        func[block].insts = insts;
        if !self.copies.is_empty() {
            func.insert_each(block, &mut self.copies);
        }
    }

    /// Defines the results of an instruction, and notes what it reads from other blocks.
    fn visit(&mut self, func: &Function, inst: Inst) {
        for result in func.results(inst) {
            self.atoms.define(func, self.block, result, &func[inst]);
        }
        if self.block == Block::ENTRY {
            return;
        }
        for source in func.args(inst) {
            self.atoms.for_each(self.atoms.span(source), |atom| {
                if atom < self.first_local {
                    self.far_uses.push((atom, self.block));
                }
            });
        }
    }

    /// Gives their number.
    fn visit_phis(&mut self, func: &Function) -> usize {
        let phis = func.phis(self.block);
        for &inst in phis {
            let span = self.atoms.define(func, self.block, func.result(inst), &func[inst]);
            self.phis[span.pool as usize].push(self.block, Phi { inst, span });
            if span.pool == Pool::Vector && span.units() == 2 {
                self.loaded_words.extend(func.args(inst).rev().find_map(|word| loaded_word(func, word, span.first)));
            }
        }
        if !self.loaded_words.is_empty() {
            self.unite_loaded_words();
        }
        phis.len()
    }

    /// Keeps the words of a load together in their phis. A copy on the edge would have to wait for the load.
    fn unite_loaded_words(&mut self) {
        self.loaded_words.sort_unstable();
        for words in self.loaded_words.chunk_by(|a, b| a.split == b.split) {
            if words.iter().map(|it| it.word).eq(0..words[0].word_count) {
                self.atoms.unite(&words.iter().map(|it| it.phi).collect::<SmallVec<[Atom; 4]>>());
            }
        }
        self.loaded_words.clear();
    }

    /// The instruction is at `place` in its block.
    fn collect(&mut self, func: &mut Function, inst: Inst, place: usize) {
        let mut words: SmallVec<[Atom; 16]> = SmallVec::new();
        for word in func.args(inst) {
            words.push(self.atoms.span(word).first);
        }
        let words = &mut words[..];
        let result = func.result(inst);
        if self.atoms.name_run(result, words) {
            return;
        }
        let group = self.atoms.open_group();
        let mut index = 0;
        while index < words.len() {
            let whole_group = self.atoms.whole_group_at(words, index);
            if whole_group.is_none() {
                words[index] = self.copy_word(func, inst, index, place);
            }
            let end = index + whole_group.unwrap_or(1);
            self.atoms.join_group(group, words, index..end);
            index = end;
        }
        self.atoms.close_group(group, result, words);
    }

    /// Has a `COLLECT` read a copy of a word that is wanted elsewhere too.
    fn copy_word(&mut self, func: &mut Function, collect: Inst, index: usize, place: usize) -> Atom {
        let word = func.arg(collect, index);
        let bank = func.bank(func.result(collect)).expect("selected values have banks");
        let copy = func.new_value_in(bank, func.ty(word));
        let inst = func.new_inst(Head { opcode: Opcode::COPY, ..func[collect] }, [copy], [word]);
        func.uses_mut(collect)[index] = copy.into();
        self.copies.push((place, inst));
        self.atoms.add_value();
        self.visit(func, inst);
        self.atoms.span(copy).first
    }

    /// Only now do the sources of all phis have their atoms.
    fn connect_phis(&mut self, func: &Function) {
        let atoms = &mut self.atoms;
        for block in func.blocks() {
            for &phi in func.phis(block) {
                let result = atoms.span(func.result(phi));
                for (source, &pred) in func.uses(phi).iter().zip(&func.edges(result.pool.graph(), block).preds) {
                    let Some(source) = source.as_value() else { continue };
                    for (from, to) in atoms.span(source).range().zip(result.range()) {
                        let flow = (atoms.list[from], atoms.list[to]);
                        atoms.add_successor(flow);
                        atoms.phi_flows.push(flow);
                        if atoms[flow.0].block != pred {
                            self.far_uses.push((flow.0, pred));
                        }
                    }
                }
            }
        }
    }
}

fn loaded_word(func: &Function, word: Value, phi: Atom) -> Option<LoadedWord> {
    let split = func.def_if(word, Opcode::SPLIT)?;
    func.def_inst(func.arg(split, 0)).filter(|&load| func.opcode(load).flags().contains(Flags::VMEM))?;
    let word = func.results(split).position(|it| it == word)?;
    Some(LoadedWord { split, word, word_count: func.defs(split).len(), phi })
}
