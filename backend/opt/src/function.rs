//! The order of the passes on one function.

use gcn_isa::Opcode;
use gcn_mir::{Function, Inst, Result, SymbolKind, Symbols, ValueDef};
use gcn_simplify::cfg::order_loops;
use gcn_simplify::{Aliasing, Hoisting, Loops, hoist};

use crate::allocas::Allocas;
use crate::inline::Site;
use crate::plan::Plan;
use crate::promote::promote_in_loops;
use crate::rebuild::rebuild;
use crate::spaces::infer_spaces;
use crate::threading::find_threads;
use crate::tidy::tidy;
use crate::unroll::{Aim, Unroller};
use crate::{Context, Level};

/// Each round may bring more to light: a pointer that was in an alloca, or a bound that was an outer loop's counter.
const MOST_ROUNDS: u32 = 8;
/// Rotation alone is worth no later round: a loop with several exits may get a new test in its header each time.
const ROUNDS_FOR_ROTATION: u32 = 2;
/// What a loop may hoist.
const MOST_HOISTED_WORDS: u32 = 32;
const MOST_LOOPS_LEFT: u8 = 8;

/// Does what makes a function smaller or simpler whoever calls it. What it grows by comes out of `room`.
pub fn simplify(func: &mut Function, context: &Context<'_>, room: &mut u32) -> Result<()> {
    let level = context.settings.level;
    order_loops(func)?;
    for round in 0..func.stress.limit("rounds", 2, MOST_ROUNDS) {
        let has_new_spaces = level == Level::Full && round > 0 && infer_spaces(func, context.symbols);
        if has_new_spaces {
            func.remove_dead_code();
        }
        let mut plan = Plan::new(func);
        if level > Level::Least {
            plan.allocas = Allocas::new(func, level == Level::Light);
        }
        if level == Level::Full {
            plan.threaded = find_threads(func, &plan.loops);
            plan_loops(func, &mut plan, context, room, Aim::Remove);
            if round >= ROUNDS_FOR_ROTATION {
                plan.drop_lone_rotations(func);
            }
        }
        if round > 0
            && !has_new_spaces
            && !plan.has_work(func)
            && !func.all_insts().any(|inst| can_inline(func, inst, context, *room))
        {
            break;
        }
        carry_out(func, plan, context, room)?;
    }
    Ok(())
}

/// Does what suits only a function that is compiled as it is.
pub fn finish(func: &mut Function, context: &Context<'_>, room: &mut u32) -> Result<()> {
    let loops = Loops::new(func);
    let limits =
        Hoisting { most_words: MOST_HOISTED_WORDS, most_loops: MOST_LOOPS_LEFT, symbols: Some(context.symbols) };
    hoist(func, &loops, limits);
    promote_in_loops(func, &loops, context.symbols)?;

    let mut plan = Plan::new(func);
    plan.allocas = Allocas::new(func, true);
    plan_loops(func, &mut plan, context, room, Aim::Repeat);
    // With one block, the last walk has left nothing to find.
    if plan.has_work(func) || func.block_count() > 1 || func.all_insts().any(|inst| func.opcode(inst) == Opcode::COPY) {
        carry_out(func, plan, context, room)?;
    }
    Ok(())
}

fn plan_loops(func: &Function, plan: &mut Plan, context: &Context<'_>, room: &mut u32, aim: Aim) {
    let mut unroller =
        Unroller { aliasing: Aliasing { func, symbols: context.symbols }, loops: &plan.loops, room, aim };
    unroller.decide(|header, decision| {
        plan.actions[header] = decision.action;
        plan.most_turns[header] = decision.most_turns;
    });
}

fn carry_out(func: &mut Function, mut plan: Plan, context: &Context<'_>, room: &mut u32) -> Result<()> {
    plan.find_variables(func);
    rebuild(func, &plan, context, room)?;
    tidy(func, context.settings.level == Level::Full);
    Ok(())
}

fn can_inline(func: &Function, inst: Inst, context: &Context<'_>, room: u32) -> bool {
    why_not_inlined(func, inst, context, room) == Some(Ok(()))
}

/// For a call, whether it can be inlined or else why not.
pub fn why_not_inlined(
    func: &Function,
    inst: Inst,
    context: &Context<'_>,
    room: u32,
) -> Option<Result<(), &'static str>> {
    if func.opcode(inst) != Opcode::G_CALL {
        return None;
    }
    let Some(symbol) = func.direct_callee(inst) else { return Some(Err("it is called through a pointer")) };
    let arguments: Vec<_> = func.args(inst).skip(1).collect();
    let results: Vec<_> = func.results(inst).map(|result| func.ty(result)).collect();
    let site =
        Site { aliasing: Aliasing { func, symbols: context.symbols }, arguments: &arguments, results: &results, room };
    Some(context.callee_to_inline(symbol, &site).map(drop))
}

/// Below -O3, whether a function has something that only a walk removes: an alloca, a call that must be inlined, or a
/// condition that is a constant or comes from one.
pub fn needs_walk(
    func: &Function,
    symbols: &Symbols,
    level: Level,
    must_inline: impl Fn(gcn_mir::Symbol) -> bool,
) -> bool {
    let is_constant = |symbol| matches!(&symbols[symbol].kind, SymbolKind::Global(global) if global.is_constant && symbols[symbol].is_final());
    func.all_insts().any(|inst| match func.opcode(inst) {
        Opcode::G_ALLOCA => level > Level::Least,
        Opcode::G_CALL => func.direct_callee(inst).is_some_and(&must_inline),
        Opcode::G_LOAD => matches!(func.def(func.arg(inst, 0)), ValueDef::Address(symbol, _) if is_constant(symbol)),
        Opcode::G_BRANCH | Opcode::G_SWITCH => level > Level::Least && func.def_inst(func.arg(inst, 0)).is_none(),
        opcode => matches!(opcode, Opcode::G_WAVEFRONTSIZE | Opcode::G_IS_LITERAL) && func.block_count() > 1,
    })
}
