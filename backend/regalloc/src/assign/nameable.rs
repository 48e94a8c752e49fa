//! Operands that must end at v255 although there are more VGPRs: those of inline assembly, and the scales of a matrix
//! product. Each is given a place, and is then a fixed operand like any other.

use gcn_isa::{Opcode, RegFile};
use gcn_mir::{Constraint, Inst, Result};

use super::Assigner;
use super::instruction::Request;
use crate::units::Units;

impl<const WORDS: usize> Assigner<'_, WORDS> {
    /// Takes the place that a source is in already, or else a free one, or else the cheapest. Says whether it fixed any.
    pub(super) fn keep_nameable(&self, inst: Inst, requests: &mut [Request], result_count: usize) -> Result<bool> {
        let opcode = self.func.opcode(inst);
        let is_confined = |request: &Request| {
            opcode == Opcode::INLINE_ASM
                || opcode.is_instruction()
                    && request.index < opcode.operands().len()
                    && opcode.first_msb(request.index).is_none()
        };
        let mut open: Vec<usize> = (0..requests.len()).filter(|&at| is_confined(&requests[at])).collect();
        if open.is_empty() {
            return Ok(false);
        }
        let mut usable = self.allocatable & Units::below(2 * RegFile::NAMEABLE);
        for request in requests.iter() {
            if let Constraint::Fixed(reg) = request.constraint {
                usable.remove(2 * reg.index()..2 * (reg.index() + reg.dwords()));
            }
        }
        // Sources go first, since some can stay and some decide for a result. Then the longest, while there are gaps.
        open.sort_by_key(|&at| (at < result_count, std::cmp::Reverse(requests[at].length)));
        for at in open {
            let Request { constraint, span, length, .. } = requests[at];
            if matches!(constraint, Constraint::Fixed(_)) {
                continue;
            }
            let current = if at < result_count { None } else { self.current_run(span) };
            let unit = (current.filter(|&unit| usable.has_all(unit..unit + length)))
                .or_else(|| self.first_fit(usable & !self.state.occupied, length))
                .or_else(|| self.cheapest_run(usable, length))
                .ok_or_else(|| self.too_crowded(inst))?;
            usable.remove(unit..unit + length);
            let fixed = Constraint::Fixed(self.state.reg(unit..unit + length));
            requests[at].constraint = fixed;
            for result in requests[..result_count].iter_mut().filter(|it| constraint == Constraint::Tied(it.index)) {
                result.constraint = fixed;
            }
        }
        Ok(true)
    }
}
