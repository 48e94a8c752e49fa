//! Proves that after assignment every operand holds the value that SSA gave it.
//!
//! It runs the assigned code on symbols, once for each pool, on its graph. A place holds the set of names that its word has on every
//! path so far. Instructions keep their handles, so the function from before says what each operand should be. It
//! shares nothing with the allocator but the MIR.

use gcn_isa::{Bank, Opcode, Reg, Target};
use gcn_mir::{Block, Constraint, Error, Function, Inst, Operand, Result, Table, Value};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use crate::atoms::Pool;
use crate::skips::SkipCopies;

/// A word of a value, under the name of the instruction that computed it, or a constant.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
enum Name {
    Word(Value, u16),
    Constant(u32),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Place {
    Unit(u16),
    Slot(u32),
}

/// In order.
type Names = SmallVec<[Name; 2]>;

#[derive(Clone, Default, PartialEq)]
struct State {
    places: FxHashMap<Place, Names>,
    /// The phis that are undefined on every path so far, and so are as good as anywhere.
    undefined: FxHashSet<Name>,
}

impl State {
    fn holds(&self, place: Place, name: Name) -> bool {
        self.places.get(&place).is_some_and(|names| names.binary_search(&name).is_ok())
            || self.undefined.contains(&name)
    }

    fn retain(&mut self, is_kept: impl Fn(Name) -> bool) {
        self.undefined.retain(|&name| is_kept(name));
        self.places.retain(|_, names| {
            names.retain(|name| is_kept(*name));
            !names.is_empty()
        });
    }

    /// What holds in both.
    fn meet(&self, other: &Self) -> Self {
        let mut met = Self { undefined: &self.undefined & &other.undefined, ..Self::default() };
        for (one, another) in [(self, other), (other, self)] {
            for (&place, names) in &one.places {
                let is_kept = |name: &&Name| another.holds(place, **name) && !met.undefined.contains(name);
                let kept: Names = names.iter().filter(is_kept).copied().collect();
                if !kept.is_empty() {
                    let names = met.places.entry(place).or_default();
                    names.extend(kept);
                    names.sort();
                    names.dedup();
                }
            }
            // Otherwise the first round has found all.
            if self.undefined.is_empty() {
                break;
            }
        }
        met
    }
}

fn is_half(operand: Operand) -> bool {
    operand.as_reg().is_some_and(|reg| reg.unit_count() == 1)
}

/// Checks `after`, which is `before` with registers assigned.
pub fn check(before: &Function, after: &Function, skip_copies: &SkipCopies, target: Target) -> Result<()> {
    let has_agprs =
        before.all_insts().flat_map(|inst| before.results(inst)).any(|it| before.bank(it) == Some(Bank::Agpr));
    Pool::ALL
        .into_iter()
        .filter(|&pool| has_agprs || pool != Pool::Accumulator)
        .try_for_each(|pool| Checker { before, after, skip_copies, target, pool }.run())
}

struct Checker<'a> {
    before: &'a Function,
    after: &'a Function,
    skip_copies: &'a SkipCopies,
    target: Target,
    pool: Pool,
}

