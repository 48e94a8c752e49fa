//! The threads that share the functions of a module.

use std::cmp::Reverse;
use std::num::NonZeroUsize;
use std::sync::OnceLock;

use rayon::iter::{ParallelBridge, ParallelIterator};
use rayon::{ThreadPool, ThreadPoolBuilder};

/// Threads that start only once there are two jobs to share.
pub struct Workers {
    limit: Option<NonZeroUsize>,
    pool: OnceLock<Option<ThreadPool>>,
}

impl Workers {
    /// At most this many, or one for each core.
    pub fn new(limit: Option<NonZeroUsize>) -> Self {
        Self { limit, pool: OnceLock::new() }
    }

    /// If no thread can be started, the caller's does it all.
    fn pool(&self) -> Option<&ThreadPool> {
        let start = || {
            let count = self.limit.or_else(|| std::thread::available_parallelism().ok())?.get();
            (count > 1).then(|| ThreadPoolBuilder::new().num_threads(count).build().ok())?
        };
        self.pool.get_or_init(start).as_ref()
    }

    /// Starts the threads, and says how many jobs can run at once.
    pub fn count(&self) -> usize {
        self.pool().map_or(1, ThreadPool::current_num_threads)
    }

    /// The outcomes of some jobs, in their order. The largest start first, so that the threads end together.
    pub fn map<T: Send, R: Send>(
        &self,
        jobs: Vec<T>,
        size: impl Fn(&T) -> usize,
        work: impl Fn(T) -> R + Send + Sync,
    ) -> Vec<R> {
        let Some(pool) = (jobs.len() > 1).then(|| self.pool()).flatten() else {
            return jobs.into_iter().map(work).collect();
        };
        let mut jobs: Vec<(usize, T)> = jobs.into_iter().enumerate().collect();
        jobs.sort_by_key(|(_, job)| Reverse(size(job)));
        let mut outcomes: Vec<(usize, R)> =
            pool.install(|| jobs.into_iter().par_bridge().map(|(place, job)| (place, work(job))).collect());
        outcomes.sort_by_cached_key(|&(place, _)| place);
        outcomes.into_iter().map(|(_, outcome)| outcome).collect()
    }
}
