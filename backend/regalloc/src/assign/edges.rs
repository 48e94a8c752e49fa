//! Carries the state of assignment from a block to its successors.

use gcn_isa::{Opcode, Reg};
use gcn_mir::{Block, Function, Inst, Operand, Table};
use smallvec::SmallVec;

use super::Assigner;
use super::placement::Offer;
use super::state::{Backing, Location};
use crate::atoms::{Atom, Pool};
use crate::liveness::{Liveness, Phi};
use crate::skips::SkipCopies;
use crate::units::Units;

/// What the edges so far have decided.
pub struct Edges {
    /// Where the live atoms of each block start, parallel to the rows of liveness.
    pub entry_locations: Vec<Location>,
    /// Where each phi's atom starts.
    phi_locations: Table<Atom, Location>,
    /// How many edges into each block have been crossed.
    pub crossed: Table<Block, u32>,
    /// Whether a block ends with the copy of an edge.
    has_copy: Table<Block, bool>,
    /// The block whose live atoms the state is known to hold.
    settled_for: Block,
    /// The latches of the loops around the current block.
    pub latches: Vec<Block>,
    pub skip_copies: SkipCopies,
}

impl Edges {
    pub fn new(func: &Function, liveness: &Liveness, atom_count: usize) -> Self {
        Self {
            entry_locations: vec![Location::NOWHERE; liveness.live_in.item_count()],
            phi_locations: Table::new(if func.block_count() > 1 { atom_count } else { 0 }, Location::NOWHERE),
            crossed: func.block_table(0),
            has_copy: func.block_table(false),
            settled_for: Block::ENTRY,
            latches: Vec::new(),
            skip_copies: SkipCopies::default(),
        }
    }

    /// Turns to another pool.
    pub fn restart(&mut self) {
        self.settled_for = Block::ENTRY;
        self.latches.clear();
        self.crossed.values_mut().fill(0);
        self.has_copy.values_mut().fill(false);
    }
}

/// One atom of a phi, and what the current edge gives it.
struct Incoming {
    atom: Atom,
    from: Operand,
    current: Location,
}

/// The most moves that go before a uniform branch, where the other way pays for them too.
const MOST_HOISTED: usize = 8;

