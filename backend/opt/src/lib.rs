//! The optimizer: what LLVM's `opt -O3` does, on generic MIR. `docs/optimizer.md` describes it.
//!
//! [`simplify`] goes up the call graph, and inlines each function into its callers once it has been simplified itself.
//! [`finish`] then works on those that are left. Nearly every change is made by one [walk](rebuild), from a [plan](plan).

mod allocas;
mod calls;
mod cost;
mod function;
mod inline;
mod inputs;
mod plan;
mod promote;
mod rebuild;
mod relation;
mod remarks;
mod spaces;
mod threading;
mod tidy;
mod trips;
mod unroll;

use cranelift_entity::SecondaryMap;
use gcn_isa::Target;
use gcn_isa::rules::RuleSet;
use gcn_mir::{Function, Module, Result, Symbol, Symbols, Workers};

use self::calls::Calls;
use self::inline::Callee;
pub use self::remarks::Remark;

/// Fewer instructions take less time than it does to start a thread for them.
const LEAST_SHARE: usize = 1000;
/// The most functions that are simplified at once. Each gets a share of the room that those before have left.
const BATCH: usize = 64;
const SHARES: u32 = 12;
/// A module may grow by so many instructions, and by so many for each of its own.
const ROOM_IN_ANY_CASE: u32 = 1_500_000;
const ROOM_FOR_EACH: u32 = 8;
/// The most that one function may grow by, besides its own size.
const MOST_GROWTH: u32 = 100_000;

/// How much to do.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub enum Level {
    /// What a program may rely on: `alwaysinline`, and the tests of constants that guard code for other processors.
    Least,
    /// What `llc` does besides: allocas go to registers.
    Light,
    /// Everything.
    Full,
}

/// What the optimizer is asked for.
#[derive(Clone, Copy)]
pub struct Settings<'a> {
    /// How much to do.
    pub level: Level,
    /// The patterns to try before the generated matchers.
    pub rules: Option<&'a RuleSet>,
    /// The source offset from which code comes from libraries.
    pub first_library: u32,
    /// Whether inlined code remembers its calls.
    pub tracks_inlining: bool,
    /// Whether to say what was not done.
    pub has_remarks: bool,
    /// The threads.
    pub workers: &'a Workers,
}

type Callees = SecondaryMap<Symbol, Option<std::sync::Arc<Callee>>>;

/// What the passes on one function may look at.
struct Context<'a> {
    settings: Settings<'a>,
    target: Target,
    symbols: &'a Symbols,
    callees: &'a Callees,
}

/// Shares out how far functions may grow, the same whatever the threads do.
struct Room {
    left: u32,
}

impl Room {
    fn new(module: &Module) -> Self {
        let size = module.functions.iter().map(Function::inst_count).sum::<usize>();
        Self {
            left: u32::try_from(size)
                .unwrap_or(u32::MAX)
                .saturating_mul(ROOM_FOR_EACH)
                .saturating_add(ROOM_IN_ANY_CASE),
        }
    }

    /// Runs a pass on some functions, each with its room.
    fn share<T: Send, R: Send>(
        &mut self,
        workers: &Workers,
        jobs: Vec<(Function, T)>,
        pass: impl Fn(Function, T, &mut u32) -> Result<R> + Send + Sync,
    ) -> Result<Vec<R>> {
        let share = (self.left / SHARES).min(MOST_GROWTH);
        let outcomes = workers.map(
            jobs,
            |job| job.0.inst_count(),
            LEAST_SHARE,
            |(func, more)| {
                let mut room = func.stress.limit("room", 0, share.saturating_add(func.listed_inst_count() as u32));
                let given = room;
                Ok((pass(func, more, &mut room)?, given - room))
            },
        );
        let charge = |outcome: Result<(R, u32)>| {
            let (result, growth) = outcome?;
            self.left = self.left.saturating_sub(growth);
            Ok(result)
        };
        outcomes.into_iter().map(charge).collect()
    }
}

/// Simplifies the functions of a module, each of which has its target in `targets`, and inlines calls.
pub fn simplify(module: &mut Module, targets: &[Target], settings: Settings<'_>) -> Result<Vec<Remark>> {
    let mut must_inline = SecondaryMap::new();
    for func in &module.functions {
        must_inline[func.symbol] = func.attributes.always_inline && !func.attributes.is_kernel;
    }
    let is_chosen = |func: &Function| {
        settings.level == Level::Full
            || must_inline[func.symbol]
            || function::needs_walk(func, &module.symbols, settings.level, |callee| must_inline[callee])
    };
    let is_chosen: Vec<bool> = module.functions.iter().map(is_chosen).collect();
    if !is_chosen.contains(&true) {
        return Ok(Vec::new());
    }

    let mut calls = Calls::new(module);
    let mut room = Room::new(module);
    let order: Vec<Symbol> = module.functions.iter().map(|func| func.symbol).collect();
    let mut functions: Vec<Option<Function>> = std::mem::take(&mut module.functions).into_iter().map(Some).collect();
    let mut callees = Callees::new();
    let mut remarks = Vec::new();
    for level in calls.levels.iter_mut() {
        level.retain(|&index| is_chosen[index]);
    }
    for batch in calls.levels.iter().flat_map(|level| level.chunks(BATCH)) {
        let jobs = batch.iter().map(|&index| (functions[index].take().expect("each has one turn"), index)).collect();
        let done = room.share(settings.workers, jobs, |mut func, index, room| {
            let context = Context { settings, target: targets[index], symbols: &module.symbols, callees: &callees };
            function::simplify(&mut func, &context, room).map_err(|error| func.inlined.place(error))?;
            let remarks = if settings.has_remarks { remarks::remarks(&func, &context, *room) } else { Vec::new() };
            let mentions = calls.mentions[func.symbol];
            if mentions == 0 || func.attributes.is_kernel {
                return Ok((Err(func), remarks));
            }
            let has_one_use = mentions == 1 && module.symbols[func.symbol].may_be_dropped();
            Ok((Ok(Callee::new(func, has_one_use, calls.is_recursive[index])), remarks))
        })?;
        for (&index, (outcome, own_remarks)) in batch.iter().zip(done) {
            remarks.extend(own_remarks);
            match outcome {
                Ok(callee) => callees[order[index]] = Some(callee.into()),
                Err(func) => functions[index] = Some(func),
            }
        }
    }

    let mut of_callee =
        |symbol: Symbol| callees[symbol].take().and_then(std::sync::Arc::into_inner).map(|callee| callee.func);
    let all = functions.into_iter().zip(order).map(|(func, symbol)| func.or_else(|| of_callee(symbol)));
    module.functions = all.map(|func| func.expect("each function is in one of the two places")).collect();
    Ok(remarks)
}

/// Finishes the functions that are left of a module once it has been simplified at [`Level::Full`].
pub fn finish(module: &mut Module, targets: &[Target], settings: Settings<'_>) -> Result<()> {
    let mut room = Room::new(module);
    let callees = Callees::new();
    let mut jobs = std::mem::take(&mut module.functions).into_iter().zip(targets.iter().copied()).peekable();
    while jobs.peek().is_some() {
        let done = room.share(settings.workers, jobs.by_ref().take(BATCH).collect(), |mut func, target, room| {
            let context = Context { settings, target, symbols: &module.symbols, callees: &callees };
            function::finish(&mut func, &context, room).map_err(|error| func.inlined.place(error))?;
            Ok(func)
        })?;
        module.functions.extend(done);
    }
    if let Some(&target) = targets.first() {
        inputs::infer_inputs(module, target);
    }
    Ok(())
}
