//! The passes, in order. `docs/architecture.md` has a paragraph on each.

use std::cell::Cell;

use gcn_isa::Target;
use gcn_isa::rules::RuleSet;
use gcn_lower::Linkage;
use gcn_mir::{Function, Phase, Result, Symbols};

use crate::Options;

/// What a pass may look at besides its function.
pub(crate) struct Context<'a> {
    pub target: Target,
    pub symbols: &'a Symbols,
    pub linkage: &'a Linkage,
    pub options: &'a Options,
    /// The patterns to try before the generated matchers.
    pub rules: Option<&'a RuleSet>,
    pub added: &'a [AddedPass],
    /// Whether the code is to say where its instructions come from.
    pub has_lines: bool,
    /// What the scheduler has left for assignment. Whatever changes the function in between must take it away.
    pub analysis: Cell<Option<gcn_regalloc::Analysis>>,
}

type Run = dyn Fn(&mut Function, Target) -> Result<()> + Send + Sync;

/// A user's pass.
#[derive(Clone)]
pub(crate) struct AddedPass {
    pub name: &'static str,
    pub after: &'static Pass,
    pub run: std::sync::Arc<Run>,
}

impl std::fmt::Debug for AddedPass {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} after {}", self.name, self.after.name)
    }
}

/// One step from MIR to MIR.
#[derive(Debug)]
pub struct Pass {
    /// Its name on the command line.
    pub name: &'static str,
    /// The phase that a function must be in.
    pub phase: Phase,
    /// Whether the code is right without it.
    pub is_optional: bool,
    pub(crate) run: fn(&mut Function, &Context<'_>) -> Result<()>,
}

const fn needed(name: &'static str, phase: Phase, run: fn(&mut Function, &Context<'_>) -> Result<()>) -> Pass {
    Pass { name, phase, is_optional: false, run }
}

const fn optional(name: &'static str, phase: Phase, run: fn(&mut Function, &Context<'_>) -> Result<()>) -> Pass {
    Pass { name, phase, is_optional: true, run }
}

/// Every pass. The first stands for linking and optimizing, which work on the whole module.
#[rustfmt::skip]
#[allow(clippy::unit_arg)]
pub static PASSES: &[Pass] = &[
    needed("optimize", Phase::Generic, |_, _| Ok(())),
    optional("mark-unwritten", Phase::Generic, |f, cx| Ok(gcn_lower::mark_unwritten(f, cx.symbols))),
    optional("share-slots", Phase::Generic, |f, cx| Ok(gcn_lower::share_slots(f, cx.symbols))),
    needed("whole-quads", Phase::Generic, |f, _| gcn_lower::lower_quads(f)),
    needed("expand", Phase::Generic, |f, cx| gcn_lower::expand_operations(f, cx.target, cx.options.optimizes())),
    needed("normalize-cfg", Phase::Generic, |f, _| gcn_lower::normalize_cfg(f)),
    needed("lower-abi", Phase::Normalized, |f, cx| gcn_lower::lower_abi(f, cx.symbols, cx.linkage, cx.target)),
    needed("legalize", Phase::Lowered, |f, cx| gcn_lower::legalize(f, cx.target, cx.rules, cx.options.optimizes())),
    optional("hoist", Phase::Legalized, |f, _| Ok(gcn_lower::hoist_invariants(f))),
    optional("reduce-strength", Phase::Legalized, |f, _| Ok(gcn_lower::reduce_strength(f))),
    optional("test-next-count", Phase::Legalized, |f, _| Ok(gcn_lower::test_next_counts(f))),
    optional("mark-unclobbered", Phase::Legalized, |f, _| Ok(gcn_lower::mark_unclobbered(f))),
    optional("merge-accesses", Phase::Legalized, |f, cx| Ok(gcn_lower::merge_accesses(f, cx.target))),
    optional("sink", Phase::Legalized, |f, _| Ok(gcn_lower::sink_operations(f))),
    needed("select-banks", Phase::Legalized, |f, cx| gcn_regbank::select_banks(f, cx.target, cx.options.bank_mode())),
    needed("select", Phase::Banked, |f, cx| gcn_isel::select_instructions(f, cx.target, cx.rules)),
    optional("refine", Phase::Selected, |f, cx| Ok(gcn_refine::refine(f, cx.target))),
    needed("whole-wave", Phase::Selected, |f, cx| gcn_structurize::mark_whole_wave(f, cx.target)),
    optional("narrow-values", Phase::Selected, |f, cx| Ok(gcn_regalloc::narrow_values(f, cx.target))),
    needed("structurize", Phase::Selected, |f, cx| Ok(gcn_structurize::structurize(f, cx.target))),
    optional("schedule", Phase::Structurized, |f, cx| Ok(cx.analysis.set(Some(gcn_regalloc::schedule(f, cx.target))))),
    needed("select-accumulators", Phase::Structurized, select_accumulators),
    needed("assign-registers", Phase::Structurized, |f, cx| gcn_regalloc::assign_registers(f, cx.target, cx.analysis.take(), cx.options.verify)),
    needed("lower-copies", Phase::Assigned, |f, cx| gcn_finalize::lower_copies(f, cx.symbols, cx.target)),
    needed("lay-out-blocks", Phase::Assigned, |f, cx| Ok(gcn_finalize::lay_out_blocks(f, cx.target))),
    needed("assemble-inline", Phase::Finalized, |f, cx| crate::inline_assembly::assemble_inline(f, cx.target)),
    needed("memory-model", Phase::Finalized, |f, cx| Ok(gcn_finalize::lower_memory_model(f, cx.target))),
    optional("shrink", Phase::Finalized, |f, cx| Ok(gcn_finalize::shrink_instructions(f, cx.target))),
    optional("pair", Phase::Finalized, |f, cx| Ok(gcn_finalize::pair_instructions(f, cx.target))),
    needed("insert-waits", Phase::Finalized, |f, cx| Ok(gcn_finalize::insert_waits(f, cx.target))),
    needed("fix-hazards", Phase::Finalized, |f, cx| Ok(gcn_finalize::fix_hazards(f, cx.target))),
    needed("set-msbs", Phase::Finalized, |f, cx| gcn_finalize::set_msbs(f, cx.target)),
    optional("insert-hints", Phase::Finalized, |f, cx| Ok(gcn_finalize::insert_hints(f, cx.target))),
];

impl Pass {
    /// The pass with this name.
    pub fn named(name: &str) -> Option<&'static Self> {
        PASSES.iter().find(|pass| pass.name == name)
    }

    pub(crate) fn position(&self) -> usize {
        PASSES.iter().take_while(|pass| pass.name != self.name).count()
    }
}

/// The last step of bank selection, which needs to know the pressure after scheduling.
fn select_accumulators(func: &mut Function, cx: &Context<'_>) -> gcn_mir::Result<()> {
    if !cx.target.has(gcn_isa::Feature::Agprs) || !gcn_regbank::has_sums(func) {
        return Ok(());
    }
    let mut analysis = cx.analysis.take();
    if cx.target.has(gcn_isa::Feature::SumsInAgprs) {
        return gcn_regbank::require_accumulators(func);
    }
    match gcn_regalloc::agprs_if_crowded(func, cx.target, &mut analysis) {
        Some(agprs) => gcn_regbank::select_accumulators(func, agprs),
        None => cx.analysis.set(analysis),
    }
    Ok(())
}
