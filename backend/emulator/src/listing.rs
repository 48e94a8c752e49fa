//! Shows a stop to a person: the place, and the disassembly around it.

use std::fmt::Write;

use crate::dispatch::Dispatch;
use crate::error::{Fault, Stop};
use crate::program;
use crate::step::Context;

const LINES_BEFORE: usize = 4;
const LINES_AFTER: usize = 2;

/// Gives a fault of the wave in `context` its place.
pub fn stop(dispatch: &Dispatch, context: &Context, fault: Fault, group: [u32; 3], wave: u64) -> Stop {
    // After a jump into nowhere, the jump is all there is to show.
    let is_code =
        dispatch.image.segments.iter().any(|it| it.executable && context.pc.wrapping_sub(it.address) < it.size);
    let pc = if is_code && context.pc.is_multiple_of(4) { context.pc } else { context.last_pc };
    let address = pc.wrapping_sub(dispatch.image_base);
    let place = match dispatch.image.function_at(pc) {
        Some((function, offset)) => format!("{function}+{offset:#x}"),
        None => format!("{address:#x}"),
    };
    let listing = listing(dispatch, pc, fault.culprit);
    Stop { cause: fault.cause, message: fault.message, group, wave, address, place, listing }
}

/// The address in the code object, and the text, of the instruction at `pc`.
pub fn line(dispatch: &Dispatch, pc: u64) -> String {
    let mut line = format!("{:>6x}:  ", pc.wrapping_sub(dispatch.image_base));
    let packet = program::fetch(dispatch.target, &dispatch.image, pc).ok();
    if packet.is_none_or(|(packet, _)| gcn_mc::print(dispatch.target, &packet, &mut line).is_err()) {
        line.push_str("(no instruction)");
    }
    line
}

fn listing(dispatch: &Dispatch, pc: u64, culprit: Option<(u64, &str)>) -> String {
    // Instructions differ in size, so those before `pc` are found by decoding from the start of the function.
    let next = |&at: &u64| program::fetch(dispatch.target, &dispatch.image, at).ok().map(|(_, size)| at + size as u64);
    let start = pc - dispatch.image.function_at(pc).map_or(0, |(_, offset)| offset);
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
        let _ = writeln!(listing, " {marker}{}{}", line(dispatch, at), label.unwrap_or_default());
    }
    listing
}
