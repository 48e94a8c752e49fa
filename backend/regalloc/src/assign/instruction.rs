//! Gives one instruction its registers.
//!
//! The most constrained operands go first: fixed ones, then sources that are already well placed, then sources that
//! must be brought together, and last the results, which may reuse the registers of sources that die.

use gcn_isa::{Flags, Opcode, Reg, RegFile};
use gcn_mir::{Constraint, Error, Inst, Result};

use super::Assigner;
use crate::atoms::{Atom, Pool, Span};
use crate::steps::{Demands, Port, Step};
use crate::units::{SHORT, Units};

/// An operand in the file that is being assigned.
#[derive(Clone, Copy)]
pub struct Request {
    port: Port,
    pub index: usize,
    pub span: Span,
    pub length: u16,
    pub constraint: Constraint,
    pub unit: Option<u16>,
    /// Whether it is a tied source whose atoms are needed once the result is written, so that it must be a copy.
    pub is_lent: bool,
}

impl Request {
    fn run(&self) -> (Option<u16>, u16) {
        (self.unit, self.length)
    }

    /// Whether a result is neither fixed nor tied to a source.
    pub fn needs_place(&self, sources: &[Self]) -> bool {
        self.unit.is_none() && sources.iter().all(|source| source.constraint != Constraint::Tied(self.index))
    }

    fn overlaps(&self, other: &Self) -> bool {
        let starts = self.unit.zip(other.unit);
        starts.is_some_and(|(ours, theirs)| ours < theirs + other.length && theirs < ours + self.length)
    }
}