impl Checker<'_> {
    fn run(&self) -> Result<()> {
        let mut entries: Table<Block, Option<State>> = self.after.block_table(None);
        entries[Block::ENTRY] = Some(State::default());
        let mut is_settled = false;
        let last_blocks = self.last_blocks();
        while !std::mem::replace(&mut is_settled, true) {
            for block in self.after.blocks() {
                // What fails on the paths seen so far fails on all, since a meet only takes names away.
                let Some(mut state) = entries[block].clone() else { continue };
                self.after[block].insts.iter().try_for_each(|&inst| self.step(inst, &mut state))?;
                for (index, &succ) in self.after.edges(self.pool.graph(), block).succs.iter().enumerate() {
                    if index == 1 {
                        self.skip_copies.of(block).iter().try_for_each(|&copy| self.step(copy, &mut state))?;
                    }
                    let mut arriving = self.with_phis(block, succ, state.clone());
                    arriving.retain(|name| !matches!(name, Name::Word(value, _) if last_blocks[value] < succ));
                    let entry = &mut entries[succ];
                    let count =
                        |state: &State| state.undefined.len() + state.places.values().map(Names::len).sum::<usize>();
                    let met = entry.as_ref().map_or_else(|| arriving.clone(), |known| known.meet(&arriving));
                    is_settled &= succ > block || entry.as_ref().is_some_and(|known| count(known) == count(&met));
                    *entry = Some(met);
                }
            }
        }
        Ok(())
    }

    /// For each value, a block after which nothing reads it. Forgetting it there keeps the states small.
    fn last_blocks(&self) -> Table<Value, Block> {
        let func = self.before;
        let homes = func.blocks_of_insts();
        let mut last_blocks = func.value_table(Block::ENTRY);
        // The header and the latch of each loop around the block, from the outermost.
        let mut loops: Vec<(Block, Block)> = Vec::new();
        for block in func.blocks() {
            while loops.pop_if(|&mut (_, latch)| latch < block).is_some() {}
            let preds = &func.edges(self.pool.graph(), block).preds;
            loops.extend(preds.iter().find(|&&pred| pred >= block).map(|&latch| (block, latch)));
            for value in func[block].insts.iter().flat_map(|&inst| func.args(inst)) {
                for word in 0..self.words(value) {
                    let Name::Word(value, _) = self.name(value, word) else { continue };
                    let home = func.def_inst(value).map_or(Block::ENTRY, |def| homes[def]);
                    // What a loop reads from outside lives throughout it. So does what its phis read on the way back.
                    let outermost = loops.get(loops.partition_point(|&(header, _)| header < home.min(block)));
                    let end = outermost.map_or(block, |&(_, latch)| latch);
                    last_blocks[value] = last_blocks[value].max(end);
                }
            }
        }
        last_blocks
    }

    fn name(&self, mut value: Value, mut word: u16) -> Name {
        while let Some(def) = self.before.def_inst(value) {
            (value, word) = match self.before.opcode(def) {
                Opcode::COLLECT => (self.before.arg(def, word.into()), 0),
                Opcode::SPLIT => {
                    (self.before.arg(def, 0), self.before.results(def).take_while(|&part| part != value).count() as u16)
                }
                Opcode::COPY if let Some(bits) = self.before.uses(def)[0].as_imm() => {
                    return Name::Constant(bits.unbounded_shr(32 * u32::from(word)) as u32);
                }
                _ => break,
            };
        }
        Name::Word(value, word)
    }

    /// How many words a value has, if it is in the pool.
    fn words(&self, value: Value) -> u16 {
        let footprint =
            self.before.footprint(value, self.target).filter(|footprint| footprint.file == self.pool.file());
        footprint
            .filter(|_| self.before.graph_of(value) == self.pool.graph())
            .map_or(0, |footprint| footprint.units.div_ceil(2))
    }

    /// The place of each word of an operand, if it is in the pool's file.
    fn places(&self, operand: Operand) -> SmallVec<[Place; 4]> {
        match operand {
            Operand::Reg { reg, .. } if reg.file() == self.pool.file() => {
                reg.units().step_by(2).map(|unit| Place::Unit(unit as u16)).collect()
            }
            Operand::Slot(file, slot) if file == self.pool.slot_file() => [Place::Slot(slot)].into_iter().collect(),
            _ => SmallVec::new(),
        }
    }

    fn step(&self, inst: Inst, state: &mut State) -> Result<()> {
        if inst.index() >= self.before.inst_count() {
            self.copy(inst, state);
            return Ok(());
        }
        let fault = |what| {
            Err(Error::invalid(
                self.after[inst].source,
                format!("after assignment, {} {what}", self.after.opcode(inst)),
            ))
        };
        let wanted = self.before.operands(inst);
        let given = self.after.operands(inst);
        let result_count = self.before.defs(inst).len();
        for (index, (&wanted, &operand)) in wanted.iter().zip(given).enumerate().rev() {
            if index + 1 == result_count && self.before.opcode(inst) == Opcode::CALL {
                state.places.retain(|place, _| !matches!(*place, Place::Unit(unit) if !self.target.convention().preserves(Reg::from_units(unit & !1, 2))));
            }
            if index < result_count && wanted == Reg::SCC.into() {
                for place in self.places(operand) {
                    self.write(state, place, operand, Default::default());
                }
            }
            let (Some(value), Some(reg)) = (wanted.as_value(), operand.as_reg()) else { continue };
            let footprint = self.before.footprint(value, self.target);
            let overlaps = |other: &Operand| other.as_reg().is_some_and(|other| other.overlaps(reg));
            let is_respected = match self.before.constraint(inst, index, self.target) {
                Constraint::Free => true,
                Constraint::Fixed(fixed) => reg == fixed,
                Constraint::Within(class) => class.contains(reg, self.target),
                Constraint::Tied(result) => given[result].as_reg() == Some(reg),
                Constraint::EarlyClobber => given[result_count..].iter().enumerate().all(|(source, other)| {
                    let is_addend = source == 2 && other.as_reg() == Some(reg);
                    !overlaps(other)
                        || is_addend
                        || matches!(
                            self.before.constraint(inst, result_count + source, self.target),
                            Constraint::Tied(_)
                        )
                }),
            };
            if !is_respected || footprint.is_none_or(|it| (it.file, it.units) != (reg.file(), reg.unit_count())) {
                return fault(format!("cannot have {reg} as operand {index}"));
            }
            for (word, place) in (0..).zip(self.places(operand)) {
                if index < result_count {
                    self.write(state, place, operand, [self.name(value, word)].into_iter().collect());
                } else if self.words(value) > 0 && !state.holds(place, self.name(value, word)) {
                    return fault(format!("reads {reg}, which may not hold its source {}", index - result_count));
                }
            }
        }
        Ok(())
    }

    /// A copy that the allocator added.
    fn copy(&self, inst: Inst, state: &mut State) {
        let mut moved = Vec::new();
        for (&to, &from) in self.after.defs(inst).iter().zip(self.after.uses(inst)) {
            let constant = from.as_imm().map(|bits| [Name::Constant(bits as u32)].into_iter().collect());
            let sources = self.places(from);
            for (word, place) in self.places(to).into_iter().enumerate() {
                let names = sources.get(word).and_then(|source| state.places.get(source)).cloned();
                let mut names = names.or(constant.clone()).unwrap_or_default();
                names.retain(|name| self.is_half(*name) || !is_half(to) && !is_half(from));
                moved.push((place, to, names));
            }
        }
        for (place, operand, names) in moved {
            self.write(state, place, operand, names);
        }
    }

    fn is_half(&self, name: Name) -> bool {
        matches!(name, Name::Word(value, _) if self.before.footprint(value, self.target).is_some_and(|it| it.units == 1))
    }

    /// A word is at its lower unit. It overwrites the half that is above that, and such a half spoils it.
    fn write(&self, state: &mut State, place: Place, operand: Operand, names: Names) {
        match place {
            Place::Unit(unit) if !is_half(operand) => _ = state.places.remove(&Place::Unit(unit + 1)),
            Place::Unit(unit) if let Some(below) = state.places.get_mut(&Place::Unit(unit & !1)) => {
                below.retain(|name| self.is_half(*name));
            }
            _ => {}
        }
        state.places.insert(place, names);
    }

    /// Gives each phi's name to the places that hold its source on this edge.
    fn with_phis(&self, from: Block, to: Block, mut state: State) -> State {
        let edge = self.before.edges(self.pool.graph(), to).preds.iter().position(|&pred| pred == from).unwrap_or(0);
        let mut phis_of: FxHashMap<Name, Names> = FxHashMap::default();
        let mut phis = FxHashSet::default();
        let mut undefined = Vec::new();
        for &phi in self.before.phis(to) {
            let result = self.before.result(phi);
            for word in 0..self.words(result) {
                let source = self.before.uses(phi)[edge];
                let name = Name::Word(result, word);
                let constant =
                    source.as_imm().map(|bits| Name::Constant(bits.unbounded_shr(32 * u32::from(word)) as u32));
                match source.as_value().map(|value| self.name(value, word)).or(constant) {
                    Some(source) if !state.undefined.contains(&source) => phis_of.entry(source).or_default().push(name),
                    _ => undefined.push(name),
                }
                phis.insert(name);
            }
        }
        for names in state.places.values_mut().filter(|_| !phis.is_empty()) {
            let gained: Names = names.iter().filter_map(|name| phis_of.get(name)).flatten().copied().collect();
            names.retain(|name| !phis.contains(name));
            names.extend(gained);
            names.sort();
        }
        state.undefined.retain(|name| !phis.contains(name));
        state.undefined.extend(undefined);
        state
    }
}