impl<const WORDS: usize> Assigner<'_, WORDS> {
    /// Makes the state that of the live atoms at the start of a block, without its phis.
    fn load_entry(&mut self, block: Block) {
        self.state.clear();
        let locations = &self.edges.entry_locations[self.liveness.places(block, self.pool)];
        for (&atom, &location) in self.liveness.at_start(block, self.pool).iter().zip(locations) {
            self.state.settle(atom, self.atoms[atom].units.into(), location);
        }
    }

    pub(super) fn enter(&mut self, block: Block, phis: &[Phi]) {
        if self.edges.settled_for != block {
            self.load_entry(block);
        }
        for &Phi { span, .. } in phis {
            self.atoms.for_each(span, |atom| self.state.settle(atom, span.size(), self.edges.phi_locations[atom]));
        }
        self.edges.settled_for = Block::ENTRY;
    }

    /// Makes the copies that the edge from `block` to `succ` needs. Only a block's last edge can need any.
    #[inline]
    pub(super) fn cross_edge(&mut self, block: Block, succ: Block) {
        self.edges.crossed[succ] += 1;
        let graph = self.pool.graph();
        if self.func.edges(graph, succ).preds.len() > 1 || !self.liveness.phis(succ, self.pool).is_empty() {
            return self.join(block, succ);
        }
        self.record_entry(succ);
        if self.func.edges(graph, block).succs.len() == 1 {
            self.edges.settled_for = succ;
        }
    }

    /// Has the live atoms of a block start where they are now.
    fn record_entry(&mut self, block: Block) {
        let locations = &mut self.edges.entry_locations[self.liveness.places(block, self.pool)];
        let live = self.liveness.at_start(block, self.pool);
        for (location, atom) in locations.iter_mut().zip(live) {
            *location = self.state.locations[*atom];
        }
    }

    fn join(&mut self, block: Block, succ: Block) {
        let live = self.liveness.at_start(succ, self.pool);
        let span = self.liveness.places(succ, self.pool);
        let phis = self.liveness.phis(succ, self.pool);
        let incoming = self.incoming(block, phis);

        let is_first = self.edges.crossed[succ] == 1;
        let is_last = self.edges.crossed[succ] as usize == self.func.edges(self.pool.graph(), succ).preds.len();
        if is_first {
            self.record_entry(succ);
            self.spill_before_loop(succ);
            self.shelter(succ);
        }
        for (&atom, &wanted) in live.iter().zip(&self.edges.entry_locations[span]) {
            let current = self.state.locations[atom];
            if current != wanted {
                let size = self.size(atom);
                self.state.supply(self.state.operand(current, size), current, wanted, size);
            }
        }
        if is_first && !phis.is_empty() {
            self.place_phis(succ, phis, &incoming);
        }
        for &Incoming { atom, from, current } in &incoming {
            let wanted = self.edges.phi_locations[atom];
            let size = self.size(atom);
            self.state.supply(from, current, wanted, size);
            match wanted.unit() {
                Some(unit) if is_last => self.avoided.awaited.remove(unit..unit + size),
                Some(unit) => self.avoided.awaited.insert(unit..unit + size),
                None => {}
            }
        }
        let source = self.func[self.func.terminator(block)].source;
        if let Some(copy) = self.state.finish_copy(self.func, source) {
            self.place_copy(block, succ, copy);
        }
    }

    /// The copy of an edge goes before the branch if it can. The edge then needs no block, and no jump.
    fn place_copy(&mut self, block: Block, succ: Block, copy: Inst) {
        let home = match self.func.edges(self.pool.graph(), block).succs[..] {
            [body, _] if self.can_precede_branch(block, body, succ, copy) => block,
            [_, _] => return self.edges.skip_copies.add(block, copy),
            _ => match self.branch_before(block, succ) {
                Some((branch, other)) if self.can_precede_branch(branch, other, succ, copy) => branch,
                _ => block,
            },
        };
        self.edges.has_copy[home] = true;
        self.func.insert_at_end(home, copy);
    }

    fn incoming(&self, block: Block, phis: &[Phi]) -> SmallVec<[Incoming; 8]> {
        let mut incoming = SmallVec::new();
        for phi in phis {
            let source = self.func.uses(phi.inst)[self.liveness.phi_index(block, self.pool)];
            for (word, &atom) in self.atoms.list[phi.span.range()].iter().enumerate() {
                let current = source.as_value().map(|value| self.state.locations[self.atoms.of(value)[word]]);
                let from = match (current, source.as_imm()) {
                    (Some(location), _) => self.state.operand(location, self.size(atom)),
                    (None, Some(bits)) => Operand::imm(bits.unbounded_shr(32 * word as u32) as u32),
                    (None, None) => Operand::Off,
                };
                incoming.push(Incoming { atom, from, current: current.unwrap_or(Location::NOWHERE) });
            }
        }
        incoming
    }

    /// If `block` is only an edge to `succ`: the block that branches to it, and that block's other successor.
    fn branch_before(&self, block: Block, succ: Block) -> Option<(Block, Block)> {
        let func = &*self.func;
        let graph = self.pool.graph();
        let only_pred = |block: Block| {
            // Only the copies of other pools may be passed. A reload of a parked value is one of this pool.
            let is_empty = self.steps.of(block, self.pool).is_empty()
                && func[block]
                    .insts
                    .iter()
                    .all(|&inst| matches!(func.opcode(inst), Opcode::PARALLEL_COPY | Opcode::JUMP));
            let [pred] = func.edges(graph, block).preds[..] else { return None };
            is_empty.then_some(pred)
        };
        // The edge to a latch may have a block of its own.
        let edge =
            only_pred(block).filter(|&pred| func.edges(graph, pred).succs.len() == 1 && succ < block).unwrap_or(block);
        let pred = only_pred(edge)?;
        let other = *func.edges(graph, pred).succs.iter().find(|&&other| other != edge)?;
        (func.edges(graph, other).preds.len() == 1).then_some((pred, other))
    }

    /// Whether the copy for the way from `branch` to `succ` costs the way to `other` little, and does it no harm.
    fn can_precede_branch(&self, branch: Block, other: Block, succ: Block, copy: Inst) -> bool {
        let func = &*self.func;
        let is_divergent = func.opcode(func.terminator(branch)) == Opcode::JUMP;
        let leaves_loop = self.edges.latches.last().is_some_and(|&latch| succ > latch);
        let is_cheap = is_divergent || !leaves_loop && (succ <= branch || func.defs(copy).len() <= MOST_HOISTED);
        // The results of the other edge's copy, if that is there already, are not among what that edge needs.
        if !is_cheap || self.pool == Pool::WholeWave || self.edges.has_copy[branch] {
            return false;
        }

        let mut needed = Units::<WORDS>::default();
        let locations = &self.edges.entry_locations[self.liveness.places(other, self.pool)];
        for (&atom, location) in self.liveness.at_start(other, self.pool).iter().zip(locations) {
            if let Some(unit) = location.unit() {
                needed.insert(unit..unit + self.size(atom));
            }
        }
        let is_harmless = |result: &Operand| {
            result.as_reg().is_some_and(|reg| {
                let unit = reg.first_unit() - self.pool.file().first_unit();
                reg != Reg::SCC && !needed.has_any(unit..unit + reg.unit_count())
            })
        };
        func.defs(copy).iter().all(is_harmless)
    }

    fn place_phis(&mut self, block: Block, phis: &[Phi], incoming: &[Incoming]) {
        self.load_entry(block);
        // Those that can stay where their sources are go first, so that no other takes the place.
        let mut displaced = Vec::new();
        let mut hinted = Units::default();
        let mut first_word = 0;
        let is_header = self.func.edges(self.pool.graph(), block).preds.last() >= Some(&block);
        for &Phi { span, .. } in phis {
            let free = self.allocatable & !self.state.occupied;
            let near = incoming[first_word].current.unit();
            let is_in_tuple = self.plan_web(incoming[first_word].atom, free, near, &mut hinted);
            let wanted = if near.is_none() && !is_header { hinted | self.avoided.at_fork } else { hinted };
            let offer = Offer { free: &free, wanted: &wanted, near, follows_web: is_in_tuple || near.is_none() };
            let preserved = if self.calls.are_crossed_by(span) { self.preserved_place(span, free, near) } else { None };
            match preserved.or_else(|| self.preferred_place(span, offer)) {
                Some(unit) => self.define(span, unit),
                None => displaced.push(span),
            }
            first_word += span.range().len();
        }
        for span in displaced {
            if let Some(unit) = self.first_fit(self.allocatable & !self.state.occupied, span.units()) {
                self.define(span, unit);
                continue;
            }
            self.end_reservation(span);
            for index in span.range() {
                self.state.locations[self.atoms.list[index]] = self.state.spilled(Backing::Nothing);
            }
        }
        for &Incoming { atom, .. } in incoming {
            self.edges.phi_locations[atom] = self.state.locations[atom];
            if let Some(unit) = self.state.locations[atom].unit() {
                self.webs.set_hint(atom, unit, true);
            }
        }
    }

    /// Whether a phi's web has a word of a tuple. If that has no place yet, finds one for the webs of all its words.
    fn plan_web(&mut self, phi: Atom, free: Units<WORDS>, near: Option<u16>, hinted: &mut Units<WORDS>) -> bool {
        let [own, widest] = [phi, self.webs.widest(phi)].map(|atom| self.atoms[atom]);
        let group = self.atoms.groups[widest.group as usize];
        let units = group.units;
        let base = group.base();
        let start = |unit: Option<u16>| unit?.checked_sub(widest.offset);
        let is_planned = self.webs.hint(phi).is_some_and(|unit| hinted.has_any(unit..unit + 1));
        if units > self.atoms.groups[own.group as usize].units && !is_planned {
            let free = free & !*hinted;
            let mut starts = [start(near), start(self.webs.hint(phi)), base].into_iter().flatten();
            if let Some(base) = starts.find(|&base| self.fits(&free, base, units)).or_else(|| {
                self.first_fit(free & self.within_aim & !self.avoided.at_fork, units)
                    .or_else(|| self.first_fit(free, units))
            }) {
                hinted.insert(base..base + units);
                for (unit, &member) in (base..).step_by(2).zip(&self.atoms.list[group.members()]) {
                    self.webs.set_hint(member, unit, true);
                }
            }
        }
        units > widest.units.into()
    }

    /// If the loop that `header` starts needs too many registers, spills ahead of it what it will have to.
    fn spill_before_loop(&mut self, header: Block) {
        let live = self.liveness.at_start(header, self.pool);
        let first_place = self.liveness.places(header, self.pool).start;
        let is_constant = |index: usize| self.edges.entry_locations[first_place + index].is_constant();
        for index in self.next_uses.victims_of_loop(header, live, is_constant) {
            let location = &mut self.edges.entry_locations[first_place + index];
            *location = self.state.spilled(location.backing());
        }
    }
}
