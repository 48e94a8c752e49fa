//! What lies ahead of the walk: how crowded each loop is, and when each atom is needed next.
//!
//! It only guides spilling, so nothing is computed for a function in which no block has enough atoms to fill the file.

use std::iter::repeat;
use std::ops::Range;

use gcn_mir::{Block, Function, Rows, Table};

use crate::Analysis;
use crate::atoms::{Atom, Atoms, Pool, Span};
use crate::liveness::Liveness;
use crate::steps::{Port, Step, Steps};

/// Room that a loop is given beyond its pressure, in units, for alignment and for temporary copies.
const SLACK: u32 = 8;
/// How much further away a use seems for being outside the current loop.
const BEYOND_LOOP: u32 = 1 << 20;

#[derive(Default)]
pub struct NextUses {
    /// Each loop's header, rising, with its positions and how many units it needs beyond the file.
    loops: Vec<(Block, Range<u32>, u32)>,
    open_loops: Vec<Range<u32>>,
    /// The positions at which each atom is read, rising.
    uses: Option<Rows<u32>>,
}

impl NextUses {
    pub fn new(func: &Function, atoms: &Atoms, liveness: &Liveness, steps: &Steps, pool: Pool, limit: u16) -> Self {
        let mut next_uses = Self::default();
        let mut counts: Table<Block, usize> = func.blocks().map(|block| liveness.at_start(block, pool).len()).collect();
        for atom in atoms.data.values() {
            counts[atom.block] += usize::from(atom.pool == pool);
        }
        if counts.values().iter().all(|&count| 2 * count as u32 + SLACK <= limit.into()) {
            return next_uses;
        }
        let pressures = pressures(func, atoms, liveness, steps, pool);
        if pressures.iter().all(|&pressure| pressure + SLACK <= limit.into()) {
            return next_uses;
        }
        let span_of_loop = |header: Block| {
            let latch = *func.edges(pool.graph(), header).preds.iter().find(|&&pred| pred >= header)?;
            let pressure = pressures[header.index()..=latch.index()].iter().max()?;
            let positions = steps.positions(header).start..steps.positions(latch).end + 1;
            Some((header, positions, (pressure + SLACK).saturating_sub(limit.into())))
        };
        next_uses.loops = func.blocks().filter_map(span_of_loop).collect();
        next_uses.uses = Some(Self::use_positions(func, atoms, liveness, steps, pool));
        next_uses
    }

    fn use_positions(func: &Function, atoms: &Atoms, liveness: &Liveness, steps: &Steps, pool: Pool) -> Rows<u32> {
        let in_block = |block| {
            let sources =
                |step: &Step| step.sources(steps.ports(pool)).iter().map(|port| port.span).zip(repeat(step.position));
            let for_phis = liveness.phi_sources(func, atoms, block, pool).zip(repeat(steps.positions(block).end));
            steps.of(block, pool).iter().flat_map(sources).chain(for_phis)
        };
        let by_atom =
            |(span, position): (Span, u32)| atoms.list[span.range()].iter().map(move |atom| (atom.0, position));
        Rows::new(atoms.data.len(), func.blocks().flat_map(in_block).flat_map(by_atom))
    }

    fn loop_at(&self, header: Block) -> Option<&(Block, Range<u32>, u32)> {
        self.loops.binary_search_by_key(&header, |it| it.0).ok().map(|index| &self.loops[index])
    }

    /// Moves on to a block, whose first instruction comes after `start`.
    pub fn enter(&mut self, block: Block, start: u32) {
        while self.open_loops.pop_if(|positions| positions.end <= start + 1).is_some() {}
        if let Some((_, positions, _)) = self.loop_at(block) {
            self.open_loops.push(positions.clone());
        }
    }

    /// How many instructions from `now` an atom is read, going round `current_loop` if that is sooner.
    fn distance(&self, atom: Atom, now: u32, current_loop: Option<&Range<u32>>) -> u32 {
        let uses = self.uses.as_ref().map_or(&[][..], |uses| uses.row(atom.index()));
        let first_from = |position| uses.get(uses.partition_point(|&used| used < position)).copied();
        let ahead = first_from(now).map_or(BEYOND_LOOP, |next| next - now);
        match current_loop {
            Some(positions) if now + ahead >= positions.end => match first_from(positions.start) {
                Some(earlier) if earlier < now => positions.end - now + earlier - positions.start,
                _ => ahead + BEYOND_LOOP,
            },
            _ => ahead,
        }
    }

    pub fn distance_from(&self, atom: Atom, now: u32) -> u32 {
        self.distance(atom, now, self.open_loops.last())
    }

    /// The harm of taking an atom's register: one copy, and more the sooner it is needed. A constant is cheap to remake.
    pub fn eviction_cost(&self, atom: Atom, now: u32, is_constant: bool) -> u64 {
        ((1 << 32) + (1 << 32) / u64::from(1 + self.distance_from(atom, now))) >> (4 * u32::from(is_constant))
    }

    /// The indices into `live` of the atoms that should be in slots throughout the loop that `header` starts.
    pub fn victims_of_loop(&self, header: Block, live: &[Atom], is_constant: impl Fn(usize) -> bool) -> Vec<usize> {
        let Some((_, positions, excess @ 1..)) = self.loop_at(header) else { return Vec::new() };
        let mut order: Vec<usize> = (0..live.len()).collect();
        order.sort_by_cached_key(|&index| {
            std::cmp::Reverse((is_constant(index), self.distance(live[index], positions.start, Some(positions))))
        });
        order.truncate(excess.div_ceil(2) as usize);
        order
    }
}

/// Whether more vector values are live at some point than so many registers hold.
pub fn is_crowded(func: &Function, Analysis { atoms, liveness, steps }: &Analysis, registers: u16) -> bool {
    pressures(func, atoms, liveness, steps, Pool::Vector)
        .into_iter()
        .any(|pressure| pressure + SLACK > 2 * u32::from(registers))
}

/// The most units that are live at once in each block.
fn pressures(func: &Function, atoms: &Atoms, liveness: &Liveness, steps: &Steps, pool: Pool) -> Vec<u32> {
    let mut live_in_block = Table::new(atoms.data.len(), 0);
    let pressure_of = |block: Block| {
        let mark = block.as_u32() + 1;
        // Gives 1 if that is news.
        let mut set_live = |atom: Atom, is_live: bool| {
            let was_live = std::mem::replace(&mut live_in_block[atom], if is_live { mark } else { 0 }) == mark;
            u32::from(was_live != is_live)
        };
        let mut pressure = 0;
        let size = |atom: Atom| u32::from(atoms[atom].units);
        liveness.at_end(func, atoms, block, pool, |atom| pressure += set_live(atom, true) * size(atom));
        let mut highest = pressure;
        let ports = steps.ports(pool);
        for step in steps.of(block, pool).iter().rev() {
            for &Port { span, .. } in step.results(ports) {
                atoms.for_each(span, |atom| pressure -= set_live(atom, false) * u32::from(span.size()));
            }
            for &Port { span, .. } in step.sources(ports) {
                atoms.for_each(span, |atom| pressure += set_live(atom, true) * u32::from(span.size()));
            }
            highest = highest.max(pressure);
        }
        highest
    };
    func.blocks().map(pressure_of).collect()
}
