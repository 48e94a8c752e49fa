//! Which registers a function may use.

use gcn_isa::{Convention, Feature, Opcode, Reg, RegFile, Target};
use gcn_mir::{Function, Resources};

use crate::atoms::is_renaming;
use crate::units::{LONG, SHORT, Units};

/// With fewer, a function that calls or is called would have none that a callee preserves.
const LEAST_FOR_CALLS: u32 = 64;
/// What a function needs beyond the operands of one instruction: temporaries, reserved registers, and alignment.
const SPARE_SGPRS: u32 = 20;
const SPARE_VGPRS: u32 = 8;
/// At most one VGPR in so many holds spilled SGPRs.
const LANE_SHARE: u32 = 8;

/// The most that lets a whole workgroup be resident, with as many waves as the function asks for.
#[derive(Clone, Copy)]
pub struct Budget {
    pub sgprs: u16,
    pub vgprs: u16,
    agprs: u16,
    /// Whether stress has values spread over the VGPRs beyond v255, however few they are.
    pub is_scattered: bool,
    resources: Resources,
    is_kernel: bool,
    /// The VGPRs that inline assembly names.
    named: Units<LONG>,
    stress: gcn_mir::Stress,
    target: Target,
}

impl Budget {
    /// With fewer, the largest matrix could not be multiplied out of place.
    pub const LEAST_AGPRS: u16 = 96;

    pub fn new(func: &Function, target: Target) -> Self {
        let attributes = &func.attributes;
        let resources = func.resources;
        let waves = attributes.least_waves_per_simd(target);
        let is_alone = attributes.is_kernel && !resources.has_calls;

        // A workgroup must fit. What the function asks for beyond that is granted as far as its instructions allow.
        let most = [target.processor().usable_sgprs(), target.vgprs_for(attributes.waves_for_workgroup(target))];
        let asked = |count: Option<u32>| count.filter(|&count| count > 0).unwrap_or(u32::MAX);
        let allowed_vgprs = target.vgprs_for(waves).min(asked(attributes.max_vgprs));
        let is_scattered = allowed_vgprs > RegFile::NAMEABLE.into() && func.stress.forces("high VGPRs");
        let mut limits = [
            func.stress.limit("SGPRs", 0, target.sgprs_for(waves).min(asked(attributes.max_sgprs))),
            if is_scattered { allowed_vgprs } else { func.stress.limit("VGPRs", 0, allowed_vgprs) },
        ];
        if limits != most {
            let least =
                least_registers(func, target).map(|least| if is_alone { least } else { least.max(LEAST_FOR_CALLS) });
            limits = [0, 1].map(|file| limits[file].max(least[file]).min(most[file]));
        }
        let mut named = Units::default();
        for reg in func.named_by_assembly().filter(|reg| reg.file() == RegFile::Vector) {
            named.insert(units_of(reg));
        }
        let [sgprs, vgprs] = limits.map(|limit| limit as u16);
        let agprs = match attributes.is_kernel {
            _ if target.has(Feature::SeparateAgprs) => (vgprs + resources.agprs).min(most[1] as u16),
            true => attributes.agpr_budget(target) as u16,
            // A callable function would have to save the AGPRs that a call preserves, and count on its callers' room.
            false => 0,
        };
        Self {
            sgprs,
            vgprs,
            agprs,
            is_scattered,
            resources,
            is_kernel: attributes.is_kernel,
            named,
            stress: func.stress,
            target,
        }
    }

    /// Leaves out the highest fit run of `dwords`, for finalization to find unused.
    fn leave<const WORDS: usize>(
        units: &mut Units<WORDS>,
        file: RegFile,
        dwords: u16,
        is_fit: impl Fn(Reg) -> bool,
    ) -> Option<Reg> {
        let mut runs = (0..units.registers() / dwords).rev().map(|run| Reg::new(file, run * dwords, dwords));
        let reg = runs.find(|&reg| units.has_all(units_of(reg)) && is_fit(reg))?;
        units.remove(units_of(reg));
        Some(reg)
    }

    pub fn allocatable_sgprs<const WORDS: usize>(&self) -> Units<WORDS> {
        let mut units = Units::below(2 * self.sgprs);
        for reg in self.resources.reserved_sgprs(self.is_kernel, self.target) {
            units.remove(units_of(reg));
        }
        for dwords in Resources::TEMPORARY_SGPRS {
            Self::leave(&mut units, RegFile::Scalar, dwords, |reg| self.resources.suits_temporary(self.is_kernel, reg));
        }
        units
    }

