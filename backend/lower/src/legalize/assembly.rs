//! Checks the registers that inline assembly names against the processor.

use gcn_isa::{Feature, RegFile, Target};
use gcn_mir::{Error, Function, Result};

/// Also counts the AGPRs among them, so that spills go to others.
pub fn check_named_registers(func: &mut Function, target: Target) -> Result<()> {
    let mut agprs = func.resources.agprs;
    for reg in func.named_by_assembly().filter(|reg| reg.is_numbered()) {
        let end = reg.index() + reg.dwords();
        let exists = match reg.file() {
            RegFile::Scalar => u32::from(end) <= target.processor().addressable_sgprs,
            RegFile::Vector => target.reaches(reg),
            RegFile::Accumulator => target.has(Feature::Agprs),
        };
        if !exists || !reg.first_unit().is_multiple_of(target.alignment(reg.file(), reg.unit_count())) {
            return Err(Error::invalid(
                func.source,
                format!("inline assembly asks for {reg}, which {target} does not have"),
            ));
        }
        if reg.file() == RegFile::Accumulator {
            agprs = agprs.max(end);
        }
    }
    func.resources.agprs = agprs;
    Ok(())
}
