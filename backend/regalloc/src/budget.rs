//! Which registers a function may use.

use gcn_isa::{Convention, Reg, RegFile, Target};
use gcn_mir::{Function, Resources};

use crate::units::Units;

/// With fewer, a function that calls or is called would have none that a callee preserves.
const LEAST_FOR_CALLS: u32 = 64;

/// The most that lets a whole workgroup be resident, with as many waves as the function asks for.
#[derive(Clone, Copy)]
pub struct Budget {
    pub sgprs: u16,
    pub vgprs: u16,
    agprs: u16,
    resources: Resources,
    is_kernel: bool,
    target: Target,
}

impl Budget {
    /// With fewer, the largest matrix could not be multiplied out of place.
    pub const LEAST_AGPRS: u16 = 96;

    pub fn new(func: &Function, target: Target) -> Self {
        let (attributes, resources) = (&func.attributes, func.resources);
        let waves = attributes.least_waves_per_simd(target);
        let least = if attributes.is_kernel && !resources.has_calls { 0 } else { LEAST_FOR_CALLS };
        let limited = |most: u32, asked: Option<u32>| {
            asked.filter(|&asked| asked > 0).map_or(most, |asked| asked.min(most)).max(least) as u16
        };
        let (sgprs, vgprs) = (
            limited(target.sgprs_for(waves), attributes.max_sgprs),
            limited(target.vgprs_for(waves), attributes.max_vgprs),
        );
        // A call may overwrite the lower AGPRs, and a callee would have to save the others.
        let agprs = if least == 0 { attributes.agpr_budget(target) as u16 } else { 0 };
        Self { sgprs, vgprs, agprs, resources, is_kernel: attributes.is_kernel, target }
    }

    /// Leaves out `count` runs of `dwords` from the top, for finalization to find unused.
    fn leave(units: &mut Units, file: RegFile, count: u32, dwords: u16, is_fit: impl Fn(Reg) -> bool) {
        let available = *units;
        let runs = (0..available.registers() / dwords).rev().map(|run| Reg::new(file, run * dwords, dwords));
        let local = |reg: Reg| 2 * reg.index()..2 * (reg.index() + reg.dwords());
        runs.filter(|&reg| available.has_all(local(reg)) && is_fit(reg))
            .take(count as usize)
            .for_each(|reg| units.remove(local(reg)));
    }

    pub fn allocatable_sgprs(&self) -> Units {
        let mut units = Units::below(2 * self.sgprs);
        for reg in self.resources.reserved_sgprs(self.is_kernel, self.target) {
            units.remove(reg.first_unit()..reg.first_unit() + reg.unit_count());
        }
        Self::leave(&mut units, RegFile::Scalar, Resources::TEMPORARY_SGPR_PAIRS, 2, |reg| {
            self.is_kernel || !Convention::is_preserved(reg)
        });
        units
    }

    /// `scalar_slots` is how many SGPRs are spilled to the lanes of VGPRs. A callable function may save more there.
    pub fn allocatable_vgprs(&self, scalar_slots: u32) -> Units {
        let mut units = Units::below(2 * self.vgprs);
        let saves =
            if self.is_kernel { 0 } else { Units::of_registers(RegFile::Scalar, Convention::is_preserved).count() };
        let for_lanes = (scalar_slots + u32::from(saves)).div_ceil(self.target.wave_size());
        Self::leave(&mut units, RegFile::Vector, for_lanes, 1, |reg| {
            !self.resources.has_calls || Convention::is_preserved(reg)
        });
        Self::leave(&mut units, RegFile::Vector, Resources::TEMPORARY_VGPRS, 1, |reg| {
            self.is_kernel || !Convention::is_preserved(reg)
        });
        units
    }

    /// Those above what inline assembly names.
    pub fn allocatable_agprs(&self) -> Units {
        Units::below(2 * self.agprs) & !Units::below(2 * self.resources.agprs)
    }

    /// Up to half of the allocatable VGPRs, above those that inputs, arguments and results are fixed to.
    pub fn for_whole_wave(&self, vgprs: Units) -> Units {
        let fixed = if self.is_kernel && !self.resources.has_calls {
            gcn_isa::Inputs::WORKITEM_IDS.len()
        } else {
            Convention::RESULT_WORDS
        };
        let first = 2 * fixed as u16;
        vgprs & !Units::below(first) & Units::below(first + vgprs.count())
    }
}

#[cfg(test)]
mod tests {
    use gcn_isa::{Convention, Reg, Target};

    use super::Budget;

    fn budget(kind: &str, properties: &str) -> Budget {
        let target = Target::new("gfx900", "").unwrap();
        let module = gcn_mir::text::parse(&format!("{kind} @f {{\n{properties}\nG_RETURN\n}}"), Some(target)).unwrap();
        Budget::new(&module.functions[0], target)
    }

    #[test]
    fn exec_m0_the_stack_and_the_scratch_resource_are_never_allocated() {
        let allocatable = budget("function", "").allocatable_sgprs();
        let resource = Target::new("gfx900", "").unwrap().convention().scratch_resource().unwrap();
        for reg in [Reg::EXEC, Reg::M0, Convention::STACK_POINTER, resource] {
            assert!(!allocatable.has_any(reg.first_unit()..reg.first_unit() + reg.unit_count()), "{reg}");
        }
    }

    #[test]
    fn nothing_beyond_the_budget_is_allocated_and_temporaries_are_kept_back() {
        let budget = budget("kernel", "max_sgprs: 30\nmax_vgprs: 20");
        for (allocatable, most) in [(budget.allocatable_sgprs(), 30), (budget.allocatable_vgprs(0), 20)] {
            assert!((most / 2..most).contains(&allocatable.registers()));
        }
    }
}
