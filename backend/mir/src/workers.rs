//! The threads that share the functions of a module.

use std::cmp::Reverse;
use std::num::NonZeroUsize;
use std::sync::OnceLock;

use rayon::iter::{ParallelBridge, ParallelIterator};
use rayon::{ThreadPool, ThreadPoolBuilder};

/// Threads that start only once there is enough work to share, and no more of them than that work needs.
pub struct Workers {
    limit: OnceLock<usize>,
    pool: OnceLock<Option<ThreadPool>>,
}

impl Workers {
    /// At most this many, or one for each core.
    pub fn new(limit: Option<NonZeroUsize>) -> Self {
        Self { limit: limit.map_or_else(OnceLock::new, |limit| limit.get().into()), pool: OnceLock::new() }
    }

    /// How many jobs may run at once.
    pub fn limit(&self) -> usize {
        *self.limit.get_or_init(|| std::thread::available_parallelism().map_or(1, NonZeroUsize::get))
    }

    /// If no thread can be started, the caller's does it all.
    fn pool(&self, wanted: usize) -> Option<&ThreadPool> {
        let start = || {
            (self.limit() > 1).then(|| ThreadPoolBuilder::new().num_threads(wanted.min(self.limit())).build().ok())?
        };
        if wanted > 1 { self.pool.get_or_init(start).as_ref() } else { self.pool.get()?.as_ref() }
    }

    /// The outcomes of some jobs, in their order. The largest start first, so that the threads end together.
    ///
    /// A further thread pays if there are jobs of the size `least_share` for it.
    pub fn map<T: Send, R: Send>(
        &self,
        jobs: Vec<T>,
        size: impl Fn(&T) -> usize,
        least_share: usize,
        work: impl Fn(T) -> R + Send + Sync,
    ) -> Vec<R> {
        let beside_largest = jobs.iter().map(&size).sum::<usize>() - jobs.iter().map(&size).max().unwrap_or(0);
        let wanted = jobs.len().min(1 + beside_largest / least_share);
        let Some(pool) = self.pool(wanted).filter(|_| jobs.len() > 1) else {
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
