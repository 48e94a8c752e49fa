//! Places `s_delay_alu` before ALU instructions whose sources are still being computed.
//!
//! Without the hint such an instruction stalls in the ALU, where it blocks other waves. One `s_delay_alu` names two
//! dependences, which may be of two instructions close to each other.

use gcn_isa::encoding::Field;
use gcn_isa::hazards::{AluWrites, Groups, figures};
use gcn_isa::{Flags, Notation, Opcode, Reg, Target};
use gcn_mir::Function;

use super::Hint;
use crate::machine::{DwordTable, Packet, immediate, registers};

/// The pipelines whose results a hint can wait for.
#[derive(Clone, Copy, PartialEq, Eq, Default)]
enum Pipe {
    #[default]
    Valu,
    Trans,
    Salu,
}

/// The last write of a dword.
#[derive(Clone, Copy, Default)]
struct Write {
    /// The cycle from which it can be read.
    ready: u32,
    /// Its number among the instructions of its pipeline.
    number: u32,
    pipe: Pipe,
}

/// The codes for waiting on a pipeline: that of the least distance, and the greatest distance that has one.
#[derive(Clone, Copy)]
struct Codes {
    nearest: u32,
    reach: u32,
}

/// A model of the ALU pipelines, run along the code in layout order.
pub(super) struct Delays {
    target: Target,
    codes: [Codes; 3],
    /// The first dependence, the distance to the second, and the second.
    fields: [Field; 3],
    writes: DwordTable<Write>,
    cycle: u32,
    /// For each pipeline, the number of its last instruction, and of the last one known to be finished.
    issued: [u32; 3],
    finished: [u32; 3],
    /// The last vector instruction with a scalar result. A scalar instruction waits for that by itself.
    last_scalar_result: u32,
    /// How many packets there have been.
    packets: u32,
    /// The last hint if it has room for a second dependence: its index, and the number of its packet.
    half_full: Option<(usize, u32)>,
}

impl Delays {
    pub fn new(target: Target) -> Self {
        let codes = ["VALU_DEP_", "TRANS32_DEP_", "SALU_CYCLE_"].map(|prefix| {
            let words = Notation::DelayCause.words(target).filter(|word| word.text().starts_with(prefix));
            let (least, count) = words.fold((i32::MAX, 0), |(least, count), word| (least.min(word.value), count + 1));
            Codes { nearest: least as u32, reach: count }
        });
        let fields = ["instid0", "instskip", "instid1"]
            .map(|name| Notation::Delay.subfield(target, name).expect("`s_delay_alu` has this field"));
        Self {
            target,
            codes,
            fields,
            writes: DwordTable::new(),
            cycle: 0,
            issued: [0; 3],
            finished: [0; 3],
            last_scalar_result: 0,
            packets: 0,
            half_full: None,
        }
    }

    /// A hint does not reach into the next block.
    pub fn end_block(&mut self) {
        self.half_full = None;
    }

    /// Adds the hint that a packet needs, and records its results.
    #[inline]
    pub fn issue(&mut self, func: &Function, packet: Packet<'_>, groups: Groups, hints: &mut Vec<Hint>) {
        let inst = packet.insts[0];
        let valu = Pipe::Valu as usize;
        let opcode = func.opcode(inst);
        let flags = opcode.flags();
        // A hint does not count this among the instructions that it skips.
        if opcode == Opcode::S_SET_VGPR_MSB {
            return;
        }
        self.cycle += 1;
        self.packets += 1;
        let is_drained = || AluWrites::awaited_by(self.target, immediate(func, inst)).contains(AluWrites::VA_VDST);
        if groups.contains(Groups::AWAITS_VECTOR_WRITES)
            || matches!(opcode, Opcode::S_BRANCH | Opcode::S_SWAPPC_B64 | Opcode::S_SETPC_B64 | Opcode::S_ENDPGM)
            || opcode == Opcode::S_WAITCNT_DEPCTR && is_drained()
        {
            self.finished = self.issued;
            self.half_full = None;
            return;
        }
        let (pipe, latency) = match flags {
            _ if flags.contains(Flags::TRANS) => (Pipe::Trans, figures::TRANS_LATENCY),
            _ if flags.intersects(Flags::QUARTER_RATE | Flags::WMMA) => (Pipe::Valu, figures::TRANS_LATENCY),
            _ if flags.contains(Flags::VALU) => (Pipe::Valu, figures::VALU_LATENCY),
            _ if flags.contains(Flags::SALU) => (Pipe::Salu, figures::SALU_LATENCY),
            _ => {
                self.half_full = None;
                return;
            }
        };
        if pipe == Pipe::Salu && registers(func.operands(inst)).next().is_some() {
            self.finished[valu] = self.finished[valu].max(self.last_scalar_result);
        }

        // The latest instruction of each pipeline that a source comes from.
        let mut awaited = self.finished;
        packet.for_each_register(
            |inst| func.uses(inst),
            |reg| {
                self.writes.for_each(reg, |write| {
                    let number = if write.ready > self.cycle { write.number } else { 0 };
                    awaited[write.pipe as usize] = awaited[write.pipe as usize].max(number);
                });
            },
        );
        if awaited != self.finished {
            self.wait(awaited, packet.position, hints);
        }

        self.issued[pipe as usize] += 1;
        let write = Write { ready: self.cycle + latency, number: self.issued[pipe as usize], pipe };
        packet.for_each_register(
            |inst| func.defs(inst),
            |reg| {
                if reg != Reg::SCC {
                    self.writes.for_each(reg, |last| *last = write);
                    if pipe == Pipe::Valu && reg.file() == gcn_isa::RegFile::Scalar {
                        self.last_scalar_result = write.number;
                    }
                }
            },
        );
    }

    /// Names the dependences that the fields can reach, two at most.
    fn wait(&mut self, awaited: [u32; 3], position: usize, hints: &mut Vec<Hint>) {
        let mut codes = [Pipe::Trans, Pipe::Valu, Pipe::Salu].into_iter().filter_map(|pipe| {
            let index = pipe as usize;
            let Codes { nearest, reach } = self.codes[index];
            let skipped = self.issued[index] - awaited[index];
            (awaited[index] > self.finished[index] && skipped < reach).then_some(nearest + skipped)
        });
        let first = codes.next();
        let second = codes.next();
        self.finished = awaited;
        let Some(first) = first else { return };
        let [first_field, skip_field, second_field] = self.fields;
        // The greatest value of the field is reserved, and so is the one below it.
        let sharable = self.half_full.take().filter(|&(_, packet)| self.packets - packet < skip_field.max() - 1);
        if let (Some((index, packet)), None) = (sharable, second) {
            let hint = &mut hints[index];
            hint.value = second_field.insert(skip_field.insert(hint.value, self.packets - packet), first);
            return;
        }
        self.half_full = second.is_none().then_some((hints.len(), self.packets));
        let value = second_field.insert(first_field.insert(0, first), second.unwrap_or(0));
        hints.push(Hint { position, opcode: Opcode::S_DELAY_ALU, value });
    }
}
