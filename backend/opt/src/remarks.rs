//! Says why the calls, the loops and the allocas that are left of a function are still there.

use gcn_mir::{Function, Symbol};
use gcn_simplify::{Aliasing, Loops};

use crate::Context;
use crate::allocas::Allocas;
use crate::function::why_not_inlined;
use crate::unroll::{Aim, Decision, Unroller};

/// Something that the optimizer has not done.
#[derive(Clone, Debug)]
pub struct Remark {
    /// The function that it is in.
    pub function: String,
    /// The source offset of what it is about.
    pub source: u32,
    /// What was not done, and why.
    pub text: String,
}

/// The remarks on a function that has been simplified, and may still grow by `room`.
pub fn remarks(func: &Function, context: &Context<'_>, mut room: u32) -> Vec<Remark> {
    let name = |symbol: Symbol| &context.symbols[symbol].name;
    let mut remarks = Vec::new();
    let mut add =
        |source: u32, text: String| remarks.push(Remark { function: name(func.symbol).clone(), source, text });
    for inst in func.all_insts() {
        if let Some(Err(reason)) = why_not_inlined(func, inst, context, room) {
            let callee = func.direct_callee(inst).map_or("the callee".into(), |callee| format!("@{}", name(callee)));
            add(func[inst].source, format!("{callee} is not inlined: {reason}"));
        }
    }
    for alloca in Allocas::new(func, true).list {
        if let Some(reason) = alloca.obstacle {
            add(func[alloca.inst].source, format!("the alloca is not promoted: {reason}"));
        }
    }
    let aliasing = Aliasing { func, symbols: context.symbols };
    let loops = &Loops::new(func);
    if context.settings.level == crate::Level::Full {
        Unroller { aliasing, loops, room: &mut room, aim: Aim::Repeat }.decide(|header, Decision { reason, .. }| {
            let last = crate::trips::tests(func, loops, header).last().map_or(header, |test| test.block);
            add(func[func.terminator(last)].source, format!("the loop is not unrolled fully: {reason}"));
        });
    }
    remarks.sort_by_key(|remark| remark.source);
    remarks
}
