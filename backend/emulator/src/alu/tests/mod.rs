//! Runs short programs on one wave. Each is assembled and decoded again, so the ALU sees what it would in a kernel.

mod cross_lane;
mod floats;
mod integers;
mod matrices;
mod properties;

use gcn_isa::{Reg, RegFile, Target};
use gcn_mc::{Constants, Packet, decode, parse};

use super::Op;
use crate::wave::Wave;

/// A wave in which v255 has each lane's number.
struct Bench {
    target: Target,
    wave: Wave,
}

impl Bench {
    /// `cpu` may end in `-w64`.
    fn new(cpu: &str) -> Self {
        let target = match cpu.strip_suffix("-w64") {
            Some(cpu) => Target::new(cpu, "+wavefrontsize64"),
            None => Target::new(cpu, ""),
        };
        let target = target.unwrap();
        let mut wave = Wave::new(target.wave_size() as usize);
        wave.vectors[255] = std::array::from_fn(|lane| lane as u32);
        Self { target, wave }
    }

    /// Runs instructions that are separated by `;`. A step `v0 = 0x12` sets a register in all lanes, or `mode`.
    fn run(&mut self, program: &str) -> &mut Self {
        for line in program.split(';').map(str::trim) {
            match line.split_once(" = 0x") {
                Some((name, hex)) => self.set(name, u64::from_str_radix(&hex.replace('_', ""), 16).unwrap()),
                None => self.prepare(line).execute(&mut self.wave),
            }
        }
        self
    }

    fn prepare(&self, line: &str) -> Op {
        let parsed = parse(self.target, line, &mut Constants).unwrap_or_else(|error| panic!("{line}: {error:?}"));
        let op = match decode(self.target, &parsed.code.bytes().collect::<Vec<_>>()).unwrap().0 {
            Packet::Single(inst) => Op::new(self.target, &inst),
            Packet::Dual(x, y) => Op::dual(self.target, &x, &y),
        };
        op.unwrap_or_else(|| panic!("{line} cannot be prepared"))
    }

    fn set(&mut self, name: &str, value: u64) {
        if name == "mode" {
            self.wave.mode.0 = value as u32;
            return;
        }
        let reg: Reg = name.parse().unwrap();
        for (index, word) in [value as u32, (value >> 32) as u32].into_iter().enumerate().take(reg.dwords().into()) {
            match reg.file() {
                RegFile::Scalar => self.wave.scalars[usize::from(reg.index()) + index] = word,
                _ => self.wave.vectors[Wave::row(reg) + index].fill(word),
            }
        }
    }

    /// A register of one or two words, in a lane.
    fn get(&self, name: &str, lane: usize) -> u64 {
        let reg: Reg = name.parse().unwrap();
        let word = |index: usize| match reg.file() {
            RegFile::Scalar => self.wave.scalars[usize::from(reg.index()) + index],
            _ => self.wave.vectors[Wave::row(reg) + index][lane],
        };
        (0..reg.dwords().into()).fold(0, |bits, index| bits | u64::from(word(index)) << (32 * index))
    }
}

/// Checks programs that end in `=> REGISTER 0xBITS`, which lane 0 must then have.
fn check(cpu: &str, cases: &[&str]) {
    for case in cases {
        let (program, expected) = case.split_once(" => ").unwrap();
        let (name, hex) = expected.split_once(" 0x").unwrap();
        let found = Bench::new(cpu).run(program).get(name, 0);
        assert_eq!(
            found,
            u64::from_str_radix(&hex.replace('_', ""), 16).unwrap(),
            "{case}, but is {found:#x} on {cpu}"
        );
    }
}
