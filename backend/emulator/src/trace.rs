//! Follows one wave: each instruction with the values that it wrote.

use gcn_isa::{Reg, RegFile};

use crate::dispatch::Dispatch;
use crate::error::Checked;
use crate::listing;
use crate::program::Program;
use crate::step::{Context, Shared};
use crate::wave::{Wave, lanes_in};

/// The column at which results start.
const TEXT_WIDTH: usize = 64;

/// Runs one instruction, and returns its line.
pub fn step(dispatch: &Dispatch, context: &mut Context, program: &mut Program, shared: &mut Shared) -> Checked<String> {
    let pc = context.pc;
    let exec = context.wave.exec();
    let stalled_before = context.clock.stalled();
    context.run(program, shared, 1)?;
    let wave = &context.wave;
    let mut results: Vec<_> =
        program.step(pc, context.wave.mode)?.uses.iter().rev().filter(|it| it.is_result).map(|it| it.reg).collect();
    if wave.exec() != exec && !results.iter().any(|reg| reg.overlaps(Reg::EXEC)) {
        results.push(if wave.lanes() == 32 { Reg::EXEC_LO } else { Reg::EXEC });
    }
    results.retain(|&reg| reg != Reg::NULL);
    let mut values: Vec<_> = results.into_iter().map(|reg| show(wave, reg.whole(), exec)).collect();
    if let cycles @ 1.. = context.clock.stalled() - stalled_before {
        values.push(format!("stalls {cycles} cycles"));
    }
    let text = listing::line(dispatch.code(), pc);
    Ok(if values.is_empty() { text } else { format!("{text:TEXT_WIDTH$} ; {}", values.join(", ")) })
}

/// Each dword of a register: one value if all lanes in `exec` agree, and otherwise every lane's.
fn show(wave: &Wave, reg: Reg, exec: u64) -> String {
    if reg.file() == RegFile::Scalar && reg.dwords() == 2 {
        return format!("{reg} = {:#x}", wave.pair(reg));
    }
    let dwords = (0..reg.dwords()).map(|dword| reg.part(2 * dword, 2)).map(|reg| {
        if reg.file() == RegFile::Scalar {
            return format!("{reg} = {:#x}", wave.scalar(reg));
        }
        let values = &wave.vectors[Wave::row(reg)];
        match lanes_in(exec).next().map(|lane| values[lane]) {
            Some(first) if lanes_in(exec).all(|lane| values[lane] == first) => format!("{reg} = {first:#x}"),
            _ => {
                let used = 0..(u64::BITS - exec.leading_zeros()) as usize;
                let lanes =
                    used.map(|lane| if exec >> lane & 1 != 0 { format!("{:x}", values[lane]) } else { "-".into() });
                format!("{reg} = [{}]", lanes.collect::<Vec<_>>().join(" "))
            }
        }
    });
    dwords.collect::<Vec<_>>().join(", ")
}
