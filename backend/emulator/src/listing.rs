//! Shows a stop to a person: the place, and the disassembly around it.

use std::fmt::Write;

use gcn_isa::Target;
use gcn_mc::object::Image;

use crate::error::{Fault, Stop};
use crate::program;
use crate::step::Context;

const LINES_BEFORE: usize = 4;
const LINES_AFTER: usize = 2;

/// The code that is running.
#[derive(Clone, Copy)]
pub struct Code<'a> {
    pub target: Target,
    pub image: &'a Image,
    /// Where address 0 of the code object is.
    pub image_base: u64,
}

/// Gives a fault of the wave in `context` its place.
pub fn stop(code: Code, context: &Context, fault: Fault, group: [u32; 3], wave: u64) -> Stop {
    // After a jump into nowhere, the jump is all there is to show.
    let is_code = code.image.segments.iter().any(|it| it.executable && context.pc.wrapping_sub(it.address) < it.size);
    let pc = if is_code && context.pc.is_multiple_of(4) { context.pc } else { context.last_pc };
    let address = pc.wrapping_sub(code.image_base);
    let place = match code.image.function_at(pc) {
        Some((function, offset)) => format!("{function}+{offset:#x}"),
        None => format!("{address:#x}"),
    };
    let listing = listing(code, pc, fault.culprit);
    Stop { cause: fault.cause, message: fault.message, group, wave, address, place, listing }
}

/// The address in the code object, and the text, of the instruction at `pc`.
pub fn line(code: Code, pc: u64) -> String {
    let mut line = format!("{:>6x}:  ", pc.wrapping_sub(code.image_base));
    let packet = program::fetch(code.target, code.image, pc).ok();
    if packet.is_none_or(|(packet, _)| gcn_mc::print(code.target, &packet, &mut line).is_err()) {
        line.push_str("(no instruction)");
    }
    line
}

fn listing(code: Code, pc: u64, culprit: Option<(u64, &str)>) -> String {
    // Instructions differ in size, so those before `pc` are found by decoding from the start of the function.
    let next = |&at: &u64| program::fetch(code.target, code.image, at).ok().map(|(_, size)| at + size as u64);
    let start = pc - code.image.function_at(pc).map_or(0, |(_, offset)| offset);
    let before: Vec<_> = std::iter::successors(Some(start), next).take_while(|&at| at < pc).collect();
    let after = std::iter::successors(next(&pc), next).take(LINES_AFTER).filter(|at| next(at).is_some());
    let mut shown: Vec<_> = before.iter().rev().take(LINES_BEFORE).copied().chain([pc]).chain(after).collect();
    shown.extend(culprit.map(|(at, _)| at));
    shown.sort_unstable();
    shown.dedup();

    let mut listing = String::new();
    for (index, &at) in shown.iter().enumerate() {
        if index > 0 && next(&shown[index - 1]) != Some(at) {
            listing.push_str("       ...\n");
        }
        let marker = if at == pc { "=>" } else { "  " };
        let label = culprit.filter(|&(culprit, _)| culprit == at).map(|(_, label)| format!("  <- {label}"));
        let _ = writeln!(listing, " {marker}{}{}", line(code, at), label.unwrap_or_default());
    }
    listing
}
