//! Shares a launch's work-groups among threads, with the very results of running them one after another.
//!
//! In a *round*, each thread runs a batch of groups on a [`Draft`] of memory. The drafts then count in order, up to the
//! first that has failed, run for too long, or read what an earlier one wrote. From there the groups run in turn for a
//! while, on memory itself. So only they can stop a launch, print, or wait for each other.
//!
//! The groups of a cluster stay together. In a launch without clusters, each group counts as one.

use std::num::NonZeroUsize;
use std::ops::Range;

use crate::dispatch::Dispatch;
use crate::error::Stop;
use crate::group::{Runner, Tally};
use crate::host::Host;
use crate::launch::{Observer, Unobserved};
use crate::memory::{Accesses, Draft, Global, Merger, View};
use crate::timing::Stats;

/// A batch of fewer instructions is not worth a thread, which decodes the code again.
const LEAST_BATCH: u64 = 50_000;
/// A batch has about this many, unless one cluster has more.
const FULL_BATCH: u64 = 1_000_000;
/// A batch is given up when it has run this many times longer than expected. It may be waiting for another.
const PATIENCE: u64 = 4;

/// Runs the whole launch.
pub fn run_all(dispatch: &Dispatch, global: &mut Global, observer: &mut dyn Observer) -> Result<Stats, Box<Stop>> {
    let clusters = dispatch.grid.cluster_count();
    let mut host = dispatch.hostcall_address.map(Host::new);
    let mut tally = Tally::default();
    let mut steps_in_turn = if dispatch.trace.is_some() { u64::MAX } else { LEAST_BATCH };
    while tally.clusters < clusters {
        let mut before = tally;
        let mut runner = Runner::new(dispatch, View::Direct(global), observer, host.as_mut(), tally);
        while runner.tally.clusters < clusters && runner.tally.steps - before.steps < steps_in_turn {
            runner.run_cluster(runner.tally.clusters, u64::MAX)?;
        }
        tally = runner.tally;
        drop(runner);

        // The clusters that ran last tell how long the next will take.
        let mut is_going_well = true;
        while is_going_well && tally.clusters < clusters {
            let cluster_steps = (tally.steps - before.steps).div_ceil(tally.clusters - before.clusters);
            before = tally;
            is_going_well = run_round(dispatch, global, &mut tally, cluster_steps);
            observer.progress(tally.progress(dispatch));
        }
        steps_in_turn = steps_in_turn.saturating_mul(2);
    }
    Ok(tally.stats)
}

/// Runs a batch of the next clusters on each thread. Says whether there were batches, and all have counted.
fn run_round(dispatch: &Dispatch, global: &mut Global, tally: &mut Tally, cluster_steps: u64) -> bool {
    let batches = batches(dispatch, tally.clusters, cluster_steps);
    let [first, others @ ..] = &batches[..] else { return false };
    let run = |batch: &Range<u64>| {
        let limit = PATIENCE * cluster_steps * (batch.end - batch.start);
        run_ahead(dispatch, global, batch.clone(), limit)
    };
    let outcomes = std::thread::scope(|scope| {
        let start = |batch| std::thread::Builder::new().spawn_scoped(scope, move || run(batch)).ok();
        let threads: Vec<_> = others.iter().map(start).collect();
        let mut outcomes = vec![run(first)];
        for thread in threads {
            outcomes.push(thread.and_then(|it| it.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))));
        }
        outcomes
    });

    let mut merger = Merger::new(global);
    for outcome in outcomes {
        let Some((batch, accesses)) = outcome else { return false };
        let is_allowed = dispatch.max_steps.is_none_or(|limit| tally.steps + batch.steps < limit);
        if !is_allowed || !merger.merge(&accesses) {
            return false;
        }
        *tally += batch;
    }
    true
}

/// The clusters for each thread, from `next` on. There are none unless several threads would pay.
fn batches(dispatch: &Dispatch, next: u64, cluster_steps: u64) -> Vec<Range<u64>> {
    let clusters = dispatch.grid.cluster_count();
    let least = LEAST_BATCH.div_ceil(cluster_steps);
    let most_batches = (clusters - next) / least;
    if most_batches < 2 {
        return Vec::new();
    }
    let threads = dispatch.threads.or_else(|| std::thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get);
    let count = most_batches.min(threads as u64);
    if count < 2 {
        return Vec::new();
    }
    let size = (clusters - next).div_ceil(count).min(FULL_BATCH.div_ceil(cluster_steps));
    let starts = (0..count).map(|index| next + index * size).filter(|&start| start < clusters);
    starts.map(|start| start..clusters.min(start + size)).collect()
}

/// Runs clusters on a draft, unless one is stopped or they take more than `limit` instructions.
fn run_ahead(dispatch: &Dispatch, global: &Global, batch: Range<u64>, limit: u64) -> Option<(Tally, Accesses)> {
    let mut draft = Draft::new(global);
    let mut observer = Unobserved;
    let mut runner = Runner::new(dispatch, View::Draft(&mut draft), &mut observer, None, Tally::default());
    for cluster in batch {
        runner.run_cluster(cluster, limit).ok()?;
    }
    let tally = runner.tally;
    drop(runner);
    Some((tally, draft.into_accesses()))
}
