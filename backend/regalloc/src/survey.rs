//! The one walk that finds a function's [`Atoms`] and writes its [`Agenda`].

use gcn_isa::hazards::members;
use gcn_isa::{Flags, Opcode, Target};
use gcn_mir::{Block, Constraint, Function, Head, Inst, Operand, Value};
use smallvec::SmallVec;

use crate::agenda::{Agenda, Demands, Phi, Port};
use crate::atoms::{Atom, Atoms, Pool, Span, is_renaming};

/// What a survey is for. Each inserts the copies that tuples need.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// It has no use for steps, ties and fixed registers.
    Scheduling,
    /// To see what assignment would.
    Estimate,
    /// The phis and renamings also leave their blocks.
    Assignment,
}

pub fn survey(func: &mut Function, target: Target, purpose: Purpose) -> (Atoms, Agenda) {
    let count = func.listed_inst_count();
    let has_steps = purpose != Purpose::Scheduling;
    let mut walk = Walk {
        atoms: Atoms::with_capacity(func.value_count(), 2 * count, target),
        agenda: Agenda::with_capacity(func.block_count(), count, if has_steps { count } else { 0 }),
        flows: Vec::new(),
        loaded_words: Vec::new(),
        block: Block::ENTRY,
        first_local: Atom(0),
        position: 0,
        has_steps,
        target,
    };
    let mut copies = Vec::new();
    for block in func.blocks() {
        walk.agenda.add_boundary(walk.position);
        (walk.block, walk.first_local) = (block, Atom(walk.atoms.data.len() as u32));
        let (mut insts, mut kept) = (std::mem::take(&mut func[block].insts), 0);
        for place in 0..insts.len() {
            let (inst, opcode) = (insts[place], func.opcode(insts[place]));
            match opcode {
                Opcode::SPLIT => walk.atoms.split(func, inst),
                Opcode::COLLECT => walk.collect(func, inst, kept, &mut copies),
                Opcode::PHI => {
                    walk.phi(func, inst);
                    if func.opcode(insts[place + 1]) != Opcode::PHI {
                        walk.unite_loaded_words();
                    }
                }
                Opcode::JUMP => {}
                _ => walk.describe(func, inst),
            }
            walk.position += 1;
            insts[kept] = inst;
            kept += usize::from(purpose != Purpose::Assignment || !is_renaming(opcode) && opcode != Opcode::PHI);
        }
        insts.truncate(kept);
        func[block].insts = insts;
        func.insert_each(block, &mut copies);
    }
    walk.agenda.add_boundary(walk.position);
    walk.finish()
}

struct Walk {
    atoms: Atoms,
    agenda: Agenda,
    /// Each source that should share its register with a result, and that result. For a phi, also where it is read.
    flows: Vec<(Value, Value, Option<Block>)>,
    /// The phis of this block that take a word of a loaded tuple, with its `SPLIT`, the word's place and the length.
    loaded_words: Vec<(Inst, usize, usize, Atom)>,
    block: Block,
    /// The first atom that the block defines.
    first_local: Atom,
    /// That of the instruction before the one at hand.
    position: u32,
    has_steps: bool,
    target: Target,
}

impl Walk {
    fn phi(&mut self, func: &Function, inst: Inst) {
        let result = func.result(inst);
        let span = self.atoms.define(func, self.block, result, &func[inst]);
        self.agenda.add_phi(Phi { inst, span });
        for (source, &pred) in func.uses(inst).iter().zip(&func.edges(span.pool.graph(), self.block).preds) {
            self.flows.extend(source.as_value().map(|source| (source, result, Some(pred))));
        }
        let loaded_word = |word: Value| {
            let split = func.def_if(word, Opcode::SPLIT)?;
            func.def_inst(func.arg(split, 0)).filter(|&load| func.opcode(load).flags().contains(Flags::VMEM))?;
            Some((split, func.results(split).position(|it| it == word)?, func.defs(split).len(), span.first))
        };
        if span.pool == Pool::Vector && span.units() == 2 {
            self.loaded_words.extend(func.args(inst).rev().find_map(loaded_word));
        }
    }

    /// Keeps the words of a load together in their phis. A copy on the edge would have to wait for the load.
    fn unite_loaded_words(&mut self) {
        self.loaded_words.sort_unstable();
        for words in self.loaded_words.chunk_by(|a, b| a.0 == b.0) {
            if words.iter().map(|word| word.1).eq(0..words[0].2) {
                self.atoms.unite(&words.iter().map(|word| word.3).collect::<SmallVec<[Atom; 4]>>());
            }
        }
        self.loaded_words.clear();
    }

    /// Lists the copies that go before the instruction, which is at `place` in its block.
    #[inline(never)]
    fn collect(&mut self, func: &mut Function, inst: Inst, place: usize, copies: &mut Vec<(usize, Inst)>) {
        let mut words: SmallVec<[Atom; 16]> = SmallVec::new();
        func.args(inst).for_each(|word| words.push(self.atoms.span(word).first));
        let (words, result) = (&mut words[..], func.result(inst));
        if self.atoms.name_run(result, words) {
            return;
        }
        let (group, mut index) = (self.atoms.open_group(), 0);
        while index < words.len() {
            let joining = self.atoms.whole_group_at(words, index).unwrap_or_else(|| {
                let word = func.arg(inst, index);
                let copy = func.new_value_in(func.bank(result).expect("selected values have banks"), func.ty(word));
                let copying = func.new_inst(Head { opcode: Opcode::COPY, ..func[inst] }, [copy], [word]);
                func.uses_mut(inst)[index] = copy.into();
                copies.push((place, copying));
                self.atoms.add_value();
                self.describe(func, copying);
                self.position += 1;
                words[index] = self.atoms.span(copy).first;
                1
            });
            self.atoms.join_group(group, words, index..index + joining);
            index += joining;
        }
        self.atoms.close_group(group, result, words);
    }