#[cfg(test)]
mod tests {
    use gcn_isa::{Opcode, Reg, RegFile, Target};
    use gcn_mir::{Function, Inst};

    /// `%a` lives across a call and round a loop, and the phi needs a copy on the back edge.
    const TEXT: &str = "
        kernel @k {
          phase: structurized
          resources: { has_calls: true }
        bb.0:
          wave_successors: bb.1
          %a:vgpr = V_MOV_B32 1
          %f:sgpr(i64) = S_MOV_B64 0
          JUMP bb.1
        bb.1:
          wave_successors: bb.2, bb.3
          %i:vgpr = PHI %a, bb.0, %next, bb.2
          %back:sgpr(i64) in $s[30:31] = CALL %f
          %next:vgpr = V_XOR_B32 %a, %i
          %keep:vgpr = V_AND_B32 %next, %i
          BRANCH_EXEC bb.2, bb.3
        bb.2:
          wave_successors: bb.1
          JUMP bb.1
        bb.3:
          S_ENDPGM 0
        }";

    /// Whether the checker accepts the assignment once `damage` has been done to it.
    fn accepts(damage: impl FnOnce(&mut Function)) -> bool {
        let target = Target::new("gfx1100", "").unwrap();
        let before = gcn_mir::text::parse(TEXT, Some(target)).unwrap().functions.remove(0);
        let mut after = before.clone();
        crate::assign_registers(&mut after, target, None, false).unwrap();
        damage(&mut after);
        super::check(&before, &after, &Default::default(), target).is_ok()
    }

