//! What each opcode takes on the clock of the cycle model.

use gcn_isa::hazards::{Conditions, Rules};
use gcn_isa::{Feature, Flags, Opcode, Target};

use crate::atoms::is_renaming;

/// What an instruction takes.
#[derive(Clone, Copy, Default)]
pub struct Times {
    pub is_free: bool,
    /// Whether it is one of the instructions that gaps count, and whether it must keep them.
    pub fills_gap: bool,
    pub keeps_gap: bool,
    pub issue: u8,
    /// How many instructions should come before one that reads its result.
    pub gap: u8,
    pub busy: u8,
    pub latency: u16,
}

/// The times of each opcode, found when they are first needed.
pub struct Timetable {
    target: Target,
    rules: Rules,
    times: Vec<Times>,
    places: Vec<u16>,
    pub dpp_gap: u32,
}

impl Timetable {
    pub fn new(target: Target) -> Self {
        let rules = Rules::new(target);
        let dpp_gap = rules.gap(target, Opcode::V_MOV_B32, Opcode::V_MOV_B32, Conditions::IS_DPP).into();
        let mut times = Vec::with_capacity(128);
        times.push(Times::default());
        Self { target, rules, times, places: vec![0; Opcode::COUNT], dpp_gap }
    }

    #[inline]
    pub fn of(&mut self, opcode: Opcode) -> Times {
        if self.places[opcode.index()] == 0 {
            self.places[opcode.index()] = self.times.len() as u16;
            self.times.push(self.find(opcode));
        }
        self.times[usize::from(self.places[opcode.index()])]
    }

    fn find(&self, opcode: Opcode) -> Times {
        let target = self.target;
        let cost = opcode.cost();
        let flags = opcode.flags();
        let is_vector = flags.contains(Flags::VALU) || opcode == Opcode::COPY;
        let is_matrix = flags.intersects(Flags::MFMA | Flags::WMMA);
        let hazard = || self.rules.gap(target, opcode, Opcode::V_CNDMASK_B32, Conditions::READS_UPPER_FOR_HIGH);
        // Two independent instructions in a row may become one of VOPD.
        let least = u8::from(target.has(Feature::Vopd) && target.has(Feature::Wave32));
        Times {
            is_free: is_renaming(opcode) || opcode == Opcode::SCHED_GROUP,
            fills_gap: is_vector || !target.has(Feature::ScalarIssuesApart),
            keeps_gap: flags.contains(Flags::VALU) && !is_matrix,
            issue: cost.issue() as u8,
            gap: if flags.contains(Flags::VALU) { hazard().max(least) } else { 0 },
            busy: Some(target.passes(opcode)).filter(|&passes| passes > 0).unwrap_or(cost.busy()) as u8,
            latency: cost.latency() as u16,
        }
    }
}