    /// The VGPRs for values, and how many others hold spilled SGPRs in their lanes if some must go to scratch memory.
    ///
    /// `scalar_slots` is how many SGPRs are spilled. A callable function may save more there.
    pub fn allocatable_vgprs<const WORDS: usize>(&self, scalar_slots: u32) -> (Units<WORDS>, Option<u16>) {
        let vgprs = self.vgprs.min(Units::<WORDS>::END / 2);
        let mut units = Units::below(2 * vgprs);
        let is_unnamed = |reg: Reg| !self.named.has_any(units_of(reg));
        let leave_temporary = |units: &mut Units<WORDS>| {
            Self::leave(units, RegFile::Vector, 1, |reg| {
                self.resources.suits_temporary(self.is_kernel, reg) && is_unnamed(reg)
            });
        };
        for _ in 0..Resources::TEMPORARY_VGPRS {
            leave_temporary(&mut units);
        }
        let saves = if self.is_kernel {
            0
        } else {
            Units::<SHORT>::of_registers(RegFile::Scalar, Convention::is_preserved).count()
        };
        let wanted = (scalar_slots + u32::from(saves)).div_ceil(self.target.wave_size());
        let most = self.stress.limit("VGPRs for lanes", 0, u32::from(vgprs) / LANE_SHARE);
        for taken in 0..wanted {
            let suits_lanes = |reg| taken < most && self.resources.suits_lanes(self.is_kernel, reg) && is_unnamed(reg);
            if Self::leave(&mut units, RegFile::Vector, 1, suits_lanes).is_none() {
                // The other SGPRs pass through this one.
                leave_temporary(&mut units);
                return (units, Some(taken as u16));
            }
        }
        (units, None)
    }

    /// Those above what inline assembly names.
    pub fn allocatable_agprs<const WORDS: usize>(&self) -> Units<WORDS> {
        Units::below(2 * self.agprs) & !Units::below(2 * self.resources.agprs)
    }

    /// Up to half of the allocatable VGPRs, above those that inputs, arguments and results are fixed to.
    pub fn for_whole_wave<const WORDS: usize>(&self, vgprs: Units<WORDS>) -> Units<WORDS> {
        let fixed = if let Some(shader) = self.resources.shader {
            shader.fixed_vgprs.into()
        } else if self.is_kernel && !self.resources.has_calls {
            gcn_isa::Inputs::WORKITEM_IDS.len()
        } else {
            Convention::RESULT_WORDS
        };
        let first = 2 * fixed as u16;
        // Inline assembly is assigned among the other VGPRs, where it cannot move whole-wave values aside.
        vgprs & !Units::below(first) & Units::below(first + vgprs.count()) & !self.named.resized()
    }
}

fn units_of(reg: Reg) -> std::ops::Range<u16> {
    2 * reg.index()..2 * (reg.index() + reg.dwords())
}

/// The SGPRs and the VGPRs that are enough for each instruction of a function by itself.
fn least_registers(func: &Function, target: Target) -> [u32; 2] {
    let mut least = [0; 2];
    let mut has_whole_wave = false;
    let is_parked = crate::parking::is_needed(func);
    for inst in func.all_insts().filter(|&inst| func.opcode(inst) != Opcode::PHI) {
        has_whole_wave |= func[inst].writes_all_lanes();
        let mut needed = [0; 2];
        // A tuple that is only named may still be parked as a whole.
        let operands = match is_renaming(func.opcode(inst)) {
            true if is_parked => func.defs(inst),
            true => &[],
            false => func.operands(inst),
        };
        for operand in operands {
            let Some(footprint) = operand.as_value().and_then(|value| func.footprint(value, target)) else { continue };
            let file = usize::from(footprint.file != RegFile::Scalar);
            let words = footprint.units.next_multiple_of(target.alignment(footprint.file, footprint.units)).div_ceil(2);
            needed[file] += u32::from(words);
        }
        least = [0, 1].map(|file| least[file].max(needed[file]));
    }
    if let Some(shader) = func.resources.shader {
        least = [least[0] + u32::from(shader.fixed_sgprs), least[1] + u32::from(shader.fixed_vgprs)];
    }
    // Whole-wave values may take half, and spilled SGPRs their share.
    let vgprs = (least[1] + SPARE_VGPRS) << u32::from(has_whole_wave);
    [least[0] + SPARE_SGPRS, vgprs + vgprs / (LANE_SHARE - 1)]
}

#[cfg(test)]
mod tests {
    use gcn_isa::{Convention, Reg, Target};

    use super::{Budget, SHORT};

    fn budget(kind: &str, properties: &str) -> Budget {
        let target = Target::new("gfx900", "").unwrap();
        let module = gcn_mir::text::parse(&format!("{kind} @f {{\n{properties}\nG_RETURN\n}}"), Some(target)).unwrap();
        Budget::new(&module.functions[0], target)
    }

    #[test]
    fn exec_m0_the_stack_and_the_scratch_resource_are_never_allocated() {
        let allocatable = budget("function", "").allocatable_sgprs::<SHORT>();
        let resource = Target::new("gfx900", "").unwrap().convention().scratch_resource().unwrap();
        for reg in [Reg::EXEC, Reg::M0, Convention::STACK_POINTER, resource] {
            assert!(!allocatable.has_any(reg.first_unit()..reg.first_unit() + reg.unit_count()), "{reg}");
        }
    }

    #[test]
    fn nothing_beyond_the_budget_is_allocated_and_temporaries_are_kept_back() {
        let budget = budget("kernel", "max_sgprs: 30\nmax_vgprs: 20");
        for (allocatable, most) in
            [(budget.allocatable_sgprs::<SHORT>(), 30), (budget.allocatable_vgprs::<SHORT>(0).0, 20)]
        {
            assert!((most / 2..most).contains(&allocatable.registers()));
        }
    }
}
