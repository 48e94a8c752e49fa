//! What must hold for every ALU instruction, on seeded values.

use gcn_isa::{Opcode, Reg, Target};
use gcn_mc::{Inst, Operand, Packet, decode};

use crate::alu::Op;
use crate::coverage::example;
use crate::wave::Wave;

fn targets() -> impl Iterator<Item = Target> {
    let cpus = ["gfx906", "gfx90a", "gfx950", "gfx1030", "gfx1100", "gfx1201"].map(|cpu| (cpu, ""));
    cpus.into_iter().chain([("gfx1201", "+wavefrontsize64")]).map(|(cpu, mattr)| Target::new(cpu, mattr).unwrap())
}

struct Random(u64);

impl Random {
    fn word(&mut self) -> u32 {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 32) as u32
    }

    /// Fills the first registers with words that are no NaN of any width, because a NaN's payload depends on the order.
    fn fill(&mut self, wave: &mut Wave) {
        for word in wave.scalars[..16].iter_mut().chain(wave.vectors[..16].as_flattened_mut()) {
            *word = self.word() & if self.word().is_multiple_of(4) { 0x8000_8001 } else { 0xfbff_fbff };
        }
    }
}

/// The registers after an instruction, each of whose operands has two registers of its own.
fn outcome(target: Target, opcode: Opcode, is_exchanged: bool, wave: &mut Wave) -> (Vec<u32>, Vec<u32>) {
    let mut inst = Inst::with_operands(opcode, opcode.operands().iter().map(|info| example(target, info)));
    for (index, (operand, info)) in inst.operands.iter_mut().zip(opcode.operands()).enumerate() {
        if let Some(reg) = operand.as_reg().filter(|_| info.fixed.is_none() && info.tied.is_none()) {
            *operand = Operand::reg(Reg::new(reg.file(), 2 * index as u16, reg.dwords()));
        }
    }
    if is_exchanged {
        inst.operands.swap(opcode.def_count(), opcode.def_count() + 1);
    }
    Random(opcode.operands().len() as u64).fill(wave);
    wave.set_mask(Reg::EXEC, wave.all_lanes());
    wave.set_scalar(Reg::SCC, 1);
    Op::new(target, &inst).unwrap().execute(wave);
    (wave.scalars.to_vec(), wave.vectors[..2].as_flattened().to_vec())
}

#[test]
fn a_swapped_opcode_gives_the_same_results_from_exchanged_sources() {
    for target in gcn_isa::Processor::all().iter().map(gcn_isa::Processor::target).chain(targets()) {
        let mut wave = Wave::new(target.wave_size() as usize);
        let pairs = Opcode::all().filter_map(|opcode| Some((opcode, opcode.swapped()?)));
        for (opcode, other) in pairs.filter(|&(opcode, other)| target.supports(opcode) && target.supports(other)) {
            let [plain, exchanged] = [(opcode, false), (other, true)].map(|it| outcome(target, it.0, it.1, &mut wave));
            assert!(plain == exchanged, "{opcode} and {other} differ on {}", target.name());
        }
    }
}

#[test]
fn nothing_that_decodes_panics_in_any_mode() {
    let mut random = Random(1);
    for target in targets() {
        let mut wave = Wave::new(target.wave_size() as usize);
        wave.vectors.as_flattened_mut().fill_with(|| random.word());
        let mut executed = 0;
        for round in 0..30_000 {
            // The leading bytes of the 64-bit vector encodings are too rare to leave to chance.
            let leading = [random.word() >> 24, 0xd1, 0xd2, 0xd3, 0xd5, 0xd6, 0xd7, 0xcc][round % 8];
            let sparse = random.word() | random.word() & 0xffff_00ff | 0x00ff_0000;
            let words = [leading << 24 | random.word() >> 8 & sparse, random.word() >> (round % 7 * 3), random.word()];
            let Some((Packet::Single(inst), _)) = decode(target, words.map(u32::to_le_bytes).as_flattened()) else {
                continue;
            };
            if let Some(op) = Op::new(target, &inst) {
                wave.mode.0 = random.word();
                wave.set_mask(Reg::EXEC, u64::from(random.word()) << (round % 33));
                op.execute(&mut wave);
                executed += 1;
            }
        }
        assert!(executed > 1000, "only {executed} instructions ran on {}", target.name());
    }
}
