//! Stops a function that returns with a register changed which the calling convention has it preserve.
//!
//! Each open call remembers the old contents of the registers that have been written since it began.

use gcn_isa::{Convention, Flags, Reg, RegFile};

use crate::error::{Cause, Checked};
use crate::program::Step;
use crate::wave::{Lanes, Wave, lanes_in};

struct Call {
    /// The address of the call, and that of the instruction after it.
    address: u64,
    return_address: u64,
    exec: u64,
    convention: Convention,
    /// A bit for each dword of the three files.
    written: [u64; Reg::UNITS / 2 / 64],
    scalars: Vec<(Reg, u32)>,
    vectors: Vec<(Reg, Lanes)>,
}

/// The calls that one wave has made and not yet returned from.
#[derive(Default)]
pub struct Calls(Vec<Call>);

impl Calls {
    /// Notes a call at `address`, whose return address is already in its register.
    pub fn enter(&mut self, wave: &Wave, convention: Convention, address: u64, return_address: u64) {
        let exec = wave.exec();
        self.0.push(Call {
            address,
            return_address,
            exec,
            convention,
            written: [0; _],
            scalars: Vec::new(),
            vectors: Vec::new(),
        });
    }

    /// Notes what an instruction is about to overwrite.
    #[inline]
    pub fn record(&mut self, wave: &Wave, step: &Step) {
        if let Some(call) = self.0.last_mut() {
            call.record(wave, step);
        }
    }

    /// Checks the registers, if a jump to `destination` returns from the last call.
    pub fn jump(&mut self, wave: &Wave, destination: u64) -> Checked {
        let Some(call) = self.0.pop_if(|call| call.return_address == destination) else { return Ok(()) };
        match call.changed(wave) {
            Some(what) => {
                let fault = Cause::Convention.fault(format_args!("the function returns with {what} changed"));
                Err(fault.blaming(call.address, "the call"))
            }
            None => Ok(()),
        }
    }
}

impl Call {
    fn record(&mut self, wave: &Wave, step: &Step) {
        // A matrix multiplication writes every lane, whatever EXEC is.
        let writes_all_lanes = step.packet.first().opcode.flags().intersects(Flags::MFMA | Flags::WMMA);
        for result in step.uses.iter().filter(|used| used.is_result && used.reg.is_numbered()) {
            for index in result.reg.index()..result.reg.index() + result.reg.dwords() {
                let reg = Reg::new(result.reg.file(), index, 1);
                let bit = usize::from(reg.first_unit() / 2);
                if self.written[bit / 64] >> (bit % 64) & 1 != 0 {
                    continue;
                }
                self.written[bit / 64] |= 1 << (bit % 64);
                match reg.file() {
                    RegFile::Scalar if self.convention.preserves(reg) => self.scalars.push((reg, wave.scalar(reg))),
                    RegFile::Scalar => {}
                    _ if writes_all_lanes && !self.convention.preserves(reg) => {}
                    _ => self.vectors.push((reg, wave.vectors[Wave::row(reg)])),
                }
            }
        }
    }

    /// Names something that the callee had to preserve and did not. That includes the inactive lanes of every VGPR.
    fn changed(&self, wave: &Wave) -> Option<String> {
        if wave.exec() != self.exec {
            return Some("exec".into());
        }
        if let Some((reg, _)) = self.scalars.iter().find(|&&(reg, old)| wave.scalar(reg) != old) {
            return Some(reg.to_string());
        }
        self.vectors.iter().find_map(|(reg, old)| {
            let kept = if self.convention.preserves(*reg) { wave.all_lanes() } else { wave.all_lanes() & !self.exec };
            let lane = lanes_in(kept).find(|&lane| wave.vectors[Wave::row(*reg)][lane] != old[lane])?;
            Some(format!("lane {lane} of {reg}"))
        })
    }
}