    fn find(func: &Function, opcode: Opcode) -> Inst {
        func.all_insts().find(|&inst| func.opcode(inst) == opcode).unwrap()
    }

    #[test]
    fn the_allocators_own_result_passes() {
        assert!(accepts(|_| {}));
    }

    #[test]
    fn swapped_sources_are_caught() {
        assert!(!accepts(|func| func.operands_mut(find(func, Opcode::V_XOR_B32)).swap(1, 2)));
    }

    #[test]
    fn a_lost_copy_on_a_back_edge_is_caught() {
        assert!(!accepts(|func| {
            // The copy is in the latch, or before the branch that leads there.
            let last_copy = func.all_insts().rfind(|&inst| func.opcode(inst) == Opcode::PARALLEL_COPY).unwrap();
            for block in func.blocks().collect::<Vec<_>>() {
                func[block].insts.retain(|&mut inst| inst != last_copy);
            }
        }));
    }

    #[test]
    fn a_value_left_where_a_call_may_write_is_caught() {
        assert!(!accepts(|func| {
            let preserved = func.uses(find(func, Opcode::V_XOR_B32))[0];
            for inst in func.all_insts().collect::<Vec<_>>() {
                let operands = func.operands_mut(inst).iter_mut().filter(|operand| **operand == preserved);
                for operand in operands {
                    *operand = Reg::new(RegFile::Vector, 20, 1).into();
                }
            }
        }));
    }
}
