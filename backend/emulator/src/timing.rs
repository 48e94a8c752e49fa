//! The cycle model, and the statistics of a launch. `defs/timing.td` has the figures.
//!
//! Each wave has its own clock and issues in order. Only two things make it stall: a wait for memory, and a matrix
//! instruction while the matrix unit is busy.

use std::ops::AddAssign;

use gcn_isa::{Cost, Flags, Opcode, Target};
use gcn_mc::Inst;

/// A time in the model of `defs/`, and in the one with far memory.
pub(crate) type Times = [u64; 2];

/// The cycles until a result arrives, in both models. The far ones are a second opinion on the compiler, and so are
/// not in `defs/`, where it could read them.
pub(crate) fn latencies(cost: Cost) -> [u32; 2] {
    let far = match cost {
        Cost::ScalarMemory => 100,
        Cost::Lds => 64,
        Cost::VectorMemory => 600,
        _ => cost.latency(),
    };
    [cost.latency(), far]
}

/// What a launch took, summed over all its waves.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
#[non_exhaustive]
pub struct Stats {
    /// Instructions, without waits, `s_nop`, `s_delay_alu` and `s_clause`. A VOPD pair is one.
    pub instructions: u64,
    /// Cycles of a model that serves to compare two versions of a kernel. They predict no GPU's time.
    pub cycles: u64,
    /// The cycles of the same model where memory answers about three times later.
    pub far_cycles: u64,
    /// The part of the cycles that is spent waiting for memory or for the matrix unit.
    pub stall_cycles: u64,
    /// Waves.
    pub waves: u64,
    /// How far into its scratch any lane went. This one is a maximum, not a sum.
    pub scratch_bytes: u64,
    by_unit: [u64; Unit::COUNT],
}

impl Stats {
    /// Every figure with its name, the instructions of each unit included.
    pub fn named(&self) -> [(&'static str, u64); 12] {
        let of = |unit: Unit| self.by_unit[unit as usize];
        [
            ("instructions", self.instructions),
            ("cycles", self.cycles),
            ("far_cycles", self.far_cycles),
            ("stall_cycles", self.stall_cycles),
            ("waves", self.waves),
            ("scratch_bytes", self.scratch_bytes),
            ("scalar", of(Unit::Scalar)),
            ("vector", of(Unit::Vector)),
            ("matrix", of(Unit::Matrix)),
            ("scalar_memory", of(Unit::ScalarMemory)),
            ("vector_memory", of(Unit::VectorMemory)),
            ("lds", of(Unit::Lds)),
        ]
    }
}

impl AddAssign for Stats {
    fn add_assign(&mut self, other: Self) {
        self.instructions += other.instructions;
        self.cycles += other.cycles;
        self.far_cycles += other.far_cycles;
        self.stall_cycles += other.stall_cycles;
        self.waves += other.waves;
        self.scratch_bytes = self.scratch_bytes.max(other.scratch_bytes);
        for (total, count) in self.by_unit.iter_mut().zip(other.by_unit) {
            *total += count;
        }
    }
}

impl AddAssign<&Clock> for Stats {
    fn add_assign(&mut self, wave: &Clock) {
        *self += Self {
            instructions: wave.by_unit.iter().sum::<u64>() - wave.by_unit[Unit::None as usize],
            cycles: wave.now[0],
            far_cycles: wave.now[1],
            stall_cycles: wave.stalled,
            waves: 1,
            scratch_bytes: 0,
            by_unit: wave.by_unit,
        };
    }
}

/// Where an instruction counts.
#[derive(Clone, Copy)]
enum Unit {
    None,
    Scalar,
    Vector,
    Matrix,
    ScalarMemory,
    VectorMemory,
    Lds,
}

impl Unit {
    const COUNT: usize = Self::Lds as usize + 1;
}

/// What it takes to issue one instruction.
#[derive(Clone, Copy)]
pub(crate) struct Issue {
    unit: Unit,
    cycles: u32,
    /// How long it keeps the matrix unit busy.
    passes: u32,
}

impl Issue {
    pub fn new(target: Target, inst: &Inst) -> Self {
        const UNITS: [(Flags, Unit); 5] = [
            (Flags::MFMA.union(Flags::WMMA), Unit::Matrix),
            (Flags::VALU, Unit::Vector),
            (Flags::SMEM, Unit::ScalarMemory),
            (Flags::VMEM, Unit::VectorMemory),
            (Flags::LDS, Unit::Lds),
        ];
        if inst.opcode == Opcode::S_NOP {
            let more = inst.operands[0].as_imm().unwrap_or(0) as u32;
            return Self { unit: Unit::None, cycles: more + 1, passes: 0 };
        }
        let cost = inst.opcode.cost();
        let unit = match UNITS.into_iter().find(|(flags, _)| inst.opcode.flags().intersects(*flags)) {
            _ if cost == Cost::Free => Unit::None,
            found => found.map_or(Unit::Scalar, |(_, unit)| unit),
        };
        Self {
            unit,
            cycles: cost.issue(),
            passes: Some(target.passes(inst.opcode)).filter(|&passes| passes > 0).unwrap_or(cost.busy()),
        }
    }
}

/// The time of one wave.
#[derive(Default)]
pub(crate) struct Clock {
    now: Times,
    stalled: u64,
    matrix_unit_free: Times,
    by_unit: [u64; Unit::COUNT],
}

impl Clock {
    #[inline]
    pub fn now(&self) -> u64 {
        self.now[0]
    }

    /// The cycles that it has waited so far.
    pub fn stalled(&self) -> u64 {
        self.stalled
    }

    #[inline]
    pub fn times(&self) -> Times {
        self.now
    }

    #[inline]
    pub fn issue(&mut self, issue: Issue) {
        if issue.passes > 0 {
            self.stall_until(self.matrix_unit_free);
            self.matrix_unit_free = self.now.map(|now| now + u64::from(issue.passes));
        }
        self.now = self.now.map(|now| now + u64::from(issue.cycles));
        self.by_unit[issue.unit as usize] += 1;
    }

    /// Adds what a branch costs more when it is taken.
    #[inline]
    pub fn take_branch(&mut self) {
        self.now = self.now.map(|now| now + u64::from(Cost::TakenBranch.issue() - Cost::Plain.issue()));
    }

    #[inline]
    pub fn stall_until(&mut self, time: Times) {
        self.stalled += time[0].saturating_sub(self.now[0]);
        self.now = std::array::from_fn(|model| self.now[model].max(time[model]));
    }
}
