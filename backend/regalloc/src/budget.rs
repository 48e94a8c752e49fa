//! How many registers a function may use.

use gcn_isa::Target;
use gcn_mir::Function;

/// In each file, the registers that are left for breaking cycles of copies and for moving spilled words.
pub const TEMPORARIES: u16 = 2;

/// The most that lets a whole workgroup be resident, with as many waves as the function asks for.
#[derive(Clone, Copy)]
pub struct Budget {
    pub sgprs: u16,
    pub vgprs: u16,
}

impl Budget {
    pub fn new(func: &Function, target: Target) -> Self {
        let attributes = &func.attributes;
        let waves = attributes.least_waves_per_simd(target);
        let limited = |most: u32, asked: Option<u32>| {
            asked.filter(|&asked| asked > 0).map_or(most, |asked| asked.min(most)) as u16
        };
        Self {
            sgprs: limited(target.sgprs_for(waves), attributes.max_sgprs),
            vgprs: limited(target.vgprs_for(waves), attributes.max_vgprs),
        }
    }
}