impl<const WORDS: usize> Assigner<'_, WORDS> {
    /// `ahead` is the rest of the block, and `requests` is spare room.
    #[inline(never)]
    pub(super) fn assign_instruction(
        &mut self,
        step: &Step,
        ahead: &[Step],
        requests: &mut Vec<Request>,
    ) -> Result<()> {
        let inst = step.inst;
        let is_call = step.opcode == Opcode::CALL;
        let result_count = step.results(self.ports).len();
        requests.clear();
        requests.extend(step.operands(self.ports).iter().map(|&port| {
            let index = port.index as usize;
            let span = port.span;
            let constraint = Constraint::Free;
            Request { port, index, span, length: span.units(), constraint, unit: None, is_lent: false }
        }));
        let is_constrained = step.demands != Demands::Nothing && self.constrain(inst, requests, result_count)?;
        let (results, sources) = requests.split_at_mut(result_count);
        let reloads = self.pool == Pool::Vector
            && self.state.slot_count() > 0
            && sources.iter().any(|source| self.is_spilled(source.span));

        self.state.locked = Default::default();
        if step.demands == Demands::ClobbersScc && self.pool == Pool::Scalar {
            self.clear(Reg::SCC.first_unit()..Reg::SCC.first_unit() + Reg::SCC.unit_count(), |_, _, _| false);
        }
        if is_constrained || is_call {
            self.place_fixed(results, sources, step.opcode);
        }
        let fixed = self.state.locked;
        if self.place_sources(sources).is_none() || !self.has_room(step, results, sources) {
            self.repack(sources, fixed).ok_or_else(|| self.too_crowded(inst))?;
        }
        self.place_results(step, results, sources).ok_or_else(|| self.too_crowded(inst))?;
        if reloads && !is_constrained && !is_call {
            self.state.lock(results.iter().chain(&*sources).map(Request::run));
            self.reload_ahead(ahead);
        }
        let unit_of = |request: &Request| request.unit.expect("every operand is placed");
        for result in results.iter() {
            self.finish_result(step, result.span, unit_of(result));
        }
        self.name(step, requests.iter().map(|request| (&request.port, unit_of(request))));
        self.finish_copy(inst);
        Ok(())
    }

    /// Has the pending copy, if there is one, go before an instruction.
    #[inline]
    pub(super) fn finish_copy(&mut self, inst: Inst) {
        let source = self.func[inst].source;
        self.copies.extend(self.state.finish_copy(self.func, source).map(|copy| (inst, copy)));
    }

    /// Notes what a result that starts at `unit` holds, and frees what nothing reads of it.
    #[inline]
    pub(super) fn finish_result(&mut self, step: &Step, span: Span, unit: u16) {
        if step.opcode == Opcode::COPY {
            self.note_constant(step.inst, span);
        }
        self.release_if_dead(span);
        if !span.is_single() && step.opcode.flags().contains(Flags::SMEM) {
            self.avoided.in_flight.insert(unit..unit + span.units());
            self.avoided.in_flight = self.avoided.in_flight & !self.state.occupied;
        }
    }

    fn note_constant(&mut self, copy: Inst, span: Span) {
        let Some(bits) = self.func.uses(copy).first().and_then(|source| source.as_imm()) else { return };
        for (word, &atom) in (0..).zip(&self.atoms.list[span.range()]) {
            self.state.note_constant(atom, bits.unbounded_shr(32 * word) as u32);
        }
    }

    /// Gives requests their constraints, and says whether any is fixed.
    fn constrain(&self, inst: Inst, requests: &mut [Request], result_count: usize) -> Result<bool> {
        let mut has_fixed = false;
        let mut has_tie = false;
        let mut has_class = false;
        for request in &mut *requests {
            request.constraint = self.func.constraint(inst, request.index, self.target);
            has_fixed |= matches!(request.constraint, Constraint::Fixed(_));
            has_class |= matches!(request.constraint, Constraint::Within(_));
            has_tie |= matches!(request.constraint, Constraint::Tied(_));
        }
        if has_class {
            self.choose_members(inst, requests, result_count)?;
        }
        if has_tie {
            let sources = &mut requests[result_count..];
            for at in 0..sources.len() {
                sources[at].is_lent = self.must_be_lent(inst, &sources[at], sources);
            }
        }
        if WORDS > SHORT && self.pool.file() == RegFile::Vector {
            has_fixed |= self.keep_nameable(inst, requests, result_count)?;
        }
        Ok(has_fixed || has_class)
    }

    #[cold]
    pub(super) fn too_crowded(&self, inst: Inst) -> Box<Error> {
        let message =
            format!("one instruction needs more than the {} registers allowed here", self.allocatable.count());
        let help = "allow smaller workgroups, fewer waves or more registers in the function's attributes";
        Error::unsupported(self.func[inst].source, message).with_help(help)
    }

    /// Frees those atoms of a value that nothing uses after this instruction, and says whether that was all.
    #[inline]
    pub(super) fn release_if_dead(&mut self, span: Span) -> bool {
        if !span.is_single() {
            return self.release_dead_words(span);
        }
        let dies = self.last_use[span.first] == self.now;
        self.state.release_if(dies, span.first, span.size());
        dies
    }

    #[inline(never)]
    fn release_dead_words(&mut self, span: Span) -> bool {
        self.atoms.list[span.range()].iter().fold(true, |all, &atom| {
            let dies = self.last_use[atom] == self.now;
            self.state.release_if(dies, atom, span.size());
            all & dies
        })
    }

    pub(super) fn dies(&self, span: Span) -> bool {
        self.atoms.list[span.range()].iter().all(|atom| self.last_use[*atom] == self.now)
    }

    /// A tied source may be needed later, or as another source of an instruction that writes its result early.
    fn must_be_lent(&self, inst: Inst, source: &Request, sources: &[Request]) -> bool {
        let atoms = |request: &Request| &self.atoms.list[request.span.range()];
        let is_in_the_way = |other: &Request| {
            let is_addend = other.span.range() == source.span.range() && self.is_accumulator(inst, other.index);
            other.index != source.index && !is_addend && atoms(other).iter().any(|atom| atoms(source).contains(atom))
        };
        matches!(source.constraint, Constraint::Tied(_))
            && (!self.dies(source.span)
                || self.func.constraint(inst, 0, self.target) == Constraint::EarlyClobber
                    && sources.iter().any(is_in_the_way))
    }

    /// The start of the run that holds the atoms in order, if there is one and an instruction can name it.
    #[inline]
    pub(super) fn current_run(&self, span: Span) -> Option<u16> {
        let start = self.state.locations[span.first].unit()?;
        if span.is_single() {
            Some(start).filter(|_| self.state.reg(start..start + 1).first_unit() != Reg::SCC.first_unit())
        } else {
            self.is_run(span, start).then_some(start)
        }
    }

    #[inline(never)]
    fn is_run(&self, span: Span, start: u16) -> bool {
        let is_in_order = |(word, atom): (u16, &Atom)| self.state.locations[*atom].unit() == Some(start + 2 * word);
        start & (self.alignment(span.units()) - 1) == 0 && (0..).zip(&self.atoms.list[span.range()]).all(is_in_order)
    }

    fn place_fixed(&mut self, results: &mut [Request], sources: &mut [Request], opcode: Opcode) {
        let file = self.pool.file();
        let is_call = opcode == Opcode::CALL;
        let clobbered = if is_call {
            Units::of_registers(file, |reg| !self.target.convention().preserves(reg))
        } else {
            Units::default()
        };
        self.state.locked = clobbered;
        for request in sources.iter_mut().chain(results.iter_mut()) {
            if let Constraint::Fixed(reg) = request.constraint {
                let unit = reg.first_unit() - file.first_unit();
                self.state.locked.insert(unit..unit + request.length);
                request.unit = Some(unit);
            }
        }
        // What dies here, and is only wanted in fixed places, needs no other place meanwhile.
        for index in sources.iter().filter(|source| source.unit.is_some()).flat_map(|source| source.span.range()) {
            let atom = self.atoms.list[index];
            let is_read_freely =
                |source: &Request| source.unit.is_none() && self.atoms.list[source.span.range()].contains(&atom);
            if self.last_use[atom] == self.now && !sources.iter().any(is_read_freely) {
                self.state.set_aside(atom, self.size(atom));
            }
        }
        for source in sources.iter() {
            if let Some(unit) = source.unit {
                self.bring(source.span, unit, true);
            }
        }
        let dies = |this: &Self, atom: Atom, _| this.last_use[atom] == this.now;
        // Inline assembly may write its named registers before it has read its sources.
        let is_early = opcode == Opcode::INLINE_ASM || self.writes_class_early(opcode);
        let may_stay = |this: &Self, atom, unit| !is_early && dies(this, atom, unit);
        for result in results.iter() {
            if let Some(unit) = result.unit {
                self.clear(unit..unit + result.length, may_stay);
            }
        }
        if is_call {
            for unit in (0..Units::<WORDS>::END).step_by(2).filter(|&unit| clobbered.has_any(unit..unit + 1)) {
                self.evict(unit..unit + 2, dies);
            }
        }
    }

    fn place_sources(&mut self, sources: &mut [Request]) -> Option<()> {
        let mut is_done = true;
        for source in sources.iter_mut().filter(|source| source.unit.is_none()) {
            source.unit = self.current_run(source.span).filter(|_| !source.is_lent);
            is_done &= source.unit.is_some();
        }
        if is_done { Some(()) } else { self.gather_sources(sources) }
    }

    #[cold]
    fn gather_sources(&mut self, sources: &mut [Request]) -> Option<()> {
        self.state.lock(sources.iter().map(Request::run));
        // The largest first, while there are most gaps to choose from.
        while let Some(source) = sources.iter_mut().filter(|source| source.unit.is_none()).max_by_key(|s| s.length) {
            let is_lent = source.is_lent;
            let usable = self.allocatable & !self.state.locked;
            let free = usable & !self.state.occupied;
            let unit = (self.completable_run(source.span).filter(|_| !is_lent))
                .or_else(|| self.first_fit(free & self.within_aim, source.length))
                .or_else(|| self.close_gaps(usable, source.length))
                .or_else(|| self.first_fit(free, source.length))
                .or_else(|| self.make_room(usable, source.length))?;
            self.bring(source.span, unit, is_lent);
            source.unit = Some(unit);
        }
        Some(())
    }

    /// The run in which most of the atoms already stand, while the places of the others are free.
    pub(super) fn completable_run(&self, span: Span) -> Option<u16> {
        let atoms = &self.atoms.list[span.range()];
        let starts =
            (0..).zip(atoms).filter_map(|(word, atom)| self.state.locations[*atom].unit()?.checked_sub(2 * word));
        let runs = starts.filter_map(|start| Some((self.moves_to_complete(span, start)?, start)));
        runs.min().map(|(_, start)| start)
    }

    fn moves_to_complete(&self, span: Span, start: u16) -> Option<usize> {
        let mut free = self.allocatable & !(self.state.occupied | self.state.locked);
        let mut moves = 0;
        for (unit, &atom) in (start..).step_by(2).zip(&self.atoms.list[span.range()]) {
            if self.state.locations[atom].unit() == Some(unit) {
                free.insert(unit..unit + self.size(atom));
            } else {
                moves += 1;
            }
        }
        (self.fits(&self.allocatable, start, span.units()) && free.has_all(start..start + span.units()))
            .then_some(moves)
    }

    /// Gets atoms into the run at `start`, and locks it. If they are lent, their locations stay where they are.
    pub(super) fn bring(&mut self, span: Span, start: u16, is_lent: bool) {
        let wanted_at = |this: &Self, unit: u16| this.atoms.list[span.range().start + usize::from(unit - start) / 2];
        self.clear(start..start + span.units(), |this, atom, unit| {
            unit >= start && (unit - start).is_multiple_of(2) && wanted_at(this, unit) == atom
        });
        for (unit, index) in (start..).step_by(2).zip(span.range()) {
            let atom = self.atoms.list[index];
            let size = self.size(atom);
            match self.state.locations[atom].unit() {
                Some(location) if location == unit => {}
                location
                    if is_lent
                        || location.is_some_and(|location| self.state.locked.has_any(location..location + size)) =>
                {
                    self.state.lend(atom, size, unit);
                }
                _ => self.state.relocate(atom, size, Some(unit)),
            }
        }
    }

    fn place_results(&mut self, step: &Step, results: &mut [Request], sources: &[Request]) -> Option<()> {
        for source in sources {
            self.release_if_dead(source.span);
            if let Constraint::Tied(index) = source.constraint {
                for result in results.iter_mut().filter(|result| result.index == index) {
                    result.unit = source.unit;
                }
            }
        }
        for result in results.iter() {
            if let Some(unit) = result.unit {
                self.define(result.span, unit);
            }
        }
        for index in 0..results.len() {
            if results[index].unit.is_none() {
                results[index].unit = Some(self.place_free_result(step, &results[index], results, sources)?);
            }
        }
        Some(())
    }

    fn place_free_result(
        &mut self,
        step: &Step,
        result: &Request,
        results: &[Request],
        sources: &[Request],
    ) -> Option<u16> {
        let runs = || results.iter().chain(sources).map(Request::run);
        let is_reusable = |source: &&Request| source.length == result.length && self.dies(source.span);
        let near = sources.iter().rev().find(is_reusable).and_then(|source| source.unit);
        let is_early = result.constraint == Constraint::EarlyClobber;
        if is_early {
            if let Some(unit) = self.addend_to_replace(step, result, sources) {
                self.define(result.span, unit);
                return Some(unit);
            }
            self.state.lock(runs());
        }
        self.place_result(step, &result.port, near, is_early).or_else(|| {
            self.state.lock(runs());
            self.place_anyhow(result.span, is_early)
        })
    }

    /// A matrix may be accumulated in place, but must otherwise be clear of every source.
    pub(super) fn addend_to_replace(&self, step: &Step, result: &Request, sources: &[Request]) -> Option<u16> {
        let (last, others) = sources.split_last()?;
        let can_replace = step.opcode.flags().intersects(Flags::MFMA | Flags::WMMA)
            && last.length == result.length
            && self.dies(last.span)
            && others.iter().all(|other| !other.overlaps(last))
            && self.is_accumulator(step.inst, last.index);
        last.unit.filter(|_| can_replace)
    }

    /// Whether an operand is the matrix that is added: the third source.
    fn is_accumulator(&self, inst: Inst, index: usize) -> bool {
        index == self.func.defs(inst).len() + 2
    }
}
