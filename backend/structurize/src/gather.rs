//! Lane masks that several blocks add their lanes to, in SSA form on the wave's graph.
//!
//! A mask is empty until a block adds to it, and a guard reads it. One forward walk carries the masks in between, and
//! makes a phi wherever paths disagree. A loop's header has one for each mask that the loop adds to and leaves unread.

use gcn_isa::Opcode;
use gcn_mir::{Block, Function, Head, Inst, Operand, Table, Value};

use crate::masks::MaskOps;

/// Which of a block's lanes it adds.
#[derive(Clone, Copy)]
pub enum Mask {
    All,
    Those(Value),
}

impl Mask {
    /// The lanes in which a phi's source is true. `None` if it is false or undefined.
    pub fn of(source: Operand) -> Option<Self> {
        source.as_value().map(Self::Those).or(source.as_imm().filter(|&bits| bits != 0).map(|_| Self::All))
    }
}

/// What a guard does with a mask.
#[derive(Clone, Copy)]
pub enum Reader {
    /// It becomes this value.
    Value(Value),
    /// It becomes the source of this instruction.
    Inst(Inst),
}

/// Numbers the masks in the order of their guards.
type Id = u32;
/// The masks that may have lanes, by rising id.
type State = Vec<(Id, Value)>;

#[derive(Default)]
pub struct Gathering {
    /// The guard that reads each mask, and how.
    readers: Vec<(Block, Reader)>,
    additions: Vec<(Block, Id, Mask)>,
}

impl Gathering {
    /// Gives a reader in `guard` the union of what some blocks add. Guards must come in order.
    pub fn add(&mut self, guard: Block, reader: Reader, parts: impl Iterator<Item = (Block, Mask)>) {
        self.additions.extend(parts.map(|(block, mask)| (block, self.readers.len() as Id, mask)));
        self.readers.push((guard, reader));
    }

    /// Writes the instructions. `order` has all blocks, guards included.
    pub fn resolve(mut self, func: &mut Function, order: &[Block], ops: MaskOps) {
        if self.readers.is_empty() {
            return;
        }
        let mut places = func.block_table(0);
        for (place, block) in order.iter().enumerate() {
            places[*block] = place;
        }
        let place = |block: Block| places[block];
        self.additions.sort_by_key(|&(block, id, _)| (place(block), id));

        let mut states = func.block_table(State::new());
        let mut carried: Vec<(Inst, Id, Block)> = Vec::new();
        let mut additions = &self.additions[..];
        let mut unread = 0;
        for &block in order {
            let preds = &func[block].wave.preds;
            let latch = preds.iter().copied().find(|&pred| place(pred) >= place(block));
            let earlier = if latch.is_some() { 1 } else { preds.len() };
            let mut state = if earlier > 1 { merge(func, block, &states, unread, ops) } else { State::new() };
            // A state is kept only until its block's last successor has seen it.
            for &pred in &func[block].wave.preds[..earlier] {
                let is_last = func[pred].wave.succs.iter().all(|&succ| place(succ) <= place(block));
                let theirs = &mut states[pred];
                match (earlier, is_last) {
                    (1, true) => state = std::mem::take(theirs),
                    (1, false) => state.clone_from(theirs),
                    (_, true) => *theirs = State::new(),
                    (_, false) => {}
                }
            }
            if let Some(latch) = latch {
                let in_loop = additions.iter().take_while(|addition| place(addition.0) <= place(latch));
                let mut ids: Vec<Id> = in_loop.map(|addition| addition.1).collect();
                ids.retain(|&id| place(self.readers[id as usize].0) > place(latch));
                ids.sort_unstable();
                ids.dedup();
                for id in ids {
                    let phi = add_phi(func, block, &[operand(&state, id), Operand::Off], ops);
                    set(&mut state, id, func.result(phi));
                    carried.push((phi, id, latch));
                }
            }

            while let Some(&(_, reader)) = self.readers.get(unread as usize).filter(|reader| reader.0 == block) {
                match reader {
                    Reader::Inst(inst) => func.uses_mut(inst)[0] = operand(&state, unread),
                    Reader::Value(result) => {
                        let head = Head::new(Opcode::COPY, func[func.terminator(block)].source);
                        let copy = func.new_inst(head, [result], [operand(&state, unread)]);
                        let after_phis = func.phis(block).len();
                        func[block].insts.insert(after_phis, copy);
                    }
                }
                unread += 1;
            }
            state.drain(..state.partition_point(|&(id, _)| id < unread));
            while let Some((&(_, id, mask), rest)) = additions.split_first().filter(|(first, _)| first.0 == block) {
                let filter = if let Mask::Those(filter) = mask { Some(filter) } else { None };
                let union = ops.add_active(func, block, operand(&state, id).as_value(), filter);
                set(&mut state, id, union);
                additions = rest;
            }
            states[block] = state;
        }
        for (phi, id, latch) in carried {
            func.uses_mut(phi)[1] = operand(&states[latch], id);
        }
    }
}

/// The state at the start of a block whose edges all come from earlier ones. Masks before `unread` are done with.
fn merge(func: &mut Function, block: Block, states: &Table<Block, State>, unread: Id, ops: MaskOps) -> State {
    let preds = func[block].wave.preds.clone();
    let mut state = states[preds[0]].clone();
    for &pred in &preds[1..] {
        let theirs = &states[pred];
        if !theirs.iter().map(|entry| entry.0).eq(states[preds[0]].iter().map(|entry| entry.0)) {
            state.extend(theirs);
        }
    }
    state.retain(|&(id, _)| id >= unread);
    state.sort_by_key(|&(id, _)| id);
    state.dedup_by_key(|&mut (id, _)| id);
    // How far each predecessor's state has been read.
    let mut rests: Vec<&[(Id, Value)]> = preds.iter().map(|pred| &states[*pred][..]).collect();
    let mut sources = Vec::new();
    for (id, value) in &mut state {
        sources.clear();
        for rest in &mut rests {
            *rest = &rest[rest.iter().take_while(|entry| entry.0 < *id).count()..];
            sources.push(rest.first().filter(|entry| entry.0 == *id).map_or(Operand::imm(0), |entry| entry.1.into()));
        }
        if sources.iter().any(|&source| source != Operand::from(*value)) {
            let phi = add_phi(func, block, &sources, ops);
            *value = func.result(phi);
        }
    }
    state
}

fn add_phi(func: &mut Function, block: Block, sources: &[Operand], ops: MaskOps) -> Inst {
    let head = Head::new(Opcode::PHI, func[func.terminator(block)].source);
    let result = ops.new_mask(func);
    let phi = func.new_inst(head, [result], sources.iter().copied());
    func[block].insts.insert(0, phi);
    phi
}

fn operand(state: &State, id: Id) -> Operand {
    state.binary_search_by_key(&id, |entry| entry.0).map_or(Operand::imm(0), |index| state[index].1.into())
}

fn set(state: &mut State, id: Id, value: Value) {
    match state.binary_search_by_key(&id, |entry| entry.0) {
        Ok(index) => state[index].1 = value,
        Err(index) => state.insert(index, (id, value)),
    }
}