    /// Defines the results of an instruction, and notes what it reads and asks for.
    #[inline(always)]
    fn describe(&mut self, func: &Function, inst: Inst) {
        if self.has_steps { self.list(func, inst) } else { self.skim(func, inst) }
    }

    #[inline(never)]
    fn skim(&mut self, func: &Function, inst: Inst) {
        func.results(inst).for_each(|result| _ = self.atoms.define(func, self.block, result, &func[inst]));
        if self.block != Block::ENTRY {
            func.args(inst).for_each(|source| self.note_read(self.atoms.span(source)));
        }
    }

    #[inline(never)]
    fn list(&mut self, func: &Function, inst: Inst) {
        let (head, position) = (&func[inst], self.position + 1);
        let (results, sources) = func.operands(inst).split_at(func.defs(inst).len());
        let (mut pools, mut result_counts, mut has_fixed) = (0, [0; Pool::ALL.len()], false);
        for (index, result) in (0..).zip(results) {
            let Operand::Value { value, fixed, .. } = *result else { continue };
            let span = self.atoms.define(func, self.block, value, head);
            self.agenda.add_port(Port { span, index });
            result_counts[span.pool as usize] += 1;
            (pools, has_fixed) = (pools | 1 << span.pool as u8, has_fixed | (fixed != Operand::ANYWHERE));
        }
        for (index, source) in (results.len() as u32..).zip(sources) {
            let Operand::Value { value, fixed, .. } = *source else { continue };
            let span = self.atoms.span(value);
            self.note_read(span);
            self.agenda.add_port(Port { span, index });
            (pools, has_fixed) = (pools | 1 << span.pool as u8, has_fixed | (fixed != Operand::ANYWHERE));
        }
        if head.opcode == Opcode::CALL {
            (pools, has_fixed) = ((1 << Pool::ALL.len()) - 1, true);
        }
        let demands = match results.last() {
            _ if has_fixed => Demands::Anything,
            Some(Operand::Value { .. }) if head.opcode.binds_only_scc() => Demands::Scc,
            Some(Operand::Reg { .. }) if head.opcode.binds_only_scc() => Demands::SpoilsScc,
            _ if func.may_be_constrained(inst, self.target) => Demands::Anything,
            _ => Demands::Nothing,
        };
        pools |= u64::from(demands == Demands::SpoilsScc) << Pool::Scalar as u8;
        if demands == Demands::Anything {
            self.note_constraints(func, inst);
        }
        for pool in members(pools) {
            self.agenda.add_step(pool, (inst, head.opcode), position, demands, result_counts[pool % Pool::ALL.len()]);
        }
    }

    #[inline(always)]
    fn note_read(&mut self, span: Span) {
        self.atoms.for_each(span, |atom| {
            if atom < self.first_local {
                self.agenda.far_uses.push((atom, self.block));
            }
        });
    }

    /// Notes each source that should share its register with the result, or that must go to a certain one.
    #[inline(never)]
    fn note_constraints(&mut self, func: &Function, inst: Inst) {
        let (opcode, operands) = (func.opcode(inst), func.operands(inst));
        let mut tie = |source: Operand, result: Operand| {
            self.flows.extend(source.as_value().zip(result.as_value()).map(|(source, result)| (source, result, None)));
        };
        if let [result, _, _, addend, ..] = *operands
            && opcode.flags().intersects(Flags::MFMA | Flags::WMMA)
            && opcode.operands()[3].name() == "c"
        {
            tie(addend, result);
        }
        for index in func.defs(inst).len()..operands.len() {
            if let Constraint::Tied(result) = func.constraint(inst, index, self.target) {
                tie(operands[index], operands[result]);
            }
        }
        if matches!(opcode, Opcode::CALL | Opcode::RETURN) {
            func.uses(inst).iter().for_each(|&source| self.atoms.plan_fixed(self.block, source));
        }
    }

    /// Only now do the sources of all phis have their atoms.
    fn finish(self) -> (Atoms, Agenda) {
        let Self { mut atoms, mut agenda, flows, .. } = self;
        for (from, to, reader) in flows {
            for (from, to) in atoms.span(from).range().zip(atoms.span(to).range()) {
                let (from, to) = (atoms.list[from], atoms.list[to]);
                let data = &mut atoms.data[from.index()];
                // The way back to a loop's header is taken most often.
                data.successor = if data.successor < from { data.successor } else { to };
                agenda.far_uses.extend(reader.filter(|&reader| reader != data.block).map(|reader| (from, reader)));
                (if reader.is_some() { &mut atoms.phi_flows } else { &mut atoms.tied_flows }).push((from, to));
            }
        }
        (atoms, agenda)
    }
}
