//! The short way for the usual instruction: its sources are in registers, and at most one result needs a place.

use gcn_isa::Reg;
use gcn_mir::{Operand, Result};

use super::Assigner;
use crate::steps::{Demands, Port, Step};

const MOST_SOURCES: usize = 4;

impl<const WORDS: usize> Assigner<'_, WORDS> {
    /// Gives an instruction its registers, or says that it is not of that kind.
    #[inline]
    pub(super) fn assign_plainly(&mut self, step: &Step) -> Result<bool> {
        let scc_unit = Reg::SCC.first_unit();
        let sources = step.sources(self.ports);
        let (result, scc) = match (step.demands, step.results(self.ports)) {
            (Demands::Nothing, results @ ([] | [_])) => (results.first(), None),
            (Demands::Scc, [results @ .., scc]) if results.len() < 2 && self.state.owner(scc_unit).is_none() => {
                (results.first(), Some(scc))
            }
            (Demands::ClobbersScc, results @ ([] | [_])) if self.state.owner(scc_unit).is_none() => {
                (results.first(), None)
            }
            _ => return Ok(false),
        };
        if result.is_some_and(|result| self.may_find_no_gap(result.span.units())) {
            return Ok(false);
        }
        let mut units = [0; MOST_SOURCES];
        let Some(units) = units.get_mut(..sources.len()) else { return Ok(false) };
        for (unit, source) in units.iter_mut().zip(sources) {
            let Some(start) = self.current_run(source.span) else { return Ok(false) };
            *unit = start;
        }

        let mut near = None;
        let length = result.map_or(0, |result| result.span.units());
        for (&unit, source) in units.iter().zip(sources) {
            let dies = self.release_if_dead(source.span);
            near = if dies && source.span.units() == length { Some(unit) } else { near };
        }
        if let Some(scc) = scc {
            if self.last_use[scc.span.first] != self.now {
                self.define(scc.span, scc_unit);
            }
            self.name(step, [(scc, scc_unit)]);
        }
        if let Some(result) = result {
            let unit = match self.place_result(step, result, near, false) {
                Some(unit) => unit,
                None => self.crowd_in(step, result, units)?,
            };
            self.finish_result(step, result.span, unit);
            self.name(step, [(result, unit)]);
        }
        self.name(step, sources.iter().zip(units.iter().copied()));
        Ok(true)
    }

    /// Places a result for which others must move. The sources start at `units`.
    #[cold]
    fn crowd_in(&mut self, step: &Step, result: &Port, units: &[u16]) -> Result<u16> {
        self.state.locked = Default::default();
        self.state
            .lock(units.iter().zip(step.sources(self.ports)).map(|(&unit, port)| (Some(unit), port.span.units())));
        let unit = self.place_anyhow(result.span, false).ok_or_else(|| self.too_crowded(step.inst))?;
        self.finish_copy(step.inst);
        Ok(unit)
    }

    /// Puts registers in the place of operands, each of which comes with its first unit.
    #[inline]
    pub(super) fn name<'p>(&mut self, step: &Step, ports: impl IntoIterator<Item = (&'p Port, u16)>) {
        let operands = self.func.operands_mut(step.inst);
        for (port, unit) in ports {
            if let Some(operand @ &mut Operand::Value { mods, .. }) = operands.get_mut(port.index as usize) {
                *operand = Operand::Reg { reg: self.state.reg(unit..unit + port.span.units()), mods };
            }
        }
    }
}
