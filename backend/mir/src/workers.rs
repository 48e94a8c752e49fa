//! The threads that share the functions of a module.

use std::num::NonZeroUsize;
use std::sync::OnceLock;

use rayon::iter::{IndexedParallelIterator, IntoParallelIterator, ParallelIterator};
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

    /// The outcomes of some jobs, in their order.
    pub fn map<T: Send, R: Send>(&self, jobs: Vec<T>, work: impl Fn(T) -> R + Send + Sync) -> Vec<R> {
        match (jobs.len() > 1).then(|| self.pool()).flatten() {
            Some(pool) => pool.install(|| jobs.into_par_iter().with_max_len(1).map(work).collect()),
            None => jobs.into_iter().map(work).collect(),
        }
    }
}
