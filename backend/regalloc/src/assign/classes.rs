//! Operands whose class lists its members. Each is given one of those, and is then a fixed operand like any other.

use gcn_isa::{Opcode, Reg};
use gcn_mir::{Constraint, Error, Inst, Result};

use super::Assigner;
use super::instruction::Request;

impl<const WORDS: usize> Assigner<'_, WORDS> {
    /// Whether such a result is written before the sources are read.
    pub(super) fn writes_class_early(&self, opcode: Opcode) -> bool {
        opcode.operands().iter().take(opcode.def_count()).any(|result| result.class.is_some())
            && (self.target.writes_result_early(opcode) || self.target.writes_mask_early(opcode))
    }

    /// Takes the member that a source is in already, or else the first that is free, or else the first.
    #[cold]
    pub(super) fn choose_members(&self, inst: Inst, requests: &mut [Request], result_count: usize) -> Result<()> {
        let opcode = self.func.opcode(inst);
        let first_unit = self.pool.file().first_unit();
        let is_early = self.writes_class_early(opcode);
        for at in (0..requests.len()).rev() {
            let Request { constraint: Constraint::Within(class), span, length, .. } = requests[at] else { continue };
            let run = |reg: Reg| reg.first_unit() - first_unit..reg.first_unit() - first_unit + length;
            let is_taken = |reg: Reg, (index, other): (usize, &Request)| {
                let is_rival = is_early || (index < result_count) == (at < result_count);
                is_rival && matches!(other.constraint, Constraint::Fixed(fixed) if fixed.overlaps(reg))
            };
            let members = class.members(self.target).map(|reg| Reg::from_units(reg.first_unit(), length));
            let usable = members.filter(|&reg| {
                self.allocatable.has_all(run(reg)) && !requests.iter().enumerate().any(|other| is_taken(reg, other))
            });
            let location = if at < result_count { None } else { self.current_run(span) };
            let chosen =
                usable.min_by_key(|&reg| (Some(run(reg).start) != location, self.state.occupied.has_any(run(reg))));
            let Some(member) = chosen else {
                let message =
                    format!("`{opcode}` needs more registers of `{}` than the function may use", class.name());
                return Err(Error::unsupported(self.func[inst].source, message));
            };
            requests[at].constraint = Constraint::Fixed(member);
        }
        Ok(())
    }
}
